// Pixels that are packed into words from the top: the subscript is flipped, or
// the address. The latter differs where a row does not start at a word.
//
// SIZES: 0 1 3 4 37
// EXPECT-RUNS: fast range overlap
#include "../test.h"

typedef uint16_t __attribute__((may_alias)) Half;
#define BYTE(row, j) (*(uint8_t *)((uintptr_t)((uint8_t *)(row) + (j)) ^ 3))

KERNEL void convolve(int n, int words, int side, int depth, const float *taps,
                     uint32_t *in, uint8_t *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int a = 0; a < side; a++) {
        uint32_t *row = in + (i + a) * words;
        if (depth == 8)
          for (int b = 0; b < side; b++)
            sum += BYTE(row, j + b) * taps[a * side + b];
        else
          for (int b = 0; b < side; b++)
            sum += ((const Half *)row)[(j + b) ^ 1] * taps[a * side + b];
      }
      BYTE(out + 4 * i * words, j) = (int)sum;
    }
}

KERNEL void integrate(size_t n, size_t words, uint8_t *image) {
  for (size_t j = 1; j < n; j++)
    for (size_t i = 0; i < n; i++)
      image[4 * words * i + (j ^ 3)] += image[4 * words * i + ((j - 1) ^ 3)];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), words = n / 2 + 3;
  int bytes = 4 * words * (n + 3);
  for (int trial = 0; trial < 6; trial++) {
    uint8_t *in = ALLOC(uint8_t, bytes), *out = ALLOC(uint8_t, bytes);
    for (int i = 0; i < bytes; i++)
      in[i] = rand_int(0, 255);
    convolve(n, words, 3, trial % 2 ? 8 : 16, random_floats(9), (uint32_t *)in,
             trial < 2   ? out
             : trial < 4 ? in
                         : out + 2);
    integrate(n, words, in);
    PRINT_HASH(in, bytes);
    PRINT_HASH(out, bytes);
  }
}
