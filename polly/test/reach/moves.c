// memmove within one array, up and down, by a constant and by a distance that
// may have either sign.
//
// SIZES: 1 2 7 37
// VARIANT: up -DMOVE=memmove(A+t*n+1,A+t*n,(n-1)*sizeof*A)
// VARIANT: down -DMOVE=memmove(A,A+n,(n-1)*n*sizeof*A)
// VARIANT: by_distance -DMOVE=memmove(A+t*n+1+by,A+t*n+1,(n-1)/2*sizeof*A)
#include "test.h"
#include <string.h>

KERNEL void scroll(int n, int by, float *A, float *Sums) {
  for (int t = 0; t < n; t++) {
    MOVE;
    for (int x = 0; x < n; x++)
      for (int y = 0; y < n; y++)
        Sums[t * n + x] += A[y * n + x];
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  for (int by = -1; by <= 2; by++)
    for (int shared = 0; shared < 2; shared++) {
      float *A = random_floats(n * n + 3), *Sums = random_floats(n * n);
      scroll(n, by, A, shared ? A : Sums);
      PRINT_HASH(A, n * n + 3);
      PRINT_HASH(Sums, n * n);
    }
}
