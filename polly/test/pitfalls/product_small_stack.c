// A matrix product on a thread with a 256 KiB stack: packing buffers must not
// overflow it.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t digest = 14695981039346656037u;
static void absorb(const void *data, size_t size) {
  const unsigned char *p = (const unsigned char *)data;
  while (size--)
    digest = (digest ^ *p++) * 1099511628211u;
}
// Hides a value from the optimizer, so that it is known only at run time.
static int64_t opaque(int64_t v) {
  volatile int64_t hidden = v;
  return hidden;
}
static int report(void) {
  printf("%016llx\n", (unsigned long long)digest);
  return 0;
}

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
  return report();
}
