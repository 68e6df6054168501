// Under a mask that had become constant, idle lanes divided by zero.
//
// NATIVE-ONLY: it is built for -march=native
// FLAGS: -O3
// FLAGS: -march=native
// FLAGS: -Wl,--wrap=malloc
// FLAGS: -mllvm -polly-process-unprofitable
// FLAGS: -mllvm -polly-plan-seed=6876
#include "fuzz_runtime.h"

// Shape: quotients
__attribute__((noinline)) void nest6(int16_t m, int16_t n, int16_t p,
                                     double alpha, double beta,
                                     Vector<Vector<double>> &A,
                                     Vector<Vector<int8_t>> &B,
                                     Vector<Vector<double>> &C) {
  for (int16_t i1 = 0; i1 < 3; i1++) {
    for (int16_t i2 = 0; i2 < i1; i2++) {
      for (int16_t i3 = 0; i3 < 3; i3++) {
        C[i3][i2] += A[i1][i3] / (double)B[i1][i2];
      }
    }
  }
}

#pragma clang optimize off

static void try_nest6(Trial next) {
  begin_trial(next, -32768, 32767);
  int64_t m = held(trial.m);
  int64_t n = held(trial.n);
  int64_t p = held(trial.p);
  Array arrays[4] = {
      {'A', "double", sizeof(double), DOUBLES, .has_row_table = true,
       .row_length = 3},
      {'B', "int8_t", sizeof(int8_t), INTEGERS, .has_row_table = true,
       .row_length = 3},
      {'C', "double", sizeof(double), DOUBLES, .has_row_table = true,
       .row_length = 3},
  };
  for (int64_t guess = 7; guess <= 7; guess += 7) {
    {
      Array *A = &arrays[0];
      Array *B = &arrays[1];
      Array *C = &arrays[2];
      for (int64_t limit = held(3), i1 = held(0); i1 < limit; held(i1 += 1)) {
        for (int64_t limit = held(i1), i2 = held(0); i2 < limit;
             held(i2 += 1)) {
          for (int64_t limit = held(3), i3 = held(0); i3 < limit;
               held(i3 += 1)) {
            touch(C, i3, i2);
            touch(A, i1, i3);
            touch(B, i1, i2);
          }
        }
      }
    }
  returned:;
  }
  if (!place_arrays("nest6", arrays, 3))
    return;
  double alpha = random_real();
  double beta = random_real();
  Vector<Vector<double>> A = {UNTYPED(arrays[0].rows)};
  Vector<Vector<int8_t>> B = {UNTYPED(arrays[1].rows)};
  Vector<Vector<double>> C = {UNTYPED(arrays[2].rows)};
  CALL(nest6(m, n, p, alpha, beta, A, B, C));
  end_trial(arrays, 3, false);
}

int main(void) {
  try_nest6((Trial){1, 1, 1, EXACT, AT_ZERO, false, false, true, 3451839});
}
