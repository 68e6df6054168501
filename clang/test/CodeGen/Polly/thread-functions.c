// The functions that threads and counters add keep to the program's
// conventions.
// DEFINE: %{cc} = %clang_cc1 -O3 -ffp-contract=off -mllvm -polly -mllvm -polly-parallel \
// DEFINE:   -emit-llvm -o - %s

// RUN: %if x86-registered-target %{ %{cc} -triple x86_64-linux-gnu \
// RUN:   -debug-info-kind=limited -dwarf-version=5 -gembed-source \
// RUN:   -DATTRIBUTE='__attribute__((section(".ram")))' | FileCheck %s \
// RUN:   --implicit-check-not='c";{{.*}}thread-functions' %}
// CHECK: define {{.*}}omp_par({{.*}} section ".ram"

// RUN: %if riscv-registered-target %{ %{cc} -triple riscv64-linux-gnu \
// RUN:   -target-feature +v -DATTRIBUTE= | FileCheck %s --check-prefix=RISCV %}
// RISCV: declare {{.*}} @__kmpc_dispatch_init_8(ptr, i32 signext, i32 signext,

// RUN: %if aarch64-registered-target %{ %{cc} -triple aarch64-linux-gnu \
// RUN:   -target-feature +sme -DATTRIBUTE=__arm_locally_streaming \
// RUN:   | FileCheck %s --check-prefix=SME --implicit-check-not=__kmpc %}
// SME: define {{.*}} @multiply(

// RUN: %if aarch64-registered-target %{ %{cc} -triple aarch64-linux-gnu \
// RUN:   -target-feature +neon -mbranch-target-enforce -mllvm -polly-report-runs \
// RUN:   -DATTRIBUTE= | FileCheck %s --check-prefix=BTI %}
// BTI: define internal void @polly.report() [[REPORT:#[0-9]+]]
// BTI: attributes [[REPORT]] = {{.*}}"branch-target-enforcement"

#include "Inputs/product.h"

ATTRIBUTE void multiply(MATRICES) { PRODUCT(n, C, A, B); }
