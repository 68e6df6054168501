//===- Innermost.cpp - The cycles of an innermost loop --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// It is bound by its throughput or by its longest recurrence, and LLVM may
/// unroll the loops within it and vectorize it.
///
//===----------------------------------------------------------------------===//

#include "Computation.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::polly;

/// The cycles from \p From being read to the result of \p S.
double Computation::latency(const Statement *S, const Access *From) const {
  SmallDenseMap<const Expr *, double, 64> Ready;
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

/// Whether an iteration needs what the one before has stored.
static bool readsLastStore(const Survey &Info, const Dependence &D,
                           unsigned Depth) {
  return any_of(
      zip(Info[D.SourceAccess].Subscripts, Info[D.TargetAccess].Subscripts),
      [&](auto Pair) {
        auto &[Written, Read] = Pair;
        int64_t Step = Written[Var::counter(Depth)];
        return Step && Written.Coefficients == Read.Coefficients &&
               Written.Constant - Read.Constant == Step;
      });
}

/// Whether the program passes a value on to the next iteration through memory,
/// as LLVM cannot tell which store a load finds.
static bool isReloaded(const Survey &Info, const Group &Loop,
                       const Dependence &D, unsigned Depth) {
  bool IsLoaded = any_of(Info[D.Target].Nodes, [&](const Expr *E) {
    auto *I = dyn_cast_or_null<Instruction>(E->Source);
    return I && E->K == Expr::Operation &&
           any_of(zip(E->Operands, I->operands()), [&](const auto &Pair) {
             return std::get<0>(Pair)->Cell == D.TargetAccess &&
                    isa<LoadInst>(std::get<1>(Pair));
           });
  });
  const Array *Own = D.TargetAccess->Target;
  return IsLoaded &&
         (!Info[D.TargetAccess].step(Depth) ||
          any_of(Info.N.Assumed.Disjoint, [&](auto &Pair) {
            return (Pair.first == Own && Info.writes(Loop, Pair.second)) ||
                   (Pair.second == Own && Info.writes(Loop, Pair.first));
          }));
}

/// The cycles that \p D, which \p Loop carries, takes for each iteration.
double Computation::chainLatency(const PlanNode &Loop, const Dependence &D,
                                 unsigned Depth,
                                 const Surroundings &Around) const {
  const Access *Cell = D.Source->Write;
  Widening Tile = widening(D.Source, Around);
  double Latency = latency(D.Target, D.TargetAccess) *
                   (D.IsReorderable && !Around.Tile ? rates::FreeSumShare : 1);
  if (isStoredByEach(Cell, Tile, Around))
    Latency +=
        Around.Masked ? rates::MaskedForwardingCycles : rates::ForwardingCycles;
  else if (Tile.LaneBit && (Info[Cell].Follows & bit(Depth)) &&
           !isInRegister(Cell, Around))
    Latency += rates::ForwardingCycles;
  else if (IsOriginal ? isReloaded(Info, Loop.Statements, D, Depth)
                      : Tile.RowBit && (Info[Cell].Follows & bit(Depth)) &&
                            !isInRegister(Cell, Around))
    Latency += Cell->Ty->isFloatingPointTy() ? rates::RealForwardingCycles
                                             : rates::IntegerForwardingCycles;
  // Rows and unrolled loops lengthen the chain, unless each has a cell of its
  // own.
  if (!(Info[Cell].Follows & Tile.RowBit))
    Latency *= Tile.Rows;
  DepthMask Apart =
      Around.Fixed | Tile.RowBit | Tile.LaneBit | Info[Cell].Follows;
  for (unsigned Inner = Depth + 1; Inner < D.Target->depth(); ++Inner)
    if (!(Apart & bit(Inner)))
      Latency *= Around.All[D.Target->Id].Values[Inner];
  return Latency *
         (Info[D.Target].Tests.size() > Around.Settled ? Frequency : 1);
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
        Result.FailChecks |=
            D.isFlow() && Moves && !IsForward && readsLastStore(Info, D, Depth);
        // A write that moves past a fixed read feeds it only once.
        if (!D.isFlow() ||
            Moves != bool(Info[D.TargetAccess].Follows & bit(Depth)))
          return;
        Result.HasReduction |= IsReduction;
        double Latency = chainLatency(Loop, D, Depth, Around);
        Result.Latency = std::max(Result.Latency, Latency);
        if (!Moves && Around.Enclosing &&
            !(Info[D.Source->Write].Follows & Around.Enclosing))
          Result.LastingLatency = std::max(Result.LastingLatency, Latency);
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

/// Whether LLVM makes vectors of the copies of \p L, once it has unrolled that
/// within a loop that stays scalar.
static bool suitsSLP(const Survey &Info, const Group &G, const NestLoop &L) {
  constexpr int64_t LeastCopies = 8;
  bool Result = Info[&L].MaxTrips >= LeastCopies && L.Parent &&
                Info[L.Parent].Fate && Info[L.Parent].Fate->Lanes == 1;
  Info.forEachDependence(G, outside(L.Depth), [&](const Dependence &D) {
    Result &= D.Level != L.Depth || D.IsReorderable;
  });
  return Result && all_of(G, [&](const Statement *S) {
           return S->Loops.back() == &L && !S->OnlyIf &&
                  all_of(Info[S].Accesses, [&](const Access *A) {
                    return !(Info[A].Follows & bit(L.Depth)) ||
                           Info[A].isContiguous(L.Depth);
                  });
         });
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
        Fate ? Fate->Lanes || suitsSLP(Info, Node.Statements, *L) ||
                   !(Info[L].MaxTrips.value_or(INT64_MAX) <= MaxUnrolled ||
                     isCollapsed(Info, S, *L))
             : !Info.isTiny(L))
      return false;
  }
  return all_of(Node.Children, [&](auto &Child) { return isUnrolled(Child); });
}

/// Whether \p G writes only some fields of the records that \p Write goes
/// through. LLVM then stores each lane singly, or gives up.
static bool leavesGaps(const Survey &Info, const Group &G, const Access &Write,
                       unsigned Depth, DepthMask Fixed) {
  // Unrolled loops within may fill the gaps.
  return !((Info[&Write].Follows & ~Fixed) >> (Depth + 1)) &&
         std::abs(Info[&Write].step(Depth).value_or(0)) >
             Info[&Write].Bytes * count_if(G, [&](const Statement *S) {
               return S->Write->Target == Write.Target;
             });
}

/// The lanes that LLVM's vectorizer will give to \p Loop.
unsigned Computation::countLanes(const PlanNode &Loop, const Recurrences &Found,
                                 const Surroundings &Around) const {
  const Statement &Lead = *Info.busiest(Loop.Statements)[0];
  unsigned Depth = Loop.Scan[Lead].Depth.value_or(0), WidestBits = 8;
  bool MayWiden = Found.AllowVectors && widening(&Lead, Around).Lanes == 1 &&
                  Around.Listed != Depth;
  // LLVM unrolls a short loop first, and cannot sort the stores of jammed rows
  // then, unless it knows how far those lie apart.
  MayWiden &= !(Around.Tile && Info.isTiny(Lead.Loops[Depth]) &&
                *Info[Lead.Loops[Depth]].MaxTrips * Around.Tile->Rows.Size *
                        Info[&Lead].Nodes.size() <
                    rates::MostUnrolled &&
                (Info[Lead.Write].Follows & bit(Depth)) &&
                any_of(Lead.Write->Target->Strides,
                       [](const Polynomial &P) { return !P.constant(); }));
  for (const Statement *S : Loop.Statements) {
    WidestBits = std::max(WidestBits, Info[S].WidestBits);
    // LLVM often finds branches cheaper than masks, which we cannot count on.
    MayWiden &=
        IsOriginal || (Info[S].Tests.size() <= Around.Settled &&
                       !Info[S].ReadsIf && !(Info[S].Holed & bit(Depth)));
    MayWiden &= IsOriginal || !leavesGaps(Info, Loop.Statements, *S->Write,
                                          Depth, Around.Fixed);
    // A fixed cell that is read again after a store to its array becomes a
    // recurrence to LLVM.
    for (const Access *A : Info[S].Accesses)
      MayWiden &=
          IsOriginal || A == S->Write || A->Target->K == Array::Scalar ||
          (Info[A].Follows & bit(Depth)) ||
          none_of(Loop.Statements, [&](const Statement *Before) {
            return Before->Id < S->Id && Before->Write->Target == A->Target &&
                   (Info[Before->Write].Follows & bit(Depth));
          });
    MayWiden &= none_of(Info[S].Nodes, [](const Expr *E) {
      return E->K == Expr::Operation && (isLibraryCall(E) || E->SetsErrno) &&
             !isSquareRoot(*E);
    });
  }
  // Short loops, or their jammed rows, may be too large to unroll.
  if (!IsOriginal && Loop.Children[0].K != PlanNode::Leaf) {
    double Size = 0;
    for (const Statement *S : Loop.Statements)
      if (DepthMask Inner = outside(S->depth()) & ~(Around.Fixed | bit(Depth) |
                                                    widening(S, Around).RowBit))
        Size += Around.All[S->Id].count(Inner) * Info[S].Nodes.size();
    MayWiden &= Size * (Around.Tile ? 2 * Around.Tile->Rows.Size : 1) <
                rates::MostUnrolled;
  }
  const Preview::Fate *Fate = fateOf(Loop);
  // Such vectors are for a stride of one, which a row does not have. Short
  // rows of a fixed length are shuffled.
  if (Fate && Fate->Lanes > 1 && Fate->Reaches == Preview::Fate::Never)
    for (const Statement *S : Loop.Statements)
      for (const Access *A : Info[S].Accesses)
        if (A->Target->K == Array::Memory && !Info[A].step(Depth) &&
            !Info[A].Divided && A->Subscripts.size() > 1 &&
            Info[A].Subscripts.back()[Var::counter(Depth)] == 0 &&
            !A->Target->Strides.end()[-2].constant())
          return 1;
  if (Fate && !Found.FailChecks)
    return Fate->Lanes ? Fate->Lanes : std::max(1u, M.VectorBits / WidestBits);
  return MayWiden ? std::max(1u, M.VectorBits / WidestBits) : 1;
}

/// Whether \p S is short, has no conditions, and does not read what it writes.
static bool onlyMaps(const Survey &Info, const Statement &S) {
  constexpr unsigned MaxNodes = 16;
  return !S.OnlyIf && Info[&S].Nodes.size() <= MaxNodes &&
         none_of(Info[&S].Nodes, [&](const Expr *E) {
           return E->OnlyIf || E->MayTrap || E->SetsErrno ||
                  (E->Cell && E->Cell->Target == S.Write->Target);
         });
}

/// How much of their moves the lanes save by taking chunks of their rows. Each
/// still moves its own chunks, and singly the cells after the last.
static double transposedShare(const Survey &Info, const Statement &S,
                              double Trips, unsigned Depth, unsigned Lanes) {
  unsigned Chunk = chooseChunk(Lanes, Info[S.Loops[Depth]].IsConstant
                                          ? std::optional<int64_t>(Trips)
                                          : std::nullopt);
  if (!Chunk)
    return 0;
  return (1 - leftOver(Info, S, Trips, Depth, Chunk) / Trips) *
         (2 * Chunk < Lanes ? 1 - 1.0 / Chunk : 1);
}

double Computation::innermostCycles(const PlanNode &Loop,
                                    const Surroundings &Around) {
  const Statement &Lead = *Info.busiest(Loop.Statements)[0];
  Extent Inside = Around.All[Lead.Id];
  double Trips = Inside.enter(Loop.Scan, Lead);
  unsigned Depth = Loop.Scan[Lead].Depth.value_or(0);

  Recurrences Found = findRecurrences(Loop, Around);
  const Preview::Fate *Fate = fateOf(Loop);
  auto Iteration = [&](unsigned Lanes) {
    Demand D;
    for (const Statement *S : Loop.Statements) {
      Widening W = widening(S, Around);
      if (W.Lanes > 1 && W.Rows == 1 && !Around.Masked && !M.VScale &&
          Around.Held.empty() && Loop.Children[0].K == PlanNode::Leaf &&
          onlyMaps(Info, *S)) {
        W.Transposing = Depth;
        W.Transposed = transposedShare(Info, *S, Trips, Depth, W.Lanes);
      }
      if (Lanes > 1) {
        W.LaneBit = bit(Depth);
        W.Lanes = Lanes;
        W.Seen = Fate && Fate->Lanes > 1 ? Fate : nullptr;
      }
      D.add(1, statement(S, W, &Loop, Around));
    }
    D.Others += Around.Tile ? rates::TileStep : rates::LoopStep;
    if (IsOriginal)
      D.Slow += Info[Lead.Loops[Depth]].HiddenCycles;
    return D;
  };
  Demand Single = Iteration(1);
  // A prefetcher follows only so many rows at once.
  if (Single.Pointers > 4)
    for (const Statement *S : Loop.Statements)
      for (const Access *A : Info[S].Accesses)
        if (Info[A].Follows & bit(Depth))
          Noted.Surprise[A] =
              std::max(Noted.Surprise.lookup(A),
                       overflow(Single.Pointers, rates::CrowdedStreams));
  // The core overlaps the end of a short chain with the start of the next.
  double Operations = Trips * Single.operations();
  double Latency =
      std::max(Found.LastingLatency,
               Found.Latency * Operations / (Operations + rates::Window));
  double Scalar =
      std::max({Single.cycles(M), Latency, rates::LeastIterationCycles});

  double Cycles = Trips * Scalar;

  if (unsigned Lanes = countLanes(Loop, Found, Around); Lanes > 1) {
    double Step = Lanes * (Fate                         ? Fate->Interleaving
                           : IsOriginal || !Around.Tile ? 2
                                                        : 1);
    double EpilogueLanes = Fate          ? Fate->EpilogueLanes
                           : Lanes >= 16 ? Lanes / 2
                                         : 1;
    double Left = leftOver(Info, Lead, Trips, Depth, Step, Around.Fixed),
           Last = EpilogueLanes > 1
                      ? leftOver(Info, Lead, Left, Depth, EpilogueLanes)
                      : Left;
    // The original is at its best for round numbers, which programs like.
    if (IsOriginal && Left < Trips && !Info[Lead.Loops[Depth]].IsConstant) {
      Left /= 2;
      Last /= 2;
    }
    double Vector =
        Iteration(Lanes).cycles(M) * (IsOriginal ? 1 : rates::NewVectorSlack);
    double Widened =
        Vector * ((Trips - Left) / Lanes + (Left - Last) / EpilogueLanes) +
        Last * Scalar;
    if (Last < Trips)
      Widened += rates::VectorLoopCycles +
                 Found.HasReduction * rates::ReductionCycles * std::log2(Step) +
                 (IsOriginal && !Found.HasReduction
                      ? rates::CheckCycles * Info.N.Assumed.Disjoint.size()
                      : 0);
    Cycles = Fate && Fate->Lanes ? Widened : std::min(Cycles, Widened);
  }
  return Around.All[Lead.Id].Runs * (Cycles + rates::LoopCycles);
}
