// A product whose output meets an input by one element, by half or entirely, or
// just misses it.
//
// SIZES: 0 1 2 7 37 101
// EXPECT-RUNS: fast overlap
// VARIANT: in_memory
// VARIANT: accumulator -DACCUMULATOR
#include "../test.h"

KERNEL void multiply(int n, const double *A, const double *B, double *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
#ifdef ACCUMULATOR
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += A[i * n + k] * B[k * n + j];
      C[i * n + j] = sum;
#else
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
#endif
    }
}

static void try_offsets(int n, int a, int b, int c) {
  size_t count = 6 * (size_t)n * n + 2;
  double *arena = ALLOC(double, count);
  // Small enough that feeding the output back in overflows nothing.
  for (size_t i = 0; i < count; i++)
    arena[i] = rand_double() / (n + 1);
  multiply(n, arena + 1 + a, arena + 1 + b, arena + 1 + c);
  printf("A at %d, B at %d, C at %d: ", a, b, c);
  PRINT_HASH(arena, count);
  free(arena);
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), area = n * n;
  int shifts[] = {-area, 1 - area, -area / 2, -n,       -1,  0,
                  1,     n,        area / 2,  area - 1, area};
  for (size_t i = 0; i < sizeof shifts / sizeof *shifts; i++) {
    try_offsets(n, area, 4 * area, area + shifts[i]);
    try_offsets(n, 4 * area, area, area + shifts[i]);
  }
  try_offsets(n, 0, 0, area);
  try_offsets(n, 0, 0, 0);
}
