// Plane rotations through accessors that report a bad index and carry on. Where
// one is bad, the original loops run.
//
// SIZES: 0 1 2 7 37 101
// EXPECT-RUNS: fast range overlap
#include "../test.h"

typedef struct {
  size_t rows, columns, pitch;
  double *cells;
} Matrix;

static inline __attribute__((always_inline)) double get(const Matrix *m,
                                                        size_t i, size_t j) {
  if (i >= m->rows || j >= m->columns) {
    printf("no cell %zu %zu\n", i, j);
    return 0;
  }
  return m->cells[i * m->pitch + j];
}

KERNEL void rotate(size_t count, size_t n, const double *c, const double *s,
                   Matrix *m) {
  for (size_t i = 0; i < count; i++) {
    double cosine = c[i], sine = s[i];
    for (size_t k = 0; k < n; k++) {
      double p = get(m, k, i), q = get(m, k, i + 1);
      m->cells[k * m->pitch + i] = p * cosine - q * sine;
      m->cells[k * m->pitch + i + 1] = p * sine + q * cosine;
    }
  }
}

int main(int argc, char **argv) {
  size_t n = size_argument(argc, argv, 37);
  Matrix m = {n, n + 1, n + 3, random_matrix(n + 1, n + 3)};
  double *c = random_doubles(n + 1), *s = random_doubles(n + 1);
  rotate(n, n, c, s, &m);
  rotate(n + 1, n, c, s, &m);
  rotate(n, n, c, m.cells, &m);
  PRINT_HASH(m.cells, n * m.pitch);
}
