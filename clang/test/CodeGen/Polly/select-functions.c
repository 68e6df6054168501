// Options that narrow Polly down to some functions, or to the first nests.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 \
// DEFINE:   -Rpass=polly -Rpass-missed=polly -emit-llvm %s
// RUN: %{cc} -mllvm -polly -o %t -mllvm -polly-only-func='^fir,third' -verify=first,third
// RUN: %{cc} -mllvm -polly -o %t -mllvm -polly-only-func=second -verify=second
// RUN: %{cc} -mllvm -polly -o %t -mllvm -polly-ignore-func=second -verify=first,ignored,third
// RUN: %{cc} -mllvm -polly -o %t -mllvm -polly-bisect-limit=2 -verify=first,second,beyond
// RUN: %{cc} -mllvm -polly -o - -mllvm -polly-bisect-limit=1 | FileCheck %s

#include "Inputs/product.h"

// CHECK-LABEL: define {{.*}}@first(
// CHECK: call {{.*}}@first.polly(
void first(MATRICES) {
  PRODUCT(n, C, A, B); // first-remark {{register tile}}
}

INLINE void second(MATRICES) {
  // ignored-remark@+1 {{the function opts out}}
  PRODUCT(n, C, A, B); // second-remark {{register tile}}
}

// CHECK-LABEL: define {{.*}}@host(
// CHECK-NOT: @{{(host|second|third)}}.polly
void host(MATRICES) { second(n, C, A, B); }

void third(MATRICES) {
  // beyond-remark@+1 {{it lies beyond -polly-bisect-limit}}
  PRODUCT(n, C, A, B); // third-remark {{register tile}}
}
