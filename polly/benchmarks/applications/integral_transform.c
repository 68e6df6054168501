// One quarter of a change of basis of two-electron integrals, through a rank-4
// index macro.
//
// SIZES: 0 1 2 7 19
#include "../harness.h"

#define AT(p, q, r, s) ((((size_t)(p) * n + (q)) * n + (r)) * n + (s))

KERNEL void kernel(int n, const double *coefficient, const double *atomic,
                   double *molecular) {
  memset(molecular, 0, sizeof(double) * n * n * n * n);
  for (int p = 0; p < n; p++)
    for (int q = 0; q < n; q++)
      for (int r = 0; r < n; r++)
        for (int s = 0; s < n; s++)
          for (int mu = 0; mu < n; mu++)
            molecular[AT(p, q, r, s)] +=
                coefficient[mu * n + q] * atomic[AT(p, mu, r, s)];
}

int main(int argc, char **argv) {
  size_t n = size_argument(argc, argv, 53);
  double *coefficient = random_matrix(n, n),
         *atomic = random_matrix(n * n, n * n);
  double *molecular = result_matrix(n * n, n * n);
  while (next_run())
    kernel(n, coefficient, atomic, molecular);
  return report();
}
