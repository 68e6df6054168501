//===- Deduction.h - Facts from other functions -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the pipeline must know of PollyDeducePass. polly/docs/deduction.md
/// lists the facts that it finds.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_DEDUCTION_H
#define LLVM_TRANSFORMS_POLLY_DEDUCTION_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;

namespace polly {

/// Marks a function that has a candidate nest, and has yet to be simplified in
/// full.
inline constexpr StringLiteral HeldAttribute = "polly-held";

/// Takes back the deduced assumption that pointers of \p F are separate. It
/// holds for one call of \p F, and inlining would extend it over the caller.
void forgetSeparateStorage(Function &F);

} // namespace polly
} // namespace llvm

#endif // LLVM_TRANSFORMS_POLLY_DEDUCTION_H
