// C is one row too short, so the bounds sanitizer must trap.
// REDEFINE: %{flags} = -fsanitize=local-bounds
// RUN: %clang -O3 %{flags} -floop-optimize-aggressive %s -o %t
// RUN: not --crash %t
#include <stdio.h>
#include <stdlib.h>
double *keep;
__attribute__((noinline)) double run(int n, int rows, double *A, double *B) {
  double *C = calloc((size_t)rows * n, sizeof *C);
  keep = C;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
  return C[0];
}
static double A[100 * 100], B[100 * 100];
int main(int argc, char **argv) {
  printf("no trap: %g\n", run(99 + argc, 98 + argc, A, B));
  fflush(stdout);
  _Exit(0);
}
