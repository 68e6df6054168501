// In place of <math.h> and <stdlib.h>, for a fuzzed program that has functions
// of its own under the library's names. OWN_LIBRARY is their linkage: `static`,
// or `extern` together with -fno-builtin-NAME.
#ifndef POLLY_TEST_FUZZ_OWN_LIBRARY_H
#define POLLY_TEST_FUZZ_OWN_LIBRARY_H

double fabs(double), floor(double), fmod(double, double);
float fabsf(float), floorf(float), fmodf(float, float);
long long llabs(long long);
_Noreturn void exit(int);

// Shows how often, and in which order, the functions with an effect are called.
static uint64_t own_calls;

// Like the library's, this sqrt may set errno as far as the compiler knows.
#define OWN __attribute__((noinline)) OWN_LIBRARY
#define OWN_MATH(T, f)                                                         \
  OWN T sqrt##f(T x) { return x < 0 ? 0 : __builtin_tanh##f(x); }              \
  OWN T log##f(T x) { return x - 1; }                                          \
  OWN T hypot##f(T x, T y) { return fabs##f(x) + fabs##f(y); }                 \
  OWN T exp##f(T x) {                                                          \
    own_calls = own_calls * 3 + (x > 0);                                       \
    return 1 + x / 64;                                                         \
  }
OWN_MATH(double, )
OWN_MATH(float, f)

OWN void srand(unsigned seed) { own_calls = seed; }
OWN int rand(void) { return (own_calls = own_calls * 69069 + 1) >> 8 & 0x7fff; }

// Nothing calls this, but it has the name.
static void free(void *block) { own_calls++; }
void (*own_release)(void *) = free;

#endif
