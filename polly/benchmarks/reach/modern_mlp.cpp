// Network layer in modern C++: range-for, a vector declared in the loop,
// transform, inner_product, push_back, at().
//
// NEVER-RUNS: the nest allocates a vector in each iteration
#include "../harness.h"
#include <algorithm>
#include <numeric>
#include <vector>
using Vec = std::vector<double>;
using Mat = std::vector<Vec>;

__attribute__((noinline)) Mat kernel_layer(const Mat &batch, const Mat &weights,
                                           const Vec &bias) {
  Mat result;
  result.reserve(batch.size());
  for (const auto &x : batch) {
    Vec y(weights.size());
    std::transform(
        weights.begin(), weights.end(), y.begin(), [&](const Vec &w) {
          return std::inner_product(w.begin(), w.end(), x.begin(), 0.0);
        });
    for (std::size_t o = 0; o < y.size(); ++o)
      y.at(o) = std::max(0.0, y.at(o) + bias.at(o));
    result.push_back(std::move(y));
  }
  return result;
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 512);
  Mat batch(1500, Vec(n)), weights(n, Vec(n));
  Vec bias(n);
  for (auto &r : batch)
    std::generate(r.begin(), r.end(), rand_double);
  for (auto &r : weights)
    std::generate(r.begin(), r.end(), rand_double);
  std::generate(bias.begin(), bias.end(), rand_double);
  Mat out;
  while (next_run())
    out = kernel_layer(batch, weights, bias);
  for (auto &r : out)
    RESULT(r.data(), r.size());
  return report();
}
