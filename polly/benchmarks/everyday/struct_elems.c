// Beamformer over arrays of {re, im} structs, with small by-value complex
// helper functions in the body.
#include "../harness.h"

typedef struct {
  float re, im;
} cplx;

static cplx cmul_conj(cplx a, cplx b) {
  return (cplx){a.re * b.re + a.im * b.im, a.re * b.im - a.im * b.re};
}
static cplx cadd(cplx a, cplx b) { return (cplx){a.re + b.re, a.im + b.im}; }

__attribute__((noinline)) void kernel_beamform(int beams, int antennas,
                                               int samples, const cplx *weight,
                                               const cplx *signal, cplx *out) {
  for (int b = 0; b < beams; b++)
    for (int s = 0; s < samples; s++) {
      cplx acc = {0, 0};
      for (int a = 0; a < antennas; a++)
        acc = cadd(
            acc, cmul_conj(weight[b * antennas + a], signal[a * samples + s]));
      out[b * samples + s] = acc;
    }
}

static cplx *random_cplx(size_t count) {
  cplx *p = ALLOC(cplx, count);
  for (size_t i = 0; i < count; i++) {
    p[i].re = rand_float();
    p[i].im = rand_float();
  }
  return p;
}

int main(int argc, char **argv) {
  int antennas = size_argument(argc, argv, 400);
  int beams = antennas / 2 + 1, samples = 10 * antennas + 3;
  size_t len = (size_t)beams * samples;
  cplx *weight = random_cplx((size_t)beams * antennas),
       *signal = random_cplx((size_t)antennas * samples);
  cplx *out = ALLOC(cplx, len);
  RESULT(out, len);
  while (next_run())
    kernel_beamform(beams, antennas, samples, weight, signal, out);
  return report();
}
