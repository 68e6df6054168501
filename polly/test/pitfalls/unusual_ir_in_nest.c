// Nests next to asm goto and computed goto, or holding volatile, atomic, vector
// and 128-bit values.
#include "digest.h"

typedef unsigned quad __attribute__((vector_size(16)));
static unsigned grid[48][48];
static quad lanes[48][48];
static unsigned ticks;

__attribute__((noinline)) static void after_asm_goto(int n, int mode) {
  __asm__ goto("" : : : : start);
  grid[0][0] += 0;
start:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      grid[j][i] += mode ? i : j;
}

__attribute__((noinline)) static void after_computed_goto(int n, int mode) {
  static void *const entry[] = {&&first, &&second};
  goto *entry[mode];
first:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      grid[j][i] *= 3;
second:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      grid[j][i] += i ^ j;
}

__attribute__((noinline)) static void ordered_accesses(int n) {
  for (volatile int i = 0; i < n; i = i + 1)
    for (int j = 0; j < n; j++)
      grid[j][i] += __atomic_fetch_add(&ticks, 1, __ATOMIC_RELAXED);
}

__attribute__((noinline)) static void wide_values(__int128 lo, int n) {
  for (__int128 i = lo; i < lo + n; i++)
    for (int j = 0; j < n; j++)
      lanes[j][i - lo] += (quad){1, 2, 3, 4} * grid[j][i - lo];
}

int main(void) {
  for (int mode = 0; mode < 2; mode++) {
    after_asm_goto(opaque(47), opaque(mode));
    after_computed_goto(opaque(48), opaque(mode));
    ordered_accesses(opaque(35));
    wide_values((__int128)opaque(mode) << 90, opaque(45));
  }
  absorb(grid, sizeof grid);
  absorb(lanes, sizeof lanes);
  return print_digest();
}
