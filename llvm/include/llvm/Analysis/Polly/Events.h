//===- Events.h - The rare ways through a loop ------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An *event* is what no nest may hold, and what only some iterations come to:
/// a call that reports progress, a return on an error, a search.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_EVENTS_H
#define LLVM_ANALYSIS_POLLY_EVENTS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"

namespace llvm {
class BranchInst;
class DominatorTree;

namespace polly {

using BlockFilter = function_ref<bool(BasicBlock *)>;

/// The key in the metadata of a variant that also runs after events.
inline constexpr char ResumedKey[] = "polly.resumed";

struct Events {
  /// The blocks on the ways through an iteration that meet none.
  SmallSetVector<BasicBlock *, 16> Regular;
  /// Those that lead from there to one.
  SmallVector<Loop::Edge, 2> Edges;
  /// The way out when all iterations are done.
  Loop::Edge End;
};

/// Nothing if \p L has none, or one in each iteration.
std::optional<Events> findEvents(const Loop &L, const DominatorTree &DT,
                                 BlockFilter IsPlain);

/// A test that leads to all the events of a loop, unless it leads to Usual.
struct Gate {
  BranchInst *Test;
  BasicBlock *Usual;
};

/// Those that do not depend on what the loop computes, the innermost first.
SmallVector<Gate, 2> findGates(const Loop &L, const Events &Found,
                               const DominatorTree &DT);

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_EVENTS_H
