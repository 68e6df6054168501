//===- Variants.cpp - Plans for the usual cases of a nest -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Variants.h"
#include "Descriptors.h"
#include "Guesses.h"
#include "PreludeCopy.h"
#include "Sequences.h"
#include "Turns.h"
#include "Variant.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/Polly/Aliasing.h"
#include "llvm/Analysis/Polly/Calls.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Containers.h"
#include "llvm/Analysis/Polly/Roundings.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/Debug.h"
#include "llvm/Transforms/Polly/Requests.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include <list>

#define DEBUG_TYPE "polly-variants"

using namespace llvm;
using namespace llvm::polly;

/// Each stride up to this gets a variant.
static constexpr unsigned MaxStride = 2;

namespace {
/// What a variant of one nest would do without.
struct Obstacles {
  SmallSetVector<Loop::Edge, 2> Switches;
  bool IsCollapsed = false, HasStrides = false, HasGrids = false;
  std::optional<Guesses> Guessed;
  Temporaries Allocated;
};

/// A nest that is yet to get a variant.
struct Request {
  BasicBlock *Header;
  unsigned Stride = 1;
};

struct Attempt {
  Request For;
  bool HasNextStride;
  /// Whether the nest is left for cases so common that it needs plans too.
  bool IsStillNeeded;
  BranchInst *AnotherTurn;
  std::optional<Turns> AfterEvents;
  Variant Copy;

  Attempt(Request For, Loop &Nest, const Obstacles &Found, LoopInfo &LI,
          DominatorTree &DT)
      : For(For), HasNextStride(Found.HasStrides && !Found.Guessed &&
                                For.Stride < MaxStride),
        IsStillNeeded(Found.HasGrids || Found.Guessed),
        AnotherTurn(For.Stride == 1 && Found.IsCollapsed && isCollapsed(Nest)
                        ? cutAtRows(Nest, LI, DT)
                        : nullptr),
        AfterEvents(Found.Guessed && Found.Guessed->AvoidsEvents
                        ? std::make_optional<Turns>(Nest, LI, DT)
                        : std::nullopt),
        Copy(Nest, LI, DT) {}
};
} // namespace

/// The edges without which \p Root could be modelled, if there are such.
static bool findSwitches(const Loop &Root, const TargetLibraryInfo &TLI,
                         const DominatorTree &DT, Obstacles &Found) {
  auto Add = [&](const std::optional<Switch> &Edges) {
    if (Edges)
      Found.Switches.set_union(*Edges);
    return Edges.has_value();
  };
  for (BasicBlock *BB : Root.blocks())
    if (checkBlock(*BB, TLI) && !Add(findSwitch(BB, Root, DT)))
      return false;
  for (const Loop *L : Root.getLoopsInPreorder())
    for (auto [From, To] : getExits(*L))
      if (From != L->getHeader() && From != L->getLoopLatch() &&
          !getExiting(*L) && !Add(findSwitch(To, Root, DT, From)))
        return false;
  return !Found.Switches.empty() &&
         none_of(Found.Switches, [&](Loop::Edge Edge) {
           Value *Setting = Edge.first->getTerminator()->getOperand(0);
           auto *Test = dyn_cast<ICmpInst>(Setting);
           return becomesReal(Test && Test->isEquality() ? *Test->getOperand(0)
                                                         : *Setting,
                              Root);
         });
}

/// The markers of a variable cannot be doubled. Where LLVM vectorizes sums in
/// order, it might round those of the copy and of the nest differently.
static bool mayCopy(const Loop &Root, FunctionAnalysisManager &FAM) {
  bool HasOrderedSums =
      FAM.getResult<TargetIRAnalysis>(*Root.getHeader()->getParent())
          .enableOrderedReductions();
  return Root.isSafeToClone() && none_of(Root.blocks(), [&](BasicBlock *BB) {
           return any_of(*BB, [&](Instruction &I) {
             return I.isLifetimeStartOrEnd() ||
                    (HasOrderedSums && isStrictMultiplyAdd(I));
           });
         });
}

static std::optional<Events> findEventsOf(const Loop &L,
                                          FunctionAnalysisManager &FAM) {
  Function &F = *L.getHeader()->getParent();
  return findEvents(
      L, FAM.getResult<DominatorTreeAnalysis>(F), [&](BasicBlock *BB) {
        return !checkBlock(*BB, FAM.getResult<TargetLibraryAnalysis>(F));
      });
}

/// Finds how to do without what the form of \p Root does not allow.
static bool findWayAround(Loop &Root, FunctionAnalysisManager &FAM,
                          Obstacles &Found) {
  Function &F = *Root.getHeader()->getParent();
  const auto &TLI = FAM.getResult<TargetLibraryAnalysis>(F);
  const auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  Found.Allocated = findTemporaries(Root, TLI);
  if (!Found.Allocated.Allocations.empty())
    return true;
  // A nest within gains as it is, also when the setting is on.
  SmallVector<Loop *, 4> Loops = Root.getLoopsInPreorder();
  bool HasNestWithin = any_of(drop_begin(Loops), [&](Loop *L) {
    return isNest(*L) && !checkForm(*L, TLI);
  });
  if (!HasNestWithin && findSwitches(Root, TLI, DT, Found))
    return true;
  Found.Switches.clear();
  if (std::optional<Events> Rare = findEventsOf(Root, FAM))
    Found.Guessed = findGuesses(Root, *Rare, DT, FAM.getResult<AAManager>(F));
  // Around a product, only its own outermost loop is worth more code.
  return Found.Guessed &&
         (!HasNestWithin ||
          Loops.back()->getLoopDepth() - Root.getLoopDepth() < 3);
}

static std::optional<Obstacles> findObstacles(Loop &Root,
                                              FunctionAnalysisManager &FAM) {
  Function &F = *Root.getHeader()->getParent();
  const auto &TLI = FAM.getResult<TargetLibraryAnalysis>(F);
  SmallVector<Loop *, 4> Loops = Root.getLoopsInPreorder();
  if (!Root.getLoopPredecessor())
    return std::nullopt;
  Obstacles Found;
  if (checkForm(Root, TLI) &&
      !(isNest(Root) && findWayAround(Root, FAM, Found)))
    return std::nullopt;
  if (!mayCopy(Root, FAM))
    return std::nullopt;

  if (Found.Guessed || !Found.Allocated.Allocations.empty())
    return Found;

  for (Loop *L : Loops) {
    if (!isCollapsed(*L))
      continue;
    if (!hoistSizes(*L, Root, FAM.getResult<AAManager>(F)))
      return std::nullopt;
    Found.IsCollapsed = true;
  }
  Scales Factors = findScales(Root);
  Found.HasStrides = !Factors.Strides.empty();
  Found.HasGrids = isNest(Root) && hasTableOfTables(Root);
  if (!Found.IsCollapsed && Found.Switches.empty())
    Found.Guessed = findGuesses(Root, FAM.getResult<DominatorTreeAnalysis>(F),
                                FAM.getResult<AAManager>(F));
  if (Found.Guessed || Found.HasGrids || Found.IsCollapsed ||
      Found.HasStrides || !Factors.Dilations.empty() ||
      !Found.Switches.empty() ||
      (isNest(Root) &&
       !findByteStrides(Root, FAM.getResult<DominatorTreeAnalysis>(F)).empty()))
    return Found;
  return std::nullopt;
}

/// Replaces the copy of \p Setting by a constant, on condition that it is that.
static void fix(Variant &Copy, Value *Setting, unsigned To) {
  Value *Own = Copy.copyOf(Setting),
        *Given = ConstantInt::get(Own->getType(), To);
  IRBuilder<> B(Copy.Root->isLoopInvariant(Own)
                    ? Copy.entry()
                    : cast<Instruction>(Own)->getNextNode());
  Value *Holds = B.CreateICmpEQ(Own, Given);
  Own->replaceUsesWithIf(Given, [&](Use &U) {
    return U.getUser() != Holds &&
           Copy.Root->contains(cast<Instruction>(U.getUser()));
  });
  Copy.require(Holds);
}

/// Removes the ways from the copy of \p Branch to that of \p To, on condition
/// that it takes none.
static void cutOff(Variant &Copy, Instruction *Branch, BasicBlock *To) {
  // LLVM itself takes a test out of a loop if it can see that nothing changes.
  constexpr unsigned TestCycles = 2;
  Loop &Around = *Copy.LI.getLoopFor(Branch->getParent());
  if (auto *Test = dyn_cast<Instruction>(Branch->getOperand(0));
      Test && Around.contains(Test) && !Around.hasLoopInvariantOperands(Test))
    noteSaving(Around, TestCycles);
  IRBuilder<> B(Branch);
  if (auto *TwoWays = dyn_cast<BranchInst>(Branch)) {
    Value *Other = B.getInt1(TwoWays->getSuccessor(0) != To);
    Value *Holds = B.CreateICmpEQ(TwoWays->getCondition(), Other);
    TwoWays->setCondition(Other);
    return Copy.require(Holds);
  }
  auto *Cases = cast<SwitchInst>(Branch);
  bool IsDefault = Cases->getDefaultDest() == To;
  Value *IsListed = B.getFalse();
  for (const auto &Case : Cases->cases())
    if ((Case.getCaseSuccessor() == To) != IsDefault)
      IsListed = B.CreateOr(
          B.CreateICmpEQ(Cases->getCondition(), Case.getCaseValue()), IsListed);
  Value *Holds = IsDefault ? IsListed : B.CreateNot(IsListed);
  BasicBlock *From = Cases->getParent(),
             *Other = *find_if(successors(From),
                               [&](BasicBlock *BB) { return BB != To; });
  for (unsigned Way = 0; Way < Cases->getNumSuccessors(); ++Way) {
    if (Cases->getSuccessor(Way) != To)
      continue;
    To->removePredecessor(From, /*KeepOneInputPHIs=*/true);
    for (PHINode &Phi : Other->phis())
      Phi.addIncoming(Phi.getIncomingValueForBlock(From), From);
    Cases->setSuccessor(Way, Other);
  }
  Copy.DT.recalculate(*From->getParent());
  Copy.require(Holds);
}

static void rewrite(Attempt &A, const Loop &Nest, const Obstacles &Found) {
  Variant &Copy = A.Copy;
  if (!Found.Allocated.Allocations.empty())
    return replaceTemporaries(Copy, Found.Allocated);
  // Values are found anew, as other copies have put phis in the place of some.
  Scales Factors = findScales(Nest);
  SmallVector<ByteStride, 4> ByteStrides = findByteStrides(Nest, Copy.DT);
  // Checks split blocks, so the branches are found first.
  auto Branches = map_to_vector(Found.Switches, [&](Loop::Edge Edge) {
    return std::pair(Copy.copyOf(Edge.first->getTerminator()),
                     Copy.copyOf(Edge.second));
  });
  for (auto [Branch, To] : Branches)
    if (any_of(successors(Branch),
               [To = To](BasicBlock *BB) { return BB != To; }))
      cutOff(Copy, Branch, To);
  if (Found.Guessed) {
    Value *Stop = relyOnGuesses(Copy, *Found.Guessed);
    if (A.AfterEvents) {
      A.AfterEvents->takeAfter(Found.Guessed->Counter, Stop, Copy);
      addStringMetadataToLoop(Copy.Root, ResumedKey);
    }
  }
  for (Value *Factor : Factors.Strides)
    fix(Copy, Factor, A.For.Stride);
  for (Value *Factor : Factors.Dilations)
    if (!Factors.Strides.contains(Factor))
      fix(Copy, Factor, 1);
  assumeUsualStrides(Copy, ByteStrides);
  if (Found.IsCollapsed)
    undoCollapses(Copy);
  if (Found.HasGrids)
    addStringMetadataToLoop(Copy.Root, GridKey);
}

using Optimizer = function_ref<void(ArrayRef<Loop *>)>;

/// Completes \p Copies, and has them planned.
static void plan(ArrayRef<Variant *> Copies, Function &F,
                 FunctionAnalysisManager &FAM, Optimizer Optimize) {
  for (Variant *Copy : Copies)
    Copy->simplify();
  FAM.invalidate(F, PreservedAnalyses::none());
  LLVM_DEBUG(dbgs() << "With variants:" << F);
  assert(!verifyFunction(F, &dbgs()) && "a variant is malformed");
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  SmallVector<Loop *, 2> Roots;
  for (Variant *Copy : Copies)
    if (LI.isLoopHeader(Copy->Header))
      Roots.push_back(LI.getLoopFor(Copy->Header));
  Optimize(Roots);
}

/// What may free memory in \p L.
static SmallVector<Instruction *, 4>
findReleases(const Loop &L, const TargetLibraryInfo &TLI) {
  SmallVector<Instruction *, 4> Result;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (auto *Call = dyn_cast<CallBase>(&I);
          mayFree(I) && !isHint(I) && !isa<MemIntrinsic>(I) &&
          (!Call || summarizeCall(*Call, TLI).Effect == CallEffect::Unknown))
        Result.push_back(&I);
  return Result;
}

/// Gives a prelude to the loop of \p Header, if it has one and data decide on
/// some event. A variant that a setting selects is of no help then.
static void tryPrelude(BasicBlock *Header, FunctionAnalysisManager &FAM,
                       Optimizer Optimize) {
  Function &F = *Header->getParent();
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  Loop &L = *LI.getLoopFor(Header);
  std::optional<Events> Found = findEventsOf(L, FAM);
  if (!Found)
    return;
  SmallVector<Loop *, 2> Sums = findSums(L, *Found, DT);
  if (Sums.empty() || !L.getLoopPredecessor() ||
      !L.getParentLoop()->getLoopPredecessor() || !mayCopy(L, FAM) ||
      any_of(Sums, [](Loop *Sum) { return !Sum->isLoopSimplifyForm(); }) ||
      all_of(Found->Edges,
             [&](Loop::Edge Event) { return isDecidedAhead(*Event.first, L); }))
    return;
  Loop &Around = *L.getParentLoop();
  SmallVector<Instruction *, 4> Releases =
      findReleases(Around, FAM.getResult<TargetLibraryAnalysis>(F));
  // It would never run if one came between any two runs of the loop.
  if (any_of(Releases, [&](const Instruction *Release) {
        return DT.dominates(Release, Header) ||
               (Around.getLoopLatch() &&
                DT.dominates(Release->getParent(), Around.getLoopLatch()));
      }))
    return;
  PreludeCopy Ahead(L, *Found, Sums, Releases, LI, DT);
  plan(&Ahead.Copy, F, FAM, Optimize);
  bool IsEmitted = Ahead.settle();
  FAM.invalidate(F, PreservedAnalyses::none());
  assert(!verifyFunction(F, &dbgs()) && "a prelude is malformed");
  if (IsEmitted)
    addStringMetadataToLoop(FAM.getResult<LoopAnalysis>(F).getLoopFor(Header),
                            DoneKey);
}

/// Takes the headers of the loops that now run in turns from \p Unserved.
static void removeObstacles(Function &F, FunctionAnalysisManager &FAM,
                            Optimizer Optimize,
                            SmallVectorImpl<BasicBlock *> &Unserved) {
  auto Loops = [&]() -> LoopInfo & { return FAM.getResult<LoopAnalysis>(F); };
  SmallVector<Request, 8> Work;
  auto AddAll = [&](ArrayRef<Loop *> Nests, unsigned Stride) {
    for (Loop *L : Nests)
      if (!isDone(*L))
        Work.push_back({L->getHeader(), Stride});
  };
  AddAll(to_vector(reverse(Loops())), 1);
  auto MarkDone = [&](ArrayRef<BasicBlock *> Headers) {
    for (BasicBlock *Header : Headers)
      for (Loop *L : Loops().getLoopFor(Header)->getLoopsInPreorder())
        addStringMetadataToLoop(L, DoneKey);
  };
  SmallVector<BasicBlock *, 2> Settled;

  while (!Work.empty()) {
    // All are found first, while the analyses are sound.
    SmallVector<std::pair<Request, Obstacles>, 2> Chosen;
    for (unsigned Next = 0; Next < Work.size(); ++Next) {
      Loop &Nest = *Loops().getLoopFor(Work[Next].Header);
      std::optional<Obstacles> Found = findObstacles(Nest, FAM);
      if (Found && (Work[Next].Stride == 1 || Found->HasStrides))
        Chosen.emplace_back(Work[Next], *Found);
      else if (Work[Next].Stride == 1)
        AddAll(Nest.getSubLoops(), 1);
    }
    Work.clear();

    if (Chosen.empty())
      break;

    std::list<Attempt> Attempts;
    for (const auto &[For, Found] : Chosen) {
      Loop &Nest = *Loops().getLoopFor(For.Header);
      rewrite(Attempts.emplace_back(For, Nest, Found, Loops(),
                                    FAM.getResult<DominatorTreeAnalysis>(F)),
              Nest, Found);
    }
    plan(map_to_vector(Attempts, [](Attempt &A) { return &A.Copy; }), F, FAM,
         Optimize);

    SmallVector<BasicBlock *, 2> Served;
    SmallVector<Request, 2> Declined;
    for (Attempt &A : Attempts) {
      bool IsEmitted = A.Copy.settle();
      if (IsEmitted && A.HasNextStride)
        Work.push_back({A.For.Header, A.For.Stride + 1});
      else if (!IsEmitted)
        Declined.push_back(A.For);
      else if (!A.IsStillNeeded)
        Served.push_back(A.For.Header);
      if (A.AfterEvents)
        A.AfterEvents->settle(A.Copy, IsEmitted);
      if (A.AfterEvents && IsEmitted)
        erase(Unserved, A.For.Header);
      if (A.AnotherTurn)
        settleTurns(*A.AnotherTurn, IsEmitted);
    }
    FAM.invalidate(F, PreservedAnalyses::none());
    assert(!verifyFunction(F, &dbgs()) && "a variant has left a trace");
    MarkDone(Served);
    for (auto [Header, Stride] : Declined) {
      Loop *Nest = Loops().getLoopFor(Header);
      AddAll(Nest->getSubLoops(), Stride);
      // It has new code for a lesser stride, and so no remark is due.
      if (Stride > 1)
        Settled.push_back(Header);
    }
  }
  MarkDone(Settled);
}

void polly::optimizeVariants(Function &F, FunctionAnalysisManager &FAM,
                             Optimizer Optimize) {
  if (!isEligible(F))
    return;
  SmallVector<BasicBlock *, 8> Inner;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (!L->isOutermost() && isNest(*L) && !isDone(*L))
      Inner.push_back(L->getHeader());
  removeObstacles(F, FAM, Optimize, Inner);
  for (BasicBlock *Header : reverse(Inner))
    tryPrelude(Header, FAM, Optimize);
  optimizeSequences(F, FAM, Optimize);
}
