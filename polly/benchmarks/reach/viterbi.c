// Viterbi decoding of a hidden Markov model, with back pointers.
#include "../harness.h"

__attribute__((noinline)) void kernel_viterbi(int T, int S, int symbols,
                                              const float *trans,
                                              const float *emit, const int *obs,
                                              float *score, int *back) {
  for (int t = 1; t < T; t++)
    for (int s = 0; s < S; s++) {
      float top = -INFINITY;
      int from = 0;
      for (int p = 0; p < S; p++) {
        float v = score[(t - 1) * S + p] + trans[p * S + s];
        if (v > top) {
          top = v;
          from = p;
        }
      }
      score[t * S + s] = top + emit[s * symbols + obs[t]];
      back[t * S + s] = from;
    }
}

int main(int argc, char **argv) {
  int T = size_argument(argc, argv, 5001), S = 200;
  int *obs = ALLOC(int, T), *back = ALLOC_RESULT(int, (size_t)T *S);
  float *trans = random_floats(S * S), *emit = random_floats(S * 20),
        *score = ALLOC_RESULT(float, (size_t)T *S);
  for (int t = 0; t < T; t++)
    obs[t] = rand_int(0, 19);
  while (next_run())
    kernel_viterbi(T, S, 20, trans, emit, obs, score, back);
  return report();
}
