// Facts from other functions remove overlap guards and admit helpers.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 \
// DEFINE:   -Rpass=polly -Rpass-missed=polly -emit-llvm %s
// RUN: %{cc} -mllvm -polly -mllvm -polly-process-unprofitable -verify -o %t

// A directive must stay on one line.
// clang-format off
#include "Inputs/product.h"

void *malloc(unsigned long);
void fill(double *);

static NOINLINE void separate(MATRICES) {
  PRODUCT(n, C, A, B); // expected-remark {{runs when scratch}}
}

static NOINLINE void divide(int depth, MATRICES) {
  if (depth == 0)
    return separate(n, C, A, B);
  divide(depth - 1, n / 2, A, B, C);
  divide(depth - 1, n / 2, C + n, A + n, B);
  fill(C);
}

static NOINLINE void start(MATRICES) { divide(n % 4, n, C, A, B); }

static NOINLINE void in_place(MATRICES) {
  // expected-remark-re@+1 {{runs when '{{[^']*}}' does not overlap '{{[^']*}}', scratch}}
  PRODUCT(n, C, A, B);
}

void allocating(int n) {
  double *A = malloc(8L * n * n), *B = malloc(8L * n * n),
         *C = malloc(8L * n * n);
  fill(A), fill(B), fill(C);
  start(n, C, A, B);
  in_place(n, C, A, C + 1);
}

static NOINLINE void below_restrict(MATRICES) {
  PRODUCT(n, C, A, B); // expected-remark {{runs when scratch}}
}

void restricted(int n, double *restrict C, double *A, double *B) {
  below_restrict(n, C, A, B);
}

static NOINLINE unsigned gcd(unsigned a, unsigned b) {
  while (b) {
    unsigned rest = a % b;
    a = b, b = rest;
  }
  return a;
}

static NOINLINE unsigned lcm(unsigned a, unsigned b) {
  return a / gcd(a, b) * b;
}

// A loop with a constant condition may run forever.
static NOINLINE unsigned orbit(unsigned a, unsigned b) {
  for (;;)
    if ((a = a * a + 1) == b)
      return a * 3;
}

void with_helper(int n, unsigned *Out, unsigned *A) {
  for (int j = 0; j < n; j++) // expected-remark {{runs when}}
    for (int i = 0; i < n; i++)
      Out[i * n + j] = lcm(Out[i * n + j], A[i * n + j]);
}

void with_endless_helper(int n, unsigned *Out, unsigned *A) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      // expected-remark@+1 {{this call may access memory or not return}}
      Out[i * n + j] = orbit(Out[i * n + j], A[i * n + j]);
}

// Wrappers of an allocator count as one, also if they keep the pointer.
double *last;
static NOINLINE double *kept(double *p) { return last = p; }
static NOINLINE double *allocate(int n) { return kept(malloc(8L * n * n)); }
static NOINLINE double *recycle(int n) { return last ? last : allocate(n); }

static NOINLINE void wrapped(MATRICES) {
  PRODUCT(n, C, A, B); // expected-remark {{runs when scratch}}
}

static NOINLINE void recycled(MATRICES) {
  PRODUCT(n, C, A, B); // expected-remark {{does not overlap}}
}

static NOINLINE void handed_back(MATRICES) {
  // expected-remark-re@+1 {{runs when '{{[^']*}}' does not overlap '{{[^']*}}', scratch}}
  PRODUCT(n, C, A, B);
}

void wrapping(int n) {
  double *A = allocate(n), *B = allocate(n);
  wrapped(n, allocate(n), A, B);
  recycled(n, recycle(n), A, B);
  handed_back(n, kept(A), A, B);
}
