//===- Swaps.h - Pointers in memory that change places ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_SWAPS_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_SWAPS_H

#include "ControlFlow.h"
#include <map>

namespace llvm::polly {

constexpr unsigned MaxSwappedBuffers = 3;

/// Follows the pointers that each iteration of the outermost loop moves between
/// fixed slots, as `std::swap(u, v)` does. A phi may be one of the slots. Those
/// in different objects are taken to be apart, which the guard checks as it
/// does for any written arrays.
class Swaps {
public:
  Swaps(const Loop &Root, const ControlFlow &Flow, const DominatorTree &DT);

  /// Whether \p Load reads a slot that the nest stores to.
  bool changes(const LoadInst *Load) const { return Origins.contains(Load); }
  /// For each iteration until the slots are back in order, the load or the phi
  /// whose first value \p Pointer has then. Empty if they never are.
  SmallVector<Instruction *, MaxSwappedBuffers> turns(Value *Pointer) const;
  /// Whether the effect of \p Writer on \p Load is accounted for.
  bool explains(const Instruction *Writer, const LoadInst *Load) const;

private:
  /// An object from outside the nest, and an offset.
  using Slot = std::pair<const Value *, int64_t>;
  std::optional<Slot> slotOf(const Instruction *Access) const;
  bool follow(const ControlFlow &Flow, const DominatorTree &DT);

  const Loop &Root;
  /// Where each value was when the iteration began: for the loads and phis, and
  /// for the slots as the iteration leaves them.
  DenseMap<const Value *, Slot> Origins;
  std::map<Slot, Slot> Contents;
  std::map<Slot, Instruction *> FirstReads;
};

} // namespace llvm::polly

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_SWAPS_H
