// A pack has zeros where its read is not made. Another read of the same cell,
// under another condition on counters or parameters, needs a pack of its own.
//
// SIZES: 0 1 2 37 131
#include "../test.h"

KERNEL void product(int n, int m, int transposed, double *C, const double *A,
                    const double *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) {
        if (transposed)
          sum += A[k * n + i] * B[k * m + j];
        else
          sum += A[i * n + k] * B[k * m + j];
      }
      C[i * m + j] = sum;
    }
}

KERNEL void two_terms(int n, int m, double *C, const double *A, const double *B,
                      const double *D) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) {
        if (k > 0)
          sum += A[i * n + k] * B[(k - 1) * m + j];
        sum += A[i * n + k] * D[k * m + j];
      }
      C[i * m + j] = sum;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 131), m = n + 30;
  double *A = random_matrix(n, n), *B = random_matrix(n, m),
         *D = random_matrix(n, m), *C = ALLOC(double, n *m);
  for (int transposed = 0; transposed < 2; transposed++) {
    product(n, m, opaque(transposed), C, A, B);
    PRINT_HASH(C, n * m);
  }
  two_terms(n, m, C, A, B, D);
  PRINT_HASH(C, n * m);
}
