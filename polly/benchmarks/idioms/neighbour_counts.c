// The live cells around each one of a grid, with a test for its borders.
#include "../harness.h"

KERNEL void kernel(int n, const uint8_t *cells, uint8_t *counts) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      int alive = 0;
      for (int p = -1; p <= 1; p++)
        for (int q = -1; q <= 1; q++)
          if (y + p >= 0 && y + p < n && x + q >= 0 && x + q < n && (p || q))
            alive += cells[(y + p) * n + x + q];
      counts[y * n + x] = alive;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 1500);
  uint8_t *cells = random_bytes((size_t)n * n, 1);
  uint8_t *counts = ALLOC_RESULT(uint8_t, (size_t)n *n);
  while (next_run())
    kernel(n, cells, counts);
  return report();
}
