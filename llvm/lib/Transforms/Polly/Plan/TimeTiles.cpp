//===- TimeTiles.cpp - Many time steps on one block -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// If each sweep needs its neighbours at distance one from the sweep before,
/// then the position x + 2t of the first of two sweeps, and x + 2t + 1 of the
/// second, never falls along a dependence. Blocks of such positions can then
/// take many steps while they are in the cache.
///
//===----------------------------------------------------------------------===//

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

/// The place of each statement along the sweeps' loop at \p Depth. One that
/// lacks some loops, as on a boundary, goes by the cell that it writes.
static std::optional<Axis> findPlaces(const Region &At, const Statement &Lead,
                                      unsigned Depth, unsigned End) {
  const Survey &Info = At.Info;
  Axis Result;
  for (const Statement *S : At.G) {
    if (S->depth() >= End) {
      Result.Coordinates.merge(Axis::along({S}, Depth).Coordinates);
      continue;
    }
    const AccessDigest &Led = Info[Lead.Write], &Own = Info[S->Write];
    const auto *Dimension = find_if(Led.Subscripts, [&](const Linear &L) {
      return L[Var::counter(Depth)] == 1;
    });
    if (Dimension == Led.Subscripts.end() || Own.Clamped || Own.Divided ||
        S->Write->Target->K == Array::Scalar ||
        Own.Subscripts.size() != Led.Subscripts.size())
      return std::nullopt;
    Axis::Coordinate &Place = Result.Coordinates[S->Id];
    Place.Position = Own.Subscripts[Dimension - Led.Subscripts.begin()];
    for (auto [V, Coefficient] : Place.Position.Coefficients)
      if (isCounter(V) && V.Index > At.Depth)
        Place.Depth = V.Index;
  }
  return Result;
}

/// Adds a multiple of the time, and a shift for each sweep, so that no
/// dependence runs backwards. Returns the multiple.
static std::optional<int64_t> skew(const Region &At, Axis &Places) {
  constexpr int64_t MaxSlope = 8;
  struct Need {
    unsigned From, To;
    bool IsCarried;
    int64_t Distance;
  };
  // The statements of a sweep move together.
  std::map<unsigned, unsigned> SweepOf;
  SmallVector<Group, 4> Sweeps = partitionByLoop(At.G, At.Depth + 1);
  for (auto [Index, Sweep] : enumerate(Sweeps))
    for (const Statement *S : Sweep)
      SweepOf[S->Id] = Index;

  SmallVector<Need, 32> Needs;
  bool IsBounded = true;
  At.Info.forEachDependence(At.G, outside(At.Depth), [&](const Dependence &D) {
    if (!IsBounded)
      return;
    std::optional<int64_t> Distance =
        D.Pairs.constantMinimum(Aff(Places[*D.Target].Position).toCopy(1) -
                                Aff(Places[*D.Source].Position));
    IsBounded = Distance && *Distance >= -MaxSlope;
    Needs.push_back({SweepOf[D.Source->Id], SweepOf[D.Target->Id],
                     D.Level == At.Depth, Distance.value_or(0)});
  });

  for (int64_t Slope = 0; IsBounded && Slope <= MaxSlope; ++Slope) {
    // Longest paths, which settle unless the slope is too low.
    SmallVector<int64_t, 4> Shifts(Sweeps.size());
    bool Changed = true;
    for (unsigned Round = 0; Changed && Round <= Sweeps.size(); ++Round) {
      Changed = false;
      for (const Need &N : Needs) {
        int64_t Least = Shifts[N.From] - N.Distance - (N.IsCarried ? Slope : 0);
        Changed |= Least > Shifts[N.To];
        Shifts[N.To] = std::max(Shifts[N.To], Least);
      }
    }
    if (Changed)
      continue;
    for (auto &[Id, Place] : Places.Coordinates) {
      Place.Position.Constant += Shifts[SweepOf[Id]];
      if (Slope)
        Place.Position.Coefficients[Var::counter(At.Depth)] += Slope;
    }
    return Slope;
  }
  return std::nullopt;
}

/// The sweeps of one step, each with its block of \p Rows jammed, so that they
/// share the loads of their neighbours. \p End is the depth of a whole sweep.
static std::optional<PlanNode> jamSweeps(const Region &At, const Axis &Rows,
                                         unsigned End) {
  std::vector<PlanNode> Sweeps;
  bool IsChanged = false;
  for (const Group &G : partitionByLoop(At.G, At.Depth + 1)) {
    Region Sweep{At.Info, G, At.Depth + 1};
    std::optional<PlanNode> Jammed;
    if (Sweep.bandEnd() >= End)
      Jammed = jamRows(Sweep, Rows);
    IsChanged |= Jammed.has_value();
    Sweeps.push_back(Jammed ? std::move(*Jammed) : originalOrder(Sweep));
  }
  if (!IsChanged)
    return std::nullopt;
  return PlanNode::loop(Axis::along(At.G, At.Depth),
                        PlanNode::sequence(std::move(Sweeps)));
}

void polly::tileTime(const Region &At, Proposals Propose) {
  const Survey &Info = At.Info;
  const Statement &Lead = *Info.busiest(At.G).back();
  unsigned Time = At.Depth, End = Time + 1;
  if (Info[&At.loop(Time)].MaxTrips == 1)
    return;
  while (End < Lead.depth() && (Info[Lead.Write].Follows & bit(End)))
    ++End;
  unsigned Rank = End - Time - 1;
  SmallPtrSet<const Array *, 4> Arrays;
  for (const Statement *S : At.G)
    for (const Access *A : Info[S].Accesses)
      if (A->Target->K != Array::Scalar &&
          popcount(Info[A].Follows >> (Time + 1)) >= int(Rank)) {
        if (Info[A].Follows & ~Info[A].Divided & bit(Time))
          return;
        Arrays.insert(A->Target);
      }
  if (!Info.Opts.Tiling || Rank < 1 || Rank > 3 || Arrays.empty())
    return;

  SmallVector<Axis, 3> Places;
  int64_t Slope = 1;
  for (unsigned Depth = Time + 1; Depth < End; ++Depth) {
    std::optional<Axis> A = findPlaces(At, Lead, Depth, End);
    std::optional<int64_t> Own = A ? skew(At, *A) : std::nullopt;
    if (!Own)
      return;
    Slope = std::max(Slope, *Own);
    Places.push_back(*A);
  }

  // The outermost dimension streams through a window that the steps span. The
  // innermost stays long, for the vectors and the prefetcher. In three
  // dimensions such a window fits only the last cache.
  uint64_t Point = Arrays.size() * Info[Lead.Write].Bytes;
  uint64_t Cells = Info.Target.Caches[Rank == 1 ? 0 : 1] * 3 / 4 / Point;
  uint64_t Span = Rank == 3 ? 32 : Rank == 2 ? 24 : 64;
  SmallVector<uint64_t, 3> Blocks{Cells - std::min(Cells / 2, Span)};
  if (Rank == 2)
    Blocks = {4, Cells / (4 + Span + 2)};
  if (Rank == 3)
    Blocks = {4, 24, uint64_t(4096 / Info[Lead.Write].Bytes)};

  for (unsigned D = 0; D < Rank; ++D)
    Places[D] = Places[D].inBlocks(
        At.blockSize(Blocks[D], D + 1,
                     D + 1 == Rank && !Info.Opts.PlanSeed ? 32 : 1),
        FirstSkewedBlock + 1 + D);
  unsigned Steps = At.blockSize(Span / Slope, 0, 2);

  auto ProposeAround = [&](PlanNode Node, unsigned Variant) {
    // The later dimensions go outside, so that the window slides down the
    // first.
    for (const Axis &Place : Places)
      Node = PlanNode::loop(Place, std::move(Node));
    Node = PlanNode::loop(
        Axis::along(At.G, Time).inBlocks(Steps, FirstSkewedBlock),
        std::move(Node));
    Node.Summary = "skewed and tiled " + std::to_string(Steps) + " steps of " +
                   describe(At.loop(Time));
    Propose(std::move(Node), Variant);
  };
  // First, to win a tie: estimates miss what jamming saves of the first cache.
  if (Rank > 1 && Places[0].Size <= 4)
    if (std::optional<PlanNode> Jammed = jamSweeps(At, Places[0], End))
      ProposeAround(std::move(*Jammed), 1);
  ProposeAround(originalOrder(At), 0);
}
