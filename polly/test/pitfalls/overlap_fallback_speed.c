// Run time: arguments overlap harmlessly, so an alias check fails and the
// original loop must stay fast.
#include "digest.h"

enum { N = 128 };
static unsigned sheet[N][2 * N];

__attribute__((noinline)) static void
combine(int n, int m, unsigned (*out)[2 * N], unsigned (*in)[2 * N]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      out[i][j] += in[i][j] ^ (in[i][j] >> 3);
}

__attribute__((noinline)) static void combine_flat(int n, int m, unsigned *out,
                                                   const unsigned *in) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      out[i * 2 * N + j] += in[i * 2 * N + j] ^ (in[i * 2 * N + j] >> 3);
}

int main(void) {
  unsigned *flat = malloc(sizeof sheet);
  if (!flat)
    return 1;
  for (int i = 0; i < 2 * N * N; i++)
    flat[i] = sheet[i / (2 * N)][i % (2 * N)] = i * 2654435761u;
  // A true dependence between rows.
  combine(opaque(N - 1), opaque(2 * N), sheet + 1, sheet);
  // The left and right halves of one image: their address ranges interleave but
  // never meet.
  for (int pass = 0; pass < 4000; pass++)
    combine_flat(opaque(N), opaque(N), flat + (pass & 1) * N,
                 flat + (~pass & 1) * N);
  absorb(sheet, sizeof sheet);
  absorb(flat, sizeof sheet);
  free(flat);
  return print_digest();
}
