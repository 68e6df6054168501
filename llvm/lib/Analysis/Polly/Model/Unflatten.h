//===- Unflatten.h - One loop over a whole grid -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_UNFLATTEN_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_UNFLATTEN_H

#include "Indices.h"

namespace llvm::polly {

/// A copy or a fill often runs over all rows of an array in one loop, while the
/// rest of the nest uses rows and columns. Its subscript would then overrun the
/// row, so turn `for i < h * w: A[0, i]` into `for y < h: for x < w: A[y, x]`.
void unflattenLoops(Nest &N, Indices &Ix);

} // namespace llvm::polly

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_UNFLATTEN_H
