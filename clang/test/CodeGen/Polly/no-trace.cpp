// A file in which no plan is accepted compiles to the same bytes as without
// Polly, and a nest that many call is planned once.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang_cc1 -triple x86_64-linux-gnu -O3 -vectorize-loops \
// DEFINE:   -funroll-loops -fcxx-exceptions -fexceptions -debug-info-kind=limited %s
// RUN: %{cc} -emit-obj -o %t.plain
// RUN: %{cc} -emit-obj -o %t.ours -mllvm -polly
// RUN: cmp %t.plain %t.ours
// RUN: %{cc} -emit-llvm -o - -mllvm -polly -DCALLERS | grep '^define.*\.polly' | count 1

#include "Inputs/product.h"

struct Grid {
  int Rows, Columns;
  float *Cells;
  float &operator()(int Row, int Column) {
    return Cells[Row * Columns + Column];
  }
};

static void scale(Grid &G, float Factor) {
  for (int Row = 0; Row < G.Rows; ++Row)
    for (int Column = 0; Column < G.Columns; ++Column)
      G(Row, Column) *= Factor;
}

void show(Grid &);

void normalize(int Size, float *Cells) {
  Grid G{Size, Size, Cells};
  scale(G, 3);
  show(G);
  scale(G, Cells[0]);
}

#ifdef CALLERS
static void multiply(MATRICES) { PRODUCT(n, C, A, B); }
void first(MATRICES) { multiply(n, C, A, B); }
void second(MATRICES) { multiply(n, A, B, C); }
void third(MATRICES) { multiply(n, B, C, A); }
#endif
