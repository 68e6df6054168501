// An event changes a variable of the loop. In later turns the new code still
// took it for what it was at first.
//
// SIZES: 150
#include "../test.h"

static KERNEL void report_row(int i) { printf("%d\n", i); }

KERNEL void counted(int n, const double *A, const double *B, double *C) {
  int reports = 0;
  for (int i = 0; i < n; i++) {
    if (i % 64 == 63) {
      report_row(i);
      reports++;
    }
    double sign = reports & 1 ? -1 : 1;
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += sign * A[i * n + k] * B[k * n + j];
  }
}

KERNEL void redirected(int n, const double *A, double *restrict B,
                       double *restrict D) {
  double *out = D;
  for (int i = 0; i < n; i++) {
    if (i % 64 == 63) {
      report_row(i);
      out = B;
    }
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        out[i * n + j] += A[i * n + k] * B[k * n + j] / 64;
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 150);
  double *A = random_doubles(n * n), *B = random_doubles(n * n);
  double *C = random_doubles(n * n);
  counted(n, A, B, C);
  PRINT_HASH(C, n * n);
  redirected(n, A, B, C);
  PRINT_HASH(B, n * n);
}
