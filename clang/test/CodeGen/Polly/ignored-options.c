// The options that build scripts carry for upstream Polly change nothing.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu -march=haswell -O3 -Werror \
// DEFINE:   -mllvm -polly -S %s
// RUN: %{cc} -o %t.plain -Rpass=polly 2>&1 | FileCheck %s
// RUN: %{cc} -o %t.scripted -mllvm -polly-vectorizer=stripmine \
// RUN:   -mllvm -polly-ast-use-context -mllvm -polly-run-inliner \
// RUN:   -mllvm -polly-invariant-load-hoisting=true -mllvm -polly-run-dce \
// RUN:   -mllvm -polly-detect-keep-going -mllvm -polly-opt-fusion=max \
// RUN:   -mllvm -polly-vectorizer=polly -mllvm -polly-position=after-loopopt \
// RUN:   -mllvm -polly-omp-backend -mllvm GNU 2>&1 | count 0
// RUN: cmp %t.plain %t.scripted

// RUN: not %{cc} -o %t -mllvm -polly-paralel 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: Did you mean '--polly-parallel'?

#include "Inputs/product.h"

// CHECK: remark: {{.*}}register tile
void product(MATRICES) { PRODUCT(n, C, A, B); }
