// Shared and private panels, private work arrays and pipelines, in blocks so
// small that every thread has many, under each schedule.
//
// VARIANT: automatic
// VARIANT: static -mllvm -polly-scheduling=static -mllvm -polly-scheduling-chunksize=3
// VARIANT: guided -mllvm -polly-scheduling=guided
// FLAGS: -mllvm -polly-tile-sizes=4,16,10
// SIZES: 0 1 9 50 211
#include "../test.h"

KERNEL void product(int n, double A[n][n], double B[n][n], double C[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[k][j];
}

KERNEL void eliminate(int n, double A[n][n]) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      A[i][k] /= A[k][k];
      for (int j = k + 1; j < n; j++)
        A[i][j] -= A[i][k] * A[k][j];
    }
}

KERNEL void relax(int n, double A[n][n]) {
  for (int t = 0; t < n / 2; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        A[i][j] = (A[i - 1][j] + A[i + 1][j] + A[i][j - 1] + A[i][j + 1]) / 4;
}

KERNEL void diffuse(int n, double A[n][n], double B[n][n]) {
  for (int t = 0; t < n / 2; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        B[i][j] = (A[i - 1][j] + A[i + 1][j] + A[i][j - 1] + A[i][j + 1]) / 4;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        A[i][j] = B[i][j];
  }
}

KERNEL void reverse_sums(int n, double A[n][n], double *work) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      work[j] = A[i][j] * A[i][j];
    for (int j = 0; j < n; j++)
      A[i][j] += work[n - 1 - j];
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 50);
  void *A = dominant_matrix(n), *B = random_matrix(n, n);
  double *C = random_matrix(n, n), *work = ALLOC(double, n);
  eliminate(n, A);
  product(n, A, B, (void *)C);
  PRINT_HASH(C, n * n);
  relax(n, (void *)C);
  PRINT_HASH(C, n * n);
  diffuse(n, (void *)C, B);
  reverse_sums(n, (void *)C, work);
  PRINT_HASH(C, n * n);
  PRINT_HASH(work, n);
}
