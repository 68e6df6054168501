// The new code needs no symbol of the C library.
// REDEFINE: %{flags} = -nostdlib -static
// RUN: %{same}
// RUN: llvm-nm %t.ours | FileCheck %s
// CHECK: __polly_claim_scratch
double A[100][100], B[100][100], C[100][100];
__attribute__((force_align_arg_pointer)) void _start(void) {
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < 100; j++)
      for (int k = 0; k < 100; k++)
        C[i][j] += A[i][k] * B[k][j];
  __asm__ volatile("syscall" ::"a"(60), "D"(0) : "memory");
}
