// Times levels 2 and 3 of a CBLAS, real and complex, by side and transposition.
// A part is named level/size/routine_variant, and its time is that of one call.
#include "job.h"
#include <gsl/gsl_cblas.h>

#define ROWS CblasRowMajor
static const double alpha[2] = {0.75, 0.25}, beta[2] = {0.5, -0.25};
static double *A, *B, *C, *start;
static int n;

// A small call is repeated from the same start, and the fastest counts.
#define TIME(level, routine, variant, ...)                                     \
  do {                                                                         \
    size_t cells = (size_t)n * n * (#routine[0] == 'z' ? 2 : 1);               \
    long work = (long)n * n * (level == 3 ? n : 1);                            \
    double least = INFINITY;                                                   \
    for (long round = 0; round <= 2000000 / (work + 20000); round++) {         \
      memcpy(C, start, cells * sizeof *C);                                     \
      double begun = now();                                                    \
      cblas_##routine(ROWS, __VA_ARGS__);                                      \
      least = fmin(least, now() - begun);                                      \
    }                                                                          \
    char name[64];                                                             \
    snprintf(name, sizeof name, "level%d/%d/%s_%s", level, n, #routine,        \
             variant);                                                         \
    print_part(name, least, C, cells * sizeof *C);                             \
  } while (0)

static const enum CBLAS_TRANSPOSE transposed[] = {CblasNoTrans, CblasTrans};
static const enum CBLAS_TRANSPOSE adjoint[] = {CblasNoTrans, CblasConjTrans};
static const enum CBLAS_SIDE sides[] = {CblasLeft, CblasRight};
static const enum CBLAS_UPLO halves[] = {CblasUpper, CblasLower};

static void level2(int t, int h) {
  enum CBLAS_TRANSPOSE T = transposed[t];
  enum CBLAS_UPLO H = halves[h];
  const char both[] = {"UL"[h], "NT"[t], 0}, half[] = {"UL"[h], 0};
  TIME(2, dtrmv, both, H, T, CblasNonUnit, n, A, n, C, 1);
  TIME(2, dtrsv, both, H, T, CblasNonUnit, n, A, n, C, 1);
  if (h == 0) {
    TIME(2, dgemv, both + 1, T, n, n, *alpha, A, n, B, 1, *beta, C, 1);
    TIME(2, zgemv, both + 1, T, n, n, alpha, A, n, B, 1, beta, C, 1);
  }
  if (t == 0) {
    TIME(2, dsymv, half, H, n, *alpha, A, n, B, 1, *beta, C, 1);
    TIME(2, zhemv, half, H, n, alpha, A, n, B, 1, beta, C, 1);
    TIME(2, dsyr2, half, H, n, *alpha, A, 1, B, 1, C, n);
  }
  if (h == 0 && t == 0)
    TIME(2, dger, "N", n, n, *alpha, A, 1, B, 1, C, n);
}

// The half alternates with the other choices, which keeps the run short.
static void level3(int t, int u) {
  enum CBLAS_TRANSPOSE T = transposed[t], U = transposed[u], J = adjoint[t];
  enum CBLAS_SIDE S = sides[u];
  enum CBLAS_UPLO H = halves[t ^ u];
  const char pair[] = {"NT"[t], "NT"[u], 0};
  const char sided[] = {"LR"[u], "UL"[t ^ u], "NT"[t], 0};
  TIME(3, dgemm, pair, T, U, n, n, n, *alpha, A, n, B, n, *beta, C, n);
  TIME(3, zgemm, pair, T, U, n, n, n, alpha, A, n, B, n, beta, C, n);
  TIME(3, dtrmm, sided, S, H, T, CblasNonUnit, n, n, *alpha, A, n, C, n);
  TIME(3, ztrmm, sided, S, H, T, CblasNonUnit, n, n, alpha, A, n, C, n);
  TIME(3, dtrsm, sided, S, H, T, CblasNonUnit, n, n, *alpha, A, n, C, n);
  TIME(3, ztrsm, sided, S, H, T, CblasNonUnit, n, n, alpha, A, n, C, n);
  if (t == 0) {
    const char side[] = {sided[0], sided[1], 0};
    TIME(3, dsymm, side, S, H, n, n, *alpha, A, n, B, n, *beta, C, n);
    TIME(3, zhemm, side, S, H, n, n, alpha, A, n, B, n, beta, C, n);
  }
  if (u == 0) {
    TIME(3, dsyrk, sided + 1, H, T, n, n, *alpha, A, n, *beta, C, n);
    TIME(3, zherk, sided + 1, H, J, n, n, *alpha, A, n, *beta, C, n);
    TIME(3, dsyr2k, sided + 1, H, T, n, n, *alpha, A, n, B, n, *beta, C, n);
    TIME(3, zher2k, sided + 1, H, J, n, n, alpha, A, n, B, n, *beta, C, n);
  }
}

int main(void) {
  static const int sizes[] = {16, 64, 600};
  for (int size = 0; size < 3; size++) {
    n = sizes[size];
    A = random_doubles(2 * n * n), B = random_doubles(2 * n * n);
    C = random_doubles(2 * n * n), start = random_doubles(2 * n * n);
    // Solutions stay finite whether the cells are read as real or as complex.
    for (int i = 0; i < n; i++)
      A[i * n + i] = A[2 * (i * n + i)] = n;
    for (int choice = 0; choice < 4; choice++) {
      level2(choice / 2, choice % 2);
      level3(choice / 2, choice % 2);
    }
  }
}
