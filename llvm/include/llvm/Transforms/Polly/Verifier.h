//===- Verifier.h - The check of a finished plan ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_VERIFIER_H
#define LLVM_TRANSFORMS_POLLY_VERIFIER_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Transforms/Polly/Plan/Plan.h"

namespace llvm::polly {

struct Verdict {
  /// A statement that the plan mistreats, if there is one.
  const Statement *Culprit = nullptr;
  /// Whether that is on the first side of a choice.
  bool BlamesDenseSide = false;
  /// The loops that carry no dependence at all.
  SmallPtrSet<const PlanNode *, 8> ParallelLoops;
};

/// Checks that \p Root runs every instance once, keeps every dependence, and
/// that each read finds its value in the storage that the plan gives it. Nor
/// may the plan load, store or divide where the program would not. Works on the
/// exact relations, and uses nothing of what made the plan.
Verdict verifyPlan(const Nest &N, const Dependences &Deps,
                   const PlanNode &Root);

/// Checks that threads may run a loop of a verified plan as its sharing says.
/// \p Path leads from the root to that loop.
bool verifySharing(const Dependences &Deps, ArrayRef<const PlanNode *> Path);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_VERIFIER_H
