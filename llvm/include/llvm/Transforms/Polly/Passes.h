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

class PassInstrumentationCallbacks;

namespace polly {

/// What only a front end knows.
struct FrontEndFacts {
  /// A front end builds the pipeline, rather than a linker or opt.
  bool IsPresent = false;
  /// A function of the module asks for Polly.
  bool HasOptIn = false;
  /// Later passes check or count what the program does, and no function
  /// attribute announces them.
  bool IsInstrumented = false;
};

/// The pipeline in which Polly runs. Outside a default one, LLVM is taken to
/// work as at -O3.
struct Pipeline {
  unsigned OptLevel = 3;
  FrontEndFacts FrontEnd;
  /// False where the front end disables unrolling on all loops, in the same
  /// words as a pragma does on one.
  bool MayUnroll = true;
  bool MayInterleave = true, MayVectorizeLoops = true,
       MayVectorizeBlocks = true;
  /// Whether the code generator fuses products and sums whatever the IR says.
  bool FusesAtWill = false;
  /// Whether Polly makes its functions ready for the code generator itself.
  bool FinishesNewCode = false;
};

bool hasOptIn(const Module &M);

/// Whether the user asked for Polly in the default pipelines.
bool isRequested(FrontEndFacts FrontEnd);

/// Has optional passes skip the functions that Polly has finished.
void skipFinishedFunctions(PassInstrumentationCallbacks &Callbacks);

} // namespace polly

/// Stamps loops with what the user said of their function, so that it outlasts
/// inlining.
class PollyMarkPass : public PassInfoMixin<PollyMarkPass> {
public:
  explicit PollyMarkPass(polly::Pipeline Around = {}) : Around(Around) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);

private:
  polly::Pipeline Around;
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
  explicit PollyPass(polly::Pipeline Around = {}) : Around(Around) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);

private:
  polly::Pipeline Around;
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
