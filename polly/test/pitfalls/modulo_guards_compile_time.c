// Compile time: many guards and subscripts with remainders and quotients of
// counters and parameters.
//
// NEVER-RUNS: the nest is modelled, but its dependences leave no other order
#include "digest.h"

static unsigned a[64][64], b[64][64];

__attribute__((noinline)) static void dither(int n, int m, int p, int q,
                                             int r) {
  for (int t = 0; t < r; t++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++) {
        if ((i + p) % 3 == 1)
          a[i][j] += b[j / 2][i / 3] + 1;
        if ((j + q) % 5 == 2)
          b[i][j] += a[i / 2][j % 7] + 2;
        if ((i + 2 * j + t) % 7 < 3)
          a[j][i] ^= b[(i + j) / 2][t % 4] + 3;
        if ((3 * i + j + p) % 11 > 6)
          b[j][i] -= a[(i + t) % 13][j / 5];
      }
}

int main(void) {
  dither(opaque(61), opaque(59), opaque(4), opaque(9), opaque(5));
  dither(opaque(64), opaque(64), opaque(-40), opaque(-17), opaque(3));
  absorb(a, sizeof a);
  absorb(b, sizeof b);
  return print_digest();
}
