//===- Computation.cpp - The cycles that a plan computes for --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Walks down a plan with the number of instances that reach each node.
///
//===----------------------------------------------------------------------===//

#include "Computation.h"
#include "llvm/Analysis/Polly/Math/Budget.h"
#include "llvm/Transforms/Polly/Plan/Fronts.h"

using namespace llvm;
using namespace llvm::polly;

double polly::leftOver(const Survey &Info, const Statement &S, double Trips,
                       unsigned Depth, double Size, DepthMask Fixed) {
  // Within a loop that was inside it, it has half of its length as a rule, and
  // what is left over may be the longest rows.
  if (any_of(S.Loops, [&](const NestLoop *L) {
        return (Fixed & bit(L->Depth)) && (Info[L].Coupled & bit(Depth));
      }))
    return std::min(Trips, 1.5 * (Size - 1));
  const LoopDigest &L = Info[S.Loops[Depth]];
  if (L.IsConstant && !L.Coupled)
    return std::fmod(Trips, Size);
  // Any other length stands for those near it.
  return Trips < Size && !L.Coupled ? Trips : std::min(Trips, (Size - 1) / 2);
}

/// The share of the blocks of \p Along that are not full.
static double edgeShare(const Survey &Info, const Statement &S,
                        const Extent &Own, const Axis &Along) {
  unsigned Depth = *Along[S].Depth, Size = Along.Size;
  bool StartsInside = Along[S].Position.Constant % Size;
  double Edges = Info.isSideOfTriangle(S, Depth) ? 1.5
                 : StartsInside
                     ? 2
                     : leftOver(Info, S, Own.Whole[Depth], Depth, Size) > 0;
  // A border that is clamped or skipped makes edges of the first and the last.
  // So it does of all that a long window reaches from there.
  for (const Linear &C :
       concat<const Linear>(Info[&S].Interior, Info[&S].Conditions)) {
    if (!C[Var::counter(Depth)])
      continue;
    Edges = std::max(Edges, 2.0);
    for (const NestLoop *L : S.Loops)
      if (L->Depth != Depth && Info[L].IsWindow && C[Var::counter(L->Depth)])
        Edges = std::max(Edges, 2 * Own.Whole[L->Depth] / Size);
  }
  return std::min(1.0, Edges / std::ceil(Own.Whole[Depth] / Size));
}

bool polly::isCollapsed(const Survey &Info, const Statement &S,
                        const NestLoop &L) {
  return all_of(drop_begin(S.Loops, L.Depth),
                [&](const NestLoop *Inner) {
                  return Info[Inner].Fate && !Info[Inner].Fate->Lanes;
                }) &&
         none_of(Info[&S].Accesses, [&](const Access *A) {
           return Info[A].Follows & bit(L.Depth);
         });
}

double Computation::packingCycles(const PlanNode &Tile,
                                  const Surroundings &Around) const {
  double Cycles = 0;
  for (const Pack &P : Tile.Packs) {
    // The two parts of a complex product share theirs.
    if (Tile.contains(Info[P.User].Repeats.lookup(P.Operand)))
      continue;
    const Extent &Scope =
        (P.NumLoopsInside ? *Around.Outer.end()[-int(P.NumLoopsInside)]
                          : Around.All)[P.User->Id];
    const Axis &Along = P.AlongLanes ? Tile.Lanes : Tile.Rows;
    unsigned Depth = *Along[*P.User].Depth;
    Widening W;
    W.LaneBit = P.AlongLanes ? bit(Depth) : 0;
    W.Lanes = P.AlongLanes ? Tile.LanesPerVector : 1;
    auto PerValue = [&](DepthMask Masked) {
      Surroundings Copy = Around;
      Copy.Masked = Masked;
      Demand D;
      D.Stores = 1;
      for (const Expr *E : postOrder(P.Operand))
        // Lanes that each walk along a row are transposed.
        if (E->K == Expr::Read && P.AlongLanes && !Masked && !M.VScale &&
            !Info[E->Cell].step(Depth) &&
            Info[E->Cell].isContiguous(P.Depths.back()))
          D.add(1, priceAccess(M, E->Ty, W.Lanes, Spacing::Interleaved, false,
                               false));
        else if (E->K == Expr::Read)
          D.add(1, access(E->Cell, false, E->OnlyIf, W, Copy));
        else if (E->K == Expr::Lookup)
          D.add(1, lookup(E, W, Masked));
        else if (E->K == Expr::Operation)
          D.add(1, priceOperation(M, E,
                                  Info.follows(E) & W.LaneBit ? W.Lanes : 1));
      return D.cycles(M);
    };
    double Panels = std::ceil(Scope.Values[Depth] / Along.Size - 1e-6);
    double Edge = edgeShare(Info, *P.User, Scope, Along);
    double Slices = 1;
    for (unsigned Inner : P.Depths)
      Slices *= Scope.Values[Inner];
    Cycles +=
        Scope.Runs * Panels *
            (rates::PanelCycles +
             Slices * Along.Size / W.Lanes * rates::PackingSlack *
                 ((1 - Edge) * PerValue(0) + Edge * PerValue(bit(Depth)))) +
        rates::PanelCheckCycles * Around.All[P.User->Id].Runs;
  }
  return Cycles;
}

double Computation::tileCycles(const PlanNode &Tile, Surroundings Around) {
  const Statement &Lead = *Info.busiest(Tile.Statements)[0];
  const Extent &Own = Around.All[Lead.Id];
  if (Tile.Stagger)
    return estimateFront(Info, Tile, Own);
  Around.Tile = &Tile;
  double Cycles =
      (Info.isUnrolled(Tile.Children[0]) ? 0 : rates::TileCycles * Own.Runs) +
      packingCycles(Tile, Around);
  double Full = 1;
  DepthMask Axes = 0;
  for (const Axis *A : {&Tile.Rows, &Tile.Lanes})
    if (unsigned Depth = A->Size > 1 ? *(*A)[Lead].Depth : MaxDepth;
        Depth < MaxDepth) {
      Full *= 1 - edgeShare(Info, Lead, Own, *A);
      Axes |= bit(Depth);
    }
  // One with a filter leaves the edges to its neighbours, but for the borders
  // of what it reads.
  bool HasBorders = any_of(
      concat<const Linear>(Info[&Lead].Interior, Info[&Lead].Conditions),
      [&](const Linear &C) { return Axes && C[Var::counter(Log2_32(Axes))]; });
  if (Tile.Lanes.Size == 1 ||
      (!Tile.Filters.empty() && Tile.Rows.Size == 1 && !HasBorders))
    Full = 1;
  // None is full under j != i, if it runs through j.
  if (DepthMask Holed = Info[&Lead].Holed;
      Tile.Lanes.Size > 1 && (Holed & Axes) && (Holed & ~Axes & ~Around.Fixed))
    Full = 0;
  if (Full < 1) {
    Surroundings AtEdge = Around;
    AtEdge.Masked = Axes;
    AtEdge.scale(Tile.Statements, 1 - Full);
    // An edge runs as narrow pieces, as far as they hold any lanes.
    constexpr unsigned LeastChains = 4;
    unsigned Vectors = Tile.Lanes.Size / Tile.LanesPerVector,
             Depth = *Tile.Lanes[Lead].Depth;
    AtEdge.Vectors =
        M.VScale ? Vectors
                 : std::min(Vectors, bit_ceil(unsigned(divideCeil(
                                         LeastChains, Tile.Rows.Size))));
    double Short = edgeShare(Info, Lead, Own, Tile.Lanes) / (1 - Full);
    AtEdge.scale(
        Tile.Statements,
        (1 - Short) * Vectors / AtEdge.Vectors +
            Short * std::max(1.0, std::ceil(
                                      leftOver(Info, Lead, Own.Whole[Depth],
                                               Depth, Tile.Lanes.Size) /
                                      (AtEdge.Vectors * Tile.LanesPerVector))));
    // Each mask is made from a vector of 64-bit positions.
    Cycles += cycles(Tile.Children[0], AtEdge) +
              AtEdge.All[Lead.Id].Runs *
                  (rates::EdgeCycles + rates::EdgeRowCycles * Tile.Rows.Size +
                   rates::EdgeVectorCycles * AtEdge.Vectors *
                       Tile.LanesPerVector * 64 / M.VectorBits);
  }
  Around.scale(Tile.Statements, Full);
  return Cycles + cycles(Tile.Children[0], Around);
}

/// A border is some iterations wide, and runs at the speed of scalar code.
double Computation::borderCycles(const PlanNode &Border,
                                 const Surroundings &Around) {
  double Cycles = 0;
  for (const Statement *S : Border.Statements) {
    double Instances = Around.All[S->Id].Runs, Longest = 1;
    for (unsigned Depth = 0; Depth < S->depth(); ++Depth) {
      Instances *= Around.All[S->Id].Values[Depth];
      Longest = std::max(Longest, Around.All[S->Id].Values[Depth]);
    }
    // Its loops are short, so they are slow to start and end mispredicted.
    if (Border.Filters.count(S->Id)) {
      Cycles += rates::BorderCycles * Instances / Longest;
      Instances *= std::min(1.0, *Border.BorderWidth / Longest);
    }
    Surroundings Inside = Around;
    Inside.Fixed = outside(S->depth());
    double Each =
        rates::ScalarBorder * statement(S, {}, nullptr, Inside).cycles(M);
    // Lockstep serves all tiles but those on the diagonal.
    const PlanNode &Tile =
        Border.Children.empty() ? Border : Border.Children[0];
    if (Tile.K == PlanNode::Tile && Tile.Lanes.Size > 1 && Tile.contains(S)) {
      unsigned Lane = *Tile.Lanes[*S].Depth;
      bool IsCut = Info.isSideOfTriangle(*S, Lane);
      double Edge = IsCut ? rates::TriangleBorder
                          : edgeShare(Info, *S, Around.All[S->Id], Tile.Lanes);
      Inside.Tile = &Tile;
      Inside.Vectors = Tile.Lanes.Size / Tile.LanesPerVector;
      double Full =
          statement(S, widening(S, Inside), nullptr, Inside).cycles(M);
      Inside.Masked = bit(Lane);
      double Masked =
          statement(S, widening(S, Inside), nullptr, Inside).cycles(M);
      double Diagonal = Border.Children.size() > 1 ? rates::DiagonalShare : 0;
      Each = Diagonal * Each +
             (1 - Diagonal) * rates::VectorBorder *
                 (std::max(0.0, 1 - Edge) * Full + Edge * Masked) /
                 Tile.Lanes.Size;
    }
    Cycles += Instances * Each;
  }
  return Cycles + 2 * rates::LoopCycles *
                      Around.All[Info.busiest(Border.Statements)[0]->Id].Runs;
}

/// The cycles of the tests ahead of \p Node. Leaves in \p Around what passes.
double Computation::testCycles(const PlanNode &Node, Surroundings &Around) {
  const Statement *Lead = Info.busiest(Node.Statements)[0];
  const Extent &Own = Around.All[Lead->Id];
  auto NextTest = [&] {
    Demand D;
    for (const Expr *E : postOrder(Info[Lead].Tests[Around.Settled++]))
      if (E->K == Expr::Operation)
        D.add(1, priceOperation(M, E, 1));
      else
        D.Loads += E->K == Expr::Read || E->K == Expr::Lookup;
    return D;
  };
  double Cycles = 0;
  for (unsigned Test = 0; Test < Node.NumTests; ++Test) {
    Demand D = NextTest();
    D.add(1,
          priceBranch(Frequency, Own.count(Info.follows(
                                     Info[Lead].Tests[Around.Settled - 1]))));
    Cycles += Own.Runs * D.cycles(M);
    Around.scale(Node.Statements, Frequency);
  }
  if (!Node.Listed)
    return Cycles;
  Demand D = NextTest();
  D.Stores += 1;
  double Terms = Own.Values[*Node.Listed],
         Any = 1 - std::pow(1 - Frequency, Terms);
  // The length of a list is a surprise once.
  Cycles +=
      Own.Runs * (Terms * (D.cycles(M) + rates::ListCycles) +
                  (Frequency < 1 ? priceBranch(0.5, Own.Runs).Stalls : 0));
  Around.scale(Node.Statements, Any);
  for (const Statement *S : Node.Statements)
    Around.All[S->Id].Values[*Node.Listed] *= Frequency / Any;
  Around.Listed = Node.Listed;
  return Cycles;
}

/// For a tile where blocks are full, followed by what takes the last block.
double Computation::remainderCycles(const PlanNode &Both,
                                    const Surroundings &Around) {
  const PlanNode &Tile = Both.Children[0], &Rest = Both.Children[1];
  const Statement &Lead = *Info.busiest(Both.Statements)[0];
  unsigned Depth = *Rest.Remainder,
           Size = std::max(Tile.Rows.Size, Tile.Lanes.Size);
  const Extent &Own = Around.All[Lead.Id];
  double Left =
             leftOver(Info, Lead, Own.Whole[Depth], Depth, Size, Around.Fixed),
         Blocks = std::ceil(Own.Whole[Depth] / Size);
  Surroundings Full = Around, Last = Around;
  // Tiles that the diagonal cuts take as long as whole ones.
  double Idle = Tile.Lanes.Size > 1 && Left < Own.Whole[Depth] &&
                        Info.isSideOfTriangle(Lead, Depth)
                    ? Size
                    : 0;
  Full.scale(Both.Statements, (Own.Whole[Depth] - Left + Idle) / Size / Blocks);
  Last.scale(Both.Statements, (Left > 0) * rates::RemainderSlack / Blocks);
  for (const Statement *S : Both.Statements)
    Last.All[S->Id].Values[Depth] = std::max(Left, 1.0);
  // The traffic is that of the tile.
  Habits Unused;
  return cycles(Tile, Full) +
         Computation(Info, Author::Polly, Frequency, Unused).cycles(Rest, Last);
}

static bool hasLoop(const PlanNode &Node) {
  return Node.K == PlanNode::Loop || any_of(Node.Children, hasLoop);
}

double Computation::cycles(const PlanNode &Node, Surroundings Around) {
  chargeBudget(2 + Around.All.size() / 4);
  if (all_of(Node.Statements,
             [&](auto *S) { return Around.All[S->Id].IsIdle; }))
    return 0;
  const Axis &Lanes = Node.K == PlanNode::Tile ? Node.Lanes : Node.Scan;
  if (Node.BorderWidth && !Node.Remainder && Lanes.Size == 1)
    return borderCycles(Node, Around);
  // A border in lanes is a tile whose innermost loops are short.
  if (Node.BorderWidth && !Node.Remainder)
    for (const Statement *S : Node.Statements)
      if (Node.Filters.count(S->Id)) {
        double &Terms =
            Around.All[S->Id]
                .Values[S->depth() - 1 - (Lanes[*S].Depth == S->depth() - 1)];
        Terms = std::min(Terms, *Node.BorderWidth);
      }
  const Statement *Lead = Info.busiest(Node.Statements)[0];
  Around.scale(Node.Statements, Node.Share);
  double Cycles = testCycles(Node, Around);
  if (IsOriginal && !Around.IsUnswitched && Node.K == PlanNode::Loop &&
      all_of(Node.Statements, [&](const Statement *S) {
        return Info[S].ReadsIf &&
               !(Info.follows(Info[S].ReadsIf) & ~Around.Fixed);
      })) {
    Around.IsUnswitched = true;
    Around.scale(Node.Statements, Frequency);
  }
  double Runs = Around.All[Lead->Id].Runs;
  for (const Cache &C : Node.Caches) {
    Cycles += cachingCycles(C, Around);
    Around.Caches.push_back(&C);
  }
  for (const Access *Cell : Node.Held) {
    if (!Around.Tile)
      break;
    Widening W = widening(Lead, Around);
    Demand D;
    for (bool IsWrite : {false, true})
      D.add(W.Rows * W.Vectors, access(Cell, IsWrite, false, W, Around));
    Cycles += Runs * D.cycles(M);
  }
  append_range(Around.Held, Node.Held);
  append_range(Around.Expanded, Node.Expanded);
  Around.IsInterior |= Node.IsInterior;
  Around.IsIndependent |= Node.IsIndependent;

  Extents Entry;
  switch (Node.K) {
  case PlanNode::Leaf:
    return Cycles +
           Runs * statement(Lead, widening(Lead, Around), nullptr, Around)
                      .cycles(M);
  case PlanNode::Tile:
    return Cycles + tileCycles(Node, Around);
  case PlanNode::Loop:
    // Nothing is unrolled at an edge.
    if (Node.Scan.Size == 1 && isUnrolled(Node.Children[0]) &&
        !(Around.Masked && hasLoop(Node.Children[0])))
      return Cycles + innermostCycles(Node, Around);
    Around.Outer.push_back(&(Entry = Around.All));
    for (const Statement *S : Node.Statements)
      Around.All[S->Id].enter(Node.Scan, *S);
    if (Node.Scan[*Lead].Depth)
      (Node.Scan.Size == 1 ? Around.Fixed : Around.Blocked) |=
          bit(*Node.Scan[*Lead].Depth);
    Around.Enclosing =
        Node.Scan[*Lead].Depth ? bit(*Node.Scan[*Lead].Depth) : 0;
    Cycles +=
        rates::OuterEntryCycles * Runs +
        Around.All[Lead->Id].Runs *
            (Node.Scan.Size == 1 ? rates::OuterCycles : rates::BlockCycles);
    break;
  case PlanNode::Choice:
    // One within a nest is there for exceptions.
    return Cycles + cycles(Node.Children[0], Around);
  case PlanNode::Sequence:
    if (Node.Children.back().Remainder)
      return Cycles + remainderCycles(Node, Around);
    break;
  }
  for (const PlanNode &Child : Node.Children)
    Cycles += cycles(Child, Around);
  return Cycles;
}

double polly::estimateComputation(const Survey &Info, const PlanNode &Node,
                                  Author By, unsigned Depth, const Extents &All,
                                  double Frequency, Habits &Noted) {
  Surroundings Around;
  Around.All = All;
  Around.Fixed = outside(Depth);
  if (By == Author::Program)
    for (const Statement *S : Node.Statements)
      for (const NestLoop *L : S->Loops)
        if (isCollapsed(Info, *S, *L))
          Around.All[S->Id].Values[L->Depth] = 1;
  return Computation(Info, By, Frequency, Noted).cycles(Node, Around);
}
