//===- Weights.h - What branch weights say of a nest ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_PLAN_WEIGHTS_H
#define LLVM_LIB_TRANSFORMS_POLLY_PLAN_WEIGHTS_H

#include "llvm/Transforms/Polly/Plan/Survey.h"

namespace llvm::polly {

/// The mean number of iterations, if there is a profile.
std::optional<double> findCountedTrips(const Loop &L);

/// How often the first condition on data of the busiest statements holds, if a
/// profile or the program's hints tell of all conditions.
std::optional<double> findCountedFrequency(const Survey &Info);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_PLAN_WEIGHTS_H
