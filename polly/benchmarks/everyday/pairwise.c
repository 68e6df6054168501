// k-means assignment step: label of, and Euclidean distance to, the nearest
// centroid of every point.
#include "../harness.h"
#include <float.h>
#include <math.h>

__attribute__((noinline)) void kernel_assign(const float *points,
                                             const float *centroids, int n,
                                             int k, int dim, int *label,
                                             float *distance) {
  for (int i = 0; i < n; i++) {
    float best = FLT_MAX;
    int best_c = 0;
    for (int c = 0; c < k; c++) {
      float d2 = 0.0f;
      for (int d = 0; d < dim; d++) {
        float diff = points[i * dim + d] - centroids[c * dim + d];
        d2 += diff * diff;
      }
      if (d2 < best) {
        best = d2;
        best_c = c;
      }
    }
    label[i] = best_c;
    distance[i] = sqrtf(best);
  }
}

int main(int argc, char **argv) {
  int k = size_argument(argc, argv, 230);
  int n = 120 * k + 1, dim = k / 3 + 2;
  float *points = random_floats((size_t)n * dim),
        *centroids = random_floats((size_t)k * dim);
  float *distance = ALLOC(float, n);
  int *label = ALLOC(int, n);
  RESULT(label, n);
  RESULT(distance, n);
  while (next_run())
    kernel_assign(points, centroids, n, k, dim, label, distance);
  return report();
}
