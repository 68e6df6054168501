// Applies a unitary matrix to a batch of state vectors of std::complex.
#include "../harness.h"
#include <complex>
#include <vector>

using Amplitudes = std::vector<std::complex<double>>;

KERNEL void kernel(int dim, int batch, const Amplitudes &gate,
                   const Amplitudes &in, Amplitudes &out) {
  for (int state = 0; state < batch; state++)
    for (int row = 0; row < dim; row++) {
      std::complex<double> sum;
      for (int column = 0; column < dim; column++)
        sum += gate[row * dim + column] * in[state * dim + column];
      out[state * dim + row] = sum;
    }
}

static Amplitudes random_amplitudes(size_t count) {
  Amplitudes amplitudes(count);
  for (auto &z : amplitudes)
    z = {rand_double(), rand_double()};
  return amplitudes;
}

int main(int argc, char **argv) {
  size_t dim = size_argument(argc, argv, 512), batch = dim + dim / 2;
  Amplitudes gate = random_amplitudes(dim * dim),
             in = random_amplitudes(batch * dim), out(batch * dim);
  RESULT(out.data(), out.size());
  while (next_run())
    kernel(dim, batch, gate, in, out);
  return report();
}
