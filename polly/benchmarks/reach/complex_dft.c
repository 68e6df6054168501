// Batched DFT of odd length on C99 double complex, with a table of twiddles
// indexed by (j * k) % n.
#include "../harness.h"
#include <complex.h>
#include <math.h>

__attribute__((noinline)) void kernel_dft(int batch, int n,
                                          const double complex *tw,
                                          const double complex *x,
                                          double complex *y) {
  for (int b = 0; b < batch; b++)
    for (int k = 0; k < n; k++) {
      double complex s = 0;
      for (int j = 0; j < n; j++)
        s += x[b * n + j] * tw[(j * k) % n];
      y[b * n + k] = s;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 509), batch = 512;
  size_t len = (size_t)batch * n;
  double complex *tw = ALLOC(double complex, n),
                 *x = (double complex *)random_doubles(2 * len);
  double complex *y = ALLOC(double complex, len);
  for (int j = 0; j < n; j++)
    tw[j] = cexp(-2.0 * M_PI * I * j / n);
  RESULT(y, len);
  while (next_run())
    kernel_dft(batch, n, tw, x, y);
  return report();
}
