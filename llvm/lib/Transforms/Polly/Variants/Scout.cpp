//===- Scout.cpp - Checking guesses ahead of a variant --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Guesses.h"

#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::polly;

/// Around a shorter loop, the scout itself would cost too much.
static constexpr int64_t LeastLength = 12;

namespace {
class Scout {
public:
  Scout(Variant &Copy, const Guesses &Made)
      : Copy(Copy), Made(Made), B(Copy.Root->getHeader()->getContext()) {}
  void run();

private:
  BasicBlock *newBlock();
  Value *repeat(Value *V);
  void stopUnless(Value *Holds);
  PHINode *carry(Type *Ty);
  void checkBounds();
  void checkInnermost();
  void walk(unsigned Level, BasicBlock *Exit);
  void rewriteCopy();

  Variant &Copy;
  const Guesses &Made;
  IRBuilder<> B;
  DenseMap<Value *, Value *> Repeated;
  BasicBlock *Start = nullptr, *Top = nullptr, *Stop = nullptr;
  /// What the guessed loads gave at first, and the step of the starts.
  SmallDenseMap<LoadInst *, PHINode *> Firsts;
  PHINode *Step = nullptr;
  /// The next value of each phi that is the scout's own.
  SmallVector<std::pair<PHINode *, Value *>, 4> Carried;
};
} // namespace

BasicBlock *Scout::newBlock() {
  BasicBlock *Before = Copy.Root->getHeader(),
             *BB = BasicBlock::Create(B.getContext(), "scout",
                                      Before->getParent(), Before);
  Copy.adopt(BB);
  return BB;
}

/// Each value is computed when first needed, which dominates all later uses.
Value *Scout::repeat(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  // Making the copy has put phis after the inner loops.
  if (auto *Phi = dyn_cast<PHINode>(V);
      Phi && Phi->getNumIncomingValues() == 1 && Made.Loops[0]->contains(Phi))
    return repeat(Phi->getIncomingValue(0));
  if (!I || !Made.Slice.contains(I))
    return V;
  if (Value *Known = Repeated.lookup(V))
    return Known;
  Instruction *Own = I->clone();
  for (Use &Operand : Own->operands())
    Operand.set(repeat(Operand));
  // Scopes speak of one iteration of the nest.
  Own->dropUnknownNonDebugMetadata(LLVMContext::MD_tbaa);
  return Repeated[V] = B.Insert(Own);
}

void Scout::stopUnless(Value *Holds) {
  BasicBlock *Next = newBlock();
  B.CreateCondBr(B.CreateFreeze(Holds), Next, Stop);
  B.SetInsertPoint(Next);
}

PHINode *Scout::carry(Type *Ty) {
  PHINode *Phi = PHINode::Create(Ty, 2, "", Top->begin());
  Phi->addIncoming(Constant::getNullValue(Ty), Start);
  return Phi;
}

void Scout::checkBounds() {
  PHINode *Count = carry(B.getInt64Ty());
  Carried.emplace_back(Count, B.CreateAdd(Count, B.getInt64(1)));
  auto Learn = [&](PHINode *Phi, uint64_t When, Value *Seen) {
    Value *Known =
        B.CreateSelect(B.CreateICmpEQ(Count, B.getInt64(When)), Seen, Phi);
    return Carried.emplace_back(Phi, Known).second;
  };
  Value *Advance = nullptr;
  for (LoadInst *Load : concat<LoadInst *const>(Made.Lengths, Made.Starts)) {
    Type *Ty = Load->getType();
    Value *Seen = B.CreateFreeze(repeat(Load)),
          *Moved = B.CreateSub(Seen, Learn(Firsts[Load] = carry(Ty), 0, Seen));
    if (!Advance && Made.Starts.contains(Load))
      Advance = B.CreateMul(Learn(Step = carry(Ty), 1, Moved),
                            B.CreateTrunc(Count, Ty));
    stopUnless(Advance ? B.CreateICmpEQ(Moved, Advance)
                       : B.CreateIsNull(Moved));
  }
}

void Scout::checkInnermost() {
  if (Made.Test) {
    Value *Outcome = repeat(Made.Test->getCondition());
    stopUnless(Made.Test->getSuccessor(0) == Made.Usual ? Outcome
                                                        : B.CreateNot(Outcome));
  } else {
    checkBounds();
  }
  if (!Made.Inner)
    return;
  PHINode *Counter = Made.Inner->Counter;
  BasicBlock *Entering =
      Copy.LI.getLoopFor(Counter->getParent())->getLoopPredecessor();
  Value *End = repeat(Made.Inner->bound()),
        *Length = B.CreateSub(
            End, repeat(Counter->getIncomingValueForBlock(Entering)));
  stopUnless(
      B.CreateICmpSGE(Length, ConstantInt::get(End->getType(), LeastLength)));
}

void Scout::walk(unsigned Level, BasicBlock *Exit) {
  const Loop &L = *Made.Loops[Level];
  SmallVector<std::pair<PHINode *, PHINode *>, 2> Phis;
  BasicBlock *Header = newBlock();
  Top = Level ? Top : Header;
  for (PHINode &Phi : L.getHeader()->phis()) {
    if (!Made.Slice.contains(&Phi))
      continue;
    PHINode *Own = PHINode::Create(Phi.getType(), 2, "", Header);
    Own->addIncoming(
        repeat(Phi.getIncomingValueForBlock(L.getLoopPredecessor())),
        B.GetInsertBlock());
    Phis.emplace_back(&Phi, Own);
    Repeated[&Phi] = Own;
  }
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  auto *Test = cast<BranchInst>(L.getHeader()->getTerminator());
  BasicBlock *Body = newBlock();
  bool StaysIf = L.contains(Test->getSuccessor(0));
  B.CreateCondBr(repeat(Test->getCondition()), StaysIf ? Body : Exit,
                 StaysIf ? Exit : Body);
  DenseMap<Value *, Value *> AtTop = Repeated;

  B.SetInsertPoint(Body);
  if (Level + 1 < Made.Loops.size())
    walk(Level + 1, newBlock());
  else
    checkInnermost();
  for (auto [Phi, Own] : Phis)
    Own->addIncoming(repeat(Phi->getIncomingValueForBlock(L.getLoopLatch())),
                     B.GetInsertBlock());
  for (auto [Own, Next] : std::exchange(Carried, {}))
    Own->addIncoming(Next, B.GetInsertBlock());
  B.CreateBr(Header)->setMetadata(LLVMContext::MD_loop,
                                  makeDoneLoopID(B.getContext()));
  Repeated = std::move(AtTop);
  B.SetInsertPoint(Exit);
}

void Scout::rewriteCopy() {
  BasicBlock *Header = Copy.Root->getHeader();
  // The model does not look into a loop beside the nest, but through it.
  auto Found = [&](Value *V) {
    return IRBuilder<>(Stop->getTerminator()).CreateFreeze(V);
  };
  auto *Exit = cast<BranchInst>(Header->getTerminator());
  B.SetInsertPoint(Exit);
  Exit->setCondition(B.CreateICmp(
      Copy.Root->contains(Exit->getSuccessor(0)) ? ICmpInst::ICMP_NE
                                                 : ICmpInst::ICMP_EQ,
      Copy.copyOf(Made.Counter), Found(Repeated.at(Made.Counter))));

  for (LoadInst *Load : Made.Lengths)
    Copy.copyOf(Load)->replaceAllUsesWith(Found(Firsts.at(Load)));
  Value *Stride = Step ? Found(Step) : nullptr;
  B.SetInsertPoint(Copy.Root->getLoopLatch()->getTerminator());
  for (LoadInst *Load : Made.Starts) {
    PHINode *Own = PHINode::Create(Load->getType(), 2, "", Header->begin());
    Own->addIncoming(Found(Firsts.at(Load)), Stop);
    Own->addIncoming(B.CreateAdd(Own, Stride), B.GetInsertBlock());
    Copy.copyOf(Load)->replaceAllUsesWith(Own);
  }

  if (!Made.Test)
    return;
  BranchInst *Test = Copy.copyOf(Made.Test);
  bool Outcome = Made.Test->getSuccessor(0) == Made.Usual;
  B.SetInsertPoint(Test);
  B.CreateAssumption(B.CreateICmpEQ(Test->getCondition(), B.getInt1(Outcome)));
  Test->setCondition(B.getInt1(Outcome));
  for (LoadInst *Load : Made.Tested)
    Copy.copyOf(Load)->setMetadata(TestedKey, MDNode::get(B.getContext(), {}));
}

void Scout::run() {
  Start = Copy.Root->getLoopPredecessor();
  Stop = interpose(Start, Copy.Root->getHeader());
  Copy.adopt(Stop);
  Start->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Start);
  B.SetCurrentDebugLocation(Copy.Root->getStartLoc());
  walk(0, Stop);
  rewriteCopy();
  Copy.handOver(*Made.Loops[0]);
}

void polly::relyOnGuesses(Variant &Copy, const Guesses &Made) {
  Scout(Copy, Made).run();
}
