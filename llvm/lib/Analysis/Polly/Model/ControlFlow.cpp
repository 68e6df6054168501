//===- ControlFlow.cpp - When each block of a nest runs -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ControlFlow.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::polly;

Loop *ControlFlow::outermostWithout(Loop *Inner, const Loop *Outer) const {
  Loop *Result = nullptr;
  for (Loop *L = Inner; L && !(Outer && L->contains(Outer)); L = parentOf(L))
    Result = L;
  return Result;
}

/// Sorts the body topologically, keeping each inner loop together. Fails on a
/// cycle that is no loop.
bool ControlFlow::orderLoop(Loop *L) {
  SmallVector<BasicBlock *, 16> Finished;
  DenseMap<BasicBlock *, bool> IsFinished;
  auto Visit = [&](auto &Self, BasicBlock *BB) -> bool {
    auto [It, IsNew] = IsFinished.try_emplace(BB, false);
    if (!IsNew)
      return It->second;
    SmallVector<BasicBlock *, 2> Next(successors(BB));
    if (loopOf(BB) != L)
      Next = {getExit(*loopOf(BB))};
    for (BasicBlock *Successor : reverse(Next))
      if (L->contains(Successor) && Successor != L->getHeader() &&
          !Self(Self, Successor))
        return false;
    Finished.push_back(BB);
    return IsFinished[BB] = true;
  };
  if (!Visit(Visit, L->getHeader()) ||
      !Facts.DT.dominates(getExiting(*L), L->getLoopLatch()) ||
      loopOf(getExiting(*L)) != L || loopOf(L->getLoopLatch()) != L)
    return false;
  for (BasicBlock *BB : reverse(Finished))
    if (loopOf(BB) == L)
      Order.push_back(BB);
    else if (!orderLoop(loopOf(BB)))
      return false;
  return true;
}

std::optional<Refusal> ControlFlow::orderBlocks() {
  if (!orderLoop(N.Root))
    return Refusal{Refusal::IrregularLoop};
  Position Next = 0;
  for (BasicBlock *BB : Order) {
    if (any_of(predecessors(BB), [&](BasicBlock *Predecessor) {
          return !Facts.DT.isReachableFromEntry(Predecessor);
        }))
      return Refusal{Refusal::IrregularLoop, BB->getTerminator()};
    for (Instruction &I : *BB)
      Positions[&I] = Next += Gap;
  }
  return std::nullopt;
}

const Reach *ControlFlow::reach(const BasicBlock *BB) const {
  auto It = Blocks.find(BB);
  return It == Blocks.end() ? nullptr : &It->second;
}

const Reach *ControlFlow::reach(const BasicBlock *From,
                                const BasicBlock *To) const {
  auto It = Edges.find({From, To});
  return It == Edges.end() ? nullptr : &It->second;
}

Set ControlFlow::lastIteration(const Loop *L) const {
  return reach(getExiting(*L))->Domain & Leaving.lookup(L);
}

Set ControlFlow::certain(const BasicBlock *BB, bool AfterItsBranch) const {
  const auto &[Before, After] = Certain.at(BB);
  return AfterItsBranch ? After : Before;
}

BasicBlock *ControlFlow::equivalentDominator(const BasicBlock *BB) const {
  if (isHeader(BB))
    return nullptr;
  BasicBlock *Dominator = Facts.DT.getNode(BB)->getIDom()->getBlock();
  while (loopOf(Dominator) != loopOf(BB))
    Dominator = loopOf(Dominator)->getLoopPredecessor();
  // The paths that matter stay within one iteration.
  const Loop *L = loopOf(BB);
  SmallVector<const BasicBlock *, 8> Work{Dominator};
  SmallPtrSet<const BasicBlock *, 16> Seen{BB, Dominator};
  while (!Work.empty())
    for (const BasicBlock *Successor : successors(Work.pop_back_val())) {
      if (!N.Root->contains(Successor) && Successor != getExit(*L))
        continue;
      if (Successor == L->getHeader() || !L->contains(Successor))
        return nullptr;
      if (Seen.insert(Successor).second)
        Work.push_back(Successor);
    }
  return Dominator;
}
