// The program's operator new is inlined, and its operator delete is not. Both
// count the blocks.
//
// EXPECT-RUNS: fast
#include <cstdio>
#include <cstdlib>
#include <new>
#include <vector>
long live;
void *operator new(size_t size) {
  void *p = malloc(size);
  if (!p)
    throw std::bad_alloc();
  ++live;
  return p;
}
void operator delete(void *p) noexcept {
  --live;
  free(p);
}
__attribute__((noinline)) void multiply(int n, const float *A, const float *B,
                                        float *C) {
  for (int j = 0; j < n; j++) {
    std::vector<float> t(n);
    for (int k = 0; k < n; k++)
      t[k] = B[k * n + j];
    for (int i = 0; i < n; i++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * t[k];
  }
}
int main(int argc, char **) {
  int n = 100 + argc;
  float *A = (float *)calloc(4, n * n), *C = (float *)calloc(4, n * n);
  multiply(n, A, A, C);
  printf("live blocks: %ld\n", live);
}
