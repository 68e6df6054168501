// Linear prediction coefficients by the Levinson recursion, which is
// sequential: there is nothing to gain.
#include "../harness.h"

KERNEL void kernel(int order, const double *autocorrelation, double *a,
                   double *previous) {
  double error = autocorrelation[0];
  for (int m = 1; m <= order; m++) {
    double residual = autocorrelation[m];
    for (int i = 1; i < m; i++)
      residual -= a[i] * autocorrelation[m - i];
    double reflection = residual / error;
    for (int i = 1; i < m; i++)
      previous[i] = a[i];
    for (int i = 1; i < m; i++)
      a[i] = previous[i] - reflection * previous[m - i];
    a[m] = reflection;
    error *= 1 - reflection * reflection;
  }
}

int main(int argc, char **argv) {
  int order = size_argument(argc, argv, 16000);
  double *autocorrelation = random_doubles(order + 1);
  autocorrelation[0] = 2 * order + 1;
  double *a = result_vector(order + 1), *previous = result_vector(order + 1);
  while (next_run())
    kernel(order, autocorrelation, a, previous);
  return report();
}
