//===- Preludes.cpp - Sums that can be formed ahead of their turn ---------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Preludes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Screen.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::polly;

using Blocks = SmallSetVector<BasicBlock *, 16>;

/// The blocks on the ways through an iteration that meet only plain ones.
static Blocks findRegularBlocks(const Loop &L, const DominatorTree &DT,
                                BlockFilter IsPlain) {
  SmallPtrSet<const BasicBlock *, 4> Searches;
  for (const Loop *Inner : L.getLoopsInPreorder())
    if (Inner != &L && findExitOnData(*Inner, DT))
      Searches.insert(Inner->getHeader());
  Blocks Reached, Result;
  Reached.insert(L.getHeader());
  for (unsigned Next = 0; Next < Reached.size(); ++Next)
    for (BasicBlock *BB : successors(Reached[Next]))
      if (L.contains(BB) && !Searches.contains(BB) && IsPlain(BB))
        Reached.insert(BB);
  if (Reached.contains(L.getLoopLatch()))
    Result.insert(L.getLoopLatch());
  for (unsigned Next = 0; Next < Result.size(); ++Next)
    for (BasicBlock *BB : predecessors(Result[Next]))
      if (Reached.contains(BB))
        Result.insert(BB);
  return Result;
}

/// Fills in all but the sums.
static std::optional<Prelude> findEvents(const Loop &L, const Blocks &Regular) {
  BasicBlock *Last =
      L.isLoopExiting(L.getHeader()) ? L.getHeader() : L.getLoopLatch();
  Prelude Result;
  for (BasicBlock *From : Regular)
    for (BasicBlock *To : successors(From)) {
      if (Regular.contains(To))
        continue;
      if (!isa<BranchInst>(From->getTerminator()))
        return std::nullopt;
      if (From == Last && !L.contains(To))
        Result.End = {From, To};
      else
        Result.Events.emplace_back(From, To);
    }
  if (Result.Events.empty() || !Result.End.first)
    return std::nullopt;
  return Result;
}

/// Whether each iteration of \p L comes to \p BB, and before any event.
static bool comesFirst(const BasicBlock *BB, const Loop &L,
                       const Prelude &Found, const DominatorTree &DT) {
  return DT.dominates(BB, L.getLoopLatch()) &&
         all_of(Found.Events, [&](Loop::Edge Event) {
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

std::optional<Prelude> polly::findPrelude(const Loop &L,
                                          const DominatorTree &DT,
                                          BlockFilter IsPlain) {
  if (L.isOutermost() || none_of(L, [](Loop *Sum) { return onlySums(*Sum); }))
    return std::nullopt;
  Blocks Regular = findRegularBlocks(L, DT, IsPlain);
  std::optional<Prelude> Result = findEvents(L, Regular);
  if (!Result)
    return std::nullopt;
  for (Loop *Sum : L)
    if (onlySums(*Sum) && comesFirst(Sum->getHeader(), L, *Result, DT) &&
        all_of(Sum->blocks(),
               [&](BasicBlock *BB) { return Regular.contains(BB); }))
      Result->Sums.push_back(Sum);
  return Result->Sums.empty() ? std::nullopt : Result;
}

bool polly::mayHavePrelude(const Loop &L, const DominatorTree &DT,
                           BlockFilter IsPlain, BlockFilter CallsLoop) {
  auto CallsSum = [&](BasicBlock *BB) {
    return CallsLoop(BB) && any_of(*BB, [](const Instruction &I) {
             return isa<CallInst>(I) && I.getType()->isFloatingPointTy();
           });
  };
  if (L.isOutermost() || none_of(L.blocks(), CallsSum))
    return findPrelude(L, DT, IsPlain).has_value();
  Blocks Regular = findRegularBlocks(L, DT, IsPlain);
  std::optional<Prelude> Found = findEvents(L, Regular);
  return Found && any_of(Regular, [&](BasicBlock *BB) {
           return CallsSum(BB) && comesFirst(BB, L, *Found, DT);
         });
}
