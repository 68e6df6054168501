// A guard must stay when only a deep, recursive call makes the arrays overlap.
//
// SIZES: 0 1 37
// EXPECT-RUNS: fast overlap
#include "../test.h"

static KERNEL void kernel(int n, double *C, double *A, double *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += 0.01 * A[i * n + k] * B[k * n + j];
}

static KERNEL void rotate(int depth, int n, double *P, double *Q, double *R,
                          double *S) {
  if (depth > 0)
    rotate(depth - 1, n, Q, R, S, P);
  kernel(n, P, Q, R);
}

static double X[1600], Y[1600], Z[1600];

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  for (int i = 0; i < 1600; i++)
    X[i] = rand_double(), Y[i] = rand_double(), Z[i] = rand_double();
  rotate(opaque(3), n, X, Y, Z, X + 1);
  PRINT_HASH(X, 1600);
  PRINT_HASH(Y, 1600);
  PRINT_HASH(Z, 1600);
}
