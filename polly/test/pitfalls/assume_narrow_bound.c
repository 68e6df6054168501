// True assumptions about truncated and sign-changed values that also bound the
// loops.
#include "digest.h"

static unsigned grid[48][48];

__attribute__((noinline)) static void by_low_byte(int64_t word, int rows) {
  for (int i = 0; i < rows; i++) {
    __builtin_assume((signed char)word == 37);
    for (int j = 0; j < (signed char)word; j++)
      grid[j][i] += 3u * i + j + 1;
  }
}

__attribute__((noinline)) static void by_sign_change(short s, int rows) {
  for (int i = 0; i < rows; i++) {
    __builtin_assume((unsigned short)s - 65000 == 29);
    for (int j = 0; j < (unsigned short)s - 65000; j++)
      grid[j][i] = grid[j][i] * 5u + j;
  }
}

__attribute__((noinline)) static void by_wide_difference(uint64_t w, int rows) {
  for (int i = 0; i < rows; i++) {
    __builtin_assume(w - 0xC000000000000000u < 40);
    for (int j = 0; j < (int)(w - 0xC000000000000000u); j++)
      grid[j][i] ^= 7u * j + i;
  }
}

// The assumptions limit only the narrowed value and say nothing about the other
// bits.
__attribute__((noinline)) static void by_range(int word, int rows) {
  __builtin_assume((short)word > 0);
  __builtin_assume((short)word < 45);
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < rows; j++)
      if (j < (short)word)
        grid[j][i] = grid[j][i] * 3u + i + 1;
}

__attribute__((noinline)) static void by_unsigned_range(short s, int rows) {
  int gap = (unsigned short)s - 65000;
  for (int i = 0; i < rows; i++) {
    __builtin_assume(gap < 45);
    for (int j = 0; j < rows; j++)
      if (j < gap)
        grid[j][i] = grid[j][i] * 7u + i + 1;
  }
}

int main(void) {
  by_range(opaque(20), opaque(48));
  by_range(opaque(0x30000 + 21), opaque(48));
  by_range(opaque(-0x30000 + 22), opaque(48));
  by_unsigned_range(opaque(100), opaque(48));
  by_unsigned_range(opaque(65029 - 65536), opaque(48));
  absorb(grid, sizeof grid);
  by_low_byte(opaque(37), opaque(40));
  by_low_byte(opaque(0x4100 + 37), opaque(41));
  by_low_byte(opaque(-256 + 37), opaque(42));
  absorb(grid, sizeof grid);
  by_sign_change(opaque(65029 - 65536), opaque(45));
  absorb(grid, sizeof grid);
  by_wide_difference((uint64_t)opaque(INT64_MIN / 2 + 33), opaque(47));
  absorb(grid, sizeof grid);
  return print_digest();
}
