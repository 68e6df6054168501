//===- Guesses.cpp - What a nest's data are likely to be ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Guesses.h"
#include "llvm/Analysis/Polly/Aliasing.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

static constexpr size_t MaxSlice = 64;

/// The loads in \p Root from which \p Starts are computed, also in earlier
/// iterations of \p Through.
static SmallSetVector<LoadInst *, 2> findLoads(Value *Start, const Loop &Root,
                                               const Loop *Through = nullptr) {
  SmallSetVector<LoadInst *, 2> Result;
  SmallSetVector<Value *, 16> Work;
  Work.insert(Start);
  for (unsigned Next = 0; Next < std::min(Work.size(), MaxSlice); ++Next) {
    auto *I = dyn_cast<Instruction>(Work[Next]);
    if (!I || !Root.contains(I))
      continue;
    if (auto *Load = dyn_cast<LoadInst>(I))
      Result.insert(Load);
    else if (!isa<PHINode>(I) || (Through && Through->contains(I)))
      Work.insert(I->value_op_begin(), I->value_op_end());
  }
  return Result;
}

static bool anyIn(const Loop &L, function_ref<bool(Instruction &)> Holds) {
  return any_of(L.blocks(), [&](BasicBlock *BB) { return any_of(*BB, Holds); });
}

/// Finds a test of data that decides whether \p L loads the pointer to a row
/// for
/// \p Inner.
static bool guessTest(Loop &L, const Loop &Inner, const Loop &Root,
                      const DominatorTree &DT, Guesses &Made) {
  BasicBlock *Usual = Inner.getHeader(), *Top = nullptr;
  for (;; Usual = Top) {
    Top = DT[Usual]->getIDom()->getBlock();
    if (DT.dominates(Top, L.getLoopLatch()))
      break;
  }
  auto *Test = dyn_cast<BranchInst>(Top->getTerminator());
  if (!Test || Test->isUnconditional() || L.isLoopExiting(Top) ||
      Usual->getSinglePredecessor() != Top ||
      DT.dominates(Usual, L.getLoopLatch()) || isDecidedAhead(*Top, Root) ||
      !anyIn(Inner, [&](Instruction &I) {
        Value *Pointer = getLoadStorePointerOperand(&I);
        auto *Row = Pointer ? dyn_cast<LoadInst>(getUnderlyingObject(Pointer))
                            : nullptr;
        return Row && !isSetting(Row, Root) &&
               DT.dominates(Usual, Row->getParent());
      }))
    return false;
  Made.Test = Test;
  Made.Usual = Usual;
  Made.Tested = findLoads(Test->getCondition(), Root);
  for (Loop *Outer = &L; Outer != Root.getParentLoop();
       Outer = Outer->getParentLoop())
    Made.Loops.insert(Made.Loops.begin(), Outer);
  return !Made.Tested.empty();
}

/// Finds the integers that \p Root loads for the bounds and addresses of \p
/// Inner.
static bool guessBounds(Loop &Root, const Loop &Inner, Guesses &Made) {
  auto FindVarying = [&](Value *V) {
    SmallSetVector<LoadInst *, 2> Loads = findLoads(V, Root, &Inner);
    Loads.remove_if([&](LoadInst *Load) {
      return isSetting(Load, Root) || !Load->getType()->isIntegerTy();
    });
    return Loads;
  };
  BasicBlock *Exiting = Inner.getExitingBlock();
  if (!Exiting || !isa<BranchInst>(Exiting->getTerminator()))
    return false;
  SmallSetVector<LoadInst *, 2> Bounds =
      FindVarying(Exiting->getTerminator()->getOperand(0));
  (Bounds.size() == 1 ? Made.Lengths : Made.Starts) = Bounds;
  for (BasicBlock *BB : Inner.blocks())
    for (Instruction &I : *BB)
      if (Value *Pointer = getLoadStorePointerOperand(&I))
        Made.Starts.set_union(FindVarying(Pointer));
  Made.Starts.set_subtract(Made.Lengths);
  Made.Loops = {&Root};
  // Rows with a list of columns are seldom alike.
  return !Bounds.empty() && all_of(Made.Starts, [&](LoadInst *Start) {
    return Start->getType() == Made.Starts[0]->getType() &&
           Start->getType()->getIntegerBitWidth() >= 32 &&
           (!Inner.contains(Start) || Bounds.contains(Start));
  });
}

/// The only calls of a nest that write set errno, which is an int of its own.
static bool mayChange(const LoadInst &Load, const Loop &Root, AAResults &AA) {
  const MDNode *Type = Load.getAAMetadata().TBAA;
  bool MayBeErrno = !Type || (Load.getType()->isIntegerTy() &&
                              Type->getOperand(0) == Type->getOperand(1));
  return anyIn(Root, [&](Instruction &I) {
    return isa<StoreInst, MemIntrinsic>(I)
               ? mayFeed(I, Load, AA)
               : MayBeErrno && I.mayWriteToMemory() && !isHint(I);
  });
}

namespace {
/// Gathers what a scout must repeat.
struct Slicer {
  Guesses &Made;
  const DominatorTree &DT;
  AAResults &AA;
  /// A block that the scout's iterations come to, besides the latches.
  const BasicBlock *Goal;

  bool add(Value *V);
  bool isCertain(const BasicBlock *BB) const;
};
} // namespace

/// Whether each iteration comes to \p BB, if only to the top of a loop within.
bool Slicer::isCertain(const BasicBlock *BB) const {
  const Loop *Around = *find_if(reverse(Made.Loops),
                                [&](const Loop *L) { return L->contains(BB); });
  return (DT.dominates(BB, Around->getLoopLatch()) ||
          (Goal && DT.dominates(BB, Goal))) &&
         none_of(*Around, [&](const Loop *Inner) {
           return Inner->contains(BB) && Inner->getHeader() != BB;
         });
}

bool Slicer::add(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  const Loop &Root = *Made.Loops[0];
  if (!I || !Root.contains(I) || !Made.Slice.insert(I).second)
    return true;
  auto *Load = dyn_cast<LoadInst>(I);
  bool IsRepeatable =
      Load ? Made.Tested.contains(Load) || !mayChange(*Load, Root, AA)
      : isa<PHINode>(I)
          ? I->getType()->isIntOrPtrTy() &&
                any_of(
                    Made.Loops,
                    [&](Loop *L) { return L->getHeader() == I->getParent(); })
          // What the nest overwrites must raise no exception.
          : isSafeToSpeculativelyExecute(I) &&
                (I->getType()->isIntOrPtrTy() || isa<FPExtInst>(I) ||
                 (isa<IntrinsicInst>(I) &&
                  cast<IntrinsicInst>(I)->getIntrinsicID() == Intrinsic::fabs));
  return IsRepeatable && Made.Slice.size() <= MaxSlice &&
         isCertain(I->getParent()) &&
         all_of(I->operands(), [&](Value *Operand) { return add(Operand); });
}

static bool slice(Guesses &Made, const Loop &Inner, const DominatorTree &DT,
                  AAResults &AA) {
  // The way through the loops must not depend on what is tested.
  SmallSetVector<LoadInst *, 2> Tested = std::exchange(Made.Tested, {});
  Slicer Parts{Made, DT, AA, nullptr};
  for (Loop *L : Made.Loops) {
    BasicBlock *Header = L->getHeader();
    if (!L->isLoopSimplifyForm() || L->getExitingBlock() != Header ||
        L->getLoopLatch() == Header ||
        !isa<BranchInst>(Header->getTerminator()) ||
        (L != Made.Loops[0] &&
         !DT.dominates(Header, L->getParentLoop()->getLoopLatch())) ||
        !Parts.add(Header->getTerminator()->getOperand(0)))
      return false;
    for (PHINode &Phi : Header->phis())
      if (!Made.Counter && Made.Slice.contains(&Phi))
        Made.Counter = &Phi;
  }
  for (LoadInst *Load : Tested)
    if (!Parts.add(Load->getPointerOperand()))
      return false;
  Made.Tested = Tested;
  if (!Made.Counter ||
      Made.Counter->getParent() != Made.Loops[0]->getHeader() ||
      any_of(*Made.Counter->getParent(),
             [](Instruction &I) { return I.mayHaveSideEffects(); }) ||
      (Made.Test && !Parts.add(Made.Test->getCondition())) ||
      !all_of(concat<LoadInst *const>(Made.Lengths, Made.Starts),
              [&](LoadInst *Load) { return Parts.add(Load); }))
    return false;

  // The top of the inner loop may follow the test directly.
  Guesses Gauged = Made;
  BasicBlock *Entering = Inner.getLoopPredecessor();
  Slicer More{Gauged, DT, AA,
              Made.Usual && Entering == Made.Usual ? Inner.getHeader()
                                                   : nullptr};
  if ((Gauged.Inner = CountedLoop::find(Inner)) &&
      More.add(Gauged.Inner->bound()) &&
      More.add(Gauged.Inner->Counter->getIncomingValueForBlock(Entering)))
    Made = Gauged;
  return true;
}

std::optional<Guesses> polly::findGuesses(Loop &Root, const DominatorTree &DT,
                                          AAResults &AA) {
  SmallVector<Loop *, 4> Loops = Root.getLoopsInPreorder();
  for (Loop *Inner : drop_begin(Loops)) {
    Loop &Around = *Inner->getParentLoop();
    if (Guesses Made; &Around == &Root && guessBounds(Root, *Inner, Made) &&
                      slice(Made, *Inner, DT, AA))
      return Made;
    if (Guesses Made; guessTest(Around, *Inner, Root, DT, Made) &&
                      slice(Made, *Inner, DT, AA))
      return Made;
  }
  return std::nullopt;
}
