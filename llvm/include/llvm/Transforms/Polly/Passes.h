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

/// While this lives, a function of the module that opts in counts as a request
/// on this thread. A front end holds one as it builds and runs its pipeline.
class OptInScope {
public:
  explicit OptInScope(const Module &M);
  OptInScope(const OptInScope &) = delete;
  OptInScope &operator=(const OptInScope &) = delete;
  ~OptInScope();

private:
  bool Outer;
};

/// Wraps the function simplification pipeline of the inliner so that a function
/// with a candidate nest gets only a light clean-up. Unswitching, unrolling and
/// load elimination would obscure the nest.
FunctionPassManager holdBackNests(FunctionPassManager Simplification);

/// Optimizes the functions that were held back, then gives them the
/// simplification that they missed. Runs once inlining is over.
FunctionPassManager optimizeHeldNests(FunctionPassManager Simplification);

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

/// Gives the functions that were held back the facts that follow from their
/// callers and callees.
struct PollyDeducePass : PassInfoMixin<PollyDeducePass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
};

/// Optimizes the loop nests of a function.
struct PollyPass : PassInfoMixin<PollyPass> {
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
