//===- Reordering.cpp - Other orders for loops of scalars -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

void polly::clearForVectors(const Region &At, Proposals Propose) {
  const Survey &Info = At.Info;
  const NestLoop &L = At.loop(At.Depth);
  if (!Info[&L].Fate || Info[&L].Fate->Lanes != 1 || Info.isTiny(&L) ||
      !Info.Opts.Vectorization)
    return;
  // LLVM may think little of gathers, in the new code too.
  auto IsPlain = [&](const Access *A) {
    return A->Target->isVariable() || !(Info[A].Follows & bit(At.Depth)) ||
           (Info[A].isContiguous(At.Depth) && !Info[A].Clamped);
  };
  auto IsGather = [&](const Expr *E) {
    return E->K == Expr::Lookup && (Info.follows(E) & bit(At.Depth)) &&
           !Info.looksAlongRow(E, At.Depth);
  };
  PlanNode Order = originalOrder(At);
  Order.Summary = "cleared the way for vectors over " + describe(L);
  if (Info.isUnrolled(Order.Children[0]) &&
      all_of(At.G, [&](const Statement *S) {
        return all_of(Info[S].Accesses, IsPlain) &&
               none_of(Info[S].Nodes, IsGather);
      }))
    Propose(std::move(Order), 0);
}

static void proposeSunk(const Region &At, const InnerOrder &How,
                        Proposals Propose) {
  const Survey &Info = At.Info;
  unsigned Sunk = At.Depth, Bytes = Info[Info.busiest(At.G)[0]].WidestBits / 8;
  PlanNode Order = originalOrder(At, How);
  Order.Expanded = scalarsToExpand(At, Order, Sunk);
  Order.Summary = "moved " + describe(At.loop(Sunk)) + " innermost";
  if (Order.Expanded.empty())
    Propose(Order, 2 * How.KeepsTiny);
  // Strips bound the expanded scalars, and keep a row in the first cache.
  Axis Along = Axis::along(At.G, Sunk);
  if (mayPermute(At, bit(Sunk), bit(Sunk), Sunk)) {
    PlanNode Strips = PlanNode::loop(
        Along.inBlocks(
            At.blockSize(Info.Target.Caches[0] / 4 / Bytes, std::nullopt),
            LaneBlock),
        Order);
    Propose(std::move(Strips), 2 * How.KeepsTiny + 1);
  }
}

void polly::interchange(const Region &At, Proposals Propose) {
  const Survey &Info = At.Info;
  const Statement *Hot = Info.busiest(At.G)[0];
  unsigned Sunk = At.Depth;
  if (Hot->depth() == Sunk + 1 || !mayPermute(At, 0, bit(Sunk), Sunk))
    return;

  // A loop over blocks has one iteration for each of those within.
  if (any_of(Hot->Loops, [&](auto *L) { return Info[L].Shifted & bit(Sunk); }))
    return;

  // The fields of a record, or the channels of a pixel, may stay together.
  unsigned Last = Hot->depth() - 1;
  if (Last > Sunk + 1 && Info.isTiny(Hot->Loops[Last]) &&
      Info[Hot->Write].step(Last).value_or(0) &&
      Info[Hot->Write].step(Sunk).value_or(0))
    proposeSunk(At, {0, Sunk, false, nullptr, /*KeepsTiny=*/true}, Propose);
  proposeSunk(At, {0, Sunk}, Propose);
}

void polly::tileForCache(const Region &At, Proposals Propose) {
  const Statement *Hot = At.Info.busiest(At.G)[0];
  unsigned Outer = At.Depth, Inner = Outer + 1;
  if (!At.Info.Opts.Tiling || At.bandEnd() <= Inner ||
      !mayPermute(At, bit(Outer) | bit(Inner), 0))
    return;
  // Square blocks of whole lines, for arrays that are walked crosswise. The
  // loops keep their order: a walk down the columns of what was walked by rows
  // is at the mercy of the stride.
  unsigned Side = 4 * Machine::LineBytes / At.Info[Hot->Write].Bytes;
  PlanNode Order = PlanNode::loop(
      Axis::along(At.G, Inner).inBlocks(At.blockSize(Side, 1), LaneBlock),
      originalOrder(At));
  Order = PlanNode::loop(
      Axis::along(At.G, Outer).inBlocks(At.blockSize(Side, 0), RowBlock),
      std::move(Order));
  Order.Summary = "tiled " + describe(At.loop(Outer)) + " and " +
                  describe(At.loop(Inner)) + " for the cache";
  Propose(std::move(Order), 0);
}
