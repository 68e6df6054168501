// Scale, shift and rectify, each in a nest of its own.
#include "../harness.h"

KERNEL void kernel(int n, const float *scale, const float *shift, float *X) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      X[i * n + j] *= scale[j];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      X[i * n + j] += shift[i];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      X[i * n + j] = X[i * n + j] > 0 ? X[i * n + j] : 0;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 4000);
  float *scale = random_floats(n), *shift = random_floats(n);
  float *X = ALLOC_RESULT(float, (size_t)n *n);
  for (int i = 0; i < n * n; i++)
    X[i] = rand_float();
  while (next_run())
    kernel(n, scale, shift, X);
  return report();
}
