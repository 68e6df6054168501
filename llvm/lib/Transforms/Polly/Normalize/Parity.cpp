//===- Parity.cpp - Two rows that take turns ------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Normalize.h"

using namespace llvm;
using namespace llvm::polly;

/// The one value of \p Subscript in \p Domain, if it is not linear and has one.
static std::optional<int64_t> onlyValue(const Aff &Subscript,
                                        const Set &Domain) {
  if (Subscript.linear())
    return std::nullopt;
  std::optional<int64_t> Least = Domain.constantMinimum(Subscript);
  return Least == Domain.constantMaximum(Subscript) ? Least : std::nullopt;
}

/// A copy of \p S, with nodes of its own, for the instances in \p Part.
static Statement restrict(Nest &N, Statement S, const Set &Part) {
  DenseMap<const Expr *, const Expr *> Copies;
  auto CopyOf = [&](const Access *Old) {
    Access *New = &N.Accesses.emplace_back(*Old);
    New->Domain &= Part;
    New->Row = Copies.lookup(Old->Row);
    for (Aff &Subscript : New->Subscripts)
      if (std::optional<int64_t> Value = onlyValue(Subscript, New->Domain))
        Subscript = *Value;
    return New;
  };
  for (const Expr *Old : S.nodes()) {
    if (Old->K == Expr::LiveIn || Old->K == Expr::Hoisted) {
      Copies[Old] = Old;
      continue;
    }
    Expr &New = N.Exprs.emplace_back(*Old);
    for (const Expr *&Operand : New.Operands)
      Operand = Copies.lookup(Operand);
    New.OnlyIf = Copies.lookup(Old->OnlyIf);
    if (Old->Cell)
      New.Cell = CopyOf(Old->Cell);
    Copies[Old] = &New;
  }
  S.Domain &= Part;
  S.Write = CopyOf(S.Write);
  S.Stored = Copies.lookup(S.Stored);
  S.OnlyIf = Copies.lookup(S.OnlyIf);
  return S;
}

/// If a subscript of \p S alternates with the counter at \p Depth, gives the
/// instances in which it is zero.
static std::optional<Set> findAlternatingRows(const Statement &S,
                                              unsigned Depth) {
  for (const Access *A : S.accesses())
    for (const Aff &F : A->Subscripts) {
      if (!F.numDivisions() || !F.involves(Var::counter(Depth)) ||
          F.involves([&](Var V) { return isCounter(V) && V.Index > Depth; }))
        continue;
      Set Zero = equals(F, 0);
      if (onlyValue(F, A->Domain & Zero) && onlyValue(F, A->Domain - Zero))
        return Zero;
    }
  return std::nullopt;
}

bool polly::splitByParity(Nest &N, const Dependences &Deps) {
  SmallVector<const NestLoop *, 2> Loops = findRecurrences(Deps);
  std::vector<Statement> Result;
  for (const Statement &S : N.Statements) {
    const auto *Inner = find_if(Loops, [&](const NestLoop *L) {
      return is_contained(S.Loops, L->Parent);
    });
    std::optional<Set> Even = Inner == Loops.end()
                                  ? std::nullopt
                                  : findAlternatingRows(S, (*Inner)->Depth - 1);
    if (!Even) {
      Result.push_back(S);
      continue;
    }
    Result.push_back(restrict(N, S, *Even));
    Result.push_back(restrict(N, S, ~*Even));
  }
  if (Result.size() == N.Statements.size() || Result.size() > MaxStatements)
    return false;
  N.Statements = std::move(Result);
  N.renumber();
  return true;
}
