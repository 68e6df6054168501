//===- Borders.cpp - Runs the heads and tails of cores in lockstep --------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a core leaves over is a small triangular solve. Away from the diagonal,
/// either its lanes or its rows are independent, and can run together.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

static Set instancesIn(const PlanNode &Border, const PlanNode &Core,
                       const Statement &S) {
  Set Result = S.Domain & Core.Rows.block(S) & Core.Lanes.block(S);
  auto Filter = Border.Filters.find(S.Id);
  return Filter == Border.Filters.end() ? Result : Result & Filter->second;
}

/// The tiles in which the border may carry a dependence along \p Along. Only
/// their place relative to the diagonal counts.
static Set findTiedTiles(const Region &At, const PlanNode &Border,
                         const PlanNode &Core, const Axis &Along) {
  Set Tied = Set::empty();
  At.Info.forEachDependence(At.G, outside(At.Depth), [&](const Dependence &D) {
    Set Pairs = D.Pairs - equals(Aff(Along[*D.Source].Position),
                                 Aff(Along[*D.Target].Position).toCopy(1));
    if (Pairs.isEmpty())
      return;
    Pairs &= instancesIn(Border, Core, *D.Source) &
             instancesIn(Border, Core, *D.Target).toCopy(1);
    if (!Pairs.isEmpty())
      Tied = (Tied | Pairs.projectOut([](Var V) {
               return V.K != Var::Time && V != Var::vscale();
             })).hull();
  });
  if (Tied.isEmpty())
    return Tied;
  Set Band = Set::universe();
  for (const Linear &C : Tied.constraints().value_or(SmallVector<Linear, 8>()))
    if (C[Core.Rows.Time] && C[Core.Lanes.Time])
      Band &= Aff(C) >= 0;
  return Band;
}

static void runInLockstep(const Survey &Info, PlanNode &Border,
                          const PlanNode &Core) {
  const Group &All = Border.Statements;
  Region At{Info, All, *Border.Scan[*All[0]].Depth};
  std::vector<PlanNode> Versions;
  Set Left = Set::universe();
  auto Enter = [&](const Set &Tiles) {
    Group Present;
    copy_if(All, std::back_inserter(Present), [&](const Statement *S) {
      return !(instancesIn(Border, Core, *S) & Tiles).isEmpty();
    });
    return Present;
  };
  auto Add = [&](PlanNode Version, const Set &Tiles) {
    holdCells(Info, Version, outside(At.Depth));
    for (const Statement *S : Version.Statements)
      Version.Filters[S->Id] = Tiles;
    Versions.push_back(std::move(Version));
  };

  for (const Axis *Along : {&Core.Lanes, &Core.Rows}) {
    if (Enter(Left).empty())
      break;
    Set Free = (Left - findTiedTiles(At, Border, Core, *Along)).coalesce();
    Group G = Enter(Free);
    std::optional<unsigned> Depth =
        G.empty() ? std::nullopt : (*Along)[*G[0]].Depth;
    if (!Depth || any_of(G, [&](const Statement *S) {
          return (*Along)[*S].Depth != Depth;
        }))
      continue;
    PlanNode Body = originalOrder({Info, G, At.Depth}, {bit(*Depth)});
    Add(Along == &Core.Lanes
            ? PlanNode::tile(Axis(), *Along, Core.LanesPerVector,
                             std::move(Body))
            : PlanNode::tile(*Along, Axis(), 1, std::move(Body)),
        Free);
    Left = (Left - Free).coalesce();
  }
  if (Versions.empty())
    return;
  if (Group G = Enter(Left); !G.empty())
    Add(originalOrder({Info, G, At.Depth}), Left);

  // A sequence even of one, whose filters are the border's.
  PlanNode Result = Border;
  Result.K = PlanNode::Sequence;
  Result.Held.clear();
  Result.Children = std::move(Versions);
  Border = std::move(Result);
}

void polly::vectorizeBorders(const Survey &Info, PlanNode &Node) {
  const auto Core = find_if(Node.Children, [](const PlanNode &Child) {
    return Child.K == PlanNode::Tile && Child.Rows.Size > 1 &&
           Child.Lanes.Size > 1;
  });
  for (PlanNode &Child : Node.Children)
    if (Core != Node.Children.end() && Child.BorderWidth &&
        Child.K == PlanNode::Loop && Child.Scan.Size == 1)
      runInLockstep(Info, Child, *Core);
    else
      vectorizeBorders(Info, Child);
}
