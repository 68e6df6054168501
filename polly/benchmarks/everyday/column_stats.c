// In-place z-score normalisation of each column of a row-major float table,
// accumulating in double.
#include "../harness.h"
#include <math.h>

__attribute__((noinline)) void kernel_standardize(float *X, int samples,
                                                  int features, float *mean,
                                                  float *sd) {
  for (int f = 0; f < features; f++) {
    double sum = 0.0;
    for (int s = 0; s < samples; s++)
      sum += X[s * features + f];
    double mu = sum / samples, var = 0.0;
    for (int s = 0; s < samples; s++) {
      double d = X[s * features + f] - mu;
      var += d * d;
    }
    double sigma = sqrt(var / samples + 1e-8);
    for (int s = 0; s < samples; s++)
      X[s * features + f] = (float)((X[s * features + f] - mu) / sigma);
    mean[f] = (float)mu;
    sd[f] = (float)sigma;
  }
}

int main(int argc, char **argv) {
  int features = size_argument(argc, argv, 1100);
  int samples = 20 * features + 1;
  size_t len = (size_t)samples * features;
  float *X = random_floats(len), *mean = ALLOC(float, features),
        *sd = ALLOC(float, features);
  RESULT(X, len);
  RESULT(mean, features);
  RESULT(sd, features);
  while (next_run())
    kernel_standardize(X, samples, features, mean, sd);
  return report();
}
