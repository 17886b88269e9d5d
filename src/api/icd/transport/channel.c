#include "channel.h"

#include <linux/futex.h>
#include <poll.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Waking a thread takes far longer than most calls do. */
#define SPIN_MICROSECONDS 300
/* A yield that takes this long has handed the core to other work. A sleeper gets it back sooner than a spinner. */
#define SLOW_YIELD_MICROSECONDS 500
#define CROWDED_MICROSECONDS 20000

static uint64_t crowded_until;

static uint64_t microseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

bool spin(uint32_t *word, uint32_t seen) {
  for (uint64_t deadline = 0;;) {
    for (int round = 0; round < 4000; round++)
      if (__atomic_load_n(word, __ATOMIC_ACQUIRE) != seen) return true;
    uint64_t now = microseconds_now();
    if (!deadline) deadline = now + SPIN_MICROSECONDS;
    if (now >= deadline || now < LOAD(&crowded_until)) return false;
    /* The other side, or a driver's thread, may need this core. */
    sched_yield();
    uint64_t later = microseconds_now();
    if (later - now > SLOW_YIELD_MICROSECONDS) STORE(&crowded_until, later + CROWDED_MICROSECONDS);
  }
}

void sleep_on(uint32_t *word, uint32_t seen, long microseconds) {
  syscall(SYS_futex, word, FUTEX_WAIT, seen, &(struct timespec){0, 1000 * microseconds}, NULL, 0);
}

void strictcl_wake(uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE, 1, NULL, NULL, 0); }

bool has_hung_up(int socket) { return poll(&(struct pollfd){socket, 0, 0}, 1, 0) > 0; }

bool await_turn(char *lane, uint32_t seen, uint32_t *waits, bool (*gives_up)(unsigned checks)) {
  uint32_t *turn = U32(lane, LANE_TURN);
  if (spin(turn, seen)) return true;
  STORE(waits, 1);
  for (unsigned checks = 1; LOAD(turn) == seen; checks++) {
    sleep_on(turn, seen, 1000000 / CHECKS_PER_SECOND);
    if (LOAD(turn) == seen && gives_up(checks)) break;
  }
  STORE(waits, 0);
  return LOAD(turn) != seen;
}
