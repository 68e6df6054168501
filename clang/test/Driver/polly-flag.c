// REQUIRES: polly

// DEFINE: %{on} = -floop-optimize-aggressive
// DEFINE: %{off} = -fno-loop-optimize-aggressive
// DEFINE: %{driver} = %clang -### --target=x86_64-linux-gnu -c %s
// DEFINE: %{check} = FileCheck %s --implicit-check-not=warning: \
// DEFINE:   --implicit-check-not=note: --implicit-check-not='"-polly"'

/// The flag acts at the levels that optimize for speed, on any language.
// RUN: %{driver} -O2 %{on} 2>&1 | %{check} --check-prefix=ON
// RUN: %{driver} -O3 %{on} 2>&1 | %{check} --check-prefix=ON
// RUN: %{driver} -Ofast -Wno-deprecated-ofast %{on} 2>&1 | %{check} --check-prefix=ON
// RUN: %{driver} -Os -O2 %{on} 2>&1 | %{check} --check-prefix=ON
// RUN: %{driver} -O2 -flto %{on} 2>&1 | %{check} --check-prefix=ON
// RUN: %{driver} -O2 -save-temps %{on} 2>&1 | %{check} --check-prefix=ON
// RUN: %{driver} -O2 -fembed-bitcode %{on} 2>&1 | %{check} --check-prefix=ON
// RUN: %clang -### -O2 %{on} -c -x c++ %s 2>&1 | %{check} --check-prefix=ON
// RUN: %clang -### -O2 %{on} -c -x ir %s 2>&1 | %{check} --check-prefix=ON
// ON: "-cc1" {{.*}} "-mllvm" "-polly"

/// The last one wins, and -mllvm -polly counts as one.
// RUN: %{driver} -O2 2>&1 | %{check} --check-prefix=OFF
// RUN: %{driver} -O2 %{on} %{off} 2>&1 | %{check} --check-prefix=OFF
// RUN: %{driver} -O0 %{on} %{off} 2>&1 | %{check} --check-prefix=OFF
// RUN: %{driver} -O2 %{off} %{on} 2>&1 | %{check} --check-prefix=ON
// RUN: %{driver} -O2 %{off} -mllvm -polly 2>&1 | %{check} --check-prefix=ON
// RUN: %{driver} -O2 -mllvm -polly %{off} 2>&1 | %{check} --check-prefix=UNDONE
// RUN: %{driver} -O2 -mllvm=--polly=1 %{off} 2>&1 | %{check} --check-prefix=UNDONE
// RUN: %{driver} -O2 -Xclang -mllvm -Xclang -polly %{off} 2>&1 \
// RUN:   | %{check} --check-prefix=UNDONE
// RUN: %{driver} -O2 %{on} -mllvm -polly=false 2>&1 | %{check} --check-prefix=UNDONE
// OFF: "-cc1"
// UNDONE: "-cc1" {{.*}} "-mllvm" "{{-+}}polly=false"

/// At other levels it is accepted in silence, as -fvectorize is.
// RUN: %{driver} %{on} 2>&1 | %{check} --check-prefix=OFF
// RUN: %{driver} -O0 %{on} 2>&1 | %{check} --check-prefix=OFF
// RUN: %{driver} -O1 %{on} 2>&1 | %{check} --check-prefix=OFF
// RUN: %{driver} -Og %{on} 2>&1 | %{check} --check-prefix=OFF
// RUN: %{driver} -Oz %{on} 2>&1 | %{check} --check-prefix=OFF
// RUN: %{driver} -O3 -Os %{on} 2>&1 | %{check} --check-prefix=OFF
// RUN: %{driver} -O1 -save-temps %{on} 2>&1 | %{check} --check-prefix=OFF

/// So it is by jobs that do not optimize.
// RUN: %clang -### -E %s %{on} 2>&1 | %{check} --check-prefix=OFF
// RUN: %clang -### -fsyntax-only %s %{on} 2>&1 | %{check} --check-prefix=OFF

// RUN: %clang --help | FileCheck %s --check-prefix=HELP
// HELP: -floop-optimize-aggressive
// HELP: -fno-loop-optimize-aggressive
