// A check that throws is assumed to pass. Where it does not, the program gets
// as far as before, and the guard has loaded nothing that lies beyond it.
//
// SIZES: 0 1 2 7 37
// EXPECT-RUNS: fast range
#include "test.h"
#include <vector>

struct Matrix {
  int rows, columns;
  double *cells;

  double at(int i, int j) const {
    if (i < 0 || i >= rows || j < 0 || j >= columns)
      throw i * 1000 + j;
    return cells[i * columns + j];
  }
};

KERNEL double multiply(int n, const Matrix *A, const Matrix *B,
                       std::vector<double> &C) {
  double last = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) {
        double left = A->at(i, k);
        sum += left * B->at(k, j);
      }
      C.at(i * n + j) = last = sum;
    }
  return last;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  for (int trial = 0; trial < 5; trial++) {
    Matrix A{trial == 1 ? n - 1 : n, n, random_doubles(n * n)};
    Matrix B{n, trial == 2 ? n - 1 : n, random_doubles(n * n)};
    std::vector<double> C(n && trial == 3 ? n * n - 1 : n * n);
    if (trial == 4)
      A.rows = 0;
    try {
      printf("%a\n", multiply(n, &A, trial == 4 ? nullptr : &B, C));
    } catch (int where) {
      printf("thrown at %d\n", where);
    } catch (const std::exception &error) {
      puts(error.what());
    }
    PRINT_HASH(C.data(), C.size());
  }
}
