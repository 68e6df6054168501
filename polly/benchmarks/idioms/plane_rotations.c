// One sweep of rotations over neighbouring columns, as in an eigenvalue solver.
#include "../harness.h"

KERNEL void kernel(int n, const double *angles, double *Q) {
  for (int j = 0; j < n - 1; j++) {
    double c = cos(angles[j]), s = sin(angles[j]);
    for (int i = 0; i < n; i++) {
      double left = Q[i * n + j], right = Q[i * n + j + 1];
      Q[i * n + j] = c * left + s * right;
      Q[i * n + j + 1] = c * right - s * left;
    }
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 1000);
  double *angles = random_doubles(n), *Q = ALLOC_RESULT(double, (size_t)n *n);
  for (int i = 0; i < n * n; i++)
    Q[i] = rand_double();
  while (next_run())
    kernel(n, angles, Q);
  return report();
}
