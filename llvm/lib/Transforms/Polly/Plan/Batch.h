//===- Batch.h - Statements as independent problems -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_PLAN_BATCH_H
#define LLVM_LIB_TRANSFORMS_POLLY_PLAN_BATCH_H

#include "llvm/Transforms/Polly/Plan/Transformations.h"

namespace llvm::polly {

/// A group of statements as independent problems, one for each lane. Without
/// lanes it is a single problem.
struct Batch {
  const Region &At;
  Axis Lanes;
  /// The outermost loop of one problem.
  unsigned Row;
  unsigned LanesPerVector = 1;

  DepthMask laneBit(const Statement *S) const {
    return LanesPerVector > 1 ? bit(*Lanes[*S].Depth) : 0;
  }
  /// The innermost loop of \p S, apart from the lanes.
  unsigned termOf(const Statement *S) const {
    return Log2_32(outside(S->depth()) & ~laneBit(S));
  }
  /// The order of one problem from \p Depth on, for all lanes of \p Block.
  PlanNode inLockstep(const Group &G, unsigned Depth, const Axis &Block) const {
    return PlanNode::tile(
        Axis(), Block, LanesPerVector,
        originalOrder({At.Info, G, Depth}, {0, std::nullopt, false, &Lanes}));
  }
};

/// Proposes to jam the rows of triangular problems.
void jamTriangles(const Batch &B, unsigned Variant, Proposals Propose);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_PLAN_BATCH_H
