//===- Window.h - The part of a loop that a prelude runs --------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_WINDOW_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_WINDOW_H

#include "Memory.h"

namespace llvm::polly {

/// Narrows the model of a whole loop down to its prelude: the statements that
/// give the sums, in the iterations that have a cell for them. The other stores
/// become bystanders. See Preludes.h.
std::optional<Refusal> narrowToPrelude(Nest &N, Indices &Ix, Invariants &Fixed,
                                       const Memory &Mem);

} // namespace llvm::polly

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_WINDOW_H
