//===- Splitting.cpp - Splitting the iterations of a loop -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

static PlanNode
splitInThree(const Region &At, const Set &Left, const Set &Right,
             const std::optional<PlanNode> &Sides = std::nullopt) {
  Set Parts[] = {Left.coalesce(), (~(Left | Right)).coalesce(),
                 (Right - Left).coalesce()};
  std::vector<PlanNode> Pieces(3, originalOrder(At));
  if (Sides)
    Pieces[0] = Pieces[2] = *Sides;
  for (auto [Piece, Part] : zip(Pieces, Parts))
    for (const Statement *S : At.G)
      Piece.Filters[S->Id] = Part;
  return PlanNode::sequence(std::move(Pieces));
}

/// Whether \p Border misses by no more than a few iterations, at any size.
static bool cutsLittle(const Statement &S, const Linear &Border) {
  constexpr int64_t Few = 8;
  return S.Loops.back()->Iterations.constantMinimum(Aff(Border)) >= -Few;
}

/// Parts the iterations in which some access lies over a border from the rest.
static void peelBorders(const Region &At, Proposals Propose) {
  Var Counter = Var::counter(At.Depth);
  const Set &Iterations = At.loop(At.Depth).Iterations;
  Set Left = Set::empty(), Right = Set::empty();
  SmallVector<Polynomial, 8> Seen;
  for (const Statement *S : At.G)
    for (const Linear &C :
         concat<const Linear>(At.Info[S].Interior, At.Info[S].Conditions)) {
      // One along an outer loop would leave tests or odd bounds within.
      if (!(C[Counter] || cutsLittle(*S, C)) ||
          is_contained(Seen, Polynomial(C)))
        continue;
      Seen.emplace_back(C);
      Set &Side = C[Counter] >= 0 ? Left : Right;
      Side = (Side | (S->Loops.back()->Iterations & (Aff(C) < 0))
                         .projectOut([&](Var V) {
                           return isCounter(V) && V.Index > At.Depth;
                         })
                         .gist(Iterations))
                 .coalesce();
    }
  if (Seen.empty() || (Iterations - Left - Right).isEmpty())
    return;
  PlanNode Node = splitInThree(At, Left, Right);
  Node.Children[0].BorderWidth = Node.Children[2].BorderWidth = 2;
  Node.Children[1].IsInterior = true;
  Node.Summary = "split the borders off " + describe(At.loop(At.Depth));
  Propose(std::move(Node), 0);
}

/// In `for j: d[i][j] = min(d[i][j], d[i][k] + d[k][j])`, all that the loop
/// carries begins or ends at j = k. Gives the distance from there, j - k.
static std::optional<Linear> findPivot(const Region &At) {
  const Survey &Info = At.Info;
  Var Counter = Var::counter(At.Depth);
  std::optional<Polynomial> Pivot;
  Linear Distance;
  bool IsOnlyCause = true;
  Info.forEachDependence(At.G, outside(At.Depth), [&](const Dependence &D) {
    if (D.Level != At.Depth)
      return;
    if (!D.SourceAccess) {
      IsOnlyCause = false;
      return;
    }
    const AccessDigest *Moving = &Info[D.SourceAccess],
                       *Still = &Info[D.TargetAccess];
    if (Still->Follows & bit(At.Depth))
      std::swap(Moving, Still);
    bool Found = false;
    for (auto [Mine, Theirs] : zip(Moving->Subscripts, Still->Subscripts)) {
      if (Mine[Counter] != 1 || Still->Clamped || Still->Divided)
        continue;
      Polynomial Own = Polynomial(Mine) - Polynomial(Theirs);
      if (Theirs[Counter] || Own.involves([&](Var V) {
            return isCounter(V) && V.Index > At.Depth;
          }))
        continue;
      Found = !Pivot || *Pivot == Own;
      Pivot = Own;
      Distance = Mine;
      Distance.Constant -= Theirs.Constant;
      for (auto [V, Coefficient] : Theirs.Coefficients)
        Distance.Coefficients[V] -= Coefficient;
    }
    IsOnlyCause &= Found;
  });
  return Pivot && IsOnlyCause ? std::optional(Distance) : std::nullopt;
}

static PlanNode splitAround(const Region &At, const Linear &Distance,
                            const std::optional<PlanNode> &Sides) {
  PlanNode Node = splitInThree(At, Aff(Distance) < 0, Aff(Distance) > 0, Sides);
  Node.Children[0].Share = Node.Children[2].Share = 0.5;
  Node.Children[1].BorderWidth = 1;
  Node.Summary = "split " + describe(At.loop(At.Depth)) +
                 " at the cell that all its iterations read";
  return Node;
}

static void splitAtPivot(const Region &At, Proposals Propose) {
  std::optional<Linear> Distance = findPivot(At);
  if (!Distance)
    return;
  PlanNode Node = splitAround(At, *Distance, vectorizeConditionalStores(At));
  Node.Children[0].IsIndependent = Node.Children[2].IsIndependent = true;
  Propose(std::move(Node), 1);
}

std::optional<PlanNode> polly::avoidPivotRow(const Region &At,
                                             const PlanNode &Kept) {
  std::optional<Linear> Distance = findPivot(At);
  if (!Distance)
    return std::nullopt;
  return splitAround(At, *Distance, Kept);
}

void polly::splitIterations(const Region &At, Proposals Propose) {
  if (At.Info.isTiny(&At.loop(At.Depth)))
    return;
  for (const Statement *S : At.G)
    if (!all_of(drop_begin(S->Loops, At.Depth + 1),
                [&](const NestLoop *L) { return At.Info.isTiny(L); }))
      return;
  peelBorders(At, Propose);
  splitAtPivot(At, Propose);
}
