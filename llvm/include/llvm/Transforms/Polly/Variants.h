//===- Variants.h - Plans for the usual cases of a nest ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A *variant* is a copy of a nest that does the same under some conditions,
/// and is free of an obstacle: a collapsed loop is two loops again, a stride is
/// a constant, or a call that a flag switches off is gone. It serves only as
/// the model of a plan. Its own loops never run, and the nest is the fallback.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_VARIANTS_H
#define LLVM_TRANSFORMS_POLLY_VARIANTS_H

#include "llvm/IR/PassManager.h"

namespace llvm {

class Loop;

namespace polly {

/// Makes variants of the nests of the draft \p F, and hands their loops to \p
/// Optimize, which emits those that it can. It may be called several times. A
/// nest whose variant was emitted is marked done.
void optimizeVariants(Function &F, FunctionAnalysisManager &FAM,
                      function_ref<void(ArrayRef<Loop *>)> Optimize);

} // namespace polly
} // namespace llvm

#endif // LLVM_TRANSFORMS_POLLY_VARIANTS_H
