// Lloyd's k-means: nearest centre by a distance helper, sums gathered in the
// same pass, until no label changes.
#include "../harness.h"
#include <float.h>
#include <string.h>

static float dist2(const float *a, const float *b, int d) {
  float s = 0;
  for (int i = 0; i < d; i++)
    s += (a[i] - b[i]) * (a[i] - b[i]);
  return s;
}

__attribute__((noinline)) void kernel_kmeans(int n, int d, int k, int maxit,
                                             const float *x, float *c,
                                             int *label) {
  float *sum = malloc(sizeof(float) * k * d);
  int *count = malloc(sizeof(int) * k), changed, it = 0;
  do {
    changed = 0;
    memset(sum, 0, sizeof(float) * k * d);
    memset(count, 0, sizeof(int) * k);
    for (int p = 0; p < n; p++) {
      int best = 0;
      float least = FLT_MAX;
      for (int j = 0; j < k; j++) {
        float e = dist2(x + p * d, c + j * d, d);
        if (e < least) {
          least = e;
          best = j;
        }
      }
      if (label[p] != best) {
        label[p] = best;
        changed++;
      }
      count[best]++;
      for (int i = 0; i < d; i++)
        sum[best * d + i] += x[p * d + i];
    }
    for (int j = 0; j < k; j++)
      if (count[j])
        for (int i = 0; i < d; i++)
          c[j * d + i] = sum[j * d + i] / count[j];
  } while (changed && ++it < maxit);
  free(sum);
  free(count);
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 30000), d = 48, k = 64;
  float *x = random_floats((size_t)n * d), *c = random_floats(k * d);
  int *label = ALLOC(int, n);
  RESULT(label, n);
  RESULT(c, k * d);
  while (next_run())
    kernel_kmeans(n, d, k, 10, x, c, label);
  return report();
}
