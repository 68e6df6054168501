// A transposition stores whole vectors, prefetches both arrays, and steps from
// row to row.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -march=znver3 -O3 -g -mllvm -polly \
// RUN:   -Rpass=polly -S -emit-llvm %s -o %t 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t

// CHECK: remark: 1x{{8|16}} register tile, vectorized over 'i'
// IR-LABEL: define internal {{.*}} @transpose.polly(
// IR-DAG:   call ptr asm "", "=r,0"(ptr
// IR-DAG:   call void @llvm.prefetch
// IR-DAG:   store <8 x float>
void transpose(int m, int n, const float *A, float *B) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      B[j * m + i] = A[i * n + j];
}

// So does one whose stores were contiguous already.
// CHECK: remark: 1x{{8|16}} register tile, vectorized over 'k'
void channels_last(int c, int w, float A[c][w], float B[w][c]) {
  for (int x = 0; x < w; x++)
    for (int k = 0; k < c; k++)
      B[x][k] = A[k][x];
}

// Blocks that the program has cut share no cell, so no cache serves them.
// CHECK: remark: 1x{{8|16}} register tile, vectorized over 'i'
#define MIN(a, b) ((a) < (b) ? (a) : (b))
void in_blocks(int m, int n, int pitch, const int *A, int *B) {
  for (int p = 0; p < m; p += 16)
    for (int q = 0; q < n; q += 16)
      for (int i = p; i < MIN(p + 16, m); i++)
        for (int j = q; j < MIN(q + 16, n); j++)
          B[j * pitch + i] = A[i * pitch + j];
}
