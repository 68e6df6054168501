//===- Slices.h - Several arrays behind one pointer -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_SLICES_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_SLICES_H

#include "Memory.h"

namespace llvm::polly {

/// Parts the accesses through one pointer into the arrays that the program
/// seems to have cut from that memory, as in Work[Out + i] and
/// Work[In + k * n + i]. Any choice is exact, since the guard checks that
/// arrays do not overlap. A poor one only makes that check fail.
SmallVector<SmallVector<Site *, 8>, 1> findSlices(ArrayRef<Site *> Members);

} // namespace llvm::polly

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_SLICES_H
