// An unmapped page lies between the two ranges of entries that the program
// reads.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: fast {{[1-9]}}
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
__attribute__((noinline)) void mul(int n, int second, double **R, double *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += R[i][k] * R[second + k][j];
}
int main(void) {
  int n = 100;
  double **R = mmap(0, 3 * 4096, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(R + 512, 4096, PROT_NONE); // reserved, not committed
  for (int i = 0; i < n; i++)
    R[i] = calloc(8, n), R[1024 + i] = calloc(8, n);
  double *C = calloc(8, n * n);
  mul(n, 1024, R, C);
  printf("ok %g\n", C[0]);
}
