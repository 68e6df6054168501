// Nests that differ share their tiles, which are hidden and named by content.
// REQUIRES: x86-registered-target
// DEFINE: %{compile} = %clang -march=haswell -O3 -floop-optimize-aggressive -S -emit-llvm %s
// DEFINE: %{tiles} = sed -n 's/^define.*\(__polly_tile_[0-9a-f]*\).*/\1/p'
// RUN: %{compile} --target=x86_64-linux-gnu -o - | FileCheck %s --check-prefixes=CHECK,COMDAT
// RUN: %{compile} --target=x86_64-windows-msvc -o - | FileCheck %s --check-prefixes=CHECK,COMDAT
// RUN: %{compile} --target=x86_64-apple-macos -o - | FileCheck %s

// The transposition of A adds only its way of packing.
// RUN: %{compile} --target=x86_64-linux-gnu -o - | %{tiles} | sort > %t.one
// RUN: %{compile} --target=x86_64-linux-gnu -g -DOTHER -o - | %{tiles} | sort > %t.other
// RUN: comm -12 %t.one %t.other | count 3
// RUN: comm -13 %t.one %t.other | count 1

// Nothing is shared with an object for which the code generator would decide
// otherwise, whatever the IR says.
// DEFINE: %{strict} = %{compile} --target=x86_64-linux-gnu -DSTRICT -o -
// RUN: %{strict} | %{tiles} | sort > %t.strict
// RUN: count 4 < %t.strict
// RUN: %{strict} -ffp-contract=fast | %{tiles} | sort | comm -3 %t.strict - | count 8
// RUN: %{strict} -mstack-alignment=64 | %{tiles} | sort | comm -3 %t.strict - | count 8

// LLVM's own passes leave finished functions alone.
// RUN: %{compile} --target=x86_64-linux-gnu -Xclang -fdebug-pass-manager -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PASSES
// PASSES: Running pass: InstCombinePass on __polly_tile_
// PASSES: Running pass: ModuleInlinerWrapperPass
// PASSES-NOT: Running pass: InstCombinePass on {{.*}}polly
// PASSES: Skipping pass: InstCombinePass on __polly_tile_
// PASSES-NOT: Running pass: InstCombinePass on {{.*}}polly

#ifdef STRICT
#pragma clang fp contract(off)
#endif

#ifdef OTHER
void transposed(int m, int n, int p, double *Z, const double *X,
                const double *Y) {
  for (int k = 0; k < p; k++)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++)
        Z[i * n + j] += X[k * m + i] * Y[k * n + j];
}
#else
void product(int n, const double *A, const double *B, double *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
}
#endif

// CHECK: define internal {{.*}}@product.polly(
// CHECK: call void @[[TILE:__polly_tile_[0-9a-f]+]](
// CHECK: define linkonce_odr hidden void @[[TILE]](
// COMDAT-SAME: comdat
