// One read of a cell goes through a window, and others read it in every column.
// If that puts it in a register, the window must still find it in memory.
//
// SIZES: 0 1 2 37 203
#include "../test.h"

KERNEL void spread(int n, int m, int *level, const int *height) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) {
      if (j == 1)
        level[i * m] = height[(i - 1) * m];
      if (height[i * m + j] > height[(i - 1) * m])
        level[i * m + j] = (level[i * m + j - 1] + level[(i - 1) * m + j]) / 2;
      else
        level[i * m + j] = level[i * m + j - 1] - 1;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 203), m = n + 50;
  int *level = ALLOC(int, n *m), *height = ALLOC(int, n *m);
  for (int i = 0; i < n * m; i++) {
    level[i] = rand_int(1, 99);
    height[i] = rand_int(1, 99);
  }
  spread(n, m, level, height);
  PRINT_HASH(level, n * m);
}
