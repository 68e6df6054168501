// Out-of-place transpose of a rectangular float matrix, applied an odd number
// of times.
#include "../harness.h"

__attribute__((noinline)) void kernel_transpose(float *dst, const float *src,
                                                int rows, int cols) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      dst[j * rows + i] = src[i * cols + j];
}

int main(int argc, char **argv) {
  int rows = size_argument(argc, argv, 3200);
  int cols = rows + rows / 5 + 1;
  size_t len = (size_t)rows * cols;
  float *a = random_floats(len), *b = ALLOC(float, len);
  RESULT(b, len);
  while (next_run()) {
    kernel_transpose(b, a, rows, cols);
    for (int rep = 0; rep < 3; rep++) {
      kernel_transpose(a, b, cols, rows);
      kernel_transpose(b, a, rows, cols);
    }
  }
  return report();
}
