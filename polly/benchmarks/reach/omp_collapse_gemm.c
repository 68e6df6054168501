// Product as an OpenMP user writes it: parallel for collapse(2) with a scalar
// accumulator.
//
// FLAGS: -fopenmp
// NATIVE-ONLY: the cross toolchains have no OpenMP runtime
#include "../harness.h"

__attribute__((noinline)) void kernel_gemm(int m, int n, int p, const double *A,
                                           const double *B, double *C) {
#pragma omp parallel for collapse(2) schedule(static)
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      double s = 0.0;
      for (int k = 0; k < p; k++)
        s += A[i * p + k] * B[k * n + j];
      C[i * n + j] = s;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 750);
  size_t len = (size_t)n * n;
  double *A = random_doubles(len), *B = random_doubles(len),
         *C = ALLOC(double, len);
  RESULT(C, len);
  while (next_run())
    kernel_gemm(n, n, n, A, B, C);
  return report();
}
