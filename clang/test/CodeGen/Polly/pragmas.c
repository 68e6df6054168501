// A nest is left alone if one of its loops has a pragma.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 \
// DEFINE:   -Rpass=polly -Rpass-missed=polly -emit-llvm %s
// RUN: %{cc} -mllvm -polly -fopenmp-simd -funroll-loops -o %t -verify=expected,unroll

// This flag marks every loop as the pragma against unrolling does.
// RUN: %{cc} -mllvm -polly -fopenmp-simd -fno-unroll-loops -o %t -verify=expected,flag

// A directive must stay on one line.
// clang-format off
#define BY_COLUMNS(Pragma)                                                     \
  for (int j = 0; j < n; j++) {                                                \
    _Pragma(Pragma) for (int i = 0; i < n; i++) B[i * n + j] += A[i * n + j];  \
  }
#define ARRAYS int n, double *B, double *A

void unrelated(ARRAYS) {
  BY_COLUMNS("clang diagnostic ignored \"-Wall\"") // expected-remark {{runs when}}
}

void no_unrolling(ARRAYS) {
  // flag-remark@+1 {{runs when}}
  BY_COLUMNS("clang loop unroll(disable)") // unroll-remark {{a loop pragma}}
}

void no_vectors(ARRAYS) {
  BY_COLUMNS("clang loop vectorize(disable)") // expected-remark {{a loop pragma}}
}

void simd(ARRAYS) {
  BY_COLUMNS("omp simd") // expected-remark {{a loop pragma}}
}
