// Updates that resemble reductions but read another or a possibly equal
// element, or expose partial sums.
#include "digest.h"

static unsigned acc[64], in[64][64], trace[64][64];

__attribute__((noinline)) static void neighbours(int n, int m) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      acc[0] = acc[1] + in[i][j];
      acc[1] = acc[0] + j;
    }
}

__attribute__((noinline)) static void maybe_same(int n, int m, int to,
                                                 int from) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      acc[to] += acc[from] + in[i][j];
}

__attribute__((noinline)) static void partial_sums(int n, int m) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      trace[i][j] = acc[2] += in[i][j];
}

__attribute__((noinline)) static void two_operators(int n, int m) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      acc[3] += in[i][j];
      acc[3] *= in[j][i] | 1;
    }
}

int main(void) {
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++)
      in[i][j] = (i * 64 + j) * 2654435761u >> 7;
  neighbours(opaque(63), opaque(50));
  maybe_same(opaque(63), opaque(50), opaque(7), opaque(1));
  maybe_same(opaque(63), opaque(50), opaque(9), opaque(9));
  partial_sums(opaque(64), opaque(57));
  two_operators(opaque(41), opaque(64));
  absorb(acc, sizeof acc);
  absorb(trace, sizeof trace);
  return print_digest();
}
