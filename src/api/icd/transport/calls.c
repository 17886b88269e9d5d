/* Takes a call to the server, on a lane of its own, and runs the steps that come back. */
#include "client.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/socket.h>

static bool is_taken[LANE_COUNT];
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
    if (__atomic_test_and_set(&is_taken[index], __ATOMIC_ACQUIRE)) continue;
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
  else if (sleep == SLEEP_ON_SOCKET) send(connection.socket, "", 1, MSG_NOSIGNAL);
}

static bool exchange(char *lane, uint32_t function) {
  uint32_t *turn = U32(lane, LANE_TURN);
  *U32(lane, LANE_FUNCTION) = function;
  __atomic_store_n(turn, TURN_CALL, __ATOMIC_RELEASE);
  ring_doorbell();

  for (uint32_t given = TURN_CALL;; given = TURN_SERVER) {
    if (!await_turn(lane, given, U32(lane, LANE_CLIENT_WAITS), connection.socket)) {
      lose_connection("its server has ended");
      return false;
    }
    if (run_steps(lane)) return true;
    STORE(turn, TURN_SERVER);
    if (LOAD(U32(lane, LANE_SERVER_WAITS))) strictcl_wake(turn);
  }
}

bool begin_call(struct call *call) {
  /* A thread that was cancelled between two steps would leave the server waiting for ever. */
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &call->cancel_state);
  call->prefetched = 0;
  call->lane = is_connected() ? take_lane() : NULL;
  if (call->lane) note_caller();
  else pthread_setcancelstate(call->cancel_state, NULL);
  return call->lane != NULL;
}

bool finish_call(struct call *call, uint32_t function) {
  int outer_errno = errno;
  *U32(call->lane, LANE_PREFETCHED) = call->prefetched;
  bool answered = exchange(call->lane, function);
  call->result = *U64(call->lane, LANE_RESULT);
  __atomic_clear(&is_taken[(call->lane - lane_at(0)) / LANE_BYTES], __ATOMIC_RELEASE);
  pthread_setcancelstate(call->cancel_state, NULL);
  errno = outer_errno;
  return answered;
}

void *serve(void *service) {
  uint32_t index = (uintptr_t)service;
  while (exchange(lane_at(index), 0)) continue;
  if (index == SERVICE_CALLBACKS) run_last_steps();
  return NULL;
}
