//===- Planner.h - The search for a plan ------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_PLAN_PLANNER_H
#define LLVM_TRANSFORMS_POLLY_PLAN_PLANNER_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/Transforms/Polly/Plan/Survey.h"

namespace llvm::polly {

inline constexpr StringLiteral NoBetterOrder =
    "no order that the dependences allow is rated faster";

/// Whether any order promises to be faster than the original.
bool mayGain(const Survey &Info);

/// Finds the cheapest plan, or refuses if none beats the original by enough.
/// If threads are allowed, gives the original order instead of refusing.
/// \p RuledOut are the recipes of earlier plans that failed.
OrRefusal<Plan> choosePlan(const Survey &Info,
                           const DenseSet<uint64_t> &RuledOut);

/// Hands threads those loops of a verified plan that promise the most. Returns
/// whether there are any.
bool shareLoops(const Survey &Info, Plan &Verified);

/// Rules out the innermost transformation of \p Failed that holds \p Culprit,
/// or the last one if no statement is to blame.
void ruleOut(const PlanNode &Failed, const Statement *Culprit,
             DenseSet<uint64_t> &RuledOut);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_PLAN_PLANNER_H
