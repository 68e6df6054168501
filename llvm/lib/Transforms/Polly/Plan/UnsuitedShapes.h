//===- UnsuitedShapes.h - Data that a plan was not rated for ----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_PLAN_UNSUITEDSHAPES_H
#define LLVM_LIB_TRANSFORMS_POLLY_PLAN_UNSUITEDSHAPES_H

#include "llvm/Transforms/Polly/Plan/Survey.h"

namespace llvm::polly {

/// The arrays of which \p Root walks many rows at once. Those crowd into one
/// set of a cache if their stride is a round number.
SmallVector<const Array *, 2> findCrowdedArrays(const Survey &Info,
                                                const PlanNode &Root);

/// The parameters for which \p Root would spend its time on borders or, unless
/// \p EdgesWin, in the edges of tiles.
Set findUnsuitedSizes(const Survey &Info, const PlanNode &Root, bool EdgesWin);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_PLAN_UNSUITEDSHAPES_H
