// UNSUPPORTED: polly

// RUN: %clang -### -c -O3 -floop-optimize-aggressive %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='"-polly"'
// CHECK: warning: argument unused during compilation: '-floop-optimize-aggressive'
// CHECK-NEXT: note: this clang was built without Polly

// RUN: %clang -### -c -O3 -floop-optimize-aggressive -Qunused-arguments %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=QUIET --implicit-check-not=warning: \
// RUN:   --implicit-check-not=note:
// QUIET: "-cc1"

/// Its linker has no Polly either.
// RUN: touch %t.o
// RUN: %clang -### --target=x86_64-linux-gnu -O3 -flto -floop-optimize-aggressive \
// RUN:   %t.o 2>&1 | FileCheck %s --check-prefix=LINK --implicit-check-not='{{["=]}}-polly'
// LINK: "-o" "a.out"
