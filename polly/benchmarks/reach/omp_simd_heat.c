// Heat equation with parallel for on the rows and omp simd on the columns,
// buffers swapped.
//
// FLAGS: -fopenmp
// NATIVE-ONLY: the cross toolchains have no OpenMP runtime
#include "../harness.h"

__attribute__((noinline)) double *kernel_heat(int steps, int ny, int nx,
                                              double r, double *u, double *v) {
  for (int t = 0; t < steps; t++) {
#pragma omp parallel for
    for (int j = 1; j < ny - 1; j++) {
#pragma omp simd
      for (int i = 1; i < nx - 1; i++)
        v[j * nx + i] =
            u[j * nx + i] +
            r * (u[j * nx + i - 1] + u[j * nx + i + 1] + u[(j - 1) * nx + i] +
                 u[(j + 1) * nx + i] - 4.0 * u[j * nx + i]);
    }
    double *w = u;
    u = v;
    v = w;
  }
  return u;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 3000);
  size_t len = (size_t)n * n;
  double *u = random_doubles(len), *v = ALLOC(double, len);
  RESULT(u, len);
  RESULT(v, len);
  while (next_run())
    kernel_heat(60, n, n, 0.2, u, v);
  return report();
}
