//===- Events.cpp - The rare ways through a loop --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Events.h"
#include "llvm/Analysis/Polly/Screen.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

static SmallSetVector<BasicBlock *, 16>
findRegularBlocks(const Loop &L, const DominatorTree &DT, BlockFilter IsPlain) {
  // What ends on data is a search, unless it takes the whole loop with it.
  SmallDenseMap<const BasicBlock *, bool, 4> IsSearch;
  for (const Loop *Inner : L.getLoopsInPreorder())
    if (const Instruction *Exit = findExitOnData(*Inner, DT))
      IsSearch[Inner->getHeader()] =
          all_of(successors(Exit),
                 [&](const BasicBlock *To) { return L.contains(To); });
  SmallSetVector<BasicBlock *, 16> Reached, Result;
  Reached.insert(L.getHeader());
  for (unsigned Next = 0; Next < Reached.size(); ++Next)
    for (BasicBlock *BB : successors(Reached[Next]))
      if (L.contains(BB) &&
          (IsSearch.contains(BB) ? !IsSearch[BB] : IsPlain(BB)))
        Reached.insert(BB);
  if (Reached.contains(L.getLoopLatch()))
    Result.insert(L.getLoopLatch());
  for (unsigned Next = 0; Next < Result.size(); ++Next)
    for (BasicBlock *BB : predecessors(Result[Next]))
      if (Reached.contains(BB))
        Result.insert(BB);
  return Result;
}

std::optional<Events> polly::findEvents(const Loop &L, const DominatorTree &DT,
                                        BlockFilter IsPlain) {
  BasicBlock *Last =
      L.isLoopExiting(L.getHeader()) ? L.getHeader() : L.getLoopLatch();
  Events Result{findRegularBlocks(L, DT, IsPlain), {}, {}};
  for (BasicBlock *From : Result.Regular)
    for (BasicBlock *To : successors(From)) {
      if (Result.Regular.contains(To))
        continue;
      if (!isa<BranchInst>(From->getTerminator()))
        return std::nullopt;
      if (From == Last && !L.contains(To))
        Result.End = {From, To};
      else
        Result.Edges.emplace_back(From, To);
    }
  if (Result.Edges.empty() || !Result.End.first)
    return std::nullopt;
  return Result;
}

/// Whether \p V may rest on no more than counters and what is loaded.
static bool isForeseeable(const Value *V, const Loop &L, unsigned Steps = 6) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I) || isa<LoadInst>(I))
    return true;
  if (isa<PHINode>(I))
    return I->getType()->isIntOrPtrTy();
  const auto *Call = dyn_cast<CallBase>(I);
  return Steps && !(I->isBinaryOp() && I->getType()->isFPOrFPVectorTy()) &&
         (!Call || Call->getIntrinsicID() == Intrinsic::fabs) &&
         all_of(I->operands(), [&](const Value *Operand) {
           return isForeseeable(Operand, L, Steps - 1);
         });
}

SmallVector<Gate, 2> polly::findGates(const Loop &L, const Events &Found,
                                      const DominatorTree &DT) {
  SmallVector<Gate, 2> Result;
  for (BasicBlock *BB = Found.Edges[0].first; BB != L.getHeader();
       BB = DT[BB]->getIDom()->getBlock()) {
    auto *Test = dyn_cast<BranchInst>(BB->getTerminator());
    if (!Test || Test->isUnconditional() ||
        !isForeseeable(Test->getCondition(), L))
      continue;
    for (unsigned Side : {0, 1}) {
      BasicBlock *Rare = Test->getSuccessor(Side),
                 *Usual = Test->getSuccessor(!Side);
      if (Found.Regular.contains(Usual) &&
          !DT.dominates(BasicBlockEdge(BB, Rare), L.getLoopLatch()) &&
          all_of(Found.Edges, [&](Loop::Edge Event) {
            return Event == Loop::Edge(BB, Rare) ||
                   DT.dominates(BasicBlockEdge(BB, Rare), Event.first);
          }))
        Result.push_back({Test, Usual});
    }
  }
  return Result;
}
