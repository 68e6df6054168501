// A function is the library's only where the language and the flags say so.
// REQUIRES: x86-registered-target
// DEFINE: %{cc} = %clang_cc1 -triple x86_64-linux-gnu -O3 -fmath-errno \
// DEFINE:   -mllvm -polly -mllvm -polly-process-unprofitable -Rpass=polly \
// DEFINE:   -Rpass-missed=polly -emit-llvm -o %t %s
// RUN: %{cc} -verify=exp,hypot
// RUN: %{cc} -verify=own-exp,hypot -fno-builtin-exp
// RUN: %{cc} -verify=exp,own-hypot -fno-builtin-hypot
// RUN: %{cc} -verify=own-exp,own-hypot -fno-builtin

double exp(double), hypot(double, double);

void with_exp(int n, double A[n][n]) {
  for (int j = 0; j < n; j++) // exp-remark {{runs when}}
    for (int i = 0; i < n; i++)
      A[i][j] = exp(A[i][j]); // own-exp-remark {{this call may}}
}

void with_hypot(int n, double A[n][n]) {
  for (int j = 0; j < n; j++) // hypot-remark {{runs when}}
    for (int i = 0; i < n; i++)
      A[i][j] = hypot(A[i][j], n); // own-hypot-remark {{this call may}}
}
