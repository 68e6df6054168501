//===- Turns.h - A variant and its nest in turns ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_TURNS_H
#define LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_TURNS_H

#include "Variant.h"

namespace llvm::polly {

/// Has a variant go on after the iteration in which the nest has met an event.
/// After two turns in a row in which the new code did not run, the nest goes on
/// alone.
class Turns {
public:
  /// Comes before the variant is made, which must start from anywhere.
  Turns(Loop &Nest, LoopInfo &LI, DominatorTree &DT);
  /// \p Stop is what \p Counter is where the scout stopped.
  void takeAfter(PHINode *Counter, Value *Stop, Variant &Copy);
  void settle(const Variant &Copy, bool IsEmitted);

private:
  void removeStandIns(bool IsEmitted);

  BasicBlock *Before, *Top, *Latch;
  /// Each phi of the nest, and what it starts from in this turn.
  SmallVector<std::pair<PHINode *, PHINode *>, 4> Starts;
  /// The way back to Top is missing while the variant is planned. Until then
  /// these stand for what earlier turns may have done to each start, and to
  /// memory.
  SmallVector<FreezeInst *, 4> Unknowns;
  Instruction *Barrier;
  PHINode *Counter = nullptr;
  /// The phi that rises by one, if any.
  PHINode *Rising = nullptr;
  Instruction *Stop = nullptr;
};

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_TURNS_H
