// The explicit heat equation in a cube of constant size, with the time level as
// an index.
#include "../harness.h"

#ifndef SIZE
#define SIZE 170
#endif
enum { N = SIZE + 2, STEPS = SIZE / 4 + 3 };

KERNEL void kernel(double r, double u[2][N][N][N]) {
  for (int t = 0; t < STEPS; t++) {
    int old = t % 2, new = 1 - old;
    for (int z = 1; z < N - 1; z++)
      for (int y = 1; y < N - 1; y++)
        for (int x = 1; x < N - 1; x++) {
          double around = u[old][z - 1][y][x] + u[old][z + 1][y][x] +
                          u[old][z][y - 1][x] + u[old][z][y + 1][x] +
                          u[old][z][y][x - 1] + u[old][z][y][x + 1];
          u[new][z][y][x] = (1 - 6 * r) * u[old][z][y][x] + r * around;
        }
  }
}

int main(int argc, char **argv) {
  refuse_size_argument(argc);
  void *u = result_matrix(2 * N, N * N);
  double r = 0.1 + 0.01 * rand_double();
  while (next_run())
    kernel(r, u);
  return report();
}
