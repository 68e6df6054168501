//===- Estimate.h - The two halves of the cost model ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_PLAN_ESTIMATE_H
#define LLVM_LIB_TRANSFORMS_POLLY_PLAN_ESTIMATE_H

#include "llvm/Transforms/Polly/Plan/Cost.h"
#include <array>
#include <cmath>

namespace llvm::polly {

/// The share of accesses that miss, if they go again and again through \p
/// Amount of something that is kept up to about \p Capacity.
inline double overflow(double Amount, double Capacity) {
  double Cube = Amount * Amount * Amount;
  return Cube / (Cube + Capacity * Capacity * Capacity);
}

/// What is left of a statement's instances at some node of a plan.
struct Extent {
  /// The number of values of each counter.
  std::array<double, MaxDepth> Values;
  /// How often the node runs for this statement.
  double Runs = 1;
  /// The number of values before any loop had cut them into blocks.
  std::array<double, MaxDepth> Whole;

  /// Whether it lies on a branch that the call does not take.
  bool IsIdle = false;

  /// The points of some counters in all of the nest.
  double count(DepthMask Counters) const {
    double Result = 1;
    for (; Counters; Counters &= Counters - 1)
      Result *= Whole[countr_zero(Counters)];
    return Result;
  }

  /// Enters the body of a loop, and returns its number of iterations.
  double enter(const Axis &Scan, const Statement &S) {
    std::optional<unsigned> Depth = Scan[S].Depth;
    if (!Depth)
      return 1;
    double Trips = Scan.Size == 1
                       ? Values[*Depth]
                       : std::ceil(Values[*Depth] / Scan.Size - 1e-6);
    Values[*Depth] /= Trips;
    Runs *= Trips;
    return Trips;
  }
};
/// By the Id of the statement.
using Extents = SmallVector<Extent, 8>;
/// Within the loops outside \p Depth, given the iterations of each loop.
Extents extentsWithin(const Survey &Info, unsigned Depth, const Sizes &Trips);

/// The bytes between neighbours along each subscript, if rows have no gaps.
SmallVector<double, 4> findPitches(const Survey &Info, const Statement &S,
                                   const Access *A, const Extent &E);

/// The size that the table of \p Lookup may have, if it goes by a table of wide
/// indices with the innermost counter and some other. Otherwise zero.
double scatteredBytes(const Survey &Info, const Statement &S,
                      const Expr *Lookup, const Extent &E);

/// What the innermost loops tell of the traffic.
struct Habits {
  /// For accesses that jump about: the share of their lines that no prefetcher
  /// foresees.
  SmallDenseMap<const Access *, double, 8> Surprise;
  /// The statements whose lanes fetch their lines whether or not their tests
  /// pass, as by maskOf.
  uint64_t SkipNothing = 0;
};

/// The cycles that \p Node takes if all data are in the first cache.
double estimateComputation(const Survey &Info, const PlanNode &Node, Author By,
                           unsigned Depth, const Extents &All, double Frequency,
                           Habits &Noted);

/// The cycles that it takes to bring them there.
double estimateTraffic(const Survey &Info, const PlanNode &Node,
                       const Extents &All, double Frequency,
                       const Habits &Noted);

/// The bytes of the arrays that \p G touches.
double estimateFootprint(const Survey &Info, const Group &G,
                         const Extents &All);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_PLAN_ESTIMATE_H
