//===- Rows.cpp - A private copy of the row that an iteration works on ----===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In `for j: solve for the row B[j]`, vectors can only run across the rows,
/// whose cells lie far apart. A private array is laid out to suit its vectors,
/// so copying the rows there and back serves as a pack that can be written.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Normalize.h"

using namespace llvm;
using namespace llvm::polly;

static bool isWithin(const Statement &S, const NestLoop &L) {
  return is_contained(S.Loops, &L);
}

/// Whether each cell of a row is a sum that starts at a place of its own. Sums
/// with a common start can advance in lockstep along the row.
static bool sumsFromOwnStart(const Statement &S, const NestLoop &L) {
  Var Cell = Var::counter(L.Depth + 1), Term = Var::counter(L.Depth + 2);
  if (S.depth() != L.Depth + 3 ||
      any_of(S.Write->Subscripts,
             [&](const Aff &F) { return F.involves(Term); }))
    return false;
  std::optional<Linear> Start =
      S.Domain.minimum(Term, [&](Var V) { return V == Term; }).linear();
  return Start && (*Start)[Cell];
}

/// The cells of its row of \p A that an iteration of \p L reads, and those that
/// it writes, as the counter of a loop within. Nothing if it has no row to
/// itself.
static std::optional<std::array<Set, 2>> findCells(const Nest &N,
                                                   const NestLoop &L,
                                                   const Array &A,
                                                   const Access *&Sample) {
  auto IsOuter = [&](Var V) { return isCounter(V) && V.Index <= L.Depth; };
  auto IsInner = [&](Var V) {
    return isCounter(V) && V.Index > L.Depth && !V.Copy;
  };
  std::array<Set, 2> Cells = {Set::empty(), Set::empty()};
  for (const Statement &S : N.Statements)
    for (const Access *Use : S.accesses()) {
      if (Use->Target != &A || !isWithin(S, L))
        continue;
      Sample = Sample ? Sample : Use;
      if (Use->Ty != Sample->Ty || Use->Width != 1 || S.Guard ||
          any_of(S.nodes(),
                 [&](const Expr *E) { return E->Cell == Use && E->Guard; }) ||
          !Use->Subscripts[0].isObviouslyEqualTo(Sample->Subscripts[0]) ||
          Use->Subscripts[0].involves(IsInner) ||
          Use->Subscripts[1].involves(IsOuter))
        return std::nullopt;
      Set Own = (Use->Domain &
                 equals(Var::counter(L.Depth + 1).copy(1), Use->Subscripts[1]))
                    .projectOut(IsInner)
                    .toCopy(0);
      Cells[0] = (Cells[0] | Own).coalesce();
      if (Use == S.Write)
        Cells[1] = (Cells[1] | Own).coalesce();
    }
  if (Cells[0].numDisjuncts() != 1 || Cells[1].numDisjuncts() != 1)
    return std::nullopt;
  return Cells;
}

static void copyRow(Nest &N, const NestLoop &L, Access Original,
                    const std::array<Set, 2> &Cells) {
  const Array &A = *Original.Target;
  Array *Private = N.makeScalar(Original.Ty, L.Depth + 1);
  Private->Name = A.Name;
  Private->Strides.push_back(1);
  auto Redirect = [&](Access &Use) {
    Aff Place = Use.Subscripts[1];
    Use = Access::ofVariable(Private, Use.Domain);
    Use.Subscripts.push_back(Place);
  };
  SmallVector<unsigned, 8> Body;
  for (Statement &S : N.Statements) {
    if (!isWithin(S, L))
      continue;
    Body.push_back(S.Id);
    for (Access *Use : S.accesses())
      if (Use->Target == &A)
        Redirect(*Use);
  }

  Original.Subscripts[1] = Var::counter(L.Depth + 1);
  Original.Alignment = Align(1);
  for (bool IsBack : {true, false}) {
    const Statement &Neighbour =
        N.Statements[IsBack ? Body.back() : Body.front()];
    Statement Copy;
    Copy.Location = Neighbour.Location;
    Copy.Domain = Original.Domain = Cells[IsBack];
    Copy.Loops.assign(Neighbour.Loops.begin(),
                      Neighbour.Loops.begin() + L.Depth + 1);
    Copy.Loops.push_back(&N.Loops.emplace_back(
        NestLoop{unsigned(N.Loops.size()), L.Depth + 1, &L, "", Copy.Domain}));
    Access Own = Original;
    Redirect(Own);
    Copy.Write = &N.Accesses.emplace_back(IsBack ? Original : Own);
    Copy.Stored = N.makeRead(IsBack ? Own : Original);
    N.Statements.insert(N.Statements.begin() +
                            (IsBack ? Body.back() + 1 : Body.front()),
                        std::move(Copy));
  }
  N.renumber();
}

bool polly::privatizeRows(Nest &N, const Dependences &Deps) {
  for (const NestLoop &L : N.Loops) {
    SmallVector<const Statement *, 2> Hot;
    for (const Statement &S : N.Statements)
      if (isWithin(S, L) && S.depth() >= L.Depth + 3)
        Hot.push_back(&S);
    if (Hot.empty() || N.Statements.size() + 2 > MaxStatements ||
        !all_of(Hot,
                [&](const Statement *S) { return sumsFromOwnStart(*S, L); }))
      continue;
    // The rows must be independent, and the cells of each tied together.
    const Array *Tied = nullptr;
    bool IsParallel = true;
    for (const Dependence &D : Deps) {
      if (!isWithin(*D.Source, L) || !isWithin(*D.Target, L))
        continue;
      IsParallel &= D.Level != L.Depth;
      if (D.Level == L.Depth + 1 && D.Level < D.Signs.size() &&
          D.SourceAccess && D.SourceAccess->Target->K == Array::Memory)
        Tied = D.SourceAccess->Target;
    }
    const Access *Sample = nullptr;
    if (!IsParallel || !Tied || Tied->Strides.size() != 2)
      continue;
    if (auto Cells = findCells(N, L, *Tied, Sample)) {
      copyRow(N, L, *Sample, *Cells);
      return true;
    }
  }
  return false;
}
