// Counters that may wrap make a rectangle look like a triangle. All of it is
// then the core, and no border is left.
//
// SIZES: 0 1 2 37 80
#include "../test.h"

double B[160][80], C[160][80];

KERNEL void last_row(int8_t m, int8_t n, int8_t p, int8_t origin) {
  for (int8_t a = origin; a < origin + m; a++) {
    int8_t i = a - origin, b = origin;
    if (b < origin + p)
      do {
        int8_t k = b - origin;
        for (int8_t c = origin; c < origin + n; c++) {
          int8_t j = c - origin;
          C[i][j] = B[k][j];
        }
      } while (++b < origin + p);
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 80);
  for (int i = 0; i < 160; i++)
    for (int j = 0; j < 80; j++)
      B[i][j] = rand_int(1, 99);
  last_row(n, n, n, -40);
  PRINT_HASH(&C[0][0], 160 * 80);
}
