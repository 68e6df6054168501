// One remark for each source nest, in the order of the text and in the source's
// names. One about an obstacle points at it. Functions that the screen turns
// away come first.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu -march=haswell -O3 -c -o %t.o \
// DEFINE:   -floop-optimize-aggressive -fno-caret-diagnostics %s
// DEFINE: %{check} = FileCheck %s --implicit-check-not=remark:
// RUN: %{cc} -Rpass=polly -Rpass-missed=polly 2>&1 | %{check}
// RUN: %{cc} -Rpass=polly -Rpass-missed=polly -g 2>&1 | %{check}

// RUN: %{cc} -Rpass-analysis=polly -mllvm -polly-only-func=^multiply \
// RUN:   -fsave-optimization-record -foptimization-record-file=%t.yaml \
// RUN:   -ftime-trace=%t.json -ftime-trace-granularity=0 -mllvm -stats 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOOPS
// RUN: FileCheck %s --check-prefix=RECORD < %t.yaml
// RUN: FileCheck %s --check-prefix=TRACE < %t.json

// LOOPS: times as fast ({{.*}} cycles instead of
// LOOPS: min({{.*}}n - 1
// LOOPS: held.C.cells = packed{{.*}} * packed{{.*}} + held.C.cells;
// LOOPS: polly {{ *}}- Loop nests optimized

// RECORD: Pass: polly
// RECORD-NEXT: Name: Optimized
// RECORD: Transformations:
// RECORD: Conditions:

// TRACE-DAG: "PollyModel"
// TRACE-DAG: "PollyDependences"
// TRACE-DAG: "PollyPlan"
// TRACE-DAG: "PollyVerify"
// TRACE-DAG: "PollyAst"
// TRACE-DAG: "PollyEmit"

// A directive must stay on one line.
// clang-format off
typedef struct {
  int size;
  double *cells;
} Matrix;

void search(int n, double *A) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      // CHECK: remarks.c:[[#@LINE+1]]:24: remark: {{.*}} this test may leave a loop early
      if (A[j * n + i] < 0)
        break;
      A[j * n + i] *= 2;
    }
}

static inline __attribute__((always_inline)) void product(int n, Matrix *C, double *A, double **B) {
  // CHECK: remarks.c:[[#@LINE+1]]:3: remark: packed 'A' and 'B', 6x8 register tile, vectorized over 'j'; runs when 'C.cells' does not overlap 'A' or 'B.table' or 'B'
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C->cells[i * n + j] += A[i * n + k] * B[k][j];
}

void multiply(int n, Matrix *C, double *A, double **B) { product(n, C, A, B); }
void multiply_again(int n, Matrix *C, double *A, double **B) { product(n, C, A, B); }

void ragged(int n, int *Lengths, double *A) {
  for (int t = 0; t < n; t++)
    for (int i = 0; i < n; i++)
      // CHECK: remarks.c:[[#@LINE+1]]:27: remark: {{.*}} the number of iterations
      for (int j = 0; j < Lengths[i]; j++)
        A[i * n + j] *= t;
}

void scale(int n, double *A) {
  // CHECK: remarks.c:[[#@LINE+1]]:3: remark: loop nest left as it was: no plan was found that beats the original: no order that the dependences allow
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i * n + j] *= 2;
}
