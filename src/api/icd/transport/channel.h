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

/* Waits until a lane's turn is no longer `seen`. Returns false if the other end of the socket has closed first. */
bool await_turn(char *lane, uint32_t seen, uint32_t *waits, int socket);
