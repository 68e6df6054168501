// Bounds that are the lengths of rows, with rows that are equal, ragged or
// empty.
//
// SIZES: 0 1 2 7 37
// VARIANT: product -DBODY=PRODUCT
// VARIANT: distances -DBODY=DISTANCES
// VARIANT: ranges -DBODY=RANGES
// EXPECT-RUNS: fast shape
#include "test.h"
#include <cmath>
#include <vector>

using Row = std::vector<double>;
using Matrix = std::vector<Row>;

static inline double distance(const Row &a, const Row &b) {
  double sum = 0;
  for (size_t k = 0; k < a.size(); k++)
    sum += (a[k] - b[k]) * (a[k] - b[k]);
  return std::sqrt(sum);
}

#define PRODUCT 0
#define DISTANCES 1
#define RANGES 2

KERNEL void kernel(const Matrix &A, const Matrix &B, Matrix &C) {
#if BODY == PRODUCT
  for (size_t i = 0; i < A.size(); i++)
    for (size_t j = 0; j < C[i].size(); j++)
      for (size_t k = 0; k < A[i].size(); k++)
        C[i][j] += A[i][k] * B[k][j];
#elif BODY == DISTANCES
  for (size_t i = 0; i < A.size(); i++)
    for (size_t j = 0; j < B.size(); j++)
      C[i][j] = distance(A[i], B[j]);
#else
  size_t i = 0;
  for (const Row &row : A) {
    size_t k = 0;
    for (double factor : row) {
      for (size_t j = 0; j < B.size(); j++)
        C[i][j] += factor * B[k][j];
      k++;
    }
    i++;
  }
#endif
}

static Matrix random_rows(int n) {
  Matrix M(n, Row(n));
  for (Row &row : M)
    for (double &cell : row)
      cell = rand_double() / n;
  return M;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  for (int trial = 0; trial < 6; trial++) {
    Matrix A = random_rows(n), B = random_rows(n), C = random_rows(n);
    if (n && trial >= 1 && trial <= 3)
      A[(trial - 1) * (n - 1) / 2].pop_back();
    if (n && trial == 4)
      A[0].clear();
    kernel(A, trial == 5 ? C : B, C);
    for (Row &row : C)
      PRINT_HASH(row.data(), n);
    puts("done");
  }
}
