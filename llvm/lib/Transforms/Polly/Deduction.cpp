//===- Deduction.cpp - Facts from other functions -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the Attributor on the functions that were held back and on the helpers
/// that they call. It looks at their callers, but leaves those as they are.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Deduction.h"
#include "PassedRange.h"
#include "SeparateStorage.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MustExecute.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Polly/Passes.h"
#include "llvm/Transforms/Utils/CallGraphUpdater.h"

using namespace llvm;
using namespace llvm::polly;

/// Whatever has not settled by then counts as unknown.
static constexpr unsigned MaxIterations = 32;

/// The callee of \p I, if all that keeps it out of a nest is that it might not
/// return. LLVM has deduced the rest already.
static Function *getUnprovenHelper(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->hasExactDefinition() && !Callee->hasOptNone() &&
                 Callee->doesNotAccessMemory() && Callee->doesNotThrow() &&
                 !Callee->willReturn()
             ? Callee
             : nullptr;
}

bool polly::mayPassAfterDeduction(const Loop &Root,
                                  const TargetLibraryInfo &TLI) {
  std::optional<Refusal> Why = checkForm(Root, TLI);
  return !Why || (Why->Reason == Refusal::UnknownCall && Why->Culprit &&
                  getUnprovenHelper(*Why->Culprit));
}

/// Adds the helpers that \p F calls to \p Helpers, callees first.
static void collectHelpers(Function &F, SmallPtrSetImpl<Function *> &Seen,
                           SmallVectorImpl<Function *> &Helpers) {
  for (Instruction &I : instructions(F))
    if (Function *Helper = getUnprovenHelper(I);
        Helper && Seen.insert(Helper).second) {
      collectHelpers(*Helper, Seen, Helpers);
      Helpers.push_back(Helper);
    }
}

/// A loop that must make progress and has no side effect ends. C promises that
/// for each loop, where the Attributor looks for it on the function.
static bool endsByProgress(Function &Helper, FunctionAnalysisManager &FAM) {
  LoopInfo &LI = FAM.getResult<LoopAnalysis>(Helper);
  return all_of(instructions(Helper),
                [](Instruction &I) {
                  return I.willReturn() && !I.isVolatile();
                }) &&
         all_of(LI.getLoopsInPreorder(), isMustProgress) &&
         !mayContainIrreducibleControl(Helper, &LI);
}

static void seedArgument(Attributor &A, Argument &Arg) {
  IRPosition Position = IRPosition::argument(Arg);
  if (Arg.getType()->isPointerTy()) {
    A.getOrCreateAAFor<AADereferenceable>(Position);
    A.getOrCreateAAFor<AANonNull>(Position);
    A.getOrCreateAAFor<AAAlign>(Position);
  } else if (Arg.getType()->isIntegerTy()) {
    A.getOrCreateAAFor<AAPassedRange>(Position);
  }
}

static void runAttributor(Module &M, ArrayRef<Function *> Kernels,
                          ArrayRef<Function *> Helpers,
                          FunctionAnalysisManager &FAM) {
  // None of these moves, replaces or deletes an instruction.
  DenseSet<const char *> Allowed{
      &AASeparateStorage::ID, &AADereferenceable::ID,    &AANonNull::ID,
      &AAAlign::ID,           &AAValueConstantRange::ID, &AAWillReturn::ID,
      &AANoRecurse::ID,       &AAPassedRange::ID};
  CallGraphUpdater Updater;
  AttributorConfig Config(Updater);
  Config.Allowed = &Allowed;
  Config.MaxFixpointIterations = MaxIterations;
  Config.DeleteFns = false;
  Config.RewriteSignatures = false;
  Config.UseLiveness = false;
  Config.DefaultInitializeLiveInternals = false;

  SetVector<Function *> Amended(Kernels.begin(), Kernels.end());
  Amended.insert(Helpers.begin(), Helpers.end());
  AnalysisGetter Analyses(FAM);
  BumpPtrAllocator Allocator;
  InformationCache Cache(M, Analyses, Allocator, /*CGSCC=*/nullptr);
  Attributor A(Amended, Cache, Config);

  for (Function *Helper : Helpers)
    A.getOrCreateAAFor<AAWillReturn>(IRPosition::function(*Helper));
  for (Function *F : Kernels) {
    A.getOrCreateAAFor<AASeparateStorage>(IRPosition::function(*F));
    for (Argument &Arg : F->args())
      seedArgument(A, Arg);
  }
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

PreservedAnalyses PollyDeducePass::run(Module &M, ModuleAnalysisManager &MAM) {
  SmallVector<Function *> Kernels, Helpers;
  SmallPtrSet<Function *, 8> Seen;
  for (Function &F : M)
    if (F.hasFnAttribute(HeldAttribute)) {
      collectHelpers(F, Seen, Helpers);
      // Only of these are all callers known.
      if (F.hasLocalLinkage())
        Kernels.push_back(&F);
    }
  if (Kernels.empty() && Helpers.empty())
    return PreservedAnalyses::all();

  FunctionAnalysisManager &FAM =
      MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function *Helper : Helpers)
    if (endsByProgress(*Helper, FAM))
      Helper->setWillReturn();
  runAttributor(M, Kernels, Helpers, FAM);
  return PreservedAnalyses::none();
}
