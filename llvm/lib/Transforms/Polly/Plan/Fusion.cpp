//===- Fusion.cpp - Joins neighbouring loops ------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Two passes over the rows of one array become one, so that the second finds
/// each row in the cache. Their inner loops stay apart, each with its own plan.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

static bool walksRows(const Survey &Info, const PlanNode &Node) {
  return Node.K == PlanNode::Loop && Node.Held.empty() &&
         !Info.isUnrolled(Node.Children[0]);
}

static bool shareMatrix(const Survey &Info, const Group &First,
                        const Group &Second) {
  return any_of(Info.busiest(First), [&](const Statement *S) {
    return any_of(Info[S].Accesses, [&](const Access *A) {
      return A->Target->K != Array::Scalar && popcount(Info[A].Follows) > 1 &&
             Info.touches(Second, A->Target);
    });
  });
}

/// Cuts \p Loop into the blocks of \p Like, if it has none of that kind.
static void matchBlocks(PlanNode &Loop, const Axis &Like) {
  bool IsTaken = Loop.Scan.Size > 1 || Like.Size == 1 || Like.SizePerScale;
  Loop.walk([&](const PlanNode &Node) {
    IsTaken |= Node.Scan.Size > 1 && Node.Scan.Time == Like.Time;
  });
  if (IsTaken)
    return;
  Axis Blocks = Loop.Scan.inBlocks(Like.Size, Like.Time.Index);
  Loop = PlanNode::loop(std::move(Blocks), std::move(Loop));
}

std::optional<PlanNode> polly::fuse(const Region &At, PlanNode First,
                                    PlanNode Second) {
  constexpr int64_t MaxLag = 8;
  const Survey &Info = At.Info;
  if (!walksRows(Info, First) || !walksRows(Info, Second) ||
      !shareMatrix(Info, First.Statements, Second.Statements))
    return std::nullopt;
  matchBlocks(First, Second.Scan);
  matchBlocks(Second, First.Scan);
  Axis Scan = First.Scan;
  if (!(Scan.width() == Second.Scan.width()) ||
      (Scan.Size > 1 && Scan.Time != Second.Scan.Time))
    return std::nullopt;

  // The second loop stays behind all that it needs of the first.
  int64_t Lag = 0;
  Info.forEachDependence(At.G, outside(At.Depth), [&](const Dependence &D) {
    if (Lag <= MaxLag && First.contains(D.Source) &&
        Second.contains(D.Target) && D.Level >= At.Depth)
      Lag = std::max(
          Lag,
          D.Pairs
              .constantMaximum(Aff(First.Scan[*D.Source].Position) -
                               Aff(Second.Scan[*D.Target].Position).toCopy(1))
              .value_or(INT64_MAX));
  });
  // The tiles within a block rely on its positions.
  if (Lag > (Scan.Size > 1 ? 0 : MaxLag))
    return std::nullopt;
  for (const Statement *S : Second.Statements)
    (Scan.Coordinates[S->Id] = Second.Scan[*S]).Position.Constant += Lag;

  std::vector<PlanNode> Bodies;
  for (const PlanNode *Loop : {&First, &Second}) {
    PlanNode &Body = Bodies.emplace_back(Loop->Children[0]);
    append_range(Body.Expanded, Loop->Expanded);
    Body.Recipe = Body.Recipe ? Body.Recipe : Loop->Recipe;
    if (!Loop->Summary.empty())
      Body.Summary =
          Loop->Summary + (Body.Summary.empty() ? "" : ", " + Body.Summary);
  }
  PlanNode Node =
      PlanNode::loop(std::move(Scan), PlanNode::sequence(std::move(Bodies)));
  Node.Summary = "fused the passes over " +
                 describe(*First.Statements[0]->Loops[At.Depth]);
  return Node;
}
