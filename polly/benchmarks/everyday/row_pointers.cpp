// Matrix product on std::vector<std::vector<double>> with size() as the loop
// bounds.
#include "../harness.h"
#include <vector>

using Matrix = std::vector<std::vector<double>>;

__attribute__((noinline)) void kernel_multiply(const Matrix &A, const Matrix &B,
                                               Matrix &C) {
  for (size_t i = 0; i < A.size(); i++)
    for (size_t j = 0; j < B[0].size(); j++)
      for (size_t k = 0; k < B.size(); k++)
        C[i][j] += A[i][k] * B[k][j];
}

static Matrix random_rows(int rows, int cols) {
  Matrix m(rows, std::vector<double>(cols));
  for (auto &row : m)
    for (double &v : row)
      v = rand_double();
  return m;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 700);
  Matrix A = random_rows(n, n + 1), B = random_rows(n + 1, n + 4);
  Matrix C(n, std::vector<double>(n + 4));
  for (auto &row : C)
    RESULT(row.data(), row.size());
  while (next_run())
    kernel_multiply(A, B, C);
  return report();
}
