// Compile time: a fully unrolled 7x7 window over a flat image with a constant
// pitch and free bounds.
#include "digest.h"

enum { PITCH = 300, ROWS = 80 };
static unsigned image[2][ROWS * PITCH];

__attribute__((noinline)) static void blur(unsigned *dst, const unsigned *src,
                                           const unsigned *w, int top,
                                           int bottom, int left, int right) {
  for (int y = top; y < bottom; y++)
    for (int x = left; x < right; x++) {
      unsigned total = 0;
#pragma GCC unroll 7
      for (int dy = 0; dy < 7; dy++)
#pragma GCC unroll 7
        for (int dx = 0; dx < 7; dx++)
          total += w[7 * dy + dx] * src[(y + dy - 3) * PITCH + x + dx - 3];
      dst[y * PITCH + x] = total;
    }
}

__attribute__((noinline)) static void blur_in_place(unsigned *p, int steps,
                                                    int top, int bottom,
                                                    int left, int right) {
  for (int t = 0; t < steps; t++)
    for (int y = top; y < bottom; y++)
      for (int x = left; x < right; x++) {
        unsigned total = 0;
        for (int dy = -2; dy <= 2; dy++)
          for (int dx = -2; dx <= 2; dx++)
            total += p[(y + dy) * PITCH + x + dx];
        p[y * PITCH + x] = total;
      }
}

int main(void) {
  unsigned w[49];
  for (int i = 0; i < 49; i++)
    w[i] = i * 7 % 11;
  for (int i = 0; i < ROWS * PITCH; i++)
    image[0][i] = i * 2654435761u;
  blur(image[1], image[0], w, opaque(3), opaque(ROWS - 3), opaque(3),
       opaque(PITCH - 3));
  // Here x runs past the pitch into the next row, which is valid for a flat
  // array.
  blur(image[0], image[1], w, opaque(5), opaque(40), opaque(200),
       opaque(PITCH + 250));
  blur_in_place(image[0], opaque(3), opaque(2), opaque(60), opaque(2),
                opaque(PITCH + 20));
  absorb(image, sizeof image);
  return print_digest();
}
