// The nest overwrites what it tests, and so never comes to rows that do not
// exist. The guard measured them before it looked for that overlap.
//
// SIZES: 64
// NEVER-RUNS: the guard would measure rows before it knows the test to pass
#include "../test.h"

struct Row {
  double *first, *last;
  size_t size() const { return last - first; }
};

KERNEL void combine(int n, const double *mask, const Row *rows, double *y) {
  for (int i = 0; i < n; i++)
    if (mask[i] > 0)
      for (size_t j = 0; j < rows[i].size(); j++)
        y[j] -= rows[i].first[j];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 64);
  for (int shared = 0; shared < 2; shared++) {
    int count = shared ? 1 : n;
    Row *rows = (Row *)before_guard_page(count * sizeof *rows);
    double *mask = ALLOC(double, n), *twos = ALLOC(double, n);
    double *y = shared ? mask : ALLOC(double, n);
    for (int i = 0; i < n; i++)
      mask[i] = 1, twos[i] = 2;
    for (int i = 0; i < count; i++)
      rows[i] = {twos, twos + n};
    combine(n, mask, rows, y);
    PRINT_HASH(y, n);
  }
}
