// Squared distances between points in the plane, and in space. Only the callers
// know that the innermost loop is too short to pay for packing both operands.
#include "deduced.h"

LINKAGE KERNEL void kernel(int n, int d, const float *P, const float *Q,
                           float *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < d; k++)
        sum += (P[i * d + k] - Q[j * d + k]) * (P[i * d + k] - Q[j * d + k]);
      out[i * n + j] = sum;
    }
}

int main(int argc, char **argv) {
  size_t n = size_argument(argc, argv, 400);
  float *P = random_floats(3 * n), *Q = random_floats(3 * n);
  float *plane = ALLOC_RESULT(float, n *n), *space = ALLOC_RESULT(float, n *n);
  while (next_run()) {
    kernel(n, 2, P, Q, plane);
    kernel(n, 3, P, Q, space);
  }
  return report();
}
