// A nest with an obstacle is planned as a variant that lacks it.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 -fopenmp \
// RUN:   -mllvm -polly -Rpass=polly -Rpass-missed=polly -emit-llvm %s -o %t -verify

#define ARRAYS int n, const float *A, const float *B, float *C
#define DOT                                                                    \
  float s = 0;                                                                 \
  for (int k = 0; k < n; k++)                                                  \
    s += A[i * n + k] * B[k * n + j];

void report(float);

void collapsed(ARRAYS) {
  // expected-remark@+1 {{packed 'A' and 'B'}}
#pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      DOT;
      C[i * n + j] = s;
    }
}

void single_loop(int length, ARRAYS) {
  for (int c = 0; c < length; c++) // expected-remark {{cleared the way}}
    C[c] = A[c / n] * B[c % n];
}

// The quotient picks a word, and there are no rows.
void bit_set(int n, const unsigned *words, float *C) {
  for (int c = 0; c < n; c++)
    C[c] = words[c / 32] >> c % 32 & 1;
}

void strided(int taps, int stride, int pad, int outputs, ARRAYS) {
  for (int x = 0; x < outputs; x++) { // expected-remark {{register tile}}
    float s = 0;
    for (int r = 0; r < taps; r++)
      if (x * stride + r >= pad && x * stride + r < n + pad)
        s += A[x * stride + r - pad] * B[r];
    C[x] = s;
  }
}

void on_request(int is_verbose, ARRAYS) {
  for (int i = 0; i < n; i++) // expected-remark {{packed 'A' and 'B'}}
    for (int j = 0; j < n; j++) {
      DOT;
      if (is_verbose)
        report(s);
      C[i * n + j] = s;
    }
}

void on_all_data(ARRAYS) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      DOT;
      report(s); // expected-remark {{this call may access memory}}
      C[i * n + j] = s;
    }
}

// The test of the setting stands in the outermost loop.
void on_two_requests(void *log, int is_verbose, ARRAYS) {
  for (int i = 0; i < n; i++) { // expected-remark {{packed 'A' and 'B'}}
    if (log)
      report(0);
    for (int j = 0; j < n; j++) {
      DOT;
      if (is_verbose)
        report(s);
      C[i * n + j] = s;
    }
  }
}
