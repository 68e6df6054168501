// Causal multi-head attention on interleaved heads, with a softmax by expf in
// one scratch row.
#include "../harness.h"
#include <math.h>

static void softmax(float *x, int n) {
  float top = x[0], total = 0.0f;
  for (int i = 1; i < n; i++)
    if (x[i] > top)
      top = x[i];
  for (int i = 0; i < n; i++) {
    x[i] = expf(x[i] - top);
    total += x[i];
  }
  for (int i = 0; i < n; i++)
    x[i] /= total;
}

__attribute__((noinline)) void kernel_attention(int T, int heads, int hd,
                                                const float *Q, const float *K,
                                                const float *V, float *row,
                                                float *out) {
  int dim = heads * hd;
  float scale = 1.0f / sqrtf((float)hd);
  for (int h = 0; h < heads; h++)
    for (int t = 0; t < T; t++) {
      const float *q = Q + t * dim + h * hd;
      for (int s = 0; s <= t; s++) {
        const float *k = K + s * dim + h * hd;
        float dot = 0.0f;
        for (int i = 0; i < hd; i++)
          dot += q[i] * k[i];
        row[s] = dot * scale;
      }
      softmax(row, t + 1);
      float *o = out + t * dim + h * hd;
      for (int i = 0; i < hd; i++)
        o[i] = 0.0f;
      for (int s = 0; s <= t; s++)
        for (int i = 0; i < hd; i++)
          o[i] += row[s] * V[s * dim + h * hd + i];
    }
}

int main(int argc, char **argv) {
  int T = size_argument(argc, argv, 1024), heads = 12, hd = 64;
  size_t len = (size_t)T * heads * hd;
  float *Q = random_floats(len), *K = random_floats(len),
        *V = random_floats(len);
  float *row = ALLOC(float, T), *out = ALLOC(float, len);
  RESULT(row, T);
  RESULT(out, len);
  while (next_run())
    kernel_attention(T, heads, hd, Q, K, V, row, out);
  return report();
}
