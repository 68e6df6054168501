// Instrumentation that sets no attribute keeps Polly off too.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang_cc1 -triple x86_64-linux-gnu -O3 -mllvm -polly \
// DEFINE:   -Rpass=polly -Rpass-missed=polly -emit-llvm -o %t %s
// RUN: %{cc} -verify -fsanitize=local-bounds
// RUN: %{cc} -verify -fsanitize=dataflow
// RUN: %{cc} -verify -fsanitize-coverage-type=3 -fsanitize-coverage-trace-pc
// RUN: %{cc} -verify -fmemory-profile=out
// RUN: %{cc} -verify=plain

#include "Inputs/product.h"

void multiply(MATRICES) {
  // plain-remark@+1 {{register tile}}
  PRODUCT(n, C, A, B); // expected-remark {{instrumented}}
}
