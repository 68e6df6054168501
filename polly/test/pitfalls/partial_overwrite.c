// Stores that look dead but are only partly or conditionally overwritten, with
// mixed access widths.
#include "digest.h"

static unsigned char table[40][256];
static unsigned char flags[40][32];

__attribute__((noinline)) static void wide_then_narrow(int rows, int cols) {
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++) {
      uint64_t pattern = 0x0102030405060708u * (uint64_t)(r + c + 1);
      memcpy(&table[r][8 * c], &pattern, 8);
    }
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++)
      table[r][8 * c] = r ^ c;
}

__attribute__((noinline)) static void fill_then_maybe(int rows, int cols) {
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++)
      table[r][c] = r + 3 * c;
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++)
      if (flags[r][c])
        table[r][c] = 200;
}

// Each wide store overlaps the previous one, so their order matters.
__attribute__((noinline)) static void overlapping_stores(unsigned char *out,
                                                         int rows, int cols) {
  for (int c = 0; c < cols; c++)
    for (int r = 0; r < rows; r++) {
      uint32_t word = 0x01030507u * (uint32_t)(r + 5 * c + 1);
      memcpy(out + 256 * r + 3 * c, &word, 4);
    }
}

int main(void) {
  for (int r = 0; r < 40; r++)
    for (int c = 0; c < 32; c++)
      flags[r][c] = (r * c + r) % 3 == 0;
  wide_then_narrow(opaque(39), opaque(31));
  absorb(table, sizeof table);
  fill_then_maybe(opaque(37), opaque(32));
  absorb(table, sizeof table);
  overlapping_stores(&table[0][0], opaque(40), opaque(80));
  absorb(table, sizeof table);
  return print_digest();
}
