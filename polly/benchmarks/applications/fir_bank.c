// A bank of FIR filters over 16-bit audio, written with running pointers and
// Q15 saturation.
#include "../harness.h"

KERNEL void kernel(const int16_t *input, int length, const int16_t *taps,
                   int tap_count, int filters, int16_t *output) {
  while (filters-- > 0) {
    for (const int16_t *window = input; window != input + length; window++) {
      const int16_t *x = window, *h = taps;
      int32_t sum = 1 << 14;
      for (int left = tap_count; left > 0; left--)
        sum += *x++ * *h++;
      sum >>= 15;
      *output++ = sum > INT16_MAX   ? INT16_MAX
                  : sum < INT16_MIN ? INT16_MIN
                                    : sum;
    }
    taps += tap_count;
  }
}

int main(int argc, char **argv) {
  int size = size_argument(argc, argv, 1000);
  int length = 400 * size, tap_count = size % 40 + 23, filters = size / 30 + 2;
  int16_t *input = ALLOC(int16_t, length + tap_count),
          *taps = ALLOC(int16_t, filters *tap_count);
  for (int i = 0; i < length + tap_count; i++)
    input[i] = rand_int(-16000, 16000);
  for (int i = 0; i < filters * tap_count; i++)
    taps[i] = rand_int(-2000, 2000);
  int16_t *output = ALLOC_RESULT(int16_t, (size_t)filters *length);
  while (next_run())
    kernel(input, length, taps, tap_count, filters, output);
  return report();
}
