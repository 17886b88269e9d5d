/* What both ends of the channel use. protocol.ts describes the shared memory. */
#pragma once
#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol.h"

#define EXPORT __attribute__((visibility("default")))

#define U32(base, offset) ((uint32_t *)((char *)(base) + (offset)))
#define U64(base, offset) ((uint64_t *)((char *)(base) + (offset)))
#define LOAD(place) __atomic_load_n(place, __ATOMIC_SEQ_CST)
#define STORE(place, value) __atomic_store_n(place, value, __ATOMIC_SEQ_CST)

/* Spins for a while, if that pays. Returns whether the word no longer holds `seen`. */
bool spin(uint32_t *word, uint32_t seen);

/* Returns at once if the word no longer holds `seen`. */
void sleep_on(uint32_t *word, uint32_t seen, long microseconds);

/* Wakes the side that sleeps on this word. */
EXPORT void strictcl_wake(uint32_t *word);

/* Whether the other end of the socket is gone. */
bool has_hung_up(int socket);

/* Nobody wakes a thread whose peer has died, so it looks this often. */
#define CHECKS_PER_SECOND 5

/* Waits until a lane's turn is no longer `seen`. Returns false if a check, counted from 1, says to give up first. */
bool await_turn(char *lane, uint32_t seen, uint32_t *waits, bool (*gives_up)(unsigned checks));
