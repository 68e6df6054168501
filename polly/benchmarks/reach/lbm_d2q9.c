// Lattice-Boltzmann D2Q9 on a torus: moments, collision and streaming as three
// functions, neighbours by % nx.
//
// SIZES: 0 1 2 7 37
#include "../harness.h"

static const int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1},
                 cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const float wt[9] = {4.f / 9,  1.f / 9,  1.f / 9,  1.f / 9, 1.f / 9,
                            1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};
typedef struct {
  int nx, ny;
  float omega, *f, *g, *rho, *ux, *uy;
} Lattice;
#define AT(q, y, x) (((q) * L->ny + (y)) * L->nx + (x))

void moments(Lattice *L) {
  for (int y = 0; y < L->ny; y++)
    for (int x = 0; x < L->nx; x++) {
      float r = 0, u = 0, v = 0;
      for (int q = 0; q < 9; q++) {
        float f = L->f[AT(q, y, x)];
        r += f;
        u += cx[q] * f;
        v += cy[q] * f;
      }
      L->rho[y * L->nx + x] = r;
      L->ux[y * L->nx + x] = u / r;
      L->uy[y * L->nx + x] = v / r;
    }
}

void collide(Lattice *L) {
  for (int y = 0; y < L->ny; y++)
    for (int x = 0; x < L->nx; x++) {
      float r = L->rho[y * L->nx + x], u = L->ux[y * L->nx + x],
            v = L->uy[y * L->nx + x];
      for (int q = 0; q < 9; q++) {
        float cu = 3.0f * (cx[q] * u + cy[q] * v);
        float eq =
            wt[q] * r * (1.0f + cu + 0.5f * cu * cu - 1.5f * (u * u + v * v));
        L->g[AT(q, y, x)] =
            L->f[AT(q, y, x)] + L->omega * (eq - L->f[AT(q, y, x)]);
      }
    }
}

void stream(Lattice *L) {
  for (int y = 0; y < L->ny; y++)
    for (int x = 0; x < L->nx; x++)
      for (int q = 0; q < 9; q++)
        L->f[AT(q, (y + cy[q] + L->ny) % L->ny, (x + cx[q] + L->nx) % L->nx)] =
            L->g[AT(q, y, x)];
}

__attribute__((noinline)) void kernel_lbm(Lattice *L, int steps) {
  for (int t = 0; t < steps; t++) {
    moments(L);
    collide(L);
    stream(L);
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 600);
  size_t c = (size_t)n * n;
  Lattice L = {n,
               n,
               1.2f,
               ALLOC(float, 9 * c),
               ALLOC(float, 9 * c),
               ALLOC(float, c),
               ALLOC(float, c),
               ALLOC(float, c)};
  for (size_t i = 0; i < 9 * c; i++)
    L.f[i] = wt[i / c] * (1.0f + 0.01f * rand_float());
  RESULT(L.f, 9 * c);
  while (next_run())
    kernel_lbm(&L, 40);
  return report();
}
