// Advection and diffusion on a grid described by a struct, copied back with
// memcpy after each step.
#include "../harness.h"

typedef struct {
  int width, height;
  float *level, *next;
  float diffusion, wind;
} Field;

KERNEL void kernel(Field *f, int steps) {
  for (int step = 0; step < steps; step++) {
    for (int y = 1; y + 1 < f->height; y++) {
      const float *row = f->level + y * f->width;
      const float *above = row - f->width, *below = row + f->width;
      for (int x = 1; x + 1 < f->width; x++)
        f->next[y * f->width + x] =
            row[x] - f->wind * (row[x] - row[x - 1]) +
            f->diffusion *
                (above[x] + below[x] + row[x - 1] + row[x + 1] - 4 * row[x]);
    }
    memcpy(f->level, f->next, sizeof(float) * f->width * f->height);
  }
}

int main(int argc, char **argv) {
  int width = size_argument(argc, argv, 3100), height = width - width / 8;
  size_t cells = (size_t)width * height;
  Field field = {
      width, height, random_floats(cells), ALLOC_RESULT(float, cells),
      0.1f,  0.2f};
  RESULT(field.level, cells);
  while (next_run())
    kernel(&field, width / 100 + 4);
  return report();
}
