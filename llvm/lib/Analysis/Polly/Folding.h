//===- Folding.h - Values that may become constant --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_FOLDING_H
#define LLVM_LIB_ANALYSIS_POLLY_FOLDING_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include <optional>

namespace llvm {

class ScalarEvolution;

namespace polly {

/// The loops that must be unrolled for a value to be constant in some copy, or
/// nothing if it never is. Of a pointer, only the offset need be constant.
using Unrolling = std::optional<SmallSetVector<const Loop *, 4>>;

/// Foresees what LLVM may learn as it unrolls loops and forwards stores. It
/// errs towards constants.
class Folding {
public:
  /// With \p SeesFinalValues, what a count ends on stands for the count.
  Folding(const Function &F, const LoopInfo &LI, ScalarEvolution &SE,
          bool SeesFinalValues = false)
      : F(F), LI(LI), SE(SE), SeesFinalValues(SeesFinalValues) {}

  /// Whether all of \p Values may be constant at once.
  bool mayFold(ArrayRef<const Value *> Values) {
    return isWithinReach(ofAll(Values));
  }

private:
  bool mayPeel(const Loop &L);
  uint64_t copiesOf(const Loop &L);
  bool isWithinReach(const Unrolling &Loops);
  bool holdsConstants(const Value *Pointer);
  Unrolling ofAll(ArrayRef<const Value *> Values);
  Unrolling ofChoice(const Instruction &Choice, const Value *Condition,
                     ArrayRef<const Value *> Arms);
  Unrolling ofPhi(const PHINode &Phi);
  Unrolling ofInstruction(const Instruction &I);
  Unrolling of(const Value *V);

  const Function &F;
  const LoopInfo &LI;
  ScalarEvolution &SE;
  bool SeesFinalValues;
  DenseMap<const Value *, Unrolling> Known;
  DenseMap<const Value *, bool> Contents;
  DenseMap<const Loop *, uint64_t> Copies;
  unsigned Depth = 0;
};

} // namespace polly
} // namespace llvm

#endif // LLVM_LIB_ANALYSIS_POLLY_FOLDING_H
