// The idle lanes of a front must not compute on what the stack held before.
//
// SIZES: 0 1 2 37 203
#include "../test.h"
#include <fenv.h>

__attribute__((noinline)) static void leave_signalling_nans(void) {
  volatile uint32_t stack[8192];
  for (int i = 0; i < 8192; i++)
    stack[i] = 0x7f800001;
}

KERNEL void sweep(int n, int m, float u[][m]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      u[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) * 0.25f;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 203), m = n + n / 2 + 1;
  float *u = random_floats(n * m);
  leave_signalling_nans();
  feclearexcept(FE_ALL_EXCEPT);
  sweep(n, m, (void *)u);
  printf("invalid %d\n", fetestexcept(FE_INVALID) != 0);
  PRINT_HASH(u, n * m);
}
