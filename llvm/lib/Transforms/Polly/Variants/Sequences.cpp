//===- Sequences.cpp - Nests that follow each other -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sequences.h"
#include "Variant.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::polly;

/// More would seldom fit the limits of one nest.
static constexpr unsigned MaxPasses = 4;

/// Whether \p L is a nest of two loops that no loop around will have planned.
static bool isLonePass(const Loop &L, const TargetLibraryInfo &TLI) {
  for (const Loop *Around = &L; Around; Around = Around->getParentLoop())
    if (isDone(*Around))
      return false;
  return L.getSubLoops().size() == 1 && L.getSubLoops()[0]->isInnermost() &&
         !checkForm(L, TLI) && L.getUniqueExitBlock() &&
         (L.isOutermost() || checkForm(*L.getParentLoop(), TLI));
}

/// Where the pointers come from that both loops of \p Pass move.
static SmallPtrSet<const Value *, 4> findMatrices(const Loop &Pass) {
  SmallPtrSet<const Value *, 4> Origins;
  for (const BasicBlock *BB : Pass.getSubLoops()[0]->blocks())
    for (const Instruction &I : *BB) {
      const Value *Pointer = getLoadStorePointerOperand(&I);
      if (!Pointer)
        continue;
      SmallSetVector<const Instruction *, 16> Inputs;
      auto Add = [&](const Value *V) {
        if (const auto *Input = dyn_cast<Instruction>(V);
            Input && Pass.contains(Input))
          Inputs.insert(Input);
      };
      Add(Pointer);
      for (unsigned Next = 0; Next < Inputs.size(); ++Next)
        for_each(Inputs[Next]->operands(), Add);
      if (!all_of(Pass.getLoopsInPreorder(), [&](const Loop *L) {
            return any_of(L->getHeader()->phis(), [&](const PHINode &Phi) {
              return Inputs.contains(&Phi);
            });
          }))
        continue;
      // Each pass may load the pointer anew, or that to a row.
      for (Pointer = getUnderlyingObject(Pointer); isa<LoadInst>(Pointer);)
        Pointer = getUnderlyingObject(getLoadStorePointerOperand(Pointer));
      Origins.insert(Pointer);
    }
  return Origins;
}

/// The pass that follows \p Pass after straight code, through the same matrix.
static Loop *findNextPass(const Loop &Pass, const LoopInfo &LI,
                          const TargetLibraryInfo &TLI) {
  BasicBlock *BB = Pass.getUniqueExitBlock();
  while (BB && BB->getSinglePredecessor() && !checkBlock(*BB, TLI) &&
         LI.getLoopFor(BB) == Pass.getParentLoop())
    BB = BB->getSingleSuccessor();
  Loop *Next = BB && LI.isLoopHeader(BB) ? LI.getLoopFor(BB) : nullptr;
  return Next && Next->getParentLoop() == Pass.getParentLoop() &&
                 isLonePass(*Next, TLI) &&
                 !set_intersection(findMatrices(Pass), findMatrices(*Next))
                      .empty()
             ? Next
             : nullptr;
}

namespace {
/// The edges into a sequence and out of it.
struct Ends {
  Loop::Edge In, Out;
  DebugLoc Start;
};
} // namespace

/// Returns the test of the new loop.
static BranchInst *addLoop(const Ends &Of) {
  BasicBlock *Header = interpose(Of.In.first, Of.In.second),
             *Latch = interpose(Of.Out.first, Of.Out.second);
  interpose(Header, Of.In.second);
  IRBuilder<> B(Header->getTerminator());
  PHINode *Count = B.CreatePHI(B.getInt32Ty(), 2);
  B.SetInsertPoint(Latch->getTerminator());
  Value *Next = B.CreateNSWAdd(Count, B.getInt32(1));
  Count->addIncoming(B.getInt32(0), Of.In.first);
  Count->addIncoming(Next, Latch);
  BranchInst *Test = BranchInst::Create(Header, Of.Out.second,
                                        B.CreateICmpSLT(Next, B.getInt32(1)));
  ReplaceInstWithInst(Latch->getTerminator(), Test);
  SmallVector<Metadata *, 3> Notes{nullptr};
  if (Of.Start)
    Notes.push_back(Of.Start.get());
  Notes.push_back(
      MDNode::get(B.getContext(), MDString::get(B.getContext(), SequenceKey)));
  MDNode *ID = MDNode::getDistinct(B.getContext(), Notes);
  ID->replaceOperandWith(0, ID);
  Test->setMetadata(LLVMContext::MD_loop, ID);
  return Test;
}

static void removeLoop(BranchInst *Test) {
  Value *Again = Test->getCondition();
  Test->getSuccessor(0)->removePredecessor(Test->getParent());
  ReplaceInstWithInst(Test, BranchInst::Create(Test->getSuccessor(1)));
  RecursivelyDeleteTriviallyDeadInstructions(Again);
}

void polly::optimizeSequences(Function &F, FunctionAnalysisManager &FAM,
                              function_ref<void(ArrayRef<Loop *>)> Optimize) {
  const auto &TLI = FAM.getResult<TargetLibraryAnalysis>(F);
  const auto &LI = FAM.getResult<LoopAnalysis>(F);
  SmallVector<Ends, 2> Sequences;
  SmallPtrSet<const Loop *, 8> Taken;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    Loop *First = LI.getLoopFor(BB), *Last = First;
    if (!LI.isLoopHeader(BB) || Taken.contains(First) ||
        !isLonePass(*First, TLI))
      continue;
    Loop *Next;
    for (unsigned Count = 1;
         Count < MaxPasses && (Next = findNextPass(*Last, LI, TLI)); ++Count)
      Taken.insert(Last = Next);
    if (Last != First)
      Sequences.push_back({{First->getLoopPredecessor(), BB},
                           {getExiting(*Last), getExit(*Last)},
                           First->getStartLoc()});
  }
  if (Sequences.empty())
    return;

  auto Tests = map_to_vector(Sequences, addLoop);
  FAM.invalidate(F, PreservedAnalyses::none());
  Optimize(map_to_vector(Tests, [&](const BranchInst *Test) {
    return FAM.getResult<LoopAnalysis>(F).getLoopFor(Test->getParent());
  }));
  for_each(Tests, removeLoop);
  FAM.invalidate(F, PreservedAnalyses::none());
}
