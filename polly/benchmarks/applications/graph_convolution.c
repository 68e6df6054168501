// Layers of a graph network. The gather over adjacency lists and the progress
// callback cannot be modelled; the product between them can.
#include "../harness.h"

KERNEL void kernel(int layers, int nodes, int width, const int *first_edge,
                   const int *neighbour, const float *weights, float *features,
                   float *gathered, void (*progress)(int)) {
  for (int layer = 0; layer < layers; layer++) {
    const float *w = weights + layer * width * width;
    for (int v = 0; v < nodes; v++) {
      for (int f = 0; f < width; f++)
        gathered[v * width + f] = features[v * width + f];
      for (int e = first_edge[v]; e < first_edge[v + 1]; e++)
        for (int f = 0; f < width; f++)
          gathered[v * width + f] += features[neighbour[e] * width + f];
    }
    for (int v = 0; v < nodes; v++)
      for (int o = 0; o < width; o++) {
        float sum = 0;
        for (int f = 0; f < width; f++)
          sum += gathered[v * width + f] * w[f * width + o];
        features[v * width + o] = fmaxf(sum, 0);
      }
    progress(layer);
  }
}

static volatile int last_layer;
static void note_progress(int layer) { last_layer = layer; }

int main(int argc, char **argv) {
  enum { LAYERS = 3, MAX_DEGREE = 6 };
  int width = size_argument(argc, argv, 180), nodes = 30 * width;
  int *first_edge = ALLOC(int, nodes + 1),
      *neighbour = ALLOC(int, MAX_DEGREE *nodes);
  for (int v = 0; v < nodes; v++)
    first_edge[v + 1] = first_edge[v] + rand_int(0, MAX_DEGREE);
  for (int e = 0; e < first_edge[nodes]; e++)
    neighbour[e] = rand_int(0, nodes - 1);
  size_t count = (size_t)nodes * width;
  float *weights = random_floats((size_t)LAYERS * width * width);
  float *features = random_floats(count),
        *gathered = ALLOC_RESULT(float, count);
  RESULT(features, count);
  while (next_run())
    kernel(LAYERS, nodes, width, first_edge, neighbour, weights, features,
           gathered, note_progress);
  return report();
}
