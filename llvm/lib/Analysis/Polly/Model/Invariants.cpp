//===- Invariants.cpp - Values that are fixed during a nest ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Invariants.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

static const Value *destinationOf(const Instruction *Writer) {
  if (const auto *Store = dyn_cast<StoreInst>(Writer))
    return Store->getPointerOperand();
  return cast<MemIntrinsic>(Writer)->getRawDest();
}

Invariants::Invariants(Nest &N, const FunctionFacts &Facts)
    : N(N), Facts(Facts) {
  for (BasicBlock *BB : N.Root->blocks())
    for (Instruction &I : *BB)
      if (isa<StoreInst, MemIntrinsic>(I))
        Writers.push_back(&I);
}

bool Invariants::mayAlias(const Value *A, const Instruction *AccessA,
                          const Value *B, const Instruction *AccessB) const {
  // Scopes, offsets and selects speak of one iteration only. Types and
  // underlying objects speak of all.
  auto Locations = [](const Value *Pointer, const Instruction *I) {
    AAMDNodes Tags;
    Tags.TBAA = I->getMetadata(LLVMContext::MD_tbaa);
    SmallVector<const Value *, 2> Objects;
    getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
    return map_to_vector(Objects, [&](const Value *Object) {
      return MemoryLocation::getBeforeOrAfter(Object, Tags);
    });
  };
  for (const MemoryLocation &First : Locations(A, AccessA))
    for (const MemoryLocation &Second : Locations(B, AccessB))
      if (!Facts.AA.isNoAlias(First, Second) &&
          isModSet(Facts.AA.getModRefInfoMask(First)) &&
          isModSet(Facts.AA.getModRefInfoMask(Second)))
        return true;
  return false;
}

bool Invariants::mayClobber(Instruction *Writer, const LoadInst *Load) const {
  return mayAlias(destinationOf(Writer), Writer, Load->getPointerOperand(),
                  Load);
}

const Expr *Invariants::liveIn(Value *V) {
  const Expr *&Slot = Known[V];
  if (!Slot) {
    Expr *E = N.makeExpr(Expr::LiveIn, V->getType());
    E->Source = V;
    Slot = E;
  }
  return Slot;
}

const Expr *Invariants::operation(unsigned Opcode, Type *Ty,
                                  ArrayRef<const Expr *> Operands,
                                  Instruction *Like) {
  for (const Expr *E : Computations)
    if (E->Opcode == Opcode && E->Ty == Ty &&
        ArrayRef(E->Operands) == Operands &&
        (Like && E->Source
             ? Like->isIdenticalToWhenDefined(cast<Instruction>(E->Source)) ||
                   Opcode == Instruction::Load ||
                   (!isa<CallInst>(Like) &&
                    Like->isSameOperationAs(cast<Instruction>(E->Source)) &&
                    !isa<FPMathOperator>(Like))
             : Like == E->Source))
      return E;
  Expr *E = N.makeExpr(
      Opcode == Instruction::Load ? Expr::Hoisted : Expr::Operation, Ty);
  E->Opcode = Opcode;
  E->Source = Like;
  E->Operands.assign(Operands.begin(), Operands.end());
  Computations.push_back(E);
  return E;
}

const Expr *Invariants::hoist(LoadInst *Load) {
  const Expr *Address = find(Load->getPointerOperand());
  if (!Address)
    return nullptr;
  // A cell of an array that the nest writes is data, not a size.
  const Value *Object = getUnderlyingObject(Load->getPointerOperand());
  for (Instruction *Writer : Writers)
    if (getUnderlyingObject(destinationOf(Writer)) == Object &&
        mayClobber(Writer, Load) && isa<Constant, Argument>(Object) &&
        getLoadStoreType(Load) ==
            (isa<StoreInst>(Writer) ? getLoadStoreType(Writer) : nullptr))
      return nullptr;
  return operation(Instruction::Load, Load->getType(), Address, Load);
}

const Expr *Invariants::find(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !N.Root->contains(I))
    return liveIn(V);
  if (auto It = Known.find(V); It != Known.end())
    return It->second;

  auto Compute = [&]() -> const Expr * {
    if (getNumParts(I->getType()) != 1 || isa<PHINode>(I))
      return nullptr;
    if (auto *Load = dyn_cast<LoadInst>(I))
      return hoist(Load);
    if (!isSafeToSpeculativelyExecute(I))
      return nullptr;
    SmallVector<const Expr *, 3> Operands;
    auto *Call = dyn_cast<CallInst>(I);
    for (Value *Operand : Call ? Call->args() : I->operands()) {
      Operands.push_back(find(Operand));
      if (!Operands.back() || getNumParts(Operand->getType()) != 1)
        return nullptr;
    }
    return operation(I->getOpcode(), I->getType(), Operands, I);
  };
  const Expr *Result = Compute();
  return Known[V] = Result;
}

Var Invariants::parameter(const Expr *Integer) {
  use(Integer);
  for (auto [I, P] : enumerate(N.Parameters))
    if (P.Integer == Integer)
      return Var::param(I);
  N.Parameters.push_back({Integer, {}, {}});
  return Var::param(N.Parameters.size() - 1);
}

Var Invariants::quotient(const Polynomial &Dividend,
                         const Polynomial &Divisor) {
  for (auto [I, P] : enumerate(N.Parameters))
    if (P.Dividend == Dividend && P.Divisor == Divisor)
      return Var::param(I);
  N.Parameters.push_back({nullptr, Dividend, Divisor});
  return Var::param(N.Parameters.size() - 1);
}

void Invariants::markUsedParameters() {
  auto IsUnused = [&](Var V) { return !N.Parameters[V.Index].IsUsed; };
  for (Parameter &P : N.Parameters)
    P.IsUsed = P.Integer ? is_contained(Used, P.Integer)
                         : !P.Dividend.involves(IsUnused) &&
                               !P.Divisor.involves(IsUnused);
}

MapVector<const Expr *, SmallVector<LoadInst *, 2>> Invariants::usedLoads() {
  MapVector<const Expr *, SmallVector<LoadInst *, 2>> Result;
  SmallVector<const Expr *, 16> Work = Used;
  while (!Work.empty())
    for (const Expr *E : postOrder(Work.pop_back_val()))
      if (E->K == Expr::Hoisted && Result.insert({E, {}}).second)
        Work.push_back(E->Operands[0]);
  for (BasicBlock *BB : N.Root->blocks())
    for (Instruction &I : *BB)
      if (auto *Load = dyn_cast<LoadInst>(&I))
        if (auto *It = Result.find(find(Load)); It != Result.end())
          It->second.push_back(Load);
  return Result;
}
