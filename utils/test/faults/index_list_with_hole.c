// The guard reads only those entries of a list of indices that the program
// does.
// REDEFINE: %{flags} = -mllvm -polly-process-unprofitable
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: fast 1
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
enum { N = 300, PITCH = 2048 };
__attribute__((noinline)) void pool(int n, int (*id)[PITCH], const double *E,
                                    double *C) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      for (int k = 0; k < 2; k++)
        C[i * n + j] += E[id[i][k] * n + j];
}
int main(int argc, char **argv) {
  int(*id)[PITCH] = mmap(0, N * sizeof *id, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  double *E = malloc(8 * N * N), *C = calloc(8, N * N);
  for (int i = 0; i < N; i++) {
    id[i][0] = i / 2, id[i][1] = i * 7 % N;
    mprotect(id[i] + PITCH / 2, 4096, PROT_NONE);
  }
  for (int i = 0; i < N * N; i++)
    E[i] = i;
  pool(N + 1 - argc, id, E, C);
  fwrite(C, 8, N * N, stdout);
}
