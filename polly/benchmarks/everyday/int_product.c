// Quantised uint8 x int8 matrix product with a zero point, int32 accumulation
// and saturating int8 output.
#include "../harness.h"

__attribute__((noinline)) void
kernel_qgemm(int M, int N, int K, const uint8_t *A, int a_zero, const int8_t *B,
             const int32_t *bias, int divisor_log2, int8_t *C) {
  for (int m = 0; m < M; m++)
    for (int n = 0; n < N; n++) {
      int32_t acc = bias[n];
      for (int k = 0; k < K; k++)
        acc += (A[m * K + k] - a_zero) * B[k * N + n];
      acc = (acc + (1 << (divisor_log2 - 1))) >> divisor_log2;
      if (acc > 127)
        acc = 127;
      if (acc < -128)
        acc = -128;
      C[m * N + n] = (int8_t)acc;
    }
}

int main(int argc, char **argv) {
  int M = size_argument(argc, argv, 800);
  int N = M + 6, K = M + 2;
  uint8_t *A = ALLOC(uint8_t, M *K);
  int8_t *B = ALLOC(int8_t, K *N), *C = ALLOC(int8_t, M *N);
  int32_t *bias = ALLOC(int32_t, N);
  for (int i = 0; i < M * K; i++)
    A[i] = (uint8_t)rand_int(0, 255);
  for (int i = 0; i < K * N; i++)
    B[i] = (int8_t)rand_int(-127, 127);
  for (int i = 0; i < N; i++)
    bias[i] = rand_int(-5000, 5000);
  RESULT(C, (size_t)M * N);
  while (next_run())
    kernel_qgemm(M, N, K, A, 121, B, bias, K > 100 ? 12 : 9, C);
  return report();
}
