//===- Preludes.h - Sums that can be formed ahead of their turn -*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A loop may be regular but for a rare *event* that its data decide:
/// \code
///   for (k = j + 1; k < n; k++) {
///     s = dot(column j, column k);
///     update column k with s;
///     if (the norm has shrunk) norm[k] = measure(column k);
///   }
/// \endcode
/// Nothing that the loop writes may then move, but the sums only read. A
/// *prelude* is a nest that forms those of some iterations ahead of their turn.
/// The loop takes them from it until an event occurs, which may have changed
/// anything.
///
/// An event may also end the loop, so a prelude reads only what the loop has
/// read on an earlier run, within a loop around it, and only if nothing that
/// may free memory has run since that began.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_PRELUDES_H
#define LLVM_ANALYSIS_POLLY_PRELUDES_H

#include "llvm/Analysis/Polly/Events.h"

namespace llvm {

namespace polly {

/// The iterations whose sums a prelude forms at once.
constexpr unsigned PreludeLength = 32;
/// The key in the metadata of a prelude's loop, and of the stores of its
/// results. Those go to arrays of PreludeLength cells, and the iterations whose
/// subscripts lie within are the only ones that run.
inline constexpr char PreludeKey[] = "polly.prelude";
/// The key in that of a comparison ahead of a prelude, between a value and what
/// it was when the loop last ran to its end. One of them compares a constant,
/// and holds only if there has been such a run.
inline constexpr char EarlierKey[] = "polly.earlier";

/// The loops within \p L whose sums a prelude could form, going by form alone.
SmallVector<Loop *, 2> findSums(const Loop &L, const Events &Found,
                                const DominatorTree &DT);

/// Whether there may be one once the helpers with loops have been inlined.
bool mayHavePrelude(const Loop &L, const Events &Found, const DominatorTree &DT,
                    BlockFilter CallsLoop);

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_PRELUDES_H
