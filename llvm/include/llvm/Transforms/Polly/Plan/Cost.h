//===- Cost.h - How long a plan takes ---------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Estimates cycles from three limits: the throughput of the innermost loops,
/// the latency of their recurrences, and the cache lines that each level must
/// fetch. The original order is costed in the same way, as LLVM will vectorize
/// and unroll it.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_PLAN_COST_H
#define LLVM_TRANSFORMS_POLLY_PLAN_COST_H

#include "llvm/Transforms/Polly/Plan/Survey.h"

namespace llvm::polly {

/// The number of iterations to assume for each loop, by Id.
using Sizes = SmallVector<double, 8>;

/// Gives every loop of unknown length about \p Length iterations, or as many as
/// a profile has counted if that is less.
Sizes assumeSizes(const Survey &Info, double Length);

/// The lengths to plan for: one at which the nest takes about a second, and
/// failing that one with data far beyond the caches.
std::array<double, 2> chooseLengths(const Survey &Info);

/// One way in which a nest may be called.
struct Scenario {
  Sizes Trips;
  /// How often each condition on data holds, if not as usual.
  std::optional<double> Frequency = std::nullopt;
  /// The statements on branches that it does not take, as by maskOf.
  uint64_t Idle = 0;
};

/// Those under which a plan for \p G must not lose. The first is the usual one.
ArrayRef<double> frequenciesFor(const Survey &Info, const Group &G);

/// Whose code some loops are. LLVM treats the program's own differently.
enum class Author { Program, Polly };

/// The cycles of one run of \p Node, within loops that fix the first \p Depth
/// counters.
double estimateCycles(const Survey &Info, const PlanNode &Node, Author By,
                      unsigned Depth, const Scenario &Call);

/// Whether \p Node runs in the order of the program, on one thread.
bool isOriginalOrder(const PlanNode &Node);

/// Finds the sizes from which \p Better beats \p Original, guard included.
/// \p Length is one at which it should. Gives nothing if it does not.
std::optional<Thresholds> findThresholds(const Survey &Info,
                                         const PlanNode &Original,
                                         const PlanNode &Better, double Length);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_PLAN_COST_H
