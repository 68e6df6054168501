//===- Loops.cpp - The loops and tiles of a program -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Polly/Ast/Size.h"
#include "llvm/Transforms/Polly/Ast/TileLoops.h"
#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

/// In operations, each counted once for every row and vector.
static constexpr uint64_t MaxSize = 2400;

AstNode Lowering::block(std::vector<AstNode> Children) {
  erase_if(Children, [](const AstNode &Child) { return Child.isEmpty(); });
  if (Children.size() == 1)
    return std::move(Children[0]);
  AstNode Node;
  Node.Children = std::move(Children);
  return Node;
}

AstNode Lowering::when(Formula Condition, AstNode Then) {
  if (Condition.isConstant(1) || Then.isEmpty())
    return Then;
  AstNode Node;
  Node.K = AstNode::If;
  Node.Arguments = {std::move(Condition)};
  Node.Children.push_back(std::move(Then));
  return Node;
}

Var Lowering::newTime(const State &Here) const {
  return {Var::Time, uint16_t(NumBlockTimes + Here.NumLoops)};
}

/// The bounds that the convex set \p Values puts on \p Time.
std::optional<FormulaInterval> Lowering::boundsOf(const Set &Values, Var Time,
                                                  const Set &Context) {
  auto Constraints = Values.gist(Context).constraints();
  if (!Constraints)
    Constraints = Values.constraints();
  if (!Constraints)
    return std::nullopt;
  std::optional<Formula> Ends[2];
  for (Linear C : *Constraints) {
    int64_t Coefficient = C[Time];
    if (!Coefficient)
      continue;
    C.Coefficients.erase(Time);
    bool IsUpper = Coefficient < 0;
    if (!IsUpper) {
      // a*t + r >= 0 gives t >= floor((a - 1 - r) / a).
      for (auto &Term : C.Coefficients)
        Term.second *= -1;
      C.Constant = Coefficient - 1 - C.Constant;
    }
    Formula End(Formula::FloorDivide, {Formula(C), std::abs(Coefficient)});
    Ends[IsUpper] = Ends[IsUpper]
                        ? Formula(IsUpper ? Formula::Min : Formula::Max,
                                  {*Ends[IsUpper], End})
                        : End;
  }
  if (!Ends[0] || !Ends[1])
    return std::nullopt;
  return FormulaInterval{*Ends[0], *Ends[1]};
}

/// Loops over the values of \p Time for which there are instances, and perhaps
/// over some between them.
AstNode Lowering::scan(Var Time, State Here, Body Inside,
                       function_ref<void(AstNode &)> Decorate) {
  if (Failed |= Size > MaxSize; Failed)
    return {};
  auto IsTime = [&](Var V) { return V == Time; };
  Set Exact = Set::empty();
  for (const auto &[Id, Instances] : Here.Instances)
    Exact |= Instances.projectOut(isInstanceVariable);
  Exact = (Exact & Here.Context).coalesce();
  Set Values = Set::empty();
  for (const Set &Part : Exact.disjuncts())
    if (!Part.isEmpty())
      Values |= Part.hull();
  SmallVector<Set, 2> Parts = Values.coalesce().disjuncts();
  if (Parts.empty())
    return {};

  Set Entered = Exact.projectOut(IsTime).coalesce();
  bool IsExact = Entered.numDisjuncts() == 1;
  // If the parts differ only in when they apply, one test serves for all.
  if (!IsExact && Parts.size() > 1 &&
      (Values.hull() & Entered).isSubsetOf(Exact)) {
    IsExact = true;
    Parts = {Values.hull()};
    for (Set &Instances : make_second_range(Here.Instances))
      if ((Instances.hull() & Entered).isSubsetOf(Instances))
        Instances = Instances.hull();
  }
  if (!IsExact)
    Entered = Entered.hull();
  Formula Test(Entered.gist(Here.Context));
  Here.Context &= Entered.numDisjuncts() > 1 ? Entered.hull() : Entered;

  std::optional<FormulaInterval> Range;
  for (const Set &Part : Parts) {
    std::optional<FormulaInterval> Own = boundsOf(Part, Time, Here.Context);
    if (!Own) {
      Failed = true;
      return {};
    }
    if (Parts.size() > 1) {
      Formula Applies(Part.projectOut(IsTime).hull().gist(Here.Context));
      constexpr auto Far = int64_t(4 * MaxCounter);
      Own = {Formula(Formula::Select, {Applies, Own->Min, Far}),
             Formula(Formula::Select, {Applies, Own->Max, -Far})};
    }
    Range = Range
                ? FormulaInterval{Formula(Formula::Min, {Range->Min, Own->Min}),
                                  Formula(Formula::Max, {Range->Max, Own->Max})}
                : Own;
  }
  // Each end is a bound of a part that applies, though not always a point of
  // it.
  if (Parts.size() == 1)
    Here.Context &= Parts[0];
  else
    for (const Linear &C :
         Values.hull().constraints().value_or(SmallVector<Linear, 8>()))
      if (C[Time]) {
        Set Half = Aff(C) >= 0;
        Here.Context &= Half;
        Linear Rest = C;
        Rest.Coefficients.erase(Time);
        int64_t Coefficient = C[Time];
        Aff End = Coefficient < 0 ? Aff(Rest).floorDiv(-Coefficient)
                                  : -Aff(Rest).floorDiv(Coefficient);
        Formula &Bound = Coefficient < 0 ? Range->Max : Range->Min;
        Bound = Formula(Coefficient < 0 ? Formula::Min : Formula::Max,
                        {Bound, Formula(End)});
      }

  ++Here.NumLoops;
  AstNode Node;
  Node.K = AstNode::For;
  Node.Bound = Time;
  Node.Arguments = {Range->Min, Range->Max};
  Node.IsEntered = IsExact && Parts.size() == 1;
  Node.Children.push_back(Inside(Here));
  if (Node.Children[0].isEmpty())
    return {};
  Decorate(Node);
  Size += 10;
  return when(std::move(Test), std::move(Node));
}

/// Parts \p Values into two stretches of \p Time, the earlier first, if it has
/// that form. One loop over both would have to step through the gap.
static SmallVector<Set, 2> findStretches(const Set &Values, Var Time) {
  SmallVector<Set, 2> Parts = Values.coalesce().disjuncts();
  auto IsTime = [&](Var V) { return V == Time; };
  for (unsigned Turn = 0; Parts.size() == 2 && Turn < 2; ++Turn) {
    Set Rest = Parts[1] - Parts[0];
    if ((Parts[0] & Rest.toCopy(1, IsTime) & (Aff(Time.copy(1)) <= Time))
            .isEmpty())
      return {Parts[0], Rest.coalesce()};
    std::swap(Parts[0], Parts[1]);
  }
  return {};
}

/// Makes \p For visit only the multiples of a scalable width.
void Lowering::stepByWidth(AstNode &For, const Axis &Scan) {
  For.IsEntered = false;
  Formula Width(Scan.width());
  Formula Below(Formula::Subtract, {For.Arguments[0], 1});
  For.Arguments = {
      Formula(Formula::Add, {Formula(Formula::FloorDivide, {Below, Width}), 1}),
      Formula(Formula::FloorDivide, {For.Arguments[1], Width})};
  AstNode Origin;
  Origin.K = AstNode::Let;
  Origin.Bound = std::exchange(For.Bound, newTemporary());
  Origin.Arguments = {Formula(Formula::Multiply, {For.Bound, Width})};
  For.Children[0] = block({std::move(Origin), std::move(For.Children[0])});
}

/// In a loop that is marked parallel, LLVM groups strided accesses without
/// regard to the dependences within one iteration.
static bool mayInterleaveWrongly(const Survey &Info, const PlanNode &Loop) {
  auto IsStrided = [&](const Statement *S, const Access *A) {
    std::optional<unsigned> Depth = Loop.Scan[*S].Depth;
    return Depth && !A->Target->isVariable() &&
           std::abs(Info[A].step(*Depth).value_or(INT64_MAX)) > Info[A].Bytes;
  };
  return any_of(Info.Deps, [&](const Dependence &D) {
    return D.SourceAccess == D.Source->Write && Loop.contains(D.Source) &&
           Loop.contains(D.Target) &&
           (IsStrided(D.Source, D.SourceAccess) ||
            IsStrided(D.Target, D.TargetAccess));
  });
}

/// The loops that are likely to be long around the busiest part of \p Node.
static int countLongLoops(const Survey &Info, const PlanNode &Node) {
  const Statement *S = Info.busiest(Node.Statements)[0];
  return count_if(S->Loops, [&](const NestLoop *L) {
    return !Info.isTiny(L) && !Info[L].IsWindow &&
           !(Info[S].Pinned & bit(L->Depth));
  });
}

AstNode Lowering::lowerLoop(const PlanNode &Node, const State &Here) {
  const Axis &Scan = Node.Scan;
  Var Time = Scan.Size > 1 ? Scan.Time : newTime(Here);
  const Statement &First = *Node.Statements[0];
  bool IsTiny = Scan.Size == 1 && Info.isTiny(First.Loops[*Scan[First].Depth]);
  bool IsInnermost = Info.isUnrolled(Node.Children[0]);

  // A loop that runs far less often than the busiest is not worth much code.
  unsigned Shallower =
      std::max(countLongLoops(Info, Root) - countLongLoops(Info, Node), 0);
  bool IsListed = Here.Passing && Node.scansCounter(Here.Passing->Depth);

  // Statements that never run in the same pass, such as those of even and odd
  // time steps, get an innermost loop each, with no test inside.
  SmallVector<std::pair<Set, State>, 2> Cases;
  for (const auto &[Id, Instances] : Here.Instances) {
    const Statement &S = Info.N.Statements[Id];
    Set When = IsInnermost && Here.Instances.size() > 1
                   ? Instances.projectOut(isInstanceVariable)
                   : Set::universe();
    State Own = Here;
    if (Here.NumStageLoops && !Node.Threads)
      --Own.NumStageLoops;
    if (IsListed)
      Own.Passing.reset();
    Own.IsInLongLoop = Here.Tile && !IsTiny && !IsListed &&
                       !Info[S.Loops[*Scan[S].Depth]].IsWindow;
    Own.Instances = {
        {Id,
         Instances & (Scan.Size > 1 ? Scan.block(S)
                                    : equals(Aff(Scan[S].Position), Time))}};
    erase_if(Cases, [&](std::pair<Set, State> &Case) {
      if ((Case.first & When).isEmpty())
        return false;
      When = (When | Case.first).coalesce();
      Own.Instances.merge(Case.second.Instances);
      return true;
    });
    Cases.emplace_back(When, std::move(Own));
  }

  if (IsInnermost && Here.IsBorder && !IsListed && Here.Instances.size() == 1) {
    auto [When, Whole] = Cases[0];
    const auto &[Id, Instances] = *Whole.Instances.begin();
    SmallVector<Set, 2> Stretches = findStretches(
        Instances.projectOut(isInstanceVariable) & Here.Context, Time);
    if (!Stretches.empty())
      Cases.clear();
    for (const Set &Stretch : Stretches)
      Cases.emplace_back(When, Whole).second.Instances[Id] =
          (Instances & Stretch).coalesce();
  }

  std::vector<AstNode> Steps, Loops;
  // Iterations that reuse a buffer are no longer independent.
  size_t NumBuffers = Out.Buffers.size();
  auto ReusesBuffer = [&] {
    return any_of(drop_begin(Out.Buffers, NumBuffers),
                  [](const Buffer &B) { return !B.Extents.empty(); });
  };
  Frames.push_back({&Here, &Steps});
  for (const auto &[When, Case] : Cases)
    Loops.push_back(scan(
        Time, Case,
        [&](const State &Inner) { return lower(Node.Children[0], Inner); },
        [&](AstNode &For) {
          if (Scan.SizePerScale)
            stepByWidth(For, Scan);
          if (Node.Threads || Here.NumStageLoops) {
            For.Threads = *Here.Shared->Threads;
            For.Role = Node.Threads             ? AstNode::Shared
                       : Here.NumStageLoops > 1 ? AstNode::OuterStage
                                                : AstNode::Stage;
          }
          bool HasLanes = Here.Tile && Here.Tile->Lanes.Size > 1;
          bool IsCold = Here.IsBorder || Here.Partial;
          For.IsRare = Here.IsBorder;
          For.IsParallel = IsInnermost &&
                           Verified.ParallelLoops.contains(&Node) &&
                           !ReusesBuffer() && !mayInterleaveWrongly(Info, Node);
          if (IsTiny && !IsCold)
            For.Treatment = AstNode::AsTheyLike;
          else if (!IsInnermost || (IsCold && (HasLanes || !Here.Tile)) ||
                   Shallower > 1)
            For.Treatment = AstNode::LeaveAlone;
          else if (HasLanes)
            For.Treatment =
                !Shallower && Node.Statements.size() == 1 &&
                        Info[Node.Statements[0]].Nodes.size() < 12 &&
                        Node.Children[0].K == PlanNode::Leaf &&
                        hasShortBody(For, Here.Tile->Rows.Size *
                                              Here.Tile->Lanes.Size /
                                              Here.Tile->LanesPerVector)
                    ? AstNode::Unroll
                    : AstNode::LeaveAlone;
          else if (Here.Tile || Here.IsRest || Shallower)
            For.Treatment = AstNode::VectorizeOnly;
          else if (For.IsParallel)
            For.Treatment = AstNode::InterleaveLittle;
          if (IsListed) {
            followList(For, *Here.Passing);
            For.IsEntered = false;
          }
        }));
  Frames.pop_back();
  append_range(Steps, Loops);
  return block(std::move(Steps));
}

/// The test that picks the tiles which \p Node stands in for, if it is not
/// convex. It is made once, or else each loop within would choose its bounds.
static const Set *findTestOfRest(const PlanNode &Node) {
  if (!Node.Remainder || Node.Filters.size() != Node.Statements.size())
    return nullptr;
  const Set &First = Node.Filters.begin()->second;
  bool IsCommon = all_of(make_second_range(Node.Filters), [&](const Set &Own) {
    return Own.get() == First.get();
  });
  return IsCommon && First.numDisjuncts() > 1 &&
                 !First.involves(isInstanceVariable)
             ? &First
             : nullptr;
}

AstNode Lowering::lower(const PlanNode &Node, State Here) {
  const Set *Common = findTestOfRest(Node);
  Failed |= Size > MaxSize || IslContext::hasFailed();
  for (auto It = Here.Instances.begin(); It != Here.Instances.end();) {
    bool Enters = Node.contains(&Info.N.Statements[It->first]);
    if (auto Filter = Node.Filters.find(It->first);
        Enters && Filter != Node.Filters.end()) {
      Set Passing = (It->second & Filter->second).coalesce();
      Enters = !(Passing & Here.Context).isEmpty();
      if (!Common)
        It->second = Passing;
    }
    It = Enters ? std::next(It) : Here.Instances.erase(It);
  }
  if (Failed || Here.Instances.empty())
    return {};
  Here.IsBorder |= Node.BorderWidth.value_or(0) > 0;
  Here.IsRest |= Node.Remainder.has_value();

  // Each test encloses the later ones.
  auto TestFrom = [&](auto &Self, unsigned Index) -> AstNode {
    if (Index == Node.NumTests + Node.Listed.has_value())
      return lowerTested(Node, std::move(Here));
    std::vector<AstNode> Steps;
    Var Passes = Index < Node.NumTests ? test(Here, Steps)
                                       : makeList(*Node.Listed, Here, Steps);
    ++Here.Settled;
    Steps.push_back(when(Passes, Self(Self, Index + 1)));
    return block(std::move(Steps));
  };
  Formula Applies = Common ? Formula(Common->gist(Here.Context)) : 1;
  return when(std::move(Applies), TestFrom(TestFrom, 0));
}

AstNode Lowering::lowerTested(const PlanNode &Node, State Here) {
  std::vector<AstNode> Steps, After;
  for (const Array *Scalar : Node.Private)
    providePrivate(Scalar, Node, Here, Steps);
  std::vector<AstNode> WriteBacks;
  for (const Cache &C : Node.Caches)
    provideCache(C, Here, Steps, WriteBacks);
  for (const Access *Held : Node.Held)
    hold(Held, Here, Steps, After);
  append_range(After, WriteBacks);
  switch (Node.K) {
  case PlanNode::Leaf: {
    const Statement *S = Node.Statements[0];
    Steps.push_back(
        assign({S, S->Stored, remainingTests(S, Here), S->Write, {}},
               Here.Instances.at(S->Id), Here));
    break;
  }
  case PlanNode::Sequence:
    for (const PlanNode &Child : Node.Children)
      Steps.push_back(lower(Child, Here));
    break;
  case PlanNode::Loop:
    Steps.push_back(Node.Threads ? lowerFork(Node, Here)
                                 : lowerLoop(Node, Here));
    break;
  case PlanNode::Choice:
    Steps.push_back(lowerChoice(Node, Here));
    break;
  case PlanNode::Tile:
    Steps.push_back(Node.Stagger ? lowerFront(Node, Here)
                                 : lowerTile(Node, Here));
    break;
  }
  append_range(Steps, After);
  return block(std::move(Steps));
}

/// Whether no formula can overflow. A variable is at most a counter, skewed.
static bool isSafe(const AstNode &Node) {
  auto Fits = [](const Formula &F) {
    return !F.involves(isCounter) && F.magnitude(16 * MaxCounter) < 0x1p62;
  };
  if (const Assignment *A = Node.Write.get())
    return Fits(A->Mask) && all_of(A->Target.Subscripts, Fits) &&
           all_of(make_second_range(A->Formulas), Fits) &&
           all_of(make_second_range(A->Reads),
                  [&](const Cell &C) { return all_of(C.Subscripts, Fits); });
  return all_of(Node.Arguments, Fits) && all_of(Node.Children, isSafe);
}

bool Lowering::run() {
  State All;
  All.Context = Info.N.Assumed.Context;
  if (All.Context.numDisjuncts() > 1)
    All.Context = All.Context.hull();
  if (Aff VScale = Var::vscale(); Info.Target.VScale)
    All.Context &= (VScale >= 1) & (VScale <= Info.Target.MaxVScale);
  Root.walk([&](const PlanNode &Node) {
    if (Node.Scan.Scale == Var::stripWidth())
      Out.StripWidth = Node.Scan.Size;
  });
  if (Aff Width = Var::stripWidth(); Out.StripWidth)
    All.Context &= (Width >= 1) & (Width <= Out.StripWidth);
  Known = All.Context;
  for (const Statement &S : Info.N.Statements)
    All.Instances[S.Id] = S.Domain;
  Out.Body = lower(Root, All);
  return !Failed && Size <= MaxSize && isSafe(Out.Body);
}

OrRefusal<std::unique_ptr<Ast>> polly::buildAst(const Survey &Info,
                                                const Plan &Chosen,
                                                const Verdict &Verified) {
  auto Result = std::make_unique<Ast>();
  Result->Checks = buildGuard(Info, Chosen.AtLeast);
  if (!Lowering(Info, Chosen.Root, Verified, *Result).run() ||
      (Result->usesHeap() && !Info.Opts.AllowHeap))
    return Refusal{Refusal::TooComplex};
  refineTileLoops(Info, *Result);
  Result->Checks.ForbidsTraps =
      speculatesOnReals(*Result) || Info.N.Assumed.RunsAhead;
  if (Result->Checks.ForbidsTraps &&
      !canSeeTraps(
          Triple(Info.N.Root->getHeader()->getModule()->getTargetTriple())))
    return Refusal{Refusal::UnknownTraps};
  return Result;
}
