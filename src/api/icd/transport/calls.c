/* Takes a call to the server, on a lane of its own, and runs the steps that come back. */
#include "client.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>

/* How long a call from a signal handler waits for the call that it has interrupted. */
#define NESTED_CALL_SECONDS 2

/* ThreadSanitizer cannot see the order that the server gives to threads. These exist only in a program built with it. */
__attribute__((weak)) void __tsan_acquire(void *);
__attribute__((weak)) void __tsan_release(void *);

/* The thread on each lane, or 0. */
static pthread_t owners[LANE_COUNT];
static pthread_t first_caller;

static char *lane_at(uint32_t index) { return connection.header + HEADER_BYTES + (size_t)index * LANE_BYTES; }

static void note_caller(void) {
  pthread_t self = pthread_self(), first = LOAD(&first_caller);
  if (first == self) return;
  if (first || !__atomic_compare_exchange_n(&first_caller, &first, self, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
    STORE(U32(connection.header, HEADER_THREADED), 1);
}

static char *take_lane(void) {
  uint32_t *used = U32(connection.header, HEADER_LANES_USED);
  for (uint32_t index = SERVICE_COUNT; index < LANE_COUNT; index++) {
    if (!__atomic_compare_exchange_n(&owners[index], &(pthread_t){0}, pthread_self(), false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
      continue;
    for (uint32_t count = LOAD(used); count <= index;)
      if (__atomic_compare_exchange_n(used, &count, index + 1, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) break;
    return lane_at(index);
  }
  fprintf(stderr, "strictcl: more than %d threads are inside OpenCL calls\n", LANE_COUNT - SERVICE_COUNT);
  return NULL;
}

static void ring_doorbell(void) {
  uint32_t *doorbell = U32(connection.header, HEADER_DOORBELL), *sleeps = U32(connection.header, HEADER_SERVER_SLEEPS);
  __atomic_add_fetch(doorbell, 1, __ATOMIC_SEQ_CST);
  if (LOAD(sleeps) == SLEEP_NONE) return;
  uint32_t sleep = __atomic_exchange_n(sleeps, SLEEP_NONE, __ATOMIC_SEQ_CST);
  if (sleep == SLEEP_ON_DOORBELL) strictcl_wake(doorbell);
  else if (sleep == SLEEP_ON_SOCKET && has_descriptors()) send(connection.socket, "", 1, MSG_NOSIGNAL);
}

static void run_steps_in_order(char *lane) {
  if (__tsan_acquire) __tsan_acquire(&connection);
  run_steps(lane);
  if (__tsan_release) __tsan_release(&connection);
}

/* Runs the steps that the server waits for, if any. Signals wait, since it could not serve a handler's call meanwhile. */
static bool take_turn(char *lane) {
  uint32_t *turn = U32(lane, LANE_TURN);
  sigset_t held, outer;
  sigfillset(&held);
  sigdelset(&held, SIGSEGV);
  sigdelset(&held, SIGBUS);
  pthread_sigmask(SIG_BLOCK, &held, &outer);
  bool is_due = LOAD(turn) == TURN_CLIENT;
  if (is_due) {
    run_steps_in_order(lane);
    STORE(turn, TURN_SERVER);
    if (LOAD(U32(lane, LANE_SERVER_WAITS))) strictcl_wake(turn);
  }
  pthread_sigmask(SIG_SETMASK, &outer, NULL);
  return is_due;
}

static bool at_first_check(unsigned checks) { return true; }

/* A signal handler's call must take the turns of the call that it has interrupted. Returns how many calls the thread is in. */
static unsigned advance_own_calls(void) {
  unsigned count = 0;
  for (uint32_t index = SERVICE_COUNT; index < LANE_COUNT; index++) {
    if (LOAD(&owners[index]) != pthread_self()) continue;
    char *lane = lane_at(index);
    count++;
    while (LOAD(U32(lane, LANE_TURN)) == TURN_CLIENT && take_turn(lane))
      await_turn(lane, TURN_SERVER, U32(lane, LANE_CLIENT_WAITS), at_first_check);
  }
  return count;
}

static bool server_is_gone(unsigned checks) {
  if (advance_own_calls() > 1 && checks == NESTED_CALL_SECONDS * CHECKS_PER_SECOND)
    lose_connection("a signal handler made a call, and the call that it interrupted has not ended within two seconds");
  return !has_descriptors() || has_hung_up(connection.socket);
}

/* After pthread_exit() in main, the process must end with its last thread, which the driver's own would prevent. */
static bool server_or_program_is_gone(unsigned checks) {
  struct stat threads, folder;
  /* That folder has two links and one for each thread. A main thread that has left still counts, but has no cwd. */
  bool are_few = stat("/proc/self/task", &threads) == 0 && threads.st_nlink == 2 + 1 + SERVICE_COUNT;
  if (are_few && stat("/proc/self/cwd", &folder) < 0 && errno == ENOENT) exit(0);
  return server_is_gone(checks);
}

static bool exchange(char *lane, uint32_t function, bool (*gives_up)(unsigned checks)) {
  uint32_t *turn = U32(lane, LANE_TURN);
  *U32(lane, LANE_FUNCTION) = function;
  if (__tsan_release) __tsan_release(&connection);
  __atomic_store_n(turn, TURN_CALL, __ATOMIC_RELEASE);
  ring_doorbell();

  for (uint32_t seen; (seen = LOAD(turn)) != TURN_ANSWER;) {
    if (seen == TURN_CLIENT) take_turn(lane);
    else if (!await_turn(lane, seen, U32(lane, LANE_CLIENT_WAITS), gives_up)) {
      lose_connection("its server has ended");
      return false;
    }
  }
  run_steps_in_order(lane);
  return true;
}

bool begin_call(struct call *call) {
  /* A thread that was cancelled between two steps would leave the server waiting for ever. */
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &call->cancel_state);
  call->prefetched = 0;
  call->lane = is_connected() ? take_lane() : NULL;
  if (call->lane) note_caller();
  else {
    await_exit();
    pthread_setcancelstate(call->cancel_state, NULL);
  }
  if (__tsan_acquire) __tsan_acquire(&connection);
  return call->lane != NULL;
}

bool finish_call(struct call *call, uint32_t function) {
  int outer_errno = errno;
  *U32(call->lane, LANE_PREFETCHED) = call->prefetched;
  bool answered = exchange(call->lane, function, server_is_gone);
  if (!answered) await_exit();
  call->result = *U64(call->lane, LANE_RESULT);
  __atomic_store_n(&owners[(call->lane - lane_at(0)) / LANE_BYTES], 0, __ATOMIC_RELEASE);
  pthread_setcancelstate(call->cancel_state, NULL);
  errno = outer_errno;
  return answered;
}

void *serve(void *service) {
  uint32_t index = (uintptr_t)service;
  bool calls_back = index == SERVICE_CALLBACKS;
  while (exchange(lane_at(index), 0, calls_back ? server_or_program_is_gone : server_is_gone)) continue;
  if (calls_back) run_last_steps();
  return NULL;
}
