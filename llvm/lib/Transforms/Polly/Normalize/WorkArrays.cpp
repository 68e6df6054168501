//===- WorkArrays.cpp - Work arrays for each iteration --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/SetVector.h"
#include "llvm/Transforms/Polly/Normalize.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

/// An array that each iteration of a loop could have to itself.
struct WorkArray {
  const NestLoop *L;
  const Array *Shared;
  /// One of its accesses.
  const Access *Sample;
  /// The loop's last iteration, and the cells that it writes, as the counters
  /// of the loops that would copy them.
  Set LastCells;
  /// The outermost loop of which that is the last iteration too.
  unsigned LastDepth = 0;
};

} // namespace

static bool isWithin(const Statement &S, const NestLoop &L) {
  return is_contained(S.Loops, &L);
}

/// Whether the iteration that performs \p Read has always written the cell.
static bool isWrittenFirst(const Access *Read, const NestLoop &L,
                           const Dependences &Deps) {
  Set Exposed = Read->Domain.toCopy(1);
  for (const Dependence &D : Deps)
    if (D.TargetAccess == Read && D.isFlow() && D.Level > L.Depth &&
        !D.Source->OnlyIf)
      Exposed = Exposed - D.Pairs.projectOut(
                              [](Var V) { return isCounter(V) && !V.Copy; });
  return Exposed.isEmpty();
}

static std::optional<WorkArray> asWorkArray(const Nest &N, const NestLoop &L,
                                            const Array &A,
                                            const Dependences &Deps) {
  unsigned Scope = L.Depth + 1, Rank = A.Strides.size();
  if (A.K != Array::Memory || Scope + Rank >= MaxDepth)
    return std::nullopt;
  auto IsOuter = [&](Var V) { return isCounter(V) && V.Index < Scope; };
  auto IsInner = [&](Var V) {
    return isCounter(V) && V.Index >= Scope && !V.Copy;
  };
  WorkArray Result{&L, &A, nullptr, {}};
  Set Cells = Set::empty();
  for (const Statement &S : N.Statements)
    for (const Access *Use : S.accesses()) {
      if (Use->Target != &A || !isWithin(S, L))
        continue;
      if (!Result.Sample)
        Result.Sample = Use;
      if (Use->Ty != Result.Sample->Ty || !S.Domain.isSubsetOf(L.Iterations) ||
          Use->Width != 1 ||
          any_of(Use->Subscripts,
                 [&](const Aff &F) { return F.involves(IsOuter); }) ||
          (Use == S.Write ? S.OnlyIf != nullptr
                          : !isWrittenFirst(Use, L, Deps)))
        return std::nullopt;
      if (Use != S.Write)
        continue;
      Set Own = S.Domain;
      for (auto [D, Subscript] : enumerate(Use->Subscripts))
        Own &= equals(Var::counter(Scope + D).copy(1), Subscript);
      Cells = (Cells | Own.projectOut(IsInner)).coalesce();
    }

  // The last iteration must overwrite all that the others have left.
  Result.LastCells = Cells.toCopy(0);
  auto KeepLastOf = [&](const NestLoop &Loop) {
    Var Now = Var::counter(Loop.Depth);
    auto IsPassed = [&](Var V) { return IsOuter(V) && V.Index >= Loop.Depth; };
    Set Last =
        (Result.LastCells & equals(Now, Loop.Iterations.maximum(Now, IsPassed)))
            .coalesce();
    if (Last.numDisjuncts() != 1 ||
        !Result.LastCells.projectOut(IsPassed).isSubsetOf(
            Last.projectOut(IsPassed)))
      return false;
    Result.LastCells = Last;
    Result.LastDepth = Loop.Depth;
    return true;
  };
  if (!KeepLastOf(L))
    return std::nullopt;
  // A copy in each iteration of an outer loop would tie those together.
  auto UsesOutsideL = [&](const NestLoop &Outer) {
    return any_of(N.Statements, [&](const Statement &S) {
      return isWithin(S, Outer) && !isWithin(S, L) && S.touches(A);
    });
  };
  for (const NestLoop *Outer = L.Parent;
       Outer && !UsesOutsideL(*Outer) && KeepLastOf(*Outer);)
    Outer = Outer->Parent;
  return Result;
}

static void privatize(Nest &N, const WorkArray &Work) {
  const NestLoop &L = *Work.L;
  Access Original = *Work.Sample;
  Array *Private = N.makeScalar(Original.Ty, L.Depth + 1);
  Private->Name = Work.Shared->Name;
  Private->Strides.append(Work.Shared->Strides.size(), 1);
  auto Redirect = [&](Access &Use) {
    Use.Target = Private;
    for (unsigned Depth = 0; Depth < Private->Scope; ++Depth)
      Use.Subscripts.insert(Use.Subscripts.begin() + Depth,
                            Var::counter(Depth));
  };

  auto Last = N.Statements.end();
  for (auto It = N.Statements.begin(); It != N.Statements.end(); ++It)
    if (isWithin(*It, L)) {
      Last = It;
      for (Access *Use : It->accesses())
        if (Use->Target == Work.Shared)
          Redirect(*Use);
    }

  Statement CopyBack;
  CopyBack.Loops.assign(Last->Loops.begin(),
                        Last->Loops.begin() + Private->Scope);
  CopyBack.Domain = Original.Domain = Work.LastCells;
  CopyBack.Location = Last->Location;
  for (Aff &Subscript : Original.Subscripts) {
    unsigned Depth = CopyBack.depth();
    Subscript = Var::counter(Depth);
    // In which iteration it runs is the statement's affair, not its loops'.
    Set Iterations = L.Iterations & Work.LastCells.projectOut([&](Var V) {
      return isCounter(V) && (V.Index > Depth || (V.Index >= Work.LastDepth &&
                                                  V.Index <= L.Depth));
    });
    CopyBack.Loops.push_back(
        &N.Loops.emplace_back(NestLoop{unsigned(N.Loops.size()), Depth,
                                       CopyBack.Loops.back(), "", Iterations}));
  }
  Original.Alignment = Align(1);
  CopyBack.Write = &N.Accesses.emplace_back(Original);
  Redirect(Original);
  CopyBack.Stored = N.makeRead(Original);
  N.Statements.insert(Last + 1, std::move(CopyBack));
}

bool polly::privatizeArrays(Nest &N, const Dependences &Deps) {
  std::vector<WorkArray> Found;
  for (const NestLoop &L : reverse(N.Loops)) {
    SmallSetVector<const Array *, 4> Ties;
    for (const Dependence &D : Deps)
      if (D.Level == L.Depth && D.Level < D.Signs.size() &&
          isWithin(*D.Source, L))
        Ties.insert(D.SourceAccess ? D.SourceAccess->Target : nullptr);
    size_t Before = Found.size();
    for (const Array *A : Ties) {
      bool IsTaken = any_of(Found, [&](const WorkArray &Inner) {
        const NestLoop *Around = Inner.L;
        while (Around && Around != &L)
          Around = Around->Parent;
        return Around && Inner.Shared == A;
      });
      std::optional<WorkArray> Work =
          A && !IsTaken ? asWorkArray(N, L, *A, Deps) : std::nullopt;
      if (!Work) {
        Found.resize(Before);
        break;
      }
      Found.push_back(*Work);
    }
  }
  if (Found.empty() || N.Statements.size() + Found.size() > MaxStatements)
    return false;

  for (const WorkArray &Work : Found)
    privatize(N, Work);
  N.renumber();
  return true;
}
