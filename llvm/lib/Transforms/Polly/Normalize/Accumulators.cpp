//===- Accumulators.cpp - Scalars in the cells of their results -----------===//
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

/// Whether \p Scalar can live in the cell that \p Final writes.
static bool canLiveIn(const Nest &N, const Array &Scalar,
                      const Statement &Final, ArrayRef<Statement *> Users) {
  const Access &Cell = *Final.Write;
  unsigned Rank = Scalar.Strides.size();
  auto IsInner = [&](Var V) { return isCounter(V) && V.Index >= Rank; };
  if (any_of(Cell.Subscripts, [](const Aff &F) { return !F.linear(); }))
    return false;

  // Walk through one iteration of the scope, tracking those iterations in which
  // the cell holds the scalar, and those in which it has its final value.
  Set Borrowed = Set::empty(), Returned = Set::empty();
  for (const Statement &S : ArrayRef(N.Statements).slice(Users.front()->Id)) {
    if (S.commonDepth(Final) < Rank)
      break;
    Set Runs = S.Domain.projectOut(IsInner);
    bool IsUser = is_contained(Users, &S), IsInScope = S.depth() == Rank;
    if (IsUser && !(Runs & Returned).isEmpty())
      return false;
    if (S.Write->Target == &Scalar && S.OnlyIf)
      return false;
    // A loop may come back to any statement after the first write in it.
    Set Busy = Borrowed;
    for (const Statement *User : Users)
      if (User->Write->Target == &Scalar && User->commonDepth(S) > Rank)
        Busy |= User->Domain.projectOut(IsInner);
    for (const Access *A : S.accesses()) {
      // Unlike a register, the cell may not exist where its value is unwanted.
      if (A->Target == &Scalar && A != S.Write && !Runs.isSubsetOf(Busy))
        return false;
      Set Hits =
          A->Domain & A->overlap(Cell, 0, [](Var) { return false; }) & Busy;
      if (Hits.isEmpty())
        continue;
      if (A != S.Write || !IsInScope || S.OnlyIf || A->Ty != Cell.Ty ||
          A->Width != Cell.Width)
        return false;
      Set Exact = Hits;
      for (auto [Mine, Theirs] : zip(A->Subscripts, Cell.Subscripts))
        Exact &= equals(Mine, Theirs);
      if (!Hits.isSubsetOf(Exact))
        return false;
      Returned |= Exact;
      Borrowed = Borrowed - Exact;
    }
    if (S.Write->Target == &Scalar)
      Borrowed = (Borrowed | Runs).coalesce();
  }
  return Borrowed.isEmpty();
}

void polly::mapScalarsToCells(Nest &N) {
  for (const Array &Scalar : N.Arrays) {
    if (!Scalar.isVariable() || !Scalar.Scope)
      continue;
    unsigned Rank = Scalar.Strides.size();
    SmallVector<Statement *, 4> Users;
    for (Statement &S : N.Statements)
      if (S.touches(Scalar))
        Users.push_back(&S);
    if (none_of(Users, [&](const Statement *S) {
          return S->Write->Target == &Scalar && S->depth() > Rank;
        }))
      continue;

    for (const Statement *Final : reverse(Users)) {
      const Access Cell = *Final->Write;
      if (Final->depth() != Rank || Cell.Target->K == Array::Scalar ||
          Cell.Ty != Scalar.Ty || (Cell.Row && Cell.Row->OnlyIf) ||
          none_of(Cell.Subscripts,
                  [&](const Aff &F) {
                    return F.involves(Var::counter(Rank - 1));
                  }) ||
          !canLiveIn(N, Scalar, *Final, Users))
        continue;
      for (const Statement *S : Users)
        for (Access *A : S->accesses()) {
          if (A->Target != &Scalar)
            continue;
          Set Domain = A->Domain;
          *A = Cell;
          A->Domain = Domain;
          if (!Cell.Row)
            continue;
          Expr *Row = &N.Exprs.emplace_back(*Cell.Row);
          if (Row->K == Expr::Read) {
            Row->Cell = &N.Accesses.emplace_back(*Row->Cell);
            Row->Cell->Domain = Domain;
          }
          A->Row = Row;
        }
      break;
    }
  }

  erase_if(N.Statements, [](const Statement &S) {
    return S.Stored->K == Expr::Read && !S.setsErrno() && !S.Stored->OnlyIf &&
           S.Stored->Cell->isObviouslySameCell(*S.Write);
  });
  N.renumber();
}
