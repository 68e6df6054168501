// Each row loads its own bounds. They are alike up to some row, from which the
// original loop goes on.
//
// SIZES: 0 1 2 13 37
#include "../test.h"

struct row {
  unsigned first, last;
  float sum;
};

KERNEL float by_pointers(struct row *row, struct row *end, const float *cells,
                         const float *x) {
  float total = 0;
  for (; row != end; row++) {
    const float *own = cells + row->first;
    float s = 0;
    for (unsigned j = 0, count = row->last - row->first; j != count; j++)
      s += own[j] * x[j];
    total += row->sum = s;
  }
  return total;
}

KERNEL void by_starts(int n, const int *starts, const float *cells, float *y) {
  for (int i = 0; i < n; i++)
    for (int p = starts[i]; p < starts[i + 1]; p++)
      y[i] = y[i] / 2 + cells[p];
}

KERNEL void by_lengths(int n, const short *lengths, const float *cells,
                       float *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < lengths[i]; j++)
      y[j] += cells[i * n + j];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  int odd_rows[] = {-1, 0, 1, 2, n / 2, n - 1};
  for (int trial = 0; trial < 6; trial++) {
    struct row *rows = before_guard_page(n * sizeof *rows);
    int *starts = before_guard_page((n + 1) * sizeof *starts);
    short *lengths = before_guard_page(n * sizeof *lengths);
    for (int i = 0; i < n; i++) {
      lengths[i] = i == odd_rows[trial] ? trial % 2 * (n - 1) : n;
      starts[i + 1] = starts[i] + lengths[i];
      rows[i] = (struct row){starts[i], starts[i + 1], 0};
    }
    float *cells = random_floats(n * n), *y = random_floats(n);
    printf("%a\n", by_pointers(rows, rows + n, cells, y));
    by_starts(n, starts, cells, y);
    by_lengths(n, lengths, cells, y);
    PRINT_HASH(rows, n);
    PRINT_HASH(y, n);
  }
}
