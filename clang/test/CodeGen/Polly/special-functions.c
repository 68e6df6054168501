// The new code is a function of its own. It must not inherit the conventions of
// a handler, and must keep to the limits that its parent has.
// DEFINE: %{cc} = %clang_cc1 -O3 -mllvm -polly -I %S/Inputs -S -o - %s
// DEFINE: %{refuse} = %{cc} -Rpass=polly -Rpass-missed=polly -verify

// RUN: %if riscv-registered-target %{ %{refuse} -triple riscv64 \
// RUN:   -DATTRIBUTE=interrupt %}
// RUN: %if arm-registered-target %{ %{refuse} -triple armv7a-none-eabi \
// RUN:   -DATTRIBUTE=interrupt %}
// RUN: %if arm-registered-target %{ %{refuse} -triple thumbv8m.main-none-eabi \
// RUN:   -mcmse -DATTRIBUTE=cmse_nonsecure_entry %}
// RUN: %if x86-registered-target %{ %{refuse} -triple x86_64-linux-gnu \
// RUN:   -DATTRIBUTE=no_caller_saved_registers %}

// RUN: %if x86-registered-target %{ %{cc} -triple x86_64-linux-gnu \
// RUN:   -DATTRIBUTE='section(".ram")' | FileCheck %s %}
// CHECK:     .section .ram
// CHECK-NOT: .text
// CHECK:     handle.polly:

#include "product.h"

int size;
double *Result, *Left, *Right;

__attribute__((ATTRIBUTE)) void handle(void) {
  int n = size;
  PRODUCT(n, Result, Left, Right); // expected-remark {{interrupt handler}}
}
