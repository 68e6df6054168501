// A pragma that disables something keeps Polly off. Others are hints.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 \
// DEFINE:   -Rpass=polly -Rpass-missed=polly -Wno-pass-failed -emit-llvm %s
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
  BY_COLUMNS("omp simd") // expected-remark {{runs when}}
}

void no_width(ARRAYS) {
  BY_COLUMNS("clang loop vectorize_width(1)") // expected-remark {{a loop pragma}}
}

void unrolled(ARRAYS) {
  BY_COLUMNS("unroll 4") // expected-remark {{runs when}}
}

void vectors_then_unrolled(ARRAYS) {
  BY_COLUMNS("clang loop vectorize(enable) unroll_count(2)") // expected-remark {{runs when}}
}

void independent(ARRAYS) {
  BY_COLUMNS("clang loop vectorize(assume_safety)") // expected-remark {{runs when}}
}

// LLVM's vectors decide how this sum is rounded.
void reordered_sum(ARRAYS) {
  for (int j = 0; j < n; j++) {
    double s = 0;
    _Pragma("clang loop vectorize(enable)") for (int i = 0; i < n; i++) s += A[i * n + j]; // expected-remark {{lets LLVM reorder}}
    B[j] = s;
  }
}
