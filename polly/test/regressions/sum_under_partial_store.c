// A store that covers half of the cell to which a sum goes later leaves the sum
// alone.
#include "test.h"
#include <string.h>

KERNEL void kernel(int n, double *restrict A, char *restrict Records,
                   double filler) {
  for (int j = 0; j < n; j++) {
    double sum = 0;
    for (int i = 0; i < n; i++)
      sum += A[i * n + j];
    memcpy(Records + 12 * j + 4, &filler, 8);
    memcpy(Records + 12 * j, &sum, 8);
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 600);
  double *A = random_matrix(n, n);
  char *Records = calloc(n + 1, 12);
  kernel(opaque(n), A, Records, A[0]);
  PRINT_HASH(Records, 12 * n);
}
