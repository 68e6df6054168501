//===- Assignments.cpp - The leaves of a program --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Polly/Plan/Fronts.h"
#include "llvm/Transforms/Polly/Plan/Sums.h"
#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

Cell Lowering::bufferCell(const Layout &L, ArrayRef<Formula> Subscripts) const {
  Cell Result;
  Result.BufferIndex = L.BufferIndex;
  Result.Ty = Out.Buffers[L.BufferIndex].Ty;
  Result.Alignment =
      Info.N.Root->getHeader()->getDataLayout().getABITypeAlign(Result.Ty);
  for (auto [Dimension, Least] : L.Kept)
    Result.Subscripts.push_back(
        Formula(Formula::Subtract, {Subscripts[Dimension], Least}));
  if (!L.Kept.empty())
    Result.Subscripts[0] =
        Formula(Formula::FloorDivide, {Result.Subscripts[0], L.FirstStep});
  return Result;
}

/// Finds the storage of \p A, and if that is registers, which are in use.
std::pair<Cell, const Set *>
Lowering::locate(const Access &A, const State &Here,
                 function_ref<Formula(const Aff &)> Lower) {
  for (const auto &[Held, L] : Here.Held)
    if (Held->isObviouslySameCell(A))
      return {bufferCell(L, {}), &L.Live};
  for (const auto &[C, L] : Here.Cached)
    if (const Cache::Use *U = C->find(&A)) {
      Cell Result = bufferCell(L, to_vector(map_range(C->placeOf(*U), Lower)));
      // It has room for idle lanes, but for no other cell that is not used.
      // Where a condition fixes the lane, the subscripts may not lead there.
      bool FollowsLanes =
          !Result.Subscripts.empty() &&
          Result.Subscripts.back().slope(Var::lane()) == 1 &&
          none_of(drop_end(Result.Subscripts),
                  [](const Formula &F) { return F.involves(Var::lane()); });
      Result.IsPadded =
          FollowsLanes && U->By->Domain.isSubsetOf(A.Domain) &&
          !(Here.Partial && any_of(Result.Subscripts, [](const Formula &F) {
              return F.involves(Var::row());
            }));
      Result.HasStalePadding = Result.IsPadded;
      return {Result, nullptr};
    }
  if (A.Target->K != Array::Scalar) {
    Cell Result{A.Target, 0, {}, A.Ty, A.Alignment, A.Row};
    for (const Aff &Subscript : A.Subscripts)
      Result.Subscripts.push_back(Lower(Subscript));
    return {Result, nullptr};
  }
  const Layout &L = Here.Scalars.at(A.Target->Id);
  std::vector<Formula> Subscripts(A.Subscripts.size());
  for (auto [Dimension, Least] : L.Kept)
    Subscripts[Dimension] = Lower(A.Subscripts[Dimension]);
  return {bufferCell(L, Subscripts), &L.Live};
}

AstNode Lowering::assign(const Request &What, const Set &All,
                         const State &Here) {
  Set Instances = All & Here.Context;
  if (Instances.isEmpty())
    return {};
  auto A = std::make_shared<Assignment>();
  A->Stored = What.Stored;
  A->OnlyIf = What.OnlyIf;
  A->Location = What.For->Location;

  SmallVector<Var, 4> Counters;
  for (unsigned Depth = 0; Depth < What.For->depth(); ++Depth)
    if (Instances.involves([&](Var V) { return V == Var::counter(Depth); }))
      Counters.push_back(Var::counter(Depth));
  auto Solution = Instances.solve(Counters);
  if (!Solution) {
    Failed = true;
    return {};
  }
  std::map<Var, Formula> Values;
  for (auto [Counter, F] : zip(Counters, *Solution))
    Values[Counter] = Formula(F);

  Set Active = Instances.projectOut(isCounter).coalesce();
  Set Any = Here.Tile ? Active.projectOut(isRowOrLane).coalesce() : Active;
  if (Here.Tile && Here.Tile->Stagger) {
    // Most statements run in most steps, and need only their mask. With a lag,
    // whatever changes from step to step has lanes, and so obeys it.
    const Front &F = *Here.Tile->Stagger;
    Var Step{Var::Time, uint16_t(NumBlockTimes + Here.LoopsOutsideTile)};
    if (F.Lag && What.For->depth() > F.Depth + 1 && !Info[What.For].Pinned &&
        Active.numDisjuncts() == 1)
      if (Set Ever = Active
                         .projectOut(
                             [&](Var V) { return isRowOrLane(V) || V == Step; })
                         .coalesce();
          Formula(Active.gist(Ever & Here.Context & Here.Shape))
              .involves(Var::lane()))
        Any = Ever;
    if (Set Entered = Any & Here.Context & Here.Shape;
        !Entered.isSubsetOf(Active))
      A->Mask = Formula(Active.gist(Entered));
  } else if (Here.Tile) {
    // A full tile also keeps clear of the borders of what it reads.
    Set Interior = Instances;
    if (What.Stored == What.For->Stored)
      for (const Linear &C : Info[What.For].Interior)
        Interior &= Aff(C) >= 0;
    if (Here.Partial) {
      Set Missing = (Any & Here.Shape) - Interior.projectOut(isCounter);
      *Here.Partial =
          (*Here.Partial | Missing.projectOut([&](Var V) {
            return isRowOrLane(V) ||
                   (V.K == Var::Time &&
                    V.Index >= NumBlockTimes + Here.LoopsOutsideTile);
          })).coalesce();
      A->Mask = Formula(Active.gist(Any & Here.Shape));
    } else {
      Instances = Interior;
      constexpr int64_t StepsAhead = 12;
      if (Here.IsInLongLoop)
        A->LookAhead.push_back(
            {Var{Var::Time, uint16_t(NumBlockTimes + Here.NumLoops - 1)},
             StepsAhead});
    }
  }

  auto Lower = [&](const Aff &F) {
    return Formula(F.numPieces() > 1 ? F.gist(Instances) : F)
        .substitute(Values);
  };
  const Set *Live = What.Live;
  if (What.Write)
    std::tie(A->Target, Live) = locate(*What.Write, Here, Lower);
  else
    A->Target = What.Target;
  A->KeepsIdleLanes = What.Write || !A->Target.IsPadded;
  if (Here.Partial && !A->Target.Memory &&
      Out.Buffers[A->Target.BufferIndex].Place == Buffer::Registers)
    A->KeepsIdleLanes = !(*Live & Any).isSubsetOf(Active);

  SmallVector<const Expr *, 4> Leaves;
  // The rows and lanes in which each pack has a value.
  SmallVector<std::pair<const Expr *, Set>, 2> Filled;
  for (const auto &[P, L] : Here.Packed) {
    if (P->User != What.For || What.Stored != What.For->Stored)
      continue;
    const Axis &Along = P->AlongLanes ? Here.Tile->Lanes : Here.Tile->Rows;
    std::vector<Formula> Subscripts{Along.Time};
    for (unsigned Depth : P->Depths)
      Subscripts.push_back(Lower(Var::counter(Depth)));
    Cell &Packed = A->Reads[P->Operand] = bufferCell(L, Subscripts);
    Packed.Subscripts.push_back(P->AlongLanes ? Var::lane() : Var::row());
    Packed.IsPadded = true;
    Leaves.push_back(P->Operand);
    if (A->Mask.isConstant(1) || !P->Operand->Ty->isFloatingPointTy())
      continue;
    Set Copied = L.Live;
    for (auto [Counter, F] : zip(Counters, *Solution))
      Copied &= equals(Counter, F);
    Filled.emplace_back(P->Operand,
                        Copied.projectOut(isCounter) & Any & Here.Shape);
    for (const auto &[Other, Where] : Filled)
      if ((Where & Filled.back().second).isSubsetOf(Active))
        A->NaNWhereIdle.emplace_back(Other, P->Operand);
  }
  // A store under a mask is slow unless masks have registers of their own.
  A->Target.MayInterleave =
      Info.Target.HasPredicates && Info.Target.hasMasks(A->Target.Ty);
  A->Target.LacksMasks = !Info.Target.hasMasks(A->Target.Ty);
  SmallPtrSet<const Expr *, 8> Spared;
  if (Here.Tile && Here.Tile->Lanes.Size > 1 && !A->Target.Memory)
    Spared = findSparedNodes(*What.For);
  uint64_t Operations = 0;
  for (const Expr *E :
       postOrder({A->OnlyIf, A->Stored, A->Target.Row}, Leaves)) {
    Operations += E->K != Expr::LiveIn && !Spared.contains(E);
    if (is_contained(Leaves, E))
      continue;
    if (E->K == Expr::Read) {
      A->Reads[E] = locate(*E->Cell, Here, Lower).first;
      A->Reads[E].MayInterleave = Info.Target.hasMasks(E->Ty);
      A->Reads[E].LacksMasks = !Info.Target.hasMasks(E->Ty);
    } else if (E->K == Expr::Index)
      A->Formulas[E] = Lower(E->Function);
    else if (E->K == Expr::Member)
      A->Formulas[E] = Formula(E->Condition.gist(Instances)).substitute(Values);
  }
  Size +=
      Operations * (Here.Tile ? Here.Tile->Rows.Size * Here.Tile->Lanes.Size /
                                    Here.Tile->LanesPerVector
                              : 1);

  AstNode Node;
  Node.K = AstNode::Assign;
  Node.Write = std::move(A);
  return when(Formula(Any.gist(Here.Context)), std::move(Node));
}
