// A product over unsigned ranges, some of which are empty because their start
// has wrapped.
//
// SIZES: 0 1 2 7 37
// VARIANT: wide -DINDEX=size_t
// VARIANT: narrow -DINDEX=unsigned
// EXPECT-RUNS: fast range
#include "test.h"

KERNEL void kernel(INDEX n, INDEX first, INDEX first_term, double *C, double *A,
                   double *B) {
  for (INDEX i = first; i < n; i++)
    for (INDEX j = first; j < n; j++)
      for (INDEX k = first_term; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  double *A = random_matrix(n, n), *B = random_matrix(n, n),
         *C = random_matrix(n, n);
  for (int first = -1; first < 3; first++)
    for (int first_term = -2; first_term < 2; first_term++) {
      kernel(n, opaque(first), opaque(first_term), C, A, B);
      PRINT_HASH(C, n * n);
    }
}
