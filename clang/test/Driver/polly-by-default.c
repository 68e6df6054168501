// REQUIRES: polly

// DEFINE: %{driver} = %clang -### --target=x86_64-linux-gnu %s
// DEFINE: %{check} = FileCheck %s --implicit-check-not=warning: \
// DEFINE:   --implicit-check-not='{{["=]}}-polly"'

/// Whoever builds the compiler decides what -O3 does.
// RUN: %{driver} -c -O3 2>&1 | %{check} \
// RUN:   --check-prefix=%if polly-by-default %{ON%} %else %{OFF%}
// RUN: %{driver} -c -Ofast -Wno-deprecated-ofast 2>&1 | %{check} \
// RUN:   --check-prefix=%if polly-by-default %{ON%} %else %{OFF%}
/// A link is never asked by default, or no file could opt out.
// RUN: %{driver} -O3 -flto -fuse-ld=ld 2>&1 | %{check} \
// RUN:   --check-prefix=%if polly-by-default %{ON%} %else %{OFF%}

// RUN: %{driver} -c -O3 -floop-optimize-aggressive 2>&1 | %{check} --check-prefix=ON
// RUN: %{driver} -c -O3 -fno-loop-optimize-aggressive 2>&1 | %{check} --check-prefix=OFF
// RUN: %{driver} -c -O3 -mllvm -polly=false 2>&1 | %{check} --check-prefix=OFF
// RUN: %{driver} -c -O3 -O2 2>&1 | %{check} --check-prefix=OFF
// RUN: %{driver} -fsyntax-only -O3 2>&1 | %{check} --check-prefix=OFF

// ON: "-cc1" {{.*}} "-mllvm" "-polly"
// OFF: "-cc1"
