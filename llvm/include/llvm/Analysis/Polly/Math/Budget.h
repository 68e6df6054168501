//===- Budget.h - Charges for work outside isl ------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_MATH_BUDGET_H
#define LLVM_ANALYSIS_POLLY_MATH_BUDGET_H

#include <cstdint>

namespace llvm::polly {

/// Charges the budget of the IslContext for work that takes as long as so many
/// operations of isl. If that empties it, the context has run out.
void chargeBudget(uint64_t Operations);

/// What has been spent since the context was restarted, from 0 to 1.
double spentShareOfBudget();

} // namespace llvm::polly

#endif // LLVM_ANALYSIS_POLLY_MATH_BUDGET_H
