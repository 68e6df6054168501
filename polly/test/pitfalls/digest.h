// One hash over all that a program has computed.
#ifndef POLLY_TEST_PITFALLS_DIGEST_H
#define POLLY_TEST_PITFALLS_DIGEST_H

#include "test.h"

static uint64_t digest = HASH_INIT;

static void absorb(const void *data, size_t size) {
  digest = hash_bytes(digest, data, size);
}

static int print_digest(void) {
  printf("%016" PRIx64 "\n", digest);
  return 0;
}

#endif
