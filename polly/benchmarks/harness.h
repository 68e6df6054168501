// What every benchmark shares: deterministic input, timing and a result hash.
//
// A program builds its input, registers the arrays that its kernel writes, and
// ends with
//
//   while (next_run())
//     kernel(...);
//   return report();
//
// A short kernel is repeated, each time from the same registered values, so
// they cannot drift to infinity or denormals. -DRUN_ONCE turns that off.
// Arrays live until the program exits.
#ifndef POLLY_BENCHMARKS_HARNESS_H
#define POLLY_BENCHMARKS_HARNESS_H

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef USE_OPENBLAS
#include <cblas.h>
#endif

#define KERNEL __attribute__((noinline))

__attribute__((noreturn)) static inline void fail(const char *message) {
  fprintf(stderr, "error: %s\n", message);
  exit(1);
}

static inline int size_argument(int argc, char **argv, int default_size) {
  if (argc < 2)
    return default_size;
  char *end;
  long size = strtol(argv[1], &end, 10);
  if (argc > 2 || end == argv[1] || *end || size < 0 || size > INT32_MAX)
    fail("the only argument is a size, a whole number from 0 up");
  return (int)size;
}

static inline void refuse_size_argument(int argc) {
  if (argc > 1)
    fail("this program has a constant size; compile it with -DSIZE=N");
}

// Input

static inline uint64_t rand_u64(void) {
  static uint64_t state = 1;
  state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return state;
}

// Uniform in [lo, hi].
static inline int rand_int(int lo, int hi) {
  return lo + (int)((rand_u64() >> 33) % (uint64_t)(hi - lo + 1));
}

// In [-1, 1) with a full mantissa, so that a reordered sum changes the hash.
static inline double rand_double(void) {
  return (double)(rand_u64() >> 11) / 4503599627370496.0 - 1.0;
}

static inline float rand_float(void) { return (float)rand_double(); }

// Touches every page, so that page faults stay out of the timing.
static inline void *alloc_zeroed(size_t count, size_t size) {
  void *p = calloc(count ? count : 1, size);
  if (!p)
    fail("out of memory");
  for (size_t i = 0; i < count * size; i += 4096)
    ((volatile char *)p)[i] = 0;
  return p;
}

#define ALLOC(type, count) ((type *)alloc_zeroed((size_t)(count), sizeof(type)))

static inline float *random_floats(size_t count) {
  float *p = ALLOC(float, count);
  for (size_t i = 0; i < count; i++)
    p[i] = rand_float();
  return p;
}

static inline double *random_doubles(size_t count) {
  double *p = ALLOC(double, count);
  for (size_t i = 0; i < count; i++)
    p[i] = rand_double();
  return p;
}

static inline uint8_t *random_bytes(size_t count, int largest) {
  uint8_t *p = ALLOC(uint8_t, count);
  for (size_t i = 0; i < count; i++)
    p[i] = (uint8_t)rand_int(0, largest);
  return p;
}

// Doubles, untyped so that they convert to a flat or a variable-length array.
static inline void *random_matrix(size_t rows, size_t columns) {
  return random_doubles(rows * columns);
}

// Symmetric and diagonally dominant: safe to factorize without pivoting.
static inline void *dominant_matrix(size_t n) {
  double *p = ALLOC(double, n *n);
  for (size_t i = 0; i < n; i++) {
    for (size_t j = 0; j < i; j++)
      p[i * n + j] = p[j * n + i] = rand_double();
    p[i * n + i] = rand_double() + (double)(n + 2);
  }
  return p;
}

// Results

#define HASH_INIT UINT64_C(0xcbf29ce484222325)

// 64-bit FNV-1a.
static inline uint64_t hash_bytes(uint64_t hash, const void *data,
                                  size_t bytes) {
  for (size_t i = 0; i < bytes; i++)
    hash = (hash ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
  return hash;
}

typedef struct {
  void *data;
  void *initial;
  size_t bytes;
} Result;

static Result *results;
static size_t result_count;

static inline void *add_result(void *data, size_t bytes) {
  if (bytes == 0)
    return data;
  results = (Result *)realloc(results, (result_count + 1) * sizeof(Result));
  if (!results)
    fail("out of memory");
  Result result = {data, NULL, bytes};
  results[result_count++] = result;
  return data;
}

// Registers memory that the kernel writes: it is hashed, and reset between
// runs.
#define RESULT(data, count) add_result(data, (size_t)(count) * sizeof *(data))

#define ALLOC_RESULT(type, count)                                              \
  ((type *)add_result(ALLOC(type, count), (size_t)(count) * sizeof(type)))

static inline void *result_matrix(size_t rows, size_t columns) {
  return add_result(random_matrix(rows, columns),
                    rows * columns * sizeof(double));
}

static inline double *result_vector(size_t count) {
  return (double *)result_matrix(1, count);
}

// Returns false if the kernel is to run only once. Above the limit a run is
// long enough to time, and a copy would distort the peak memory.
static inline bool save_results(void) {
#ifdef RUN_ONCE
  return false;
#else
  size_t total = 0;
  for (size_t i = 0; i < result_count; i++)
    total += results[i].bytes;
  if (total > 32 * 1024 * 1024)
    return false;
  for (size_t i = 0; i < result_count; i++)
    results[i].initial = memcpy(ALLOC(char, results[i].bytes), results[i].data,
                                results[i].bytes);
  return true;
#endif
}

__attribute__((noinline)) static void restore_results(void) {
  for (size_t i = 0; i < result_count; i++)
    memcpy(results[i].data, results[i].initial, results[i].bytes);
}

// Timing. Runs come in batches long enough for the clock; the best one counts.

#define BATCH_SECONDS 0.001
#define TOTAL_SECONDS 0.1

static struct {
  bool repeatable;
  long batch_runs, runs_left;
  double first_start, batch_start, restore_seconds, best_seconds;
} timer;

static inline double now(void) {
  struct timespec ts;
  clock_gettime(CLOCK_MONOTONIC, &ts);
  return (double)ts.tv_sec + 1e-9 * (double)ts.tv_nsec;
}

// The resets between the runs of a batch are timed apart, to be subtracted.
// The fastest of three tries is taken, so as never to subtract an interruption.
static inline void start_batch(void) {
  restore_results();
  timer.restore_seconds = HUGE_VAL;
  for (int attempt = 0; attempt < 3; attempt++) {
    double start = now();
    for (long run = 1; run < timer.batch_runs; run++)
      restore_results();
    double seconds = now() - start;
    if (seconds < timer.restore_seconds)
      timer.restore_seconds = seconds;
  }
  timer.runs_left = timer.batch_runs;
  timer.batch_start = now();
}

// Returns whether another batch should follow.
static inline bool finish_batch(void) {
  double end = now(), elapsed = end - timer.batch_start;
  double seconds = (elapsed - timer.restore_seconds) / (double)timer.batch_runs;
  if (seconds > 0 && seconds < timer.best_seconds)
    timer.best_seconds = seconds;
  if (elapsed < BATCH_SECONDS)
    timer.batch_runs *= 2;
  return timer.repeatable && end - timer.first_start < TOTAL_SECONDS;
}

__attribute__((noinline)) static bool next_run(void) {
  if (timer.batch_runs == 0) {
    timer.repeatable = save_results();
    timer.batch_runs = timer.runs_left = 1;
    timer.best_seconds = HUGE_VAL;
    timer.first_start = timer.batch_start = now();
  } else if (--timer.runs_left > 0) {
    restore_results();
  } else if (finish_batch()) {
    start_batch();
  } else {
    return false;
  }
  return true;
}

// Prints the results' hash to stdout and a run's seconds to stderr.
static inline int report(void) {
  uint64_t hash = HASH_INIT;
  for (size_t i = 0; i < result_count; i++)
    hash = hash_bytes(hash, results[i].data, results[i].bytes);
  printf("%016" PRIx64 "\n", hash);
  fprintf(stderr, "%.6g\n", timer.best_seconds);
  return 0;
}

#endif
