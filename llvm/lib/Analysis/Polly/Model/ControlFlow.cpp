//===- ControlFlow.cpp - When each block of a nest runs -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ControlFlow.h"
#include "Indices.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::polly;

static constexpr unsigned MaxDisjuncts = 12;

Loop *ControlFlow::outermostWithout(Loop *Inner, const Loop *Outer) const {
  Loop *Result = nullptr;
  for (Loop *L = Inner; L && !(Outer && L->contains(Outer)); L = parentOf(L))
    Result = L;
  return Result;
}

/// Sorts the body topologically, keeping each inner loop together. Fails on a
/// cycle that is no loop.
bool ControlFlow::orderLoop(Loop *L) {
  SmallVector<BasicBlock *, 16> Finished;
  DenseMap<BasicBlock *, bool> IsFinished;
  auto Visit = [&](auto &Self, BasicBlock *BB) -> bool {
    auto [It, IsNew] = IsFinished.try_emplace(BB, false);
    if (!IsNew)
      return It->second;
    SmallVector<BasicBlock *, 2> Next(successors(BB));
    if (loopOf(BB) != L)
      Next = {getExit(*loopOf(BB))};
    for (BasicBlock *Successor : reverse(Next))
      if (L->contains(Successor) && Successor != L->getHeader() &&
          !Self(Self, Successor))
        return false;
    Finished.push_back(BB);
    return IsFinished[BB] = true;
  };
  if (!Visit(Visit, L->getHeader()) ||
      !Facts.DT.dominates(getExiting(*L), L->getLoopLatch()) ||
      loopOf(getExiting(*L)) != L || loopOf(L->getLoopLatch()) != L)
    return false;
  for (BasicBlock *BB : reverse(Finished))
    if (loopOf(BB) == L)
      Order.push_back(BB);
    else if (!orderLoop(loopOf(BB)))
      return false;
  return true;
}

std::optional<Refusal> ControlFlow::orderBlocks() {
  if (!orderLoop(N.Root))
    return Refusal{Refusal::IrregularLoop};
  Position Next = 0;
  for (BasicBlock *BB : Order) {
    if (any_of(predecessors(BB), [&](BasicBlock *Predecessor) {
          return !Facts.DT.isReachableFromEntry(Predecessor);
        }))
      return Refusal{Refusal::IrregularLoop, BB->getTerminator()};
    for (Instruction &I : *BB)
      Positions[&I] = Next += Gap;
  }
  return std::nullopt;
}

const Reach *ControlFlow::reach(const BasicBlock *BB) const {
  auto It = Blocks.find(BB);
  return It == Blocks.end() ? nullptr : &It->second;
}

const Reach *ControlFlow::reach(const BasicBlock *From,
                                const BasicBlock *To) const {
  auto It = Edges.find({From, To});
  return It == Edges.end() ? nullptr : &It->second;
}

Set ControlFlow::lastIteration(const Loop *L) const {
  return reach(getExiting(*L))->Domain & Leaving.lookup(L);
}

Set ControlFlow::certain(const BasicBlock *BB, bool AfterItsBranch) const {
  const auto &[Before, After] = Certain.at(BB);
  return AfterItsBranch ? After : Before;
}

BasicBlock *ControlFlow::equivalentDominator(const BasicBlock *BB) const {
  if (isHeader(BB))
    return nullptr;
  BasicBlock *Dominator = Facts.DT.getNode(BB)->getIDom()->getBlock();
  while (loopOf(Dominator) != loopOf(BB))
    Dominator = loopOf(Dominator)->getLoopPredecessor();
  // The paths that matter stay within one iteration.
  const Loop *L = loopOf(BB);
  SmallVector<const BasicBlock *, 8> Work{Dominator};
  SmallPtrSet<const BasicBlock *, 16> Seen{BB, Dominator};
  while (!Work.empty())
    for (const BasicBlock *Successor : successors(Work.pop_back_val())) {
      if (!N.Root->contains(Successor) && Successor != getExit(*L))
        continue;
      if (Successor == L->getHeader() || !L->contains(Successor))
        return nullptr;
      if (Seen.insert(Successor).second)
        Work.push_back(Successor);
    }
  return Dominator;
}

Reach ControlFlow::reachFromPredecessors(BasicBlock *BB, Indices &Ix) {
  if (isHeader(BB)) {
    Loop *L = loopOf(BB);
    Aff First = Ix.firstCounter(L);
    OpenLoops.emplace_back(L, equals(counter(L), First));
    Models[L] = &N.Loops.emplace_back(NestLoop{unsigned(N.Loops.size()),
                                               depth(L) - 1, model(parentOf(L)),
                                               Ix.counterName(L), Set(), L});
    return {entry(L).Domain & (counter(L) >= First), entry(L).DependsOnData};
  }
  if (BasicBlock *Dominator = equivalentDominator(BB))
    return Blocks.at(Dominator);
  Reach Result{Set::empty()};
  for (BasicBlock *Predecessor : predecessors(BB)) {
    Result.Domain |= reach(Predecessor, BB)->Domain;
    Result.DependsOnData |= reach(Predecessor, BB)->DependsOnData;
  }
  Result.Domain = Result.Domain.coalesce();
  return Result;
}

std::optional<Refusal> ControlFlow::closeLoop(Loop *L, const Set &Leaves) {
  // An iteration begins unless an earlier one has left.
  Var Now = counter(L), Earlier = Now.copy(1);
  Set Begun = Blocks.at(L->getHeader()).Domain;
  Set Exits = Begun & Leaves;
  Set TooLate =
      (Exits.toCopy(1, [&](Var V) { return V == Now; }) & (Aff(Earlier) < Now))
          .projectOut([&](Var V) { return V == Earlier; });

  // The loop is assumed to end, as in i != n for a positive n.
  Set Endless = (entry(L).Domain - Exits.projectOut([&](Var V) {
                  return V == Now;
                })).projectOut(isCounter);
  if (!Endless.isEmpty())
    N.Assumed.Context = (N.Assumed.Context - Endless).coalesce();
  Set Iterations = ((Begun & N.Assumed.Context) - TooLate).coalesce();

  const Instruction *Test = getExiting(*L)->getTerminator();
  if (N.Assumed.Context.isEmpty() || !Iterations.bounds(Now))
    return Refusal{Refusal::NonAffineBound, Test};
  if (Iterations.numDisjuncts() > MaxDisjuncts)
    return Refusal{Refusal::TooComplex, Test};

  for (BasicBlock *BB : L->blocks()) {
    auto Restrict = [&](auto &Map, auto Key) {
      if (auto It = Map.find(Key); It != Map.end())
        It->second.Domain = (It->second.Domain & Iterations).coalesce();
    };
    Restrict(Blocks, BB);
    for (BasicBlock *Successor : successors(BB))
      Restrict(Edges, Edge(BB, Successor));
  }
  Leaving[L] = Leaves;
  erase_if(OpenLoops, [&](auto &Open) { return Open.first == L; });
  return std::nullopt;
}

std::optional<Refusal> ControlFlow::followSwitch(SwitchInst &Switch,
                                                 Indices &Ix) {
  BasicBlock *BB = Switch.getParent();
  Reach Here = Blocks.at(BB);
  std::optional<Aff> Selector = Ix.signedAff(Switch.getCondition(), BB);
  if (!Selector)
    DataBranches.insert(BB);
  for (BasicBlock *Successor : successors(BB)) {
    if (!N.Root->contains(Successor))
      return Refusal{Refusal::EarlyExit, &Switch};
    bool IsDefault = Successor == Switch.getDefaultDest();
    Set Listed = Set::empty();
    for (const auto &Case : Switch.cases())
      if (Selector && (Case.getCaseSuccessor() == Successor) != IsDefault)
        Listed |= equals(*Selector, Case.getCaseValue()->getSExtValue());
    Set Taken = IsDefault || !Selector ? ~Listed : Listed;
    Edges[{BB, Successor}] = {(Here.Domain & Taken).coalesce(),
                              Here.DependsOnData || !Selector};
  }
  return std::nullopt;
}

std::optional<Refusal> ControlFlow::followBranch(BasicBlock *BB, Indices &Ix) {
  if (auto *Switch = dyn_cast<SwitchInst>(BB->getTerminator()))
    return followSwitch(*Switch, Ix);
  auto *Branch = cast<BranchInst>(BB->getTerminator());
  if (Branch->isUnconditional() ||
      Branch->getSuccessor(0) == Branch->getSuccessor(1)) {
    Edges[{BB, Branch->getSuccessor(0)}] = Blocks.at(BB);
    return std::nullopt;
  }

  Loop *L = loopOf(BB);
  if (L->isLoopExiting(BB) && BB != getExiting(*L)) {
    bool StaysIf = L->contains(Branch->getSuccessor(0));
    if (!Ix.assumeOutcome(Branch->getCondition(), StaysIf, BB))
      return Refusal{Refusal::EarlyExit, Branch};
    Checks.push_back(Branch);
    Edges[{BB, Branch->getSuccessor(!StaysIf)}] = Blocks.at(BB);
    Edges[{BB, Branch->getSuccessor(StaysIf)}] = {Set::empty()};
    return std::nullopt;
  }
  Indices::Condition Test = Ix.condition(Branch->getCondition(), BB);
  Set Taken[] = {Test.MayHold, Test.MayFail};
  if (!Test.IsExact)
    DataBranches.insert(BB);
  if (BB == getExiting(*L)) {
    if (!Test.IsExact)
      return Refusal{Refusal::NonAffineBound, Branch};
    if (auto R = closeLoop(L, Taken[L->contains(Branch->getSuccessor(0))]))
      return R;
  }
  Reach Here = Blocks.at(BB);
  for (unsigned I : {0, 1}) {
    BasicBlock *Successor = Branch->getSuccessor(I);
    Reach Out = L->contains(Successor)
                    ? Reach{(Here.Domain & Taken[I]).coalesce(),
                            Here.DependsOnData || !Test.IsExact}
                    : entry(L);
    Edges[{BB, Successor}] = Out;
  }
  return std::nullopt;
}

/// Takes in what is known of small arguments, such as the width of a filter.
void ControlFlow::assumeKnownRanges() {
  constexpr unsigned MaxBits = 16;
  for (auto [Index, P] : enumerate(N.Parameters)) {
    auto *Passed =
        P.Integer ? dyn_cast_or_null<Argument>(P.Integer->Source) : nullptr;
    std::optional<ConstantRange> Range =
        Passed ? Passed->getRange() : std::nullopt;
    if (Range && Range->getMinSignedBits() <= MaxBits)
      N.Assumed.Context &=
          (Var::param(Index) >= Range->getSignedMin().getSExtValue()) &
          (Var::param(Index) <= Range->getSignedMax().getSExtValue());
  }
}

/// The limit on parameters suffices, unless a bound has a large factor.
std::optional<Refusal> ControlFlow::assumeCountersFit() {
  constexpr auto Limit = int64_t(MaxCounter);
  Set &Context = N.Assumed.Context;
  for (Loop *L : N.Root->getLoopsInPreorder()) {
    Set All = (Blocks.at(L->getHeader()).Domain & Context).coalesce();
    for (int Sign : {-1, 1}) {
      Aff End = All.maximum(Aff(counter(L)) * Sign, isCounter);
      double Magnitude = End.magnitude(MaxParameter);
      if (Magnitude <= MaxCounter)
        continue;
      Context = (Context - (End > Limit)).coalesce();
      if (Magnitude > 0x1p56 || Context.isEmpty())
        return Refusal{Refusal::TooComplex, L->getHeader()->getTerminator()};
    }
  }
  return std::nullopt;
}

/// Assumes that a loop repeats wherever one parameter decides that. It costs
/// nothing worth having, and removes the special cases for empty loops.
void ControlFlow::assumeLoopsRepeat() {
  Set &Context = N.Assumed.Context;
  for (Loop *L : N.Root->getLoopsInPreorder()) {
    Set Repeats = reach(L->getLoopLatch(), L->getHeader())->Domain;
    Set Entered = entry(L).Domain.projectOut(isCounter);
    auto Constraints =
        Repeats.projectOut(isCounter).gist(Entered).hull().constraints();
    if (!Constraints)
      continue;
    for (const Linear &C : *Constraints)
      if (C.Coefficients.size() == 1 && C.Coefficients.begin()->second > 0)
        if (Set Narrower = Context & (Aff(C) >= 0); !Narrower.isEmpty())
          Context = Narrower;
  }
  Context = Context.coalesce();
}

std::optional<Refusal> ControlFlow::findDomains(Indices &Ix) {
  N.Assumed.Context = Set::universe();
  Edges[{N.Root->getLoopPredecessor(), N.Root->getHeader()}] = {
      Set::universe()};
  auto CertainNow = [&](BasicBlock *BB) {
    const Reach &Here = Blocks.at(BB);
    Set Result = Here.DependsOnData ? Set::empty() : Here.Domain;
    for (const auto &Open : OpenLoops)
      Result &= Open.second;
    return Result;
  };
  for (BasicBlock *BB : Order) {
    RangesAhead[BB] = Ix.ranges().size();
    Reach Here = reachFromPredecessors(BB, Ix);
    if (Here.Domain.numDisjuncts() > MaxDisjuncts)
      return Refusal{Refusal::TooComplex, BB->getTerminator()};
    Blocks[BB] = Here;
    Set Before = CertainNow(BB);
    if (std::optional<Refusal> R = followBranch(BB, Ix))
      return R;
    if (BB == loopOf(BB)->getLoopLatch() && !Ix.confirmInductions(loopOf(BB)))
      return Refusal{Refusal::TooComplex, BB->getTerminator()};
    Certain[BB] = {Before, CertainNow(BB)};
  }

  assumeKnownRanges();
  assumeLoopsRepeat();
  if (std::optional<Refusal> R = assumeCountersFit())
    return R;
  auto Narrow = [&](Reach &R) {
    R.Domain = (R.Domain & N.Assumed.Context).coalesce();
  };
  // In order, so that the budget is spent in the same way on every run.
  Narrow(Edges[{N.Root->getLoopPredecessor(), N.Root->getHeader()}]);
  for (BasicBlock *BB : Order) {
    Narrow(Blocks[BB]);
    for (BasicBlock *Successor : successors(BB))
      Narrow(Edges[{BB, Successor}]);
  }
  for (Loop *L : N.Root->getLoopsInPreorder())
    Models[L]->Iterations = Blocks.at(L->getLoopLatch()).Domain;
  return std::nullopt;
}
