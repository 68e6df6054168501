//===- Cost.cpp - How long a plan takes -----------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Estimate.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace llvm::polly;

Sizes polly::assumeSizes(const Survey &Info, double Length) {
  constexpr double WindowLength = 7;
  Sizes Result;
  for (const NestLoop &L : Info.N.Loops) {
    const LoopDigest &D = Info[&L];
    // A loop that no array follows counts time steps.
    bool IsFollowed = any_of(Info.N.Statements, [&](const Statement &S) {
      return is_contained(S.Loops, &L) &&
             any_of(Info[&S].Accesses, [&](const Access *A) {
               return A->Target->K != Array::Scalar &&
                      (Info[A].Follows & bit(L.Depth));
             });
    });
    double Trips = D.IsConstant  ? *D.MaxTrips
                   : D.MaxTrips  ? std::min<double>(*D.MaxTrips, Length)
                   : D.IsWindow  ? std::min(Length, WindowLength)
                   : !IsFollowed ? std::min(Length, 100.0)
                                 : Length;
    Result.push_back(std::max(1.0, D.Coupled ? Trips / 2 : Trips));
  }
  return Result;
}

Extents polly::extentsWithin(const Survey &Info, unsigned Depth,
                             const Sizes &Trips) {
  Extents All(Info.N.Statements.size());
  for (const Statement &S : Info.N.Statements) {
    All[S.Id].Values.fill(1);
    for (unsigned Inner = Depth; Inner < S.depth(); ++Inner)
      All[S.Id].Values[Inner] = Trips[S.Loops[Inner]->Id];

    for (unsigned Inner = Depth; Inner < S.depth(); ++Inner)
      if (Info[&S].Pinned & bit(Inner))
        All[S.Id].Values[Inner] = 1;
  }
  return All;
}

double polly::estimateCycles(const Survey &Info, const PlanNode &Node,
                             unsigned Depth, const Sizes &Trips) {
  Extents All = extentsWithin(Info, Depth, Trips);
  JumpingAccesses Jumping;
  double Computation = estimateComputation(Info, Node, Depth, All, Jumping);
  double Traffic = estimateTraffic(Info, Node, All, Jumping);
  // The two overlap, though not perfectly.
  return std::max(Computation, Traffic) + 0.3 * std::min(Computation, Traffic);
}

/// The number of loops around the innermost transformation that holds \p S.
static unsigned countKeptLoops(const PlanNode &Root, const Statement *S) {
  unsigned Loops = 0, Result = 0;
  Root.walk([&](const PlanNode &Node) {
    if (!Node.contains(S))
      return;
    if (Node.Recipe)
      Result = Loops;
    Loops += Node.K == PlanNode::Loop && Node.Scan.Size == 1;
  });
  return std::min(Result, S->depth() - 1);
}

static SmallVector<const Array *, 2> findCrowdedArrays(const Survey &Info,
                                                       const PlanNode &Root) {
  constexpr unsigned MaxRows = 16;
  SmallVector<const Array *, 2> Result;
  Root.walk([&](const PlanNode &Tile) {
    if (Tile.K != PlanNode::Tile || Tile.Lanes.Size == 1 || !Tile.Packs.empty())
      return;
    SmallSetVector<const Array *, 4> Walked;
    for (const Statement *S : Info.busiest(Tile.Statements))
      for (const Access *A : Info[S].Accesses)
        if (A->Target->K == Array::Memory &&
            !Info[A].step(*Tile.Lanes[*S].Depth) &&
            Info[A].isContiguous(S->depth() - 1) && A->Subscripts.size() > 1)
          Walked.insert(A->Target);
    if (Walked.size() > 2 && Walked.size() * Tile.Lanes.Size > MaxRows)
      append_range(Result, Walked);
  });
  return Result;
}

Thresholds polly::findThresholds(const Survey &Info, const PlanNode &Original,
                                 const PlanNode &Better, double Length) {
  // Estimates are rough, and worst for small sizes.
  constexpr double Margin = 1.15;
  double Overhead = 60 + 10.0 * Info.N.Assumed.Disjoint.size();
  Better.walk([&](const PlanNode &Node) {
    Overhead += 150.0 * (!Node.Packs.empty() + !Node.Expanded.empty());
  });
  for (const Array &A : Info.N.Arrays)
    Overhead += A.K == Array::Rows ? 600 : 0;
  auto Wins = [&](const Sizes &Trips) {
    return (estimateCycles(Info, Better, 0, Trips) + Overhead) * Margin <
           estimateCycles(Info, Original, 0, Trips);
  };
  // Walks down from a length that wins. Odd ones leave tiles partly empty.
  auto LeastThatWins = [&](double From, function_ref<Sizes(double)> SizesAt) {
    double Least = From;
    while (Least > 1) {
      double Next = std::floor(Least * 0.8);
      if (!Wins(SizesAt(Next)))
        break;
      Least = Next;
    }
    return Least;
  };

  Thresholds Result;
  Result.Unaligned = findCrowdedArrays(Info, Better);
  Group Busiest = Info.busiest(Original.Statements);
  Sizes Typical = assumeSizes(Info, Length);
  double Least =
      LeastThatWins(Length, [&](double L) { return assumeSizes(Info, L); });
  Extents AtLeast = extentsWithin(Info, 0, assumeSizes(Info, Least));
  auto WorkOf = [&](const Sizes &Trips, unsigned FromDepth) {
    double Work = 1;
    for (const NestLoop *L : drop_begin(Busiest[0]->Loops, FromDepth))
      Work *= Trips[L->Id] * (Info[L].Coupled ? 2 : 1);
    return std::min(Work, 0x1p30);
  };
  if (Least > 48) {
    // A gain that comes so late is one in cache misses.
    Result.Bytes = estimateFootprint(Info, Original.Statements, AtLeast);
  } else if (Least > 1) {
    Result.Work = WorkOf(assumeSizes(Info, Least), 0);
    // Many small problems in a row pay for the guard, but not for much else.
    if ((Result.KeptDepth = countKeptLoops(Better, Busiest[0]))) {
      auto WithLongOuter = [&](double Inner) {
        Sizes Trips = assumeSizes(Info, Inner);
        for (const NestLoop *L :
             ArrayRef(Busiest[0]->Loops).take_front(Result.KeptDepth))
          Trips[L->Id] = std::max(Trips[L->Id], std::min(Typical[L->Id], 16.0));
        return Trips;
      };
      Result.InnerWork = WorkOf(
          WithLongOuter(LeastThatWins(Least, WithLongOuter)), Result.KeptDepth);
    }
  }

  Better.walk([&](const PlanNode &Node) {
    Result.Bytes = std::max(Result.Bytes, Node.LeastBytes);
  });

  for (const NestLoop &L : Info.N.Loops) {
    if (Info[&L].IsConstant || Info.isTiny(&L))
      continue;
    if (none_of(Busiest, [&](auto *S) { return is_contained(S->Loops, &L); }))
      continue;
    // Loops that have the same bounds are short together.
    double Trips = LeastThatWins(Typical[L.Id], [&](double T) {
      Sizes Short = Typical;
      for (const NestLoop &Other : Info.N.Loops)
        if (Other.Depth == L.Depth)
          Short[Other.Id] = std::min(T, Typical[Other.Id]);
      return Short;
    });
    // Rows that are left over from jamming run no faster than before.
    Better.walk([&](const PlanNode &Node) {
      if (Node.K != PlanNode::Tile || Node.Lanes.Size > 1)
        return;
      const Statement &S = *Node.Statements[0];
      if (S.Loops[*Node.Rows[S].Depth] == &L)
        Trips = std::max<double>(Trips, Node.Rows.Size);
    });
    if (Trips > 1)
      Result.Extents.emplace_back(&L, std::min(Trips, 64.0));
  }
  return Result;
}
