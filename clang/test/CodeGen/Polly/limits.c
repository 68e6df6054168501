// Beyond each documented limit a nest is refused for its size, before the
// budget is spent. Nests within it may still be optimized.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -O2 -mllvm -polly -mllvm -polly-budget=500000 \
// RUN:   -Rpass-missed=polly -emit-llvm-only %s 2>&1 | FileCheck %s

#define FOR(i) for (int i = 0; i < n; i++)
#define TIMES_4(X, k) X(k##0) X(k##1) X(k##2) X(k##3)
#define TIMES_16(X, k)                                                         \
  TIMES_4(X, k##0) TIMES_4(X, k##1) TIMES_4(X, k##2) TIMES_4(X, k##3)
#define TIMES_48(X, k) TIMES_16(X, k##0) TIMES_16(X, k##1) TIMES_16(X, k##2)

#define FOR_3(a, b, c) FOR(a) FOR(b) FOR(c)
void depth(int n, double *A) {
  // CHECK: limits.c:[[@LINE+1]]:{{.*}} exceeds a limit
  FOR(a) { FOR_3(b, c, d) FOR_3(e, f, g) FOR_3(h, i, j) A[j] *= a; }
}

#define LOOP(k) FOR(j) A[j * n + i] *= k;
void loops(int n, double *A) {
  // CHECK: limits.c:[[@LINE+1]]:{{.*}} exceeds a limit
  FOR(i) { TIMES_48(LOOP, 1) }
}

#define STATEMENT(k) A[j * n + i + k] *= k;
void statements(int n, double *A) {
  // CHECK: limits.c:[[@LINE+1]]:{{.*}} exceeds a limit
  FOR(i) FOR(j) { TIMES_48(STATEMENT, 1) TIMES_48(STATEMENT, 2) }
}

#define ARRAY(k) , double *A##k
#define ADD_ARRAY(k) +A##k[j * n + i]
void arrays(int n, double *A TIMES_48(ARRAY, 1)) {
  // CHECK: limits.c:[[@LINE+1]]:{{.*}} exceeds a limit
  FOR(i) FOR(j) A[i] += 1 TIMES_48(ADD_ARRAY, 1);
}

#define PARAMETER(k) , int p##k
#define ADD_SHIFTED(k) +B[j + p##k]
void parameters(int n, double *A, double *B TIMES_48(PARAMETER, 1)) {
  // CHECK: limits.c:[[@LINE+1]]:{{.*}} exceeds a limit
  FOR(i) FOR(j) A[i] += 1 TIMES_48(ADD_SHIFTED, 1);
}
