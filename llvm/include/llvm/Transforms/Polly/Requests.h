//===- Requests.h - The nests that the user wants optimized -----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A function opts in or out through an annotation or through an option that
/// matches its name. What it says holds for the loops that are written in it,
/// wherever they are inlined, and for those that are inlined into it.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_REQUESTS_H
#define LLVM_TRANSFORMS_POLLY_REQUESTS_H

#include "llvm/Transforms/Polly/Passes.h"

namespace llvm {
class Loop;

namespace polly {

/// Whether the request for Polly covers \p Root. Nothing is reported of a nest
/// that it does not cover.
bool isSelected(const Loop &Root, FrontEndFacts FrontEnd);

/// Whether the user has said the same of both functions.
bool haveSameRequests(const Function &A, const Function &B,
                      FrontEndFacts FrontEnd);

/// Whether a front end is compiling \p M for link-time optimization.
bool awaitsLTO(const Module &M, FrontEndFacts FrontEnd);

/// Whether \p M is for full rather than thin LTO, or is the result of such a
/// link.
bool isForFullLTO(const Module &M);

/// Whether \p L belongs to a function that opts out.
bool optsOut(const Loop &L);

/// Whether \p Root or a loop within it opts out.
bool containsOptOut(const Loop &Root);

} // namespace polly
} // namespace llvm

#endif // LLVM_TRANSFORMS_POLLY_REQUESTS_H
