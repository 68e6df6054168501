// The stack of a variable-length array is restored after its loop has ended.
//
// EXPECT-RUNS: fast
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) void multiply(int n, const float *A, const float *B,
                                        float *C, int *done) {
  for (int j = 0;;) {
    float t[n];
    for (int k = 0; k < n; k++)
      t[k] = B[k * n + j];
    for (int i = 0; i < n; i++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * t[k];
    if (++j == n) {
      puts("done");
      break;
    }
  }
  printf("%g\n", C[0]);
  printf("%g\n", C[1]);
  fflush(stdout);
  *done += 1;
}
int main(void) {
  int n = 101, done = 0;
  float *A = malloc(4 * n * n), *C = calloc(4, n * n);
  for (int i = 0; i < n * n; i++)
    A[i] = 1;
  multiply(n, A, A, C, &done);
}
