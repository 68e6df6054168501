// QR by modified Gram-Schmidt; Q replaces the input.
#include "../harness.h"

KERNEL void kernel(int m, int n, double Q[m][n], double R[n][n]) {
  for (int k = 0; k < n; k++) {
    double squares = 0;
    for (int i = 0; i < m; i++)
      squares += Q[i][k] * Q[i][k];
    double length = R[k][k] = sqrt(squares);
    for (int i = 0; i < m; i++)
      Q[i][k] /= length;
    for (int j = k + 1; j < n; j++) {
      double projection = 0;
      for (int i = 0; i < m; i++)
        projection += Q[i][k] * Q[i][j];
      R[k][j] = projection;
      for (int i = 0; i < m; i++)
        Q[i][j] -= projection * Q[i][k];
    }
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 690), m = n + n / 6 + 1;
  void *Q = result_matrix(m, n), *R = result_matrix(n, n);
  while (next_run())
    kernel(m, n, Q, R);
  return report();
}
