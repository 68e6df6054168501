//===- Size.cpp - How much code a program is ------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Ast/Size.h"
#include "llvm/Transforms/Polly/Ast/TileLoops.h"

using namespace llvm;
using namespace llvm::polly;

/// The gain that even the least code must promise, and the operations for each
/// of which it must promise as much again. Those come to about 30 KB.
static constexpr double LeastGain = 1.4, OperationsPerGain = 2500;
/// Code counts once more for each time that its guard asks for so many
/// iterations, or for data that fill this share of the last cache.
static constexpr double RareWork = 1 << 24, RareShareOfCache = 0.25;

bool polly::holdsLoop(const AstNode &Node) {
  return any_of(Node.Children, [](const AstNode &Child) {
    return Child.K == AstNode::For || holdsLoop(Child);
  });
}

/// The reads and writes of memory whose lanes are not next to each other.
static unsigned countGathers(const Assignment &A) {
  auto IsGather = [](const Cell &C) {
    return C.Memory && !C.Subscripts.empty() &&
           (any_of(drop_end(C.Subscripts),
                   [](const Formula &F) { return F.involves(Var::lane()); }) ||
            uint64_t(C.Subscripts.back().slope(Var::lane()).value_or(2)) > 1);
  };
  return IsGather(A.Target) + count_if(make_second_range(A.Reads), IsGather);
}

bool polly::hasShortBody(const AstNode &Loop, unsigned Vectors) {
  constexpr unsigned LongBody = 16;
  uint64_t Operations = 0;
  Loop.walk([&](const AstNode &Node) {
    if (const Assignment *A = Node.Write.get()) {
      SmallVector<const Expr *, 8> Leaves(make_first_range(A->Reads));
      uint64_t Own = count_if(
          postOrder({A->OnlyIf, A->Stored}, Leaves), [&](const Expr *E) {
            return E->K == Expr::Operation && !A->Reads.contains(E);
          });
      Operations +=
          std::max<uint64_t>(Own, 1) * Vectors + LongBody * countGathers(*A);
    }
  });
  return Operations < LongBody;
}

static uint64_t countOperations(const AstNode &Node, const AstNode &Tile) {
  constexpr unsigned PerLoop = 10, PerGatheredLane = 2, PerBranchingLane = 20;
  uint64_t Count = Node.K == AstNode::For ? PerLoop : 0;
  // A front gathers nothing, but has wide vectors and moves its windows.
  if (const auto *Form =
          Node.Form ? std::get_if<FrontLoop>(&Node.Form->How) : nullptr) {
    AstNode Split;
    Split.Vectors = Tile.Lanes.getFixedValue() / Form->Chunk;
    for (const FrontLoop::Window &W : Form->Windows)
      Count += (bool(W.Entering) + bool(W.Leaving)) *
               (W.Stage ? 4 * PerLoop + 6 * Form->Chunk : PerLoop);
    return Count + countOperations(Node.Children[0], Split);
  }
  if (const Assignment *A = Node.Write.get()) {
    SmallVector<const Expr *, 8> Leaves(make_first_range(A->Reads));
    // No target gathers narrow cells under a mask.
    bool Branches = (A->OnlyIf || !A->Mask.isConstant(1)) &&
                    A->Target.Ty->getScalarSizeInBits() < 32;
    Count += Tile.Rows * Tile.Vectors *
             (postOrder({A->OnlyIf, A->Stored}, Leaves).size() +
              (Branches ? PerBranchingLane : PerGatheredLane) *
                  Tile.Lanes.getKnownMinValue() * countGathers(*A));
  }
  for (const AstNode &Child : Node.Children)
    Count += countOperations(Child, Node.K == AstNode::Tile ? Node : Tile);
  return Count;
}

static uint64_t countOperations(const Guard &Checks) {
  constexpr unsigned PerTest = 4;
  uint64_t Tests = Checks.Loads.size();
  for (const Guard::Extent &Own : Checks.Extents)
    Tests += 2 * Own.Subscripts.size();
  for (const RangeCheck &Range : Checks.Ranges)
    Tests += Range.Terms.size();
  return PerTest * Tests;
}

bool polly::earnsItsSize(const Ast &Program, const Plan &Chosen,
                         const Machine &Target) {
  const Thresholds &AtLeast = Chosen.AtLeast;
  // The estimate is for one thread.
  if (AtLeast.ThreadWork)
    return true;
  double Rarity = 1;
  if (any_of(Program.Checks.WorkFactors, [](const Formula &F) {
        return F.involves([](Var) { return true; });
      }))
    Rarity += AtLeast.Work / RareWork +
              AtLeast.Bytes /
                  (RareShareOfCache * Target.Caches[Machine::NumCaches - 1]);
  double Size = (countOperations(Program.Body, AstNode()) +
                 countOperations(Program.Checks)) /
                OperationsPerGain,
         Price = Rarity * Size;
  // Speed comes before size, unless that is out of all proportion, or the code
  // will hardly ever run.
  constexpr double SureGain = 3;
  return Chosen.OriginalCost >=
         Chosen.Cost * std::min(LeastGain * (1 + Price),
                                std::max({SureGain, Size * Price, Rarity}));
}
