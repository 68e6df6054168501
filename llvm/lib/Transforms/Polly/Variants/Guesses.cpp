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

/// The loads in \p Root from which \p Start is computed, also in earlier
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

static SmallVector<Loop *, 2> loopsAround(const BasicBlock *BB, Loop &Root) {
  SmallVector<Loop *, 2> Result;
  copy_if(Root.getLoopsInPreorder(), std::back_inserter(Result),
          [&](const Loop *L) { return L->contains(BB); });
  return Result;
}

/// Finds a test of data that decides whether \p L loads the pointer to a row
/// for \p Inner.
static bool guessTest(const Loop &L, const Loop &Inner, Loop &Root,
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
  Made.Loops = loopsAround(Top, Root);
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

/// What may change the value of \p Load while the guesses hold. The only calls
/// among them set errno, which is an int of its own.
static SmallVector<Instruction *, 2> findWriters(const LoadInst &Load,
                                                 const Guesses &Made,
                                                 const DominatorTree &DT,
                                                 AAResults &AA) {
  const MDNode *Type = Load.getAAMetadata().TBAA;
  bool MayBeErrno = !Type || (Load.getType()->isIntegerTy() &&
                              Type->getOperand(0) == Type->getOperand(1));
  SmallVector<Instruction *, 2> Result;
  for (BasicBlock *BB : Made.Loops[0]->blocks()) {
    // Only a scout that avoids events knows that the nest will not go there.
    // Other tests may come out otherwise once the nest has stored something.
    if (BranchInst *Test = Made.Test;
        Made.AvoidsEvents &&
        DT.dominates(BasicBlockEdge(Test->getParent(),
                                    Test->getSuccessor(Test->getSuccessor(0) ==
                                                       Made.Usual)),
                     BB))
      continue;
    for (Instruction &I : *BB)
      if (isa<StoreInst, MemIntrinsic>(I)
              ? mayFeed(I, Load, AA)
              : MayBeErrno && I.mayWriteToMemory() && !isHint(I))
        Result.push_back(&I);
  }
  return Result;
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
  // What the nest is yet to overwrite may be out of range.
  if (!Made.AvoidsEvents && I->getType()->isIntegerTy() &&
      !isa<FCmpInst, BitCastInst>(I) &&
      any_of(I->operands(), [](const Value *Operand) {
        return Operand->getType()->isFPOrFPVectorTy();
      }))
    return false;
  auto *Load = dyn_cast<LoadInst>(I);
  bool IsRepeatable =
      Load ? Made.Tested.contains(Load) ||
                 findWriters(*Load, Made, DT, AA).empty()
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
         (!isa<LoadInst>(I) || isCertain(I->getParent())) &&
         all_of(I->operands(), [&](Value *Operand) { return add(Operand); });
}

static bool leavesOnlyAtTop(const Loop &L) {
  SmallVector<Loop::Edge, 2> Exits;
  L.getExitEdges(Exits);
  return all_of(Exits, [&](Loop::Edge Exit) {
    return Exit.first == L.getHeader() ||
           isa<UnreachableInst>(Exit.second->getFirstNonPHIOrDbg());
  });
}

static bool track(Guesses &Made, const SmallSetVector<LoadInst *, 2> &Tested,
                  Slicer &Parts) {
  constexpr size_t MaxStores = 3;
  SmallSetVector<Instruction *, 4> Writers;
  // The scout notes stores and checks loads in the bodies of its loops. The top
  // of a loop runs once more, and a loop within may not run at all.
  auto IsAtTop = [&](const Instruction *I) {
    return any_of(Made.Loops, [&](const Loop *L) {
      return L->getHeader() == I->getParent();
    });
  };
  for (const LoadInst *Load : Tested) {
    SmallVector<Instruction *, 2> Own =
        findWriters(*Load, Made, Parts.DT, Parts.AA);
    if (!Own.empty() && (IsAtTop(Load) || any_of(Own, IsAtTop) ||
                         !Made.Loops.back()->contains(Load)))
      return false;
    Writers.set_union(Own);
  }
  for (Instruction *Writer : Writers) {
    auto *Store = dyn_cast<StoreInst>(Writer);
    if (!Store ||
        !is_contained(Made.Loops,
                      loopsAround(Store->getParent(), *Made.Loops[0]).back()) ||
        !Parts.add(Store->getPointerOperand()))
      return false;
    Made.Tracked.push_back(Store);
  }
  return Writers.size() <= MaxStores;
}

static bool slice(Guesses &Made, const Loop &Inner, const DominatorTree &DT,
                  AAResults &AA) {
  // The way through the loops must not depend on what is tested.
  SmallSetVector<LoadInst *, 2> Tested = std::exchange(Made.Tested, {});
  Slicer Parts{Made, DT, AA, nullptr};
  for (Loop *L : Made.Loops) {
    BasicBlock *Header = L->getHeader();
    if (!L->getLoopPreheader() || !L->getLoopLatch() ||
        !L->isLoopExiting(Header) ||
        !(Made.AvoidsEvents || leavesOnlyAtTop(*L)) ||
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
  if (Made.AvoidsEvents && !track(Made, Tested, Parts))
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
              !Made.AvoidsEvents && Entering == Made.Usual ? Inner.getHeader()
                                                           : nullptr};
  Gauged.Inner = CountedLoop::find(Inner);
  // The rows of a triangle are short only at one end.
  auto IsAlike = [&](const Value *V) {
    return !Made.Test || isSetting(V, *Made.Loops[0]);
  };
  if (Gauged.Inner && IsAlike(Gauged.Inner->bound()) &&
      IsAlike(Gauged.Inner->Counter->getIncomingValueForBlock(Entering)) &&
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

std::optional<Guesses> polly::findGuesses(Loop &Root, const Events &Found,
                                          const DominatorTree &DT,
                                          AAResults &AA) {
  for (auto [Test, Usual] : findGates(Root, Found, DT)) {
    Guesses Made;
    Made.AvoidsEvents = true;
    Made.Test = Test;
    Made.Usual = Usual;
    Made.Tested = findLoads(Test->getCondition(), Root);
    Made.Loops = loopsAround(Test->getParent(), Root);
    const Loop &Around = *Made.Loops.back();
    // The scout would take as long as the nest, were there no loop to leave
    // out.
    auto Inner = find_if(Around, [&](const Loop *L) {
      return Found.Regular.contains(L->getHeader());
    });
    if (Inner != Around.end() && Around.contains(Usual) &&
        Test->getParent() != Around.getHeader() && Around.getLoopLatch() &&
        DT.dominates(Test->getParent(), Around.getLoopLatch()) &&
        slice(Made, **Inner, DT, AA))
      return Made;
  }
  return std::nullopt;
}
