// Sums of products of 8 and 16 bits, of either sign and with zero points, which
// take several terms in one instruction. Sums wrap.
//
// SIZES: 0 1 2 7 37 102 403
// EXPECT-RUNS: fast
#include "../test.h"

#define PRODUCT(name, Left, Right)                                             \
  KERNEL void name(int n, int k, const Left *x, const Right *y, unsigned *s) { \
    for (int i = 0; i < n; i++)                                                \
      for (int p = 0; p < k; p++)                                              \
        for (int j = 0; j < n; j++)                                            \
          s[i * n + j] += (unsigned)x[i * k + p] * y[p * n + j];               \
  }

PRODUCT(signed_bytes, int8_t, int8_t)
PRODUCT(unsigned_bytes, uint8_t, uint8_t)
PRODUCT(mixed_bytes, int8_t, uint8_t)
PRODUCT(signed_words, int16_t, int16_t)
PRODUCT(unsigned_words, uint16_t, uint16_t)
PRODUCT(words_and_bytes, int16_t, uint8_t)

KERNEL void zero_points(int n, int k, const uint8_t *x, unsigned xzero,
                        const int8_t *y, const unsigned *yzero, unsigned *s) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      unsigned sum = s[i * n + j];
      for (int p = 1; p < k; p++)
        sum -= (x[i * k + p] - xzero) * (y[j * k + p] + yzero[j]);
      s[i * n + j] = sum;
    }
}

KERNEL void requantize(int n, int k, const uint8_t *x, const uint8_t *y,
                       int8_t *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int sum = 0;
      for (int p = 0; p < k; p++)
        sum += (x[i * k + p] - 128) * (y[p * n + j] - 3);
      out[i * n + j] = sum >> 7;
    }
}

KERNEL void triangle(int n, const int8_t *x, const int8_t *y, unsigned *s) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int p = i; p < n; p++)
        s[i * n + j] += x[i * n + p] * y[p * n + j];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 102), k = 4 * n + n % 5, all = n * n;
  uint16_t *x = before_guard_page(2 * n * k), *y = before_guard_page(2 * n * k);
  for (int i = 0; i < n * k; i++) {
    x[i] = i % 7 < 3 ? 0x8000 : rand_int(0, 65535);
    y[i] = i % 5 < 3 ? 0x8000 : rand_int(0, 65535);
  }
  void *xb = (char *)x + n * k, *yb = (char *)y + n * k;
  unsigned *s = before_guard_page(4 * all), *zero = random_matrix(n, 1);
  int8_t *out = ALLOC(int8_t, all);
  signed_bytes(n, k, xb, yb, s);
  PRINT_HASH(s, all);
  unsigned_bytes(n, k, xb, yb, s);
  PRINT_HASH(s, all);
  mixed_bytes(n, k, xb, yb, s);
  PRINT_HASH(s, all);
  signed_words(n, k, (void *)x, (void *)y, s);
  PRINT_HASH(s, all);
  unsigned_words(n, k, x, y, s);
  PRINT_HASH(s, all);
  words_and_bytes(n, k, (void *)x, yb, s);
  PRINT_HASH(s, all);
  zero_points(n, k, xb, opaque(0x12345678), yb, zero, s);
  PRINT_HASH(s, all);
  requantize(n, k, xb, yb, out);
  PRINT_HASH(out, all);
  triangle(n, xb, yb, s);
  PRINT_HASH(s, all);
}
