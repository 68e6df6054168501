// Data decide the shape of these nests, which is regular as a rule.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 \
// RUN:   -mllvm -polly -Rpass=polly -Rpass-missed=polly -emit-llvm %s -o %t -verify

void report(double);

#define SUM_THEN(store)                                                        \
  double s = 0;                                                                \
  for (int i = 0; i < n; i++)                                                  \
    s += x[i] * A[k * n + i];                                                  \
  store = s;

void rare_call(int n, const double *A, const double *x, double *y) {
  // expected-remark@+1 {{only a nest within}}
  for (int step = 0; step < n; step++)
    // expected-remark@+1 {{on an earlier run}}
    for (int k = 0; k < n; k++) {
      SUM_THEN(y[k]);
      if (s < 0)
        report(s);
    }
}

// The call may end the program before the next row is read.
void only_once(int n, const double *A, const double *x, double *y) {
  for (int k = 0; k < n; k++) {
    SUM_THEN(y[k]);
    if (s < 0)
      // expected-remark@+1 {{this call may access memory}}
      report(s);
  }
}

void feeds_later_sums(int n, const double *A, double *x) {
  for (int step = 0; step < n; step++)
    for (int k = 0; k < n; k++) {
      SUM_THEN(x[k]);
      if (s < 0)
        // expected-remark@+1 {{this call may access memory}}
        report(s);
    }
}

void three_deep(int n, double ***u) {
  // expected-remark@+1 {{lie at constant steps}}
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++)
      for (int i = 1; i < n; i++)
        // expected-remark@+1 0+ {{not a linear}}
        u[i][j][k] += u[i - 1][j][k];
}

void tested(int n, double **A, double **B, double **C) {
  // expected-remark@+1 {{the test of 'A' always passes}}
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      if (A[i][k] != 0)
        for (int j = 0; j < n; j++)
          // expected-remark@+1 0+ {{only if some data}}
          C[i][j] += A[i][k] * B[k][j];
}

void loaded(int n, const int *starts, const float *cells, float *y) {
  // expected-remark@+1 {{'i'}}
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int p = starts[i]; p < starts[i + 1]; p++)
      s = s / 3 + cells[p];
    y[i] = s;
  }
}

void packed(int n, int side, const float *taps, const unsigned char *in,
            float *out) {
  // expected-remark@+1 {{runs when}}
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float s = 0;
      for (int b = 0; b < side; b++)
        s += taps[b] * in[4 * n * i + ((j + b) ^ 3)];
      out[i * n + j] = s;
    }
}

void with_progress(int n, const double *A, double *restrict C) {
  // expected-remark@+1 {{packed 'A'}}
  for (int i = 0; i < n; i++) {
    if (i % 100 == 0)
      report(i);
    // expected-remark@+2 0+ {{loop nest left}}
    // expected-remark@+1 0+ {{runs when}}
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        C[i * n + j] += A[i * n + k] * A[k * n + j];
  }
}

void triangle(int n, const double *packed, const double *x, double *y) {
  // expected-remark@+1 {{'y' does not overlap 'packed'}}
  for (int i = 0; i < n; i++) {
    double s = 0;
    for (int j = 0; j <= i; j++)
      s = s / 3 + *packed++ * x[j];
    y[i] = s;
  }
}

void running(int n, double x, const double *terms, double *y) {
  // expected-remark@+1 {{distributed 'i'}}
  for (int i = 0; i < n; i++, x += 0.25) {
    double s = 0;
    for (int j = 0; j < n; j++)
      s = s * x + terms[j];
    y[i] = s;
  }
}
