// An iteration that reads a variable after it has updated it needs a copy. The
// last test of the loop makes none, whoever reads the variable there or later.
//
// SIZES: 0 1 2 37 200
#include "../test.h"

KERNEL void place_of_largest(int m, int n, const int *A, int *best, int *at) {
  for (int i = 0; i < m; i++) {
    int most = 0, place = -1;
    for (int j = 0; j < n; j++)
      if (A[j * m + i] > most) {
        most = A[j * m + i];
        place = j;
      }
    best[i] = most;
    at[i] = place;
  }
}

KERNEL void read_by_test(int m, int n, const int *A, int *best, int *at) {
  for (int i = 0; i < m; i++) {
    int most = 0, rises = 0, seen;
    for (int j = 0; seen = most + j, j < n; j++) {
      int before = most;
      if (A[j * m + i] > most)
        most = A[j * m + i];
      rises += (most != before) * seen;
    }
    best[i] = seen;
    at[i] = rises + most;
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 200), m = n + 70, cells = m * (n + 2);
  int *A = ALLOC(int, cells), *out = ALLOC(int, 2 * m);
  for (int overlaps = 0; overlaps < 2; overlaps++) {
    for (int i = 0; i < cells; i++)
      A[i] = rand_int(-9, 999);
    int *best = overlaps ? A + 1 : out, *at = out + m;
    place_of_largest(m, n, A, best, at);
    PRINT_HASH(best, m);
    PRINT_HASH(at, m);
    read_by_test(m, n, A, best, at);
    PRINT_HASH(best, m);
    PRINT_HASH(at, m);
  }
}
