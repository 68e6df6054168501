// A helper's loop completes a nest even where LLVM would not inline it, unless
// constant arguments could then change its bits.
//
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 -mllvm -polly \
// RUN:   -mllvm -polly-process-unprofitable -Rpass=polly -verify -emit-llvm %s -o - \
// RUN:   | FileCheck %s

double pow(double, double);

#define TERM(i) sum = sum * x[k] + y[k + i];
#define FOUR(i) TERM(i) TERM(i + 1) TERM(i + 2) TERM(i + 3)
#define TERMS FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(16) FOUR(20) FOUR(24)

double series(const double *x, const double *y, long n) {
  double sum = 0;
  for (long k = 0; k < n; k++) {
    TERMS
  }
  return sum;
}

double series_of_powers(const double *x, const double *y, long n, double e) {
  double sum = 0;
  for (long k = 0; k < n; k++) {
    TERMS
    sum += pow(x[k], e);
  }
  return sum;
}

// CHECK-LABEL: define {{.*}} @all_rows(
// CHECK-DAG: call {{.*}} @series_of_powers(
// CHECK-DAG: call {{.*}} @series(
// CHECK-LABEL: {{^}}}
void all_rows(long n, double *out, const double *A, const double *y) {
  for (long i = 0; i < n; i++) // expected-remark {{runs when}}
    out[i] = series(A + i * n, y, n);
  for (long i = 0; i < n; i++)
    out[i] += series_of_powers(A + i * n, y, n, 2);
  out[0] = series(A, y, n);
}
