// Each remedy is offered, and works once it is applied. None is offered where
// something else would still stand in the way.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 \
// DEFINE:   -mllvm -polly -Rpass=polly -Rpass-missed=polly -emit-llvm -o %t %s
// RUN: %{cc} -verify=expected,before
// RUN: %{cc} -verify=expected,after -DAPPLIED

// RUN: %{cc} -DAPPLIED -mllvm -polly-only-func=pragma -mllvm -polly-budget=50000 \
// RUN:   2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: %{cc} -DAPPLIED -mllvm -polly-only-func=pragma -mllvm -polly-budget=200000 \
// RUN:   2>&1 | FileCheck %s --check-prefix=ENOUGH
// SHORT: budget ran out; pass -mllvm -polly-budget=200000
// ENOUGH: register tile

// A directive must stay on one line.
// clang-format off
#ifdef APPLIED
#define CONST __attribute__((const))
#define RESTRICT __restrict
#define PRAGMA
#else
#define CONST
#define RESTRICT
#define PRAGMA _Pragma("clang loop interleave(disable)")
#endif

#define DOT(sum, A, B)                                                         \
  double sum = 0;                                                              \
  for (int k = 0; k < n; k++)                                                  \
    sum += A[i * n + k] * B[k * n + j]

CONST double squash(double);
double report(double);

void call(int n, double *C, double *A, double *B) {
  for (int i = 0; i < n; i++) // after-remark {{register tile}}
    for (int j = 0; j < n; j++) {
      DOT(sum, A, B);
      // before-remark@+1 {{if 'squash' depends only on its arguments and has no side effects, declare it __attribute__((const))}}
      C[i * n + j] = squash(sum);
    }
}

void lookup(int n, double *RESTRICT C, double *A, double *B, double *Table) {
  for (int i = 0; i < n; i++) // after-remark {{register tile}}
    for (int j = 0; j < n; j++) {
      DOT(sum, A, B);
      // before-remark@+1 {{if nothing else that the function uses overlaps 'C', declare it __restrict}}
      C[i * n + j] = Table[(int)sum];
    }
}

void pragma(int n, double *C, double *A, double *B) {
  for (int i = 0; i < n; i++) // after-remark {{register tile}}
    for (int j = 0; j < n; j++) {
      PRAGMA for (int k = 0; k < n; k++) // before-remark {{remove the pragmas of the nest}}
        C[i * n + j] += A[i * n + k] * B[k * n + j];
    }
}

void two_obstacles(int n, volatile double *C, double *A, double *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      DOT(sum, A, B);
      // expected-remark-re@+1 {{this call may access memory or not return{{$}}}}
      double reported = report(sum);
      C[i * n + j] = reported;
    }
}
