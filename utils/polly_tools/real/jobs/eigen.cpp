// Prints a hash of what Eigen's dense and sparse algorithms compute.
#include "test.h"

#include <eigen3/Eigen/Cholesky>
#include <eigen3/Eigen/Eigenvalues>
#include <eigen3/Eigen/LU>
#include <eigen3/Eigen/QR>
#include <eigen3/Eigen/SparseCore>

using Eigen::MatrixXd;

static void show(const char *label, const MatrixXd &Result) {
  print_hash(label, Result.data(), Result.size() * sizeof(double));
}

static MatrixXd randomMatrix(int Rows, int Columns) {
  return Eigen::Map<MatrixXd>(random_doubles(Rows * Columns), Rows, Columns);
}

// As Eigen's users write their own loops.
KERNEL MatrixXd multiplyByHand(const MatrixXd &A, const MatrixXd &B) {
  MatrixXd C = MatrixXd::Zero(A.rows(), B.cols());
  for (Eigen::Index I = 0; I < A.rows(); ++I)
    for (Eigen::Index J = 0; J < B.cols(); ++J)
      for (Eigen::Index K = 0; K < A.cols(); ++K)
        C.coeffRef(I, J) += A.coeff(I, K) * B.coeff(K, J);
  return C;
}

int main() {
  int N = opaque(203);
  MatrixXd A = randomMatrix(N, N), B = randomMatrix(N, N);
  MatrixXd Positive = A * A.transpose() + MatrixXd::Identity(N, N);
  show("product", Positive);
  show("lazy-product", A.lazyProduct(B));
  show("by-hand", multiplyByHand(A, B));
  show("transposed-sum", A.transpose() + 2 * B);
  show("row-sums", A.rowwise().sum());
  show("centred", A.rowwise() - B.colwise().mean());
  show("blocks", A.topLeftCorner(N - 2, N - 2) - A.block(1, 1, N - 2, N - 2));
  show("triangle", A.triangularView<Eigen::Upper>());
  show("lu", A.partialPivLu().solve(B));
  show("cholesky", Positive.llt().matrixL());
  show("qr", A.householderQr().matrixQR());
  show("tridiagonal",
       Eigen::Tridiagonalization<MatrixXd>(Positive).packedMatrix());
  Eigen::SparseMatrix<double> Sparse = A.sparseView(0.8, 1);
  show("sparse", Sparse * B);
}
