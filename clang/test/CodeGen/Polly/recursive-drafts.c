// The draft of a callee needs that of the caller whose calls are being read.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -O2 -mllvm -polly -Rpass=polly -S %s \
// RUN:   -o /dev/null 2>&1 | FileCheck %s

// CHECK: remark: {{.*}}register tile
void product(int n, double *C, double *A, double *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
}

void odd(int side, int n, double *C, double *A, double *B);

__attribute__((noinline)) void even(int side, int n, double *C, double *A,
                                    double *B) {
  if (n > side)
    odd(1, n / 2, C, A, B);
  product(n, C, A, B);
}

__attribute__((noinline)) void odd(int side, int n, double *C, double *A,
                                   double *B) {
  if (n > side)
    even(0, n / 2, C, A, B);
  product(n, A, B, C);
}
