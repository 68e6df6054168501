//===- Tiles.cpp - Full tiles and their edges -----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A tile is lowered twice: without masks for when it is full, and with masks
/// for the edges. Masks take far more code and edges are rare, so an edge loops
/// over a narrow tile where it may. That also skips the vectors that are all
/// idle.
///
//===----------------------------------------------------------------------===//

#include "Lowering.h"

using namespace llvm;
using namespace llvm::polly;

/// Sums that must be under way at once to hide most of their latency.
static constexpr unsigned LeastChains = 4;

/// Runs \p Tile in pieces of so many \p Vectors, one after another,
/// as far as they hold any of the lanes \p InUse.
AstNode Lowering::inPieces(AstNode Tile, unsigned Vectors,
                           FormulaInterval InUse) {
  if (Vectors == Tile.Vectors)
    return Tile;
  int64_t Width = int64_t(Vectors) * Tile.Lanes.getFixedValue();
  AstNode Loop;
  Loop.K = AstNode::For;
  Loop.Treatment = AstNode::LeaveAlone;
  Loop.Bound = newTemporary();
  Loop.Arguments = {Formula(Formula::FloorDivide, {InUse.Min, Width}),
                    Formula(Formula::FloorDivide, {InUse.Max, Width})};
  Tile.substitute({{Var::lane(),
                    Formula(Linear{{{Loop.Bound, Width}, {Var::lane(), 1}}})}});
  Tile.Vectors = Vectors;
  Loop.Children.push_back(std::move(Tile));
  return Loop;
}

/// Whether no dependence joins two lanes of the current tile.
bool Lowering::areLanesIndependent(const State &Here) const {
  Set Across = ~equals(Var::lane(), Var::lane().copy(1));
  return all_of(Info.Deps, [&](const Dependence &D) {
    auto Source = Here.Instances.find(D.Source->Id),
         Target = Here.Instances.find(D.Target->Id);
    if (Source == Here.Instances.end() || Target == Here.Instances.end())
      return true;
    const Linear &Position = Here.Tile->Lanes[*D.Source].Position;
    if (Position == Here.Tile->Lanes[*D.Target].Position &&
        all_of(make_first_range(Position.Coefficients), [&](Var V) {
          return !isCounter(V) || (V.Index < D.Signs.size() &&
                                   D.Signs[V.Index] == Dependence::Zero);
        }))
      return true;
    return (D.Pairs & Source->second &
            Target->second.toCopy(1, isInstanceVariable) & Across)
        .isEmpty();
  });
}

AstNode Lowering::narrowEdge(AstNode Edge, const State &Here) {
  unsigned Vectors = 1;
  while (Edge.Vectors % Vectors ||
         (Vectors < Edge.Vectors && Edge.Rows * Vectors < LeastChains))
    ++Vectors;
  if (Vectors == Edge.Vectors || !areLanesIndependent(Here))
    return Edge;

  Set InUse = Set::empty();
  for (const Set &Instances : make_second_range(Here.Instances))
    InUse |= Instances.projectOut(
        [](Var V) { return isCounter(V) || V == Var::row(); });
  std::optional<FormulaInterval> Range =
      boundsOf(InUse.hull() &
                   Here.Shape.projectOut([](Var V) { return V == Var::row(); }),
               Var::lane(), Here.Context);
  return Range ? inPieces(std::move(Edge), Vectors, *Range) : Edge;
}

/// Lowers the inside of a tile with masks, and again without if it can be full.
AstNode Lowering::lockstep(const PlanNode &Tile, TileJob Job, bool HasRows,
                           bool HasLanes, State Here, Body Inside) {
  AstNode Node;
  Node.K = AstNode::Tile;
  Here.Tile = &Tile;
  Here.LoopsOutsideTile = Here.NumLoops;
  Here.IsInLongLoop = false;
  Here.Shape = Set::universe();
  auto AddAxis = [&](const Axis &A, Var Offset) {
    Set Offsets = (Offset >= 0) & (Offset < Aff(A.width()));
    Here.Shape &= Offsets;
    for (auto &[Id, Instances] : Here.Instances)
      Instances &= Offsets & equals(Aff(A[Info.N.Statements[Id]].Position),
                                    Aff(A.origin()) + Offset);
  };
  if (HasRows) {
    AddAxis(Tile.Rows, Var::row());
    Node.Rows = Tile.Rows.Size;
  }
  if (HasLanes) {
    AddAxis(Tile.Lanes, Var::lane());
    Node.Vectors = Tile.Lanes.Size / Tile.LanesPerVector;
    if (unsigned Least = Tile.Lanes.SizePerScale) {
      Node.Lanes = ElementCount::getScalable(Least / Node.Vectors);
    } else {
      Node.Lanes = ElementCount::getFixed(Tile.LanesPerVector);
      Out.VectorBits = Info.Target.VectorBits;
    }
  }

  Set Partial = Set::empty();
  Here.Partial = &Partial;
  uint64_t SizeBefore = Size;
  AstNode Edge = Node;
  Edge.Children.push_back(Inside(Here));
  Here.Partial = nullptr;
  auto Narrowed = [&] {
    if (!HasLanes || !Node.Lanes.isFixed())
      return std::move(Edge);
    return Job == Packing
               ? inPieces(std::move(Edge), 1, {0, Tile.Lanes.Size - 1})
               : narrowEdge(std::move(Edge), Here);
  };
  if (!Partial.isEmpty() && Here.Context.isSubsetOf(Partial))
    return Narrowed();
  uint64_t EdgeSize = std::exchange(Size, SizeBefore) - SizeBefore;
  Node.Children.push_back(Inside(Here));

  if (Partial.isEmpty())
    return Node;

  Size += EdgeSize;
  AstNode Choice;
  Choice.K = AstNode::If;
  Choice.IsRare = true;
  Choice.Arguments = {Formula(Partial.gist(Here.Context))};
  Choice.Children.push_back(Narrowed());
  Choice.Children.push_back(std::move(Node));
  return Choice;
}

AstNode Lowering::lowerTile(const PlanNode &Node, const State &Entry) {
  State Here = Entry;
  Set Any = Set::empty();
  for (const auto &[Id, Instances] : Here.Instances)
    Any |= Instances.projectOut(isCounter);
  Any = Any.coalesce();
  if (Any.numDisjuncts() > 1)
    Any = Any.hull();
  Formula Test(Any.gist(Here.Context));
  Here.Context &= Any;

  std::vector<AstNode> Steps;
  for (const Pack &P : Node.Packs)
    if (!Failed && Here.Instances.count(P.User->Id))
      Steps.push_back(lowerPack(Node, P, Here));
  Steps.push_back(lockstep(
      Node, Computing, Node.Rows.Size > 1, Node.Lanes.Size > 1, Here,
      [&](const State &Inner) { return lower(Node.Children[0], Inner); }));
  return when(std::move(Test), block(std::move(Steps)));
}
