//===- PreludeCopy.h - A variant that forms sums ahead ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_PRELUDECOPY_H
#define LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_PRELUDECOPY_H

#include "Variant.h"
#include "llvm/Analysis/Polly/Preludes.h"

namespace llvm::polly {

/// A variant without the events, which stores the sums in arrays. It is planned
/// where it stands, ahead of the loop. The new code then moves into the loop:
/// \code
///   for (k...; Count++) {
///     if (Count % PreludeLength == 0) {
///       IsReady = IsCalm && IsWanted && (IsWanted = the new code runs);
///       IsCalm = true;
///     }
///     s = IsReady ? Results[Count % PreludeLength] : the sum;
///     if (rare) { IsReady = IsCalm = false; the event; }
///   }
///   record the values that the run depended on;
/// \endcode
/// So where events are frequent, no sum is formed in vain.
class PreludeCopy {
public:
  /// \p Releases is what may free memory in the loop around \p L.
  PreludeCopy(Loop &L, Events Found, ArrayRef<Loop *> Sums,
              ArrayRef<Instruction *> Releases, LoopInfo &LI,
              DominatorTree &DT);
  /// Returns whether there is new code.
  bool settle();

  Variant Copy;

private:
  /// A value that a sum leaves, and its array.
  struct Result {
    PHINode *Phi;
    AllocaInst *Cells;
  };
  /// The blocks before, at the top of and after a sum.
  struct Bypass {
    BasicBlock *From, *Header, *To;
    SmallVector<Result, 1> Results;
  };

  AllocaInst *newLocal(Type *Ty);
  void storeResults(ArrayRef<Loop *> Sums, Value *Slot);
  void recall(const Loop &L);
  void keepRecords();
  void moveIntoLoop();

  Events Found;
  SmallVector<Instruction *, 4> Releases;
  BasicBlock *Header, *OuterEntry, *Filled;
  SmallVector<Bypass, 1> Bypasses;
  SmallVector<AllocaInst *, 8> Locals;
  /// The number of iterations that are done.
  LoadInst *Count;
  /// Each compares a value with its record. The first tells if there is any.
  SmallVector<Instruction *, 4> Marks;
};

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_PRELUDECOPY_H
