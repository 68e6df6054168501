// When there is no memory for packing, the original loops run. No scratch is
// leaked, and the failure leaves errno alone.
//
// FLAGS: -Wl,--wrap=malloc -Wl,--wrap=free
// EXPECT-RUNS: fast memory
// VARIANT: result
// VARIANT: errno -DPRINT_ERRNO
#include "../test.h"
#include <errno.h>

static volatile int allocations_left = INT32_MAX, live_blocks;

void *__real_malloc(size_t bytes);
void __real_free(void *block);

void *__wrap_malloc(size_t bytes) {
  if (allocations_left == 0) {
    errno = ENOMEM;
    return NULL;
  }
  allocations_left--;
  live_blocks++;
  return __real_malloc(bytes);
}

void __wrap_free(void *block) {
  live_blocks -= block != NULL;
  __real_free(block);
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
  volatile int *error = &errno;
  for (int allowed = 0; allowed < 4; allowed++) {
    allocations_left = allowed;
    live_blocks = *error = 0;
    multiply(n, A, B, C);
#ifdef PRINT_ERRNO
    printf("errno %d, ", *error);
#endif
    printf("%d allowed, %d leaked: ", allowed, live_blocks);
    PRINT_HASH(C, n * n);
  }
}
