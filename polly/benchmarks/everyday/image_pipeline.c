// Edge detector on uint8 frames: separable 5-tap blur, then Sobel magnitude,
// all with clamped borders.
#include "../harness.h"

static inline int clampi(int v, int lo, int hi) {
  return v < lo ? lo : v > hi ? hi : v;
}

__attribute__((noinline)) void kernel_edges(const uint8_t *src, uint16_t *tmp,
                                            uint8_t *blur, uint8_t *dst, int w,
                                            int h) {
  static const int taps[5] = {1, 4, 6, 4, 1};
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int sum = 0;
      for (int d = -2; d <= 2; d++)
        sum += taps[d + 2] * src[y * w + clampi(x + d, 0, w - 1)];
      tmp[y * w + x] = (uint16_t)sum;
    }
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int sum = 0;
      for (int d = -2; d <= 2; d++)
        sum += taps[d + 2] * tmp[clampi(y + d, 0, h - 1) * w + x];
      blur[y * w + x] = (uint8_t)((sum + 128) >> 8);
    }
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int up = clampi(y - 1, 0, h - 1), down = clampi(y + 1, 0, h - 1);
      int left = clampi(x - 1, 0, w - 1), right = clampi(x + 1, 0, w - 1);
      int gx = blur[up * w + right] + 2 * blur[y * w + right] +
               blur[down * w + right] - blur[up * w + left] -
               2 * blur[y * w + left] - blur[down * w + left];
      int gy = blur[down * w + left] + 2 * blur[down * w + x] +
               blur[down * w + right] - blur[up * w + left] -
               2 * blur[up * w + x] - blur[up * w + right];
      int mag = abs(gx) + abs(gy);
      dst[y * w + x] = (uint8_t)(mag > 255 ? 255 : mag);
    }
}

int main(int argc, char **argv) {
  int w = size_argument(argc, argv, 3840);
  int h = (w * 9 + 15) / 16, frames = 8;
  size_t px = (size_t)w * h;
  uint8_t *src = ALLOC(uint8_t, px *frames), *dst = ALLOC(uint8_t, px *frames),
          *blur = ALLOC(uint8_t, px);
  uint16_t *tmp = ALLOC(uint16_t, px);
  for (size_t i = 0; i < px * frames; i++)
    src[i] = (uint8_t)rand_int(0, 255);
  RESULT(dst, px * frames);
  while (next_run()) {
    for (int f = 0; f < frames; f++)
      kernel_edges(src + f * px, tmp, blur, dst + f * px, w, h);
  }
  return report();
}
