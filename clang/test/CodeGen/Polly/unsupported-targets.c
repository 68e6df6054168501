// Where the guard's 64-bit arithmetic would need a library, or the back end
// would reject it, a nest stays as it was.
// DEFINE: %{cc} = %clang_cc1 -O3 -mllvm -polly -mllvm -polly-process-unprofitable \
// DEFINE:   -Rpass=polly -Rpass-missed=polly -verify -emit-obj -o %t.o %s
// RUN: %if bpf-registered-target %{ %{cc} -triple bpfel %}
// RUN: %if webassembly-registered-target %{ %{cc} -triple wasm32 %}
// RUN: %if avr-registered-target %{ %{cc} -triple avr %}
// RUN: %if x86-registered-target %{ %{cc} -triple i686-linux-gnu -ffreestanding %}

void sum_columns(int n, unsigned *sums, const unsigned *A) {
  for (int j = 0; j < n; j++) // expected-remark {{left as it was}}
    for (int i = 0; i < n; i++)
      sums[j] += A[i * n + j];
}
