//===- Guesses.h - What a nest's data are likely to be ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Data that a nest only reads may decide its shape:
/// \code
///   for (i...) for (k...) if (A[i][k] != 0) for (j...) C[i][j] += ...;
///   for (i...) for (j = first[i]; j < last[i]; j++) ...;
///   for (i...) { if (i % 100 == 0) report(i); for (j...) ...; }
/// \endcode
/// A variant guesses that no factor is zero, that the rows are alike, or that
/// there is no event. A *scout* runs ahead of it. That has the outer loops
/// without their work, loads only what the nest is certain to, and finds for
/// how many iterations the guesses hold.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_GUESSES_H
#define LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_GUESSES_H

#include "Variant.h"
#include "llvm/Analysis/Polly/Events.h"

namespace llvm::polly {

struct Guesses {
  /// The loops that the scout goes through, the outermost first.
  SmallVector<Loop *, 2> Loops;
  /// What it repeats of them.
  SmallPtrSet<Instruction *, 16> Slice;
  /// An induction that tells the iterations of the outermost apart.
  PHINode *Counter = nullptr;

  /// A test in the innermost of them, which always leads to Usual.
  BranchInst *Test = nullptr;
  BasicBlock *Usual = nullptr;
  SmallSetVector<LoadInst *, 2> Tested;
  /// Whether its other side leads to events. The scout must then see what the
  /// nest would, so it keeps track of the stores that might change that.
  bool AvoidsEvents = false;
  SmallVector<StoreInst *, 2> Tracked;
  /// What the outermost loads: the same lengths each time, and starts that all
  /// rise by one step.
  SmallSetVector<LoadInst *, 2> Lengths, Starts;
  /// The loop that the guesses are about, if the scout can tell its length.
  std::optional<CountedLoop> Inner;
};

/// Those without which \p Root cannot be modelled.
std::optional<Guesses> findGuesses(Loop &Root, const DominatorTree &DT,
                                   AAResults &AA);
/// That \p Root meets none of \p Found.
std::optional<Guesses> findGuesses(Loop &Root, const Events &Found,
                                   const DominatorTree &DT, AAResults &AA);

/// Puts a scout ahead of \p Copy, which then relies on the guesses, and hands
/// over to the nest where they first fail. Returns the value of the counter
/// there.
Value *relyOnGuesses(Variant &Copy, const Guesses &Made);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_GUESSES_H
