// Sums of absolute differences between a patch and each position of an 8-bit
// image with a pitch.
#include "../harness.h"

typedef struct {
  uint8_t *pixels;
  unsigned width, height;
  ptrdiff_t pitch;
} Image;

KERNEL void kernel(const Image *scene, const Image *patch, uint32_t *score) {
  unsigned columns = scene->width - patch->width + 1;
  for (unsigned y = 0; y + patch->height <= scene->height; y++)
    for (unsigned x = 0; x < columns; x++) {
      uint32_t total = 0;
      for (unsigned v = 0; v < patch->height; v++) {
        const uint8_t *seen = scene->pixels + (y + v) * scene->pitch + x;
        const uint8_t *wanted = patch->pixels + v * patch->pitch;
        for (unsigned u = 0; u < patch->width; u++)
          total += abs(seen[u] - wanted[u]);
      }
      score[y * columns + x] = total;
    }
}

static Image random_image(unsigned width, unsigned height) {
  size_t pitch = (width + 15) / 16 * 16;
  return (Image){random_bytes(pitch * height, 255), width, height, pitch};
}

int main(int argc, char **argv) {
  size_t size = size_argument(argc, argv, 1400), side = size / 140 + 3;
  Image patch = random_image(side, side),
        scene = random_image(size + side, size + side);
  uint32_t *score = ALLOC_RESULT(uint32_t, (size + 1) * (size + 1));
  while (next_run())
    kernel(&scene, &patch, score);
  return report();
}
