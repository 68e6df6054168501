// The guard does not read a table of rows by a size that the nest overwrites.
//
// NEVER-RUNS: the guard has to find that the size lies in the output
// EXPECT-RUNS: overlap
#include "test.h"

KERNEL void kernel(int *Count, int n, int **Rows, int *Sums) {
  for (int i = 0; i < *Count; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        Sums[j] = Sums[j] / 2 + Rows[i][k];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 101);
  int **Rows = before_guard_page(sizeof(int *)), *Sums = ALLOC(int, n);
  Rows[0] = ALLOC(int, n);
  Sums[0] = 1000;
  kernel(Sums, opaque(n), Rows, Sums);
  PRINT_HASH(Sums, n);
}
