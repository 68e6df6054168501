// A size that is loaded only for marked rows may be loaded ahead of the nest if
// the program has read it, but not once a call may have unmapped it.
#include "../test.h"
#include <sys/mman.h>

#define ADD_MARKED_ROWS                                                        \
  for (int i = 0; i < rows; i++)                                               \
    if (marks[i])                                                              \
      for (int j = 0; j < *size; j++)                                          \
        sums[i] += table[j * rows + i];

KERNEL void seen(int rows, const int *size, const float *marks,
                 const double *table, double *sums) {
  if (*size == 3)
    return;
  ADD_MARKED_ROWS
}

KERNEL void unmapped(int rows, int *size, const float *marks,
                     const double *table, double *sums) {
  if (*size == 3)
    return;
  munmap(size, sizeof *size);
  ADD_MARKED_ROWS
}

int main(void) {
  enum { N = 90 };
  int *size = mmap(NULL, sizeof *size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  float *marks = ALLOC(float, N), *none = ALLOC(float, N);
  double *table = random_doubles(N * N), *sums = random_doubles(N);
  for (int i = 0; i < N; i++)
    marks[i] = i % 5;
  static const int sizes[] = {0, 1, 3, 17, N};
  for (int trial = 0; trial < 5; trial++) {
    *size = sizes[trial];
    seen(opaque(N - trial), size, marks, table, sums);
    PRINT_HASH(sums, N);
  }
  unmapped(opaque(N), size, none, table, sums);
  PRINT_HASH(sums, N);
}
