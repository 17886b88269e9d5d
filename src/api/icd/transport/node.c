/* What the server and `strictcl run` need, and Node does not offer. Nothing here runs in the program. */
#include "channel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

/* How long the server may outlive its program: while a kernel holds its thread, and while it writes its reports. */
#define BUSY_SECONDS 2
#define ENDING_SECONDS 30

#define NAP_MICROSECONDS 500

/* Null if there is no room. */
EXPORT void *strictcl_map(uint64_t offset, uint64_t size, bool grows) {
  if (grows && ftruncate(DESCRIPTOR_MEMORY, offset + size) < 0) return NULL;
  void *address = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, DESCRIPTOR_MEMORY, offset);
  return address == MAP_FAILED ? NULL : address;
}

/* Gives a file's pages back to the system. They read as zeros afterwards. */
EXPORT void strictcl_discard(int descriptor, uint64_t offset, uint64_t size) {
  fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, size);
}

/* Waits a short while for the doorbell to leave `seen`, which is far cheaper than a wake-up through the event loop. */
EXPORT bool strictcl_await_call(char *header, uint32_t seen) {
  uint32_t *doorbell = U32(header, HEADER_DOORBELL), *sleeps = U32(header, HEADER_SERVER_SLEEPS);
  if (spin(doorbell, seen)) return true;
  STORE(sleeps, SLEEP_ON_DOORBELL);
  sleep_on(doorbell, seen, NAP_MICROSECONDS);
  STORE(sleeps, SLEEP_NONE);
  return LOAD(doorbell) != seen;
}

static bool client_is_gone(unsigned checks) { return has_hung_up(DESCRIPTOR_SOCKET); }

/* Waits until the client has run a lane's steps. Returns false if it has died. */
EXPORT bool strictcl_await_steps(char *lane) {
  return await_turn(lane, TURN_CLIENT, U32(lane, LANE_SERVER_WAITS), client_is_gone);
}

static void *watch_client(void *header) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, NULL);
  struct pollfd client = {DESCRIPTOR_SOCKET, POLLRDHUP, 0};
  while (poll(&client, 1, -1) < 0) continue;
  sleep(BUSY_SECONDS);
  if (LOAD(U32(header, HEADER_SERVER_ENDS))) sleep(ENDING_SECONDS);
  _exit(1);
}

/*
 * Ends the server soon after its program, whatever JavaScript is doing, and no sooner: the program may handle a signal
 * to their process group, and go on. Ctrl+Z still stops both. Returns an errno.
 */
EXPORT int strictcl_watch_client(void *header) {
  const int ignored[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
  for (size_t at = 0; at < sizeof ignored / sizeof *ignored; at++) signal(ignored[at], SIG_IGN);
  pthread_t thread;
  return pthread_create(&thread, NULL, watch_client, header);
}

/* Replaces this process, and undoes what Node did to its signals and descriptors. Returns an errno. */
EXPORT int strictcl_exec(char *const *words) {
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, NULL);
  signal(SIGPIPE, SIG_DFL);
  signal(SIGXFSZ, SIG_DFL);
  for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++) fcntl(descriptor, F_SETFD, 0);
  execvp(words[0], words);
  return errno;
}
