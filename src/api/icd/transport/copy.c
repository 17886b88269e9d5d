/* Copies large blocks on several cores. One core alone copies more slowly than a GPU delivers. */
#include "client.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

#define MAX_PARTS 4
/* Takes longer to copy than a thread takes to start. */
#define LEAST_PART_BYTES (1 << 20)
/* For the server and the driver's thread. */
#define SPARE_CORES 2

struct part {
  char *to;
  const char *from;
  size_t size;
};

static void *copy_part(void *argument) {
  struct part *part = argument;
  return memcpy(part->to, part->from, part->size);
}

static int count_parts(size_t size) {
  cpu_set_t cores;
  if (size < 2 * LEAST_PART_BYTES || sched_getaffinity(0, sizeof cores, &cores) < 0) return 1;
  int count = size < MAX_PARTS * LEAST_PART_BYTES ? size / LEAST_PART_BYTES : MAX_PARTS;
  return count < CPU_COUNT(&cores) - SPARE_CORES ? count : CPU_COUNT(&cores) - SPARE_CORES;
}

void copy_bytes(char *to, const char *from, size_t size) {
  int count = count_parts(size), started = 0;
  size_t done = 0;
  pthread_t threads[MAX_PARTS];
  struct part parts[MAX_PARTS];
  if (count > 1) {
    /* The program's signals are for its own threads, but its handlers may mend a fault in its memory. */
    sigset_t others, outer;
    sigfillset(&others);
    sigdelset(&others, SIGSEGV);
    sigdelset(&others, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &others, &outer);
    for (; started < count - 1; done += parts[started++].size) {
      parts[started] = (struct part){to + done, from + done, size / count};
      if (pthread_create(&threads[started], NULL, copy_part, &parts[started])) break;
    }
    pthread_sigmask(SIG_SETMASK, &outer, NULL);
  }
  memcpy(to + done, from + done, size - done);
  while (started > 0) pthread_join(threads[--started], NULL);
}
