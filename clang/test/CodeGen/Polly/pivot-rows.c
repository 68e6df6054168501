// LLVM vectorizes both sides of a pivot, also at -O2.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu -O2 -g -mllvm -polly -S %s \
// DEFINE:   -Rpass='polly|loop-vectorize' -fno-caret-diagnostics -o /dev/null
// RUN: %{cc} -march=haswell 2>&1 | FileCheck %s
// RUN: %{cc} 2>&1 | FileCheck %s

// CHECK: split 'j' at the cell
// CHECK-COUNT-3: vectorized loop
void shortest_paths(int n, int d[n][n]) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        d[i][j] = d[i][j] < d[i][k] + d[k][j] ? d[i][j] : d[i][k] + d[k][j];
}
