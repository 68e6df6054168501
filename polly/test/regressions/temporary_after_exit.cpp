// The block of the last iteration is read on the way to exit().
//
// EXPECT-RUNS: fast
#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int argc, char **) {
  int n = 100 + argc;
  std::vector<float> A(n * n, 1), B(n * n, 2), C(n * n);
  float *t;
  int j = 0;
  do {
    t = new float[n];
    for (int k = 0; k < n; k++)
      t[k] = B[k * n + j];
    for (int i = 0; i < n; i++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * t[k];
  } while (++j < n);
  printf("%g %g\n", C[0], t[0]);
  exit(0);
}
