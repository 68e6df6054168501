// Tiles leave out the test of each complex product, and must still give what C
// says for infinities.
//
// SIZES: 0 1 2 7 37 101
// EXPECT-RUNS: fast
#include "../test.h"
#include <complex.h>

typedef double complex Z;
typedef float complex C;

KERNEL void product(int n, const Z *A, const Z *B, Z *P) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        P[i * n + j] += A[i * n + k] * B[k * n + j];
}

KERNEL void scaled(int n, Z alpha, const Z *A, const Z *B, Z *P) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        P[i * n + j] -= alpha * A[i * n + k] * B[k * n + j];
}

KERNEL void gram(int n, C beta, const C *A, C *P) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      C sum = 0;
      for (int k = 0; k < n; k++)
        sum += A[i * n + k] * conjf(A[j * n + k]);
      P[i * n + j] = sum + beta * P[i * n + j];
    }
}

KERNEL void filter(int n, const C *taps, const C *x, C *y) {
  for (int t = 0; t < n * n - n; t++) {
    C sum = 0;
    for (int k = 0; k < n; k++)
      sum += taps[k] * x[t + k];
    y[t] = sum;
  }
}

// A NaN does not stay in this variable, so its tests have to.
KERNEL void horner(int n, const Z *c, const Z *x, Z *y) {
  for (int t = 0; t < n * n; t++) {
    Z p = 1;
    for (int k = 0; k < n; k++)
      p = p * x[t] + c[k];
    y[t] = p;
  }
}

static Z complex_of(double re, double im) { return __builtin_complex(re, im); }

// Nothing is promised of a NaN's sign and payload.
#define PRINT_PARTS(type, data)                                                \
  for (int k = 0; k < 2 * n * n; k++)                                          \
    if (isnan(((type *)data)[k]))                                              \
      ((type *)data)[k] = 7;                                                   \
  PRINT_HASH(data, n *n)

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 101), all = n * n;
  Z *A = random_matrix(all, 2), *B = random_matrix(all, 2),
    *P = before_guard_page(sizeof(Z) * all);
  C *F = before_guard_page(sizeof(C) * all), *G = ALLOC(C, all);
  for (int round = 0; round < 2; round++) {
    for (int k = 0; k < all; k++)
      F[k] = A[k], P[k] = G[k] = B[k];
    product(n, A, B, P);
    PRINT_PARTS(double, P);
    scaled(n, 0.5, A, B, P);
    PRINT_PARTS(double, P);
    gram(n, 2 + I, F, G);
    PRINT_PARTS(float, G);
    filter(n, (C *)random_floats(2 * n), F, G);
    PRINT_PARTS(float, G);
    horner(n, B, A, P);
    PRINT_PARTS(double, P);
    // Both parts of their products are NaN, until the library is asked.
    for (int k = 0; k < (n + 7) / 8; k++) {
      A[rand_int(0, all - 1)] = complex_of(k % 3 ? INFINITY : NAN, NAN);
      B[rand_int(0, all - 1)] = complex_of(NAN, -INFINITY);
    }
  }
}
