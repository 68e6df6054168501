// Where vectors can only run across the rows, they work on copies of those.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 -mllvm -polly \
// RUN:   -Rpass=polly -emit-llvm %s -o %t -verify

void backward(int n, const double *U, double *B) {
  // expected-remark-re@+1 {{vectorized over 'j'; {{.*}}scratch memory}}
  for (int j = 0; j < n; j++)
    for (int i = n - 1; i >= 0; i--)
      for (int k = i + 1; k < n; k++)
        B[j * n + i] -= U[i * n + k] * B[j * n + k];
}

void forward(int n, const double *L, double *B) {
  for (int j = 0; j < n; j++) // expected-remark {{vectorized over 'i'}}
    for (int i = 0; i < n; i++)
      for (int k = 0; k < i; k++)
        B[j * n + i] -= L[i * n + k] * B[j * n + k];
}
