#!/usr/bin/env bash
# usage: copy-patched-files.sh PATCHES LLVM_PROJECT TREE
# Makes TREE the smallest llvm-project tree that the overlay accepts.

set -euo pipefail
{
  sed -n 's,^+++ b/,,p' "$1"/*.patch
  echo cmake/Modules/LLVMVersion.cmake
} | while read -r file; do install -D -m 644 "$2/$file" "$3/$file"; done
