//===- Support.h - What sets and functions share ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MATH_SUPPORT_H
#define LLVM_LIB_ANALYSIS_POLLY_MATH_SUPPORT_H

#include "llvm/Analysis/Polly/Math/Isl.h"

struct isl_aff;
struct isl_space;

namespace llvm::polly {

/// Charges the budget for the calls so far. It precedes each call that can take
/// long: the tests on sets, and all that consume a copy.
void settleAccount();

isl_space *makeEmptySpace();
isl_val *makeVal(int64_t V);

/// Consumes \p Space.
SmallVector<Var, 16> variablesOf(isl_space *Space);
SmallVector<Var, 16> variablesOf(const Set &S);
SmallVector<Var, 16> variablesOf(const Aff &A);

/// Consumes \p A.
std::optional<Linear> toLinear(isl_aff *A);

} // namespace llvm::polly

#endif // LLVM_LIB_ANALYSIS_POLLY_MATH_SUPPORT_H
