// When there is no memory for packing, the original loops run. Each claim is
// released.
//
// EXPECT-RUNS: fast memory
#include "../test.h"

static volatile int claims_left, live_blocks;

// These take the place of the weak definitions in the new code's object file.
void *claim(size_t bytes, void **ticket) __asm__("__polly_claim_scratch");
void release(void **ticket) __asm__("__polly_release_scratch");

void *claim(size_t bytes, void **ticket) {
  if (claims_left == 0)
    return NULL;
  claims_left--;
  live_blocks++;
  return *ticket = aligned_alloc(64, bytes);
}

void release(void **ticket) {
  live_blocks--;
  free(*ticket);
}

KERNEL void multiply(int n, const double *A, const double *B, double *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
}

int main(void) {
  int n = opaque(301);
  double *A = random_matrix(n, n), *B = random_matrix(n, n),
         *C = random_matrix(n, n);
  for (int allowed = 0; allowed < 3; allowed++) {
    claims_left = allowed;
    multiply(n, A, B, C);
    printf("%d allowed, %d leaked: ", allowed, live_blocks);
    PRINT_HASH(C, n * n);
  }
}
