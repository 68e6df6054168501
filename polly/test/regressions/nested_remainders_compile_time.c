// Subscripts made of nested quotients and remainders do not stall the compiler.
#include "test.h"

KERNEL void hash_cells(int n, double *restrict A, double *restrict Bins) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      int h = (i * 31 + j) % 101;
      h = (h * 37 + i) % 103;
      h = (h * 41 + j) % 107;
      Bins[h] += A[i * n + j];
    }
}

KERNEL void shade(int n, uint8_t *restrict Table, uint8_t *restrict Image) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      int r = (x * 77 + y * 150) / 256, g = (r * 113 + x * 29) / 255,
          b = (g * 59 + y * 11) / 100;
      Image[y * n + x] = Table[(r + g + b) / 3];
    }
}

KERNEL void sum_by_weekday(int n, double *restrict A, double *restrict Sums) {
  for (int y = 0; y < n; y++)
    for (int m = 3; m < 15; m++)
      for (int d = 1; d < 29; d++) {
        int day = d + 13 * (m + 1) / 5 + y % 100 + y % 100 / 4 + y / 100 / 4 +
                  5 * (y / 100);
        Sums[day % 7] += A[(y * 15 + m) * 32 + d];
      }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  double *Bins = random_doubles(107), *Sums = random_doubles(7);
  uint8_t *Image = random_bytes(n * n, 255);
  hash_cells(opaque(n), random_matrix(n, n), Bins);
  shade(opaque(n), random_bytes(n + 1, 255), Image);
  sum_by_weekday(opaque(n), random_matrix(n, 15 * 32), Sums);
  PRINT_HASH(Bins, 107);
  PRINT_HASH(Image, n * n);
  PRINT_HASH(Sums, 7);
}
