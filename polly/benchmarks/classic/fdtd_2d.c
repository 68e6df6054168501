// Yee's scheme for transverse magnetic waves in a conducting box.
#include "../harness.h"

KERNEL void kernel(int steps, int nx, int ny, double courant, double Ez[nx][ny],
                   double Hx[nx][ny], double Hy[nx][ny]) {
  for (int t = 0; t < steps; t++) {
    for (int x = 0; x < nx; x++)
      for (int y = 0; y < ny - 1; y++)
        Hx[x][y] -= courant * (Ez[x][y + 1] - Ez[x][y]);
    for (int x = 0; x < nx - 1; x++)
      for (int y = 0; y < ny; y++)
        Hy[x][y] += courant * (Ez[x + 1][y] - Ez[x][y]);
    for (int x = 1; x < nx - 1; x++)
      for (int y = 1; y < ny - 1; y++)
        Ez[x][y] +=
            courant * ((Hy[x][y] - Hy[x - 1][y]) - (Hx[x][y] - Hx[x][y - 1]));
  }
}

int main(int argc, char **argv) {
  int nx = size_argument(argc, argv, 1700), ny = nx + nx / 9,
      steps = nx / 40 + 5;
  void *Ez = result_matrix(nx, ny), *Hx = result_matrix(nx, ny),
       *Hy = result_matrix(nx, ny);
  while (next_run())
    kernel(steps, nx, ny, 0.6, Ez, Hx, Hy);
  return report();
}
