//===- Finish.h - The passes that new code needs ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_EMIT_FINISH_H
#define LLVM_TRANSFORMS_POLLY_EMIT_FINISH_H

#include "llvm/Transforms/Polly/Passes.h"

namespace llvm::polly {

/// Makes \p F ready for the code generator, unless it has calls to inline.
void finishNewFunction(Function &F, FunctionAnalysisManager &FAM,
                       const Pipeline &Around);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_EMIT_FINISH_H
