//===- Invariants.h - Values that are fixed during a nest -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_INVARIANTS_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_INVARIANTS_H

#include "Swaps.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/Analysis/Polly/Aliasing.h"
#include "llvm/Analysis/Polly/Nest.h"

namespace llvm {
class LoadInst;

namespace polly {

/// Finds the values that can be computed ahead of a nest, on the assumption
/// that it does not overwrite what they load. Equal computations share a node.
class Invariants {
public:
  /// That the bytes from one loaded pointer to another are the same every time.
  struct RowLength {
    LoadInst *Begin, *End;
    const Expr *Bytes;
  };

  Invariants(Nest &N, const FunctionFacts &Facts, const ControlFlow &Flow);

  /// Null if \p V varies. Asking assumes nothing; using the answer does.
  const Expr *find(Value *V);
  /// What \p V is in the first iteration of all loops around \p At.
  const Expr *findInitially(Value *V, const BasicBlock *At, unsigned Depth = 8);
  /// What \p Pointer is in each iteration of a cycle, if the outermost loop
  /// swaps it with one in memory.
  SmallVector<const Expr *, MaxSwappedBuffers> findTurns(Value *Pointer);
  const Expr *distance(const Expr *From, const Expr *To);
  const Expr *rowLength(LoadInst *Begin, LoadInst *End);
  const Expr *liveIn(Value *V);
  const Expr *operation(unsigned Opcode, Type *Ty,
                        ArrayRef<const Expr *> Operands,
                        Instruction *Like = nullptr);

  /// Records that the model relies on \p E.
  void use(const Expr *E) { Used.push_back(E); }
  unsigned numUses() const { return Used.size(); }
  void forgetUsesAfter(unsigned Count) { Used.truncate(Count); }

  Var parameter(const Expr *Integer);
  Var quotient(const Polynomial &Dividend, const Polynomial &Divisor);

  void markUsedParameters();

  /// The hoisted loads that the model relies on, each with the instructions
  /// that it stands for, if only the first time that they run.
  MapVector<const Expr *, SmallVector<LoadInst *, 2>> usedLoads();
  SmallVector<RowLength, 2> usedLengths() const;

  /// The stores and block copies of the nest.
  ArrayRef<Instruction *> writers() const { return Writers; }
  bool mayOverlap(const Value *A, const Value *B) const {
    return polly::mayOverlap(A, B, Facts.AA);
  }
  /// As mayFeed, with what is known of fields and of swapped buffers.
  bool mayClobber(Instruction *Writer, const LoadInst *Load) const;

private:
  const Expr *hoist(LoadInst *Load);
  const Expr *sample(LoadInst *Load, const Expr *Address);
  const Expr *repeat(Instruction *I, function_ref<const Expr *(Value *)> Find);

  Nest &N;
  const FunctionFacts &Facts;
  Swaps Swapped;
  SmallVector<Instruction *, 8> Writers;
  /// Loads that vary, and their first values.
  SetVector<std::pair<LoadInst *, const Expr *>> Samples;
  SmallVector<RowLength, 2> Lengths;
  DenseMap<Value *, const Expr *> Known;
  SmallVector<const Expr *, 16> Computations;
  SmallVector<const Expr *, 16> Used;
};

} // namespace polly
} // namespace llvm

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_INVARIANTS_H
