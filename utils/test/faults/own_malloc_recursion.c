// A helper of the program's own malloc holds a nest, which must not call
// malloc.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: fast {{[1-9]}}
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#define N 100
static float step[N][N], twostep[N][N]; // size-class transition statistics
static int ready;
__attribute__((noinline)) static void init_tables(void) {
  for (int i = 0; i < N; i++)
    step[i][(i + 1) % N] = 1;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++)
        twostep[i][j] += step[i][k] * step[k][j];
  ready = 1;
}
static _Alignas(16) char arena[1 << 22];
static size_t used;
void *malloc(size_t n) {
  if (!ready)
    init_tables();
  n = (n + 15) & -16;
  if (n > sizeof arena - used)
    return 0;
  used += n;
  return arena + used - n;
}
void free(void *p) {}
int main(void) {
  void *volatile p = malloc(10);
  printf("%d %g\n", p != 0, twostep[0][2]);
}
