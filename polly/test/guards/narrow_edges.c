// The edge of a tile runs in narrow pieces. Every width of an edge is tried,
// with arrays that end at a page which must not be touched.
#include "../test.h"

// Pieces of one vector, from packs whose edges are copied in pieces too.
KERNEL void multiply(int m, int n, int p, const double *A, const double *B,
                     double *C) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++)
        C[i * n + j] += A[i * p + k] * B[j * p + k];
}

// The lanes in use begin within a tile.
KERNEL void upper(int n, int p, const double *A, double *C) {
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++)
      for (int k = 0; k < p; k++)
        C[i * n + j] += A[k * n + i] * A[k * n + j];
}

static double *at_edge(size_t count) {
  double *values = random_doubles(count);
  double *result = before_guard_page(count * sizeof *result);
  memcpy(result, values, count * sizeof *result);
  free(values);
  return result;
}

int main(void) {
  int m = opaque(13), p = opaque(37);
  for (int n = 1; n <= 70; n++) {
    double *C = at_edge(m * n), *U = at_edge(n * n);
    multiply(m, n, p, at_edge(m * p), at_edge(n * p), C);
    upper(n, p, at_edge(p * n), U);
    PRINT_HASH(C, m * n);
    PRINT_HASH(U, n * n);
  }
}
