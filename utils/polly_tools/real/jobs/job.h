// Each part of a job prints its name, a hash of its results and its CPU time.
#ifndef POLLY_TOOLS_REAL_JOB_H
#define POLLY_TOOLS_REAL_JOB_H

#include "test.h"

static inline double cpu_seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double part_start;

static inline void begin_part(void) { part_start = cpu_seconds(); }

static inline void print_part(const char *name, double seconds,
                              const void *results, size_t bytes) {
  printf("%s %016" PRIx64 " %.9f s\n", name,
         hash_bytes(HASH_INIT, results, bytes), seconds);
}

#define END_PART(name, results, count)                                         \
  print_part(name, cpu_seconds() - part_start, results,                        \
             (size_t)(count) * sizeof *(results))

#endif
