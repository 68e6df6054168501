// The driver of the product benchmarks: C is m by n, and p is summed over.
#ifndef POLLY_BENCHMARKS_PRODUCTS_PRODUCT_H
#define POLLY_BENCHMARKS_PRODUCTS_PRODUCT_H

#include "../harness.h"

#ifdef SINGLE
typedef float real;
#define random_reals random_floats
#define cblas_gemm cblas_sgemm
#else
typedef double real;
#define random_reals random_doubles
#define cblas_gemm cblas_dgemm
#endif

#ifndef DEFAULT_SIZE
#define DEFAULT_SIZE 1001
#endif
#ifndef ROWS
#define ROWS size
#endif
#ifndef COLUMNS
#define COLUMNS (size + size / 100)
#endif
#ifndef TERMS
#define TERMS (size - size / 250)
#endif

KERNEL void kernel(int m, int n, int p, real alpha, const real *A,
                   const real *B, real *C);

int main(int argc, char **argv) {
  int size = size_argument(argc, argv, DEFAULT_SIZE);
  int m = ROWS, n = COLUMNS, p = TERMS;
  real *A = random_reals((size_t)m * p), *B = random_reals((size_t)p * n);
  real *C = random_reals((size_t)m * n), alpha = (real)rand_double();
  RESULT(C, (size_t)m * n);
  while (next_run())
    kernel(m, n, p, alpha, A, B, C);
  return report();
}

#endif
