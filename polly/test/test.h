// What execution tests share, beyond the benchmarks' deterministic input.
#ifndef POLLY_TEST_TEST_H
#define POLLY_TEST_TEST_H

#include "../benchmarks/harness.h"

// Hides a value from the optimizer, so that it is known only at run time.
static inline int64_t opaque(int64_t value) {
  volatile int64_t hidden = value;
  return hidden;
}

static inline void print_hash(const char *label, const void *data,
                              size_t bytes) {
  printf("%s %016" PRIx64 "\n", label, hash_bytes(HASH_INIT, data, bytes));
}

#define PRINT_HASH(data, count)                                                \
  print_hash(#data, data, (size_t)(count) * sizeof *(data))

#endif
