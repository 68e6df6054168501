//===- RunningValues.h - A best score for each row --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_RUNNINGVALUES_H
#define LLVM_TRANSFORMS_POLLY_RUNNINGVALUES_H

#include "llvm/Analysis/Polly/Dependences.h"

namespace llvm::polly {

/// Where each row of a recurrence needs the one before, gives each its own part
/// of a running sum, or of a best value and what is noted with it. The parts
/// are merged in the order of the rows. A sum that must keep its order gets
/// scalars for its terms instead. Then the rows can run in lanes. Returns
/// whether \p Deps have become stale.
bool splitRunningValues(Nest &N, const Dependences &Deps);

/// The innermost loops in which cells of an array flow from one iteration to
/// the next, and to later iterations of the loop around.
SmallVector<const NestLoop *, 2> findRecurrences(const Dependences &Deps);

/// Where two rows of such a recurrence take turns, states it apart for even and
/// for odd rows. Then each access has one row, as a window needs.
bool splitByParity(Nest &N, const Dependences &Deps);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_RUNNINGVALUES_H
