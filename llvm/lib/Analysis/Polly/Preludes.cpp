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

SmallVector<Loop *, 2> polly::findSums(const Loop &L, const Events &Found,
                                       const DominatorTree &DT) {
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
