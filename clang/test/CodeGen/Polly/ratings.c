// Nests that the cost model must rate as they run, and as LLVM compiles them.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu znver5 -O3 -fmath-errno \
// RUN:   -vectorize-loops -mllvm -polly -Rpass=polly -Rpass-missed=polly \
// RUN:   -emit-llvm %s -o %t -verify

float sqrtf(float);

// LLVM sees that this root sets no errno, and vectorizes it.
void magnitude(int n, const unsigned char *in, unsigned char *out) {
  // expected-remark@+1 {{no plan was found}}
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      int x = in[i * n + j] - in[i * n + j - 1];
      int y = in[i * n + j] - in[(i - 1) * n + j];
      out[i * n + j] =
          (int)sqrtf(x * x + y * y) > 255 ? 255 : (int)sqrtf(x * x + y * y);
    }
}

// LLVM would not vectorize stores to three fields in four.
struct Body {
  float x, y, z, mass;
};
void pull(int n, const struct Body *at, struct Body *force) {
  // expected-remark@+1 {{register tile, vectorized over 'i'}}
  for (int i = 0; i < n; i++) {
    float x = 0, y = 0, z = 0;
    for (int j = 0; j < n; j++) {
      float dx = at[j].x - at[i].x, dy = at[j].y - at[i].y,
            dz = at[j].z - at[i].z;
      float weight = at[j].mass / sqrtf(dx * dx + dy * dy + dz * dz + 1);
      x += dx * weight, y += dy * weight, z += dz * weight;
    }
    force[i].x = x, force[i].y = y, force[i].z = z;
  }
}

// A diagonal is not the whole matrix.
void solve(int n, const double *L, double *x) {
  // expected-remark-re@+1 {{'j' takes {{[0-9]?[0-9]?[0-9]}} or more values}}
  for (int i = 0; i < n; i++) {
    double rest = x[i];
    for (int j = 0; j < i; j++)
      rest -= L[i * n + j] * x[j];
    x[i] = rest / L[i * n + i];
  }
}

void mirrored(int n, const float *taps, const float *in, float *out) {
  // expected-remark@+1 {{split the borders off 'j'}}
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = -3; k <= 3; k++) {
        int from = j + k < 0 ? -(j + k) : j + k;
        if (from >= n)
          from = 2 * n - 2 - from;
        sum += taps[k + 3] * in[i * n + from];
      }
      out[i * n + j] = sum;
    }
}

// LLVM unrolls the window, and then cannot bound its addresses.
void pool(int n, const float *in, float *out) {
  // expected-remark@+1 {{runs when}}
  for (int i = 0; i < n / 2; i++)
    for (int j = 0; j < n / 2; j++) {
      float most = -9;
      for (int u = 0; u < 2; u++)
        for (int v = 0; v < 2; v++)
          most = __builtin_fmaxf(most, in[(2 * i + u) * n + (2 * j + v)]);
      out[i * n + j] = most;
    }
}

// Each lane that is moved singly takes code, so more vectors do not pay.
void copy_records(int n, int from, int to, const float *A, float *B) {
  // expected-remark-re@+1 {{1x{{16|32}} register tile}}
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 4; k++)
      B[i * to + k] = A[i * from + k] + 1;
}
