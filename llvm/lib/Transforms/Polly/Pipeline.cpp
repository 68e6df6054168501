//===- Pipeline.cpp - Polly's place among the other passes ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Polly runs once inlining is over, so that it sees the nests and constants
/// that inlining brings. By then LLVM would have unswitched and unrolled the
/// loops and carried loads around them, so functions with a candidate nest skip
/// those passes and get them afterwards.
///
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Polly/Deduction.h"
#include "llvm/Transforms/Polly/Emit/Emit.h"
#include "llvm/Transforms/Polly/Passes.h"
#include "llvm/Transforms/Polly/Requests.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether LLVM would unroll all of \p L. Its callers then gain more from the
/// straight code than Polly could offer.
static bool isTiny(const Loop &L, ScalarEvolution &SE,
                   uint64_t MaxIterations = 256) {
  uint64_t Iterations = 1;
  for (const Loop *Inner : L.getLoopsInPreorder()) {
    unsigned Trips = SE.getSmallConstantTripCount(Inner);
    if (!Trips || (Iterations *= Trips) > MaxIterations)
      return false;
  }
  return true;
}

static bool isWantedNest(const Loop *L) {
  return isNest(*L) && isSelected(*L) && !containsOptOut(*L);
}

static bool hasNest(Function &F, FunctionAnalysisManager &FAM) {
  return any_of(FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder(),
                isWantedNest);
}

static bool hasCandidate(Function &F, FunctionAnalysisManager &FAM) {
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (isWantedNest(L) && !isDone(*L) &&
        !checkForm(*L, FAM.getResult<TargetLibraryAnalysis>(F)) &&
        !isTiny(*L, FAM.getResult<ScalarEvolutionAnalysis>(F)))
      return true;
  return false;
}

/// The clean-up seldom makes a candidate of a nest that was none, and in a
/// large function that chance is not worth its time.
static bool isWorthCleaning(Function &F, FunctionAnalysisManager &FAM) {
  constexpr unsigned MaxInstructions = 400;
  return hasNest(F, FAM) &&
         (F.getInstructionCount() <= MaxInstructions || hasCandidate(F, FAM));
}

/// Whether \p L indexes a small local array, such as the components of a
/// vector.
static bool indexesSmallLocal(const Loop &L) {
  constexpr uint64_t MaxBytes = 256;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (const Value *Pointer = getLoadStorePointerOperand(&I)) {
        SmallVector<const Value *, 2> Objects;
        getUnderlyingObjects(Pointer, Objects);
        const auto *Local = dyn_cast<AllocaInst>(Objects[0]);
        std::optional<TypeSize> Size =
            Local ? Local->getAllocationSize(I.getDataLayout()) : std::nullopt;
        if (Size && Size->getKnownMinValue() <= MaxBytes &&
            !L.isLoopInvariant(Pointer))
          return true;
      }
  return false;
}

static bool unrollsCheaply(const Loop &L, ScalarEvolution &SE) {
  constexpr uint64_t MaxIterations = 32, MaxInstructions = 2000;
  uint64_t Size = 0;
  for (const BasicBlock *BB : L.blocks())
    Size += BB->sizeWithoutDebug();
  return isTiny(L, SE, std::min(MaxIterations, MaxInstructions / Size));
}

namespace {

/// Unrolls the loops that keep local arrays from becoming scalars. LLVM would
/// unroll them later in any case.
struct ExposeLocalsPass : PassInfoMixin<ExposeLocalsPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    auto &LI = FAM.getResult<LoopAnalysis>(F);
    SmallVector<Loop *, 4> Chosen;
    for (Loop *L : LI.getLoopsInPreorder())
      if (!L->isOutermost() && hasUnrollTransformation(L) == TM_Unspecified &&
          indexesSmallLocal(*L) &&
          unrollsCheaply(*L, FAM.getResult<ScalarEvolutionAnalysis>(F)))
        Chosen.push_back(L);
    if (Chosen.empty())
      return PreservedAnalyses::all();

    auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
    auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
    auto &AC = FAM.getResult<AssumptionAnalysis>(F);
    for (Loop *L : LI)
      simplifyLoop(L, &DT, &LI, &SE, &AC, nullptr, /*PreserveLCSSA=*/false);
    for (Loop *L : LI)
      formLCSSARecursively(*L, DT, &LI, &SE);
    for (Loop *L : reverse(Chosen)) {
      UnrollLoopOptions Whole{};
      if ((Whole.Count = SE.getSmallConstantTripCount(L)))
        UnrollLoop(L, Whole, &LI, &SE, &DT, &AC,
                   &FAM.getResult<TargetIRAnalysis>(F), /*ORE=*/nullptr,
                   /*PreserveLCSSA=*/true);
    }
    return PreservedAnalyses::none();
  }
};

class HoldBackPass : public PassInfoMixin<HoldBackPass> {
public:
  explicit HoldBackPass(FunctionPassManager Simplification)
      : Simplification(std::move(Simplification)) {
    for (unsigned Round = 0; Round < 2; ++Round) {
      CleanUp.addPass(SROAPass(SROAOptions::ModifyCFG));
      CleanUp.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
      CleanUp.addPass(InstCombinePass());
      CleanUp.addPass(SimplifyCFGPass());
      if (Round > 0)
        continue;
      CleanUp.addPass(ExposeLocalsPass());
      CleanUp.addPass(InstCombinePass());
    }
    CleanUp.addPass(LoopSimplifyPass());
  }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    F.removeFnAttr(HeldAttribute);
    if (!isEligible(F) || !isWorthCleaning(F, FAM))
      return Simplification.run(F, FAM);
    PreservedAnalyses Preserved = CleanUp.run(F, FAM);
    if (hasCandidate(F, FAM))
      F.addFnAttr(HeldAttribute);
    else
      Preserved.intersect(Simplification.run(F, FAM));
    return Preserved;
  }

private:
  FunctionPassManager CleanUp, Simplification;
};

class ResumePass : public PassInfoMixin<ResumePass> {
public:
  explicit ResumePass(FunctionPassManager Simplification)
      : Simplification(std::move(Simplification)) {
    Optimizer.addPass(PollyPass());
  }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    bool WasHeld = F.hasFnAttribute(HeldAttribute);
    F.removeFnAttr(HeldAttribute);
    PreservedAnalyses Preserved = Optimizer.run(F, FAM);
    if (WasHeld)
      forgetSeparateStorage(F);
    if (WasHeld || !Preserved.areAllPreserved())
      Preserved.intersect(Simplification.run(F, FAM));
    return Preserved;
  }

private:
  FunctionPassManager Optimizer, Simplification;
};

} // namespace

FunctionPassManager polly::holdBackNests(FunctionPassManager Simplification) {
  FunctionPassManager Result;
  Result.addPass(HoldBackPass(std::move(Simplification)));
  return Result;
}

FunctionPassManager
polly::optimizeHeldNests(FunctionPassManager Simplification) {
  FunctionPassManager Result;
  Result.addPass(ResumePass(std::move(Simplification)));
  return Result;
}
