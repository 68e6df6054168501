// Explicit 2D heat equation on a flat grid, swapping the two buffer pointers
// after each time step.
#include "../harness.h"

__attribute__((noinline)) double *kernel_heat(double *u, double *unew, int nx,
                                              int ny, int steps, double r) {
  for (int t = 0; t < steps; t++) {
    for (int j = 1; j < ny - 1; j++)
      for (int i = 1; i < nx - 1; i++) {
        int p = j * nx + i;
        unew[p] = u[p] + r * (u[p - 1] + u[p + 1] + u[p - nx] + u[p + nx] -
                              4.0 * u[p]);
      }
    double *swap = u;
    u = unew;
    unew = swap;
  }
  return u;
}

int main(int argc, char **argv) {
  int nx = size_argument(argc, argv, 3000);
  int ny = nx + 3, steps = nx / 50 + 5;
  size_t len = (size_t)nx * ny;
  double *u = random_doubles(len), *unew = ALLOC(double, len);
  for (size_t i = 0; i < len; i++)
    unew[i] = u[i];
  RESULT(u, len);
  RESULT(unew, len);
  while (next_run())
    kernel_heat(u, unew, nx, ny, steps, 0.2);
  return report();
}
