// All-pairs shortest paths by the Floyd-Warshall recurrence.
#include "../harness.h"

static inline int min(int a, int b) { return a < b ? a : b; }

KERNEL void kernel(int n, int distance[n][n]) {
  for (int via = 0; via < n; via++)
    for (int from = 0; from < n; from++)
      for (int to = 0; to < n; to++)
        distance[from][to] =
            min(distance[from][to], distance[from][via] + distance[via][to]);
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 900);
  int *distance = ALLOC_RESULT(int, (size_t)n *n);
  for (size_t i = 0; i < (size_t)n * n; i++)
    distance[i] = rand_int(1, 100000);
  while (next_run())
    kernel(n, (void *)distance);
  return report();
}
