// Blocks of one matrix, at every distance from each other. Their ranges of
// bytes meet at most of these, and their cells at some.
//
// SIZES: 0 1 2 5 9
// EXPECT-RUNS: fast overlap
// VARIANT: product
// VARIANT: other_pitch -DOTHER_PITCH=1
// VARIANT: vector -DVECTOR
// VARIANT: boxes -DBOXES
#include "../test.h"

#ifndef OTHER_PITCH
#define OTHER_PITCH 0
#endif

KERNEL void update(long n, double *C, long ldc, const double *A, long lda,
                   const double *restrict B) {
#if defined(BOXES)
  for (long k = 0; k < n; k++)
    for (long j = 0; j < 2; j++)
      for (long i = 0; i < n; i++)
        C[(i * 4 + j) * ldc + k] += A[(i * 4 + j) * lda + k] * B[k];
#else
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n + 1; k++)
#ifdef VECTOR
        C[i * ldc + j] += A[k] * B[k * n + j];
#else
        C[i * ldc + j] += A[i * lda + k] * B[k * n + j];
#endif
#endif
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 5);
  double *B = ALLOC(double, (n + 1) * n);
  for (int i = 0; i < (n + 1) * n; i++)
    B[i] = rand_double() / (n + 1);
  // No room for both blocks, just enough, and more.
  for (int pitch = 2 * n; pitch <= 2 * n + 3; pitch++) {
    int reach = 4 * (n + 1) * (pitch + 1), count = 3 * reach;
    double *start = random_matrix(1, count), *arena = ALLOC(double, count);
    uint64_t hash = HASH_INIT;
    for (int distance = -reach; distance <= reach; distance++) {
      memcpy(arena, start, count * sizeof *arena);
      update(n, arena + reach, pitch, arena + reach + distance,
             pitch + OTHER_PITCH, B);
      hash = hash_bytes(hash, arena, count * sizeof *arena);
    }
    printf("pitch %d: %016" PRIx64 "\n", pitch, hash);
  }
}
