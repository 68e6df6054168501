//===- ControlFlow.h - When each block of a nest runs -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_CONTROLFLOW_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_CONTROLFLOW_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Nest.h"
#include "llvm/IR/Instructions.h"

namespace llvm::polly {

/// The instances in which a block runs or an edge is taken.
struct Reach {
  Set Domain;
  /// If set, data decide, and Domain holds those in which it may.
  bool DependsOnData = false;
};

/// Orders the blocks of a nest as text, and keeps the domain of each.
class ControlFlow {
public:
  /// A place in the text. There is room for statements between instructions.
  using Position = uint64_t;
  static constexpr Position Gap = 1 << 16;

  ControlFlow(Nest &N, const FunctionFacts &Facts) : N(N), Facts(Facts) {}

  std::optional<Refusal> orderBlocks();

  ArrayRef<BasicBlock *> blocks() const { return Order; }
  Position position(const Instruction *I) const { return Positions.lookup(I); }
  Position end(const Loop *L) const {
    return position(L->getLoopLatch()->getTerminator()) + Gap / 2;
  }

  /// The innermost loop of the nest around \p BB, if any.
  Loop *loopOf(const BasicBlock *BB) const {
    return N.Root->contains(BB) ? Facts.LI.getLoopFor(BB) : nullptr;
  }
  Loop *parentOf(const Loop *L) const {
    return L == N.Root ? nullptr : L->getParentLoop();
  }
  /// The number of counters that code directly in \p L sees.
  unsigned depth(const Loop *L) const {
    return L ? L->getLoopDepth() - N.Root->getLoopDepth() + 1 : 0;
  }
  Var counter(const Loop *L) const { return Var::counter(depth(L) - 1); }
  /// The outermost loop that is or holds \p Inner, but not \p Outer.
  Loop *outermostWithout(Loop *Inner, const Loop *Outer) const;
  const NestLoop *model(const Loop *L) const { return Models.lookup(L); }
  /// Whether \p I is in a loop beside the nest. That loop may be replaced too,
  /// and then provides only the values that the program itself uses after it.
  bool isInOtherLoop(const Instruction *I) const {
    const Loop *L = Facts.LI.getLoopFor(I->getParent());
    return L && !L->contains(N.Root) && !N.Root->contains(L);
  }
  bool isHeader(const BasicBlock *BB) const {
    return Facts.LI.isLoopHeader(BB);
  }

  /// Null until the DomainFinder gets there.
  const Reach *reach(const BasicBlock *BB) const;
  const Reach *reach(const BasicBlock *From, const BasicBlock *To) const;
  const Reach &entry(const Loop *L) const {
    return *reach(L->getLoopPredecessor(), L->getHeader());
  }
  /// The instances of the exiting block of \p L that leave it.
  Set lastIteration(const Loop *L) const;
  /// The dominator that runs exactly when \p BB does, if there is one.
  BasicBlock *equivalentDominator(const BasicBlock *BB) const;
  bool branchesOnData(const BasicBlock *BB) const {
    return DataBranches.contains(BB);
  }

  /// The branches that would throw or abort, and are assumed not to.
  ArrayRef<const Instruction *> checks() const { return Checks; }

  /// Instances of \p BB that are certain to run, judging only by the branches
  /// ahead of it, and perhaps its own.
  Set certain(const BasicBlock *BB, bool AfterItsBranch) const;
  /// How many of the assumed ranges the branches ahead of \p BB rest on.
  unsigned numRangesAhead(const BasicBlock *BB) const {
    return RangesAhead.lookup(BB);
  }

private:
  friend class DomainFinder;
  using Edge = std::pair<const BasicBlock *, const BasicBlock *>;

  bool orderLoop(Loop *L);

  Nest &N;
  const FunctionFacts &Facts;
  SmallVector<BasicBlock *, 32> Order;
  DenseMap<const Instruction *, Position> Positions;
  DenseMap<const BasicBlock *, Reach> Blocks;
  DenseMap<Edge, Reach> Edges;
  SmallPtrSet<const BasicBlock *, 8> DataBranches;
  SmallVector<const Instruction *, 4> Checks;
  DenseMap<const Loop *, NestLoop *> Models;
  DenseMap<const Loop *, Set> Leaving;

  DenseMap<const BasicBlock *, std::pair<Set, Set>> Certain;
  DenseMap<const BasicBlock *, unsigned> RangesAhead;
};

} // namespace llvm::polly

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_CONTROLFLOW_H
