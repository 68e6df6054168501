// Buffers that change places in memory, for odd and even numbers of steps, with
// unequal sizes, and with a vector that is swapped with itself.
//
// SIZES: 0 1 3 7 37
// VARIANT: references -DBODY=REFERENCES
// VARIANT: local -DBODY=LOCAL
// VARIANT: three -DBODY=THREE
// VARIANT: copied -DBODY=COPIED
#include "test.h"
#include <algorithm>
#include <vector>

#define REFERENCES 0
#define LOCAL 1
#define THREE 2
#define COPIED 3

using Grid = std::vector<double>;

KERNEL void diffuse(int steps, int n, Grid &u, Grid &spare, Grid &old) {
#if BODY == LOCAL
  Grid v = spare;
#else
  Grid &v = spare;
#endif
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        v[i * n + j] = (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                        u[i * n + j - 1] + u[i * n + j + 1]) /
                           4
#if BODY == THREE
                       - old[i * n + j];
    old.swap(u);
#else
            ;
#endif
#if BODY == COPIED
    std::copy(v.begin(), v.end(), u.begin());
#else
    u.swap(v);
#endif
  }
}

static Grid random_grid(size_t size) {
  double *cells = random_doubles(size);
  return Grid(cells, cells + size);
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  for (int steps : {0, 1, 2, 3, 7, 32})
    for (int trial = 0; trial < 3; trial++) {
      Grid u = random_grid(n * n + (trial == 1 ? 5 : 0)),
           v = random_grid(n * n + (trial == 1 ? 3 : 0)),
           old = random_grid(n * n);
      diffuse(steps, n, u, trial == 2 ? u : v, old);
      for (Grid *grid : {&u, &v, &old})
        PRINT_HASH(grid->data(), grid->size());
    }
}
