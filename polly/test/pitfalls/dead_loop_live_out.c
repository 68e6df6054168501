// A value used after the nest is produced only by a loop that runs zero times
// for some or all inputs.
#include "digest.h"

static unsigned cells[16][16];
static unsigned best;

// The inner loop runs only when the low byte is 200 or more, that is, negative
// as a signed byte.
__attribute__((noinline)) static void rare(const long *key, const unsigned *in,
                                           int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      cells[j][i] += i + 2u * j;
    for (int r = 0; r < 19; r++)
      for (int k = 0; k < (unsigned char)key[0] - 199; k++)
        best = best * 3 + (in[0] ? in[0] : in[1]);
  }
}

__attribute__((noinline)) static unsigned rare_by_value(signed char key,
                                                        int n) {
  unsigned last = 9;
  for (int i = 0; i < 14; i++) {
    for (int j = 0; j < n; j++)
      cells[j][i] ^= i + j;
    for (int k = 0; k < (unsigned char)key - 199; k++)
      last = last * 5 + cells[i][1];
  }
  return last;
}

__attribute__((noinline)) static unsigned never(int n) {
  unsigned last = 77;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      cells[j][i] += 5;
      for (int k = 2 * n; k < i + j; k++)
        last = cells[i][j] + k;
    }
  return last;
}

int main(void) {
  static const long keys[] = {0, 127, 199, 200, 210, 255, 256 + 205, -1};
  for (int x = 0; x < 8; x++)
    for (int n = 0; n <= 16; n += 8) {
      long key = opaque(keys[x]);
      unsigned in[2] = {x & 1, 6};
      rare(&key, in, opaque(n));
      unsigned out[3] = {best, 0, 0};
      out[1] = rare_by_value(key, opaque(n));
      out[2] = never(opaque(n));
      absorb(out, sizeof out);
      absorb(cells, sizeof cells);
    }
  return print_digest();
}
