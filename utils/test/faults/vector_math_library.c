// The new code must not call a vector exp where the plain program calls the
// scalar one.
// REDEFINE: %{flags} = -fno-math-errno -fveclib=libmvec
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: has a vector form
#include <math.h>
#include <stdio.h>
#include <string.h>
#define N 2100
double A[N][N], C[N];
__attribute__((noinline)) void f(int n) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      C[j] += exp(A[i][j]);
}
int main(int argc, char **argv) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      A[i][j] = (i * 7 + j) % 311 / 17.;
  f(N - argc);
  unsigned long h = 0, b;
  for (int j = 0; j < N; j++)
    memcpy(&b, &C[j], 8), h = h * 31 + b;
  printf("%lx\n", h);
}
