//===- Batches.cpp - Run independent problems in lanes --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A triangular solve with many right-hand sides is as many problems that have
/// nothing to do with each other, and so are the filters of a convolution. With
/// one in each lane, all work is done on whole vectors, whatever the shape of a
/// problem. Caches put the lanes next to each other.
///
//===----------------------------------------------------------------------===//

#include "Batch.h"
#include "llvm/Transforms/Polly/Plan/Machine.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether the loop of \p S at \p Depth runs alike whatever its others do.
static bool isFree(const Region &At, const Statement *S, unsigned Depth) {
  auto Ties = [&](const NestLoop *L) {
    return At.Info[L].Coupled | At.Info[L].Shifted;
  };
  const StatementDigest &Own = At.Info[S];
  return !At.Info.isTiny(S->Loops[Depth]) &&
         (At.Info[S->Write].Follows & bit(Depth)) &&
         !(Own.Conditional & bit(Depth)) &&
         !(Ties(S->Loops[Depth]) & ~outside(At.Depth)) &&
         none_of(S->Loops,
                 [&](const NestLoop *L) { return Ties(L) & bit(Depth); });
}

/// Takes the loop of \p Lead at \p Depth, and for the statements outside it
/// their innermost free one. No dependence may go from one lane to another.
static std::optional<Axis> findLanes(const Region &At, const Statement *Lead,
                                     unsigned Depth) {
  Axis Lanes;
  for (const Statement *S : At.G) {
    unsigned Own = Depth;
    if (S->commonDepth(*Lead) <= Depth)
      for (Own = S->depth() - 1; Own > At.Depth && !isFree(At, S, Own);)
        --Own;
    if (!isFree(At, S, Own) || any_of(At.G, [&](const Statement *T) {
          return T->Id < S->Id &&
                 T->commonDepth(*S) > std::min(Own, *Lanes[*T].Depth) &&
                 Lanes[*T].Depth != Own;
        }))
      return std::nullopt;
    Lanes.Coordinates.merge(Axis::along({S}, Own).Coordinates);
  }

  bool AreApart = true;
  At.Info.forEachDependence(At.G, outside(At.Depth), [&](const Dependence &D) {
    unsigned From = *Lanes[*D.Source].Depth, To = *Lanes[*D.Target].Depth;
    AreApart = AreApart &&
               (From < D.Signs.size()
                    ? D.Signs[From] == Dependence::Zero
                    : D.Pairs.isSubsetOf(equals(Var::counter(From),
                                                Var::counter(To).copy(1))));
  });
  if (!AreApart)
    return std::nullopt;
  return At.aligned(Lanes);
}

/// Runs each problem in its own order, on caches. Gives nothing if there is no
/// use for those.
static std::optional<PlanNode> runOnCaches(const Batch &B, const Axis &Lanes) {
  const Region &At = B.At;
  std::vector<Cache> Caches = chooseCaches(At, Lanes, B.LanesPerVector);
  if (none_of(Caches, [&](const Cache &C) { return isRevisited(At, C); }))
    return std::nullopt;
  unsigned Depth = At.Depth;
  for (const Cache &C : Caches)
    Depth = std::max(Depth, findCacheDepth(At, C));
  PlanNode Node = B.inLockstep(At.G, Depth, Lanes);
  Node.Summary =
      describeCaches(Caches) + describeTile(Node, *At.Info.busiest(At.G)[0]);
  for (;; --Depth) {
    copy_if(Caches, std::back_inserter(Node.Caches),
            [&](const Cache &C) { return findCacheDepth(At, C) == Depth; });
    if (Depth == At.Depth)
      break;
    if (B.Lanes[*At.G[0]].Depth != Depth - 1)
      Node = PlanNode::loop(Axis::along(At.G, Depth - 1), std::move(Node));
  }

  return Node;
}

static SmallVector<Axis, 4> listBlocks(const Batch &B) {
  SmallVector<Axis, 4> Blocks;
  for (unsigned Vectors : {8, 4, 2, 1})
    Blocks.push_back(
        TileShape{1, Vectors, B.LanesPerVector, B.At.Info.Target.VScale}
            .lanesAlong(B.Lanes));
  return Blocks;
}

/// In `for k: finish column k; for j > k: update column j from it`, a block of
/// columns takes all updates from the blocks before it while it is in a cache.
/// Then its own columns are finished in turn.
static void proposeLeftLooking(const Region &At, const Group &Hot,
                               unsigned LanesPerVector, Proposals Propose) {
  const Survey &Info = At.Info;
  unsigned Lane = At.Depth + 1;
  Var Pivot = Var::counter(At.Depth), Column = Var::counter(Lane);
  const NestLoop *Columns = Hot[0]->Loops[Lane];
  Group Updates;
  copy_if(At.G, std::back_inserter(Updates),
          [&](const Statement *S) { return is_contained(S->Loops, Columns); });
  // Register tiles serve an update that is a single loop.
  if (Info[Columns].Coupled != bit(At.Depth) ||
      !is_contained(Updates, Hot.back()) ||
      Hot[0]->Loops == Hot.back()->Loops ||
      Info.carries(Updates, outside(Lane), Lane) ||
      !Columns->Iterations.isSubsetOf(Aff(Column) > Pivot))
    return;

  Axis Positions = Axis::along(Updates, Lane);
  for (const Statement *S : At.G)
    Positions.Coordinates.try_emplace(
        S->Id, Axis::Coordinate{{{{Pivot, 1}}}, std::nullopt});

  Region Earlier{Info, Updates, At.Depth};
  Batch B{Earlier, At.aligned(Positions), At.Depth, LanesPerVector};
  for (const Axis &Lanes : listBlocks(B)) {
    std::optional<PlanNode> FromEarlier = runOnCaches(B, Lanes);
    if (!FromEarlier)
      return;
    std::vector<PlanNode> Steps;
    for (const Group &Part : partitionByLoop(At.G, Lane))
      Steps.push_back(Part == Updates ? B.inLockstep(Part, Lane, Lanes)
                                      : originalOrder({Info, Part, Lane}));
    PlanNode Own = PlanNode::loop(Axis::along(At.G, At.Depth),
                                  PlanNode::sequence(std::move(Steps)));
    // Half of its lanes are idle, and a typical matrix has 800 columns.
    Own.Share = Lanes.Size / 400.0;
    Set IsEarlier =
        Aff(Pivot) + Lanes[*Hot[0]].Position.Constant < Aff(Lanes.origin());
    for (const Statement *S : Updates) {
      FromEarlier->Filters[S->Id] = IsEarlier;
      Own.Filters[S->Id] = ~IsEarlier;
    }
    Propose(PlanNode::loop(Lanes, PlanNode::sequence({std::move(*FromEarlier),
                                                      std::move(Own)})),
            4 * MaxDepth);
  }
}

void polly::tileBatches(const Region &At, Proposals Propose) {
  const Survey &Info = At.Info;
  Group Hot = Info.busiest(At.G);
  unsigned WidestBits = 8;
  for (const Statement *S : At.G)
    WidestBits = std::max(WidestBits, Info[S].WidestBits);
  unsigned LanesPerVector = Info.Target.VectorBits / WidestBits,
           NumLoops = Hot[0]->depth() - At.Depth;
  // Other transformations jam the rows of problems that are not triangular.
  bool IsTriangle = all_of(Hot,
                           [&](const Statement *S) {
                             return S->depth() == Hot[0]->depth();
                           }) &&
                    any_of(Hot[0]->Loops, [&](const NestLoop *L) {
                      return Info[L].Coupled & ~outside(At.Depth);
                    });
  bool MustJam = reliesOnHint(Info, At.G);
  if (IsTriangle && NumLoops == 2 && !MustJam)
    jamTriangles({At, Axis(), At.Depth}, 4 * MaxDepth, Propose);
  if (LanesPerVector < 2 || NumLoops < 2)
    return;
  if (IsTriangle && NumLoops == 3 && !MustJam)
    proposeLeftLooking(At, Hot, LanesPerVector, Propose);

  for (unsigned Lane = At.Depth; Lane < Hot[0]->depth(); ++Lane) {
    std::optional<Axis> Lanes = findLanes(At, Hot[0], Lane);
    if (!Lanes)
      continue;
    Batch B{At, *Lanes, At.Depth + (Lane == At.Depth), LanesPerVector};
    if (IsTriangle && NumLoops == 3 && B.Row < At.bandEnd() &&
        none_of(At.G, [&](auto *S) { return B.laneBit(S) == bit(B.Row); }))
      jamTriangles(B, 4 * Lane, Propose);
    for (const Axis &Block : listBlocks(B)) {
      std::optional<PlanNode> Node =
          MustJam ? std::nullopt : runOnCaches(B, Block);
      if (!Node)
        break;
      Propose(PlanNode::loop(Block, std::move(*Node)), 4 * Lane + 2);
    }
  }
}
