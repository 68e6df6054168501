// Periodic subscripts, strides that are shifts, bounds with large factors, and
// a size beside its array.
//
// SIZES: 0 1 2 3 7 37
// VARIANT: periodic -DPERIODIC
// VARIANT: shifted -DSHIFTED
// VARIANT: large_factor -DLARGE_FACTOR
// VARIANT: flexible -DFLEXIBLE
#include "test.h"

typedef struct {
  int size;
  unsigned cells[];
} Square;

KERNEL void kernel(int n, int reach, const Square *In, Square *Out) {
  const unsigned *A = In->cells;
  unsigned *C = Out->cells;
#if defined PERIODIC
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++)
      for (int d = -reach; d <= reach; d++)
        C[y * n + x] += A[(y + d + n) % n * n + (x + 1) % n] * (d + 9);
#elif defined SHIFTED
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[(i << reach) + j] += A[(i << reach) + k] * A[(k << reach) + j];
#elif defined LARGE_FACTOR
  for (int j = 0; j < reach; j++)
    for (int i = 0; i < 1024 * n; i++)
      C[j] += A[i * reach + j];
#else
  for (int i = 0; i < Out->size; i++)
    for (int j = 0; j < Out->size; j++)
      for (int k = 0; k < Out->size; k++)
        Out->cells[i * Out->size + j] += A[i * n + k] * A[k * n + j];
#endif
}

static Square *random_square(int n, int cells) {
  Square *S = (Square *)random_bytes(sizeof *S + 4 * cells, 255);
  S->size = n;
  return S;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), cells = 8 * 1024 * (n + 1);
  for (int reach = 0; reach < 8 && reach <= n; reach++)
    for (int shared = 0; shared < 2; shared++) {
      Square *In = random_square(n, cells), *Out = random_square(n, cells);
      kernel(n, reach, shared ? Out : In, Out);
      PRINT_HASH(Out->cells, cells);
    }
}
