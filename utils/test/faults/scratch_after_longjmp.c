// A nest that a signal handler leaves by longjmp, again and again, loses no
// scratch memory.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: multiply: fast 1001, {{.*}} memory 0
#include "Inputs/multiply.h"
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
enum { N = 100 };
static sigjmp_buf back;
static double A[N * N], C[N * N];
static volatile int size = N, jumps;
static void leave(int signal) { siglongjmp(back, 1); }
int main(void) {
  double *nowhere =
      mmap(0, sizeof C, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 0; i < N * N; i++)
    A[i] = i % 7;
  signal(SIGSEGV, leave);
  if (sigsetjmp(back, 1))
    jumps++;
  multiply(size, jumps < 1000 ? nowhere : C, A, A);
  printf("%d %g\n", jumps, C[N + 1]);
}
