//===- Remarks.h - What the user is told ------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_REMARKS_H
#define LLVM_TRANSFORMS_POLLY_REMARKS_H

#include "llvm/Transforms/Polly/Ast/Ast.h"

namespace llvm {
class OptimizationRemarkEmitter;

namespace polly {

/// Says what was done and when it runs, and shows the new loops on request.
void remarkOptimized(OptimizationRemarkEmitter &ORE, const Nest &N,
                     const Plan &Chosen, const Ast &Program);
void remarkRefused(OptimizationRemarkEmitter &ORE, const Loop &Root,
                   Refusal Why);

} // namespace polly
} // namespace llvm

#endif // LLVM_TRANSFORMS_POLLY_REMARKS_H
