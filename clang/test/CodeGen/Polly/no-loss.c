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

// Rows this short cannot be transposed.
void strided_pairs(long n, long from, long to, const float *A, float *B) {
  for (long i = 0; i < n; i++) // expected-remark {{no plan was found}}
    for (int k = 0; k < 2; k++)
      B[2 * i * to + k] = A[2 * i * from + k];
}

// LLVM computes on bytes, and shuffles the rows together.
void unpack_bits(int n, const unsigned char *bytes, unsigned char *bits) {
  for (int i = 0; i < n; i++) // expected-remark {{no plan was found}}
    for (int k = 0; k < 8; k++)
      bits[i * 8 + k] = bytes[i] >> k & 1;
}

// LLVM makes straight code of a block.
void block_means(int n, const unsigned char *in, unsigned char *out) {
  for (int y = 0; y < n / 8; y++) // expected-remark {{no plan was found}}
    for (int x = 0; x < n / 8; x++) {
      int s = 0;
      for (int p = 0; p < 8; p++)
        for (int q = 0; q < 8; q++)
          s += in[(y * 8 + p) * n + x * 8 + q];
      out[y * n + x] = s >> 6;
    }
}
