//===- Extrema.h - Minima and maxima of reals -------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_EXTREMA_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_EXTREMA_H

#include "llvm/Analysis/Polly/Nest.h"

namespace llvm::polly {

/// Finds the running minima and maxima of reals that come out the same in any
/// order. For an `m` that starts at the constant `c`,
///   if (x > m) m = x;
/// passes over a NaN, and is the same as m = max(m, x > c ? x : c). Only zeros
/// of both signs would show the order, so either `c` or `x` must rule those
/// out.
void markExtrema(Nest &N);

} // namespace llvm::polly

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_EXTREMA_H
