// Short loops placed at the ends of the 64-bit range, where tile and skew
// arithmetic can overflow.
#include "digest.h"

static unsigned grid[72][72];

__attribute__((noinline)) static void shifted(int64_t lo, int64_t hi) {
  for (int64_t i = lo; i < hi; i++)
    for (int64_t j = lo; j < hi; j++)
      grid[j - lo + 1][i - lo + 1] +=
          grid[j - lo][i - lo + 1] + grid[j - lo + 1][i - lo] + 1;
}

// The limits are used as "no limit" markers, so their sum does not fit in 64
// bits.
__attribute__((noinline)) static void limited(int n, int64_t row_limit,
                                              int64_t col_limit) {
  for (int64_t i = 1; i < n; i++)
    for (int64_t j = 1; j < n; j++)
      if (i <= row_limit && j <= col_limit)
        grid[i][j] += grid[i - 1][j + 1] * 3 + grid[i][j - 1] + 1;
}

__attribute__((noinline)) static void banded(int n, int64_t lo, int64_t hi) {
  for (int64_t i = 0; i < n; i++)
    for (int64_t j = 0; j < n; j++)
      if (j - i >= lo && j - i <= hi)
        grid[j][i] = grid[j][i] * 5 + 1;
}

int main(void) {
  static const int64_t start[] = {0, -35, INT32_MAX - 30, INT64_MAX - 70,
                                  INT64_MIN};
  static const int64_t edge[] = {INT64_MIN, INT64_MIN + 9, -5,
                                 20,        INT64_MAX - 9, INT64_MAX};
  for (int x = 0; x < 5; x++) {
    shifted(opaque(start[x]), opaque(start[x] + 70));
    absorb(grid, sizeof grid);
  }
  for (int x = 0; x < 6; x++)
    for (int y = 0; y < 6; y++) {
      limited(opaque(70), opaque(edge[x]), opaque(edge[y]));
      banded(opaque(70), opaque(edge[x]), opaque(edge[y]));
      absorb(grid, sizeof grid);
    }
  return print_digest();
}
