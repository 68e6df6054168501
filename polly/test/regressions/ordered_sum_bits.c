// On Arm and RISC-V, LLVM rounds the products of a sum that it vectorizes in
// order.
#include <stdio.h>
__attribute__((noinline)) void matvec(int n, float *y, const float *A,
                                      const float *x) {
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int k = 0; k < n; k++)
      s += A[i * n + k] * x[k];
    y[i] = s;
  }
}
float A[100 * 100], x[100], y[100];
int main(void) {
  for (int i = 0; i < 100 * 100; i++)
    A[i] = i * 7919 % 1000 / 777.f, x[i % 100] = i % 31 / 7.f;
  matvec(100, y, A, x);
  for (int i = 0; i < 100; i++)
    printf("%a\n", y[i]);
}
