// What looks like an allocator may hand out the same memory twice.
//
// SIZES: 0 1 7 37
// EXPECT-RUNS: fast overlap
#include "test.h"

static double *last;

static KERNEL double *fresh(int n) { return last = random_matrix(n, n); }

static KERNEL double *fresh_or_last(int n, bool reuse) {
  return reuse ? last : fresh(n);
}

static KERNEL double *fresh_or_given(int n, double *given, bool reuse) {
  return reuse ? given : fresh(n);
}

#define PRODUCT(name)                                                          \
  static KERNEL void name(int n, double *C, double *A, double *B) {            \
    for (int i = 0; i < n; i++)                                                \
      for (int j = 0; j < n; j++)                                              \
        for (int k = 0; k < n; k++)                                            \
          C[i * n + j] += A[i * n + k] * B[k * n + j] / 64;                    \
    PRINT_HASH(C, n *n);                                                       \
  }

PRODUCT(after_fresh)
PRODUCT(after_last)
PRODUCT(after_given)

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  for (int reuse = 0; reuse < opaque(2); reuse++) {
    after_fresh(n, fresh(n), fresh(n), fresh(n));
    double *A = fresh(n), *B = fresh(n);
    after_last(n, fresh_or_last(n, reuse), A, B);
    after_given(n, fresh_or_given(n, A, reuse), A, B);
  }
}
