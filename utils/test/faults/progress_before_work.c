// Rows are stored before the message that says so, as another process sees.
// RUN: %{same}
// RUN: %{report} | FileCheck %s
// CHECK: this call may
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
__attribute__((noinline)) void mul(int n, double *C, const double *A,
                                   const double *B) {
  for (int i = 0; i < n; i++) {
    printf("%d\n", i); // rows 0 to i - 1 are done
    fflush(stdout);
    for (int j = 0; j < n; j++) {
      double s = 0;
      for (int k = 0; k < n; k++)
        s += A[i * n + k] * B[k * n + j];
      C[i * n + j] = s;
    }
  }
}
int main(void) {
  int n = 800, fd[2];
  double *C = mmap(0, 8 * n * n, PROT_READ | PROT_WRITE,
                   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (pipe(fd))
    return 2;
  if (!fork()) {
    dup2(fd[1], 1);
    double *A = malloc(8 * n * n);
    for (int i = 0; i < n * n; i++)
      A[i] = 1;
    mul(n, C, A, A);
    return 0;
  }
  close(fd[1]);
  FILE *in = fdopen(fd[0], "r");
  int early = 0;
  for (int i; fscanf(in, "%d", &i) == 1;)
    early += i > 0 && C[i * n - 1] != n;
  wait(0);
  printf("%d rows were announced before they were stored\n", early);
}
