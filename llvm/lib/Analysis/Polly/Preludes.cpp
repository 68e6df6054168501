//===- Preludes.cpp - Sums that can be formed ahead of their turn ---------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Preludes.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether each iteration of \p L comes to \p BB, and before any event.
static bool comesFirst(const BasicBlock *BB, const Loop &L, const Events &Found,
                       const DominatorTree &DT) {
  return DT.dominates(BB, L.getLoopLatch()) &&
         all_of(Found.Edges, [&](Loop::Edge Event) {
           return DT.dominates(BB, Event.first);
         });
}

/// Whether \p L only reads, and hands a real from one iteration to the next.
static bool onlySums(const Loop &L) {
  return L.getExitingBlock() && L.getExitBlock() &&
         any_of(
             L.getHeader()->phis(),
             [](PHINode &Phi) { return Phi.getType()->isFPOrFPVectorTy(); }) &&
         all_of(L.blocks(), [](const BasicBlock *BB) {
           return all_of(*BB, [](const Instruction &I) {
             return !I.mayHaveSideEffects() || isHint(I);
           });
         });
}

/// Whether \p V may depend on whether its iteration has had an event.
static bool isChangedByEvent(Value *V, const Loop &L, const Events &Found) {
  auto IsRare = [&](BasicBlock *BB) { return !Found.Regular.contains(BB); };
  SmallSetVector<Value *, 16> Work;
  Work.insert(V);
  for (unsigned Next = 0; Next < Work.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Work[Next]);
    auto *Merge = dyn_cast_or_null<PHINode>(I);
    if (!I || !L.contains(I) || (Merge && I->getParent() == L.getHeader()))
      continue;
    bool Chooses = Merge && !Merge->hasConstantValue();
    if (IsRare(I->getParent()) || (Chooses && any_of(Merge->blocks(), IsRare)))
      return true;
    Work.insert(I->value_op_begin(), I->value_op_end());
    // An event may also steer the branches that make the choice.
    if (Chooses)
      for (BasicBlock *BB : Found.Regular)
        if (none_of(successors(BB), IsRare))
          Work.insert(BB->getTerminator());
  }
  return false;
}

/// Whether an iteration without an event does more with \p Phi than hand it on.
static bool isUsedRegularly(PHINode &Phi, const Events &Found) {
  SmallSetVector<Instruction *, 8> Work;
  Work.insert(&Phi);
  for (unsigned Next = 0; Next < Work.size(); ++Next)
    for (User *U : Work[Next]->users()) {
      auto *I = cast<Instruction>(U);
      if (!Found.Regular.contains(I->getParent()))
        continue;
      if (!isa<PHINode>(I))
        return true;
      Work.insert(I);
    }
  return false;
}

SmallVector<Loop *, 2> polly::findSums(const Loop &L, const Events &Found,
                                       const DominatorTree &DT) {
  // A prelude computes counters and pointers from the number of the iteration.
  if (any_of(L.getHeader()->phis(), [&](PHINode &Phi) {
        return Phi.getType()->isIntOrPtrTy() && isUsedRegularly(Phi, Found) &&
               isChangedByEvent(Phi.getIncomingValueForBlock(L.getLoopLatch()),
                                L, Found);
      }))
    return {};
  // A run that comes to the end must have read all that the bounds say.
  if (isChangedByEvent(Found.End.first->getTerminator(), L, Found))
    return {};
  SmallVector<Loop *, 2> Result;
  for (Loop *Sum : L)
    if (!L.isOutermost() && onlySums(*Sum) &&
        comesFirst(Sum->getHeader(), L, Found, DT) &&
        all_of(Sum->blocks(),
               [&](BasicBlock *BB) { return Found.Regular.contains(BB); }))
      Result.push_back(Sum);
  return Result;
}

bool polly::mayHavePrelude(const Loop &L, const Events &Found,
                           const DominatorTree &DT, BlockFilter CallsLoop) {
  return !findSums(L, Found, DT).empty() ||
         (!L.isOutermost() && any_of(Found.Regular, [&](BasicBlock *BB) {
           return CallsLoop(BB) && comesFirst(BB, L, Found, DT);
         }));
}
