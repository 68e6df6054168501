//===- Orders.cpp - The order of the text, and its parts ------------------===//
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

Axis Region::aligned(Axis Positions) const {
  const Statement *Lead = Info.busiest(G)[0];
  Var Counter = Var::counter(*Positions[*Lead].Depth);
  // The first block would be partial, which is much of a short loop.
  constexpr int64_t LongLoop = 256;
  if (Info[Lead->Loops[Counter.Index]].MaxTrips.value_or(LongLoop) < LongLoop &&
      !Info.isSideOfTriangle(*Lead, Counter.Index))
    return Positions;
  for (const Access *A : Info[Lead].Accesses)
    for (const Linear &Subscript : Info[A].Subscripts)
      if (A->Target->K != Array::Scalar && Subscript.Coefficients.size() == 1 &&
          Subscript[Counter] > 0) {
        for (Axis::Coordinate &C : make_second_range(Positions.Coordinates))
          C.Position.Constant +=
              divideFloorSigned(Subscript.Constant, Subscript[Counter]);
        return Positions;
      }
  return Positions;
}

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
        (How.KeepsTiny || At.Depth >= At.bandEnd())) {
      Leaves.push_back(originalOrder({At.Info, Part, At.Depth}));
      continue;
    }
    Flush();
    if ((How.Omitted & bit(At.Depth)) || How.Sunk == At.Depth ||
        (How.Lanes && (*How.Lanes)[*Part[0]].Depth == At.Depth)) {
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
