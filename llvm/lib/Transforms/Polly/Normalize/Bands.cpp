//===- Bands.cpp - Loops whose range slides along -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Transforms/Polly/Normalize.h"

using namespace llvm;
using namespace llvm::polly;

namespace {
/// The counter of a loop lies in [First, First + Gap].
struct Band {
  Aff First, Gap;
};
} // namespace

static std::optional<Band> findBand(const NestLoop &L) {
  Var Counter = Var::counter(L.Depth);
  auto Constraints = L.Iterations.constraints();
  if (!Constraints)
    return std::nullopt;
  for (const Linear &Lower : *Constraints) {
    int64_t Slope = 0;
    for (auto [V, Factor] : Lower.Coefficients)
      if (isCounter(V) && V != Counter)
        Slope = std::max(Slope, std::abs(Factor));
    if (Lower[Counter] != 1 || !Slope)
      continue;
    for (Linear Gap : *Constraints) {
      Gap.add(1, Lower);
      // Ranges that do not overlap are the blocks of one longer loop.
      if (none_of(make_first_range(Gap.Coefficients), isCounter) &&
          (!Gap.Coefficients.empty() || Gap.Constant >= Slope))
        return Band{Aff(Counter) - Aff(Lower), Aff(Gap)};
    }
  }
  return std::nullopt;
}

static void straighten(Nest &N, NestLoop &L, const Band &Range) {
  Var Counter = Var::counter(L.Depth), Old = Counter.copy(1);
  auto Shift = [&](Set &S) {
    S = (S.rename(Counter, Old) & equals(Old, Range.First + Counter))
            .projectOut([&](Var V) { return V == Old; });
  };
  auto ShiftValue = [&](Aff &F) {
    if (!F.involves(Counter))
      return;
    if (std::optional<Linear> Sum = F.linear()) {
      F = F + Range.First * (*Sum)[Counter];
      return;
    }
    Var Value{Var::Temporary};
    Set Graph = equals(Value, F);
    Shift(Graph);
    F = Graph.minimum(Value, [&](Var V) { return V == Value; });
  };

  SmallPtrSet<const void *, 32> Done{&L};
  for (Statement &S : N.Statements) {
    if (!is_contained(S.Loops, &L))
      continue;
    Shift(S.Domain);
    for (const NestLoop *Inner : drop_begin(S.Loops, L.Depth))
      if (Done.insert(Inner).second)
        Shift(N.Loops[Inner->Id].Iterations);
    for (Access *A : S.accesses())
      if (Done.insert(A).second) {
        Shift(A->Domain);
        // The cells of a variable go by the counters, whatever those count.
        for_each(drop_begin(A->Subscripts, A->Target->Scope), ShiftValue);
      }
    for (const Expr *E : S.nodes())
      if (E->K == Expr::Index && Done.insert(E).second)
        ShiftValue(const_cast<Expr *>(E)->Function);
      else if (E->K == Expr::Member && Done.insert(E).second)
        Shift(const_cast<Expr *>(E)->Condition);
  }
  // What cuts off the corners is now a condition on the statements.
  L.Iterations = L.Parent->Iterations & N.Assumed.Context & (Counter >= 0) &
                 (Counter <= Range.Gap);
  L.IsBand = true;
}

void polly::straightenBands(Nest &N) {
  for (NestLoop &L : N.Loops)
    if (std::optional<Band> Range = L.Parent ? findBand(L) : std::nullopt)
      straighten(N, L, *Range);
}
