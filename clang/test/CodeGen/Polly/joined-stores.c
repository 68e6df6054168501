// Stores to one cell on all of several branches are one statement.
// REQUIRES: x86-registered-target
// RUN: %clang --target=x86_64-linux-gnu -march=znver3 -O3 -g -mllvm -polly \
// RUN:   -Rpass-analysis=polly -fno-caret-diagnostics -S -emit-llvm %s -o %t \
// RUN:   2>&1 | FileCheck %s
// Without predicates, LLVM is slow to make a mask of the bits of an integer.
// RUN: not grep 'bitcast i[0-9]* .* to <[0-9]* x i1>' %t

// CHECK:          lockstep
// CHECK:          H[{{.*}}] = {{.*}} ?
// CHECK-NEXT:     way[{{.*}}] = {{.*}} ?
// CHECK-NEXT:     }
void align(int n, int m, const int *restrict gain, int H[restrict][m],
           int way[restrict][m]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) {
      int corner = H[i - 1][j - 1] + gain[j];
      int left = H[i][j - 1] - 1, up = H[i - 1][j] - 1;
      if (corner >= left && corner >= up)
        H[i][j] = corner, way[i][j] = 0;
      else if (left >= up)
        H[i][j] = left, way[i][j] = 1;
      else
        H[i][j] = up, way[i][j] = 2;
    }
}
