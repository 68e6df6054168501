// Levenshtein distance of two strings, with the full table kept for a
// traceback.
#include "../harness.h"
#include <algorithm>
#include <string>
#include <vector>

KERNEL void kernel(const std::string &a, const std::string &b,
                   std::vector<int> &table) {
  const size_t stride = b.size() + 1;
  auto cell = [&](size_t i, size_t j) -> int & {
    return table[i * stride + j];
  };
  for (size_t j = 0; j <= b.size(); j++)
    cell(0, j) = j;
  for (size_t i = 1; i <= a.size(); i++) {
    cell(i, 0) = i;
    for (size_t j = 1; j <= b.size(); j++)
      cell(i, j) = std::min({cell(i - 1, j) + 1, cell(i, j - 1) + 1,
                             cell(i - 1, j - 1) + (a[i - 1] != b[j - 1])});
  }
}

static std::string random_strand(size_t length) {
  std::string strand(length, ' ');
  for (char &base : strand)
    base = "ACGT"[rand_int(0, 3)];
  return strand;
}

int main(int argc, char **argv) {
  size_t length = size_argument(argc, argv, 6000);
  std::string a = random_strand(length),
              b = random_strand(length + length / 11);
  std::vector<int> table((a.size() + 1) * (b.size() + 1));
  RESULT(table.data(), table.size());
  while (next_run())
    kernel(a, b, table);
  return report();
}
