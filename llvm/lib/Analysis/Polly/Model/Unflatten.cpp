//===- Unflatten.cpp - One loop over a whole grid, as rows and columns ----===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Unflatten.h"
#include "Shapes.h"

using namespace llvm;
using namespace llvm::polly;

/// The number of iterations of a loop that starts at zero.
static std::optional<Polynomial> countOf(const Nest &N, const NestLoop &L) {
  Var Counter = Var::counter(L.Depth);
  auto IsCounter = [&](Var V) { return V == Counter; };
  Set Entered = L.Iterations.projectOut(IsCounter);
  std::optional<Linear> Last =
      L.Iterations.maximum(Counter, IsCounter).gist(Entered).linear();
  if (!Last || Polynomial(*Last).involves(isNotParam) ||
      !L.Iterations.isEqualTo(Entered & (Counter >= 0) &
                              (Counter <= Aff(*Last))))
    return std::nullopt;
  Polynomial Count = Polynomial(*Last) + 1;
  for (auto [Index, P] : enumerate(N.Parameters))
    if (!P.Integer && P.Divisor == 1)
      Count = Count.substitute(Var::param(Index), P.Dividend);
  return Count;
}

/// Whether \p Count is the distance between two pointers.
static bool isSizeOfContainer(const Nest &N, const Polynomial &Count) {
  return Count.terms().size() == 1 && Count.involves([&](Var V) {
    const Parameter &P = N.Parameters[V.Index];
    if (!P.Integer)
      return isSizeOfContainer(N, P.Dividend);
    return any_of(postOrder(P.Integer), [](const Expr *E) {
      return E->Opcode == Instruction::PtrToInt;
    });
  });
}

/// Splits the innermost loop of \p Body, whose accesses follow it in the
/// subscript that has \p Skipped others after it.
static bool splitLoop(Nest &N, Indices &Ix, ArrayRef<Statement *> Body,
                      unsigned Depth, unsigned Skipped) {
  auto &L = const_cast<NestLoop &>(*Body[0]->Loops[Depth]);
  Var Counter = Var::counter(Depth);
  auto IsCounter = [&](Var V) { return V == Counter; };
  std::optional<Polynomial> Width;
  SmallVector<Access *, 4> Followers;
  for (const Statement *S : Body) {
    if (S->depth() + 1 >= MaxDepth ||
        !(S->Loops.back()->Iterations & N.Assumed.Context)
             .isEqualTo(S->Domain & N.Assumed.Context) ||
        any_of(S->nodes(), [](const Expr *E) {
          return E->K == Expr::Index || E->K == Expr::Member;
        }))
      return false;
    for (Access *A : S->accesses()) {
      if (none_of(A->Subscripts,
                  [&](const Aff &F) { return F.involves(Counter); }))
        continue;
      int D = int(A->Subscripts.size()) - 1 - Skipped;
      if (A->Target->K != Array::Memory || A->Target->Flipped || D < 1 ||
          !A->Subscripts[D].isObviouslyEqualTo(Counter) ||
          count_if(
              A->Subscripts,
              [&](const Aff &F) { return F.involves(Counter); }) > 1)
        return false;
      Polynomial Rest = A->Target->Strides[D - 1];
      Polynomial Own = takeMultiples(Rest, A->Target->Strides[D]);
      if (!Rest.isZero() || !(Width.value_or(Own) == Own))
        return false;
      Width = Own;
      Followers.push_back(A);
    }
  }
  std::optional<Polynomial> Rest = Width ? countOf(N, L) : std::nullopt;
  if (!Rest || Width->leadingTerm().second < 0)
    return false;
  Polynomial Count = *Rest, Height = takeMultiples(*Rest, *Width);
  // The size of a container shows no factors. Any other count is one row's.
  if (Height.isZero() && isSizeOfContainer(N, Count))
    Height = Ix.assumeQuotient(Count, *Width, nullptr);
  else if (!Rest->isZero() || Height == 1)
    return false;
  std::optional<Aff> Rows = Ix.toAff(Height), Columns = Ix.toAff(*Width);
  if (!Rows || !Columns || Rows->magnitude(MaxParameter) > MaxCounter ||
      Columns->magnitude(MaxParameter) > MaxCounter)
    return false;

  // The columns become a loop just inside the rows, so inner counters move up.
  N.Assumed.Context &= *Columns > 0;
  Var Column = Var::counter(Depth + 1);
  auto Shift = [&](auto Object) {
    for (unsigned Inner = Depth + Skipped; Inner > Depth; --Inner)
      Object = Object.rename(Var::counter(Inner), Var::counter(Inner + 1));
    return Object;
  };
  Set Grid = (Counter >= 0) & (Counter < *Rows);
  auto Reshape = [&](Set &S) {
    S = Shift(S).projectOut(IsCounter) & Grid & N.Assumed.Context;
  };
  Reshape(L.Iterations);
  Grid &= (Column >= 0) & (Column < *Columns);
  const NestLoop *Across = &N.Loops.emplace_back(NestLoop{
      unsigned(N.Loops.size()), Depth + 1, &L, "", L.Iterations & Grid});
  for (const NestLoop *Inner : drop_begin(Body[0]->Loops, Depth + 1)) {
    auto &Moved = const_cast<NestLoop &>(*Inner);
    ++Moved.Depth;
    Moved.Parent = Moved.Parent == &L ? Across : Moved.Parent;
    Reshape(Moved.Iterations);
  }
  for (Statement *S : Body) {
    S->Loops.insert(S->Loops.begin() + Depth + 1, Across);
    Reshape(S->Domain);
    for (Access *A : S->accesses()) {
      Reshape(A->Domain);
      for (Aff &Subscript : A->Subscripts)
        Subscript = Shift(Subscript);
    }
  }
  for (Access *A : Followers) {
    unsigned D = A->Subscripts.size() - 1 - Skipped;
    A->Subscripts[D - 1] = A->Subscripts[D - 1] + Counter;
    A->Subscripts[D] = Column;
  }
  return true;
}

void polly::unflattenLoops(Nest &N, Indices &Ix) {
  for (unsigned Id = 0, E = N.Loops.size(); Id != E; ++Id) {
    const NestLoop &L = N.Loops[Id];
    SmallVector<Statement *, 2> Body;
    for (Statement &S : N.Statements)
      if (is_contained(S.Loops, &L))
        Body.push_back(&S);
    if (Body.empty() ||
        any_of(Body, [&](auto *S) { return S->Loops.back() != &L; }))
      continue;
    for (unsigned Skipped = 0; splitLoop(N, Ix, Body, L.Depth, Skipped);)
      ++Skipped;
  }
}
