// A file's own sqrt, which clamps negatives, is not the hardware's.
// REDEFINE: %{flags} = -mllvm -polly-process-unprofitable
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: left as it was: this call
// CHECK-NOT: declare it
int printf(const char *, ...);
float sqrtf(float);
__attribute__((noinline)) static double sqrt(double x) {
  return x < 0 ? 0 : sqrtf(x);
}
__attribute__((noinline)) void roots(int n, double *C, double *A) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      C[i * n + j] += sqrt(A[i * n + j]);
}
double A[400 * 400], C[400 * 400];
int main(void) {
  for (int i = 0; i < 400 * 400; i++)
    A[i] = i % 17 - 3;
  roots(400, C, A);
  printf("%.17g %.17g\n", C[0], C[5]);
}
