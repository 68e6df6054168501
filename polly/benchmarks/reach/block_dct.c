// The 8x8 DCT of every block of an image.
#include "../harness.h"

__attribute__((noinline)) void kernel_dct(int h, int w, const float basis[8][8],
                                          const float *img, float *coef) {
  for (int by = 0; by < h; by += 8)
    for (int bx = 0; bx < w; bx += 8) {
      float tmp[8][8];
      for (int u = 0; u < 8; u++)
        for (int x = 0; x < 8; x++) {
          float s = 0;
          for (int y = 0; y < 8; y++)
            s += basis[u][y] * img[(by + y) * w + bx + x];
          tmp[u][x] = s;
        }
      for (int u = 0; u < 8; u++)
        for (int v = 0; v < 8; v++) {
          float s = 0;
          for (int x = 0; x < 8; x++)
            s += tmp[u][x] * basis[v][x];
          coef[(by + u) * w + bx + v] = s;
        }
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 512) / 8 * 8;
  float *basis = random_floats(64), *img = random_floats((size_t)n * n),
        *coef = ALLOC_RESULT(float, (size_t)n *n);
  while (next_run())
    kernel_dct(n, n, (const float(*)[8])basis, img, coef);
  return report();
}
