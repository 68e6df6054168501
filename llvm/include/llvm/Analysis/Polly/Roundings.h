//===- Roundings.h - Where LLVM decides the bits ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The IR leaves two roundings open: whether llvm.fmuladd rounds its product,
/// and the last bit of a math function. LLVM settles them one way where it
/// knows the operands or calls a vector library, and another way at run time.
/// Other loops would give other bits, so such a nest is left alone.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_ROUNDINGS_H
#define LLVM_ANALYSIS_POLLY_ROUNDINGS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Analysis/Polly/Refusal.h"
#include <optional>

namespace llvm {

class AAResults;
class DominatorTree;
class Function;
class LoadInst;
class Loop;
class LoopInfo;
class ScalarEvolution;
class TargetLibraryInfo;
class Value;

namespace polly {

/// Finds an operation of \p Root whose result may depend on what LLVM makes of
/// the loops around it. It errs towards finding one.
std::optional<Refusal> checkRoundings(const Loop &Root, const LoopInfo &LI,
                                      ScalarEvolution &SE,
                                      const TargetLibraryInfo &TLI);

/// The operations of a function that LLVM may yet compute from constants. New
/// code would hide from it those that come out of a nest, or wait in memory
/// while one runs.
class LaterRoundings {
public:
  LaterRoundings(const Function &F, const LoopInfo &LI, ScalarEvolution &SE);
  std::optional<Refusal> check(const Loop &Root, AAResults &AA,
                               const LoopInfo &LI,
                               const DominatorTree &DT) const;

private:
  bool mayForwardTo(const LoadInst &Load, const Loop &Root, AAResults &AA,
                    const LoopInfo &LI, const DominatorTree &DT) const;

  /// What may put constants into memory, and the object that gets them.
  SmallVector<std::pair<const Instruction *, const Value *>, 0> Writers;
  /// Each with all that its constants come from.
  SmallVector<
      std::pair<const Instruction *, SmallVector<const Instruction *, 8>>, 0>
      Folded;
};

/// Whether \p Root converts to a real what it computes from \p Integer. If the
/// guard fixed that, LLVM might fold what the program rounds at run time.
bool becomesReal(const Value &Integer, const Loop &Root);

/// Whether only \p Caller has instructions for fused multiply-adds.
bool beginsToFuse(const Function &Caller, const Function &Callee);

/// Whether \p I would round otherwise, should its operands become constants.
bool roundsOtherwiseAsConstant(const Instruction &I);

/// Whether \p I is a multiply-add whose rounding the program cares about.
bool isStrictMultiplyAdd(const Instruction &I);

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_ROUNDINGS_H
