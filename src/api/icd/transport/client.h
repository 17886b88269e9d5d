/* The driver inside the program. It carries words and bytes, and knows no rule of OpenCL. */
#pragma once
#include "channel.h"

#include <string.h>

struct connection {
  char *header;
  int memory;
  int socket;
};

struct call {
  char *lane;
  uint32_t prefetched;
  int cancel_state;
  uint64_t result;
};

extern struct connection connection;
extern void *const stubs[];
extern void *const dispatch_table[];

/* connection.c */

/* Starts the server at the first call. Returns false, and says why once, if there is none to call. */
bool is_connected(void);
void lose_connection(const char *reason);
/* A thread's call that fails only because another is in exit() must not return, or the program might act on that. */
void await_exit(void);
/* A program may close all its descriptors, and their numbers then stand for its own files. Check before each use. */
bool has_descriptors(void);

/* calls.c. Both return false if the call cannot be made. */

bool begin_call(struct call *call);
bool finish_call(struct call *call, uint32_t function);
/* The body of the driver's own threads. Its argument is the service. */
void *serve(void *service);

/* copy.c */

void copy_bytes(char *to, const char *from, size_t size);

/* steps.c */

/* Runs a lane's steps. The one that ends a call leaves its value in the lane's result. */
void run_steps(char *lane);
/* Runs what the server left for the case of its death. */
void run_last_steps(void);

static inline void put_word(struct call *call, int at, uint64_t word) { U64(call->lane, LANE_WORDS)[at] = word; }

/* The count is not validated yet, so this stays within the page of the first item. */
static inline void prefetch(struct call *call, int at, const void *items, uint64_t count, size_t item_size) {
  size_t size = count * item_size;
  if (!items || count > PREFETCH_BYTES / item_size || (uintptr_t)items % 4096 + size > 4096) return;
  memcpy(call->lane + LANE_PREFETCH + at * PREFETCH_BYTES, items, size);
  call->prefetched |= 1u << at;
}

static inline void *no_object(int32_t *errcode_ret, int32_t status) {
  if (errcode_ret) *errcode_ret = status;
  return NULL;
}
