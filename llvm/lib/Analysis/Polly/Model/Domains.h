//===- Domains.h - The instances in which each block runs -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_DOMAINS_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_DOMAINS_H

#include "Indices.h"

namespace llvm::polly {

/// Goes through the blocks in order, and fills in the reach of each from the
/// conditions ahead of it. Also sets the loops and the context of the nest.
class DomainFinder {
public:
  DomainFinder(Nest &N, ControlFlow &Flow, Indices &Ix)
      : N(N), Flow(Flow), Ix(Ix) {}

  std::optional<Refusal> run();

private:
  Reach reachFromPredecessors(BasicBlock *BB);
  std::optional<Refusal> followBranch(BasicBlock *BB);
  std::optional<Refusal> followSwitch(SwitchInst &Switch);
  std::optional<Refusal> closeLoop(Loop *L, const Set &Leaves);
  void assumeKnownRanges();
  void assumeLoopsRepeat();
  std::optional<Refusal> assumeCountersFit();

  Nest &N;
  ControlFlow &Flow;
  Indices &Ix;
  /// The first iteration of each loop whose exit test lies ahead.
  SmallVector<std::pair<const Loop *, Set>, 4> OpenLoops;
};

} // namespace llvm::polly

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_DOMAINS_H
