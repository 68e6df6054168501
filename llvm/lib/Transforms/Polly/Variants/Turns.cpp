//===- Turns.cpp - A variant and its nest in turns ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Turns.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::polly;

static constexpr unsigned MaxFutileTurns = 2;

Turns::Turns(Loop &Nest, LoopInfo &LI, DominatorTree &DT)
    : Before(Nest.getLoopPreheader()),
      Top(SplitBlock(Before, Before->getTerminator(), &DT, &LI)),
      Latch(Nest.getLoopLatch()) {
  // Remarks take the loop of turns for the nest.
  Before->getTerminator()->setDebugLoc(Nest.getStartLoc());
  IRBuilder<> B(Top->getTerminator());
  Barrier = B.CreateFence(AtomicOrdering::SequentiallyConsistent);
  for (PHINode &Phi : Nest.getHeader()->phis()) {
    PHINode *Own = PHINode::Create(Phi.getType(), 2, "", Top->begin());
    Own->addIncoming(Phi.getIncomingValueForBlock(Top), Before);
    // Alias analysis would tell a bare load from objects that do not escape.
    Unknowns.push_back(B.Insert(new FreezeInst(
        B.CreateLoad(Phi.getType(), Constant::getNullValue(B.getPtrTy()),
                     /*isVolatile=*/true))));
    Phi.setIncomingValueForBlock(Top, Unknowns.back());
    Starts.emplace_back(&Phi, Own);
  }
  if (std::optional<CountedLoop> Counted = CountedLoop::find(Nest))
    Rising = Counted->Counter;
}

void Turns::takeAfter(PHINode *Given, Value *Found, Variant &Copy) {
  Counter = Given;
  Stop = cast<Instruction>(Found);
  // The model must know that a counter has not gone back, as to a pivot.
  for (auto [Pair, Unknown] : zip(Starts, Unknowns)) {
    auto [Phi, Start] = Pair;
    if (Phi != Rising)
      continue;
    IRBuilder<> B(Copy.entry());
    Value *First = Start->getIncomingValue(0),
          *Done = B.CreateSub(Unknown, First);
    Copy.require(B.CreateIsNotNeg(Done));
    B.SetInsertPoint(Copy.Root->getLoopPredecessor()->getTerminator());
    Done = B.CreateBinaryIntrinsic(Intrinsic::smax, Done,
                                   Constant::getNullValue(Done->getType()));
    Copy.copyOf(Phi)->setIncomingValueForBlock(B.GetInsertBlock(),
                                               B.CreateAdd(First, Done));
  }
}

void Turns::removeStandIns(bool IsEmitted) {
  Barrier->eraseFromParent();
  for (auto [Start, Unknown] : zip(make_second_range(Starts), Unknowns)) {
    auto *Load = cast<Instruction>(Unknown->getOperand(0));
    Unknown->setOperand(0, Start);
    Load->eraseFromParent();
    // The guard has taken the value for frozen.
    Unknown->replaceUsesWithIf(
        Start, [&](Use &U) { return !IsEmitted || isa<PHINode>(U.getUser()); });
    if (Unknown->use_empty())
      Unknown->eraseFromParent();
  }
}

void Turns::settle(const Variant &Copy, bool IsEmitted) {
  removeStandIns(IsEmitted);
  if (!IsEmitted) {
    FoldSingleEntryPHINodes(Top);
    return;
  }
  IRBuilder<> B(Before->getTerminator());
  AllocaInst *Left = Copy.newLocal(B.getInt32Ty()),
             *Until = Copy.newLocal(Counter->getType());
  B.CreateStore(B.getInt32(MaxFutileTurns), Left);
  // Where the scout does not run, the next iteration uses up a turn.
  B.SetInsertPoint(Top->getTerminator());
  B.CreateStore(B.CreateSub(B.CreateLoad(B.getInt32Ty(), Left), B.getInt32(1)),
                Left);
  for (auto [Phi, Start] : Starts)
    if (Phi == Counter)
      B.CreateStore(Start, Until);
  B.SetInsertPoint(Stop->getParent()->getFirstInsertionPt());
  B.CreateStore(Stop, Until);
  for (BasicBlock *From : predecessors(Copy.handover()))
    if (From != Copy.fallback())
      IRBuilder<>(From->getTerminator())
          .CreateStore(B.getInt32(MaxFutileTurns), Left);

  BasicBlock *Header = Counter->getParent(), *Back = interpose(Latch, Header);
  B.SetInsertPoint(Back->getTerminator());
  Value *IsOver = B.CreateAnd(
      B.CreateICmpEQ(Counter, B.CreateLoad(Counter->getType(), Until)),
      B.CreateIsNotNull(B.CreateLoad(B.getInt32Ty(), Left)));
  auto *Again = BranchInst::Create(Top, Header, IsOver);
  Again->copyMetadata(*Latch->getTerminator(), LLVMContext::MD_loop);
  Latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  ReplaceInstWithInst(Back->getTerminator(), Again);
  for (auto [Phi, Start] : Starts)
    Start->addIncoming(Phi->getIncomingValueForBlock(Back), Back);
  // The metadata is that of the nest alone.
  interpose(Back, Top);
}
