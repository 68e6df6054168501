// Races two builds of a kernel on the same arrays.
//
// usage: race NEST EFFORT M N P Q STRIDE
// Prints the seconds of a plain and of an optimized call, whether their results
// are the same, and whether the data stayed normal.
//
// Where a loop lies in a cache line can change its time by half. So each side
// is linked at several places, and its time is the mean over those.
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef void (*Caller)(Kernel, void **cells);

typedef struct {
  size_t count, element_bytes;
  bool is_real, is_written;
  // The share of cells that are not zero.
  double density;
  // If not zero, the cells are indices below this.
  long limit;
  char *cells, *pattern;
} Array;

// An array repeats a random pattern, which is too long for a branch predictor.
enum { PATTERN_CELLS = 65521, MOST_ARRAYS = 26, ROUNDS = 3 };
enum { PLACES = 4 };
// Enough to drown the cost of reading the clock.
static const double MEASUREMENT_SECONDS = 1.5e-4;
// Long calls sit out the later rounds.
static const double ENOUGH_SECONDS = 0.04;
// In one measurement, so that no sum of integers overflows.
static const double MOST_ITERATIONS = 4e7;

static int effort;
static long m, n, p, q, stride;
static Kernel kernels[2][PLACES];
static int places[2];

static double random_share(void) {
  static uint64_t state;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (state >> 11) / 9007199254740992.0;
}

// Other processes do not count towards this clock.
static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static size_t pattern_cells(const Array *array) {
  return array->count < PATTERN_CELLS || array->limit ? array->count
                                                      : PATTERN_CELLS;
}

static void reset(Array *array) {
  size_t bytes = array->count * array->element_bytes;
  size_t step = pattern_cells(array) * array->element_bytes;
  for (size_t at = 0; at < bytes; at += step)
    memcpy(array->cells + at, array->pattern,
           step < bytes - at ? step : bytes - at);
}

static void create(Array *array) {
  size_t size = array->element_bytes;
  array->cells = malloc(array->count * size);
  array->pattern = malloc(pattern_cells(array) * size);
  if (!array->cells || !array->pattern) {
    perror("cannot allocate an array");
    exit(1);
  }
  for (size_t i = 0; i < pattern_cells(array); i++) {
    bool is_set = random_share() < array->density;
    double share = random_share(), wide = is_set * (0.5 + share);
    float narrow = wide;
    int64_t whole =
        array->limit ? share * array->limit : is_set * (1 + 5 * share);
    void *real = size == sizeof narrow ? (void *)&narrow : &wide;
    memcpy(array->pattern + i * size, array->is_real ? real : &whole, size);
  }
  reset(array);
}

static uint64_t hash_results(const Array *arrays, int count) {
  uint64_t hash = 0;
  for (const Array *array = arrays; array < arrays + count; array++) {
    size_t bytes = array->is_written * array->count * array->element_bytes;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= bytes; at += sizeof word) {
      memcpy(&word, array->cells + at, sizeof word);
      hash = ((hash << 5 | hash >> 59) ^ word) * 0x9e3779b97f4a7c15u;
    }
    for (; at < bytes; at++)
      hash = (hash ^ array->cells[at]) * 0x9e3779b97f4a7c15u;
  }
  return hash;
}

// Denormals and NaN take other times than ordinary data. Large arrays are
// sampled.
static bool are_normal(const Array *arrays, int count) {
  for (const Array *array = arrays; array < arrays + count; array++)
    for (size_t i = 0; array->is_real && i < array->count;
         i += 1 + array->count / PATTERN_CELLS) {
      int kind = array->element_bytes == sizeof(float)
                     ? fpclassify(((float *)array->cells)[i])
                     : fpclassify(((double *)array->cells)[i]);
      if (kind != FP_NORMAL && kind != FP_ZERO)
        return false;
    }
  return true;
}

// Returns the seconds of one call. Each measurement starts from the same data.
static double measure(Caller call, Kernel kernel, Array *arrays, int count,
                      long calls) {
  void *cells[MOST_ARRAYS];
  for (int i = 0; i < count; i++) {
    cells[i] = arrays[i].cells;
    if (arrays[i].is_written)
      reset(&arrays[i]);
  }
  double start = now();
  for (long i = 0; i < calls; i++)
    call(kernel, cells);
  return (now() - start) / calls;
}

static void race(Caller call, Array *arrays, int count, double iterations) {
  for (int i = 0; i < count; i++)
    create(&arrays[i]);
  double first[2], best[2][PLACES];
  uint64_t hashes[2];
  for (int side = 0; side < 2; side++) {
    first[side] = measure(call, kernels[side][0], arrays, count, 1);
    hashes[side] = hash_results(arrays, count);
  }
  double spent = first[0] + first[1], slower = fmax(first[0], first[1]);
  long calls = 1;
  while (slower * calls < MEASUREMENT_SECONDS &&
         2 * calls * iterations < MOST_ITERATIONS) {
    calls *= 2;
    slower = fmax(measure(call, kernels[0][0], arrays, count, calls),
                  measure(call, kernels[1][0], arrays, count, calls));
  }
  int round = 0, least_rounds = 1 + (effort - 1) * places[0];
  for (; round < effort * ROUNDS * places[0] &&
         (round < least_rounds || spent < effort * ENOUGH_SECONDS);
       round++)
    for (int turn = 1; turn <= 2; turn++) {
      int side = (round + round / places[0] + turn) % 2;
      int at = round % places[0];
      double seconds = measure(call, kernels[side][at], arrays, count, calls);
      best[side][at] = round == at ? seconds : fmin(best[side][at], seconds);
      spent += seconds * calls;
    }
  int reached = round < places[0] ? round : places[0];
  for (int side = 0; side < 2; side++) {
    // A single call may have found the data in another state than repeated
    // ones.
    if (calls == 1)
      best[side][0] = fmin(best[side][0], first[side]);
    double sum = 0;
    for (int at = 0; at < reached; at++)
      sum += best[side][at];
    printf("%g ", sum / reached);
  }
  printf("%d %d\n", hashes[0] == hashes[1], are_normal(arrays, count));
}

static void race_nest(const char *name);
extern const Entry __start_entries[], __stop_entries[];

int main(int argc, char **argv) {
  long *sizes[] = {&m, &n, &p, &q, &stride};
  if (argc != 8) {
    fputs("usage: race NEST EFFORT M N P Q STRIDE\n", stderr);
    return 2;
  }
  effort = atoi(argv[2]);
  for (int i = 0; i < 5; i++)
    *sizes[i] = atol(argv[3 + i]);
  for (const Entry *each = __start_entries; each < __stop_entries; each++)
    if (!strcmp(each->name, argv[1]) && places[each->side] < PLACES)
      kernels[each->side][places[each->side]++] = each->kernel;
  if (!places[0] || places[0] != places[1]) {
    fprintf(stderr, "%s is not linked as often on both sides\n", argv[1]);
    return 2;
  }
  race_nest(argv[1]);
}
