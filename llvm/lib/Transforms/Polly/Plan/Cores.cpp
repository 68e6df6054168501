//===- Cores.cpp - Lockstep over what a tile has in common ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In the tile of rows 12 to 17 of `for i: for k < i: x[i] -= L[i][k] * x[k]`,
/// every row has the iterations k < 12, and those read only what earlier tiles
/// have finished. They are the *core*, and run in lockstep. What comes before
/// the core is the *head*, and what comes after it the *tail*.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

Parting polly::partAround(ArrayRef<Linear> Bounds, unsigned Depth,
                          bool HasHead) {
  Set Started = Set::universe(), Unfinished = Set::universe();
  for (const Linear &Bound : Bounds)
    (Bound[Var::counter(Depth)] > 0 && HasHead ? Started : Unfinished) &=
        Aff(Bound) >= 0;
  return {~Started, Started & Unfinished, Started - Unfinished};
}

/// Gives each statement of \p G the position of the cell that it writes, along
/// subscript \p Dimension of what \p Lead writes.
static std::optional<Axis> followCells(const Region &At, const Statement &Lead,
                                       unsigned Dimension) {
  const Survey &Info = At.Info;
  auto SoleCounter = [&](const Linear &L) -> std::optional<Var> {
    if (L.Coefficients.size() != 1 ||
        std::abs(L.Coefficients.begin()->second) != 1)
      return std::nullopt;
    Var V = L.Coefficients.begin()->first;
    return isCounter(V) && V.Index >= At.Depth ? std::optional(V)
                                               : std::nullopt;
  };
  const Linear &Led = Info[Lead.Write].Subscripts[Dimension];
  std::optional<Var> Counter = SoleCounter(Led);
  if (!Counter)
    return std::nullopt;

  Axis Result;
  for (const Statement *S : At.G) {
    const AccessDigest &Written = Info[S->Write];
    Linear Position;
    if (S->Write->Target == Lead.Write->Target && !Written.Clamped &&
        !Written.Divided) {
      Position = Written.Subscripts[Dimension];
      // Positions rise as the counter does.
      Position.Constant = (Position.Constant - Led.Constant) * Led[*Counter];
      for (auto &Term : Position.Coefficients)
        Term.second *= Led[*Counter];
    } else if (S->commonDepth(Lead) > Counter->Index) {
      Position.Coefficients[*Counter] = 1;
    } else {
      return std::nullopt;
    }
    std::optional<Var> Own = SoleCounter(Position);
    Result.Coordinates[S->Id] = {Position,
                                 Own && Position[*Own] > 0
                                     ? std::optional<unsigned>(Own->Index)
                                     : std::nullopt};
  }
  return Result;
}

namespace {

/// An accumulation, with the bounds on its reduction counter.
struct Accumulation {
  const Statement *S;
  unsigned Depth;
  SmallVector<Linear, 6> Bounds, Others;
};

} // namespace

static std::optional<Accumulation>
findAccumulation(const Region &At, const Statement *S, ArrayRef<Axis> Axes) {
  DepthMask Open = outside(S->depth()) & ~outside(At.Depth);
  for (const Axis &A : Axes) {
    if (!A[*S].Depth || !(Open & bit(*A[*S].Depth)))
      return std::nullopt;
    Open &= ~bit(*A[*S].Depth);
  }
  auto Constraints = S->Domain.constraints();
  if (popcount(Open) != 1 || (At.Info[S->Write].Follows & Open) ||
      !At.Info[S].Tests.empty() || !Constraints)
    return std::nullopt;

  Accumulation Result{S, Log2_32(Open), {}, {}};
  Var K = Var::counter(Result.Depth);
  for (const Linear &C : *Constraints)
    (C[K] ? Result.Bounds : Result.Others).push_back(C);
  // A bound that is only implied, as k < i is by k < j < i, also keeps the core
  // from reading the tile's own cells.
  for (const Axis &A : Axes)
    for (int64_t KSign : {1, -1})
      for (int64_t Sign : {1, -1}) {
        Linear Bound{{{K, KSign}, {Var::counter(*A[*S].Depth), Sign}}};
        std::optional<int64_t> Least = S->Domain.constantMinimum(Aff(Bound));
        if (!Least || std::abs(*Least) > 2)
          continue;
        Bound.Constant = -*Least;
        // One that follows from fixed bounds alone says nothing of the cells.
        if (S->Domain.constantMinimum(Aff(Linear{{{K, KSign}}}))
                    .value_or(INT32_MIN) +
                S->Domain
                    .constantMinimum(Aff(Var::counter(*A[*S].Depth)) * Sign)
                    .value_or(INT32_MIN) <
            *Least - 3)
          Result.Bounds.push_back(Bound);
      }
  return Result;
}

/// The statements that prepare cells for the accumulations, and need no result.
static Group findPreparations(const Region &At, const Group &Hot) {
  Group Result;
  for (const Statement *S : At.G) {
    bool IsEarly = S->Id < Hot.back()->Id && !is_contained(Hot, S);
    At.Info.forEachDependence(At.G, outside(At.Depth),
                              [&](const Dependence &D) {
                                IsEarly &= D.Target != S || D.Source == S ||
                                           is_contained(Result, D.Source);
                              });
    if (IsEarly)
      Result.push_back(S);
  }
  return Result;
}

static void proposeCore(const Region &At, ArrayRef<Accumulation> Sums,
                        const Axis &Rows, const Axis &Lanes,
                        unsigned LanesPerVector, Proposals Propose) {
  const Survey &Info = At.Info;
  Group Hot;
  Axis Reduction;
  for (const Accumulation &A : Sums) {
    Hot.push_back(A.S);
    Reduction.Coordinates.merge(Axis::along({A.S}, A.Depth).Coordinates);
  }
  bool HasLanes = Lanes.Size > 1;
  // Where the sum may be reordered, a head that needs the tile's own results
  // can wait until the tail.
  for (bool HasHead : {true, false}) {
    if (!HasHead && !all_of(Hot, [](auto *S) { return getReducedRead(*S); }))
      continue;
    std::map<unsigned, Set> HeadFilters, TailFilters;
    std::vector<PlanNode> Cores;
    for (const Accumulation &A : Sums) {
      SmallVector<Linear, 8> Bounds(A.Bounds.begin(), A.Bounds.end());
      // Without lanes there are no masks, so the core takes only full tiles.
      if (!HasLanes)
        copy_if(A.Others, std::back_inserter(Bounds), [&](const Linear &C) {
          return C[Var::counter(*Rows[*A.S].Depth)];
        });
      for (Linear &Bound : Bounds) {
        Rows.requireForAll(Bound, *A.S);
        if (HasLanes)
          Lanes.requireForAll(Bound, *A.S);
      }
      Parting Parts = partAround(Bounds, A.Depth, HasHead);
      if (!(Parts.Head & A.S->Domain & Rows.block(*A.S) &
            (HasLanes ? Lanes.block(*A.S) : Set::universe()))
               .isEmpty())
        HeadFilters[A.S->Id] = Parts.Head;
      TailFilters[A.S->Id] = Parts.Tail;

      PlanNode Steps =
          PlanNode::loop(Axis::along({A.S}, A.Depth), PlanNode::leaf(A.S));
      Steps.Held = {A.S->Write};
      PlanNode &Core = Cores.emplace_back(
          PlanNode::tile(Rows, Lanes, LanesPerVector, std::move(Steps)));
      Core.Filters[A.S->Id] = Parts.Core;
      if (HasLanes)
        Core.Summary = packOperands(At, Hot, Core, 0, PackedAxes::Both, true);
      Core.Summary += describeTile(Core, *A.S);
      for (Pack &P : Core.Packs)
        P.Descends = any_of(Bounds, [&](const Linear &Bound) {
          return Bound[Var::counter(A.Depth)] > 0 &&
                 Bound[(P.AlongLanes ? Rows : Lanes).Time] > 0;
        });
    }

    Group Head, Tail, Preparations = findPreparations(At, Hot);
    for (const Statement *S : At.G) {
      bool IsEarly = is_contained(Preparations, S);
      if (IsEarly || HeadFilters.count(S->Id))
        Head.push_back(S);
      if (!IsEarly)
        Tail.push_back(S);
    }
    std::vector<PlanNode> Steps;
    auto AddBorder = [&](const Group &G, std::map<unsigned, Set> Filters) {
      if (G.empty())
        return;
      PlanNode &Border = Steps.emplace_back(originalOrder({Info, G, At.Depth}));
      Border.Filters = std::move(Filters);
      Border.BorderWidth = std::max(Rows.Size, Lanes.Size) / 2.0;
    };
    AddBorder(Head, HeadFilters);
    append_range(Steps, Cores);
    AddBorder(Tail, TailFilters);
    PlanNode Body = PlanNode::sequence(std::move(Steps));

    unsigned Variant = 8 * !Lanes.SizePerScale + 4 * HasLanes + 2 * HasHead;
    if (!HasLanes) {
      Propose(PlanNode::loop(Rows, std::move(Body)), Variant);
      continue;
    }
    if (Hot == At.G && Hot.size() == 1)
      Propose(blockForCaches(At, Hot, Rows, Lanes, &Reduction, {}, Body),
              Variant + 1);
    Propose(blockForCaches(At, Hot, Rows, Lanes, nullptr, {}, std::move(Body)),
            Variant);
  }
}

void polly::tileCores(const Region &At, Proposals Propose) {
  const Survey &Info = At.Info;
  Group Hot = Info.busiest(At.G);
  const Statement &Lead = *Hot[0];
  unsigned NumLoops = Lead.depth() - At.Depth;
  if (NumLoops < 2 || NumLoops > 3 || Hot.size() > 3 ||
      none_of(drop_begin(Lead.Loops, At.Depth), [&](const NestLoop *L) {
        return Info[L].Coupled & ~outside(At.Depth);
      }))
    return;

  SmallVector<Axis, 2> Axes;
  for (unsigned D = 0; D < Info[Lead.Write].Subscripts.size(); ++D)
    if (std::optional<Axis> A = followCells(At, Lead, D))
      Axes.push_back((*A)[Lead].Depth ? At.aligned(*A) : *A);
  if (Axes.size() + 1 != NumLoops)
    return;
  SmallVector<Accumulation, 2> Sums;
  for (const Statement *S : Hot) {
    std::optional<Accumulation> A = findAccumulation(At, S, Axes);
    if (!A)
      return;
    Sums.push_back(*A);
  }

  if (Axes.size() == 1)
    return proposeCore(At, Sums, Axes[0].inBlocks(8, RowTile), Axis(), 1,
                       Propose);
  SmallVector<TileShape, 4> Shapes =
      findTileShapes(Info, {&Lead}, Axes[0][Lead].Depth, *Axes[1][Lead].Depth);
  if (Shapes.empty())
    return;
  Shapes.truncate(1);
  // Some nests are legal only if the blocks of rows line up with the lanes,
  // which takes a fixed width.
  if (TileShape Fixed = Shapes[0]; Fixed.VScale) {
    Fixed.LanesPerVector /= std::exchange(Fixed.VScale, 0);
    Shapes.push_back(Fixed);
  }
  for (const TileShape &Shape : Shapes)
    proposeCore(At, Sums, Axes[0].inBlocks(Shape.Rows, RowTile),
                Shape.lanesAlong(Axes[1]), Shape.LanesPerVector, Propose);
}
