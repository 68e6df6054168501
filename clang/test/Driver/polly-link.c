/// Build systems pass compile flags when they link. Polly has run by then, so
/// the driver neither warns nor hands its options to the LTO plugin.

// RUN: touch %t.o
// DEFINE: %{link} = %clang -### --target=x86_64-linux-gnu %t.o \
// DEFINE:   -floop-optimize-aggressive -mllvm -polly -mllvm -polly-anything
// DEFINE: %{check} = FileCheck %s --implicit-check-not=warning: \
// DEFINE:   --implicit-check-not='{{["=]}}-polly'

// RUN: %{link} 2>&1 | %{check}
// RUN: %{link} -O3 -flto 2>&1 | %{check}
// RUN: %{link} -O3 -flto=thin 2>&1 | %{check}
// CHECK: "-o" "a.out"

// RUN: %{link} -mllvm -other 2>&1 | %{check} --check-prefix=OTHER
// OTHER: warning: argument unused during compilation: '-mllvm -other'
