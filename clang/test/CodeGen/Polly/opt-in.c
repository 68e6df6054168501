// Without the flag, only the loops of functions that opt in are optimized.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 \
// DEFINE:   -Rpass=polly -Rpass-missed=polly -emit-llvm %s
// RUN: %{cc} -verify -o %t
// RUN: %{cc} -verify=expected,flag -mllvm -polly -o %t
// RUN: %{cc} -verify=size -Os -o %t
// size-no-diagnostics

#include "Inputs/product.h"

void plain(MATRICES) {
  PRODUCT(n, C, A, B); // flag-remark {{register tile}}
}

OPT_IN void direct(MATRICES) {
  PRODUCT(n, C, A, B); // expected-remark {{register tile}}
}

OPT_IN INLINE void inlined(MATRICES) {
  PRODUCT(n, C, A, B); // expected-remark {{register tile}}
}

void mixed(MATRICES) {
  inlined(n, C, A, B);
  PRODUCT(n, A, B, C); // flag-remark {{register tile}}
}

INLINE void helper(MATRICES) {
  PRODUCT(n, C, A, B); // expected-remark {{register tile}}
}

OPT_IN void host(MATRICES) { helper(n, C, A, B); }

OPT_IN OPT_OUT void both(MATRICES) {
  PRODUCT(n, C, A, B); // expected-remark {{the function opts out}}
}
