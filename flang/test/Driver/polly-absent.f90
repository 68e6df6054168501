! UNSUPPORTED: polly

! RUN: %flang -### -c -O3 -floop-optimize-aggressive %s 2>&1 \
! RUN:   | FileCheck %s --implicit-check-not='"-polly"'
! CHECK: warning: argument unused during compilation: '-floop-optimize-aggressive'
! CHECK-NEXT: note: this flang was built without Polly
