//===- Emit.h - The only step that writes IR --------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_EMIT_EMIT_H
#define LLVM_TRANSFORMS_POLLY_EMIT_EMIT_H

#include "llvm/Transforms/Polly/Ast/Ast.h"

namespace llvm {
class Module;
} // namespace llvm

namespace llvm::polly {

/// Puts \p Program beside the loops of \p N, behind its guard. Uses no isl, and
/// leaves the function's analyses stale. Nests that use the results of others
/// must be emitted first.
void emitNest(const Nest &N, const Ast &Program, const TargetLibraryInfo &TLI,
              const Options &Opts);

/// Whether code in \p M can call the OpenMP runtime, and hand it the state of
/// the calling thread.
bool canEmitThreads(const Module &M);
/// Whether \p N might compute something else on another thread.
bool dependsOnThread(const Nest &N, const TargetLibraryInfo &TLI);
/// Has the guard check that no array holds errno, which a fork changes.
void assumeApartFromErrno(Nest &N);

/// Whether Polly has made \p L, or keeps it as a fallback.
bool isDone(const Loop &L);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_EMIT_EMIT_H
