// Lanes come out of whole vectors where they can.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu -march=znver4 -O3 -S %s \
// DEFINE:   -emit-llvm -mllvm -polly -mllvm -polly-process-unprofitable -o -
// RUN: %{cc} -DSTENCIL | FileCheck %s --check-prefix=STENCIL
// RUN: %{cc} -DTRANSPOSED | FileCheck %s --check-prefix=TRANSPOSED
// RUN: %{cc} -DSPACED | FileCheck %s --check-prefix=SPACED
// RUN: %{cc} -DROUNDED | FileCheck %s --check-prefix=ROUNDED

long lrintf(float);

void nest(int n, int steps, float *A, float *B, float *C, int *rounded) {
#ifdef STENCIL
  // STENCIL: shufflevector <16 x float> {{.*}} <i32 14, i32 15, i32 16,
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      B[i] = A[i - 1] + A[i + 1];
    for (int i = 1; i < n - 1; i++)
      A[i] = B[i - 1] - B[i + 1];
  }
#else
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
#ifdef SPACED
        // SPACED: @llvm.masked.load.v48f32{{.*}} <i1 true, i1 false, i1 false, i1 true,
        sum += A[(k * n + i) * 3] * B[(k * n + j) * 3];
#else
        // TRANSPOSED-COUNT-8: shufflevector <16 x float> {{.*}} <i32 0, i32 16, i32 1, i32 17,
        sum += A[i * n + k] * B[j * n + k];
#endif
#ifdef ROUNDED
      // ROUNDED: call <16 x i32> @llvm.lrint
      rounded[i * n + j] = lrintf(sum);
#else
      C[i * n + j] = sum;
#endif
    }
#endif
}
