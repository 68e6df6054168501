//===- Domains.cpp - The instances in which each block runs ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Domains.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::polly;
using namespace llvm::PatternMatch;

static constexpr unsigned MaxDisjuncts = 12;

Reach DomainFinder::reachFromPredecessors(BasicBlock *BB) {
  if (Flow.isHeader(BB)) {
    Loop *L = Flow.loopOf(BB);
    Aff First = Ix.firstCounter(L);
    OpenLoops.emplace_back(L, equals(Flow.counter(L), First));
    Flow.Models[L] = &N.Loops.emplace_back(
        NestLoop{unsigned(N.Loops.size()), Flow.depth(L) - 1,
                 Flow.model(Flow.parentOf(L)), Ix.counterName(L), Set(), L});
    return {Flow.entry(L).Domain & (Flow.counter(L) >= First),
            Flow.entry(L).DependsOnData};
  }
  if (BasicBlock *Dominator = Flow.equivalentDominator(BB))
    return Flow.Blocks.at(Dominator);
  Reach Result{Set::empty()};
  for (BasicBlock *Predecessor : predecessors(BB)) {
    Result.Domain |= Flow.reach(Predecessor, BB)->Domain;
    Result.DependsOnData |= Flow.reach(Predecessor, BB)->DependsOnData;
  }
  Result.Domain = Result.Domain.coalesce();
  return Result;
}

std::optional<Refusal> DomainFinder::closeLoop(Loop *L, const Set &Leaves) {
  // An iteration begins unless an earlier one has left.
  Var Now = Flow.counter(L), Earlier = Now.copy(1);
  Set Begun = Flow.Blocks.at(L->getHeader()).Domain;
  Set Exits = Begun & Leaves;
  Set TooLate =
      (Exits.toCopy(1, [&](Var V) { return V == Now; }) & (Aff(Earlier) < Now))
          .projectOut([&](Var V) { return V == Earlier; });

  // The loop is assumed to end, as in i != n for a positive n.
  Set Endless = (Flow.entry(L).Domain - Exits.projectOut([&](Var V) {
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
    Restrict(Flow.Blocks, BB);
    for (BasicBlock *Successor : successors(BB))
      Restrict(Flow.Edges, ControlFlow::Edge(BB, Successor));
  }
  Flow.Leaving[L] = Leaves;
  erase_if(OpenLoops, [&](auto &Open) { return Open.first == L; });
  return std::nullopt;
}

std::optional<Refusal> DomainFinder::followSwitch(SwitchInst &Switch) {
  BasicBlock *BB = Switch.getParent();
  Reach Here = Flow.Blocks.at(BB);
  std::optional<Aff> Selector = Ix.signedAff(Switch.getCondition(), BB);
  if (!Selector)
    Flow.DataBranches.insert(BB);
  for (BasicBlock *Successor : successors(BB)) {
    if (!N.Root->contains(Successor)) {
      // The default of a switch whose cases cover all values.
      if (!isa<UnreachableInst>(Successor->getFirstNonPHIOrDbg()))
        return Refusal{Refusal::EarlyExit, &Switch};
      Flow.Edges[{BB, Successor}] = {Set::empty()};
      continue;
    }
    bool IsDefault = Successor == Switch.getDefaultDest();
    Set Listed = Set::empty();
    for (const auto &Case : Switch.cases())
      if (Selector && (Case.getCaseSuccessor() == Successor) != IsDefault)
        Listed |= equals(*Selector, Case.getCaseValue()->getSExtValue());
    Set Taken = IsDefault || !Selector ? ~Listed : Listed;
    Flow.Edges[{BB, Successor}] = {(Here.Domain & Taken).coalesce(),
                                   Here.DependsOnData || !Selector};
  }
  return std::nullopt;
}

std::optional<Refusal> DomainFinder::followBranch(BasicBlock *BB) {
  if (auto *Switch = dyn_cast<SwitchInst>(BB->getTerminator()))
    return followSwitch(*Switch);
  auto *Branch = cast<BranchInst>(BB->getTerminator());
  if (Branch->isUnconditional() ||
      Branch->getSuccessor(0) == Branch->getSuccessor(1)) {
    Flow.Edges[{BB, Branch->getSuccessor(0)}] = Flow.Blocks.at(BB);
    return std::nullopt;
  }

  Loop *L = Flow.loopOf(BB);
  if (L->isLoopExiting(BB) && BB != getExiting(*L)) {
    bool StaysIf = L->contains(Branch->getSuccessor(0));
    if (!Ix.assumeOutcome(Branch->getCondition(), StaysIf, BB))
      return Refusal{Refusal::EarlyExit, Branch};
    Flow.Checks.push_back(Branch);
    Flow.Edges[{BB, Branch->getSuccessor(!StaysIf)}] = Flow.Blocks.at(BB);
    Flow.Edges[{BB, Branch->getSuccessor(StaysIf)}] = {Set::empty()};
    return std::nullopt;
  }
  Indices::Condition Test = Ix.condition(Branch->getCondition(), BB);
  Set Taken[] = {Test.MayHold, Test.MayFail};
  if (!Test.IsExact)
    Flow.DataBranches.insert(BB);
  if (BB == getExiting(*L)) {
    if (!Test.IsExact)
      return Refusal{Refusal::NonAffineBound, Branch};
    if (auto R = closeLoop(L, Taken[L->contains(Branch->getSuccessor(0))]))
      return R;
  }
  Reach Here = Flow.Blocks.at(BB);
  for (unsigned I : {0, 1}) {
    BasicBlock *Successor = Branch->getSuccessor(I);
    Reach Out = L->contains(Successor)
                    ? Reach{(Here.Domain & Taken[I]).coalesce(),
                            Here.DependsOnData || !Test.IsExact}
                    : Flow.entry(L);
    Flow.Edges[{BB, Successor}] = Out;
  }
  return std::nullopt;
}

/// Takes in what is known of small arguments, such as the width of a filter.
void DomainFinder::assumeKnownRanges() {
  constexpr unsigned MaxBits = 16;
  for (auto [Index, P] : enumerate(N.Parameters)) {
    if (P.Integer && P.Integer->K == Expr::LiveIn &&
        match(P.Integer->Source,
              m_Intrinsic<Intrinsic::smax>(m_Value(), m_Zero())))
      N.Assumed.Context &= Var::param(Index) >= 0;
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
std::optional<Refusal> DomainFinder::assumeCountersFit() {
  constexpr auto Limit = int64_t(MaxCounter);
  Set &Context = N.Assumed.Context;
  for (Loop *L : N.Root->getLoopsInPreorder()) {
    Set All = (Flow.Blocks.at(L->getHeader()).Domain & Context).coalesce();
    for (int Sign : {-1, 1}) {
      Aff End = All.maximum(Aff(Flow.counter(L)) * Sign, isCounter);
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
void DomainFinder::assumeLoopsRepeat() {
  Set &Context = N.Assumed.Context;
  for (Loop *L : N.Root->getLoopsInPreorder()) {
    Set Repeats = Flow.reach(L->getLoopLatch(), L->getHeader())->Domain;
    Set Entered = Flow.entry(L).Domain.projectOut(isCounter);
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

std::optional<Refusal> DomainFinder::run() {
  N.Assumed.Context = Set::universe();
  Flow.Edges[{N.Root->getLoopPredecessor(), N.Root->getHeader()}] = {
      Set::universe()};
  auto CertainNow = [&](BasicBlock *BB) {
    const Reach &Here = Flow.Blocks.at(BB);
    Set Result = Here.DependsOnData ? Set::empty() : Here.Domain;
    for (const auto &Open : OpenLoops)
      Result &= Open.second;
    return Result;
  };
  for (BasicBlock *BB : Flow.Order) {
    Flow.RangesAhead[BB] = Ix.ranges().size();
    Reach Here = reachFromPredecessors(BB);
    if (Here.Domain.numDisjuncts() > MaxDisjuncts)
      return Refusal{Refusal::TooComplex, BB->getTerminator()};
    Flow.Blocks[BB] = Here;
    Set Before = CertainNow(BB);
    if (std::optional<Refusal> R = followBranch(BB))
      return R;
    if (BB == Flow.loopOf(BB)->getLoopLatch() &&
        !Ix.confirmInductions(Flow.loopOf(BB)))
      return Refusal{Refusal::TooComplex, BB->getTerminator()};
    Flow.Certain[BB] = {Before, CertainNow(BB)};
  }

  assumeKnownRanges();
  assumeLoopsRepeat();
  if (std::optional<Refusal> R = assumeCountersFit())
    return R;
  auto Narrow = [&](Reach &R) {
    R.Domain = (R.Domain & N.Assumed.Context).coalesce();
  };
  // In order, so that the budget is spent in the same way on every run.
  Narrow(Flow.Edges[{N.Root->getLoopPredecessor(), N.Root->getHeader()}]);
  for (BasicBlock *BB : Flow.Order) {
    Narrow(Flow.Blocks[BB]);
    for (BasicBlock *Successor : successors(BB))
      Narrow(Flow.Edges[{BB, Successor}]);
  }
  for (Loop *L : N.Root->getLoopsInPreorder())
    Flow.Models[L]->Iterations = Flow.Blocks.at(L->getLoopLatch()).Domain;
  return std::nullopt;
}
