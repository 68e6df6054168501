// Product of two Matrix objects (std::vector storage, operator(), int sizes as
// members) into a third.
#include "../harness.h"
#include <vector>

class Matrix {
public:
  Matrix(int rows, int cols)
      : rows_(rows), cols_(cols), data_(size_t(rows) * cols) {}
  int rows() const { return rows_; }
  int cols() const { return cols_; }
  double &operator()(int i, int j) { return data_[i * cols_ + j]; }
  double operator()(int i, int j) const { return data_[i * cols_ + j]; }
  std::vector<double> &storage() { return data_; }

private:
  int rows_, cols_;
  std::vector<double> data_;
};

__attribute__((noinline)) void kernel_multiply(const Matrix &a, const Matrix &b,
                                               Matrix &c) {
  for (int i = 0; i < a.rows(); ++i)
    for (int j = 0; j < b.cols(); ++j) {
      c(i, j) = 0.0;
      for (int k = 0; k < a.cols(); ++k)
        c(i, j) += a(i, k) * b(k, j);
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 720);
  Matrix a(n, n + 2), b(n + 2, n + 5), c(n, n + 5);
  for (double &v : a.storage())
    v = rand_double();
  for (double &v : b.storage())
    v = rand_double();
  RESULT(c.storage().data(), c.storage().size());
  while (next_run())
    kernel_multiply(a, b, c);
  return report();
}
