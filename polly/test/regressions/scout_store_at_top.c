// A store at the top of an inner loop runs once more than its body, and
// changes what decides on an event. The scout missed that last time.
//
// SIZES: 100
// NEVER-RUNS: a scout notes no store at the top of a loop
#include "../test.h"

static KERNEL void complain(int i, int j) { printf("%d %d\n", i, j); }

KERNEL void product(int n, int *marks, const double *A, double *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; marks[j] = i - 1, j < n; j++) {
      if (marks[n + j] < 0)
        complain(i, j);
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * A[k * n + j];
    }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 100), *marks = ALLOC(int, 2 * n);
  double *A = random_doubles(n * n), *C = random_doubles(n * n);
  product(n, marks, A, C);
  PRINT_HASH(C, n * n);
}
