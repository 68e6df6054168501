//===- Merge.h - One copy of equal new functions ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_EMIT_MERGE_H
#define LLVM_TRANSFORMS_POLLY_EMIT_MERGE_H

#include "llvm/Transforms/Polly/Passes.h"

namespace llvm::polly {

/// The attribute of a function that holds one tile or test, and nothing of its
/// nest. The value says which.
constexpr StringLiteral KernelKey = "polly.kernel";

/// Keeps one of each set of equal functions that follow \p LastOld in its
/// module, and returns those. A kernel, or one that serves an inline function
/// or a template, gets a hidden name after its content, so that the linker
/// keeps one copy too.
SmallVector<Function *> mergeNewFunctions(Function &LastOld,
                                          FunctionAnalysisManager &FAM,
                                          const Pipeline &Around);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_EMIT_MERGE_H
