// Branch weights say how often a condition holds.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 -mllvm -polly \
// RUN:   -vectorize-loops -Rpass=polly -Rpass-missed=polly -emit-llvm %s -o %t -verify

#define PRODUCT(Condition)                                                     \
  for (int i = 0; i < n; i++)                                                  \
    for (int k = 0; k < n; k++)                                                \
      if (Condition)                                                           \
        for (int j = 0; j < n; j++)                                            \
          C[i * n + j] += A[i * n + k] * B[k * n + j];
#define ARRAYS int n, float *A, float *B, float *C
#define HOLDS(Share)                                                           \
  __builtin_expect_with_probability(A[i * n + k] != 0, 1, Share)

void dense(ARRAYS) {
  PRODUCT(HOLDS(1)) // expected-remark {{looked whether}}
}

// This needs no plan for dense data.
void sparse(ARRAYS) {
  PRODUCT(HOLDS(0.4)) // expected-remark-re {{{{^}}listed the}}
}
