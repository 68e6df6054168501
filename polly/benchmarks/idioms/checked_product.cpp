// A product of vectors of vectors, with at() for each subscript.
#include "../harness.h"
#include <vector>

using Matrix = std::vector<std::vector<double>>;

KERNEL void kernel(const Matrix &A, const Matrix &B, size_t columns,
                   double *C) {
  for (size_t i = 0; i < A.size(); i++)
    for (size_t j = 0; j < columns; j++)
      for (size_t k = 0; k < B.size(); k++)
        C[i * columns + j] += A.at(i).at(k) * B.at(k).at(j);
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 600);
  Matrix A, B;
  for (Matrix *M : {&A, &B})
    for (int i = 0; i < n; i++) {
      double *row = random_doubles(n);
      M->emplace_back(row, row + n);
    }
  double *C = ALLOC_RESULT(double, (size_t)n *n);
  while (next_run())
    kernel(A, B, n, C);
  return report();
}
