// Local alignment of two sequences with affine gaps, in rolling rows.
#include "../harness.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))

__attribute__((noinline)) int kernel_align(int n, int m, const char *a,
                                           const char *b, int *H, int *F) {
  int best = 0;
  for (int i = 1; i <= n; i++) {
    int diag = 0, e = 0;
    for (int j = 1; j <= m; j++) {
      e = MAX(e - 1, H[j - 1] - 4);
      F[j] = MAX(F[j] - 1, H[j] - 4);
      int h = diag + (a[i - 1] == b[j - 1] ? 2 : -3);
      h = MAX(MAX(h, 0), MAX(e, F[j]));
      diag = H[j];
      H[j] = h;
      best = MAX(best, h);
    }
  }
  return best;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 10000);
  char *a = ALLOC(char, n), *b = ALLOC(char, n);
  int *H = ALLOC_RESULT(int, n + 1), *F = ALLOC_RESULT(int, n + 1),
      *best = ALLOC_RESULT(int, 1);
  for (int i = 0; i < n; i++) {
    a[i] = "ACGT"[rand_int(0, 3)];
    b[i] = "ACGT"[rand_int(0, 3)];
  }
  while (next_run())
    *best = kernel_align(n, n, a, b, H, F);
  return report();
}
