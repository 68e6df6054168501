// The run-time half of utils/tool fuzz.
//
// A trial first runs a probe: the nest's loops in 64-bit arithmetic, without
// its data. The probe finds the elements that each array needs, and vetoes
// sizes that would be undefined. The arrays are then mapped just that large,
// between inaccessible pages, and the nest itself runs.
#ifndef POLLY_TEST_FUZZ_RUNTIME_H
#define POLLY_TEST_FUZZ_RUNTIME_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <errno.h>
#include <fenv.h>
#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef OWN_LIBRARY
#include "fuzz_own_library.h"
#else
#include <math.h>
#include <stdlib.h>
static const uint64_t own_calls = 0;
#endif

#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE
#endif

// Helpers of the nests, there to be inlined.

// At -O0 inlined functions would not share their stack slots.
#ifdef __OPTIMIZE__
#define INLINED __attribute__((always_inline)) static inline
#else
#define INLINED static
#endif

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static inline int clamp(int x, int low, int high) {
  return x < low ? low : x > high ? high : x;
}

static inline int32_t to_integer(double x) {
  return x > -1e6 && x < 1e6 ? (int32_t)(x * 1000) : 0;
}

static inline int classify(uint32_t x) {
  switch (x & 7) {
  case 0:
  case 5:
    return x >> 20;
  case 1:
    return x % 9;
  case 3:
    return -(int)(x & 0xff);
  default:
    return 1;
  }
}

// How often a caller's loop repeats a nest.
int passes = 2;

// A table that the compiler cannot take for constant.
uint8_t shades[256];
__attribute__((noinline)) static int shade(uint32_t x) {
  return shades[x % 251];
}

// These stay calls, and may set errno.
__attribute__((noinline)) static double squash(double x) {
  return x > 1 ? sqrt(2 - x) : x / 3;
}
__attribute__((noinline)) static float squashf(float x) { return squash(x); }

typedef struct {
  float re, im;
} pair_float;
typedef struct {
  double re, im;
} pair_double;

// What iterators run along. No counter comes near its ends.
static double ruler[2048];
#define RULER (ruler + 1024)

#ifdef __NO_MATH_ERRNO__
#define MATH_ERRNO 0
#else
#define MATH_ERRNO errno
#endif

#ifdef __cplusplus
#pragma clang diagnostic ignored "-Wc++11-narrowing"

[[noreturn]] __attribute__((noinline)) static void out_of_range() { throw 2; }

// As std::vector is laid out, but over the memory that a trial provides.
template <typename T> struct Vector {
  T *first, *last, *limit;
  T &operator[](ptrdiff_t i) { return first[i]; }
  size_t size() const { return last - first; }
  T &at(size_t i) {
    if (i >= size())
      out_of_range();
    return first[i];
  }
};

template <typename T, typename Index> struct Matrix {
  using Wide = decltype(+Index());
  T *cells;
  Index pitch;
  T &operator()(Wide row, Wide column) { return cells[row * pitch + column]; }
};

struct Untyped {
  void *pointer;
  template <typename T> operator T *() const { return (T *)pointer; }
};

#define UNTYPED(pointer) (Untyped{pointer})
#define CALL(call)                                                             \
  try {                                                                        \
    call;                                                                      \
  } catch (int) {                                                              \
    printf("threw, ");                                                         \
  }
enum { WORDS_PER_ROW = 3 };
#else
#define UNTYPED(pointer) ((void *)(pointer))
#define CALL(call) call
enum { WORDS_PER_ROW = 1 };
#endif

// The rest is the oracle, which must not depend on the optimizer.
#pragma clang optimize off

typedef enum { EXACT, PADDED, SHORT, ZERO, NEGATIVE } Pitch;
typedef enum { AT_ZERO, AT_BOTTOM, AT_MIDDLE, AT_TOP } Origin;
typedef enum { INTEGERS, BOOLS, FLOATS, DOUBLES } Content;

typedef struct {
  int64_t m, n, p;
  Pitch pitch;
  Origin origin;
  bool overlap, out_of_memory, traps;
  uint64_t seed;
} Trial;

typedef struct {
  char *start;
  size_t bytes;
} Pages;

typedef struct {
  char name;
  const char *type;
  int64_t element_bytes;
  Content content;
  bool has_row_table;
  // The declared length of each row in the table.
  int64_t row_length;
  Pages global;
  // Inclusive ranges, from the probe. With a row table, offsets are columns.
  bool touched;
  int64_t first, last, first_row, last_row;
  int64_t row_pitch;
  char *cells, **rows;
  Pages cell_pages, row_pages;
} Array;

static Trial trial;
static bool trial_is_defined;
static int64_t smallest_index, largest_index, lowest_counter, highest_counter;
static uint64_t random_state, digest;

static uint64_t random_bits(void) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return random_state >> 11;
}

static int64_t random_below(int64_t limit) {
  return (random_bits() >> 20) % limit;
}

static double random_real(void) {
  return random_bits() / 4503599627370496.0 - 1;
}

// Each array draws from its own sequence, so a reduction leaves the rest alone.
static void seed_for(char name) {
  random_state = (trial.seed + name) * 0x9e3779b97f4a7c15u;
}

static void observe_integer(uint64_t bits) {
  digest = (digest ^ bits) * 0x9e3779b97f4a7c15u;
  digest ^= digest >> 32;
}

static void observe_real(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  observe_integer(__builtin_isnan(value) ? UINT64_MAX : bits);
}

#ifdef __cplusplus
struct Cleanup {
  ~Cleanup() { observe_integer(1); }
};
#endif

// The program's own generators. The compiler sees only their declarations, as
// if another file defined them.
uint64_t generator_state;
C_LINKAGE long own_integer(void) {
  generator_state = generator_state * 69069 + 1;
  return generator_state >> 8 & 0xffff;
}
C_LINKAGE double own_real(void) { return own_integer() / 65536.0; }
__asm__(".set lrand48, own_integer\n.set drand48, own_real");
#ifdef OWN_LIBRARY
long lrand48(void);
double drand48(void);
#endif

// A reader of the standard output that also looks at an array.

static Pages watched;
static FILE *real_output;

static ssize_t read_output(void *cookie, const char *text, size_t bytes) {
  for (size_t i = 0; i < watched.bytes; i += 61)
    observe_integer(watched.start[i]);
  for (size_t i = 0; i < bytes; i++)
    observe_integer(text[i]);
  return bytes;
}

static void watch_output(void *array, size_t bytes) {
  watched = (Pages){(char *)array, bytes};
  real_output = stdout;
  stdout = fopencookie(NULL, "w", (cookie_io_functions_t){NULL, read_output});
}

static void restore_output(void) {
  fclose(stdout);
  stdout = real_output;
}

// Floating-point exceptions

enum { SERIOUS_EXCEPTIONS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };
static volatile sig_atomic_t has_trapped;

#ifdef __x86_64__
// Resumes with the traps off, so that the results can still be compared.
static void note_trap(int number, siginfo_t *cause, void *context) {
  if (cause->si_code == FPE_INTDIV)
    signal(SIGFPE, SIG_DFL);
  has_trapped = true;
  fpregset_t unit = ((ucontext_t *)context)->uc_mcontext.fpregs;
  unit->mxcsr |= 0x1f80;
  unit->cwd |= 0x3f;
  unit->swd &= ~0x80ff;
}

static void enable_traps(void) {
  struct sigaction action = {};
  action.sa_sigaction = note_trap;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGFPE, &action, NULL);
  feenableexcept(SERIOUS_EXCEPTIONS);
}
#else
// Traps are optional on Arm, and absent from RISC-V.
static void enable_traps(void) {}
#endif

// The probe

static void begin_trial(Trial next, int64_t smallest, int64_t largest) {
  trial = next;
  trial_is_defined = true;
  smallest_index = smallest;
  largest_index = largest;
  lowest_counter = highest_counter = digest = 0;
  seed_for(0);
  for (size_t i = 0; i < sizeof shades; i++)
    shades[i] = random_bits() >> 20;
}

static void require(bool condition) { trial_is_defined &= condition; }

// Marks a value that the nest may compute in an unsigned type.
static int64_t unwrapped(int64_t value) {
  trial_is_defined &= value >= 0 || smallest_index < 0;
  return value;
}

// Marks a value that a counter reaches.
static int64_t reached(int64_t value) {
  lowest_counter = MIN(lowest_counter, value);
  highest_counter = MAX(highest_counter, value);
  return value;
}

// Marks a value that the nest holds in a variable of an index type.
static int64_t held(int64_t value) {
  require(value >= smallest_index && value <= largest_index);
  return reached(value);
}

static int64_t below(int64_t subscript, int64_t extent) {
  trial_is_defined &= subscript >= 0 && subscript < extent;
  return subscript;
}

static int64_t checked_remainder(int64_t dividend, int64_t divisor) {
  require(divisor > 0);
  return divisor > 0 ? dividend % divisor : 0;
}

static void touch(Array *array, int64_t row, int64_t offset) {
  if (!array->touched) {
    array->touched = true;
    array->first = array->last = offset;
    array->first_row = array->last_row = row;
  }
  array->first = MIN(array->first, offset);
  array->last = MAX(array->last, offset);
  array->first_row = MIN(array->first_row, row);
  array->last_row = MAX(array->last_row, row);
}

// Only some arrays get the trial's odd pitch, so that each guard stands alone.
static int64_t pitch_for(char name, int64_t columns) {
  int64_t pitches[] = {columns, columns + 3, MAX(columns - 1, 0), 0,
                       smallest_index < 0 ? -columns : 1};
  seed_for(name);
  return pitches[random_below(2) ? trial.pitch : EXACT];
}

// What to add to all counters to bring them to a limit of their type.
static uint64_t counter_origin(uint64_t bottom, uint64_t top) {
  uint64_t origins[] = {0, bottom ? bottom - lowest_counter : 0,
                        MIN(top / 2 - 3, top - highest_counter),
                        top - highest_counter};
  return origins[trial.origin];
}

// Memory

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

// Small values keep in-place products finite. A few zeros of either sign show a
// sum that starts from the wrong one. Some trials have none, so that only a
// lane that should be idle divides by zero.
static void fill(Pages pages, Content content) {
  bool has_zeros = trial.seed % 3;
  double scale = random_below(4) ? 0.125 : 1;
  for (size_t i = 0; i < pages.bytes; i += content == DOUBLES ? 8 : 4) {
    double value = random_real() * (random_below(64) || !has_zeros ? scale : 0);
    if (content == DOUBLES)
      *(double *)(pages.start + i) = value;
    else if (content == FLOATS)
      *(float *)(pages.start + i) = value;
    else
      *(uint32_t *)(pages.start + i) =
          random_bits() >> 16 & (content == BOOLS ? 0x01010101 : UINT32_MAX);
  }
}

static int64_t row_count(const Array *array) {
  return array->touched ? array->last_row - array->first_row + 1 : 0;
}

// One past the last offset from `cells`.
static int64_t end_of(const Array *array) {
  return array->touched
             ? array->last + 1 + (row_count(array) - 1) * array->row_pitch
             : 0;
}

// The end of a vector. In a short trial, its last element may be out of range.
static char *vector_end(const Array *array) {
  seed_for(array->name);
  int64_t size = end_of(array) - (trial.pitch == SHORT && random_below(2));
  return array->cells + MAX(size, 0) * array->element_bytes;
}

// Gives `guest`, if any, the same pages: just clear of `host`, or on top of it.
static void place(Array *host, Array *guest) {
  seed_for(host->name);
  int64_t first = host->first, end = end_of(host), shift = 0;
  if (guest) {
    int64_t before = first - end_of(guest), after = end - guest->first;
    int64_t shifts[] = {0,          1,
                        -1,         before,
                        before + 1, after,
                        after - 1,  before + random_below(after - before + 1)};
    shift = shifts[random_below(8)];
    first = MIN(first, guest->first + shift);
    end = MAX(end, end_of(guest) + shift);
  }
  int64_t bytes = host->element_bytes;
  if (host->global.start) {
    host->cell_pages = host->global;
    host->cells = host->global.start;
    if (first < 0 || end * bytes > (int64_t)host->global.bytes)
      guest = NULL;
  } else {
    host->cells =
        map_guarded(&host->cell_pages, (end - first) * bytes, random_below(2)) -
        first * bytes;
  }
  fill(host->cell_pages, host->content);
  if (guest)
    guest->cells = host->cells + shift * bytes;
}

static void build_row_table(Array *array) {
  seed_for(array->name);
  int64_t count = row_count(array);
  typedef char *Row[WORDS_PER_ROW];
  Row *rows = (Row *)map_guarded(&array->row_pages, count * sizeof(Row),
                                 random_below(2));
  for (int64_t row = 0; row < count; row++)
    *rows[row] = array->cells + row * array->row_pitch * array->element_bytes;
  if (count > 0 && trial.pitch != EXACT) {
    char **one = rows[random_below(count)], **other = rows[random_below(count)],
         *saved = *one;
    *one = *other;
    if (!trial.overlap)
      *other = saved;
  }
  // In C++ each row has an end too, and in a short trial one row is ragged.
  int64_t ragged = trial.pitch == SHORT && count ? random_below(count) : -1;
  for (int64_t row = 0; WORDS_PER_ROW > 1 && row < count; row++)
    rows[row][WORDS_PER_ROW / 2] =
        *rows[row] +
        MAX(array->row_length - (row == ragged), 0) * array->element_bytes;
  array->rows = rows[-array->first_row];
}

// Arrays of different types never overlap: that would break strict aliasing.
static Array *choose_guest(Array *host, Array *end) {
  for (Array *guest = host + 1; trial.overlap && guest < end; guest++) {
    seed_for(host->name ^ guest->name);
    if (!guest->cells && !guest->global.start &&
        !strcmp(host->type, guest->type) && random_below(3))
      return guest;
  }
  return NULL;
}

// Returns whether the nest may run.
static bool place_arrays(const char *nest, Array *arrays, int count) {
  printf("%s trial %" PRIu64 ": ", nest, trial.seed);
  if (!trial_is_defined) {
    puts("vetoed");
    return false;
  }
  fflush(stdout);
  Array *end = arrays + count;
  for (Array *array = arrays; array < end; array++)
    if (array->has_row_table)
      array->row_pitch =
          llabs(pitch_for(array->name, array->last - array->first + 1));
  for (Array *array = arrays; array < end; array++)
    if (!array->cells)
      place(array, choose_guest(array, end));
  for (Array *array = arrays; array < end; array++)
    if (array->has_row_table)
      build_row_table(array);
  seed_for(0);
  srand(trial.seed);
  has_trapped = false;
  feclearexcept(FE_ALL_EXCEPT);
  if (trial.traps)
    enable_traps();
  errno = 0;
  return true;
}

// Hashes whole pages, to see a stray store beside an array too.
static void end_trial(Array *arrays, int count, bool shows_flags) {
  int flags = shows_flags && !trial.traps ? fetestexcept(FE_ALL_EXCEPT) : 0;
  if (trial.traps)
    fedisableexcept(SERIOUS_EXCEPTIONS);
  printf("errno %d, leaked %d, observed %016" PRIx64, MATH_ERRNO, live_blocks,
         digest ^ own_calls);
  for (Array *array = arrays; array < arrays + count; array++) {
    Pages pages = array->cell_pages;
    digest = 0;
    for (size_t i = 0; i < pages.bytes; i += array->content == FLOATS ? 4 : 8)
      if (array->content == DOUBLES)
        observe_real(*(double *)(pages.start + i));
      else if (array->content == FLOATS)
        observe_real(*(float *)(pages.start + i));
      else
        observe_integer(*(uint64_t *)(pages.start + i));
    printf(", %c %016" PRIx64, array->name, digest);
    if (!array->global.start)
      unmap(pages);
    unmap(array->row_pages);
  }
  printf(", raised%s%s%s%s\n", flags & FE_INVALID ? " invalid" : "",
         flags & FE_DIVBYZERO ? " divide-by-zero" : "",
         flags & FE_OVERFLOW ? " overflow" : "", has_trapped ? " trap" : "");
}

#pragma clang optimize on

#endif
