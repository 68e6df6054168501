// Causal multi-head attention scores scale*Q*K^T with Q and K laid out
// [batch][token][head][dim].
#include "../harness.h"
#include <math.h>

__attribute__((noinline)) void
kernel_attention_scores(float *scores, const float *Q, const float *K, int B,
                        int T, int heads, int dim) {
  float scale = 1.0f / sqrtf((float)dim);
  int C = heads * dim;
  for (int b = 0; b < B; b++)
    for (int h = 0; h < heads; h++)
      for (int t = 0; t < T; t++) {
        const float *q = Q + b * T * C + t * C + h * dim;
        float *row = scores + b * heads * T * T + h * T * T + t * T;
        for (int u = 0; u <= t; u++) {
          const float *k = K + b * T * C + u * C + h * dim;
          float dot = 0.0f;
          for (int d = 0; d < dim; d++)
            dot += q[d] * k[d];
          row[u] = dot * scale;
        }
        for (int u = t + 1; u < T; u++)
          row[u] = -INFINITY;
      }
}

int main(int argc, char **argv) {
  int T = size_argument(argc, argv, 900);
  int B = 2, heads = 8, dim = T / 10 + 6;
  size_t in_len = (size_t)B * T * heads * dim,
         out_len = (size_t)B * heads * T * T;
  float *Q = random_floats(in_len), *K = random_floats(in_len),
        *scores = ALLOC(float, out_len);
  RESULT(scores, out_len);
  while (next_run())
    kernel_attention_scores(scores, Q, K, B, T, heads, dim);
  return report();
}
