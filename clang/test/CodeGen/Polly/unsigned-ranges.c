// Unsigned counters that start from an argument are modelled as signed ones.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 -mllvm -polly \
// RUN:   -Rpass=polly -Rpass-missed=polly -verify -emit-llvm -o %t %s

typedef struct {
  unsigned long begin, end;
} Range;

void multiply_block(unsigned long n, Range rows, Range columns, Range terms,
                    double *C, double *A, double *B) {
  // expected-remark@+1 {{register tile}}
  for (unsigned long i = rows.begin; i < rows.end; i++)
    for (unsigned long j = columns.begin; j < columns.end; j++)
      for (unsigned long k = terms.begin; k < terms.end; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
}
