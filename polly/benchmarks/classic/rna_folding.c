// The most base pairs in each interval of an RNA strand, by dynamic
// programming.
#include "../harness.h"

static inline int max(int a, int b) { return a > b ? a : b; }

// Bases are numbered so that A and U, and C and G, differ in both bits.
KERNEL void kernel(int n, const uint8_t *base, int pairs[n][n]) {
  for (int first = n - 2; first >= 0; first--)
    for (int last = first + 1; last < n; last++) {
      int best = pairs[first + 1][last - 1] + ((base[first] ^ base[last]) == 3);
      for (int split = first; split < last; split++)
        best = max(best, pairs[first][split] + pairs[split + 1][last]);
      pairs[first][last] = best;
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 1500);
  uint8_t *base = random_bytes(n, 3);
  void *pairs = ALLOC_RESULT(int, (size_t)n *n);
  while (next_run())
    kernel(n, base, pairs);
  return report();
}
