// Run time: a 3x3 nest called very often, where guards, tiling or starting
// threads cost more than the work.
#include "digest.h"

__attribute__((noinline)) static void blend(int n, unsigned out[n][n],
                                            unsigned in[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[i][j] = out[i][j] * 3 + in[j][i];
}

int main(void) {
  unsigned a[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}},
           b[3][3] = {{9}, {0, 5}, {2, 0, 1}};
  int n = opaque(3);
  for (int call = 0; call < 500000; call++) {
    blend(n, a, b);
    blend(n, b, a);
    a[0][1] += call;
  }
  absorb(a, sizeof a);
  absorb(b, sizeof b);
  return print_digest();
}
