/* Programs that fork, die, leak or have a faulty kernel. */
#include "../support/driver-rig.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

/* Tells the test that it may act. */
static void ready(void) {
  puts("ready");
  fflush(stdout);
}

static void out_of_bounds(void) {
  open_rig();
  add(queue, new_buffer(CL_MEM_COPY_HOST_PTR, 8, (int[2]){0}), 3, 1, NULL);
  EXPECT(clFinish(queue) != CL_SUCCESS);
}

static void out_of_bounds_unseen(void) {
  open_rig();
  add(queue, new_buffer(CL_MEM_COPY_HOST_PTR, 8, (int[2]){0}), 3, 1, NULL);
}

static void repeated_refusal(void) {
  open_rig();
  for (int round = 0; round < 10; round++) EXPECT(!clCreateBuffer(context, 0, 0, NULL, NULL));
}

static void failed_build(void) {
  open_rig();
  const char *text = "kernel void f(void) {\n  missing = 1;\n}";
  cl_program broken = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  EXPECT(clBuildProgram(broken, 0, NULL, NULL, NULL, NULL) == CL_BUILD_PROGRAM_FAILURE);
}

static void release_rig(void) {
  OK(clReleaseProgram(program));
  OK(clReleaseCommandQueue(queue));
  OK(clReleaseContext(context));
}

static void leak(void) {
  open_rig();
  new_buffer(0, 4, NULL);
  release_rig();
}

static void release_at_exit(void) {
  atexit(release_rig);
  open_rig();
}

static void many_handles(void) {
  open_rig();
  cl_event kept = clCreateUserEvent(context, NULL), first = NULL;
  int reuses = 0;
  for (int round = 0; round < 300000; round++) {
    cl_event event;
    OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    EXPECT(event != kept && (event != first || round > 60000));
    reuses += event == first;
    if (!first) first = event;
    OK(clReleaseEvent(event));
  }
  EXPECT(reuses > 0);
  OK(clSetUserEventStatus(kept, CL_COMPLETE));
}

/* The test looks at the server's memory. */
static void many_host_pointers(void) {
  enum { SIZE = 16 << 20 };
  void *host = calloc(SIZE, 1);
  open_rig();
  for (int round = 0; round < 60; round++) {
    cl_mem buffer = new_buffer(CL_MEM_USE_HOST_PTR, SIZE, host);
    add(queue, buffer, 1, 1, NULL);
    OK(clFinish(queue));
    OK(clReleaseMemObject(buffer));
  }
  EXPECT(*(int *)host == 60);
  ready();
  pause();
}

static void expect_child_to_pass(void) {
  int status;
  EXPECT(wait(&status) > 0 && status == 0);
  EXPECT(wait(NULL) < 0 && errno == ECHILD);
}

static void fork_after_use(void) {
  open_rig();
  if (fork() == 0) {
    EXPECT(clFinish(queue) == CL_OUT_OF_RESOURCES);
    return;
  }
  expect_child_to_pass();
  OK(clFinish(queue));
}

static void fork_before_use(void) {
  int is_parent = fork() > 0;
  open_rig();
  EXPECT(first_of(new_buffer(CL_MEM_COPY_HOST_PTR, 4, &is_parent)) == is_parent);
  if (is_parent) expect_child_to_pass();
}

static void pipe_closed_later(void) {
  int ends[2];
  char byte;
  EXPECT(pipe(ends) == 0 && dup2(ends[1], 40) == 40 && close(ends[1]) == 0);
  open_rig();
  close(40);
  EXPECT(read(ends[0], &byte, 1) == 0);
}

static void *launch_endless_kernel(void *unused) {
  cl_mem flag = new_buffer(CL_MEM_COPY_HOST_PTR, 4, &(int){0});
  cl_kernel kernel = new_kernel("spin");
  OK(clSetKernelArg(kernel, 0, sizeof flag, &flag));
  ready();
  clEnqueueTask(queue, kernel, 0, NULL, NULL);
  clFinish(queue);
  return NULL;
}

static void endless_kernel(void) {
  open_rig();
  launch_endless_kernel(NULL);
}

static void exit_under_endless_kernel(void) {
  pthread_t thread;
  open_rig();
  pthread_create(&thread, NULL, launch_endless_kernel, NULL);
  usleep(300000);
  exit(5);
}

static void release_program(void) { clReleaseProgram(program); }

static void exit_with_3(int number) { exit(3); }

static void exit_from_handler(void) {
  open_rig();
  atexit(release_program);
  signal(SIGALRM, exit_with_3);
  alarm(1);
  launch_endless_kernel(NULL);
}

static void *exit_with_7(void *unused) {
  usleep(100000);
  exit(7);
}

/* Gives the other threads time to act after the driver has closed. */
static ssize_t write_slowly(void *unused, const char *bytes, size_t size) { return usleep(600000), size; }

static void exit_beside_calls(void) {
  pthread_t thread;
  open_rig();
  cl_mem buffer = new_buffer(CL_MEM_COPY_HOST_PTR, 4, &(int){8});
  fputc('.', fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_slowly}));
  pthread_create(&thread, NULL, exit_with_7, NULL);
  for (int value; clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 0, NULL, NULL) == CL_SUCCESS;) continue;
  _exit(1);
}

static volatile sig_atomic_t handled;

static void call_from_handler(int number) {
  OK(clRetainProgram(program));
  OK(clReleaseProgram(program));
  handled++;
}

static void calls_from_handler(void) {
  enum { COUNT = 1 << 20 };
  int *given = malloc(COUNT * sizeof(int)), *read = malloc(COUNT * sizeof(int));
  for (int at = 0; at < COUNT; at++) given[at] = at;
  open_rig();
  cl_mem buffer = new_buffer(CL_MEM_COPY_HOST_PTR, COUNT * sizeof(int), given);
  signal(SIGALRM, call_from_handler);
  for (int round = 0; round < 12; round++) {
    size_t size = (round % 2 ? COUNT : 4) * sizeof(int);
    for (ualarm(3000, 0); handled == round;) {
      memset(read, 0, size);
      OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, read, 0, NULL, NULL));
      EXPECT(memcmp(given, read, size) == 0);
    }
  }
}

static void *use_later(void *unused) {
  usleep(500000);
  printf("%d", first_of(new_buffer(CL_MEM_COPY_HOST_PTR, 4, &(int){8})));
  return NULL;
}

static void leave_main(void) {
  pthread_t thread;
  open_rig();
  pthread_create(&thread, NULL, use_later, NULL);
  pthread_exit(NULL);
}

static void close_descriptors(void) {
  open_rig();
  for (int descriptor = 3; descriptor < 64; descriptor++) close(descriptor);
  FILE *files[8];
  for (int at = 0; at < 8; at++) files[at] = tmpfile();
  EXPECT(!clCreateKernel(program, "add", NULL) && clFinish(queue) == CL_OUT_OF_RESOURCES);
  for (int at = 0; at < 8; at++) EXPECT(fgetc(files[at]) == EOF);
}

static sem_t signalled;

static void CL_CALLBACK on_end(cl_event event, cl_int status, void *unused) {
  EXPECT(status == CL_OUT_OF_RESOURCES);
  sem_post(&signalled);
}

static void outlive_server(void) {
  open_rig();
  cl_event never = clCreateUserEvent(context, NULL);
  for (int count = 0; count < 5; count++) OK(clSetEventCallback(never, CL_COMPLETE, on_end, NULL));
  ready();
  EXPECT(clWaitForEvents(1, &never) == CL_OUT_OF_RESOURCES);
  for (int count = 0; count < 5; count++) sem_wait(&signalled);
  cl_int status;
  EXPECT(!clCreateBuffer(context, 0, 4, NULL, &status) && status == CL_OUT_OF_RESOURCES);
}

static void on_interrupt(int number) { sem_post(&signalled); }

static void handle_interrupt(void) {
  signal(SIGINT, on_interrupt);
  open_rig();
  ready();
  while (sem_wait(&signalled) < 0) continue;
  usleep(100000);
  EXPECT(first_of(new_buffer(CL_MEM_COPY_HOST_PTR, 4, &(int){8})) == 8);
}

int main(int count, char **words) {
  sem_init(&signalled, 0, 0);
  CASE(out_of_bounds);
  CASE(out_of_bounds_unseen);
  CASE(repeated_refusal);
  CASE(failed_build);
  CASE(leak);
  CASE(release_at_exit);
  CASE(many_handles);
  CASE(many_host_pointers);
  CASE(fork_after_use);
  CASE(fork_before_use);
  CASE(pipe_closed_later);
  CASE(endless_kernel);
  CASE(exit_under_endless_kernel);
  CASE(exit_from_handler);
  CASE(exit_beside_calls);
  CASE(calls_from_handler);
  CASE(leave_main);
  CASE(close_descriptors);
  CASE(outlive_server);
  CASE(handle_interrupt);
  return 2;
}
