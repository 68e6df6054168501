// The program has its own drand48, in another file. ISO C does not reserve the
// name.
// REDEFINE: %{flags} = -std=c11 %S/Inputs/generator.c
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: this call may
#include <stdio.h>
#define N 200
extern unsigned long seed;
double drand48(void);
double A[N][N], B[N][N], C[N][N], noise[N];
__attribute__((noinline)) void f(int n) {
  for (int i = 0; i < n; i++) {
    seed = i;
    noise[i] = drand48();
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[k][j];
  }
}
int main(int argc, char **argv) {
  f(N - argc);
  double s = 0;
  for (int i = 0; i < N; i++)
    s += noise[i];
  printf("%.6f %lu\n", s, seed);
}
