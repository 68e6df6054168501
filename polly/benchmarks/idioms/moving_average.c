// The mean of the latest samples, of which there are fewer at the start.
#include "../harness.h"

KERNEL void kernel(int n, int width, const float *samples, float *means) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = i > width ? i - width : 0; j <= i; j++)
      sum += samples[j];
    means[i] = sum / (width + 1);
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 1000000), width = 19 + argc;
  float *samples = random_floats(n), *means = ALLOC_RESULT(float, n);
  while (next_run())
    kernel(n, width, samples, means);
  return report();
}
