//===- Emit.h - The only step that writes IR --------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_EMIT_EMIT_H
#define LLVM_TRANSFORMS_POLLY_EMIT_EMIT_H

#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Polly/Ast/Ast.h"

namespace llvm {} // namespace llvm

namespace llvm::polly {

/// Where the new code goes. In a function of its own, the registers and the
/// stack that it needs cost nothing where the original loops run.
enum class Placement { Outlined, InLine };

/// Puts \p Program beside the loops of \p N, behind its guard. Uses no isl, and
/// leaves the function's analyses stale. Nests that use the results of others
/// must be emitted first. Returns whether the function now touches state that
/// the original loops do not.
bool emitNest(const Nest &N, const Ast &Program, FunctionAnalysisManager &FAM,
              const Options &Opts, Placement Where);

/// Whether \p F uses Arm's streaming mode or its matrix, which a call must
/// switch or save through a library.
bool hasMatrixState(const Function &F);

bool canEmitScratch(const Function &F);

/// Whether \p F can call the OpenMP runtime, and hand it the state of the
/// calling thread.
bool canEmitThreads(const Function &F);

/// Whether \p N might compute something else on another thread.
bool dependsOnThread(const Nest &N, const TargetLibraryInfo &TLI);
/// Has the guard check that no array holds errno, which a fork changes.
void assumeApartFromErrno(Nest &N);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_EMIT_EMIT_H
