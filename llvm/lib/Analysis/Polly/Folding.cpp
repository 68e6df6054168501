//===- Folding.cpp - Values that may become constant ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Folding.h"
#include "llvm/Analysis/Polly/Hints.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

/// Beyond these, LLVM's thresholds keep it from unrolling: the iterations of
/// one loop, the copies of one instruction, and the iterations that it peels.
static constexpr uint64_t MaxTrips = 300, MaxCopies = 1024, MaxPeeled = 8;

static Unrolling always() { return Unrolling(std::in_place); }

static bool isZero(const Value *V) {
  return isa<ConstantFP>(V) && cast<ConstantFP>(V)->isZero();
}

/// LLVM peels the first iterations if they differ from all the others.
bool Folding::mayPeel(const Loop &L) {
  auto IsDecidedEarly = [&](Value *Counter, Value *Limit) {
    const auto *Rising = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(Counter));
    if (!Rising || Rising->getLoop() != &L)
      return false;
    const auto *Gap = dyn_cast<SCEVConstant>(
        SE.getMinusSCEV(SE.getSCEV(Limit), Rising->getStart()));
    return Gap && Gap->getAPInt().abs().ule(MaxPeeled);
  };
  const BasicBlock *Latch = L.getLoopLatch();
  if (Latch && any_of(L.getHeader()->phis(), [&](const PHINode &Phi) {
        return L.isLoopInvariant(Phi.getIncomingValueForBlock(Latch));
      }))
    return true;
  return any_of(L.blocks(), [&](const BasicBlock *BB) {
    return any_of(*BB, [&](const Instruction &I) {
      return isa<ICmpInst, MinMaxIntrinsic>(I) &&
             I.getOperand(0)->getType()->isIntegerTy() &&
             IsDecidedEarly(I.getOperand(0), I.getOperand(1));
    });
  });
}

/// How many copies of \p L it takes to know its phis, or zero if none do.
uint64_t Folding::copiesOf(const Loop &L) {
  if (!Copies.contains(&L)) {
    uint64_t Trips = SE.getSmallConstantMaxTripCount(&L);
    // A pragma lifts the thresholds.
    bool IsForced = Trips && hasPragma(L);
    Copies[&L] = IsForced || mayPeel(L) ? 1 : Trips <= MaxTrips ? Trips : 0;
  }
  return Copies[&L];
}

bool Folding::isWithinReach(const Unrolling &Loops) {
  uint64_t Product = 1;
  return Loops && all_of(*Loops, [&](const Loop *L) {
           return (Product *= copiesOf(*L)) <= MaxCopies;
         });
}

/// Whether LLVM may know some of what \p Pointer points into.
bool Folding::holdsConstants(const Value *Pointer) {
  auto Holds = [&](const Value *Object) {
    if (const auto *Global = dyn_cast<GlobalVariable>(Object))
      if (Global->hasInitializer() &&
          !Global->getInitializer()->isNullValue() &&
          (Global->isConstant() || Global->hasLocalLinkage()))
        return true;
    if (const auto *Table = dyn_cast<LoadInst>(Object))
      if (holdsConstants(Table->getPointerOperand()))
        return true;
    return any_of(instructions(F), [&](const Instruction &I) {
      if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
        return getUnderlyingObject(Copy->getDest()) == Object &&
               holdsConstants(Copy->getSource());
      const auto *Store = dyn_cast<StoreInst>(&I);
      if (!Store || getUnderlyingObject(Store->getPointerOperand()) != Object)
        return false;
      const Value *Stored = Store->getValueOperand();
      return Stored->getType()->isPointerTy()
                 ? holdsConstants(Stored)
                 : !isZero(Stored) &&
                       mayFold({Stored, Store->getPointerOperand()});
    });
  };
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(Pointer, Objects);
  return any_of(Objects, [&](const Value *Object) {
    if (Contents.try_emplace(Object, false).second && Holds(Object))
      Contents[Object] = true;
    return Contents[Object];
  });
}

Unrolling Folding::ofAll(ArrayRef<const Value *> Values) {
  Unrolling Result = always();
  for (const Value *V : Values) {
    Unrolling Own = of(V);
    if (!Own)
      return std::nullopt;
    Result->set_union(*Own);
  }
  return Result;
}

/// A choice goes away with its condition, by folding or by unswitching. A zero
/// rounds alike either way.
Unrolling Folding::ofChoice(const Instruction &Choice, const Value *Condition,
                            ArrayRef<const Value *> Arms) {
  const Loop *L = LI.getLoopFor(Choice.getParent());
  if (Condition && L && !L->isLoopInvariant(Condition) && !of(Condition))
    return std::nullopt;
  for (const Value *Arm : Arms)
    if (Unrolling Result = isZero(Arm) ? std::nullopt : of(Arm))
      return Result;
  return std::nullopt;
}

static bool isUsedAfter(const PHINode &Count, const Loop &L) {
  auto Leaves = [&](const Value *V) {
    return isa<Instruction>(V) && L.contains(cast<Instruction>(V)) &&
           any_of(V->users(), [&](const User *U) {
             return !L.contains(cast<Instruction>(U));
           });
  };
  return Leaves(&Count) || any_of(Count.incoming_values(), Leaves);
}

Unrolling Folding::ofPhi(const PHINode &Phi) {
  SmallVector<const Value *, 2> Incoming(Phi.incoming_values());
  const Loop *L = LI.getLoopFor(Phi.getParent());
  if (!L || L->getHeader() != Phi.getParent()) {
    const Value *Condition = nullptr;
    for (const BasicBlock *From : Phi.blocks())
      if (const auto *Test = dyn_cast<BranchInst>(From->getTerminator());
          Test && Test->isConditional() && L && L->contains(From))
        Condition = Test->getCondition();
    return ofChoice(Phi, Condition, Incoming);
  }
  if (SeesFinalValues && Phi.getType()->isIntegerTy() && isUsedAfter(Phi, *L) &&
      SE.getSmallConstantTripCount(L))
    return ofAll(Incoming);
  if (!copiesOf(*L))
    return std::nullopt;
  // The first copy has the start, and unless that is zero it is enough.
  const BasicBlock *Entering = L->getLoopPredecessor();
  if (Entering && !isZero(Phi.getIncomingValueForBlock(Entering)))
    Incoming = {Phi.getIncomingValueForBlock(Entering)};
  Unrolling Result = ofAll(Incoming);
  if (Result)
    Result->insert(L);
  return Result;
}

Unrolling Folding::ofInstruction(const Instruction &I) {
  if (const auto *Phi = dyn_cast<PHINode>(&I))
    return ofPhi(*Phi);
  if (isa<SelectInst>(I))
    return ofChoice(I, I.getOperand(0), {I.getOperand(1), I.getOperand(2)});
  if (I.getType()->isPointerTy() && !isa<GetElementPtrInst>(I))
    return always();
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    Unrolling Result = of(Load->getPointerOperand());
    return Result && holdsConstants(Load->getPointerOperand()) ? Result
                                                               : std::nullopt;
  }
  // LLVM cannot see through a function of another file.
  if (const auto *Call = dyn_cast<CallBase>(&I))
    if (Call->arg_empty() || Call->isNoInline() ||
        any_of(Call->args(), [&](const Value *Argument) {
          return Argument->getType()->isPointerTy() &&
                 !holdsConstants(Argument);
        }))
      return std::nullopt;
  return isa<PtrToIntInst>(I)
             ? std::nullopt
             : ofAll(to_vector_of<const Value *>(I.operand_values()));
}

Unrolling Folding::of(const Value *V) {
  constexpr unsigned MaxDepth = 100;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return isa<Argument>(V) && !V->getType()->isPointerTy() ? std::nullopt
                                                            : always();
  // A cycle of phis is constant if all that enters it is.
  if (Depth < MaxDepth && Known.try_emplace(V, always()).second) {
    ++Depth;
    Unrolling Result = ofInstruction(*I);
    --Depth;
    Known[V] = Result;
  }
  return Known.contains(V) ? Known[V] : always();
}
