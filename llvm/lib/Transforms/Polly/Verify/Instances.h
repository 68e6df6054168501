//===- Instances.h - Which instances a node runs ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The meaning of a plan, stated apart from the code that makes and lowers one.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_VERIFY_INSTANCES_H
#define LLVM_LIB_TRANSFORMS_POLLY_VERIFY_INSTANCES_H

#include "llvm/Transforms/Polly/Plan/Plan.h"

namespace llvm::polly {

/// Where \p Position lies in the block of \p A that has the time \p Time.
inline Set inBlock(const Axis &A, const Aff &Position, const Aff &Time) {
  if (A.SizePerScale)
    return (Position >= Time) &
           (Position < Time + Aff(A.Scale) * A.SizePerScale);
  return (Position >= Time * A.Size) & (Position < (Time + 1) * A.Size);
}

/// Where the time \p Late of \p A comes more than \p Lag blocks after \p Early.
inline Set isLater(const Axis &A, const Aff &Late, const Aff &Early,
                   unsigned Lag = 0) {
  Aff Step = A.SizePerScale ? Aff(A.Scale) * A.SizePerScale : Aff(1);
  return Late >= Early + Step * (Lag + 1);
}

inline Set filterOf(const PlanNode &Node, const Statement *S) {
  if (!Node.contains(S))
    return Set::empty();
  auto It = Node.Filters.find(S->Id);
  return It == Node.Filters.end() ? Set::universe() : It->second;
}

/// Whether \p C can be filled: for the \p Instances of each statement, by Id,
/// it has one lane, and its cells exist.
bool isSoundCache(const Nest &N, const Cache &C, ArrayRef<Set> Instances,
                  const Expr *Assumed);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_VERIFY_INSTANCES_H
