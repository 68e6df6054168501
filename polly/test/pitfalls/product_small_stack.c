// A matrix product on a thread with a 256 KiB stack: packing buffers must not
// overflow it.
#include "digest.h"
#include <pthread.h>

enum { N = 150 };
static double a[N * N], b[N * N], c[N * N];

__attribute__((noinline)) static void multiply(int n, double out[restrict n][n],
                                               double left[restrict n][n],
                                               double right[restrict n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        out[i][j] += left[i][k] * right[k][j];
}

static void *worker(void *unused) {
  multiply(opaque(N), (void *)c, (void *)a, (void *)b);
  return unused;
}

int main(void) {
  for (int i = 0; i < N * N; i++) {
    a[i] = i % 11 - 5;
    b[i] = i % 7 - 3;
  }
  pthread_attr_t attr;
  pthread_t thread;
  if (pthread_attr_init(&attr) ||
      pthread_attr_setstacksize(&attr, 256 * 1024) ||
      pthread_create(&thread, &attr, worker, NULL) ||
      pthread_join(thread, NULL))
    return 1;
  pthread_attr_destroy(&attr);
  absorb(c, sizeof c);
  return print_digest();
}
