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
  Value *run();

private:
  BasicBlock *newBlock();
  Value *repeat(Value *V);
  void stopUnless(Value *Holds);
  PHINode *carry(Type *Ty);
  std::pair<Value *, Value *> bytesOf(Instruction *Access);
  void track(unsigned Level, bool IsAfterTest);
  void checkUntouched();
  Value *hideNaNs();
  void checkBounds();
  void checkInnermost();
  void walk(unsigned Level, BasicBlock *Exit);
  void requireLongLoops();
  void rewriteCopy();

  Variant &Copy;
  const Guesses &Made;
  IRBuilder<> B;
  DenseMap<Value *, Value *> Repeated;
  BasicBlock *Start = nullptr, *Top = nullptr, *Stop = nullptr;
  /// What the guessed loads gave at first, and the step of the starts.
  SmallDenseMap<LoadInst *, PHINode *> Firsts;
  PHINode *Step = nullptr;
  /// For each tracked store, where the bytes so far begin and end.
  SmallVector<std::pair<AllocaInst *, AllocaInst *>, 2> Written;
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

std::pair<Value *, Value *> Scout::bytesOf(Instruction *Access) {
  Value *Begin = B.CreateFreeze(B.CreatePtrToInt(
      repeat(getLoadStorePointerOperand(Access)), B.getInt64Ty()));
  return {Begin, B.CreateAdd(
                     Begin, B.getInt64(Access->getDataLayout().getTypeStoreSize(
                                getLoadStoreType(Access))))};
}

/// Notes the stores of one loop that come before what it leads to, or after.
void Scout::track(unsigned Level, bool IsAfterTest) {
  const BasicBlock *Middle = Level + 1 < Made.Loops.size()
                                 ? Made.Loops[Level + 1]->getHeader()
                             : Made.Test ? Made.Test->getParent()
                                         : nullptr;
  for (auto [Store, Bytes] : zip(Made.Tracked, Written)) {
    if (Copy.LI.getLoopFor(Store->getParent()) != Made.Loops[Level] ||
        Copy.DT.properlyDominates(Middle, Store->getParent()) != IsAfterTest)
      continue;
    auto [Begin, End] = bytesOf(Store);
    for (auto [Keep, Own, Extreme] :
         {std::tuple(Intrinsic::umin, Begin, Bytes.first),
          std::tuple(Intrinsic::umax, End, Bytes.second)})
      B.CreateStore(B.CreateBinaryIntrinsic(
                        Keep, Own, B.CreateLoad(B.getInt64Ty(), Extreme)),
                    Extreme);
  }
}

void Scout::checkUntouched() {
  for (LoadInst *Load : Made.Tested)
    for (auto [Least, Most] : Written) {
      auto [Begin, End] = bytesOf(Load);
      stopUnless(B.CreateOr(
          B.CreateICmpULE(End, B.CreateLoad(B.getInt64Ty(), Least)),
          B.CreateICmpUGE(Begin, B.CreateLoad(B.getInt64Ty(), Most))));
    }
}

/// What the nest is yet to overwrite may be a NaN that would trap. Puts zero in
/// the place of those, going by their bits, and returns whether there are none.
Value *Scout::hideNaNs() {
  Value *AreNumbers = B.getTrue();
  for (LoadInst *Load : Made.Tested) {
    Type *Ty = Load->getType();
    if (Made.AvoidsEvents || !Ty->isFloatingPointTy())
      continue;
    unsigned Width = Ty->getScalarSizeInBits();
    Value *Bits =
        B.CreateFreeze(B.CreateBitCast(repeat(Load), B.getIntNTy(Width)));
    Value *Room = B.CreateSub(
        B.getInt(APFloat::getInf(Ty->getFltSemantics()).bitcastToAPInt()),
        B.CreateAnd(Bits, APInt::getSignedMaxValue(Width)));
    Value *Mask = B.CreateNot(B.CreateAShr(Room, Width - 1));
    Repeated[Load] = B.CreateBitCast(B.CreateAnd(Bits, Mask), Ty);
    AreNumbers = B.CreateAnd(B.CreateIsNotNeg(Room), AreNumbers);
  }
  return AreNumbers;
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
    checkUntouched();
    // After a branch of its own, LLVM would compare the values as they were.
    Value *AreNumbers = hideNaNs();
    Value *Outcome = repeat(Made.Test->getCondition());
    if (Made.Test->getSuccessor(0) != Made.Usual)
      Outcome = B.CreateNot(Outcome);
    stopUnless(B.CreateAnd(Outcome, AreNumbers));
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
  track(Level, /*IsAfterTest=*/false);
  if (Level + 1 < Made.Loops.size())
    walk(Level + 1, newBlock());
  else
    checkInnermost();
  track(Level, /*IsAfterTest=*/true);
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
  if (Made.AvoidsEvents)
    return Test->setCondition(B.getInt1(Outcome));
  B.SetInsertPoint(Test);
  B.CreateAssumption(B.CreateICmpEQ(Test->getCondition(), B.getInt1(Outcome)));
  Test->setCondition(B.getInt1(Outcome));
  for (LoadInst *Load : Made.Tested)
    Copy.copyOf(Load)->setMetadata(TestedKey, MDNode::get(B.getContext(), {}));
}

/// Spares small problems the scout, where that is plain ahead of it.
void Scout::requireLongLoops() {
  constexpr int64_t LeastTrips = 4;
  for (const Loop *L : Made.Loops) {
    std::optional<CountedLoop> Counted = CountedLoop::find(*L);
    if (!Counted)
      continue;
    Value *First = Counted->Counter->getIncomingValueForBlock(
              L->getLoopPredecessor()),
          *End = Counted->bound();
    if (!Made.Loops[0]->isLoopInvariant(First) ||
        !Made.Loops[0]->isLoopInvariant(End))
      continue;
    IRBuilder<> At(Copy.entry());
    Copy.require(
        At.CreateICmpSGE(At.CreateSub(End, First),
                         ConstantInt::get(End->getType(), LeastTrips)));
  }
}

Value *Scout::run() {
  requireLongLoops();
  Start = Copy.Root->getLoopPredecessor();
  Stop = interpose(Start, Copy.Root->getHeader());
  Copy.adopt(Stop);
  Start->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Start);
  B.SetCurrentDebugLocation(Copy.Root->getStartLoc());
  for (size_t Count = Made.Tracked.size(); Count; --Count) {
    auto [Least, Most] = Written.emplace_back(Copy.newLocal(B.getInt64Ty()),
                                              Copy.newLocal(B.getInt64Ty()));
    B.CreateStore(B.getInt64(-1), Least);
    B.CreateStore(B.getInt64(0), Most);
  }
  walk(0, Stop);
  rewriteCopy();
  Copy.handOver(*Made.Loops[0]);
  return Repeated.at(Made.Counter);
}

Value *polly::relyOnGuesses(Variant &Copy, const Guesses &Made) {
  return Scout(Copy, Made).run();
}
