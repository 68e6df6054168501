//===- Windows.h - The check of a front's windows ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_VERIFY_WINDOWS_H
#define LLVM_LIB_TRANSFORMS_POLLY_VERIFY_WINDOWS_H

#include "llvm/Analysis/Polly/Dependences.h"
#include "llvm/Transforms/Polly/Plan/Plan.h"

namespace llvm::polly {

/// Whether each tap in \p Tile finds its cell, no cell is in two places while
/// it changes, and none is stored that the program might leave alone. \p Open
/// are the dependences within one run of the tile.
bool verifyWindows(const Nest &N, const PlanNode &Tile,
                   ArrayRef<const Dependence *> Open,
                   function_ref<bool(const Access *)> IsCached);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_VERIFY_WINDOWS_H
