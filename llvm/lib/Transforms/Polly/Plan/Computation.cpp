//===- Computation.cpp - The cycles that a plan computes for --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Walks down a plan with the number of instances that reach each node. An
/// innermost loop is bound by its throughput or by its longest recurrence.
///
//===----------------------------------------------------------------------===//

#include "Computation.h"

using namespace llvm;
using namespace llvm::polly;

/// In cycles: to enter a loop of scalars, one of vectors, a tile and a border,
/// and for each iteration of a loop around another.
static constexpr double LoopCycles = 3, VectorLoopCycles = 10, TileCycles = 10,
                        BorderCycles = 14, OuterCycles = 1.5;

/// The share of the blocks of \p Size along \p Depth that are not full.
static double edgeShare(const Survey &Info, const Statement &S,
                        const Extent &Own, unsigned Depth, unsigned Size) {
  const LoopDigest &L = Info[S.Loops[Depth]];
  if (L.IsConstant && !L.Coupled && *L.MaxTrips % Size == 0)
    return 0;
  bool IsTriangle = L.Coupled || any_of(S.Loops, [&](const NestLoop *Other) {
                      return Info[Other].Coupled & bit(Depth);
                    });
  return std::min(1.0,
                  (IsTriangle ? 2 : 1) / std::ceil(Own.Whole[Depth] / Size));
}

/// Whether LLVM replaces the iterations of \p L by a formula.
static bool isCollapsed(const Survey &Info, const Statement &S,
                        const NestLoop &L) {
  return Info[&L].Fate && !Info[&L].Fate->Lanes &&
         none_of(Info[&S].Accesses, [&](const Access *A) {
           return Info[A].Follows & bit(L.Depth);
         });
}

/// The cycles from \p From being read to the result of \p S.
double Computation::latency(const Statement *S, const Access *From) const {
  SmallDenseMap<const Expr *, double, 16> Ready;
  for (const Expr *E : Info[S].Nodes) {
    double Start = E->Cell == From ? 0 : -1;
    for (const Expr *Input : E->inputs())
      Start = std::max(Start, Ready[Input]);
    Ready[E] = Start < 0
                   ? Start
                   : Start + latencyOf(M, E) * (IsOriginal && !Info[S].ReadsIf
                                                    ? Info[S].Shares.lookup(E)
                                                    : 1);
  }
  return std::max(Ready[S->Stored], 0.0) *
         (IsOriginal && Info[S].ReadsIf ? Frequency : 1);
}

Recurrences Computation::findRecurrences(const PlanNode &Loop,
                                         const Surroundings &Around) const {
  const Statement &Lead = *Info.busiest(Loop.Statements)[0];
  unsigned Depth = Loop.Scan[Lead].Depth.value_or(0);
  Widening Tile = widening(&Lead, Around);
  Recurrences Result;
  auto IsCarried = [&](const Dependence &D) {
    return Depth < D.Signs.size() && D.Signs[Depth] != Dependence::Zero;
  };
  // The many pointers of jammed rows defeat LLVM's own checks for overlap.
  if (Around.Tile)
    Info.forEachDependence(
        Loop.Statements, Around.Fixed, [&](const Dependence &D) {
          Result.AllowVectors &= !IsCarried(D) || D.IsReorderable;
        });
  if (Around.IsIndependent)
    return Result;
  Info.forEachDependence(
      Loop.Statements, Around.Fixed | Tile.RowBit | Tile.LaneBit,
      [&](const Dependence &D) {
        if (!IsCarried(D) ||
            (D.SourceAccess &&
             Info[D.SourceAccess].differsByParameter(Info[D.TargetAccess]) &&
             (Info[D.SourceAccess].Follows == Info[D.TargetAccess].Follows)))
          return;
        bool Moves =
            D.SourceAccess && (Info[D.SourceAccess].Follows & bit(Depth));
        bool IsForward =
            D.Source->Id < D.Target->Id ||
            (D.Source == D.Target && D.SourceAccess != D.Source->Write);
        bool IsReduction =
            D.IsReorderable &&
            (Around.Tile ? isInRegister(D.Source->Write, Around)
                         : !IsOriginal || !Info[D.Source].SumsInMemory);
        Result.AllowVectors &= IsReduction || (IsForward && Moves);
        Result.FailChecks |=
            D.SourceAccess &&
            Moves != bool(Info[D.TargetAccess].Follows & bit(Depth));
        // A write that moves past a fixed read feeds it only once.
        if (D.isFlow() &&
            Moves == bool(Info[D.TargetAccess].Follows & bit(Depth)))
          Result.Latency = std::max(
              Result.Latency,
              latency(D.Target, D.TargetAccess) *
                  (Info[D.Target].Tests.size() > Around.Settled ? Frequency
                                                                : 1));
      });
  return Result;
}

/// Null unless \p Loop is one of the program's that LLVM has been seen with.
const Preview::Fate *Computation::fateOf(const PlanNode &Loop) const {
  const Statement &S = *Loop.Statements[0];
  if (!IsOriginal || Loop.K != PlanNode::Loop)
    return nullptr;
  const NestLoop *L = S.Loops[*Loop.Scan[S].Depth];
  // It says nothing about a part of the loop.
  bool IsWhole = all_of(Info.N.Statements, [&](const Statement &Other) {
    return !is_contained(Other.Loops, L) || Loop.contains(&Other);
  });
  return IsWhole && Info[L].Fate ? &*Info[L].Fate : nullptr;
}

bool Computation::isUnrolled(const PlanNode &Node) const {
  if (!IsOriginal)
    return Info.isUnrolled(Node);
  if (Node.K == PlanNode::Loop) {
    const Statement &S = *Node.Statements[0];
    const NestLoop *L = S.Loops[*Node.Scan[S].Depth];
    // A longer one that is gone has become a block copy, or a formula.
    constexpr int64_t MaxUnrolled = 64;
    if (const Preview::Fate *Fate = fateOf(Node);
        Fate ? Fate->Lanes ||
                   !(Info[L].MaxTrips.value_or(INT64_MAX) <= MaxUnrolled ||
                     isCollapsed(Info, S, *L))
             : !Info.isTiny(L))
      return false;
  }
  return all_of(Node.Children, [&](auto &Child) { return isUnrolled(Child); });
}

double Computation::innermostCycles(const PlanNode &Loop,
                                    const Surroundings &Around) {
  const Statement &Lead = *Info.busiest(Loop.Statements)[0];
  Extent Inside = Around.All[Lead.Id];
  double Trips = Inside.enter(Loop.Scan, Lead);
  unsigned Depth = Loop.Scan[Lead].Depth.value_or(0);
  bool HasLanes = widening(&Lead, Around).Lanes > 1;
  Recurrences Found = findRecurrences(Loop, Around);

  unsigned WidestBits = 8;
  for (const Statement *S : Loop.Statements) {
    WidestBits = std::max(WidestBits, Info[S].WidestBits);
    // LLVM often finds branches cheaper than masks, which we cannot count on.
    Found.AllowVectors &=
        IsOriginal ||
        (Info[S].Tests.size() <= Around.Settled && !Info[S].ReadsIf);
    // A fixed cell that is read again after a store to its array becomes a
    // recurrence to LLVM.
    for (const Access *A : Info[S].Accesses)
      Found.AllowVectors &=
          IsOriginal || A == S->Write || A->Target->K == Array::Scalar ||
          (Info[A].Follows & bit(Depth)) ||
          none_of(Loop.Statements, [&](const Statement *Before) {
            return Before->Id < S->Id && Before->Write->Target == A->Target &&
                   (Info[Before->Write].Follows & bit(Depth));
          });
    Found.AllowVectors &= none_of(Info[S].Nodes, [](const Expr *E) {
      return E->K == Expr::Operation && (isLibraryCall(E) || E->SetsErrno) &&
             !isSquareRoot(*E);
    });
  }
  unsigned Lanes = Found.AllowVectors && !HasLanes && Around.Listed != Depth
                       ? M.VectorBits / WidestBits
                       : 1;
  const Preview::Fate *Fate = fateOf(Loop);
  if (Fate && !Found.FailChecks)
    Lanes = Fate->Lanes ? Fate->Lanes : M.VectorBits / WidestBits;

  double Unrolled = 1;
  auto PerIteration = [&](unsigned Lanes) {
    Demand D;
    for (const Statement *S : Loop.Statements) {
      Widening W = widening(S, Around);
      double Times = 1;
      for (unsigned Inner = 0; Inner < S->depth(); ++Inner)
        if (Inner != Depth &&
            !((Around.Fixed | W.RowBit | W.LaneBit) & bit(Inner)))
          Times *= Around.All[S->Id].Values[Inner];
      Unrolled = std::max(Unrolled, Times);
      if (Lanes > 1) {
        W.LaneBit = bit(Depth);
        W.Lanes = Lanes;
      }
      D.add(1, statement(S, W, &Loop, Around));
    }
    if (IsOriginal)
      D.Slow += Info[Lead.Loops[Depth]].HiddenCycles;
    return D.cycles(M);
  };
  // The core overlaps the end of a short chain with the start of the next.
  constexpr double Window = 12;
  double Throughput = PerIteration(1);
  double Latency =
      Found.Latency * Unrolled * Trips / (Trips + Window / Throughput);
  double Scalar = std::max(Throughput, Latency) + 0.05 * Throughput;
  double Cycles = LoopCycles + Trips * Scalar;
  if (Lanes > 1) {
    // What is left over by the vectors runs as scalars. For the original, take
    // the best case.
    double Left =
        std::min(Trips, IsOriginal ? std::min(0.5 * Lanes, 3.0) : Lanes);
    Cycles = std::min(Cycles,
                      VectorLoopCycles + Left * Scalar +
                          (Trips - Left) / Lanes * 1.05 * PerIteration(Lanes));
  }
  return Around.All[Lead.Id].Runs * Cycles;
}

double Computation::packingCycles(const PlanNode &Tile,
                                  const Surroundings &Around) const {
  constexpr double PanelCycles = 20, CheckCycles = 3, Slack = 1.3;
  double Cycles = 0;
  for (const Pack &P : Tile.Packs) {
    const Extent &Scope =
        (P.NumLoopsInside ? Around.Outer.end()[-int(P.NumLoopsInside)]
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
        if (E->K == Expr::Read)
          D.add(1, access(E->Cell, false, false, W, Copy));
        else if (E->K == Expr::Lookup)
          D.add(1, lookup(P.User, E, W, Masked, nullptr, Copy));
        else if (E->K == Expr::Operation)
          D.add(1, priceOperation(M, E,
                                  Info.follows(E) & W.LaneBit ? W.Lanes : 1));
      return D.cycles(M);
    };
    double Panels = std::ceil(Scope.Values[Depth] / Along.Size - 1e-6);
    double Edge = edgeShare(Info, *P.User, Scope, Depth, Along.Size);
    double Slices = 1;
    for (unsigned Inner : P.Depths)
      Slices *= Scope.Values[Inner];
    Cycles += Scope.Runs * Panels *
                  (PanelCycles + Slices * Along.Size / W.Lanes * Slack *
                                     ((1 - Edge) * PerValue(0) +
                                      Edge * PerValue(bit(Depth)))) +
              CheckCycles * Around.All[P.User->Id].Runs;
  }
  return Cycles;
}

double Computation::tileCycles(const PlanNode &Tile, Surroundings Around) {
  const Statement &Lead = *Info.busiest(Tile.Statements)[0];
  const Extent &Own = Around.All[Lead.Id];
  Around.Tile = &Tile;
  double Cycles =
      (Info.isUnrolled(Tile.Children[0]) ? 0 : TileCycles * Own.Runs) +
      packingCycles(Tile, Around);
  double Full = 1;
  DepthMask Axes = 0;
  for (const Axis *A : {&Tile.Rows, &Tile.Lanes})
    if (unsigned Depth = A->Size > 1 ? *(*A)[Lead].Depth : MaxDepth;
        Depth < MaxDepth) {
      Full *= 1 - edgeShare(Info, Lead, Own, Depth, A->Size);
      Axes |= bit(Depth);
    }
  // One with a filter leaves the edges to its neighbours.
  if (Tile.Lanes.Size == 1 || (!Tile.Filters.empty() && Tile.Rows.Size == 1))
    Full = 1;
  if (Full < 1) {
    Surroundings AtEdge = Around;
    AtEdge.Masked = Axes;
    AtEdge.scale(Tile.Statements, 1 - Full);
    // Each mask is made from a vector of 64-bit positions.
    Cycles += cycles(Tile.Children[0], AtEdge) +
              AtEdge.All[Lead.Id].Runs *
                  (Tile.Rows.Size + Tile.Lanes.Size * 128.0 / M.VectorBits);
  }
  Around.scale(Tile.Statements, Full);
  return Cycles + cycles(Tile.Children[0], Around);
}

/// A border is some iterations wide, and runs at the speed of scalar code.
double Computation::borderCycles(const PlanNode &Border,
                                 const Surroundings &Around) const {
  double Cycles = 0;
  for (const Statement *S : Border.Statements) {
    double Instances = Around.All[S->Id].Runs, Longest = 1;
    for (unsigned Depth = 0; Depth < S->depth(); ++Depth) {
      Instances *= Around.All[S->Id].Values[Depth];
      Longest = std::max(Longest, Around.All[S->Id].Values[Depth]);
    }
    // Its loops are short, so they are slow to start and end mispredicted.
    if (Border.Filters.count(S->Id)) {
      Cycles += BorderCycles * Instances / Longest;
      Instances *= std::min(1.0, *Border.BorderWidth / Longest);
    }
    double Slow = 0;
    for (const Expr *E : Info[S].Nodes)
      if (E->K == Expr::Operation)
        Slow += priceOperation(M, E, 1).Slow;
    Cycles += Instances * (1 + Info[S].Nodes.size() / 3.0 + 2 * Slow);
  }
  // Lockstep serves all tiles but those on the diagonal.
  bool IsInLockstep = any_of(
      Border.Children, [](auto &Child) { return Child.K == PlanNode::Tile; });
  return Cycles / (IsInLockstep ? 2 : 1) +
         2 * LoopCycles *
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
    D.add(1, priceBranch(Frequency));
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
  Cycles += Own.Runs * (Terms * D.cycles(M) +
                        (Frequency < 1 ? priceBranch(0.5).Stalls : 0));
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
  double Edge = edgeShare(Info, Lead, Own, Depth, Size);
  Surroundings Full = Around, Last = Around;
  Full.scale(Both.Statements, 1 - Edge);
  Last.scale(Both.Statements, Edge);
  for (const Statement *S : Both.Statements)
    Last.All[S->Id].Values[Depth] =
        std::min<double>(Own.Whole[Depth], 0.75 * Size);
  // The traffic is that of the tile.
  JumpingAccesses Unused;
  return cycles(Tile, Full) +
         Computation(Info, Author::Polly, Frequency, Unused).cycles(Rest, Last);
}

double Computation::cycles(const PlanNode &Node, Surroundings Around) {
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
    Cycles += Runs * D.cycles(M) * 1.5;
  }
  append_range(Around.Held, Node.Held);
  append_range(Around.Expanded, Node.Expanded);
  Around.IsInterior |= Node.IsInterior;
  Around.IsIndependent |= Node.IsIndependent;

  switch (Node.K) {
  case PlanNode::Leaf:
    return Cycles +
           Runs * statement(Lead, widening(Lead, Around), nullptr, Around)
                      .cycles(M);
  case PlanNode::Tile:
    return Cycles + tileCycles(Node, Around);
  case PlanNode::Loop:
    if (Node.Scan.Size == 1 && isUnrolled(Node.Children[0]))
      return Cycles + innermostCycles(Node, Around);
    Around.Outer.push_back(Around.All);
    for (const Statement *S : Node.Statements)
      Around.All[S->Id].enter(Node.Scan, *S);
    if (Node.Scan[*Lead].Depth)
      (Node.Scan.Size == 1 ? Around.Fixed : Around.Blocked) |=
          bit(*Node.Scan[*Lead].Depth);
    Cycles += 2 * Runs + OuterCycles * Around.All[Lead->Id].Runs;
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
                                  double Frequency, JumpingAccesses &Jumping) {
  Surroundings Around;
  Around.All = All;
  Around.Fixed = outside(Depth);
  if (By == Author::Program)
    for (const Statement *S : Node.Statements)
      for (const NestLoop *L : S->Loops)
        if (isCollapsed(Info, *S, *L))
          Around.All[S->Id].Values[L->Depth] = 1;
  return Computation(Info, By, Frequency, Jumping).cycles(Node, Around);
}
