// Two tables whose rows were allocated in turns, and whose pointers are loaded
// under a condition on data.
//
// SIZES: 1 2 7 37
// EXPECT-RUNS: fast overlap
#include "test.h"

KERNEL void relax(int n, int **D, int **Next) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        Next[i][j] += D[i][k] < 90 ? D[i][k] * D[k][j] : 1;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), *cells = ALLOC(int, 2 * n * n);
  int **D = before_guard_page(n * sizeof *D),
      **Next = before_guard_page(n * sizeof *Next);
  for (int moved = -1; moved < n; moved += n / 3 + 1) {
    for (int i = 0; i < 2 * n * n; i++)
      cells[i] = rand_int(0, 99);
    for (int i = 0; i < n; i++)
      D[i] = cells + 2 * i * n, Next[i] = D[i] + n - (i == moved);
    relax(n, D, Next);
    PRINT_HASH(cells, 2 * n * n);
  }
}
