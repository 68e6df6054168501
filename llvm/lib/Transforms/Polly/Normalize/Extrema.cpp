//===- Extrema.cpp - Minima and maxima that start afresh ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Polly/Normalize.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether the innermost loop holds only \p S, which no instance in that loop
/// needs but for the running value, while later iterations of outer loops do.
static bool isWorthDetaching(const Nest &N, const Statement &S,
                             const Dependences &Deps) {
  unsigned Inner = S.depth() - 1;
  if (count_if(N.Statements, [&](const Statement &T) {
        return is_contained(T.Loops, S.Loops.back());
      }) > 1)
    return false;
  bool FeedsItself = false;
  for (const Dependence &D : Deps) {
    if (D.Source != &S || D.Target != &S || D.IsReorderable)
      continue;
    if (D.Level == Inner)
      return false;
    FeedsItself |= D.isFlow() && D.Level + 2 == Inner;
  }
  return FeedsItself;
}

bool polly::detachExtrema(Nest &N, const Dependences &Deps) {
  std::vector<Statement> Result;
  for (const Statement &S : N.Statements) {
    auto *Operation = dyn_cast_or_null<MinMaxIntrinsic>(S.Stored->Source);
    const Expr *Running = Operation ? getReducedRead(S) : nullptr;
    Var Counter = Var::counter(S.depth() - 1);
    if (!Running || S.depth() < 3 || S.OnlyIf || S.Write->Row ||
        S.Write->Target->K == Array::Scalar ||
        any_of(S.Write->Subscripts,
               [&](const Aff &F) { return F.involves(Counter); }) ||
        N.Statements.size() + Result.size() - S.Id + 2 > MaxStatements ||
        !isWorthDetaching(N, S, Deps)) {
      Result.push_back(S);
      continue;
    }

    Type *Ty = S.Stored->Ty;
    const Array *Partial = N.makeScalar(Ty, S.depth() - 1);
    Statement Around = S;
    Around.Loops.pop_back();
    Around.Domain =
        S.Domain.projectOut([&](Var V) { return V == Counter; }).coalesce();
    Access Cell = *S.Write, Own = Access::ofVariable(Partial, Around.Domain);
    Cell.Domain = Around.Domain;

    Expr *Identity = N.makeExpr(Expr::LiveIn, Ty);
    Identity->Source = MinMaxIntrinsic::getSaturationPoint(
        getInverseMinMaxIntrinsic(Operation->getIntrinsicID()), Ty);
    Around.Write = &N.Accesses.emplace_back(Own);
    Around.Stored = Identity;
    Result.push_back(Around);

    *S.Write = *Running->Cell = Access::ofVariable(Partial, S.Domain);
    Result.push_back(S);

    Expr *Merge = &N.Exprs.emplace_back(*S.Stored);
    Merge->Operands = {N.makeRead(Cell), N.makeRead(Own)};
    Around.Write = &N.Accesses.emplace_back(Cell);
    Around.Stored = Merge;
    Result.push_back(Around);
  }
  if (Result.size() == N.Statements.size())
    return false;
  N.Statements = std::move(Result);
  N.renumber();
  return true;
}
