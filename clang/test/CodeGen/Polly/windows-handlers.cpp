// The back end would drop a new call within a Windows exception handler.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-pc-windows-msvc -fexceptions -fcxx-exceptions \
// RUN:   -O3 -mllvm -polly -Rpass=polly -Rpass-missed=polly -verify \
// RUN:   -I %S/Inputs -emit-llvm -o %t %s

#include "product.h"

void attempt();

void recover(MATRICES) {
  try {
    attempt();
  } catch (...) {
    PRODUCT(n, C, A, B); // expected-remark {{handler for Windows exceptions}}
  }
  PRODUCT(n, C, A, B); // expected-remark {{register tile}}
}
