// Multiplies matrices of the given size, then prints how many threads exist.
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) void product(int n, double *C, const double *A) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * A[k * n + j];
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]);
#pragma omp parallel num_threads(2)
  product(n, calloc(n * n, sizeof(double)), calloc(n * n, sizeof(double)));
  glob_t tasks;
  glob("/proc/self/task/*", 0, NULL, &tasks);
  printf("%zu threads\n", tasks.gl_pathc);
}
