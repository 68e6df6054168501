//===- Fronts.cpp - Tiles whose lanes run behind each other ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A step is lowered twice: for the *steady* steps, in which all lanes are far
/// from the ends of their rows, and with masks for any step.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Fronts.h"
#include "Lowering.h"
#include "llvm/Analysis/Polly/Certainty.h"
#include "llvm/Transforms/Polly/Ast/TileLoops.h"

using namespace llvm;
using namespace llvm::polly;

/// Moves \p S by \p Distance along \p V.
static Set shift(const Set &S, Var V, const Aff &Distance) {
  Var Old = V.copy(1);
  return (S.rename(V, Old) & equals(V, Aff(Old) + Distance))
      .projectOut([&](Var Any) { return Any == Old; });
}

static Formula simplify(const Set &Condition, const Set &Context) {
  if (Context.isSubsetOf(Condition))
    return 1;
  return (Context & Condition).isEmpty() ? 0 : Formula(Condition.gist(Context));
}

class Lowering::FrontLowering {
public:
  FrontLowering(Lowering &L, const PlanNode &Tile, const State &Entry)
      : L(L), Tile(Tile), Steps(Tile.Children[0]), F(*Tile.Stagger),
        Here(Entry), Step(L.newTime(Entry)), Row(Var::counter(F.rowDepth())),
        Column(Var::counter(F.columnDepth())) {}

  AstNode run();

private:
  SmallVector<const Access *, 2> findFixedReads() const;
  Set findSteadySteps() const;
  Set placesOf(const Window &W, const Window::Tap &T, const Set &Which) const;
  Set seenFrom(const Window &W, const Set &Places, int64_t Rows,
               int64_t Offset) const;
  std::shared_ptr<Assignment> locate(const Window &W, int64_t Offset,
                                     const Set &When);
  void addWindow(const Window &W);
  void addTaps(const Statement &S, const AstNode &Node, const Set &Context);
  AstNode lowerStep(State Own);
  AstNode lowerSteps();

  Lowering &L;
  const PlanNode &Tile, &Steps;
  const Front &F;
  State Here;
  /// Counts from the first row of the strip.
  Var Step;
  Var Row, Column;
  Set Steady, Busy = Set::empty();
  /// For each window, the places that have a cell.
  SmallVector<Set, 4> Resident;
  FrontLoop Form;
};

/// The cells of each row that nothing writes. No plan holds one that a branch
/// reads, but that is safe if it is also read ahead of the branch.
SmallVector<const Access *, 2> Lowering::FrontLowering::findFixedReads() const {
  const Survey &Info = L.Info;
  SmallVector<const Access *, 2> Result;
  for (const Statement *S : Tile.Statements)
    for (const Access *A : Info[S].Accesses) {
      auto IsSame = [&](const Access *Other) {
        return Other->isObviouslySameCell(*A);
      };
      if (A->Target->K != Array::Memory ||
          Info.writes(Tile.Statements, A->Target) ||
          (Info[A].Follows & ~outside(F.Depth)) != bit(Row.Index) ||
          any_of(Result, IsSame) || any_of(make_first_range(Here.Held), IsSame))
        continue;
      // A register takes over all reads of its cell, but a tap needs the cell's
      // address.
      Set Certain = certainInstances(Info.N, *S, *A);
      if (all_of(Tile.Statements, [&](const Statement *Other) {
            return all_of(make_filter_range(Info[Other].Accesses, IsSame),
                          [&](const Access *Use) {
                            return !F.find(Use).first &&
                                   Other->depth() == S->depth() &&
                                   Use->Domain.isSubsetOf(Certain);
                          });
          }))
        Result.push_back(A);
    }
  return Result;
}

/// Those in which all lanes are well within the inner loops.
Set Lowering::FrontLowering::findSteadySteps() const {
  int64_t Margin = 1;
  for (const Window &W : F.Windows)
    if (W.IsTable)
      Margin = std::max<int64_t>(Margin, W.Width);
  Set Result = Set::universe();
  SmallPtrSet<const NestLoop *, 2> Seen;
  for (const auto &[Id, Instances] : Here.Instances) {
    const Statement &S = L.Info.N.Statements[Id];
    if (S.depth() <= F.Depth + 1 || !Seen.insert(S.Loops.back()).second)
      continue;
    // A loop around may take the outer columns in blocks.
    Set Outer = Instances.projectOut([&](Var V) {
      return V == Row || (V == Column && !F.IsCrosswise) || V == Step ||
             V == Var::lane() || V == Tile.Lanes.Time;
    });
    for (int64_t Lane : {0u, Tile.Lanes.Size - 1})
      for (int64_t Side : {-Margin, Margin})
        Result &= (S.Loops.back()->Iterations & Outer.hull() &
                   equals(Row, Aff(Tile.Lanes.origin()) + Lane) &
                   equals(Aff(F.Columns[S].Position),
                          Aff(Step) + (Side - F.Lag * Lane)))
                      .projectOut(isCounter);
  }
  Result = Result.coalesce();
  return Result.constraints() ? Result : Set::empty();
}

/// The cells that \p T touches in the instances \p Which. Each is named by its
/// *place*: the lane and the step at which it is at offset zero. Outside a
/// table, that lane is the first and is left out.
Set Lowering::FrontLowering::placesOf(const Window &W, const Window::Tap &T,
                                      const Set &Which) const {
  auto It = Here.Instances.find(T.User->Id);
  if (It == Here.Instances.end())
    return Set::empty();
  Set Active = (It->second & Which).projectOut(isCounter);
  if (W.IsTable)
    return shift(shift(Active, Var::lane(), T.Rows), Step, T.Offset) &
           Here.Shape;
  return shift(Active, Step, Aff(T.Offset) - Aff(Var::lane()) * F.Lag)
      .projectOut(isRowOrLane);
}

/// The lanes and steps that find one of \p Places so many \p Rows on, at \p
/// Offset.
Set Lowering::FrontLowering::seenFrom(const Window &W, const Set &Places,
                                      int64_t Rows, int64_t Offset) const {
  return W.IsTable ? shift(shift(Places, Var::lane(), -Rows), Step, -Offset)
                   : shift(Places, Step, Aff(Var::lane()) * F.Lag - Offset);
}

/// An assignment to the cell at \p Offset, for the lanes and steps of \p When.
std::shared_ptr<Assignment> Lowering::FrontLowering::locate(const Window &W,
                                                            int64_t Offset,
                                                            const Set &When) {
  const Statement &User = *W.Taps[0].User;
  Access Cell = *W.Taps[0].Cell;
  for (auto [Own, Subscript] : zip(Cell.Subscripts, W.Subscripts))
    Own = Aff(Subscript);
  // The row of a cell in the window is there, whatever that tap may test.
  if (Cell.Row && Cell.Row->OnlyIf) {
    Expr &Certain = L.Out.Exprs.emplace_back(*Cell.Row);
    Certain.OnlyIf = nullptr;
    Cell.Row = &Certain;
  }
  Set Outer = Set::empty();
  for (const Set &Instances : make_second_range(Here.Instances))
    Outer |= Instances.projectOut([&](Var V) {
      return V == Row || V == Column || V == Step || V == Var::lane();
    });
  State Plain = Here;
  Plain.Tile = nullptr;
  Plain.Held.clear();
  Expr &Nothing = L.Out.Exprs.emplace_back(Expr::LiveIn, Cell.Ty);
  AstNode Node = L.assign(
      {&User, &Nothing, nullptr, &Cell, {}},
      Outer.hull() & equals(Row, Aff(Tile.Lanes.origin()) + Var::lane()) &
          equals(Column, Aff(Step) - Aff(Var::lane()) * F.Lag + Offset),
      Plain);
  std::shared_ptr<Assignment> Result =
      (Node.K == AstNode::If ? Node.Children[0] : Node).Write;
  L.Failed |= !Result;
  if (Result)
    Result->Mask = simplify(When, Here.Context & Here.Shape);
  return Result;
}

void Lowering::FrontLowering::addWindow(const Window &W) {
  FrontLoop::Window &Own = Form.Windows.emplace_back();
  Own.Ty = W.Taps[0].Cell->Ty;

  Own.Width = Own.LeavingOffset = W.Width;
  Set Written = Set::empty(), Certain = Set::empty();
  for (const Window::Tap &T : W.Taps) {
    bool IsWrite = T.Cell == T.User->Write;
    if (!IsWrite && !W.IsLoaded)
      continue;
    Set Places = placesOf(W, T, certainInstances(L.Info.N, *T.User, *T.Cell));
    Certain = (Certain | Places).coalesce();
    if (IsWrite) {
      Written = (Written | Places).coalesce();
      Own.LeavingOffset = std::min<unsigned>(Own.LeavingOffset, T.Offset);
    }
  }
  Resident.push_back(Certain);

  auto Move = [&](const Set &Places, unsigned Offset, unsigned OnlyLane,
                  bool &IsWhole) {
    Set When = seenFrom(W, Places, 0, Offset);
    if (!W.IsTable)
      When = (When & equals(Var::lane(), OnlyLane)).projectOut(isRowOrLane);
    Busy |= When.projectOut(isRowOrLane);
    IsWhole = (Here.Context & Here.Shape & Steady).isSubsetOf(When);
    return locate(W, Offset, When);
  };
  if (W.IsLoaded)
    Own.Entering = Move(Certain, W.Width - 1, 0, Own.EntersWhole);
  if (Own.LeavingOffset < W.Width)
    Own.Leaving =
        Move(Written, Own.LeavingOffset, Tile.Lanes.Size - 1, Own.LeavesWhole);
  // A buffer may have been laid out otherwise, or have a single column.
  const Assignment *Any = (Own.Entering ? Own.Entering : Own.Leaving).get();
  Own.IsDense = W.IsDense && Any && !Any->Target.Subscripts.empty() &&
                Any->Target.Subscripts.back().slope(Step).value_or(0) &&
                none_of(drop_end(Any->Target.Subscripts),
                        [&](const Formula &S) { return S.involves(Step); });
  if (W.IsTable)
    Own.Stage = L.addBuffer("stage." + W.Taps[0].Cell->Target->Name, Own.Ty,
                            {int64_t(Tile.Lanes.Size) * F.Chunk});
}

void Lowering::FrontLowering::addTaps(const Statement &S, const AstNode &Node,
                                      const Set &Context) {
  const Assignment *A =
      (Node.K == AstNode::If ? Node.Children[0] : Node).Write.get();
  if (!A)
    return;
  auto Add = [&](const Expr *Read, const Access *Cell) {
    auto [W, T] = F.find(Cell);
    if (!W)
      return;
    unsigned Index = W - F.Windows.begin();
    FrontLoop::Tap &Own = Form.Taps[{A, Read}];
    Own = {Index, unsigned(T->Offset), int(T->Rows)};
    if (!Read)
      return;
    Set Active =
        (Here.Instances.at(T->User->Id) & Cell->Domain).projectOut(isCounter) &
        Context;
    Set HasLane = shift(Here.Shape, Var::lane(), -T->Rows);
    Own.IsAbsent = simplify(
        HasLane - seenFrom(*W, Resident[Index], T->Rows, T->Offset), Active);
    if (Active.isEmpty())
      Own.IsAbsent = 0;
  };
  for (const Expr *Read : make_first_range(A->Reads))
    Add(Read, Read->Cell);
  Add(nullptr, S.Write);
}

AstNode Lowering::FrontLowering::lowerStep(State Own) {
  std::vector<AstNode> Body;
  Steps.Children[0].walk([&](const PlanNode &Node) {
    for (const Array *Scalar : Node.Private)
      L.providePrivate(Scalar, Node, Own, Body);
    const Statement *S = Node.Statements[0];
    if (Node.K != PlanNode::Leaf || !Own.Instances.count(S->Id))
      return;
    Body.push_back(
        L.assign({S, S->Stored, L.remainingTests(S, Own), S->Write, {}},
                 Own.Instances.at(S->Id), Own));
    addTaps(*S, Body.back(), Own.Context);
  });
  return block(std::move(Body));
}

AstNode Lowering::FrontLowering::lowerSteps() {
  for (auto &[Id, Instances] : Here.Instances) {
    Instances &= equals(Aff(F.Columns[L.Info.N.Statements[Id]].Position) +
                            Aff(Var::lane()) * F.Lag,
                        Step);
    Busy |= Instances.projectOut(isInstanceVariable);
  }
  ++Here.NumLoops;
  Steady = findSteadySteps();
  Form.Chunk = F.Chunk;
  Form.HasPredicates = L.Info.Target.HasPredicates;
  for (const Window &W : F.Windows)
    addWindow(W);

  // Steps without anything to do are harmless, so bounds may be generous.
  std::optional<FormulaInterval> Range;
  for (const Set &Part : (Busy & Here.Context).coalesce().disjuncts()) {
    if (Part.isEmpty())
      continue;
    std::optional<FormulaInterval> Own =
        boundsOf(Part.hull(), Step, Here.Context);
    L.Failed |= !Own;
    Range = Range && Own
                ? FormulaInterval{Formula(Formula::Min, {Range->Min, Own->Min}),
                                  Formula(Formula::Max, {Range->Max, Own->Max})}
                : Own;
  }
  if (!Range || L.Failed)
    return {};

  AstNode Choice;
  Choice.K = AstNode::If;
  Choice.Arguments = {simplify(Steady, Here.Context)};
  for (const Set &Known : {Steady, Set::universe()}) {
    State Own = Here;
    Own.Context &= Known;
    Choice.Children.push_back(lowerStep(std::move(Own)));
  }
  AstNode Loop;
  Loop.K = AstNode::For;
  Loop.Treatment = AstNode::LeaveAlone;
  Loop.Bound = Step;
  Loop.Arguments = {Range->Min, Range->Max};
  Loop.Children.push_back(std::move(Choice));
  Loop.Form = std::make_shared<TileLoop>(TileLoop{std::move(Form)});
  return Loop;
}

AstNode Lowering::FrontLowering::run() {
  Set Any = Set::empty();
  for (const Set &Instances : make_second_range(Here.Instances))
    Any |= Instances.projectOut(isCounter);
  Any = Any.coalesce().hull();
  Formula Test(Any.gist(Here.Context));
  Here.Context &= Any;
  Here.LoopsOutsideTile = Here.NumLoops;
  Here.Tile = &Tile;
  Here.Shape = (Var::lane() >= 0) & (Var::lane() < Aff(Tile.Lanes.Size));
  Set Partial;
  Here.Partial = &Partial;
  for (Set &Instances : make_second_range(Here.Instances))
    Instances &=
        Here.Shape & equals(Row, Aff(Tile.Lanes.origin()) + Var::lane());
  std::vector<AstNode> Body, After;
  for (const Array *Scalar : Steps.Private)
    L.providePrivate(Scalar, Steps, Here, Body);
  for (const Access *Held : Steps.Held)
    L.hold(Held, Here, Body, After);
  for (const Access *Fixed : findFixedReads())
    L.hold(Fixed, Here, Body, After);
  Body.push_back(lowerSteps());
  append_range(Body, After);

  AstNode Node;
  Node.K = AstNode::Tile;
  Node.Lanes = ElementCount::getFixed(Tile.Lanes.Size);
  Node.Children.push_back(block(std::move(Body)));
  L.Out.VectorBits =
      L.Info.Target.VectorBits / std::max(L.Info.Target.VScale, 1u);
  return when(std::move(Test), std::move(Node));
}

AstNode Lowering::lowerFront(const PlanNode &Node, const State &Here) {
  return FrontLowering(*this, Node, Here).run();
}
