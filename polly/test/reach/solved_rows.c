// Back substitution on each row of a matrix, which works on copies of the rows.
// Only the cells that the program writes are copied back.
//
// SIZES: 0 1 2 7 37 101
// EXPECT-RUNS: fast overlap
#include "../test.h"

KERNEL void solve(int n, const double *U, double *B) {
  for (int j = 0; j < n; j++)
    for (int i = n - 2; i >= 0; i--) {
      double s = B[j * n + i];
      for (int k = i + 1; k < n; k++)
        s -= U[i * n + k] * B[j * n + k];
      B[j * n + i] = s / U[i * n + i];
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  double *U = dominant_matrix(n),
         *B = before_guard_page(sizeof(double) * n * n);
  memcpy(B, random_matrix(n, n), sizeof(double) * n * n);
  solve(n, U, B);
  PRINT_HASH(B, n * n);
  solve(n, U, U);
  PRINT_HASH(U, n * n);
}
