//===- UnsuitedShapes.cpp - Data that a plan was not rated for ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "UnsuitedShapes.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace llvm::polly;

SmallVector<const Array *, 2> polly::findCrowdedArrays(const Survey &Info,
                                                       const PlanNode &Root) {
  constexpr unsigned MaxRows = 16;
  SmallVector<const Array *, 2> Result;
  // So does a walk down the columns of what the program walks by rows.
  auto FindColumns = [&](auto &Self, const PlanNode &Node) -> void {
    if (Node.K == PlanNode::Tile || Node.BorderWidth)
      return;
    for (const PlanNode &Child : Node.Children)
      Self(Self, Child);
    if (Node.K != PlanNode::Loop || Node.Scan.Size > 1)
      return;
    for (const Statement *S : Info.busiest(Node.Statements)) {
      std::optional<unsigned> Depth = Node.Scan[*S].Depth;
      if (!Depth || !Info.isUnrolled(Node.Children[0]) ||
          Node.Children[0].K == PlanNode::Tile)
        continue;
      for (const Access *A : Info[S].Accesses)
        if (A->Target->K == Array::Memory && !Info[A].step(*Depth) &&
            Info[A].isContiguous(S->depth() - 1) &&
            !is_contained(Result, A->Target))
          Result.push_back(A->Target);
    }
  };
  FindColumns(FindColumns, Root);
  Root.walk([&](const PlanNode &Tile) {
    if (Tile.K != PlanNode::Tile || Tile.Lanes.Size == 1 || !Tile.Packs.empty())
      return;
    SmallSetVector<const Array *, 4> Walked;
    for (const Statement *S : Info.busiest(Tile.Statements))
      for (const Access *A : Info[S].Accesses)
        if (A->Target->K == Array::Memory &&
            !Info[A].step(*Tile.Lanes[*S].Depth) &&
            Info[A].isContiguous(S->depth() - 1) && A->Subscripts.size() > 1)
          Walked.insert(A->Target);
    if (Walked.size() > 2 && Walked.size() * Tile.Lanes.Size > MaxRows)
      append_range(Result, Walked);
  });
  return Result;
}

/// The parameters for which the corners that are cut off a band leave little of
/// it, as where a short signal meets a long filter. No tile is full then.
/// Unless \p EdgesWin, also those for which the corners reach into many tiles.
static Set findEmptyBands(const Survey &Info, const Statement &S,
                          bool EdgesWin) {
  constexpr int64_t Ample = 1024, Fraction = 4;
  Set Result = Set::empty();
  for (const Linear &Cut : Info[&S].Conditions) {
    auto IsCut = [&](const NestLoop *L) { return Cut[Var::counter(L->Depth)]; };
    auto Loops = to_vector(make_filter_range(S.Loops, IsCut));
    if (Loops.size() < 2 || !Loops.back()->IsBand)
      continue;
    Aff Length = Loops.front()->span();
    if (!EdgesWin)
      Result |= Length < Loops.back()->span() * 2 * Fraction;
    for (Linear Gap : Info[&S].Conditions) {
      Gap.add(1, Cut);
      if (none_of(make_first_range(Gap.Coefficients), isCounter))
        Result |= (Aff(Gap) < Ample) & (Aff(Gap) * Fraction < Length);
    }
  }
  return Result;
}

/// The parameters for which \p Root would split off much of \p S as a border,
/// which is rated as narrow and runs slowly.
static Set findWideBorders(const Survey &Info, const Statement &S,
                           const PlanNode &Root) {
  constexpr int64_t Fraction = 4;
  bool IsSplit = false;
  Root.walk([&](const PlanNode &Node) {
    IsSplit |= Node.IsInterior && Node.contains(&S);
  });
  Set Result = Set::empty();
  if (!IsSplit)
    return Result;
  const Set &All = S.Loops.back()->Iterations;
  for (const Linear &Border : Info[&S].Interior) {
    Aff Least = All.minimum(Aff(Border), isCounter);
    Result |= Least * -Fraction > All.maximum(Aff(Border), isCounter) - Least;
  }
  return Result;
}

Set polly::findUnsuitedSizes(const Survey &Info, const PlanNode &Root,
                             bool EdgesWin) {
  Set Result = Set::empty();
  for (const Statement *S : Info.busiest(Root.Statements))
    Result |=
        findEmptyBands(Info, *S, EdgesWin) | findWideBorders(Info, *S, Root);
  return (Result & Info.N.Assumed.Context).coalesce();
}
