// A counter or data that are only read decide on a call or an exit, and the new
// code runs between those.
//
// SIZES: 0 1 2 5 37
#include "../test.h"
#include <math.h>

static KERNEL void progress(int n, double *A, const double *C) {
  PRINT_HASH(C, n * n);
  A[n * n - 1] *= 2;
}

KERNEL void product(int n, int every, double *A, double *C) {
  for (int i = 0; i < n; i++) {
    if (i % every == 0)
      progress(n, A, C);
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * A[k * n + j];
  }
}

KERNEL int factor(int n, double *A, double *roots) {
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) {
      double s = A[i * n + j];
      for (int k = i - 1; k >= 0; k--)
        s -= A[i * n + k] * A[j * n + k];
      if (i == j) {
        if (s <= 0)
          return i;
        roots[i] = sqrt(s);
      } else {
        A[j * n + i] = s / roots[i];
      }
    }
  return -1;
}

// Where y is `flags + 1`, it ends before the flags do.
KERNEL int flagged(int n, const double *A, const double *flags, double *y) {
  for (int i = 0; i < n; i++) {
    if (flags[i] < 0)
      return i;
    double s = -1;
    for (int k = 0; k < n; k++)
      s -= A[i * n + k] * A[i * n + k];
    y[i] = s;
  }
  return -1;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  for (int every = 1; every < 99; every *= 3) {
    double *A = dominant_matrix(n), *C = random_matrix(n, n);
    product(n, every, A, C);
    PRINT_HASH(C, n * n);
    if (every < n)
      A[every * n + every] = 0;
    printf("%d\n", factor(n, A, C));
    PRINT_HASH(A, n * n);

    double *flags = before_guard_page((every == 1 ? 2 : n) * sizeof *flags);
    if (every > 1 && every < n)
      flags[every] = -1;
    printf("%d\n", flagged(n, A, flags, every == 1 ? flags + 1 : C));
    PRINT_HASH(C, n);
  }
}
