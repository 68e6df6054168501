//===- Flips.h - Pixels that are packed into words from the top -*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// On a little-endian machine such a byte is `row[j ^ 3]`, or has its address
/// flipped likewise. That only renames the cells, so the model is built with
/// the subscript `j`, and gets `8 * floor(j / 4) + 3 - j` at the end.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_FLIPS_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_FLIPS_H

#include "llvm/Analysis/Polly/Nest.h"

namespace llvm::polly {

/// Puts the flips of the arrays of \p N into their subscripts. Where a window
/// slides over such an array, each iteration of the outermost loop first copies
/// the rows that it needs, in plain order.
void spellOutFlips(Nest &N);

} // namespace llvm::polly

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_FLIPS_H
