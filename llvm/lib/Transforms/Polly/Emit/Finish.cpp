//===- Finish.cpp - The passes that new code needs ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The default pipelines simplify a function several times over, and try all
/// that they know on each loop. New code is close to its final form, and its
/// tiles are vectors already. So it gets a few passes at once, and sits the
/// others out.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Emit/Finish.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/DeadStoreElimination.h"
#include "llvm/Transforms/Scalar/DivRemPairs.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/GVN.h"
#include "llvm/Transforms/Scalar/IndVarSimplify.h"
#include "llvm/Transforms/Scalar/InferAlignment.h"
#include "llvm/Transforms/Scalar/JumpThreading.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopLoadElimination.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/Reassociate.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimpleLoopUnswitch.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/InjectTLIMappings.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"
#include "llvm/Transforms/Vectorize/SLPVectorizer.h"
#include "llvm/Transforms/Vectorize/VectorCombine.h"

using namespace llvm;
using namespace llvm::polly;

static constexpr StringLiteral FinishedKey = "polly.finished";

/// Whether the plan has left it to LLVM to vectorize or unroll \p L.
static bool isOpen(const Loop &L) {
  return !getBooleanLoopAttribute(&L, "llvm.loop.isvectorized") ||
         hasUnrollTransformation(&L) == TM_Unspecified;
}

namespace {

/// Runs a loop pass on the open loops only.
template <typename PassT> struct IfOpen : PassInfoMixin<IfOpen<PassT>> {
  explicit IfOpen(PassT Pass) : Pass(std::move(Pass)) {}
  PreservedAnalyses run(Loop &L, LoopAnalysisManager &LAM,
                        LoopStandardAnalysisResults &Results,
                        LPMUpdater &Updater) {
    return isOpen(L) ? Pass.run(L, LAM, Results, Updater)
                     : PreservedAnalyses::all();
  }
  static StringRef name() { return PassT::name(); }

  PassT Pass;
};
template <typename PassT> IfOpen(PassT) -> IfOpen<PassT>;

} // namespace

/// Whether a loop has scalar stores next to each other, as those of the two
/// parts of a complex number, which LLVM may join.
static bool storesSeveralScalars(const Function &F, const LoopInfo &LI) {
  return any_of(F, [&](const BasicBlock &BB) {
    return LI.getLoopFor(&BB) &&
           count_if(BB, [](const Instruction &I) {
             return isa<StoreInst>(I) &&
                    !I.getOperand(0)->getType()->isVectorTy();
           }) > 1;
  });
}

static void addHoisting(FunctionPassManager &Passes) {
  Passes.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                                 /*UseMemorySSA=*/true));
}

/// What the default pipelines do for an innermost loop, each step once.
static void addVectorizing(FunctionPassManager &Passes,
                           const Pipeline &Around) {
  LoopPassManager Hoisting, Counting;
  Hoisting.addPass(LICMPass(LICMOptions()));
  Hoisting.addPass(
      IfOpen(SimpleLoopUnswitchPass(/*NonTrivial=*/Around.OptLevel > 2)));
  Counting.addPass(IfOpen(IndVarSimplifyPass()));
  Counting.addPass(
      IfOpen(LoopFullUnrollPass(Around.OptLevel,
                                /*OnlyWhenForced=*/!Around.MayUnroll)));

  Passes.addPass(ReassociatePass());
  Passes.addPass(createFunctionToLoopPassAdaptor(std::move(Hoisting),
                                                 /*UseMemorySSA=*/true));
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(createFunctionToLoopPassAdaptor(std::move(Counting)));
  Passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  Passes.addPass(GVNPass());
  Passes.addPass(InstCombinePass());
  Passes.addPass(DSEPass());
  addHoisting(Passes);
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(InjectTLIMappings());
  Passes.addPass(LoopVectorizePass(
      LoopVectorizeOptions(!Around.MayInterleave, !Around.MayVectorizeLoops)));
  Passes.addPass(LoopLoadEliminationPass());
  Passes.addPass(InstCombinePass());
  Passes.addPass(SimplifyCFGPass());
}

void polly::finishNewFunction(Function &F, FunctionAnalysisManager &FAM,
                              const Pipeline &Around) {
  // Only the default pipelines inline.
  if (any_of(instructions(F), [](const Instruction &I) {
        const auto *Call = dyn_cast<CallBase>(&I);
        const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
        return Callee && !Callee->isDeclaration() && !Call->isNoInline();
      }))
    return;

  TimeTraceScope Scope("PollyFinish");
  FunctionPassManager First;
  First.addPass(SROAPass(SROAOptions::ModifyCFG));
  First.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  First.addPass(InstCombinePass());
  First.addPass(SimplifyCFGPass());
  First.addPass(JumpThreadingPass());
  First.run(F, FAM);

  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  bool HasOpenLoop =
      any_of(LI.getLoopsInPreorder(), [](const Loop *L) { return isOpen(*L); });

  FunctionPassManager Passes;
  if (HasOpenLoop) {
    addVectorizing(Passes, Around);
  } else {
    // The rows of a tile may read what those before them have stored.
    Passes.addPass(GVNPass());
    Passes.addPass(DSEPass());
    addHoisting(Passes);
  }
  if (Around.MayVectorizeBlocks &&
      (HasOpenLoop || storesSeveralScalars(F, LI))) {
    Passes.addPass(SLPVectorizerPass());
    Passes.addPass(VectorCombinePass());
  }

  Passes.addPass(LoopUnrollPass(LoopUnrollOptions(
      Around.OptLevel, /*OnlyWhenForced=*/!Around.MayUnroll)));
  Passes.addPass(InstCombinePass());
  if (HasOpenLoop)
    addHoisting(Passes);
  Passes.addPass(InferAlignmentPass());
  Passes.addPass(DivRemPairsPass());
  Passes.addPass(
      SimplifyCFGPass(SimplifyCFGOptions().needCanonicalLoops(false)));
  Passes.run(F, FAM);
  F.addFnAttr(FinishedKey);
  FAM.clear(F, F.getName());
}

void polly::skipFinishedFunctions(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerShouldRunOptionalPassCallback(
      [](StringRef, const Any &Unit) {
        const Function *F = nullptr;
        if (const auto *Whole = any_cast<const Function *>(&Unit))
          F = *Whole;
        else if (const auto *L = any_cast<const Loop *>(&Unit))
          F = (*L)->getHeader()->getParent();
        return !F || !F->hasFnAttribute(FinishedKey);
      });
}
