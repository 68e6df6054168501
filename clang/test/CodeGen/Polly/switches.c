// The options of upstream Polly that turn something off do so.
// REQUIRES: x86-registered-target
// DEFINE: %{plain} = %clang --target=x86_64-linux-gnu -march=haswell -O3 \
// DEFINE:   -Werror -fno-caret-diagnostics -S -emit-llvm %s
// DEFINE: %{name} =
// DEFINE: %{cc} = %{plain} -floop-optimize-aggressive -Rpass=polly \
// DEFINE:   -Rpass-missed=polly -o %t.ll -mllvm -polly-only-func=^%{name}$

// These leave the code of a build without Polly, though a function opts in.
// DEFINE: %{off} = %{plain} -DOPTS_IN -floop-optimize-aggressive -o %t.ll
// DEFINE: %{unchanged} = && not grep '\.polly' %t.ll
// RUN: %{off} && grep 'define.*@chosen\.polly' %t.ll
// RUN: %{off} -mllvm -polly-optimizer=none %{unchanged}
// RUN: %{off} -mllvm -polly-code-generation=none %{unchanged}
// RUN: %{off} -mllvm -polly-code-generation=ast %{unchanged}
// RUN: %{off} -mllvm -polly-reschedule=false %{unchanged}
// RUN: %{plain} -o %t.plain
// RUN: %{plain} -mllvm -polly -mllvm -polly-only-scop-detection -o - | diff %t.plain -
// RUN: %{plain} -mllvm -polly -fno-loop-optimize-aggressive -o - | diff %t.plain -

// Each word is in the remark without the option, and gone with it.
// DEFINE: %{word} =
// DEFINE: %{drops} = %{cc} 2>&1 | grep %{word} && %{cc} 2>%t.err -mllvm
// DEFINE: %{gone} = && grep remark: %t.err && not grep %{word} %t.err

// Each nest is optimized without the option, and refused with it.
// DEFINE: %{forbids} = %{cc} 2>&1 | grep -F '[-Rpass=polly]' && %{cc} 2>%t.err -mllvm
// DEFINE: %{refused} = && FileCheck %s --check-prefix=REFUSED < %t.err
// REFUSED: remark: {{.*}}an option switches off what the nest needs

#include "Inputs/product.h"

#ifdef OPTS_IN
OPT_IN void chosen(MATRICES) { PRODUCT(n, C, A, B); }
#endif

// REDEFINE: %{name} = product
// REDEFINE: %{word} = packed
// RUN: %{drops} -polly-matmul-opt=false %{gone}
// RUN: %{drops} -polly-pattern-matching-based-opts=false %{gone}
// REDEFINE: %{word} = vectorized
// RUN: %{drops} -polly-vectorizer=none %{gone}
// REDEFINE: %{word} = -E 'register tile|jammed'
// RUN: %{drops} -polly-register-tiling=false %{gone}
// RUN: %{drops} -polly-postopts=false %{gone}
// RUN: %{forbids} -polly-use-runtime-alias-checks=false %{refused}
// RUN: %{forbids} -polly-delinearize=false %{refused}
// RUN: %{forbids} -polly-only-region=elsewhere -fno-discard-value-names %{refused}
// RUN: %{cc} -mllvm -polly-only-region=for.cond -fno-discard-value-names 2>&1 | grep packed
// RUN: %{cc} && grep '!alias.scope' %t.ll
void product(MATRICES) { PRODUCT(n, C, A, B); }

// A nest that needs none of these is optimized in spite of them.
// REDEFINE: %{name} = fixed
// RUN: %{cc} -mllvm -polly-use-runtime-alias-checks=false \
// RUN:   -mllvm -polly-invariant-load-hoisting=false -mllvm -polly-delinearize=false \
// RUN:   -mllvm -polly-allow-nonaffine=false -mllvm -polly-allow-nonaffine-branches=false \
// RUN:   -mllvm -polly-allow-modref-calls=false -mllvm -polly-allow-error-blocks=false \
// RUN:   -mllvm -polly-allow-differing-element-types=false \
// RUN:   -mllvm -polly-allow-unsigned-operations=false 2>&1 | grep packed
double X[500 * 500], Y[500 * 500], Z[500 * 500];
void fixed(void) { PRODUCT(500, X, Y, Z); }

// REDEFINE: %{name} = stencil
// REDEFINE: %{word} = tiled
// RUN: %{drops} -polly-tiling=false %{gone}
// RUN: %{drops} -polly-postopts=false %{gone}
void stencil(int steps, int n, double A[n][n], double B[n][n]) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        B[i][j] = A[i - 1][j] + A[i + 1][j] + A[i][j - 1] + A[i][j + 1];
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        A[i][j] = B[i - 1][j] + B[i + 1][j] + B[i][j - 1] + B[i][j + 1];
  }
}

// REDEFINE: %{name} = passes
// REDEFINE: %{word} = fused
// RUN: %{drops} -polly-opt-fusion=min %{gone}
void passes(int n, double X[n][n], double *w, double *error, double *next) {
  for (int step = 0; step < 50; step++) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        error[i] += X[i][j] * w[j];
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        next[j] += X[i][j] * error[i];
  }
}

// REDEFINE: %{name} = columns
// REDEFINE: %{word} = -F '[-Rpass=polly]'
// RUN: %{drops} -polly-detect-reductions=false %{gone}
// RUN: %{drops} -polly-dependences-use-reductions=false %{gone}
// RUN: %{drops} -polly-disable-multiplicative-reductions %{gone}
unsigned columns(int n, unsigned A[n][n]) {
  unsigned all = 1;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      all *= A[i][j];
  return all;
}

// REDEFINE: %{name} = loaded
// RUN: %{forbids} -polly-invariant-load-hoisting=false %{refused}
void loaded(int *n, double *C, double *A, double *B) { PRODUCT(*n, C, A, B); }

// REDEFINE: %{name} = lookup
// RUN: %{forbids} -polly-allow-nonaffine=false %{refused}
double Table[256];
void lookup(int n, double *restrict C, unsigned char *A, double *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += Table[A[i * n + k]] * B[k * n + j];
}

// REDEFINE: %{name} = branch
// RUN: %{forbids} -polly-allow-nonaffine-branches=false %{refused}
void branch(int n, double A[n][n], double B[n][n]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (A[i][j] > 0)
        B[i][j] = A[i][j];
}

// REDEFINE: %{name} = call
// RUN: %{forbids} -polly-allow-modref-calls=false %{refused}
NOINLINE static double weigh(double x) { return x * Table[1]; }
void call(int n, double A[restrict n][n]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      for (int k = 0; k < n; k++)
        A[i][j] += weigh(k + i);
}

// REDEFINE: %{name} = mixed
// RUN: %{forbids} -polly-allow-differing-element-types=false %{refused}
struct Cell {
  float value;
  int count;
};
void mixed(int n, struct Cell A[n][n]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      A[i][j].value += A[i][j].count;
}

// REDEFINE: %{name} = wrapping
// RUN: %{forbids} -polly-allow-unsigned-operations=false %{refused}
void wrapping(unsigned n, double *C, double *A, double *B) {
  PRODUCT(n, C, A, B);
}

// REDEFINE: %{name} = checked
// RUN: %{forbids} -polly-allow-error-blocks=false %{refused}
void checked(int n, int size, double *A) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      if (i >= size)
        __builtin_abort();
      A[i * n + j] *= 2;
    }
}
