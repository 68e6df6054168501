// Minima and maxima of reals keep their bits among NaNs and zeros of both
// signs, whether or not their order is free.
//
// SIZES: 0 1 2 7 37 101
// EXPECT-RUNS: fast
#include "../test.h"
#include <math.h>

#define EXTREMUM(name, start, update)                                          \
  KERNEL double name(int n, const double *A) {                                 \
    double e = start;                                                          \
    for (int j = 0; j < n; j++)                                                \
      for (int i = 0; i < n; i++) {                                            \
        double x = A[i * n + j];                                               \
        update;                                                                \
      }                                                                        \
    return e;                                                                  \
  }

EXTREMUM(greatest_from_zero, 0, if (x > e) e = x)
EXTREMUM(least_from_zero, 0, if (x < e) e = x)
EXTREMUM(greatest_from_minus_zero, -0.0, if (x > e) e = x)
EXTREMUM(least_magnitude, INFINITY, e = fabs(x) < e ? fabs(x) : e)
EXTREMUM(greatest_magnitude, 0, e = fmax(e, fabs(x)))
EXTREMUM(first_of_the_greatest, -INFINITY, if (x > e) e = x)
EXTREMUM(last_of_the_greatest, 0, e = e > x ? e : x)

KERNEL double relax(int n, double *u) {
  double worst = 0;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      double d = 0.25 * (u[(i - 1) * n + j] + u[i * n + j - 1]) - u[i * n + j];
      u[i * n + j] += d;
      if (fabs(d) > worst)
        worst = fabs(d);
    }
  return worst;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  double *A = random_matrix(n, n);
  const double specials[] = {-0.0, 0.0, NAN, -1, -INFINITY};
  for (int round = 0; round < 8; round++) {
    printf("%a\n", relax(round ? 0 : n, A));
    printf("%a %a %a %a %a\n", greatest_from_zero(n, A), least_magnitude(n, A),
           greatest_magnitude(n, A), first_of_the_greatest(n, A),
           last_of_the_greatest(n, A));
    for (int c = 0; c < n * n; c += round < 2 ? 5 : 1)
      A[c] = specials[rand_int(0, 4)];
  }
  // A zero of the other sign does not replace the start.
  for (int c = 0; c < n * n; c++)
    A[c] = specials[c % 3];
  printf("%a %a\n", least_from_zero(n, A), greatest_from_minus_zero(n, A));
}
