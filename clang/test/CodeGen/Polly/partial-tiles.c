// Masks are slow, so few tiles are partial, and those seldom touch memory.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu x86-64-v3 -O3 \
// RUN:   -disable-llvm-passes -emit-llvm %s -o - \
// RUN:   | opt -passes='function(sroa,simplifycfg,lcssa),print<polly-plan>' \
// RUN:   -disable-output 2>&1 | FileCheck %s

// The sum starts in its register.
// CHECK-LABEL: in filter:
// CHECK:      tile 1 x {{[0-9]+}}, lanes i0
// CHECK-NEXT:   hold out[i0]
// CHECK-NEXT:   sequence
// CHECK-NEXT:     S0
// CHECK-NEXT:     for i1
void filter(long n, long taps, const float *in, const float *w, float *out) {
  for (long i = 0; i < n; i++) {
    float s = 0;
    for (long k = 0; k < taps; k++)
      s += in[i + k] * w[k];
    out[i] = s;
  }
}

// Blocks that followed the subscript would leave two of three partial.
// CHECK-LABEL: in short_rows:
// CHECK: tile {{[0-9]+ x [0-9]+}}, rows i0, lanes i1
// CHECK: Program:
// CHECK-NOT: where ({{.*}}lane {{.*}}) held
void short_rows(long n, long terms, const float *in, const float *w,
                float (*out)[33]) {
  for (long r = 0; r < n; r++)
    for (long i = 0; i < 32; i++)
      for (long k = 0; k < terms; k++)
        out[r][i + 1] += in[k * 32 + i] * w[r * terms + k];
}
