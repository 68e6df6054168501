// The check that made one hoisted load safe needed that very load, and the
// guard's emitter recursed without end.
//
// SIZES: 0 1 7 37
#include "../test.h"

uint8_t rows, columns, terms;

struct Matrix {
  int32_t *cells;
  uint8_t pitch;
};

KERNEL void product(struct Matrix *A, struct Matrix *B, struct Matrix *C) {
  int32_t *row = C->cells;
  for (uint8_t i = 0; i < rows; i++, row += C->pitch) {
    memset(row, 0, columns * sizeof(int32_t));
    int32_t *left = &A->cells[i * A->pitch];
    for (uint8_t k = 0; k < terms; k++, left++) {
      int32_t factor = *left, *sum = row, *right = &B->cells[k * B->pitch];
      uint8_t j = 0;
      if (j < columns)
        do
          *sum += factor * *right;
        while (j++, sum++, right++, j < columns);
    }
  }
}

static struct Matrix random_square(int n) {
  struct Matrix M = {ALLOC(int32_t, n *n), n};
  for (int i = 0; i < n * n; i++)
    M.cells[i] = rand_int(-9, 9);
  return M;
}

int main(int argc, char **argv) {
  int n = rows = columns = terms = size_argument(argc, argv, 37);
  struct Matrix A = random_square(n), B = random_square(n);
  struct Matrix C = random_square(n);
  product(&A, &B, &C);
  PRINT_HASH(C.cells, n * n);
}
