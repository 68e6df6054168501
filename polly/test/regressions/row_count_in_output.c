// The guard does not read a table of rows by a size that the nest overwrites.
#include "test.h"
#include <sys/mman.h>
static inline void *before_guard_page(size_t bytes) {
  size_t size = (bytes + 4095) / 4096 * 4096;
  char *start = (char *)mmap(0, size + (1 << 20), PROT_NONE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(start, size, PROT_READ | PROT_WRITE);
  return start + size - bytes;
}

KERNEL void kernel(int *Count, int n, int **Rows, int *Sums) {
  for (int i = 0; i < *Count; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        Sums[j] = Sums[j] / 2 + Rows[i][k];
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 101);
  int **Rows = before_guard_page(sizeof(int *)), *Sums = ALLOC(int, n);
  Rows[0] = ALLOC(int, n);
  Sums[0] = 1000;
  kernel(Sums, opaque(n), Rows, Sums);
  PRINT_HASH(Sums, n);
}
