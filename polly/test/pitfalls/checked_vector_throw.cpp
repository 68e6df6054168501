// Bounds-checked C++ containers: an exception leaves the nest midway and
// earlier stores must be visible.
#include <stdexcept>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vector>

static uint64_t digest = 14695981039346656037u;
static void absorb(const void *data, size_t size) {
  const unsigned char *p = (const unsigned char *)data;
  while (size--)
    digest = (digest ^ *p++) * 1099511628211u;
}
// Hides a value from the optimizer, so that it is known only at run time.
static int64_t opaque(int64_t v) {
  volatile int64_t hidden = v;
  return hidden;
}
static int report(void) {
  printf("%016llx\n", (unsigned long long)digest);
  return 0;
}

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
  return report();
}
