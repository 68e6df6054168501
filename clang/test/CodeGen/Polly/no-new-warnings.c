// A build with -Werror must survive the flag.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 \
// DEFINE:   -mllvm -polly -Werror -S -o - %s
// RUN: %{cc} -fwarn-stack-size=1024 | FileCheck %s --check-prefixes=CHECK,HEAP
// RUN: %{cc} -mllvm -polly-heap-scratch=false \
// RUN:   | FileCheck %s --implicit-check-not=scratch

// Without vector registers, as in a kernel, there is no memory to map.
// RUN: %{cc} -fwarn-stack-size=1024 -target-feature -sse \
// RUN:   -mllvm -polly-process-unprofitable | FileCheck %s --check-prefix=KERNEL
// KERNEL-NOT: scratch

// The sums of a strip of columns need scratch.
// CHECK: subtract_sums.polly:
// HEAP:  __polly_claim_scratch
void subtract_sums(int m, int n, long A[m][n]) {
  for (int j = 0; j < n; j++) {
    long sum = 0;
    for (int i = 0; i < m; i++)
      sum += A[i][j];
    for (int i = 0; i < m; i++)
      A[i][j] -= sum;
  }
}

// Polly would like the inner loop unrolled, which the call forbids.
__attribute__((noduplicate)) int wait(int);
void gather(int n, int *A) {
  for (int i = 0; i < n; i++) {
    int parts[4];
    for (int c = 0; c < 4; c++)
      parts[c] = wait(A[c]);
    A[i] = parts[n & 3];
  }
}
