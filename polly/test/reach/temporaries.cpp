// Arrays that each iteration allocates, and some that outlive it.
//
// SIZES: 0 1 2 7 37 101
// EXPECT-RUNS: fast overlap
#include "test.h"
#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

using Row = std::vector<float>;

KERNEL void two_layers(int samples, int n, const float *X, const float *W,
                       float *Y) {
  // Its destructor makes each allocation an invoke.
  Row outer(3);
  for (int s = 0; s < samples; s++) {
    Row hidden(n);
    for (int j = 0; j < n; j++) {
      for (int k = 0; k < n; k++)
        hidden[j] += W[j * n + k] * X[s * n + k];
      hidden[j] = std::max(hidden[j], 0.f);
    }
    for (int o = 0; o < n; o++)
      for (size_t j = 0; j < hidden.size(); j++)
        Y[s * n + o] += W[o * n + j] * hidden.at(j);
  }
}

KERNEL void by_columns(int n, const float *A, const float *B, float *C) {
  for (int j = 0; j < n; j++) {
    float *column = new float[n];
    for (int k = 0; k < n; k++)
      column[k] = B[k * n + j];
    for (int i = 0; i < n; i++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * column[k];
    delete[] column;
  }
}

KERNEL void from_zero(int n, const float *A, const float *B, float *C) {
  for (int i = 0; i < n; i++) {
    float *row = (float *)calloc(n, sizeof *row);
    if (!row)
      abort();
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        row[j] += A[i * n + k] * B[k * n + j];
    memcpy(C + i * n, row, n * sizeof *row);
    free(row);
  }
}

// Each iteration reads the block of the one before, and the last is kept.
KERNEL float *handed_on(int n, const float *A, float *last) {
  for (int i = 0; i < n; i++) {
    float *next = (float *)calloc(n, sizeof *next);
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        next[j] += A[k * n + j] * last[k] / n;
    last = next;
  }
  return last;
}

KERNEL void stored(int n, const float *A, float **rows) {
  for (int i = 0; i < n; i++) {
    float *row = (float *)calloc(n, sizeof *row);
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        row[j] += A[i * n + k] * A[k * n + j];
    rows[i] = row;
  }
}

int main(int argc, char **argv) {
  int n = size_argument(argc, argv, 37);
  float *A = random_floats(n * n), *B = random_floats(n * n);
  float *C = ALLOC(float, n *n + 1), **rows = ALLOC(float *, n + 1);
  for (float *right : {B, C}) {
    two_layers(n, n, A, right, C);
    PRINT_HASH(C, n * n);
    from_zero(n, A, right, C);
    PRINT_HASH(C, n * n);
    by_columns(n, A, right, C);
    PRINT_HASH(C, n * n);
    memcpy(C, B, n * n * sizeof *C);
  }
  PRINT_HASH(handed_on(n, A, B), n);
  stored(n, A, rows);
  for (int i = 0; i < n; i++)
    PRINT_HASH(rows[i], n);
  try {
    two_layers(n, opaque(-1), A, B, C);
  } catch (const std::length_error &error) {
    puts(error.what());
  }
}
