// An event frees a size that was read before the loop and is not needed again.
// The guard of the next turn loaded it.
//
// SIZES: 150
#include "../test.h"

static KERNEL void release(int *width) { munmap(width, 4096); }

KERNEL void product(int n, int *width, const double *A, const double *B,
                    double *C, double *edge) {
  edge[0] = *width;
  for (int i = 0; i < n; i++) {
    if (i == 64)
      release(width);
    if (i < 64)
      for (int j = 0; j < *width; j++)
        edge[j] += A[i * n + j];
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 150), *width = before_guard_page(4096);
  double *A = random_doubles(n * n), *B = random_doubles(n * n);
  double *C = random_doubles(n * n), *edge = ALLOC(double, n);
  *width = n;
  product(n, width, A, B, C, edge);
  PRINT_HASH(C, n * n);
  PRINT_HASH(edge, n);
}
