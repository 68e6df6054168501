// Thread-local arrays are the caller's, whichever thread that is, and several
// callers may run a nest at once.
//
// SIZES: 0 1 7 37
#include "../test.h"
#include <pthread.h>

enum { MaxSize = 37, NumCallers = 3 };

static _Thread_local double weights[MaxSize], table[MaxSize][MaxSize];
static int size;

__attribute__((noinline, const)) static double *own_weights(int unused) {
  return weights;
}

KERNEL void outer_product(int n, const double *x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      table[i][j] += x[i] * weights[j];
}

KERNEL void outer_product_through_call(int n, const double *x, double *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[i * n + j] = x[i] * own_weights(i)[j];
}

struct Caller {
  double *x, *out;
  uint64_t hash;
};

static void *call(void *argument) {
  struct Caller *caller = argument;
  memcpy(weights, caller->x, sizeof weights);
  outer_product(size, caller->x);
  outer_product_through_call(size, caller->x, caller->out);
  caller->hash = hash_bytes(HASH_INIT, table, sizeof table);
  return NULL;
}

int main(int argc, char **argv) {
  size = size_argument(argc, argv, MaxSize);
  struct Caller callers[NumCallers];
  pthread_t threads[NumCallers];
  for (int c = 0; c < NumCallers; c++) {
    callers[c].x = random_doubles(MaxSize);
    callers[c].out = ALLOC(double, size *size);
    if (pthread_create(&threads[c], NULL, call, &callers[c]))
      fail("no thread");
  }
  for (int c = 0; c < NumCallers; c++) {
    pthread_join(threads[c], NULL);
    printf("%016" PRIx64 " ", callers[c].hash);
    PRINT_HASH(callers[c].out, size * size);
  }
}
