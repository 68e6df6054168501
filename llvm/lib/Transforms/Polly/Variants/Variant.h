//===- Variant.h - A copy of a nest -----------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_VARIANT_H
#define LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_VARIANT_H

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/Polly/Obstacles.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm::polly {

struct Temporaries;

/// A copy of a nest that stands beside it:
/// \code
///   Entry:  if (the conditions hold) the copy, else the nest
/// \endcode
/// The dominator tree and the loops are kept up to date until it is simplified.
class Variant {
public:
  Variant(Loop &Nest, LoopInfo &LI, DominatorTree &DT);

  /// What is no part of the nest stands for itself.
  template <typename T> T *copyOf(T *V) const {
    return cast<T>(Copies.count(V) ? &*Copies.lookup(V) : V);
  }
  /// Where to compute conditions ahead of the copy.
  Instruction *entry() const { return Entry->getTerminator(); }
  /// The block that leads to the nest.
  BasicBlock *fallback() const { return Fallback; }
  /// Has the nest run instead of the copy unless \p Condition holds. One that
  /// is computed within the copy becomes a check, which the guard takes over.
  void require(Value *Condition);
  AllocaInst *newLocal(Type *Ty) const;
  /// One that stands for a temporary, and goes with the copy.
  AllocaInst *newTemporary(Type *Ty);
  /// Takes a new block for a part of the copy, even if it is in none of its
  /// loops.
  void adopt(BasicBlock *BB) { Blocks.insert(BB); }
  /// Has \p Nest go on where the copy ends. Both test at their top.
  void handOver(Loop &Nest);
  /// Where the nest takes over then.
  BasicBlock *handover() const { return Handover; }
  /// Folds what the rewrites have made constant, and completes the copy.
  void simplify();
  /// Deletes the copy. New code that has been emitted for it stays, and falls
  /// back on the nest. Returns whether there is any.
  bool settle();

  LoopInfo &LI;
  DominatorTree &DT;
  Loop *Root;
  /// That of Root, once the copy is complete.
  BasicBlock *Header = nullptr;

private:
  ValueToValueMapTy Copies;
  BasicBlock *Entry, *Start, *Fallback, *Preheader = nullptr,
                                        *Handover = nullptr;
  /// All of the copy, once it is complete.
  SmallSetVector<BasicBlock *, 16> Blocks;
  /// Simplifying deletes one that nothing accesses.
  SmallVector<WeakVH, 2> StandIns;
  Value *Conditions;
  /// Keeps LLVM from seeing which way is taken.
  Instruction *Undecided;
};

/// Puts an empty block on an edge, and leaves the analyses as they are.
BasicBlock *interpose(BasicBlock *From, BasicBlock *To);

/// The metadata of a new loop that is to get no plan.
MDNode *makeDoneLoopID(LLVMContext &Context);

/// Notes that each iteration of \p L in a copy is spared something that takes
/// \p Cycles, and that keeps LLVM from vectorizing the nest's loop.
void noteSaving(Loop &L, unsigned Cycles);

/// Moves the bound and the divisors of the collapsed loop \p L ahead of \p
/// Root, and returns whether all are there.
bool hoistSizes(const Loop &L, Loop &Root, AAResults &AA);

/// Has the collapsed loop \p L run up to the first whole row, through the whole
/// rows, and through the rest, in turns. Returns the test for another turn.
BranchInst *cutAtRows(Loop &L, LoopInfo &LI, DominatorTree &DT);

/// Marks the loop of turns as done, or else takes it away again.
void settleTurns(BranchInst &Again, bool AreWanted);

/// Makes each collapsed loop of \p Copy a loop over rows around one over
/// columns.
void undoCollapses(Variant &Copy);

/// Takes the allocations and releases out of \p Copy.
void replaceTemporaries(Variant &Copy, const Temporaries &Found);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_VARIANTS_VARIANT_H
