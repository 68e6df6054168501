// A tile takes several terms of a narrow sum in one instruction.
// REQUIRES: x86-registered-target, aarch64-registered-target
// DEFINE: %{cc} = %clang -O3 -mllvm -polly -S %s -o -
// DEFINE: %{x86} = %{cc} --target=x86_64-linux-gnu
// RUN: %{x86} -march=znver4 | FileCheck %s -DBYTES=vpdpbusd -DWORDS='%zmm'
// RUN: %{x86} -march=alderlake | FileCheck %s -DBYTES=vpdpbusd -DWORDS='%ymm'
// RUN: %{x86} -march=znver3 | FileCheck %s -DBYTES=vpmaddwd -DWORDS='%ymm'
// RUN: %{x86} | FileCheck %s -DBYTES=pmaddwd -DWORDS='%xmm'
// RUN: %{cc} --target=aarch64-linux-gnu -mcpu=neoverse-n1 \
// RUN:   | FileCheck %s --check-prefix=ARM

// CHECK-LABEL: {{^}}bytes.polly:
// CHECK-COUNT-8: [[BYTES]]
// ARM-LABEL: {{^}}bytes.polly:
// ARM-COUNT-8: sdot
void bytes(int n, const unsigned char *x, int zero, const signed char *w,
           int *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        y[i * n + j] += (x[i * n + k] - zero) * w[j * n + k];
}

// CHECK-LABEL: {{^}}words.polly:
// CHECK-COUNT-8: {{pmaddwd|pdpwssd}}{{.*}}[[WORDS]]
void words(int n, const short *x, const short *w, int *y) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        y[i * n + j] += x[i * n + k] * w[k * n + j];
}
