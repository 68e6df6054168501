// Max pooling of a channels-last tensor with stride 2, recording where each
// maximum was.
#include "../harness.h"

KERNEL void kernel(const float *in, int height, int width, int channels,
                   int window, float *out, int *where) {
  int out_height = (height - window) / 2 + 1,
      out_width = (width - window) / 2 + 1;
  for (int c = 0; c < channels; c++)
    for (int oy = 0; oy < out_height; oy++)
      for (int ox = 0; ox < out_width; ox++) {
        float largest = -INFINITY;
        int position = -1;
        for (int y = 2 * oy; y < 2 * oy + window; y++)
          for (int x = 2 * ox; x < 2 * ox + window; x++) {
            float value = in[(y * width + x) * channels + c];
            if (value > largest) {
              largest = value;
              position = y * width + x;
            }
          }
        out[(oy * out_width + ox) * channels + c] = largest;
        where[(oy * out_width + ox) * channels + c] = position;
      }
}

int main(int argc, char **argv) {
  int size = size_argument(argc, argv, 210), window = 3;
  int side = 2 * size + window, channels = size / 3 + 1;
  size_t outputs = (size_t)(size + 1) * (size + 1) * channels;
  float *in = random_floats((size_t)side * side * channels),
        *out = ALLOC_RESULT(float, outputs);
  int *where = ALLOC_RESULT(int, outputs);
  while (next_run())
    kernel(in, side, side, channels, window, out, where);
  return report();
}
