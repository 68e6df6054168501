// Wide scalable vectors that wait in memory may be aligned to 16 bytes at most.
//
// REQUIRES: aarch64-registered-target
// RUN: %clang --target=aarch64-linux-gnu -march=armv8-a+sve -O3 \
// RUN:   -floop-optimize-aggressive -mllvm -polly-process-unprofitable \
// RUN:   -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %clang --target=aarch64-linux-gnu -march=armv8-a+sve -O1 -c %t.ll -o %t.o

long lrintf(float);

// CHECK-LABEL: define internal {{.*}} @quantize.polly(
// CHECK: alloca <vscale x 4 x i64>, align 16
void quantize(int n, const signed char *A, const signed char *B,
              unsigned char *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int sum = 0;
      for (int k = 0; k < n; k++)
        sum += A[i * n + k] * B[j * n + k];
      long level = lrintf(sum * 0.3f);
      C[i * n + j] = level < 0 ? 0 : level > 255 ? 255 : level;
    }
}

// Arm returns a complex product in a structure, also in single precision.
// CHECK-LABEL: define internal {{.*}} @product.polly(
void product(int n, const _Complex float *A, const _Complex float *B,
             _Complex float *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
}
