// The state of a trial, and what it observes beside the arrays.
#ifndef POLLY_TEST_FUZZ_TRIAL_H
#define POLLY_TEST_FUZZ_TRIAL_H

#include "fuzz_helpers.h"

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

#endif
