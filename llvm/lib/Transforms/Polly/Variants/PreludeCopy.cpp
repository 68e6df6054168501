//===- PreludeCopy.cpp - A variant that forms sums ahead of their turn ----===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PreludeCopy.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::polly;

AllocaInst *PreludeCopy::newLocal(Type *Ty) {
  return Locals.emplace_back(Copy.newLocal(Ty));
}

void PreludeCopy::storeResults(ArrayRef<Loop *> Sums, Value *Slot) {
  for (Loop *Sum : Sums) {
    Bypass &Own = Bypasses.emplace_back(Bypass{
        Sum->getLoopPredecessor(), Sum->getHeader(), Sum->getExitBlock(), {}});
    BasicBlock *After = Copy.copyOf(Own.To);
    IRBuilder<> B(After, After->getFirstInsertionPt());
    for (PHINode &Phi : Own.To->phis()) {
      AllocaInst *Cells =
          newLocal(ArrayType::get(Phi.getType(), PreludeLength));
      Own.Results.push_back({&Phi, Cells});
      B.CreateStore(Copy.copyOf(&Phi), B.CreateGEP(Phi.getType(), Cells, Slot))
          ->setMetadata(PreludeKey, MDNode::get(B.getContext(), {}));
    }
  }
}

/// Provides a record of each integer that \p L may take from the loop around.
void PreludeCopy::recall(const Loop &L) {
  const Loop &Outer = *L.getParentLoop();
  IRBuilder<> B(Copy.Root->getLoopPredecessor()->getTerminator());
  SmallSetVector<Value *, 16> Inputs;
  Inputs.insert(B.getInt8(1));
  auto AddOperands = [&](Instruction &I) {
    for (Value *Operand : I.operands())
      if (Operand->getType()->isIntOrPtrTy() && L.isLoopInvariant(Operand) &&
          !Outer.isLoopInvariant(Operand))
        Inputs.insert(Operand);
  };
  for (BasicBlock *BB : L.blocks())
    for_each(*BB, AddOperands);
  for (unsigned Next = 0; Next < Inputs.size(); ++Next) {
    Value *Input = Inputs[Next];
    if (isa<BinaryOperator, CastInst, ICmpInst, GetElementPtrInst>(Input))
      AddOperands(*cast<Instruction>(Input));
    if (!Input->getType()->isIntegerTy())
      continue;
    Value *Then = B.CreateLoad(Input->getType(), newLocal(Input->getType()));
    Marks.push_back(B.Insert(new ICmpInst(ICmpInst::ICMP_EQ, Input, Then)));
    Marks.back()->setMetadata(EarlierKey, MDNode::get(B.getContext(), {}));
  }
}

PreludeCopy::PreludeCopy(Loop &L, Events Given, ArrayRef<Loop *> Sums,
                         ArrayRef<Instruction *> Releases, LoopInfo &LI,
                         DominatorTree &DT)
    : Copy(L, LI, DT), Found(std::move(Given)), Releases(Releases),
      Header(L.getHeader()),
      OuterEntry(L.getParentLoop()->getLoopPredecessor()) {
  Loop &Own = *Copy.Root;
  IRBuilder<> B(Copy.entry());
  for (auto [From, To] : Found.Edges) {
    auto *Branch = cast<BranchInst>(Copy.copyOf(From)->getTerminator());
    Branch->setCondition(B.getInt1(Branch->getSuccessor(0) != Copy.copyOf(To)));
  }
  // Of the other stores only the places matter.
  for (BasicBlock *BB : Own.blocks())
    for (Instruction &I : *BB)
      if (isa<StoreInst>(I))
        I.setOperand(0, PoisonValue::get(I.getOperand(0)->getType()));

  Count = B.CreateLoad(B.getInt64Ty(), newLocal(B.getInt64Ty()));
  recall(L);
  B.SetInsertPoint(Own.getLoopPredecessor()->getTerminator());
  Value *Start = B.CreateNeg(Count);
  PHINode *Slot =
      PHINode::Create(B.getInt64Ty(), 2, "", Own.getHeader()->begin());
  Slot->addIncoming(Start, Own.getLoopPredecessor());
  B.SetInsertPoint(Own.getLoopLatch()->getTerminator());
  Slot->addIncoming(B.CreateNSWAdd(Slot, B.getInt64(1)), Own.getLoopLatch());
  storeResults(Sums, Slot);
  // The loop may be the fallback of another variant.
  for (Loop *Each : Own.getLoopsInPreorder())
    Each->setLoopID(makePostTransformationMetadata(
        B.getContext(), Each->getLoopID(), {StringRef(DoneKey)}, {}));
  addStringMetadataToLoop(&Own, PreludeKey);

  BasicBlock *Last = Copy.copyOf(Found.End.first);
  Found.End.second->removePredecessor(Last, /*KeepOneInputPHIs=*/true);
  Filled = BasicBlock::Create(B.getContext(), "filled", Header->getParent());
  B.SetInsertPoint(Filled);
  // The preview must not take the sums for unused.
  for (const Bypass &Sum : Bypasses)
    for (const Result &Own : Sum.Results)
      B.CreateLoad(B.getInt8Ty(), Own.Cells, /*isVolatile=*/true);
  B.CreateBr(Copy.fallback());
  Last->getTerminator()->replaceSuccessorWith(Found.End.second, Filled);
  Copy.adopt(Filled);
  L.getParentLoop()->addBasicBlockToLoop(Filled, LI);
  DT.recalculate(*Header->getParent());
}

void PreludeCopy::keepRecords() {
  IRBuilder<> B(OuterEntry->getTerminator());
  auto RecordOf = [](Instruction *Mark) {
    return getLoadStorePointerOperand(Mark->getOperand(1));
  };
  for (Instruction *Mark : Marks)
    B.CreateStore(Constant::getNullValue(Mark->getOperand(0)->getType()),
                  RecordOf(Mark));
  // What a run has read so far is of no use once memory may have been freed.
  AllocaInst *IsIntact = newLocal(B.getInt8Ty());
  B.SetInsertPoint(Copy.entry());
  B.CreateStore(B.getInt8(1), IsIntact);
  for (Instruction *Release : Releases) {
    B.SetInsertPoint(Release);
    B.CreateStore(B.getInt8(0), IsIntact);
    B.CreateStore(B.getInt8(0), RecordOf(Marks[0]));
  }
  B.SetInsertPoint(
      interpose(Found.End.first, Found.End.second)->getTerminator());
  B.CreateStore(B.CreateLoad(B.getInt8Ty(), IsIntact), RecordOf(Marks[0]));
  for (Instruction *Mark : drop_begin(Marks))
    B.CreateStore(Mark->getOperand(0), RecordOf(Mark));
}

void PreludeCopy::moveIntoLoop() {
  IRBuilder<> B(Copy.entry());
  Type *Bool = B.getInt1Ty();
  AllocaInst *IsReady = newLocal(Bool), *IsCalm = newLocal(Bool),
             *IsWanted = newLocal(Bool);
  for (auto [From, To] : Found.Edges) {
    B.SetInsertPoint(interpose(From, To)->getTerminator());
    B.CreateStore(B.getFalse(), IsReady);
    B.CreateStore(B.getFalse(), IsCalm);
  }
  BasicBlock *Fallback = Copy.fallback(),
             *Start = Copy.entry()->getSuccessor(0),
             *Entry = Copy.entry()->getParent();
  Count->moveBefore(Header->getFirstNonPHI());
  B.SetInsertPoint(Copy.entry());
  B.CreateStore(B.getInt64(0), Count->getPointerOperand());
  B.CreateStore(B.getTrue(), IsCalm);
  B.CreateStore(B.getTrue(), IsWanted);
  ReplaceInstWithInst(Copy.entry(), BranchInst::Create(Fallback));

  B.SetInsertPoint(Count->getNextNode());
  B.CreateStore(B.CreateAdd(Count, B.getInt64(1)), Count->getPointerOperand());
  Value *Slot = B.CreateURem(Count, B.getInt64(PreludeLength));
  auto *Begins = cast<Instruction>(B.CreateIsNull(Slot));
  Instruction *Refill =
      SplitBlockAndInsertIfThen(Begins, Begins->getNextNode(), false);
  BasicBlock *Body = Refill->getSuccessor(0);
  B.SetInsertPoint(Refill);
  Value *Tries =
      B.CreateAnd(B.CreateLoad(Bool, IsCalm), B.CreateLoad(Bool, IsWanted));
  B.CreateStore(B.getTrue(), IsCalm);
  B.CreateStore(B.getFalse(), IsReady);
  ReplaceInstWithInst(Refill, BranchInst::Create(Start, Body, Tries));
  for (BasicBlock *From : to_vector(predecessors(Fallback))) {
    if (From == Entry)
      continue;
    B.SetInsertPoint(interpose(From, Fallback)->getTerminator());
    B.CreateStore(B.getInt1(From == Filled),
                  From == Filled ? IsReady : IsWanted);
    B.GetInsertPoint()->setSuccessor(0, Body);
  }

  for (const Bypass &Sum : Bypasses) {
    BasicBlock *From = Sum.From == Header ? Body : Sum.From;
    BasicBlock *Before = interpose(From, Sum.Header),
               *Take = BasicBlock::Create(B.getContext(), "ready",
                                          Header->getParent(), Sum.To);
    B.SetInsertPoint(Before->getTerminator());
    ReplaceInstWithInst(
        Before->getTerminator(),
        BranchInst::Create(Take, Sum.Header, B.CreateLoad(Bool, IsReady)));
    B.SetInsertPoint(Take);
    for (auto [Phi, Cells] : Sum.Results)
      Phi->addIncoming(B.CreateLoad(Phi->getType(),
                                    B.CreateGEP(Phi->getType(), Cells, Slot)),
                       Take);
    B.CreateBr(Sum.To);
  }
}

bool PreludeCopy::settle() {
  bool IsEmitted = Copy.settle();
  if (IsEmitted) {
    Filled->erase(Filled->begin(), Filled->getTerminator()->getIterator());
    keepRecords();
    moveIntoLoop();
    for (Instruction *Mark : Marks)
      Mark->eraseFromParent();
    return true;
  }
  Count->eraseFromParent();
  for (AllocaInst *Local : Locals)
    Local->eraseFromParent();
  return false;
}
