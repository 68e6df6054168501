// A layer that corrects its negative outputs. The program loads the pointer to
// the corrections only for those: that it can be loaded ahead of the nest, only
// the callers know.
#include "deduced.h"

typedef struct {
  double leak, *bias;
} Layer;

LINKAGE KERNEL void kernel(int n, const Layer *layer, const double *A,
                           const double *B, double *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += A[i * n + k] * B[k * n + j];
      if (sum < 0)
        sum = sum * layer->leak + layer->bias[j];
      C[i * n + j] = sum;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 500);
  Layer first = {0.1, random_doubles(n)}, second = {0.2, random_doubles(n)};
  double *in = random_matrix(n, n), *weights = random_matrix(n, n);
  double *hidden = result_matrix(n, n), *out = result_matrix(n, n);
  while (next_run()) {
    kernel(n, &first, in, weights, hidden);
    kernel(n, &second, hidden, weights, out);
  }
  return report();
}
