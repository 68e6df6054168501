// Lowering this tile once heaped up 65 divisions in one set, on which each of
// isl's operations took so long that its budget lasted for many minutes.
//
// FLAGS: -mllvm -polly-plan-seed=1460
#include "../test.h"

KERNEL void kernel(uint64_t n, uint64_t origin, double alpha, const float *A,
                   const double *B, double *D) {
  for (uint64_t raw_i = origin; raw_i < origin + n; raw_i++)
    for (uint64_t raw_j = origin + n; raw_j-- > origin;)
      for (uint64_t raw_k = origin; raw_k < origin + n; raw_k++)
        for (uint64_t raw_l = origin; raw_l < origin + n; raw_l++) {
          uint64_t i = raw_i - origin, j = raw_j - origin, k = raw_k - origin,
                   l = raw_l - origin;
          if ((j + l) % 2 == 0) {
            double *least = &D[(j * n + i) * n + k];
            double term = A[(l * n + j) * n + i] + alpha + B[l * n + k];
            *least = *least < term ? *least : term;
          }
        }
}

int main(void) {
  int n = opaque(13);
  double *D = random_doubles(n * n * n);
  kernel(n, opaque(5), 0.5, random_floats(n * n * n), random_doubles(n * n), D);
  PRINT_HASH(D, n * n * n);
}
