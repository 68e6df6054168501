//===- Storage.cpp - Where cells live -------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

static bool mayHold(const Survey &Info, const PlanNode &Loop,
                    const Access *Cell, DepthMask Fixed, unsigned Settled) {
  auto IsSame = [&](const Access *A) {
    return A && A->Ty == Cell->Ty && Info.isAmong(A, Cell);
  };
  // A register would make an access that data may skip unconditional.
  if (Cell->Target->K != Array::Scalar)
    for (const Statement *S : Loop.Statements) {
      bool IsTested = Info[S].Tests.size() > Settled;
      for (const Expr *E : Info[S].Nodes)
        if ((IsTested && IsSame(S->Write)) ||
            (E->K == Expr::Read && IsSame(E->Cell) &&
             (IsTested || (E->OnlyIf && E->OnlyIf->K != Expr::Member))))
          return false;
    }
  if (Cell->hasConditionalRow())
    return false;
  bool IsShared = false;
  Info.forEachDependence(Loop.Statements, Fixed, [&](const Dependence &D) {
    IsShared |= IsSame(D.SourceAccess) != IsSame(D.TargetAccess);
  });
  return !IsShared;
}

static void holdCellsWithin(const Survey &Info, PlanNode &Node, DepthMask Fixed,
                            const PlanNode *Tile, unsigned Settled,
                            SmallVector<const Access *, 4> Held) {
  Settled += Node.NumTests + Node.Listed.has_value();
  if (Node.K == PlanNode::Tile)
    Tile = &Node;
  append_range(Held, Node.Held);
  if (Node.K == PlanNode::Loop && Node.Scan.Size == 1) {
    for (const Statement *S : Node.Statements)
      for (const Access *Cell : Info[S].Accesses) {
        // Outside tiles, LLVM itself hoists what is only read.
        if (Cell != S->Write && (!Tile || Cell->Target->K != Array::Memory))
          continue;
        const AccessDigest &Digest = Info[Cell];
        DepthMask Axes = 0;
        if (Tile)
          for (const Axis *A : {&Tile->Rows, &Tile->Lanes})
            Axes |= A->Size > 1 ? bit(*(*A)[*S].Depth) : 0;
        if ((Digest.Follows & ~Fixed) != Axes || Digest.Clamped ||
            Digest.Divided || Info.isAmong(Cell, Held) ||
            !mayHold(Info, Node, Cell, Fixed, Settled))
          continue;
        Node.Held.push_back(Cell);
        Held.push_back(Cell);
      }
    Fixed |= bit(*Node.Scan[*Node.Statements[0]].Depth);
  }
  for (PlanNode &Child : Node.Children)
    holdCellsWithin(Info, Child, Fixed, Tile, Settled, Held);
}

void polly::holdCells(const Survey &Info, PlanNode &Node, DepthMask Fixed) {
  holdCellsWithin(Info, Node, Fixed, nullptr, 0, {});
}

/// Whether \p S sets up or finishes a cell that a loop next to it holds.
static bool flanksHold(const Survey &Info, const PlanNode &Sequence,
                       const Statement &S) {
  return all_of(Sequence.Statements,
                [&](const Statement *T) {
                  return T->commonDepth(S) == S.depth();
                }) &&
         any_of(Sequence.Children, [&](const PlanNode &Loop) {
           return !Loop.contains(&S) && Info.isAmong(S.Write, Loop.Held);
         });
}

static void widenHoldsWithin(const Survey &Info, PlanNode &Node,
                             DepthMask Fixed, bool HasLanes, unsigned Settled) {
  Settled += Node.NumTests + Node.Listed.has_value();
  HasLanes |= Node.K == PlanNode::Tile && Node.Lanes.Size > 1;
  if (Node.K == PlanNode::Sequence && HasLanes)
    for (const Statement *S : Node.Statements)
      if (flanksHold(Info, Node, *S) && !Info.isAmong(S->Write, Node.Held) &&
          mayHold(Info, Node, S->Write, Fixed, Settled))
        Node.Held.push_back(S->Write);
  if (Node.K == PlanNode::Loop && Node.Scan.Size == 1)
    if (std::optional<unsigned> Depth = Node.Scan[*Node.Statements[0]].Depth)
      Fixed |= bit(*Depth);
  for (PlanNode &Child : Node.Children)
    widenHoldsWithin(Info, Child, Fixed, HasLanes, Settled);
}

void polly::widenHolds(const Survey &Info, PlanNode &Root) {
  widenHoldsWithin(Info, Root, 0, false, 0);
}

/// Whether all of \p Users that touch one cell of \p Scalar have one position.
static bool keepsCellsWhole(const Axis &A, const Group &Users,
                            const Array *Scalar) {
  Polynomial First(A[*Users[0]].Position);
  return !First.involves([&](Var V) {
    return isCounter(V) && V.Index >= Scalar->Scope;
  }) && all_of(Users, [&](const Statement *S) {
    return Polynomial(A[*S].Position) == First;
  });
}

/// Whether all of \p Users that touch one cell enter \p Child, or none does.
static bool keepsCellsWhole(const PlanNode &Child, const Group &Users,
                            const Array *Scalar) {
  if (none_of(Users, [&](auto *S) { return Child.contains(S); }))
    return true;
  auto FilterOf = [&](const Statement *S) {
    auto It = Child.Filters.find(S->Id);
    return It == Child.Filters.end() ? Set::universe() : It->second;
  };
  Set First = FilterOf(Users[0]);
  return !First.involves([&](Var V) {
    return isCounter(V) && V.Index >= Scalar->Scope;
  }) && all_of(Users, [&](const Statement *S) {
    return Child.contains(S) && FilterOf(S).isEqualTo(First);
  });
}

static void place(PlanNode &Node, const Array *Scalar, const Group &Users) {
  bool CanDescend = false;
  if (Node.K == PlanNode::Loop)
    CanDescend = keepsCellsWhole(Node.Scan, Users, Scalar);
  else if (Node.K == PlanNode::Tile)
    CanDescend =
        all_of(std::array{&Node.Rows, &Node.Lanes}, [&](const Axis *A) {
          return A->Size == 1 || keepsCellsWhole(*A, Users, Scalar);
        });
  else if (Node.K == PlanNode::Sequence || Node.K == PlanNode::Choice)
    CanDescend = all_of(Node.Children, [&](const PlanNode &Child) {
      return keepsCellsWhole(Child, Users, Scalar);
    });
  if (!CanDescend)
    return Node.Private.push_back(Scalar);
  for (PlanNode &Child : Node.Children)
    if (Child.contains(Users[0]))
      place(Child, Scalar, Users);
}

void polly::placeScalars(const Survey &Info, PlanNode &Root) {
  for (const Array &Scalar : Info.N.Arrays) {
    Group Users;
    for (const Statement &S : Info.N.Statements)
      if (Info.touches({&S}, &Scalar))
        Users.push_back(&S);
    if (Scalar.K != Array::Scalar || Users.empty())
      continue;
    if (!Scalar.Scope)
      Root.Private.push_back(&Scalar);
    else
      place(Root, &Scalar, Users);
  }
}
