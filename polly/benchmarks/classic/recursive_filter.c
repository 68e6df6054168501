// A second-order low-pass filter, run forwards and backwards along rows and
// then columns, in place.
#include "../harness.h"

KERNEL void kernel(int height, int width, float gain, float a1, float a2,
                   float image[height][width]) {
  float last, before;
  for (int y = 0; y < height; y++) {
    last = before = 0;
    for (int x = 0; x < width; x++) {
      image[y][x] = gain * image[y][x] + a1 * last + a2 * before;
      before = last;
      last = image[y][x];
    }
    last = before = 0;
    for (int x = width - 1; x >= 0; x--) {
      image[y][x] = gain * image[y][x] + a1 * last + a2 * before;
      before = last;
      last = image[y][x];
    }
  }
  for (int x = 0; x < width; x++) {
    last = before = 0;
    for (int y = 0; y < height; y++) {
      image[y][x] = gain * image[y][x] + a1 * last + a2 * before;
      before = last;
      last = image[y][x];
    }
    last = before = 0;
    for (int y = height - 1; y >= 0; y--) {
      image[y][x] = gain * image[y][x] + a1 * last + a2 * before;
      before = last;
      last = image[y][x];
    }
  }
}

int main(int argc, char **argv) {
  int width = size_argument(argc, argv, 4500), height = width - width / 3;
  float *image = random_floats((size_t)height * width),
        pole = 0.6f + 0.1f * rand_float();
  RESULT(image, (size_t)height * width);
  while (next_run())
    kernel(height, width, (1 - pole) * (1 - pole), 2 * pole, -pole * pole,
           (void *)image);
  return report();
}
