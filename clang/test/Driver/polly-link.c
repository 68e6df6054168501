/// A link with LTO gets the request for Polly and its options, unless its
/// linker may hold another LLVM.
// REQUIRES: polly
// UNSUPPORTED: system-windows

// RUN: rm -rf %t && mkdir -p %t/ours %t/gnu %t/other %t/borrowed && cd %t
// RUN: touch a.o ours/lld other/lld gnu/ld.bfd gnu/ld.gold other/ld.script
// RUN: chmod +x ours/lld other/lld gnu/ld.bfd gnu/ld.gold other/ld.script
// RUN: ln -s lld ours/ld.lld && ln -s lld ours/lld-link
// RUN: ln -s lld ours/ld64.lld && ln -s lld ours/wasm-ld
// RUN: ln -s lld other/ld.lld && ln -s lld other/ld && ln gnu/ld.bfd gnu/ld
// RUN: ln -s ../other/lld borrowed/ld.lld

// DEFINE: %{on} = -floop-optimize-aggressive
// DEFINE: %{off} = -fno-loop-optimize-aggressive
// DEFINE: %{link} = %clang -### --target=x86_64-linux-gnu -ccc-install-dir %t/ours a.o
// DEFINE: %{lld} = %{link} -flto -fuse-ld=lld
// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not=warning: \
// DEFINE:   --implicit-check-not='{{["=:]}}-polly' --check-prefix

// RUN: %{lld} %{on} %{check}=LLD
// RUN: %{lld} %{on} -O2 %{check}=LLD
// RUN: %{lld} -mllvm -polly -O3 -flto=thin %{check}=LLD
// RUN: %{lld} %{off} %{on} -mllvm -polly %{check}=LLD
// RUN: %{link} -flto %{on} --ld-path=%t/ours/ld.lld %{check}=LLD
// RUN: %{lld} %{on} --target=arm64-apple-macos %{check}=LLD
// RUN: %{lld} %{on} --target=wasm32 %{check}=LLD
// LLD: "-mllvm" "-polly"

// RUN: %{lld} %{on} --target=x86_64-windows-msvc %{check}=COFF
// COFF: "-mllvm:-polly"

// RUN: %{link} -flto %{on} -B%t/gnu %{check}=PLUGIN
// RUN: %{link} -flto %{on} -B%t/gnu -fuse-ld=gold %{check}=PLUGIN
// PLUGIN: "-plugin" {{.*}} "-plugin-opt=-polly"

/// Linkers parse each option on its own, so a value joins its name.
// RUN: %{lld} -mllvm -polly-omp-backend -mllvm GNU -mllvm -disable-polly-legality \
// RUN:   %{check}=OPTIONS
// OPTIONS: "-mllvm" "-polly-omp-backend=GNU" "-mllvm" "-disable-polly-legality"

/// Build systems pass compile flags to any link, so these draw no warning.
// DEFINE: %{all} = %{on} -mllvm -polly -mllvm -polly-anything
// RUN: %{link} %{all} -fuse-ld=lld %{check}=NONE
// RUN: %{lld} %{all} -O1 %{check}=NONE
// RUN: %{lld} %{all} -Os %{check}=NONE
// RUN: %{lld} %{on} %{off} %{check}=NONE
// RUN: %{lld} -mllvm -polly %{off} %{check}=NONE
// RUN: %{lld} %{on} -mllvm -polly=false %{check}=NONE
// RUN: %{link} %{all} --emit-static-lib %{check}=NONE
// NONE: "a.out"

/// Nor do linkers that are not ours, whatever their names.
// RUN: %{lld} %{all} --ld-path=%t/other/ld.lld %{check}=NONE
// RUN: %{lld} %{all} -B%t/other %{check}=NONE
// RUN: %{lld} %{all} -ccc-install-dir %t/borrowed %{check}=NONE
// RUN: %{link} -flto %{all} -fuse-ld=%t/other/ld.lld %{check}=NONE
// RUN: %{link} -flto %{all} -B%t/other %{check}=NONE
// RUN: %{link} -flto %{all} --ld-path=%t/other/ld.script %{check}=NONE

/// The last request wins, also among those that address the linker.
// RUN: %{lld} -Wl,-mllvm,-polly %{off} %{check}=UNDONE
// RUN: %{lld} -Wl,--plugin-opt=-polly %{off} %{check}=UNDONE
// RUN: %{lld} -Xlinker -mllvm -Xlinker -polly %{off} %{check}=UNDONE
// RUN: %{lld} %{on} -Wl,-plugin-opt=-polly=false %{check}=UNDONE
// RUN: %{lld} %{off} -Wl,-mllvm,-polly %{check}=LLD
// UNDONE: {{["=]}}-polly=false"

// RUN: %{lld} -mllvm -other %{check}=OTHER
// OTHER: warning: argument unused during compilation: '-mllvm -other'
