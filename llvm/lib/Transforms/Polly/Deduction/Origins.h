//===- Origins.h - The objects that a pointer may lead to -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_DEDUCTION_ORIGINS_H
#define LLVM_LIB_TRANSFORMS_POLLY_DEDUCTION_ORIGINS_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Value;

namespace polly {

struct Origin {
  const Value *Object;
  /// Whether this stands for memory that the call Object has allocated. Unlike
  /// with noalias, the callee may have kept a pointer to it.
  bool IsFresh;
};

/// Like getUnderlyingObjects, but looks into the wrappers of allocators. Polly
/// runs ahead of the inliner, and of the pass that would mark them noalias.
SmallVector<Origin, 4> findOrigins(const Value &Pointer);

} // namespace polly
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_POLLY_DEDUCTION_ORIGINS_H
