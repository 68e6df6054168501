// The idle lanes of a cache must not compute on what an earlier nest has left
// in the scratch memory.
//
// SIZES: 0 1 2 37 203
#include "../test.h"
#include <fenv.h>

KERNEL void multiply(int n, uint32_t C[restrict][n], uint32_t A[restrict][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * A[k][j];
}

static void leave_signalling_nans(void) {
  int n = opaque(300);
  uint32_t *A = ALLOC(uint32_t, n *n), *C = ALLOC(uint32_t, n *n);
  for (int i = 0; i < n * n; i++)
    A[i] = 0x7f800001;
  multiply(n, (void *)C, (void *)A);
  PRINT_HASH(C, n * n);
}

KERNEL void solve(int n, int m, float L[restrict][n], float B[restrict][n]) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      for (int k = 0; k < i; k++)
        B[j][i] -= L[i][k] * B[j][k];
      B[j][i] /= L[i][i];
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 203), m = opaque(37);
  float *L = random_floats(n * n), *B = random_floats(m * n);
  for (int i = 0; i < n; i++)
    L[i * n + i] += n + 2;
  leave_signalling_nans();
  feclearexcept(FE_ALL_EXCEPT);
  solve(n, m, (void *)L, (void *)B);
  printf("invalid %d\n", fetestexcept(FE_INVALID) != 0);
  PRINT_HASH(B, m * n);
}
