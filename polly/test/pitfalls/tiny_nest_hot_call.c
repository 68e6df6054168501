// Run time: a 3x3 nest called very often, where guards, tiling or starting
// threads cost more than the work.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t digest = 14695981039346656037u;
static void absorb(const void *data, size_t size) {
  const unsigned char *p = (const unsigned char *)data;
  while (size--)
    digest = (digest ^ *p++) * 1099511628211u;
}
// Hides a value from the optimizer, so that it is known only at run time.
static int64_t opaque(int64_t v) {
  volatile int64_t hidden = v;
  return hidden;
}
static int report(void) {
  printf("%016llx\n", (unsigned long long)digest);
  return 0;
}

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
  return report();
}
