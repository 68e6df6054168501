// Triangular problems with many right-hand sides, which run on caches. Only the
// cells that the program writes are written back.
//
// SIZES: 0 1 2 7 37 101
// EXPECT-RUNS: fast overlap
#include "../test.h"

KERNEL void backward(int n, int m, const double *U, double *B) {
  for (int j = 0; j < m; j++)
    for (int i = n - 2; i >= 0; i--) {
      double s = B[j * n + i];
      for (int k = i + 1; k < n; k++)
        s -= U[i * n + k] * B[j * n + k];
      B[j * n + i] = s / U[i * n + i];
    }
}

KERNEL void eliminate(int n, int m, const double *L, double *B) {
  for (int k = 0; k < n; k++) {
    for (int j = 0; j < m; j++)
      B[k * m + j] /= L[k * n + k];
    for (int i = k + 1; i < n; i++)
      for (int j = 0; j < m; j++)
        B[i * m + j] -= L[i * n + k] * B[k * m + j];
  }
}

KERNEL void from_old_values(int n, int m, const double *L, double *B) {
  for (int j = 0; j < m; j++)
    for (int i = n - 1; i >= 0; i--) {
      B[j * n + i] *= L[i * n + i];
      for (int k = 0; k < i; k++)
        B[j * n + i] += L[k * n + i] * B[j * n + k];
    }
}

KERNEL void symmetric(int n, int m, const double *L, const double *X,
                      double *Y) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      double s = 0;
      for (int k = 0; k < i; k++) {
        Y[j * n + k] += L[i * n + k] * X[j * n + i];
        s += L[i * n + k] * X[j * n + k];
      }
      Y[j * n + i] = L[i * n + i] * X[j * n + i] + s;
    }
}

KERNEL void complex_product(int n, int m, const double *U, double *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double re = B[2 * (i * m + j)], im = B[2 * (i * m + j) + 1];
      for (int k = i + 1; k < n; k++) {
        const double *a = U + 2 * (i * n + k), *b = B + 2 * (k * m + j);
        re += a[0] * b[0] - a[1] * b[1];
        im += a[0] * b[1] + a[1] * b[0];
      }
      B[2 * (i * m + j)] = re;
      B[2 * (i * m + j) + 1] = im;
    }
}

KERNEL void skip_zeros(int n, int m, const double *U, double *B) {
  for (int j = 0; j < m; j++)
    for (int k = n - 1; k >= 0; k--)
      if (B[j * n + k] != 0) {
        B[j * n + k] /= U[k * n + k];
        for (int i = 0; i < k; i++)
          B[j * n + i] -= B[j * n + k] * U[k * n + i];
      }
}

KERNEL void skip_ones(int n, int m, const double *U, double *B) {
  for (int k = 0; k < n; k++) {
    for (int i = 0; i < k; i++)
      if (U[k * n + i] != 0)
        for (int j = 0; j < m; j++)
          B[i * m + j] += U[k * n + i] * B[k * m + j];
    if (U[k * n + k] != 1)
      for (int j = 0; j < m; j++)
        B[k * m + j] *= U[k * n + k];
  }
}

KERNEL void reflect(int n, int m, const double *scales, double *Q) {
  for (int k = 0; k < n; k++) {
    for (int i = k; i < m; i++)
      Q[k * m + i] *= scales[k];
    for (int j = k + 1; j < n; j++) {
      double s = 0;
      for (int i = k; i < m; i++)
        s += Q[k * m + i] * Q[j * m + i];
      for (int i = k; i < m; i++)
        Q[j * m + i] -= s / 1024 * Q[k * m + i];
    }
  }
}

KERNEL void one_side(int n, int m, const double *L, double *y) {
  for (int i = n - 1; i >= 0; i--) {
    double s = 0;
    for (int k = 0; k < i; k++) {
      y[k] += L[i * n + k] * L[i];
      s += L[i * n + k] * L[k];
    }
    y[i] += s / m;
  }
}

static double *small_cells(int count) {
  double *cells = before_guard_page(sizeof(double) * count);
  for (int i = 0; i < count; i++)
    cells[i] = rand_double() / 64;
  return cells;
}

typedef void Kernel(int n, int m, const double *T, double *B);

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), m = n + n / 2;
  Kernel *kernels[] = {backward,  eliminate, from_old_values, skip_zeros,
                       skip_ones, reflect,   one_side};
  for (int k = 0; k < 7; k++)
    for (int zeros = 0; zeros < 2; zeros++) {
      double *T = dominant_matrix(n), *B = small_cells(n * m);
      for (int i = 1; zeros && i + n - 1 < n * n; i += n + 1)
        T[i] = T[i + n - 1] = B[i] = B[i + n - 1] = 0;
      kernels[k](n, m, T, B);
      PRINT_HASH(B, n * m);
      kernels[k](n, n, T, T);
      PRINT_HASH(T, n * n);
    }

  // The solution has zeros that the right-hand sides do not show.
  double *U = small_cells(n * n), *X = small_cells(n * m);
  for (int i = 0; i < n * n; i++)
    U[i] = 1;
  for (int i = 0; i < n * m; i++)
    X[i] = i / n % 29 ? X[i] : 1;
  skip_zeros(n, m, U, X);
  PRINT_HASH(X, n * m);

  double *T = small_cells(2 * n * n), *B = small_cells(2 * n * m);
  symmetric(n, m, T, B, B + n * m);
  symmetric(n, m, T, B, B + n);
  complex_product(n, m, T, B);
  PRINT_HASH(B, 2 * n * m);

  // The last row is not written, and may not be.
  int row = 4096 / sizeof(double);
  T = dominant_matrix(n), B = small_cells(n * row);
  if (n) {
    T[n * n - 1] = 1;
    mprotect(B + (n - 1) * row, 4096, PROT_READ);
  }
  skip_ones(n, row, T, B);
  PRINT_HASH(B, n * row);
}
