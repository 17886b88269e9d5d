#include "channel.h"

#include <linux/futex.h>
#include <poll.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Waking a thread takes far longer than most calls do. */
#define SPIN_MICROSECONDS 300
/* Nobody wakes a thread whose peer has died, so it looks this often. */
#define LIFE_CHECK_NANOSECONDS 200000000

static uint64_t microseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

bool strictcl_spin(uint32_t *word, uint32_t seen, uint32_t microseconds) {
  for (uint64_t deadline = 0;;) {
    for (int round = 0; round < 2000; round++)
      if (__atomic_load_n(word, __ATOMIC_ACQUIRE) != seen) return true;
    uint64_t now = microseconds_now();
    if (!deadline) deadline = now + microseconds;
    if (now >= deadline) return false;
    /* The other side, or a driver's thread, may need this core. */
    sched_yield();
  }
}

void strictcl_wake(uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE, 1, NULL, NULL, 0); }

bool await_turn(char *lane, uint32_t seen, uint32_t *waits, int socket) {
  uint32_t *turn = U32(lane, LANE_TURN);
  if (strictcl_spin(turn, seen, SPIN_MICROSECONDS)) return true;
  STORE(waits, 1);
  while (LOAD(turn) == seen) {
    struct timespec limit = {0, LIFE_CHECK_NANOSECONDS};
    syscall(SYS_futex, turn, FUTEX_WAIT, seen, &limit, NULL, 0);
    struct pollfd peer = {socket, 0, 0};
    if (LOAD(turn) == seen && poll(&peer, 1, 0) > 0) break;
  }
  STORE(waits, 0);
  return LOAD(turn) != seen;
}
