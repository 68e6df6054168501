// Cosine similarity of every query with every document, using iterators and
// <numeric>.
#include "../harness.h"
#include <numeric>
#include <vector>

using Floats = std::vector<float>;

KERNEL void kernel(const Floats &queries, const Floats &documents,
                   std::ptrdiff_t dim, Floats &scores) {
  auto score = scores.begin();
  for (auto q = queries.begin(); q != queries.end(); q += dim) {
    float q_norm = std::inner_product(q, q + dim, q, 0.0f);
    for (auto d = documents.begin(); d != documents.end(); d += dim) {
      float d_norm = std::inner_product(d, d + dim, d, 0.0f);
      *score++ =
          std::inner_product(q, q + dim, d, 0.0f) / std::sqrt(q_norm * d_norm);
    }
  }
}

int main(int argc, char **argv) {
  size_t count = size_argument(argc, argv, 520), dim = count / 3 + 1;
  Floats queries(count * dim), documents(5 * count * dim),
      scores(5 * count * count);
  for (float &x : queries)
    x = rand_float();
  for (float &x : documents)
    x = rand_float();
  RESULT(scores.data(), scores.size());
  while (next_run())
    kernel(queries, documents, dim, scores);
  return report();
}
