// Nests in which a plan that looks good would be slower than the original.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu x86-64-v3 -O3 -mllvm -polly \
// RUN:   -Rpass=polly -Rpass-missed=polly -emit-llvm %s -o %t -verify

// Where the first test seldom passes, the original hardly walks down A.
void two_tests(int n, const float *A, const float *B, float *C) {
  for (int i = 0; i < n; i++) // expected-remark {{no plan was found}}
    for (int j = 0; j < 2; j++) {
      float weight = B[j * n + i];
      if (weight != 0)
        for (int k = 0; k < n; k++)
          if (weight * A[k * n + i] < C[j * n + k])
            C[j * n + k] = weight * A[k * n + i];
    }
}

// LLVM unrolls the taps, and vectorizes the rest.
void seven_taps(int n, const float *A, const float *B, float *C) {
  for (int i = 0; i < n; i++) { // expected-remark {{no plan was found}}
    float s = 0;
    for (int j = 0; j < 7; j++)
      s += A[i + j] * B[j];
    C[i] = s;
  }
}

// A branch skips what a mask would still compute.
void skipped_rows(int n, const double *A, const double *B, const double *used,
                  double *C) {
  for (int i = 0; i < n; i++) // expected-remark {{no plan was found}}
    for (int j = 0; j < n; j++) {
      double least = 100;
      for (int k = 0; k < 5; k++)
        if (used[k] != 0) {
          double term = A[(i + k) * n + j] * B[k];
          if (term < least)
            least = term;
        }
      C[i * n + j] = least;
    }
}
