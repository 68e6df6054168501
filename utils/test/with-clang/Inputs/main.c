// Prints what the kernels compute, in arrays of just the size that they need.
#include "kernels.h"
#include "test.h"
#include <fenv.h>

static ELEMENT *random_elements(int count) {
  ELEMENT *elements = malloc(count * sizeof *elements);
  for (int i = 0; i < count; i++)
    elements[i] = (rand_double() + 1) * 1000;
  return elements;
}

int main(void) {
#ifdef ROUND_UPWARD
  fesetround(FE_UPWARD);
#endif
  for (int n = 1; n < 200; n = 3 * n + 2) {
    ELEMENT *A = random_elements(n * n), *B = random_elements(n * n),
            *C = random_elements(n * n), *sums = random_elements(n);
    multiply(n, C, A, B);
    PRINT_HASH(C, n * n);
    multiply(n, B, A, B);
    sum_columns(n, sums, B);
    PRINT_HASH(sums, n);
    free(A), free(B), free(C), free(sums);
  }
}
