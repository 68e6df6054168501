// What the fuzzed nests call and use. It is there to be inlined.
#ifndef POLLY_TEST_FUZZ_HELPERS_H
#define POLLY_TEST_FUZZ_HELPERS_H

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

#endif
