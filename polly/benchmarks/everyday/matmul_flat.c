// Square float matrix product: flat arrays, int indices, scalar accumulator, no
// restrict.
#include "../harness.h"

__attribute__((noinline)) void kernel_matmul(int n, const float *A,
                                             const float *B, float *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0.0f;
      for (int k = 0; k < n; k++)
        sum += A[i * n + k] * B[k * n + j];
      C[i * n + j] = sum;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 750);
  size_t len = (size_t)n * n;
  float *A = random_floats(len), *B = random_floats(len),
        *C = ALLOC(float, len);
  RESULT(C, len);
  while (next_run())
    kernel_matmul(n, A, B, C);
  return report();
}
