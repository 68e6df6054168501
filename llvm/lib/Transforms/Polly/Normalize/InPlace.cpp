//===- InPlace.cpp - Keeps old values until they are read -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/STLExtras.h"
#include "llvm/Transforms/Polly/Normalize.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether \p Sum reads the old values of other cells that it will update, and
/// comes last to those that it updates soonest.
static bool readsAheadInReverse(const Statement &Sum, const Dependences &Deps) {
  auto IsOperand = [&](const Access *A) {
    return A && A->Target == Sum.Write->Target &&
           !A->isObviouslySameCell(*Sum.Write);
  };
  Var Term = Var::counter(Sum.depth() - 1);
  bool Result = false;
  for (const Dependence &D : Deps) {
    if (D.Target == &Sum && IsOperand(D.TargetAccess))
      return false;
    if (D.Source != &Sum || D.Target != &Sum || !IsOperand(D.SourceAccess))
      continue;
    Var Writer = Var::counter(D.Level).copy(1);
    Set Later =
        D.Pairs.projectOut([&](Var V) { return V.Copy && V != Writer; });
    Result |=
        !(Later &
          Later.rename(Term, Term.copy(2)).rename(Writer, Writer.copy(2)) &
          (Aff(Term.copy(2)) > Term) & (Aff(Writer.copy(2)) < Writer))
             .isEmpty();
  }
  return Result;
}

bool polly::deferStores(Nest &N, const Dependences &Deps) {
  for (Statement &Sum : N.Statements) {
    const Access Cell = *Sum.Write;
    unsigned Scope = Sum.depth() - 1;
    if (Sum.depth() < 3 || Cell.Target->K != Array::Memory ||
        N.Statements.size() + 2 > MaxStatements ||
        any_of(Cell.Subscripts,
               [&](const Aff &F) {
                 return !F.linear() || F.involves(Var::counter(Scope));
               }) ||
        !readsAheadInReverse(Sum, Deps))
      continue;

    // The cell must be certain to exist in each iteration, and be reached by
    // its own subscripts only.
    const Set &Iterations = Sum.Loops[Scope - 1]->Iterations;
    SmallVector<Statement *, 4> Body;
    SmallVector<Access *, 8> Uses;
    Set Written = Set::empty();
    bool IsPrivate = true;
    for (Statement &S : N.Statements) {
      if (S.commonDepth(Sum) < Scope)
        continue;
      Body.push_back(&S);
      for (Access *A : S.accesses())
        if (A->isObviouslySameCell(Cell))
          Uses.push_back(A);
        else if (A->Target == Cell.Target)
          IsPrivate &= (A->Domain & A->overlap(Cell, 0, [](Var) {
                         return false;
                       })).isEmpty();
      if (!S.Guard && S.Write->isObviouslySameCell(Cell))
        Written |= S.Domain.projectOut(
            [&](Var V) { return isCounter(V) && V.Index >= Scope; });
    }
    Written = Written.coalesce();
    if (!IsPrivate || !Written.isSubsetOf(Iterations) ||
        any_of(Uses, [&](Access *A) { return !A->Domain.isSubsetOf(Written); }))
      continue;

    const Array *Scalar = N.makeScalar(Cell.Ty, Scope);
    for (Access *A : Uses)
      *A = Access::ofVariable(Scalar, A->Domain);
    Access InMemory = Cell, Own = Access::ofVariable(Scalar, Written);
    InMemory.Domain = Written;
    Statement Load = Sum;
    Load.Loops.pop_back();
    Load.Domain = Written;
    Load.Guard = nullptr;
    Statement Store = Load;
    Load.Write = &N.Accesses.emplace_back(Own);
    Load.Stored = N.makeRead(InMemory);
    Store.Write = &N.Accesses.emplace_back(InMemory);
    Store.Stored = N.makeRead(Own);

    unsigned First = Body.front()->Id, Last = Body.back()->Id;
    N.Statements.insert(N.Statements.begin() + Last + 1, Store);
    N.Statements.insert(N.Statements.begin() + First, Load);
    N.renumber();
    return true;
  }
  return false;
}
