//===- Excerpt.h - A nest in a function of its own --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_EXCERPT_H
#define LLVM_LIB_TRANSFORMS_POLLY_EXCERPT_H

#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm {

class DominatorTree;
class Loop;

namespace polly {

/// Fills the empty function \p To, which is like that of \p Root, with a copy
/// of \p Root that can be optimized but not run. It keeps how the inputs are
/// related, but not what conditions lead there. Fails, having done nothing, if
/// the loop is left for an exception handler.
bool copyExcerpt(const Loop &Root, const DominatorTree &DT, Function &To,
                 ValueToValueMapTy &Copies);

} // namespace polly
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_POLLY_EXCERPT_H
