// A function that opts out keeps its loops, wherever inlining takes them.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 \
// DEFINE:   -Rpass=polly -Rpass-missed=polly -emit-llvm %s
// RUN: %{cc} -mllvm -polly -verify -o - | FileCheck %s

#include "Inputs/product.h"

// Annotations that are not ours stay in the table.
// CHECK: @llvm.global.annotations = appending global [1 x {{.*}} { ptr @plain,
__attribute__((annotate("other"))) void plain(MATRICES) {
  PRODUCT(n, C, A, B); // expected-remark {{register tile}}
}

OPT_OUT void direct(MATRICES) {
  PRODUCT(n, C, A, B); // expected-remark {{the function opts out}}
}

// CHECK-NOT: define {{.*}}@inlined
OPT_OUT INLINE void inlined(MATRICES) {
  PRODUCT(n, C, A, B); // expected-remark {{the function opts out}}
}

void mixed(MATRICES) {
  inlined(n, C, A, B);
  PRODUCT(n, A, B, C); // expected-remark {{register tile}}
}

INLINE void helper(MATRICES) {
  PRODUCT(n, C, A, B); // expected-remark {{the function opts out}}
}

OPT_OUT void host(MATRICES) { helper(n, C, A, B); }

// The loop around an opted-out one is refused, but not the other nests in it.
void repeated(MATRICES) {
  for (int t = 0; t < n; t++) { // expected-remark {{the function opts out}}
    inlined(n, C, A, B);
    PRODUCT(n, A, B, C); // expected-remark {{register tile}}
  }
}
