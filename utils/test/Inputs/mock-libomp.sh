#!/usr/bin/env bash
# usage: mock-libomp.sh OBJECT
# Writes libomp.a, with a member for each function of OpenMP that OBJECT calls.

set -euo pipefail
llvm-nm --undefined-only --just-symbol-name "$1" | grep -E '^(__kmpc|omp)_' |
  while read -r name; do
    clang -c -x c - -o "$name.o" <<<"void $name(void) {}"
    llvm-ar rc libomp.a "$name.o"
  done
