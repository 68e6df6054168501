//===- Sequences.h - Nests that follow each other ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_SEQUENCES_H
#define LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_SEQUENCES_H

#include "llvm/IR/PassManager.h"

namespace llvm {

class Loop;

namespace polly {

/// Puts a loop of one iteration around nests that follow each other and go
/// through one matrix, and hands those loops to \p Optimize. Takes them away
/// again afterwards.
void optimizeSequences(Function &F, FunctionAnalysisManager &FAM,
                       function_ref<void(ArrayRef<Loop *>)> Optimize);

} // namespace polly
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_SEQUENCES_H
