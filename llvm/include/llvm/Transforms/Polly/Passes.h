//===- Passes.h - The passes of Polly ---------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// All that the pass builder knows of Polly. This header names no isl type.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_PASSES_H
#define LLVM_TRANSFORMS_POLLY_PASSES_H

#include "llvm/IR/PassManager.h"

namespace llvm {
namespace polly {

/// Whether the user asked for Polly in the default pipelines.
bool isRequested();

/// Tells Polly what only a front end knows, for as long as that builds and runs
/// its pipeline on this thread. A function of the module that opts in counts as
/// a request.
class FrontEndScope {
public:
  /// \p IsInstrumented is for later passes that check or count what the program
  /// does, and that no function attribute announces.
  FrontEndScope(const Module &M, bool IsInstrumented);
  FrontEndScope(const FrontEndScope &) = delete;
  FrontEndScope &operator=(const FrontEndScope &) = delete;
  ~FrontEndScope();

  const bool HasOptIn, IsInstrumented;

private:
  const FrontEndScope *Outer;
};

/// Outside a default pipeline, LLVM is taken to work as at -O3.
constexpr unsigned DefaultOptLevel = 3;

} // namespace polly

/// Stamps loops with what the user said of their function, so that it outlasts
/// inlining.
class PollyMarkPass : public PassInfoMixin<PollyMarkPass> {
public:
  /// \p MayUnroll is false where the front end disables unrolling on all loops,
  /// in the same words as a pragma does on one.
  explicit PollyMarkPass(bool MayUnroll = true) : MayUnroll(MayUnroll) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);

private:
  bool MayUnroll;
};

/// Gives local functions the facts that follow from their callers and callees,
/// as PollyPass does for its drafts.
struct PollyDeducePass : PassInfoMixin<PollyDeducePass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
};

/// Optimizes the loop nests of a module, ahead of the inliner. A function in
/// which it accepts no plan stays as it was.
class PollyPass : public PassInfoMixin<PollyPass> {
public:
  explicit PollyPass(unsigned OptLevel = polly::DefaultOptLevel)
      : OptLevel(OptLevel) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);

private:
  unsigned OptLevel;
};

/// Optimizes the loop nests of one function as they stand, with no draft.
struct PollyFunctionPass : PassInfoMixin<PollyFunctionPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);
};

/// Prints what one stage makes of each loop nest of a function.
class PollyPrinterPass : public PassInfoMixin<PollyPrinterPass> {
public:
  enum class Stage { Model, Dependences, Plan };

  PollyPrinterPass(raw_ostream &OS, Stage Shown) : OS(OS), Shown(Shown) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }

private:
  raw_ostream &OS;
  Stage Shown;
};

} // namespace llvm

#endif // LLVM_TRANSFORMS_POLLY_PASSES_H
