//===- Excerpt.cpp - A nest in a function of its own ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Excerpt.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

class ExcerptBuilder {
public:
  ExcerptBuilder(const Loop &Root, Function &To, ValueToValueMapTy &Copies)
      : Root(Root), To(To), Copies(Copies),
        B(BasicBlock::Create(To.getContext(), "", &To)),
        Elsewhere(B.CreateIntToPtr(B.getInt32(1), B.getPtrTy())) {}
  void run(const DominatorTree &DT);

private:
  void provide(const Value *Input, unsigned Depth);
  void keepAlive(Value *V) { B.CreateStore(V, Elsewhere, /*isVolatile=*/true); }
  /// Stands for the rest of the function, which may use any memory.
  void callUnknown() {
    B.CreateCall(FunctionType::get(B.getVoidTy(), /*isVarArg=*/false),
                 Elsewhere);
  }
  BasicBlock *addExit(const BasicBlock &From,
                      ArrayRef<const Instruction *> Results,
                      const DominatorTree &DT);

  const Loop &Root;
  Function &To;
  ValueToValueMapTy &Copies;
  IRBuilder<> B;
  Value *Elsewhere;
};

} // namespace

void ExcerptBuilder::provide(const Value *Input, unsigned Depth) {
  constexpr unsigned MaxDepth = 12;
  const auto *I = dyn_cast<Instruction>(Input);
  if (!I || Root.contains(I) || Copies.count(I))
    return;
  bool IsObject = isa<AllocaInst>(I) || (isa<CallInst>(I) && isNoAliasCall(I));
  if (!IsObject && !isa<AssumeInst>(I) &&
      (Depth > MaxDepth || isa<PHINode>(I) || I->isTerminator() ||
       I->isEHPad() || I->mayReadOrWriteMemory())) {
    Copies[I] = B.CreateLoad(I->getType(), Elsewhere, /*isVolatile=*/true);
    return;
  }
  for (const Value *Operand : I->operands())
    provide(Operand, Depth + 1);
  Instruction *Copy = B.Insert(I->clone());
  RemapInstruction(Copy, Copies,
                   RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  Copies[I] = Copy;
  if (IsObject)
    keepAlive(Copy);
}

BasicBlock *ExcerptBuilder::addExit(const BasicBlock &From,
                                    ArrayRef<const Instruction *> Results,
                                    const DominatorTree &DT) {
  B.SetInsertPoint(BasicBlock::Create(To.getContext(), "", &To));
  for (const Instruction *Result : Results)
    if (DT.dominates(Result->getParent(), &From))
      keepAlive(Copies[Result]);
  callUnknown();
  Type *Returned = To.getReturnType();
  B.CreateRet(Returned->isVoidTy()
                  ? nullptr
                  : B.CreateLoad(Returned, Elsewhere, /*isVolatile=*/true));
  return B.GetInsertBlock();
}

void ExcerptBuilder::run(const DominatorTree &DT) {
  const Function &From = *Root.getHeader()->getParent();
  To.setMemoryEffects(MemoryEffects::unknown());
  for (auto [Old, New] : zip(From.args(), To.args()))
    Copies[&Old] = &New;
  for (const Instruction &I : From.getEntryBlock())
    if (isa<AssumeInst>(I))
      provide(&I, 0);

  SmallVector<const Instruction *, 8> Results;
  for (const BasicBlock *BB : Root.blocks())
    for (const Instruction &I : *BB) {
      for (const Value *Operand : I.operands())
        provide(Operand, 0);
      if (any_of(I.users(), [&](const User *U) {
            return !Root.contains(cast<Instruction>(U));
          }))
        Results.push_back(&I);
    }
  Copies[Root.getLoopPredecessor()] = B.GetInsertBlock();
  SmallVector<BasicBlock *, 16> Blocks;
  for (const BasicBlock *BB : Root.blocks())
    Copies[BB] = Blocks.emplace_back(CloneBasicBlock(BB, Copies, "", &To));
  callUnknown();
  B.CreateBr(Blocks[0]);

  for (auto [Old, New] : zip(Root.blocks(), Blocks))
    for (auto [Number, Next] : enumerate(successors(Old)))
      if (!Root.contains(Next))
        New->getTerminator()->setSuccessor(Number, addExit(*Old, Results, DT));
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB) {
      I.dropDbgRecords();
      RemapInstruction(&I, Copies,
                       RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    }
}

bool polly::copyExcerpt(const Loop &Root, const DominatorTree &DT, Function &To,
                        ValueToValueMapTy &Copies) {
  const BasicBlock *Before = Root.getLoopPredecessor();
  if (!Before || count(successors(Before), Root.getHeader()) != 1 ||
      any_of(Root.blocks(), [](const BasicBlock *BB) {
        return !isa<BranchInst, SwitchInst>(BB->getTerminator());
      }))
    return false;
  ExcerptBuilder(Root, To, Copies).run(DT);
  return true;
}
