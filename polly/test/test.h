// What execution tests share, beyond the benchmarks' deterministic input.
#ifndef POLLY_TEST_TEST_H
#define POLLY_TEST_TEST_H

#include "../benchmarks/harness.h"
#include <sys/mman.h>

// Hides a value from the optimizer, so that it is known only at run time.
static inline int64_t opaque(int64_t value) {
  volatile int64_t hidden = value;
  return hidden;
}

// Zeroed memory, just beyond which any access faults.
static inline void *before_guard_page(size_t bytes) {
  size_t size = (bytes + 4095) / 4096 * 4096;
  char *start = (char *)mmap(0, size + (1 << 20), PROT_NONE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(start, size, PROT_READ | PROT_WRITE);
  return start + size - bytes;
}

static inline void print_hash(const char *label, const void *data,
                              size_t bytes) {
  printf("%s %016" PRIx64 "\n", label, hash_bytes(HASH_INIT, data, bytes));
}

#define PRINT_HASH(data, count)                                                \
  print_hash(#data, data, (size_t)(count) * sizeof *(data))

#endif
