//===- Traffic.cpp - The cost of a plan's cache misses --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A loop fetches each line once if one iteration fits in the cache, and else
/// repeats the fetches of an iteration.
///
//===----------------------------------------------------------------------===//

#include "Estimate.h"

using namespace llvm;
using namespace llvm::polly;

/// The cycles that a miss at each level adds to a line, when it is prefetched
/// and when it is not.
static constexpr double StreamCycles[] = {1.6, 2.4, 7},
                        JumpCycles[] = {1.5, 6, 25};

static double linesOf(const AccessDigest &A, const Extent &E) {
  double Lines = 1;
  for (const Linear &Subscript : A.Subscripts) {
    double Length = 1, Points = 1;
    for (auto [V, Coefficient] : Subscript.Coefficients)
      if (isCounter(V)) {
        Length += std::abs(Coefficient) * (E.Values[V.Index] - 1);
        Points *= E.Values[V.Index];
      }
    if (&Subscript == &A.Subscripts.back())
      Length = 1 + (Length - 1) * A.Unit / Machine::LineBytes;
    Lines *= std::min(Length, Points);
  }
  return Lines;
}

namespace {

class Estimator {
public:
  Estimator(const Survey &Info, double Frequency,
            const JumpingAccesses &Jumping)
      : Info(Info), Frequency(Frequency), Jumping(Jumping) {}

  struct Footprint {
    double Bytes = 0;
    /// To fetch it all once into each level.
    std::array<double, Machine::NumCaches> Cycles = {};
  };
  Footprint footprint(const Group &G, const Extents &All) const;
  Footprint traffic(const PlanNode &Node, const Extents &All);

private:
  const Survey &Info;
  double Frequency;
  const JumpingAccesses &Jumping;
  SmallVector<const Array *, 2> Expanded;
};

} // namespace

Estimator::Footprint Estimator::footprint(const Group &G,
                                          const Extents &All) const {
  struct Region {
    const Access *First;
    double Lines, JumpsPerLine;
    bool IsWritten;
  };
  SmallVector<Region, 8> Regions;
  for (const Statement *S : G)
    for (const Access *A : Info[S].Accesses) {
      if (A->Target->isVariable() && !is_contained(Expanded, A->Target))
        continue;
      double Run = Jumping.lookup(A);
      Region Mine{A, linesOf(Info[A], All[S->Id]), Run ? 1 / Run : 0,
                  A == S->Write};
      // A line is fetched if any of the tests that lead to it passes.
      for (const Expr *If : Info[S].Tests.empty() ? ArrayRef(Info[S].ReadsIf)
                                                  : ArrayRef(Info[S].Tests)) {
        if (Frequency == 1 || !If || any_of(postOrder(If), [&](const Expr *E) {
              return E->Cell && Info.isAmong(E->Cell, A);
            }))
          break;
        double Tests = 1;
        for (unsigned Depth = 0; Depth < S->depth(); ++Depth)
          if (Info.follows(If) & bit(Depth))
            Tests *= !(Info[A].Follows & bit(Depth)) ? All[S->Id].Values[Depth]
                     : Info[A].step(Depth)
                         ? std::min(All[S->Id].Values[Depth],
                                    double(Machine::LineBytes) / Info[A].Bytes)
                         : 1;
        Mine.Lines *= 1 - std::pow(1 - Frequency, Tests);
      }
      // Accesses that follow the same counters are neighbours.
      auto *Same = find_if(Regions, [&](const Region &R) {
        return R.First->Target == A->Target &&
               Info[R.First].Follows == Info[A].Follows &&
               !R.JumpsPerLine == !Run;
      });
      if (Same == Regions.end()) {
        Regions.push_back(Mine);
        continue;
      }
      Same->Lines = std::max(Same->Lines, Mine.Lines);
      Same->IsWritten |= Mine.IsWritten;
    }

  Footprint Result;
  for (const Region &R : Regions) {
    Result.Bytes += R.Lines * Machine::LineBytes;
    for (unsigned Level = 0; Level < Machine::NumCaches; ++Level)
      Result.Cycles[Level] +=
          R.Lines * (R.IsWritten ? 1.5 : 1) *
          (StreamCycles[Level] + JumpCycles[Level] * std::sqrt(R.JumpsPerLine));
  }
  return Result;
}

Estimator::Footprint Estimator::traffic(const PlanNode &Node,
                                        const Extents &All) {
  size_t NumExpanded = Expanded.size();
  append_range(Expanded, Node.Expanded);
  Footprint Whole = footprint(Node.Statements, All), Parts;
  double Trips = 1;
  Extents Inside = All;
  if (Node.K == PlanNode::Loop)
    for (const Statement *S : Node.Statements)
      Trips = std::max(Trips, Inside[S->Id].enter(Node.Scan, *S));
  auto Fits = [&](double Bytes, unsigned Level) {
    return Bytes <= 0.8 * Info.Target.Caches[Level];
  };
  if (Node.K != PlanNode::Leaf && !Fits(Whole.Bytes, 0)) {
    for (const PlanNode &Child : Node.Children) {
      Footprint Part = Child.BorderWidth ? Footprint() : traffic(Child, Inside);
      Parts.Bytes = std::max(Parts.Bytes, Part.Bytes);
      for (unsigned Level = 0; Level < Machine::NumCaches; ++Level)
        Parts.Cycles[Level] += Part.Cycles[Level] * Child.Share;
    }
    for (unsigned Level = 0; Level < Machine::NumCaches; ++Level)
      if (!Fits(Node.K == PlanNode::Loop ? Parts.Bytes : Whole.Bytes, Level))
        Whole.Cycles[Level] = Trips * Parts.Cycles[Level];
  }
  Expanded.truncate(NumExpanded);
  return Whole;
}

double polly::estimateTraffic(const Survey &Info, const PlanNode &Node,
                              const Extents &All, double Frequency,
                              const JumpingAccesses &Jumping) {
  Estimator::Footprint Total =
      Estimator(Info, Frequency, Jumping).traffic(Node, All);
  // Data that fit in a cache are taken to be there already.
  double Cycles = 0;
  for (unsigned Level = 0; Level < Machine::NumCaches; ++Level)
    if (Total.Bytes > Info.Target.Caches[Level])
      Cycles += Total.Cycles[Level];
  return Cycles;
}

double polly::estimateFootprint(const Survey &Info, const Group &G,
                                const Extents &All) {
  return Estimator(Info, 1, JumpingAccesses()).footprint(G, All).Bytes;
}
