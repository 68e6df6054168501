// Sizes and pointers that are first loaded after a store that may overwrite an
// earlier size. If it does, the program never loads them, nor does the guard.
//
// SIZES: 0 1 2 7 37
// VARIANT: flat -DTYPE=int* -DAT(M,i,j)=M->cells[i*n+j]
// VARIANT: rows -DTYPE=int** -DAT(M,i,j)=M->cells[i][j] -DHAS_ROWS
// EXPECT-RUNS: fast overlap
#include "test.h"

typedef struct {
  int size;
  TYPE cells;
} Matrix;

KERNEL void multiply(int n, Matrix *C, Matrix *A, Matrix *B) {
  for (int i = 0; i < A->size; i++)
    for (int j = 0; j < A->size; j++) {
      AT(C, i, j) = 0;
      for (int k = 0; k < A->size; k++)
        AT(C, i, j) += AT(A, i, k) * AT(B, k, j);
    }
}

static Matrix over(int n, int *cells, int rows) {
#ifdef HAS_ROWS
  int **table = before_guard_page(rows * sizeof *table);
  for (int i = 0; i < rows; i++)
    table[i] = cells + i * n;
  return (Matrix){n, table};
#else
  return (Matrix){n, cells};
#endif
}

static int *random_cells(int n) {
  int *cells = ALLOC(int, n *n);
  for (int i = 0; i < n * n; i++)
    cells[i] = rand_int(-9, 9);
  return cells;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37), *out = random_cells(n);
  Matrix A = over(n, random_cells(n), n), B = over(n, random_cells(n), n),
         C = over(n, out, n);
  multiply(n, &C, &A, &B);
  PRINT_HASH(out, n * n);

  C = over(n, &A.size, 1);
  multiply(n, &C, &A, NULL);
  printf("%d\n", A.size);
}
