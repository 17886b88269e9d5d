/* What the server can ask a thread of the program to do. */
#include "client.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#define DATA_BYTES (LANE_BYTES - LANE_DATA)
#define MAX_FRAMES 4

static void copy(const uint64_t *step) {
  char *to = (char *)step[1];
  const char *from = (const char *)step[2];
  for (uint64_t slice = 0; slice < step[6]; slice++) {
    for (uint64_t row = 0; row < step[4]; row++) {
      uint64_t offset = slice * step[7] + row * step[5];
      copy_bytes(to + offset, from + offset, step[3]);
    }
  }
}

/* The kernel tries each page first, so a wrong pointer or count gives fewer bytes, and no crash. */
static uint64_t peek(char *data, const char *from, size_t size, bool is_string) {
  size_t done = 0;
  if (!has_descriptors()) return 0;
  while (done < size && pwrite(connection.memory, from + done, 1, data + done - connection.header) == 1) {
    size_t in_page = 4096 - (uintptr_t)(from + done) % 4096, count = size - done < in_page ? size - done : in_page;
    size_t length = is_string ? strnlen(from + done, count) : count;
    if (length < count) size = done + (count = length + 1);
    memcpy(data + done, from + done, count);
    done += count;
  }
  return done;
}

static uint64_t map(uint64_t offset, uint64_t size) {
  if (!has_descriptors()) return 0;
  void *address = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, connection.memory, offset);
  return address == MAP_FAILED ? 0 : (uintptr_t)address;
}

static bool reserve(void *address, uint64_t size) {
  void *mapped = mmap(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  /* Before Linux 4.17, the address is only a hint. */
  if (mapped != address && mapped != MAP_FAILED) munmap(mapped, size);
  return mapped == address;
}

struct stack_text {
  char *text;
  int length;
  int frames;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
  struct stack_text *stack = argument;
  /* The return address may belong to the next line. */
  char *place = (char *)_Unwind_GetIP(context) - 1;
  Dl_info own, frame;
  if (!dladdr(place, &frame) || !dladdr(stubs, &own) || frame.dli_fbase == own.dli_fbase) return _URC_NO_REASON;
  if (strstr(frame.dli_fname, "libOpenCL.so")) return _URC_NO_REASON;
  /* What starts a thread or calls main. */
  if (strstr(frame.dli_fname, "/libc.so")) return _URC_END_OF_STACK;
  stack->length += sprintf(stack->text + stack->length, "    at %.1000s+%#tx%s%.200s\n", frame.dli_fname,
                           place - (char *)frame.dli_fbase, frame.dli_sname ? " in " : "", frame.dli_sname ?: "");
  return ++stack->frames < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static uint64_t call_stack(char *data) {
  struct stack_text stack = {data, 0, 0};
  _Unwind_Backtrace(add_frame, &stack);
  return stack.length;
}

static void call_back(const uint64_t *step) {
  ((void (*)(uint64_t, uint64_t, uint64_t, uint64_t))step[1])(step[2], step[3], step[4], step[5]);
}

void run_steps(char *lane) {
  char *data = lane + LANE_DATA;
  uint64_t *result = U64(lane, LANE_RESULT);
  for (const uint64_t *step = U64(lane, LANE_STEPS);; step += STEP_BYTES / 8) {
    switch (step[0]) {
    case STEP_YIELD:
      return;
    case STEP_RETURN:
      *result = step[1];
      return;
    case STEP_COPY:
      copy(step);
      break;
    case STEP_PEEK:
      *result = peek(data, (const char *)step[1], step[2], step[3]);
      break;
    case STEP_MAP:
      *result = map(step[1], step[2]);
      break;
    case STEP_RESERVE:
      *result = reserve((void *)step[1], step[2]);
      break;
    case STEP_UNRESERVE:
      munmap((void *)step[1], step[2]);
      break;
    case STEP_PRINT:
      fwrite(data, 1, step[1], stdout);
      fflush(stdout);
      break;
    case STEP_WORKING_FOLDER:
      *result = getcwd(data, DATA_BYTES) ? strlen(data) : 0;
      break;
    case STEP_CALL_STACK:
      *result = call_stack(data);
      break;
    case STEP_CALL:
      call_back(step);
      break;
    }
  }
}

void run_last_steps(void) {
  const uint64_t *step = (const uint64_t *)*U64(connection.header, HEADER_LAST_STEPS);
  for (uint64_t left = *U64(connection.header, HEADER_LAST_STEP_COUNT); left > 0; left--, step += STEP_BYTES / 8)
    if (step[0] == STEP_CALL) call_back(step);
}
