// Support for the generated tests of utils/polly_tools/execution/spellings.py.
#ifndef POLLY_TEST_SPELLINGS_H
#define POLLY_TEST_SPELLINGS_H

#include "test.h"

// The row length of fixed-size arrays; above every size that is tested.
#define FIXED_PITCH 120

// Small enough that no integer kernel overflows, and inexact in floating point.
#define RANDOM_CELLS(type, name, count)                                        \
  size_t name##_count = (size_t)(count);                                       \
  type *name = ALLOC(type, name##_count);                                      \
  for (size_t cell = 0; cell < name##_count; cell++)                           \
  name[cell] = (type)(20 + 19 * rand_double())

#define ROW_TABLE(type, name, cells, rows, pitch)                              \
  type **name = ALLOC(type *, rows);                                           \
  for (int row = 0; row < (rows); row++)                                       \
  name[row] = cells + row * (pitch)

#ifdef __cplusplus
#include <vector>

template <typename T, typename Index> struct Matrix {
  T &operator()(Index i, Index j) { return cells[i * columns + j]; }
  T operator()(Index i, Index j) const { return cells[i * columns + j]; }
  Index columns;
  std::vector<T> cells;
};

template <typename T> using Rows = std::vector<std::vector<T>>;

template <typename T>
Rows<T> split_rows(const T *cells, int rows, int columns) {
  Rows<T> result;
  for (int row = 0; row < rows; row++)
    result.emplace_back(cells + row * columns, cells + (row + 1) * columns);
  return result;
}
#endif

#endif
