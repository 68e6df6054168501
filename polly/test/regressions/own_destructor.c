// Scratch memory adds a destructor, for which LLVM replaces the module's list
// of them. The drafts had noted that list as the last variable of the module.
//
// SIZES: 0 1 101
#include "../test.h"

KERNEL void kernel(int n, const double *A, const double *B, double *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += A[i * n + k] * B[k * n + j];
      C[i * n + j] = sum;
    }
}

__attribute__((destructor)) static void finish(void) { puts("finished"); }

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 101);
  double *C = random_matrix(n, n);
  kernel(n, random_matrix(n, n), random_matrix(n, n), C);
  PRINT_HASH(C, n * n);
}
