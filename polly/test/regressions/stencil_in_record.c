// The subscripts of this array count units of four bytes, so neighbours lie two
// units but only one lane apart.
//
// SIZES: 0 1 2 37 101
#include "../test.h"

typedef struct {
  float weight;
  double cells[128];
} Line;

KERNEL void smooth(int steps, int n, Line *u, Line *v) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      v->cells[i] = u->weight * (u->cells[i - 1] + u->cells[i + 1]);
    for (int i = 1; i < n - 1; i++)
      u->cells[i] = v->weight * (v->cells[i - 1] + v->cells[i + 1]);
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 101);
  Line *lines = ALLOC(Line, 2);
  lines[0].weight = lines[1].weight = 0.5f;
  memcpy(lines[0].cells, random_doubles(128), sizeof lines[0].cells);
  smooth(opaque(5), n, lines, lines + 1);
  PRINT_HASH(lines, 2);
}
