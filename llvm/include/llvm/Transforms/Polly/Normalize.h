//===- Normalize.h - Rewrites that free a nest for planning -----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_NORMALIZE_H
#define LLVM_TRANSFORMS_POLLY_NORMALIZE_H

#include "llvm/Analysis/Polly/Dependences.h"

namespace llvm::polly {

/// In `0 <= 2 * x + s < width`, some x suits each s unless the width is 1.
/// Takes such ranges to be wide enough, since it would take divisions to say
/// which s occur, and isl cannot afford those in a tile or a pack.
void assumeWideRanges(Nest &N);

/// Where both bounds of a loop move with an outer counter, counts from the
/// lower one. Then
///   for (j = max(i - w, 0); j <= i; j++) s += x[j];
/// is the same nest as a filter with a test for its border.
void straightenBands(Nest &N);

/// Lets a scalar that a loop accumulates live in the cell to which its result
/// goes, where nothing can tell. Then
///   s = 0; for k: s += ...; C[i][j] = s;
/// is the same nest as one that adds to C[i][j], and needs no scratch however
/// it is reordered.
void mapScalarsToCells(Nest &N);

/// Gives each iteration of a loop its own copy of the work arrays that it fills
/// and then uses, where nothing else ties the iterations together. The last one
/// copies its values back. Returns whether \p Deps have become stale.
bool privatizeArrays(Nest &N, const Dependences &Deps);

/// Lets a minimum or maximum over cells of its own table start afresh, and
/// joins it to the cell afterwards. Then it can begin before the cell's first
/// value is known. Returns whether \p Deps have become stale.
bool detachExtrema(Nest &N, const Dependences &Deps);

/// Where each row of a recurrence needs the one before, gives each its own part
/// of a running sum, or of a best value and what is noted with it. The parts
/// are merged in the order of the rows. A sum that must keep its order gets
/// scalars for its terms instead. Then the rows can run in lanes. Returns
/// whether \p Deps have become stale.
bool splitRunningValues(Nest &N, const Dependences &Deps);

/// Where two rows of a recurrence take turns, states it apart for even and
/// for odd rows. Then each access has one row, as a window needs.
bool splitByParity(Nest &N, const Dependences &Deps);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_NORMALIZE_H
