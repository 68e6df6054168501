// A sum that exists for some columns only is not read from the cells of the
// others.
#include "test.h"
#include <sys/mman.h>
static inline void *before_guard_page(size_t bytes) {
  size_t size = (bytes + 4095) / 4096 * 4096;
  char *start = (char *)mmap(0, size + (1 << 20), PROT_NONE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(start, size, PROT_READ | PROT_WRITE);
  return start + size - bytes;
}

KERNEL void kernel(int n, int m, double *restrict A, double *restrict Short,
                   double *restrict Long) {
  for (int j = 0; j < n; j++) {
    double sum = 0;
    if (j < m)
      for (int i = 0; i < n; i++)
        sum += A[i * n + j];
    Long[j] = Long[j] * sum + Long[j] / 3;
    if (j < m)
      Short[j] = sum;
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 600), m = n / 2;
  double *A = random_matrix(n, n), *Long = random_matrix(1, n);
  double *Short = before_guard_page(m * sizeof(double));
  kernel(opaque(n), opaque(m), A, Short, Long);
  PRINT_HASH(Short, m);
  PRINT_HASH(Long, n);
}
