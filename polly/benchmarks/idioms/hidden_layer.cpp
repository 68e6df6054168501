// Two layers of a network, with a vector between them for each sample.
#include "../harness.h"
#include <algorithm>
#include <vector>

KERNEL void kernel(int n, const float *X, const float *V, const float *W,
                   float *Y) {
  for (int s = 0; s < n; s++) {
    std::vector<float> hidden(n);
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += V[j * n + k] * X[s * n + k];
      hidden[j] = std::max(sum, 0.f);
    }
    for (int o = 0; o < n; o++) {
      float sum = 0;
      for (int j = 0; j < n; j++)
        sum += W[o * n + j] * hidden[j];
      Y[s * n + o] = sum;
    }
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 500);
  size_t cells = (size_t)n * n;
  float *X = random_floats(cells), *V = random_floats(cells);
  float *W = random_floats(cells), *Y = ALLOC_RESULT(float, cells);
  while (next_run())
    kernel(n, X, V, W, Y);
  return report();
}
