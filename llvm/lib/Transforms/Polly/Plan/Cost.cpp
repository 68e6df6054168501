//===- Cost.cpp - How long a plan takes -----------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Estimate.h"
#include "Rates.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "polly-cost"

using namespace llvm;
using namespace llvm::polly;

/// A loop that no array follows counts time steps.
static bool countsSteps(const Survey &Info, const NestLoop &L) {
  return none_of(Info.N.Statements, [&](const Statement &S) {
    return is_contained(S.Loops, &L) &&
           any_of(Info[&S].Accesses, [&](const Access *A) {
             return A->Target->K != Array::Scalar &&
                    (Info[A].Follows & bit(L.Depth));
           });
  });
}

/// The cells of a square block that short loops write to the program's arrays
/// for each iteration of the others.
static double findBlockSize(const Survey &Info) {
  double Most = 1;
  for (const Statement &S : Info.N.Statements) {
    double Cells = 1;
    unsigned Sides = 0;
    for (const NestLoop *L : S.Loops)
      if (Info.isTiny(L) && (Info[S.Write].Follows & bit(L->Depth))) {
        Cells *= *Info[L].MaxTrips;
        ++Sides;
      }
    if (Sides == 2 && S.Write->Target->K != Array::Scalar)
      Most = std::max(Most, Cells);
  }
  return Most;
}

std::array<double, 2> polly::chooseLengths(const Survey &Info) {
  unsigned NumLong = 0;
  bool HasWindow = false;
  for (const NestLoop *L :
       Info.busiest(Group(make_pointer_range(Info.N.Statements)))[0]->Loops) {
    NumLong += !Info[L].MaxTrips && !Info[L].IsWindow && !countsSteps(Info, *L);
    HasWindow |= !Info[L].MaxTrips && Info[L].IsWindow;
  }
  double Typical = NumLong <= 2   ? 2001
                   : NumLong == 3 ? 1001
                   : HasWindow    ? 65
                                  : 201;
  // A picture has fewer blocks than pixels.
  if (NumLong == 2)
    Typical = 1 + 2 * std::floor(Typical / 2 / std::sqrt(findBlockSize(Info)));
  return {Typical, NumLong <= 2 ? 4e6 : 4 * Typical};
}

Sizes polly::assumeSizes(const Survey &Info, double Length) {
  // A filter over a plane has fewer taps along each side.
  double WindowLength =
      any_of(Info.N.Loops,
             [&](const NestLoop &L) {
               return Info[&L].IsWindow && L.Parent && Info[L.Parent].IsWindow;
             })
          ? 4
          : 7;
  Sizes Result;
  for (const NestLoop &L : Info.N.Loops) {
    const LoopDigest &D = Info[&L];
    double Counted = D.CountedTrips.value_or(0) * (D.Coupled ? 2 : 1);
    double Trips = D.IsConstant ? *D.MaxTrips
                   : Counted    ? std::min(Counted, Length)
                   : D.MaxTrips ? std::min<double>(*D.MaxTrips, Length)
                   : D.IsWindow ? std::min(Length, WindowLength)
                   : countsSteps(Info, L) ? std::min(Length, 100.0)
                                          : Length;
    Result.push_back(std::max(1.0, D.Coupled ? Trips / 2 : Trips));
  }
  return Result;
}

Extents polly::extentsWithin(const Survey &Info, unsigned Depth,
                             const Sizes &Trips) {
  Extents All(Info.N.Statements.size());
  for (const Statement &S : Info.N.Statements) {
    Extent &Own = All[S.Id];
    Own.Values.fill(1);
    Own.Whole.fill(1);
    for (const NestLoop *L : S.Loops)
      if (!(Info[&S].Pinned & bit(L->Depth))) {
        Own.Whole[L->Depth] = Trips[L->Id];
        Own.Values[L->Depth] = L->Depth < Depth ? 1 : Trips[L->Id];
      }
  }
  return All;
}

ArrayRef<double> polly::frequenciesFor(const Survey &Info, const Group &G) {
  if (Info.CountedFrequency)
    return *Info.CountedFrequency;
  static constexpr double Frequencies[] = {1, 0.5, 0.05},
                          Even[] = {0.5, 1, 0.05};
  return ArrayRef(Info.BranchesEvenly ? Even : Frequencies)
      .take_front(Info.dependsOnData(G) ? 3 : 1);
}

double polly::estimateCycles(const Survey &Info, const PlanNode &Node,
                             Author By, unsigned Depth, const Scenario &Call) {
  // No plan will be used, so callers had best finish soon.
  if (IslContext::hasFailed())
    return 1;
  Extents All = extentsWithin(Info, Depth, Call.Trips);
  for (auto [Id, Own] : enumerate(All))
    Own.IsIdle = Call.Idle >> Id & 1;
  double Frequency = Call.Frequency.value_or(
      Info.CountedFrequency.value_or(Info.BranchesEvenly ? 0.5 : 1));
  if (Node.K == PlanNode::Choice && Frequency < 1)
    return estimateCycles(Info, Node.Children[1], By, Depth, Call);
  if (Node.K == PlanNode::Choice) {
    const Statement *Lead = Info.busiest(Node.Statements)[0];
    return rates::LookCycles *
               All[Lead->Id].count(Info.follows(Info[Lead].Tests[0])) +
           estimateCycles(Info.whereAllPass(), Node.Children[0], By, Depth,
                          Call);
  }
  Habits Noted;
  double Computation =
      estimateComputation(Info, Node, By, Depth, All, Frequency, Noted);
  double Traffic = estimateTraffic(Info, Node, All, Frequency, Noted);
  LLVM_DEBUG(dbgs() << "Computation " << Computation << ", traffic " << Traffic
                    << '\n');
  // The two overlap, though not perfectly.
  return std::pow(std::pow(Computation, rates::Overlap) +
                      std::pow(Traffic, rates::Overlap),
                  1 / rates::Overlap);
}
