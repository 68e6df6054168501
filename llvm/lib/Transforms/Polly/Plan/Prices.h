//===- Prices.h - What operations and accesses cost -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_PLAN_PRICES_H
#define LLVM_LIB_TRANSFORMS_POLLY_PLAN_PRICES_H

#include "Rates.h"
#include "llvm/Transforms/Polly/Plan/Survey.h"

namespace llvm::polly {

/// The demands of some code on the core.
struct Demand {
  /// In operations.
  double Arithmetic = 0, Shuffles = 0, Loads = 0, Stores = 0, Others = 0;
  /// In cycles: of a unit that is not pipelined, and lost to mispredictions.
  double Slow = 0, Stalls = 0;
  /// The addresses that each need a register.
  double Pointers = 0;

  void add(double Count, const Demand &Each);
  double operations() const;
  double cycles(const Machine &M) const;
};

/// How the lanes of an access lie in memory.
enum class Spacing {
  Adjacent,
  Interleaved, ///< Near enough for LLVM to shuffle them out of whole vectors.
  Apart,       ///< At addresses that scalars can compute.
  Computed,    ///< At addresses in a vector.
  Gathered     ///< Likewise, and left to the instruction for that.
};

/// Whether the target can sort records of so many \p Fields into vectors for
/// less than it takes to move each lane.
bool hasShuffles(const Machine &M, Type *Ty, unsigned Lanes, unsigned Fields);

/// Whether \p E is a call that no vector instruction can replace.
bool isLibraryCall(const Expr *E);

/// LLVM cannot see how the operands that are \p Packed were computed.
Demand priceOperation(const Machine &M, const Expr *E, unsigned Lanes,
                      ArrayRef<const Expr *> Packed = {});
Demand priceAccess(const Machine &M, Type *Ty, unsigned Lanes, Spacing Lie,
                   bool IsWrite, bool IsMasked);
/// A branch on data that is taken with this frequency, and goes through a
/// sequence of so many \p Outcomes.
Demand priceBranch(double Frequency, double Outcomes);

/// In cycles.
double latencyOf(const Machine &M, const Expr *E);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_PLAN_PRICES_H
