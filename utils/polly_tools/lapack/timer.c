// usage: timer ROUTINE N ARGUMENTS LIBRARY...
//
// Times one routine in each library by turns. Prints a line for each: the least
// CPU time of a call, and how far its result lies from that of the first.
// ARGUMENTS has a letter for each argument:
//
//   A-Z  that option       a  a matrix near the identity   w  work space
//   n    N                 b  a matrix of small numbers    l  its length
//   k    a band's width    c  a matrix that is updated     g  a general and
//   1    one               v  a vector that is updated     p  a definite matrix
//   s    a factor near one                                    to factorize

#include <ctype.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MaxArguments = 18, MaxLibraries = 8, MaxBatch = 256, WorkColumns = 128 };
typedef void *P;
typedef void Routine(P, P, P, P, P, P, P, P, P, P, P, P, P, P, P, P, P, P);

static int n, parts, is_single;

static size_t bytes(size_t count) {
  return count * parts * (is_single ? 4 : 8);
}

static double get(const void *array, size_t i) {
  return is_single ? ((const float *)array)[i] : ((const double *)array)[i];
}

static void set(void *array, size_t i, double value) {
  if (is_single)
    ((float *)array)[i] = value;
  else
    ((double *)array)[i] = value;
}

static void *allocate(size_t count) {
  void *array = aligned_alloc(64, (bytes(count) + 63) / 64 * 64);
  if (!array) {
    perror("timer");
    exit(1);
  }
  return memset(array, 0, bytes(count));
}

// Near the identity, a batch of calls in place neither overflows nor vanishes.
static void *make_matrix(double diagonal, double scale) {
  void *matrix = allocate((size_t)n * n);
  for (size_t i = 0; i < (size_t)n * n * parts; i++)
    set(matrix, i, (drand48() - 0.5) * scale);
  for (size_t i = 0; diagonal != 0 && i < n; i++)
    set(matrix, i * (n + 1) * parts, diagonal);
  return matrix;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static P arguments[MaxArguments];
static void *initial, *result;
static size_t result_size;

static double time_batch(Routine *routine, int calls) {
  P *a = arguments;
  memcpy(result, initial, bytes(result_size));
  double start = now();
  for (int call = 0; call < calls; call++)
    routine(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10],
            a[11], a[12], a[13], a[14], a[15], a[16], a[17]);
  return (now() - start) / calls;
}

// Is 0 only for the same bits.
static double distance(const void *expected) {
  if (memcmp(expected, result, bytes(result_size)) == 0)
    return 0;
  double error = 1e-300, size = 0;
  for (size_t i = 0; i < result_size * parts; i++) {
    error += fabs(get(expected, i) - get(result, i));
    size += fabs(get(expected, i));
  }
  return error / size;
}

static void *make_argument(char *letter) {
  static int one = 1, band, work_length;
  switch (*letter) {
  case 'n':
    return &n;
  case '1':
    return &one;
  case 'k':
    band = n / 4;
    return &band;
  case 'l':
    work_length = n * WorkColumns;
    return &work_length;
  case 'w':
    return allocate((size_t)n * WorkColumns);
  case 's': {
    void *factor = allocate(2);
    set(factor, 0, 0.99);
    set(factor, 1, 0.01);
    return factor;
  }
  case 'a':
    return make_matrix(1.01, 0.05 / n);
  case 'b':
    return make_matrix(0, 0.05 / n);
  }
  if (isupper(*letter))
    return letter;
  if (result)
    return allocate(n);
  initial = *letter == 'p' ? make_matrix(1, 1.0 / n) : make_matrix(0, 1);
  result_size = *letter == 'v' ? n : (size_t)n * n;
  return result = allocate(result_size);
}

int main(int argc, char **argv) {
  int count = argc - 4;
  if (count < 1 || count > MaxLibraries || (n = atoi(argv[2])) < 1) {
    fputs("usage: timer ROUTINE N ARGUMENTS LIBRARY...\n", stderr);
    return 2;
  }
  parts = strchr("cz", argv[1][0]) ? 2 : 1;
  is_single = strchr("sc", argv[1][0]) != NULL;
  // The lengths of the options follow the arguments.
  for (size_t i = 0; i < MaxArguments; i++)
    arguments[i] = i < strlen(argv[3]) ? make_argument(&argv[3][i]) : (P)1;

  Routine *routines[MaxLibraries];
  double best[MaxLibraries], spent[MaxLibraries], errors[MaxLibraries];
  void *expected = allocate(result_size);
  for (int i = 0; i < count; i++) {
    void *library = dlopen(argv[4 + i], RTLD_NOW);
    if (!library || !(routines[i] = (Routine *)dlsym(library, argv[1]))) {
      fprintf(stderr, "timer: %s\n", dlerror());
      return 1;
    }
    best[i] = spent[i] = time_batch(routines[i], 1);
    if (i == 0)
      memcpy(expected, result, bytes(result_size));
    errors[i] = distance(expected);
  }

  // A call that is long beside the noise is not repeated.
  enum { Rounds = 100 };
  const double enough = 0.05, batch_time = 1e-4;
  for (int round = 0; round < Rounds; round++)
    for (int i = 0; i < count; i++) {
      if (spent[i] > enough)
        continue;
      int calls = strpbrk(argv[3], "gp")
                      ? 1
                      : fmin(MaxBatch, ceil(batch_time / best[i]));
      double seconds = time_batch(routines[i], calls);
      best[i] = fmin(best[i], seconds);
      spent[i] += seconds * calls;
    }
  for (int i = 0; i < count; i++)
    printf("%g %g\n", best[i], errors[i]);
}
