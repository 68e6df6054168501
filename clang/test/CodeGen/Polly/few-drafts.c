// Functions that cannot gain are not copied and simplified.
// REQUIRES: x86-registered-target
// RUN: %clang_cc1 -triple x86_64-linux-gnu -target-cpu haswell -O3 -mllvm -polly \
// RUN:   -fdebug-pass-manager -emit-llvm %s -o /dev/null 2>&1 \
// RUN:   | sed -n 's/^Running pass: .*StraightenExitsPass on \([a-z_]*\).*/\1/p' > %t
// RUN: FileCheck %s --match-full-lines --implicit-check-not='{{[a-z]}}' < %t

// The search reads through a helper.
static unsigned peek(const unsigned *p) { return *p; }
void search(int n, const unsigned **rows, int *found) {
  for (int i = 0; i < n; i++)
    for (const unsigned *p = rows[i]; peek(p); p++)
      found[i]++;
}

// CHECK: columns
void note(int);
#define TEN(x) x x x x x x x x x x
void columns(int n, double *sums, const double *A) {
  TEN(TEN(note(n);))
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[j] += A[i * n + j];
}

// That is too large to be inlined, so its nest concerns no caller.
void caller(int n, double *sums, const double *A) {
  for (int i = 0; i < n; i++)
    columns(n, sums, A);
}
void top(double *sums, const double *A) { caller(100, sums, A); }

// Each record of a stream brings its own length.
void unpack(int n, const unsigned char *lengths, const unsigned *words,
            unsigned char *out) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < lengths[i]; k++)
      *out++ = words[i] >> 8 * k;
}

// A large function is not copied for the constants that it passes to a nest of
// integers, though a small one is.
// CHECK: counts
// CHECK: small_caller
void counts(int n, int *sums, const int *A) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[j] += A[i * n + j];
}
void small_caller(int *sums, const int *A) { counts(100, sums, A); }
void large_caller(int *sums, const int *A) {
  TEN(TEN(TEN(note(1);)))
  counts(100, sums, A);
}

// So is one whose roundings depend on which constants LLVM sees.
// CHECK: rounding_caller
double rounding_caller(int *sums, const int *A, double x) {
  TEN(TEN(TEN(note(1);)))
  counts(100, sums, A);
  return __builtin_pow(x, sums[0]);
}
