// The test of one block for null is no test of the next for being empty.
//
// EXPECT-RUNS: fast
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) void multiply(int n, const float *A, const float *B,
                                        float *C) {
  for (int j = 0; j < n; j++) {
    float *t = malloc(n * sizeof *t);
    if (!t)
      abort();
    float *u = calloc(n, sizeof *u);
    if (!u)
      abort();
    for (int k = 0; k < n; k++)
      t[k] = B[k * n + j];
    for (int i = 0; i < n; i++)
      for (int k = 0; k < n; k++)
        u[i] += A[i * n + k] * t[k];
    for (int i = 0; i < n; i++)
      C[i * n + j] = u[i];
    free(t), free(u);
  }
}
int main(int argc, char **argv) {
  int n = 100 + argc;
  float *A = calloc(4, n * n), *C = calloc(4, n * n);
  for (int i = 0; i < n * n; i++)
    A[i] = i % 7;
  multiply(n, A, A, C);
  printf("%g\n", C[0]);
}
