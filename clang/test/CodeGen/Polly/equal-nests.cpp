// Equal nests share one new function. That of an inline function is named by
// its content, so that the linker keeps one, and is not exported.
// REQUIRES: x86-registered-target
// DEFINE: %{compile} = %clang -march=znver3 -O2 -floop-optimize-aggressive -S -emit-llvm %s
// RUN: %{compile} --target=x86_64-linux-gnu -o %t
// RUN: %{compile} --target=x86_64-linux-gnu -g -DREORDERED -o - >> %t
// RUN: FileCheck %s --check-prefixes=CHECK,COMDAT,AGAIN < %t
// RUN: %{compile} --target=x86_64-windows-msvc -o - | FileCheck %s --check-prefixes=CHECK,COMDAT
// RUN: %{compile} --target=x86_64-apple-macos -o - | FileCheck %s

#define COLUMNS(T, NAME, STEP)                                                 \
  __attribute__((noinline)) void NAME(int n, T *sums, const T *A) {            \
    for (int j = 0; j < n; j++)                                                \
      for (int i = 0; i < n; i++)                                              \
        sums[j] += STEP * A[i * n + j];                                        \
  }

extern "C" {
#ifdef REORDERED
COLUMNS(long, earlier, 7)
#endif

// CHECK-LABEL: define {{.*}}@with_sign(
// CHECK: call {{.*}}@with_sign.polly(
COLUMNS(int, with_sign, 3)
// CHECK-LABEL: define {{.*}}@without_sign(
// CHECK: call {{.*}}@with_sign.polly(
COLUMNS(unsigned, without_sign, 3)
// CHECK-LABEL: define {{.*}}@other_factor(
// CHECK: call {{.*}}@other_factor.polly(
COLUMNS(int, other_factor, 5)

inline COLUMNS(float, in_header, 3) auto address = in_header;
}

// CHECK: define linkonce_odr hidden {{.*}}@in_header.polly.[[DIGEST:[0-9a-f]+]](
// COMDAT-SAME: comdat
// AGAIN: define {{.*}}@earlier(
// AGAIN: define linkonce_odr hidden {{.*}}@in_header.polly.[[DIGEST]](
