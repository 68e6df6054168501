// The cheapest route through one hub: a min-plus product with unsigned indices.
#include "../harness.h"

KERNEL void kernel(unsigned origins, unsigned hubs, unsigned targets,
                   const float *to_hub, const float *from_hub, float *cost) {
  for (unsigned o = 0; o < origins; ++o)
    for (unsigned t = 0; t < targets; ++t) {
      float cheapest = INFINITY;
      for (unsigned h = 0; h < hubs; ++h) {
        float total = to_hub[o * hubs + h] + from_hub[h * targets + t];
        if (total < cheapest)
          cheapest = total;
      }
      cost[o * targets + t] = cheapest;
    }
}

int main(int argc, char **argv) {
  size_t origins = size_argument(argc, argv, 830), hubs = origins - origins / 5,
         targets = origins + 3;
  float *to_hub = random_floats(origins * hubs),
        *from_hub = random_floats(hubs * targets);
  float *cost = ALLOC_RESULT(float, origins *targets);
  while (next_run())
    kernel(origins, hubs, targets, to_hub, from_hub, cost);
  return report();
}
