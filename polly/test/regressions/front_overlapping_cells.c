// Pixels of three bytes are loaded and stored as four, so each overlaps the
// next. A window would take them for separate cells.
//
// SIZES: 0 1 2 37 403
#include "../test.h"

static uint32_t load(const uint8_t *from) {
  uint32_t pixel;
  memcpy(&pixel, from, sizeof pixel);
  return pixel;
}

static void store(uint8_t *to, uint32_t pixel) {
  memcpy(to, &pixel, sizeof pixel);
}

KERNEL void blend(int n, int m, uint8_t *line, const uint8_t *image) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      store(line + 3 * j,
            load(line + 3 * j) * 3 + load(image + i * (3 * m + 4) + 3 * j));
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 403), m = 3 * n + 50;
  uint8_t *line = random_bytes(3 * m + 4, 255);
  uint8_t *image = random_bytes(n * (3 * m + 4), 255);
  blend(n, m, line, image);
  PRINT_HASH(line, 3 * m + 4);
}
