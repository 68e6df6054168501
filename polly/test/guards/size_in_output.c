// A store in the nest overwrites the size that bounds it.
#include "../test.h"

KERNEL void add_columns(const int *size, int pitch, const int *in, int *out) {
  for (int j = 0; j < *size; j++)
    for (int i = 0; i < *size; i++)
      out[i * pitch + j] -= in[i * pitch + j] & 7;
}

int main(void) {
  enum { N = 120, COUNT = N * N };
  int *in = ALLOC(int, COUNT), *out = ALLOC(int, COUNT + 1);
  static const int size_at[] = {COUNT, 0, 5 * N + 9, COUNT - 1};
  for (int trial = 0; trial < 4; trial++) {
    for (int i = 0; i < COUNT; i++)
      in[i] = rand_int(1, 7);
    out[size_at[trial]] = N;
    add_columns(out + opaque(size_at[trial]), opaque(N), in, out);
    PRINT_HASH(out, COUNT);
  }
}
