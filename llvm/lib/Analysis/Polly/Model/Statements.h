//===- Statements.h - From instructions to statements -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// There is a statement for each store and for each assignment to a phi that
/// is no induction. Its expression reaches back through the instructions as far
/// as the loads, and repeats those at the statement's own place. Where a write
/// in between would change what is loaded, the value passes through a scalar.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_STATEMENTS_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_STATEMENTS_H

#include "Memory.h"
#include "llvm/Analysis/Polly/Calls.h"
#include "llvm/IR/IntrinsicInst.h"

namespace llvm::polly {

class StatementBuilder {
public:
  StatementBuilder(Nest &N, const FunctionFacts &Facts, const ControlFlow &Flow,
                   Indices &Ix, Invariants &Fixed, const Memory &Mem)
      : N(N), Facts(Facts), Flow(Flow), Ix(Ix), Fixed(Fixed), Mem(Mem) {}

  std::optional<Refusal> run();

private:
  using Position = ControlFlow::Position;
  using PartOf = std::pair<Value *, unsigned>;

  /// A statement under construction.
  struct Place {
    Position At;
    Loop *L;
    /// A block that has run whenever the statement does.
    BasicBlock *BB;
    Set Domain;
    /// The instruction that it passes into a scalar, if any.
    Instruction *Defines = nullptr;
    /// Whether the tests are built, so that the rest may rely on them.
    bool IsTested = false;
    Statement Result;
    DenseMap<PartOf, const Expr *> Values;
    DenseMap<const BasicBlock *, const Expr *> Predicates;

    Place(Position At, Loop *L, BasicBlock *BB, Set Domain)
        : At(At), L(L), BB(BB), Domain(std::move(Domain)) {}
  };
  struct PendingWrite {
    Position At;
    Access Cell;
  };
  /// A scalar, and the point at which it holds some value.
  struct Holder {
    const Array *Scalar;
    Position At;
    Loop *L;
  };

  // Statements.cpp
  /// The type of a part. What has no result counts as giving a byte.
  static Type *scalarType(Type *Ty);
  Array *makeScalar(Type *Ty, const Loop *Scope);
  void assignVariables(Loop *L);
  std::optional<Holder> holder(Value *V, unsigned Part, const Loop *UsedIn);
  bool isClobbered(const Access &Read, Position At, Loop *L, const Place &P);
  Set changedInstances(Value *V, unsigned Part, const Array *Scalar,
                       const Place &P, const Set &Within);
  Position entryPosition(const Loop *L, unsigned Slot) const;
  Position latchPosition(const Loop *L, unsigned Slot) const;
  void addVariableWrites(Loop *L);
  void addStore(const Site &S);
  void addLiveOuts();
  CallEffect effectOf(const Instruction *I) const;
  void addUnusedEffects();
  void guard(Place &P, const Expr *Predicate);
  void finish(Place &P, Access Cell, const Expr *Stored,
              const Instruction *For);
  const Array *spill(Instruction *I, unsigned Part, Loop *Leaving);
  void removeDeadStatements();

  // Expressions.cpp
  const Expr *value(Value *V, unsigned Part, Place &P);
  const Expr *compute(Instruction *I, unsigned Part, Place &P);
  const Expr *readSaved(Instruction *I, unsigned Part, Loop *Leaving, Place &P);
  const Expr *readSites(ArrayRef<const Site *> Sites, Place &P);
  const Expr *read(Access Cell, const Expr *OnlyIf, Place &P);
  void addToAddress(Value *V, int64_t Scale, const BasicBlock *At,
                    const Expr *&Pointer, Polynomial &Counted, Place &P,
                    unsigned Depth);
  const Expr *lookUp(LoadInst *Load, unsigned Part, Place &P);
  const Expr *load(LoadInst *Load, unsigned Part, Place &P);
  const Expr *merge(PHINode *Phi, unsigned Part, Place &P);
  const Expr *induction(Value *V, const BasicBlock *At, Place &P);
  const Expr *polynomial(const Polynomial &Sum, Type *Ty);
  const Expr *fillValue(MemSetInst *Fill, Type *Ty, Place &P);
  const Expr *constant(Constant *C) { return Fixed.liveIn(C); }
  Expr *operation(unsigned Opcode, Type *Ty, ArrayRef<const Expr *> Operands);
  // A null predicate is true.
  const Expr *member(const Set &Condition, const Place &P);
  const Expr *both(const Expr *A, const Expr *B);
  const Expr *choose(const Expr *If, const Expr *Then, const Expr *Else);
  const Expr *blockPredicate(BasicBlock *BB, Place &P);
  const Expr *switchPredicate(SwitchInst &Switch, BasicBlock *To, Place &P);
  const Expr *edgePredicate(BasicBlock *From, BasicBlock *To, Place &P);
  const Expr *refuse(Refusal::Kind Reason, const Instruction *I, Type *Ty);

  Nest &N;
  const FunctionFacts &Facts;
  const ControlFlow &Flow;
  Indices &Ix;
  Invariants &Fixed;
  const Memory &Mem;

  /// The scalar of each header phi. Phis that continue one another share it.
  DenseMap<PartOf, const Array *> Variables;
  DenseMap<std::pair<PartOf, const Loop *>, const Array *> Spills;
  std::vector<PendingWrite> Writes;
  std::multimap<Position, Statement> Built;
  std::optional<Refusal> Failure;
};

} // namespace llvm::polly

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_STATEMENTS_H
