// Bounds-checked C++ containers: an exception leaves the nest midway and
// earlier stores must be visible.
#include "digest.h"
#include <stdexcept>
#include <vector>

__attribute__((noinline)) static void
transpose_add(std::vector<unsigned> &out, const std::vector<unsigned> &in,
              size_t n) {
  for (size_t col = 0; col < n; col++)
    for (size_t row = 0; row < n; row++)
      out.at(row * n + col) += in.at(col * n + row) * 3 + 1;
}

int main() {
  const size_t n = opaque(90);
  for (size_t missing : {0, 1, 200, 4000}) {
    std::vector<unsigned> out(n * n), in(n * n - missing);
    for (size_t i = 0; i < in.size(); i++)
      in[i] = i * 2654435761u;
    unsigned char threw = 0;
    try {
      transpose_add(out, in, n);
    } catch (const std::out_of_range &) {
      threw = 1;
    }
    absorb(&threw, 1);
    absorb(out.data(), out.size() * sizeof out[0]);
  }
  return print_digest();
}
