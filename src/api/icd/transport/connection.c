/* Starts the program's own server, and parts from it at a fork or at the exit. */
#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Far longer than the rest of an exit takes. Should that be waiting for a thread, the thread goes on after all. */
#define EXIT_SECONDS 10

enum state { NEW, CONNECTED, FORKED, ENDED };

struct connection connection = {NULL, -1, -1};
static struct stat socket_file, memory_file;
static int state = NEW;
/* The thread that has closed the connection in exit(), or 0. */
static pthread_t exiting;
static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;

int __cxa_atexit(void (*function)(void *), void *argument, void *library);

static bool is_same_file(int descriptor, const struct stat *known) {
  struct stat now;
  return fstat(descriptor, &now) == 0 && now.st_dev == known->st_dev && now.st_ino == known->st_ino;
}

static bool owns_socket(void) { return is_same_file(connection.socket, &socket_file); }

bool has_descriptors(void) {
  if (owns_socket() && is_same_file(connection.memory, &memory_file)) return true;
  lose_connection("the program has closed the driver's file descriptors");
  return false;
}

void lose_connection(const char *reason) {
  if (__atomic_exchange_n(&state, ENDED, __ATOMIC_SEQ_CST) == ENDED) return;
  fprintf(stderr, "strictcl: OpenCL calls fail with CL_OUT_OF_RESOURCES from here on, because %s\n", reason);
  if (owns_socket()) shutdown(connection.socket, SHUT_RDWR);
}

/* Moves a descriptor above those that the server gets, and those of a program that has closed its standard ones. */
static int raised(int descriptor) {
  if (descriptor < 0) return -1;
  int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, DESCRIPTOR_SOCKET + 1);
  close(descriptor);
  return copy;
}

/* The command puts the server in the background, so it is no child for the program's wait() to hang on. Returns an errno. */
static int spawn_server(char *command, int socket) {
  int output = raised(memfd_create("strictcl-output", MFD_CLOEXEC));
  if (output < 0) return errno;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, connection.memory, DESCRIPTOR_MEMORY);
  posix_spawn_file_actions_adddup2(&files, socket, DESCRIPTOR_SOCKET);
  /* A pipe or a lock that the server kept open would outlive the program's close(). */
  posix_spawn_file_actions_addclosefrom_np(&files, DESCRIPTOR_SOCKET + 1);

  pid_t shell;
  int error = posix_spawn(&shell, "/bin/sh", &files, NULL, (char *[]){"sh", "-c", command, NULL}, environ);
  while (!error && waitpid(shell, NULL, 0) < 0 && errno == EINTR) continue;
  posix_spawn_file_actions_destroy(&files);
  close(output);
  return error;
}

/* The program's signals are for its own threads. Returns an errno. */
static int start_services(void) {
  sigset_t all, outer;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &outer);
  int error = 0;
  for (uintptr_t service = 0; service < SERVICE_COUNT && !error; service++) {
    pthread_t thread;
    error = pthread_create(&thread, NULL, serve, (void *)service);
    if (!error) pthread_detach(thread);
  }
  pthread_sigmask(SIG_SETMASK, &outer, NULL);
  return error;
}

/* Neither the memory nor the socket has a name, so no other process can open them. Returns an errno. */
static int start(char *command) {
  connection.memory = raised(memfd_create("strictcl", MFD_CLOEXEC));
  if (connection.memory < 0 || ftruncate(connection.memory, HEAP_START) < 0) return errno;
  char *header = mmap(NULL, HEAP_START, PROT_READ | PROT_WRITE, MAP_SHARED, connection.memory, 0);
  int ends[2];
  if (header == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) return errno;
  connection.header = header;
  *U32(header, HEADER_LANES_USED) = SERVICE_COUNT;
  *U32(header, HEADER_PAGE_SIZE) = getpagesize();
  *U64(header, HEADER_BASE) = (uintptr_t)header;
  *U64(header, HEADER_DISPATCH) = (uintptr_t)dispatch_table;
  *U64(header, HEADER_STUBS) = (uintptr_t)stubs;

  connection.socket = raised(ends[0]);
  int far_end = raised(ends[1]);
  int error = connection.socket < 0 || far_end < 0 ? errno : spawn_server(command, far_end);
  close(far_end);
  fstat(connection.socket, &socket_file);
  fstat(connection.memory, &memory_file);
  return error ? error : start_services();
}

static void connect_to_server(void) {
  char *command = secure_getenv("STRICTCL_SERVER"), reason[200];
  if (!command) return lose_connection("STRICTCL_SERVER is not set: start the program with \"strictcl run\"");
  /* The limit holds for files in memory too, and passing it is a fatal signal. */
  struct rlimit file_size;
  if (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && file_size.rlim_cur < 2 * HEAP_START)
    return lose_connection("the limit on the size of files (ulimit -f) is too low for its shared memory");
  int error = start(command), expected = NEW;
  snprintf(reason, sizeof reason, "its server cannot start: %s", strerror(error));
  if (error) lose_connection(reason);
  else __atomic_compare_exchange_n(&state, &expected, CONNECTED, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

bool is_connected(void) {
  if (LOAD(&state) == CONNECTED) return true;
  pthread_mutex_lock(&starting);
  if (LOAD(&state) == NEW) connect_to_server();
  else if (LOAD(&state) == FORKED) lose_connection("this process was forked from one that already used OpenCL");
  pthread_mutex_unlock(&starting);
  return LOAD(&state) == CONNECTED;
}

static void before_fork(void) { pthread_mutex_lock(&starting); }

static void after_fork_in_parent(void) { pthread_mutex_unlock(&starting); }

/* The child must not keep its parent's server alive. The mappings stay, since the loader reads through handles. */
static void after_fork_in_child(void) {
  pthread_mutex_unlock(&starting);
  if (state == CONNECTED) state = FORKED;
  if (owns_socket()) close(connection.socket);
  if (is_same_file(connection.memory, &memory_file)) close(connection.memory);
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

/* Waits for the server's last output and reports. It ends within seconds, even under a kernel that never does. */
static void disconnect(void *unused) {
  STORE(&exiting, pthread_self());
  if (__atomic_exchange_n(&state, ENDED, __ATOMIC_SEQ_CST) != CONNECTED) return;
  STORE(U64(connection.header, HEADER_LAST_STEP_COUNT), 0);
  if (!owns_socket() || shutdown(connection.socket, SHUT_WR) < 0) return;
  struct pollfd server = {connection.socket, 0, 0};
  while (poll(&server, 1, -1) < 0 && errno == EINTR) continue;
}

void await_exit(void) {
  pthread_t thread = LOAD(&exiting);
  if (!thread || thread == pthread_self()) return;
  for (struct timespec left = {EXIT_SECONDS, 0}; nanosleep(&left, &left) < 0;) continue;
}

/* Other libraries' destructors may still release objects. A handler that is added now runs after them all. */
__attribute__((destructor)) static void disconnect_last(void) {
  if (LOAD(&state) == CONNECTED) __cxa_atexit(disconnect, NULL, NULL);
}
