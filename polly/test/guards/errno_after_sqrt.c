// errno ends up as EDOM exactly when the original loops take the root of a
// negative number.
//
// SIZES: 0 1 2 7 37 101
#include "../test.h"
#include <errno.h>

KERNEL void roots_of_sums(int n, const double *X, double *roots) {
  for (int j = 0; j < n; j++) {
    double sum = 0;
    for (int i = 0; i < n; i++)
      sum += X[i * n + j];
    roots[j] = sqrt(sum);
  }
}

// The negative sums never reach sqrt, so computing it eagerly must leave no
// trace.
KERNEL void roots_of_positive_sums(int n, const double *X, double *roots) {
  for (int j = 0; j < n; j++) {
    double sum = 0;
    for (int i = 0; i < n; i++)
      sum += X[i * n + j];
    roots[j] = sum > 0 ? sqrt(sum) : 0;
  }
}

// log(0) sets ERANGE, so here the order of the calls decides.
KERNEL void roots_and_logarithms(int n, const double *X, double *roots) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      roots[j] += sqrt(X[i * n + j]) + log(fabs(X[i * n + j]));
}

typedef void Kernel(int n, const double *X, double *roots);

static void try_kernel(Kernel *kernel, int n, const double *X) {
  double *roots = ALLOC(double, n);
  volatile int *error = &errno;
  *error = EINTR;
  kernel(n, X, roots);
  printf("errno %d: ", *error);
  for (int j = 0; j < n; j++)
    if (isnan(roots[j]))
      roots[j] = NAN;
  PRINT_HASH(roots, n);
  free(roots);
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  int negative_columns[] = {-1, 0, n / 2, n - 1};
  for (int trial = 0; trial < 4; trial++) {
    double *X = random_matrix(n, n);
    for (int i = 0; i < n * n; i++)
      X[i] += 2;
    if (n > 0 && negative_columns[trial] >= 0) {
      X[(n - 1) * n] = 0;
      X[negative_columns[trial]] = -4.0 * n;
    }
    try_kernel(roots_of_sums, n, X);
    try_kernel(roots_of_positive_sums, n, X);
    try_kernel(roots_and_logarithms, n, X);
    free(X);
  }
}
