//===- Deduction.cpp - Facts from other functions -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the Attributor on the functions that hold a nest. It looks at their
/// callers, but leaves those as they are.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Deduction.h"
#include "PassedRange.h"
#include "SeparateStorage.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Transforms/Polly/Passes.h"
#include "llvm/Transforms/Utils/CallGraphUpdater.h"

using namespace llvm;
using namespace llvm::polly;

/// Whatever has not settled by then counts as unknown.
static constexpr unsigned MaxIterations = 32;

/// The arguments of \p F from which a candidate nest loads a fixed field.
static SmallSetVector<const Argument *, 4>
findLoadedRecords(Function &F, FunctionAnalysisManager &FAM) {
  SmallSetVector<const Argument *, 4> Records;
  for (const Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    if (!isNest(*L) || checkForm(*L, FAM.getResult<TargetLibraryAnalysis>(F)))
      continue;
    for (BasicBlock *BB : L->blocks())
      for (Instruction &I : *BB)
        if (auto *Load = dyn_cast<LoadInst>(&I))
          if (auto *Record = dyn_cast<Argument>(
                  Load->getPointerOperand()->stripInBoundsConstantOffsets()))
            Records.insert(Record);
  }
  return Records;
}

static void seed(Attributor &A, Function &F, FunctionAnalysisManager &FAM) {
  A.getOrCreateAAFor<AASeparateStorage>(IRPosition::function(F));
  for (Argument &Arg : F.args())
    if (Arg.getType()->isIntegerTy())
      A.getOrCreateAAFor<AAPassedRange>(IRPosition::argument(Arg));
  // These facts take a walk through the whole function, and through its
  // callers.
  constexpr unsigned MaxBlocks = 200;
  if (F.size() > MaxBlocks)
    return;
  for (const Argument *Record : findLoadedRecords(F, FAM)) {
    IRPosition Position = IRPosition::argument(*Record);
    A.getOrCreateAAFor<AADereferenceable>(Position);
    A.getOrCreateAAFor<AANonNull>(Position);
    A.getOrCreateAAFor<AAAlign>(Position);
  }
}

static void runAttributor(Module &M, ArrayRef<Function *> Kernels,
                          FunctionAnalysisManager &FAM) {
  // None of these moves, replaces or deletes an instruction.
  DenseSet<const char *> Allowed{
      &AASeparateStorage::ID, &AADereferenceable::ID,    &AANonNull::ID,
      &AAAlign::ID,           &AAValueConstantRange::ID, &AANoRecurse::ID,
      &AAPassedRange::ID};
  CallGraphUpdater Updater;
  AttributorConfig Config(Updater);
  Config.Allowed = &Allowed;
  Config.MaxFixpointIterations = MaxIterations;
  Config.DeleteFns = false;
  Config.RewriteSignatures = false;
  Config.UseLiveness = false;
  Config.DefaultInitializeLiveInternals = false;

  SetVector<Function *> Amended(Kernels.begin(), Kernels.end());
  AnalysisGetter Analyses(FAM);
  BumpPtrAllocator Allocator;
  InformationCache Cache(M, Analyses, Allocator, /*CGSCC=*/nullptr);
  Attributor A(Amended, Cache, Config);

  for (Function *F : Kernels)
    seed(A, *F, FAM);
  A.run();
  for (Function *F : Kernels) {
    for (Argument &Arg : F->args())
      if (const auto *Range =
              A.lookupAAFor<AAPassedRange>(IRPosition::argument(Arg)))
        Range->addAttribute();
    if (const auto *Storage =
            A.lookupAAFor<AASeparateStorage>(IRPosition::function(*F)))
      Storage->addAssumption();
  }
}

bool polly::deduceFacts(Module &M, ArrayRef<Function *> Functions,
                        FunctionAnalysisManager &FAM) {
  SmallVector<Function *> Kernels;
  copy_if(Functions, std::back_inserter(Kernels),
          [](const Function *F) { return F->hasLocalLinkage(); });
  if (Kernels.empty())
    return false;
  runAttributor(M, Kernels, FAM);
  for (Function *F : Kernels)
    FAM.clear(*F, F->getName());
  return true;
}

PreservedAnalyses PollyDeducePass::run(Module &M, ModuleAnalysisManager &MAM) {
  return deduceFacts(
             M, to_vector(make_pointer_range(M)),
             MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager())
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}
