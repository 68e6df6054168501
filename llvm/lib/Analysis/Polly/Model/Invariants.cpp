//===- Invariants.cpp - Values that are fixed during a nest ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Invariants.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Containers.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::polly;

Invariants::Invariants(Nest &N, const FunctionFacts &Facts,
                       const ControlFlow &Flow)
    : N(N), Facts(Facts), Swapped(*N.Root, Flow, Facts.DT) {
  for (BasicBlock *BB : N.Root->blocks())
    for (Instruction &I : *BB)
      if (isa<StoreInst, MemIntrinsic>(I))
        Writers.push_back(&I);
}

/// Whether the two access different fields of an object from outside \p Root.
static bool areDistinctFields(const StoreInst &Store, const LoadInst &Load,
                              const Loop &Root) {
  const DataLayout &DL = Load.getDataLayout();
  int64_t Written = 0, Read = 0;
  const Value *Base =
      GetPointerBaseWithConstantOffset(Load.getPointerOperand(), Read, DL);
  if (!Root.isLoopInvariant(Base) ||
      Base != GetPointerBaseWithConstantOffset(Store.getPointerOperand(),
                                               Written, DL))
    return false;
  auto SizeOf = [&](const Value *V) {
    return int64_t(DL.getTypeStoreSize(V->getType()));
  };
  return Written + SizeOf(Store.getValueOperand()) <= Read ||
         Read + SizeOf(&Load) <= Written;
}

bool Invariants::mayClobber(Instruction *Writer, const LoadInst *Load) const {
  if (auto *Store = dyn_cast<StoreInst>(Writer))
    if (Swapped.explains(Store, Load) ||
        areDistinctFields(*Store, *Load, *N.Root))
      return false;
  return mayFeed(*Writer, *Load, Facts.AA);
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

/// Whether \p Writer indexes an array that begins after what \p Load reads.
static bool indexesLaterField(const Instruction *Writer, const LoadInst *Load) {
  const Value *Start = destinationOf(*Writer);
  while (isa<GEPOperator>(Start) &&
         !cast<GEPOperator>(Start)->hasAllConstantIndices())
    Start = cast<GEPOperator>(Start)->getPointerOperand();
  const DataLayout &DL = Load->getDataLayout();
  int64_t Array = 0, Field = 0;
  return Start != destinationOf(*Writer) &&
         GetPointerBaseWithConstantOffset(Start, Array, DL) ==
             GetPointerBaseWithConstantOffset(Load->getPointerOperand(), Field,
                                              DL) &&
         Field < Array;
}

const Expr *Invariants::hoist(LoadInst *Load) {
  const Expr *Address = find(Load->getPointerOperand());
  if (!Address || Swapped.changes(Load))
    return nullptr;
  // A cell of an array that the nest writes is data, not a size.
  const Value *Object = getUnderlyingObject(Load->getPointerOperand());
  if (standsForTemporary(Object))
    return nullptr;
  for (Instruction *Writer : Writers)
    if (getUnderlyingObject(destinationOf(*Writer)) == Object &&
        mayClobber(Writer, Load) && isa<Constant, Argument>(Object) &&
        Load->getAAMetadata().TBAA == Writer->getAAMetadata().TBAA &&
        !indexesLaterField(Writer, Load) &&
        getLoadStoreType(Load) ==
            (isa<StoreInst>(Writer) ? getLoadStoreType(Writer) : nullptr))
      return nullptr;
  return operation(Instruction::Load, Load->getType(), Address, Load);
}

/// The operation of \p I, on what \p Find gives for its operands.
const Expr *Invariants::repeat(Instruction *I,
                               function_ref<const Expr *(Value *)> Find) {
  if (isa<PHINode>(I) || !isSafeToSpeculativelyExecute(I))
    return nullptr;
  SmallVector<const Expr *, 3> Operands;
  auto *Call = dyn_cast<CallInst>(I);
  for (Value *Operand : Call ? Call->args() : I->operands()) {
    Operands.push_back(Find(Operand));
    if (!Operands.back() || getNumParts(Operand->getType()) != 1)
      return nullptr;
  }
  return operation(I->getOpcode(), I->getType(), Operands, I);
}

const Expr *Invariants::find(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !N.Root->contains(I))
    return liveIn(V);
  if (auto It = Known.find(V); It != Known.end())
    return It->second;
  const Expr *Result = nullptr;
  if (getNumParts(I->getType()) == 1)
    Result = isa<LoadInst>(I)
                 ? hoist(cast<LoadInst>(I))
                 : repeat(I, [&](Value *Operand) { return find(Operand); });
  return Known[V] = Result;
}

const Expr *Invariants::sample(LoadInst *Load, const Expr *Address) {
  const Expr *E = operation(Instruction::Load, Load->getType(), Address, Load);
  Samples.insert({Load, E});
  return E;
}

const Expr *Invariants::findInitially(Value *V, const BasicBlock *At,
                                      unsigned Depth) {
  if (const Expr *Always = find(V))
    return Always;
  auto *I = cast<Instruction>(V);
  const Loop *L = Facts.LI.getLoopFor(I->getParent());
  if (!Depth || !L->contains(At) || getNumParts(I->getType()) != 1)
    return nullptr;
  auto Find = [&](Value *Operand) {
    return findInitially(Operand, At, Depth - 1);
  };
  if (auto *Phi = dyn_cast<PHINode>(I); Phi && I->getParent() == L->getHeader())
    return Find(Phi->getIncomingValueForBlock(L->getLoopPredecessor()));
  auto *Load = dyn_cast<LoadInst>(I);
  if (!Load)
    return repeat(I, Find);
  const Expr *Address = Find(Load->getPointerOperand());
  return Address && !Swapped.changes(Load) ? sample(Load, Address) : nullptr;
}

SmallVector<const Expr *, MaxSwappedBuffers>
Invariants::findTurns(Value *Pointer) {
  SmallVector<const Expr *, MaxSwappedBuffers> Result;
  for (Instruction *First : Swapped.turns(Pointer)) {
    auto *Load = dyn_cast<LoadInst>(First);
    const Expr *Found = Load ? find(Load->getPointerOperand())
                             : findInitially(First, First->getParent());
    if (!Found)
      return {};
    Result.push_back(Load ? sample(Load, Found) : Found);
  }
  return Result;
}

const Expr *Invariants::distance(const Expr *From, const Expr *To) {
  Type *Int64 = Type::getInt64Ty(From->Ty->getContext());
  return operation(Instruction::Sub, Int64,
                   {operation(Instruction::PtrToInt, Int64, To),
                    operation(Instruction::PtrToInt, Int64, From)});
}

const Expr *Invariants::rowLength(LoadInst *Begin, LoadInst *End) {
  for (const RowLength &Seen : Lengths)
    if (Seen.Begin == Begin && Seen.End == End)
      return Seen.Bytes;
  const Expr *From = findInitially(Begin, Begin->getParent()),
             *To = findInitially(End, End->getParent());
  if (!From || !To)
    return nullptr;
  Lengths.push_back({Begin, End, distance(From, To)});
  return Lengths.back().Bytes;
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
  for (auto [Load, First] : Samples)
    if (auto *It = Result.find(First); It != Result.end())
      It->second.push_back(Load);
  return Result;
}

SmallVector<Invariants::RowLength, 2> Invariants::usedLengths() const {
  SmallVector<const Expr *, 16> Nodes = postOrder(Used);
  return to_vector<2>(make_filter_range(Lengths, [&](const RowLength &L) {
    return is_contained(Nodes, L.Bytes);
  }));
}
