// A loop that counts down makes no array seem a row longer than it is, so
// operands that lie end to end are apart.
//
// SIZES: 37 64
// EXPECT-RUNS: fast
#include "../test.h"

KERNEL void multiply(int rows, int terms, int columns, const double *a,
                     const double *b, double *c) {
  while (rows--) {
    const double *from = b;
    double *to = c, factor = *a++;
    for (int left = columns; left--;)
      *to++ = factor * *from++;
    for (int term = terms; --term;) {
      to = c, factor = *a++;
      for (int left = columns; left--;)
        *to++ += factor * *from++;
    }
    c = to;
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  double *all = random_doubles(3 * n * n);
  multiply(n, n, n, all, all + 2 * n * n, all + n * n);
  PRINT_HASH(all, 3 * n * n);
}
