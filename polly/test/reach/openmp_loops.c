// Products as OpenMP users write them. Three threads get shares of a collapsed
// loop that begin and end within rows.
//
// FLAGS: -fopenmp
// NATIVE-ONLY: needs the OpenMP runtime
// SIZES: 0 1 2 7 37 101
// EXPECT-RUNS: fast overlap
#include "../test.h"

#define DOT(i, j)                                                              \
  double s = 0;                                                                \
  for (int k = 0; k < n; k++)                                                  \
    s += A[(i) * n + k] * B[k * n + (j)];

KERNEL long collapsed(int threads, int m, int n, const double *A,
                      const double *B, double *C) {
  long positive = 0;
#pragma omp parallel for collapse(2) num_threads(threads)                      \
    reduction(+ : positive)
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      DOT(i, j)
      C[i * n + j] = s;
      positive += s > 1;
    }
  return positive;
}

KERNEL void batched(size_t count, size_t n, const double *A, const double *B,
                    double *C) {
#pragma omp parallel for collapse(3) num_threads(3)
  for (size_t b = 0; b < count; b++)
    for (size_t i = 0; i < n; i++)
      for (size_t j = 0; j < n; j++) {
        DOT(b * n + i, j)
        C[(b * n + i) * n + j] = s;
      }
}

KERNEL void in_chunks(int n, const double *A, const double *B, double *C) {
#pragma omp parallel for schedule(dynamic, 16) num_threads(2)
  for (int i = 0; i < n; i++)
#pragma omp simd
    for (int j = 0; j < n; j++) {
      DOT(i, j)
      C[i * n + j] += s;
    }
}

KERNEL void row_by_row(int n, const double *A, const double *B, double *C) {
#pragma omp parallel for schedule(dynamic) num_threads(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      DOT(i, j)
      C[i * n + j] -= s;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  double *A = random_matrix(4 * n + 1, n), *B = random_matrix(n, n),
         *C = random_matrix(4 * n + 1, n);
  for (int threads = 1; threads <= 3; threads += 2) {
    printf("%ld\n", collapsed(threads, 4 * n + 1, n, A, B, C));
    PRINT_HASH(C, (4 * n + 1) * n);
  }
  batched(4, n, A, B, C);
  PRINT_HASH(C, 4 * n * n);
  in_chunks(n, A, B, C);
  row_by_row(n, C, B, A);
  PRINT_HASH(A, n * n);
  printf("%ld\n", collapsed(1, n, n, A, B, A));
  PRINT_HASH(A, n * n);
}
