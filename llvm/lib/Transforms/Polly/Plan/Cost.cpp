//===- Cost.cpp - How long a plan takes -----------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Estimate.h"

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
    All[S.Id].Whole = All[S.Id].Values;
  }
  return All;
}

ArrayRef<double> polly::frequenciesFor(const Survey &Info, const Group &G) {
  static constexpr double Frequencies[] = {1, 0.5, 0.05};
  return ArrayRef(Frequencies).take_front(Info.dependsOnData(G) ? 3 : 1);
}

double polly::estimateCycles(const Survey &Info, const PlanNode &Node,
                             Author By, unsigned Depth, const Scenario &Call) {
  if (Node.K == PlanNode::Choice && Call.Frequency < 1)
    return estimateCycles(Info, Node.Children[1], By, Depth, Call);
  if (Node.K == PlanNode::Choice) {
    constexpr double TestCycles = 2;
    const Statement *Lead = Info.busiest(Node.Statements)[0];
    double Cycles = TestCycles;
    for (const NestLoop *L : Lead->Loops)
      Cycles *= Info.follows(Info[Lead].Tests[0]) & bit(L->Depth)
                    ? Call.Trips[L->Id]
                    : 1;
    return Cycles + estimateCycles(Info.whereAllPass(), Node.Children[0], By,
                                   Depth, Call);
  }
  Extents All = extentsWithin(Info, Depth, Call.Trips);
  JumpingAccesses Jumping;
  double Computation =
      estimateComputation(Info, Node, By, Depth, All, Call.Frequency, Jumping);
  double Traffic = estimateTraffic(Info, Node, All, Call.Frequency, Jumping);
  // The two overlap, though not perfectly.
  return std::max(Computation, Traffic) + 0.3 * std::min(Computation, Traffic);
}
