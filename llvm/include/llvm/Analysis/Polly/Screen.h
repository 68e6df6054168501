//===- Screen.h - Which functions deserve a closer look ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One walk over the module, ahead of inlining and without isl, tells which
/// functions may hold a nest that can be modelled. Nothing more is spent on the
/// others.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_SCREEN_H
#define LLVM_ANALYSIS_POLLY_SCREEN_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/BasicBlock.h"
#include "llvm/IR/PassManager.h"

namespace llvm {

class CallBase;
class DominatorTree;
class Instruction;
class Loop;
class ScalarEvolution;
class TargetLibraryInfo;

namespace polly {

/// Whether the trip counts of \p L and of the loops in it are constant, and
/// their product is within the limit. LLVM unrolls such loops, and their
/// callers gain more from the straight code than Polly could offer.
bool isTiny(const Loop &L, ScalarEvolution &SE, uint64_t MaxIterations = 256);

/// Whether a profile says that \p L seldom runs. Without one: whether the way
/// to it takes a branch marked unlikely.
bool isCold(const Loop &L, FunctionAnalysisManager &FAM);

/// A branch that leaves \p L on what the loop has just read, as a search or a
/// walk along a list does. No set of integers describes such a loop.
const Instruction *findExitOnData(const Loop &L, const DominatorTree &DT);

/// The exit of a loop whose length each iteration of \p Root reads anew, unless
/// that computes reals. Decoders are full of such loops, and gain nothing.
const Instruction *findLengthFromData(const Loop &Root);

class Screen {
public:
  struct Outlook {
    /// All that it does on the way to a return could stand in a nest.
    bool IsPlain = true;
    /// The same, but for allocating and freeing memory.
    bool IsPlainButForMemory = true;
    /// It or a plain callee has a loop.
    bool HasLoop = false;
    /// One of its loops is a nest, or would be after inlining.
    bool HasNest = false;
    /// So is one that does only plain things.
    bool HasCandidate = false;
    /// It or a plain callee computes reals, and it does so in such a nest.
    bool HasReals = false, HasRealCandidate = false;
    /// Constants may change how it or a plain callee rounds.
    bool MindsConstants = false;
  };

  /// Tiny nests are candidates only if \p WantsTiny.
  Screen(Module &M, FunctionAnalysisManager &FAM, bool WantsTiny);

  Outlook operator[](const Function *F) const { return Outlooks.lookup(F); }
  /// The functions with a body, each after those that it calls.
  ArrayRef<Function *> bottomUp() const { return Order; }

  /// Looks at \p F again, after it or its callees have been simplified.
  void refresh(Function &F) {
    Outlook Own = lookAt(F);
    Outlooks[&F] = Own;
  }

private:
  Outlook lookAt(Function &F);
  Outlook lookAt(const BasicBlock &BB, const TargetLibraryInfo &TLI) const;

  FunctionAnalysisManager &FAM;
  bool WantsTiny;
  DenseMap<const Function *, Outlook> Outlooks;
  std::vector<Function *> Order;
};

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_SCREEN_H
