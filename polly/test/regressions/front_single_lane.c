// A statement at the margin of a front has subscripts without the lane, but its
// window has all lanes. The idle ones must not divide.
//
// SIZES: 0 1 2 37 203
#include "../test.h"

KERNEL void relax(int n, int m, int *restrict row, int *restrict cost) {
  for (int i = 0; i < n; i++) {
    row[0] = 100000 / row[0] + cost[i];
    for (int j = 1; j < m; j++) {
      int left = row[j - 1] + cost[i], above = row[j] + 1;
      row[j] = (left < above ? left : above) | 1;
    }
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 203), m = n + 50;
  int *row = ALLOC(int, m), *cost = ALLOC(int, n);
  for (int i = 0; i < n; i++)
    cost[i] = rand_int(1, 99);
  for (int j = 0; j < m; j++)
    row[j] = rand_int(1, 99);
  relax(n, m, row, cost);
  PRINT_HASH(row, m);
}
