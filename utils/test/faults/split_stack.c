// __morestack does not keep the registers that preserve_most promises.
// REQUIRES: target=x86_64{{.*}}
// REDEFINE: %{flags} = -fsplit-stack
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: register tile
#include <stdio.h>

enum { N = 40 };
double A[N * N], B[N * N], C[N * N], D[N * N];

__attribute__((noinline)) void twice(int n, double *A, double *B, double *C,
                                     double *D) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        D[i * n + j] += C[i * n + k] * B[k * n + j];
}

__attribute__((noinline)) void descend(int depth) {
  volatile char frame[40];
  frame[0] = depth;
  if (depth == 0)
    twice(N, A, B, C, D);
  else
    descend(depth - 1);
  frame[1] = 0;
}

int main(void) {
  for (int i = 0; i < N * N; i++)
    A[i] = i % 7, B[i] = i % 5;
  for (int depth = 0; depth < 1200; depth++)
    descend(depth);
  printf("%a %a\n", C[77], D[77]);
}
