// Types do not rule out an overlap: no cell is read as int after it is stored
// as float.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: overlap 1
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) void box(int n, int r, float *out, const int *in) {
  for (int i = 0; i < n - r; i++)
    for (int j = 0; j < n - r; j++) {
      float s = 0;
      for (int a = 0; a < r; a++)
        for (int b = 0; b < r; b++)
          s += in[(i + a) * n + j + b];
      out[i * n + j] = s / (r * r);
    }
}
int main(void) {
  int n = 400, r = 5;
  void *block = malloc(4 * n * n);
  for (int i = 0; i < n * n; i++)
    ((int *)block)[i] = i % 11;
  box(n, r, block, block);
  double s = 0;
  for (int i = 0; i < n - r; i++)
    for (int j = 0; j < n - r; j++)
      s += ((float *)block)[i * n + j];
  printf("%g\n", s);
}
