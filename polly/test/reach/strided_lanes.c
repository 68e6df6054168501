// Lanes that walk along rows, lie a few cells apart or run backwards, and
// rounding to integers in lanes.
//
// SIZES: 0 1 2 7 37 64 101
// EXPECT-RUNS: fast
#include "../test.h"

#define TRANSPOSE(name, From, To)                                              \
  KERNEL void name(int n, int m, const From *A, To *B) {                       \
    for (int i = 0; i < n; i++)                                                \
      for (int j = 0; j < m; j++)                                              \
        B[j * n + i] = A[i * m + j] + 1;                                       \
  }

TRANSPOSE(bytes, uint8_t, uint8_t)
TRANSPOSE(words, int16_t, float)
TRANSPOSE(doubles, double, double)

KERNEL void by_rows(int n, int m, float *const *A, float *const *B, float *P) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < m; k++)
        P[i * n + j] += A[i][k] * B[j][k];
}

KERNEL void every_third(int n, int m, const float *w, const float *x,
                        float *y) {
  for (int j = 0; j < n; j++)
    for (int k = 0; k < m; k++)
      y[3 * j] += w[k] * x[k * 2 * n + 2 * j];
}

KERNEL void backwards(int n, int m, const double *w, const double *x,
                      double *y) {
  for (int j = 0; j < n; j++)
    for (int k = 0; k < m; k++)
      y[n - 1 - j] += w[k] * x[k * n + j] * x[k * n + n - 1 - j];
}

KERNEL void rounded(int n, int m, const float *scale, const float *A,
                    long *even, long long *away) {
  for (int j = 0; j < n; j++) {
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += A[k * n + j];
    even[j] = lrintf(sum * scale[j]);
    away[j] = llround((double)sum * scale[j]);
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 101), m = n + n / 4, all = n * m;
  double *D = before_guard_page(8 * all), *T = before_guard_page(8 * all);
  float *F = before_guard_page(8 * all), *P = ALLOC(float, 3 * all);
  float **rows = ALLOC(float *, n), *scale = ALLOC(float, m);
  for (int k = 0; k < all; k++)
    D[k] = rand_double(), F[k] = rand_int(-3, 3), F[all + k] = rand_int(-3, 3);
  for (int i = 0; i < n; i++) {
    rows[i] = F + (2 * n - 1 - i) * m;
    scale[i] = i % 41 == 40 ? 1e12f : i % 3 ? 0.5f : 0.3f;
  }
  bytes(n, m, (uint8_t *)D + 7 * all, (uint8_t *)T + 7 * all);
  PRINT_HASH(T, all);
  words(n, m, (int16_t *)D + 3 * all, (float *)T + all);
  PRINT_HASH(T, all);
  doubles(n, m, D, T);
  PRINT_HASH(T, all);
  by_rows(n, m, rows, rows, P);
  PRINT_HASH(P, all);
  // The last cell that it reads is the last before the guard page.
  every_third(n, m, scale, F + (n > 0), P);
  PRINT_HASH(P, 3 * n);
  backwards(n, m, random_doubles(m), D, T + all - n);
  PRINT_HASH(T, all);
  long *even = ALLOC(long, n);
  long long *away = ALLOC(long long, n);
  rounded(n, m, scale, F, even, away);
  PRINT_HASH(even, n), PRINT_HASH(away, n);
}
