// Sums are formed ahead of a call or an exit that data decide on. The call
// changes what later sums read, and beyond the exit the array ends.
//
// SIZES: 0 1 2 33 70
// EXPECT-RUNS: fast range overlap
#include "../test.h"

static double *spoiled;
static int spoiled_count;

static KERNEL void complain(int k, double sum) {
  printf("%d %a\n", k, sum);
  for (int i = 0; i < spoiled_count; i++)
    spoiled[i] *= 0.75;
}

KERNEL void reflect(int n, int last, double *A, double *sums, double limit) {
  for (int j = 0; j < 4 && j < n; j++)
    for (int k = j + 1; k < n + (j == 2) * 40; k++) {
      double s = 0;
      for (int i = j; i < n; i++)
        s += A[j * n + i] * A[k * n + i];
      for (int i = j; i < n; i++)
        A[k * n + i] -= s / n * A[j * n + i];
      sums[k] = s;
      if (s > limit)
        complain(k, s);
      if (j == 2 && s < 1e9 && k >= last)
        break;
    }
}

static double dot(size_t n, const double *x, const double *y) {
  double s = 0;
  while (n--)
    s += *x++ * *y++;
  return s;
}

KERNEL void iterate(int n, int last, double *A, double *sums, double limit) {
  for (int step = 0; step < 4; step++) {
    const double *row = A;
    for (size_t k = 0; k <= (size_t)last; k++, row += n) {
      double s = dot(n, row, A);
      if (s > limit + n / 4.0)
        return;
      if (s > limit)
        complain(k, s);
      else
        sums[k] += s;
    }
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 70), cells = n * n;
  printf("%d\n", n);
  for (int trial = 0; trial < 12 && n; trial++) {
    double *A = before_guard_page(cells * sizeof *A);
    memcpy(A, random_doubles(cells), cells * sizeof *A);
    double *sums = trial / 2 == 5 ? A + cells - n : ALLOC(double, n);
    double limits[] = {1e9, 7, 5, 0, -1e9, 1e9};
    spoiled = A, spoiled_count = cells;
    (trial % 2 ? iterate : reflect)(n, n - 1, A, sums, limits[trial / 2]);
    PRINT_HASH(A, cells);
    PRINT_HASH(sums, n);
  }
}
