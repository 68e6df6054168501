//===- Swaps.cpp - Pointers in memory that change places ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Swaps.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace llvm::polly;

Swaps::Swaps(const Loop &Root, const ControlFlow &Flow, const DominatorTree &DT)
    : Root(Root) {
  for (BasicBlock *BB : Flow.blocks())
    for (Instruction &I : *BB)
      if (std::optional<Slot> S = slotOf(&I); S && isa<StoreInst>(I))
        Contents[*S] = *S;
  if (!Contents.empty() && !follow(Flow, DT)) {
    Origins.clear();
    Contents.clear();
  }
}

std::optional<Swaps::Slot> Swaps::slotOf(const Instruction *Access) const {
  const Value *Pointer = getLoadStorePointerOperand(Access);
  if (!Pointer ||
      !getLoadStoreType(const_cast<Instruction *>(Access))->isPointerTy())
    return std::nullopt;
  const DataLayout &DL = Access->getDataLayout();
  int64_t Offset = 0;
  const Value *Base = GetPointerBaseWithConstantOffset(Pointer, Offset, DL);
  if (!Root.isLoopInvariant(Base) || Offset % DL.getPointerSize())
    return std::nullopt;
  return Slot(Base, Offset);
}

/// Runs one iteration on symbols.
bool Swaps::follow(const ControlFlow &Flow, const DominatorTree &DT) {
  for (PHINode &Phi : Root.getHeader()->phis())
    Origins[&Phi] = {&Phi, 0};
  for (BasicBlock *BB : Flow.blocks())
    for (Instruction &I : *BB) {
      std::optional<Slot> S = slotOf(&I);
      if (!S || !Contents.count(*S))
        continue;
      if (auto *Load = dyn_cast<LoadInst>(&I)) {
        Origins[Load] = Contents[*S];
        FirstReads.try_emplace(Contents[*S], Load);
        continue;
      }
      auto Moved = Origins.find(I.getOperand(0));
      if (Moved == Origins.end() || Flow.loopOf(BB) != &Root ||
          !DT.dominates(BB, Root.getLoopLatch()))
        return false;
      Contents[*S] = Moved->second;
    }
  // A slot that holds a pointer only in passing would escape the guard.
  if (FirstReads.size() != Contents.size())
    return false;
  for (PHINode &Phi : Root.getHeader()->phis())
    if (auto Next =
            Origins.find(Phi.getIncomingValueForBlock(Root.getLoopLatch()));
        Next != Origins.end()) {
      Contents[{&Phi, 0}] = Next->second;
      FirstReads[{&Phi, 0}] = &Phi;
    }
  return true;
}

SmallVector<Instruction *, MaxSwappedBuffers>
Swaps::turns(Value *Pointer) const {
  SmallVector<Instruction *, MaxSwappedBuffers> Result;
  if (!Origins.contains(Pointer))
    return Result;
  Slot First = Origins.at(Pointer), Next = First;
  do {
    if (Result.size() == MaxSwappedBuffers || !Contents.count(Next))
      return {};
    Result.push_back(FirstReads.at(Next));
    Next = Contents.at(Next);
  } while (Next != First);
  return Result;
}

bool Swaps::explains(const Instruction *Writer, const LoadInst *Load) const {
  std::optional<Slot> Written = slotOf(Writer);
  return Written && changes(Load) && Written->first == slotOf(Load)->first;
}
