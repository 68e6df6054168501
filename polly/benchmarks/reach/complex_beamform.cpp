// Beamformer on std::complex<float>: each beam is a conjugate-weighted sum of
// the antennas' samples.
#include "../harness.h"
#include <complex>
#include <vector>
using cf = std::complex<float>;

__attribute__((noinline)) void kernel_beamform(int beams, int ants, int samples,
                                               const std::vector<cf> &w,
                                               const std::vector<cf> &x,
                                               std::vector<cf> &y) {
  for (int b = 0; b < beams; b++)
    for (int t = 0; t < samples; t++) {
      cf acc = 0;
      for (int a = 0; a < ants; a++)
        acc += std::conj(w[b * ants + a]) * x[a * samples + t];
      y[b * samples + t] = acc;
    }
}

int main(int argc, char **argv) {
  int samples = size_argument(argc, argv, 6000), beams = 192, ants = 128;
  std::vector<cf> w(beams * ants), x((size_t)ants * samples),
      y((size_t)beams * samples);
  for (auto &z : w) {
    float re = rand_float();
    z = cf(re, rand_float());
  }
  for (auto &z : x) {
    float re = rand_float();
    z = cf(re, rand_float());
  }
  RESULT(y.data(), y.size());
  while (next_run())
    kernel_beamform(beams, ants, samples, w, x, y);
  return report();
}
