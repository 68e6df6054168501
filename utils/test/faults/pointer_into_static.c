// The new function takes a pointer into a static array, as no argument did
// before.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: fast {{[1-9]}}
#include <stdio.h>
#define N 300
static int tally[64];
double A[N][N], B[N][N], C[N][N];
int seen[N];
__attribute__((noinline)) void f(int n, int which) {
  int *half = tally + 32 * which;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[k][j];
    int a = (i * i) & 31, b = (i * i * i) & 31;
    tally[a] += 1;
    half[b] += 10;
    seen[i] = tally[a];
  }
}
int main(int argc, char **argv) {
  f(N - argc, argc - 1);
  long s = 0, t = 0;
  for (int i = 0; i < N; i++)
    s += seen[i];
  for (int i = 0; i < 64; i++)
    t += tally[i];
  printf("%ld %ld\n", s, t);
}
