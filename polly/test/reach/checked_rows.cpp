// at() on the rows of vectors of vectors. Where a row is short, the program
// gets as far as before, and the guard reads no row beyond the end of a table.
//
// SIZES: 0 1 2 7 37
// VARIANT: both -DROW(M,i)=M.at(i)
// VARIANT: inner -DROW(M,i)=M[i]
// EXPECT-RUNS: fast shape range
#include "test.h"
#include <stdexcept>
#include <vector>

// A page that faults follows each table.
template <typename T> struct BeforeGuardPage {
  using value_type = T;
  T *allocate(size_t count) {
    return (T *)before_guard_page(count * sizeof(T));
  }
  void deallocate(T *, size_t) {}
};
using Row = std::vector<double>;
using Matrix = std::vector<Row, BeforeGuardPage<Row>>;

KERNEL void multiply(int n, const Matrix &A, const Matrix &B, Matrix &C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) {
        double left = ROW(A, i).at(k);
        sum += left * ROW(B, k).at(j);
      }
      ROW(C, i).at(j) = sum;
    }
}

static Matrix random_rows(int rows, int n) {
  Matrix M(rows, Row(n));
  for (Row &row : M)
    for (double &cell : row)
      cell = rand_double();
  return M;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  for (int trial = 0; trial < (n > 1 ? 6 : 1); trial++) {
    Matrix A = random_rows(trial == 3 ? 1 : n, n), B = random_rows(n, n);
    Matrix C = random_rows(trial == 4 ? 0 : n, n);
    if (trial == 1)
      A[n / 2].pop_back();
    if (trial == 2)
      C[n - 1].push_back(1);
    // The first of these ends the program before it misses a row of the others.
    if (trial == 3 || trial == 4)
      B[n - 1].clear();
    if (trial == 5)
      C[0].pop_back();
    try {
      multiply(n, A, B, C);
    } catch (const std::out_of_range &error) {
      puts(error.what());
    }
    for (Row &row : C)
      PRINT_HASH(row.data(), row.size());
    puts("done");
  }
}
