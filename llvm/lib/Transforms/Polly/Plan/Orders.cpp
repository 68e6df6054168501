//===- Orders.cpp - Distribution and interchange --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

unsigned Region::bandEnd() const { return G.front()->commonDepth(*G.back()); }

unsigned Region::blockSize(uint64_t Wanted, std::optional<unsigned> Slot,
                           unsigned Multiple) const {
  if (Slot && !Info.Opts.Tiling)
    Wanted = UINT64_MAX;
  else if (Slot && *Slot < Info.Opts.TileSizes.size())
    Wanted = Info.Opts.TileSizes[*Slot];
  else if (Info.Opts.PlanSeed)
    Wanted = Multiple * (2 + Info.Opts.PlanSeed % 3);
  return std::max<uint64_t>(std::min<uint64_t>(Wanted, 1 << 16) / Multiple,
                            Multiple > 1 ? 1 : 2) *
         Multiple;
}

SmallVector<Group, 4> polly::partitionByLoop(const Group &G, unsigned Depth) {
  SmallVector<Group, 4> Parts;
  for (const Statement *S : G) {
    if (Parts.empty() || Parts.back().back()->commonDepth(*S) <= Depth)
      Parts.emplace_back();
    Parts.back().push_back(S);
  }
  return Parts;
}

PlanNode polly::originalOrder(const Region &At, const InnerOrder &How) {
  std::vector<PlanNode> Children, Leaves;
  auto Flush = [&] {
    if (Leaves.empty())
      return;
    PlanNode Run = PlanNode::sequence(std::exchange(Leaves, {}));
    Axis Scan = Axis::along(Run.Statements, *How.Sunk);
    Children.push_back(PlanNode::loop(std::move(Scan), std::move(Run)));
  };
  for (const Group &Part : partitionByLoop(At.G, At.Depth)) {
    if (Part[0]->depth() <= At.Depth) {
      (How.Sunk ? Leaves : Children).push_back(PlanNode::leaf(Part[0]));
      continue;
    }
    // A loop that LLVM will unroll stays beneath the one that it vectorizes.
    if (How.Sunk && At.Depth > *How.Sunk &&
        all_of(Part,
               [&](auto *S) {
                 return all_of(drop_begin(S->Loops, At.Depth),
                               [&](auto *L) { return At.Info.isTiny(L); });
               }) &&
        At.Depth >= At.bandEnd()) {
      Leaves.push_back(originalOrder({At.Info, Part, At.Depth}));
      continue;
    }
    Flush();
    if ((How.Omitted & bit(At.Depth)) || How.Sunk == At.Depth) {
      Children.push_back(originalOrder({At.Info, Part, At.Depth + 1}, How));
      continue;
    }
    bool Splits = How.SplitsInnermost &&
                  all_of(Part,
                         [&](const Statement *S) {
                           return S->depth() == At.Depth + 1;
                         }) &&
                  scalarsFollowing(Part, At.Depth).empty();
    for (const Group &Piece : Splits ? findComponents({At.Info, Part, At.Depth})
                                     : SmallVector<Group, 4>{Part})
      Children.push_back(
          PlanNode::loop(Axis::along(Piece, At.Depth),
                         originalOrder({At.Info, Piece, At.Depth + 1}, How)));
  }
  Flush();
  return PlanNode::sequence(std::move(Children));
}

SmallVector<Group, 4> polly::findComponents(const Region &At) {
  // With at most 64 statements, the transitive closure is the simplest way.
  std::array<uint64_t, 64> Before = {};
  At.Info.forEachDependence(At.G, outside(At.Depth), [&](const Dependence &D) {
    Before[D.Target->Id] |= uint64_t(1) << D.Source->Id;
  });
  for (const Statement *S : At.G)
    if (is_contained(At.G, At.Info[S].Partner))
      Before[S->Id] |= uint64_t(1) << At.Info[S].Partner->Id;
  for (const Statement *Via : At.G)
    for (const Statement *S : At.G)
      if (Before[S->Id] >> Via->Id & 1)
        Before[S->Id] |= Before[Via->Id];

  SmallVector<Group, 4> Components;
  for (uint64_t Left = maskOf(At.G); Left;)
    for (const Statement *S : At.G) {
      Group Cycle;
      for (const Statement *T : At.G)
        if (T == S || (Before[S->Id] >> T->Id & Before[T->Id] >> S->Id & 1))
          Cycle.push_back(T);
      if (!(Left >> S->Id & 1) || (Before[S->Id] & Left & ~maskOf(Cycle)))
        continue;
      Left &= ~maskOf(Cycle);
      Components.push_back(Cycle);
      break;
    }
  return Components;
}

bool polly::mayPermute(const Region &At, DepthMask Blocked, DepthMask Sunk,
                       std::optional<unsigned> Innermost) {
  bool Result = true;
  At.Info.forEachDependence(At.G, outside(At.Depth), [&](const Dependence &D) {
    if (D.IsReorderable)
      return;
    bool MayTie = true;
    for (unsigned Depth = At.Depth; Depth < D.Signs.size(); ++Depth) {
      bool MayGoBack = D.Signs[Depth] & Dependence::Negative;
      if (Blocked & bit(Depth))
        Result &= !MayGoBack;
      if (Sunk & bit(Depth) || !MayTie)
        continue;
      Result &= !MayGoBack;
      MayTie = D.Signs[Depth] & Dependence::Zero;
    }
    // Neighbours in the text stay together in the loop that has moved.
    bool StaysCarried = Innermost == D.Level &&
                        D.Source->Loops == D.Target->Loops &&
                        all_of(At.G, [&](const Statement *S) {
                          return S->Id < D.Target->Id || S->Id > D.Source->Id ||
                                 S->Loops == D.Source->Loops;
                        });
    Result &= !MayTie || D.Source->Id <= D.Target->Id || StaysCarried;
  });
  return Result;
}

SmallVector<const Array *, 2> polly::scalarsFollowing(const Group &G,
                                                      unsigned Depth) {
  SmallVector<const Array *, 2> Result;
  for (const Statement *S : G) {
    const Array *A = S->Write->Target;
    if (A->K == Array::Scalar && A->Scope > Depth && !is_contained(Result, A))
      Result.push_back(A);
  }
  return Result;
}

SmallVector<const Array *, 2>
polly::scalarsToExpand(const Region &At, const PlanNode &Order, unsigned Sunk) {
  SmallVector<const Array *, 2> Result = scalarsFollowing(At.G, Sunk);
  erase_if(Result, [&](const Array *Scalar) {
    unsigned Loops = 0;

    Order.walk([&](const PlanNode &Node) {
      if (Node.K != PlanNode::Loop ||
          Node.Scan[*Node.Statements[0]].Depth != Sunk)
        return;
      Loops += At.Info.touches(Node.Statements, Scalar);
    });
    return Loops == 1 && Scalar->isVariable();
  });
  return Result;
}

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

void polly::interchange(const Region &At, Proposals Propose) {
  const Survey &Info = At.Info;
  const Statement *Hot = Info.busiest(At.G)[0];
  unsigned Sunk = At.Depth, Bytes = Info[Hot].WidestBits / 8;
  if (Hot->depth() == Sunk + 1 || !mayPermute(At, 0, bit(Sunk), Sunk))
    return;

  PlanNode Order = originalOrder(At, {0, Sunk});
  Order.Expanded = scalarsToExpand(At, Order, Sunk);
  Order.Summary = "moved " + describe(At.loop(Sunk)) + " innermost";
  if (Order.Expanded.empty())
    Propose(Order, 0);
  // Strips bound the expanded scalars, and keep a row in the first cache.
  Axis Along = Axis::along(At.G, Sunk);
  if (mayPermute(At, bit(Sunk), bit(Sunk), Sunk)) {
    PlanNode Strips = PlanNode::loop(
        Along.inBlocks(
            At.blockSize(Info.Target.Caches[0] / 4 / Bytes, std::nullopt),
            LaneBlock),
        Order);
    Propose(std::move(Strips), 1);
  }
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
