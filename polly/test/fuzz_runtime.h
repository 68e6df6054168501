// The run-time half of utils/tool fuzz.
//
// A trial first runs a probe: the nest's loops in 64-bit arithmetic, without
// its data. The probe finds the elements that each array needs, and vetoes
// sizes that would be undefined. The arrays are then mapped just that large,
// between inaccessible pages, and the nest itself runs.
#ifndef POLLY_TEST_FUZZ_RUNTIME_H
#define POLLY_TEST_FUZZ_RUNTIME_H

#include "fuzz_helpers.h"

// The rest is the oracle, which must not depend on the optimizer.
#pragma clang optimize off

#include "fuzz_memory.h"
#include "fuzz_probe.h"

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
