// Memory between inaccessible pages, for arrays and the optimizer's scratch.
#ifndef POLLY_TEST_FUZZ_MEMORY_H
#define POLLY_TEST_FUZZ_MEMORY_H

#include "fuzz_trial.h"

// Wide enough that a pointer to element zero stays inside the mapping.
enum { MARGIN_BYTES = 1 << 26 };

// Returns `bytes` that start or end at an inaccessible page.
static char *map_guarded(Pages *pages, size_t bytes, bool at_end) {
  size_t page = sysconf(_SC_PAGESIZE);
  pages->bytes = (bytes + page - 1) / page * page;
  char *mapping = (char *)mmap(NULL, pages->bytes + 2 * MARGIN_BYTES, PROT_NONE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED ||
      (bytes && mprotect(mapping + MARGIN_BYTES, pages->bytes,
                         PROT_READ | PROT_WRITE))) {
    perror("cannot map an array");
    exit(1);
  }
  pages->start = mapping + MARGIN_BYTES;
  return pages->start + at_end * (pages->bytes - bytes);
}

static void unmap(Pages pages) {
  if (pages.start)
    munmap(pages.start - MARGIN_BYTES, pages.bytes + 2 * MARGIN_BYTES);
}

// A table of which only some pages are accessible.
static Pages holes;

static void *map_holes(void) { return map_guarded(&holes, 0, false); }
static void unmap_holes(void) { unmap(holes); }

static void fill_hole(void *entry) {
  size_t page = sysconf(_SC_PAGESIZE);
  mprotect((char *)entry - (uintptr_t)entry % page, page,
           PROT_READ | PROT_WRITE);
}

static void insist(bool condition, const char *complaint) {
  if (!condition) {
    printf("%s, ", complaint);
    exit(1);
  }
}

// The linker sends only the program's own calls here, and its source has none.
C_LINKAGE void *__wrap_malloc(size_t bytes) {
  insist(false, "the nest called malloc");
  return NULL;
}

static int live_blocks;

#ifndef REAL_SCRATCH
// These replace the compiler's weak definitions. The scratch is full of junk,
// and starts or ends at an inaccessible page.
C_LINKAGE void *__polly_claim_scratch(size_t bytes, void **ticket) {
  insist(bytes % 64 == 0, "the scratch is no multiple of 64 bytes");
  if (trial.out_of_memory)
    return NULL;
  Pages own, *record = (Pages *)map_guarded(&own, 2 * sizeof own, false);
  record[0] = own;
  char *block = map_guarded(&record[1], bytes, trial.seed % 4);
  *ticket = record;
  __atomic_fetch_add(&live_blocks, 1, __ATOMIC_RELAXED);
  return memset(block, 0x5a, bytes);
}

// The record goes too, so a second release faults.
C_LINKAGE void __polly_release_scratch(void **ticket) {
  Pages *record = (Pages *)*ticket;
  unmap(record[1]);
  unmap(record[0]);
  __atomic_fetch_sub(&live_blocks, 1, __ATOMIC_RELAXED);
}
#endif

#endif
