//===- Deduction.h - Facts from other functions -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// polly/docs/deduction.md lists the facts that Polly takes from other
/// functions.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_DEDUCTION_H
#define LLVM_TRANSFORMS_POLLY_DEDUCTION_H

#include "llvm/IR/PassManager.h"

namespace llvm {
namespace polly {

/// Adds to those of \p Functions whose callers are all known the facts that
/// follow from these. Returns whether there were any such functions.
bool deduceFacts(Module &M, ArrayRef<Function *> Functions,
                 FunctionAnalysisManager &FAM);

/// Takes back the deduced assumption that pointers of \p F are separate. It
/// holds for one call of \p F, and inlining would extend it over the caller.
void forgetSeparateStorage(Function &F);

} // namespace polly
} // namespace llvm

#endif // LLVM_TRANSFORMS_POLLY_DEDUCTION_H
