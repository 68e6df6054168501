//===- Dependences.h - Which instances must keep their order ----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_DEPENDENCES_H
#define LLVM_ANALYSIS_POLLY_DEPENDENCES_H

#include "llvm/Analysis/Polly/Nest.h"

namespace llvm::polly {

/// Pairs of instances that touch the same cell, one of them to write it, and
/// whose counters first differ at the same loop.
struct Dependence {
  /// The signs that a difference of counters, target less source, can have.
  enum Sign : uint8_t { Negative = 1, Zero = 2, Positive = 4 };

  const Statement *Source, *Target;
  /// Null for the order of calls that set errno.
  const Access *SourceAccess, *TargetAccess;
  /// The depth of the loop that carries it, or the number of common loops.
  unsigned Level;
  /// { (i, i') : Source[i] comes before Target[i'] }
  Set Pairs;
  /// For each common loop.
  SmallVector<uint8_t, 4> Signs;
  /// Whether both instances update the cell by one associative and commutative
  /// operation. They may then run in either order, though not at once.
  bool IsReorderable = false;

  bool isFlow() const {
    return SourceAccess == Source->Write && TargetAccess != Target->Write;
  }
};

/// The read that \p S combines with a value independent of it, by an operation
/// that may be reassociated, before it writes the same cell. Null if none.
const Expr *getReducedRead(const Statement &S);

using Dependences = std::vector<Dependence>;
Dependences computeDependences(const Nest &N);

raw_ostream &operator<<(raw_ostream &OS, const Dependence &D);

/// The innermost loops in which cells of an array flow from one iteration to
/// the next, and to later iterations of the loop around.
SmallVector<const NestLoop *, 2> findRecurrences(const Dependences &Deps);

} // namespace llvm::polly

#endif // LLVM_ANALYSIS_POLLY_DEPENDENCES_H
