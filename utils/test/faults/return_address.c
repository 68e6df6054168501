// The return address belongs to the function that asks for it.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: this call may
#include <stdio.h>
#define N 200
double A[N][N], B[N][N], C[N][N];
void *who[N];
__attribute__((noinline)) int f(int n) {
  for (int i = 0; i < n; i++) {
    who[i] = __builtin_return_address(0);
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[k][j];
  }
  return who[0] == __builtin_return_address(0);
}
int main(int argc, char **argv) { printf("same %d\n", f(N - argc)); }
