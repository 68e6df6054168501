//===- Preview.cpp - What LLVM would make of the loops --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Preview.h"
#include "Drafts.h"
#include "Excerpt.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/Debug.h"
#include "llvm/Transforms/AggressiveInstCombine/AggressiveInstCombine.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/CorrelatedValuePropagation.h"
#include "llvm/Transforms/Scalar/GVN.h"
#include "llvm/Transforms/Scalar/IndVarSimplify.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopDeletion.h"
#include "llvm/Transforms/Scalar/LoopIdiomRecognize.h"
#include "llvm/Transforms/Scalar/LoopInstSimplify.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/LoopSimplifyCFG.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/Reassociate.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimpleLoopUnswitch.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"

#define DEBUG_TYPE "polly-preview"

using namespace llvm;
using namespace llvm::polly;

/// Numbers a loop. LLVM keeps this on each copy that it makes.
static constexpr char TagKey[] = "polly.preview";

/// Those passes of the default pipelines that decide the form of a loop.
static FunctionPassManager buildLoopPasses(unsigned OptLevel) {
  FunctionPassManager Passes;
  auto Tidy = [&] {
    Passes.addPass(SimplifyCFGPass());
    Passes.addPass(InstCombinePass());
  };
  LoopPassManager Hoisting, Reshaping;
  Hoisting.addPass(LoopInstSimplifyPass());
  Hoisting.addPass(LoopSimplifyCFGPass());
  Hoisting.addPass(LoopRotatePass());
  Hoisting.addPass(LICMPass(LICMOptions()));
  Hoisting.addPass(SimpleLoopUnswitchPass(/*NonTrivial=*/OptLevel > 2));
  Reshaping.addPass(LoopIdiomRecognizePass());
  Reshaping.addPass(IndVarSimplifyPass());
  Reshaping.addPass(LoopDeletionPass());
  Reshaping.addPass(LoopFullUnrollPass(OptLevel));

  Passes.addPass(CorrelatedValuePropagationPass());
  // This rids a square root of errno, if its operand cannot be negative.
  Passes.addPass(AggressiveInstCombinePass());
  Passes.addPass(ReassociatePass());
  Passes.addPass(createFunctionToLoopPassAdaptor(std::move(Hoisting),
                                                 /*UseMemorySSA=*/true));
  Tidy();
  Passes.addPass(createFunctionToLoopPassAdaptor(std::move(Reshaping)));
  Passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  Passes.addPass(GVNPass());
  Passes.addPass(InstCombinePass());
  Passes.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                                 /*UseMemorySSA=*/true));
  Tidy();
  Passes.addPass(createFunctionToLoopPassAdaptor(LoopRotatePass()));
  Passes.addPass(LoopVectorizePass());
  return Passes;
}

static bool hasOrderedSum(const Loop &L) {
  // A loop that is only interleaved adds its terms one by one.
  auto IsScalarSum = [&](const PHINode &Phi) {
    return Phi.getType()->isFloatingPointTy() &&
           any_of(Phi.users(), [&](const User *U) {
             const auto *I = cast<Instruction>(U);
             return I->getOpcode() == Instruction::FAdd && L.contains(I) &&
                    !I->hasAllowReassoc();
           });
  };
  if (getBooleanLoopAttribute(&L, "llvm.loop.isvectorized") &&
      any_of(L.getHeader()->phis(), IsScalarSum))
    return true;
  return any_of(L.blocks(), [](const BasicBlock *BB) {
    return any_of(*BB, [](const Instruction &I) {
      const auto *Call = dyn_cast<IntrinsicInst>(&I);
      return Call && Call->getIntrinsicID() == Intrinsic::vector_reduce_fadd &&
             !Call->hasAllowReassoc();
    });
  });
}

/// Interleaved accesses are wider than the loop, so the narrowest vector tells.
static unsigned countLanes(const Loop &L) {
  unsigned Lanes = UINT_MAX;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (const auto *Vector = dyn_cast<VectorType>(I.getType()))
        Lanes = std::min(Lanes, Vector->getElementCount().getKnownMinValue());
  return Lanes != UINT_MAX &&
                 getBooleanLoopAttribute(&L, "llvm.loop.isvectorized")
             ? Lanes
             : 1;
}

/// The iterations of the source that one of a vectorized loop stands for.
static unsigned findStep(const Loop &L) {
  using namespace PatternMatch;
  const ICmpInst *Test = L.getLatchCmpInst();
  uint64_t Step;
  return Test && match(Test->getOperand(0),
                       m_Add(m_Value(), m_ConstantInt(Step)))
             ? Step
             : 0;
}

static uint8_t findWidestBits(const Loop &L) {
  unsigned Bits = 8;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (I.getType()->isVectorTy())
        Bits = std::max(Bits, I.getType()->getScalarSizeInBits());
  return std::min(Bits, 128u);
}

static auto findReach(const Loop &L) {
  auto Result = Preview::Fate::Never;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
          Call &&
          is_contained({Intrinsic::masked_gather, Intrinsic::masked_scatter},
                       Call->getIntrinsicID()))
        Result = Preview::Fate::Gathers;
      else if (isa<InsertElementInst, ExtractElementInst>(I) &&
               !isa<Constant>(I.getOperand(0)))
        Result = std::max(Result, Preview::Fate::ByLane);
  return Result;
}

Preview::Preview(Function &F, FunctionAnalysisManager &FAM, unsigned OptLevel,
                 const Loop *Only) {
  SilenceRemarks Quiet(F.getContext());
  Function *Copy =
      Function::Create(F.getFunctionType(), GlobalValue::ExternalLinkage,
                       F.getAddressSpace(), "", F.getParent());
  Copy->setAttributes(F.getAttributes());
  if (F.hasPersonalityFn())
    Copy->setPersonalityFn(F.getPersonalityFn());
  ValueToValueMapTy Copies;
  if (!Only || !copyExcerpt(*Only, FAM.getResult<DominatorTreeAnalysis>(F),
                            *Copy, Copies))
    copyBody(F, *Copy, Copies);
  stripDebugInfo(*Copy);

  SmallVector<const Loop *, 4> Loops;
  if (Only)
    Loops = Only->getLoopsInPreorder();
  else
    append_range(Loops, FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder());
  for (auto [Number, L] : enumerate(Loops))
    addStringMetadataToLoop(FAM.getResult<LoopAnalysis>(*Copy).getLoopFor(
                                cast<BasicBlock>(Copies[L->getHeader()])),
                            TagKey, Number);
  buildLoopPasses(OptLevel).run(*Copy, FAM);
  LLVM_DEBUG(dbgs() << "LLVM would make this of " << F.getName() << ':'
                    << *Copy);

  for (Loop *L : FAM.getResult<LoopAnalysis>(*Copy).getLoopsInPreorder())
    if (std::optional<int> Number = getOptionalIntLoopAttribute(L, TagKey)) {
      Fate &Own = Fates[Loops[*Number]];
      Own.HasOrderedSum |= hasOrderedSum(*L);
      unsigned Lanes = L->isInnermost() ? countLanes(*L) : 1;
      if (Lanes != Own.Lanes)
        Own.EpilogueLanes =
            std::max<unsigned>(Own.EpilogueLanes, std::min(Lanes, Own.Lanes));
      if (Lanes > Own.Lanes) {
        Own.Lanes = Lanes;
        Own.Reaches = findReach(*L);
        Own.WidestBits = findWidestBits(*L);
        Own.Interleaving =
            Lanes > 1 ? std::clamp(findStep(*L) / Lanes, 1u, 16u) : 1;
      }
    }
  FAM.clear(*Copy, "");
  Copy->eraseFromParent();
}
