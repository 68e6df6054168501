//===- Guard.cpp - Assumptions as formulas --------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Ast/Ast.h"

using namespace llvm;
using namespace llvm::polly;

static std::vector<RangeCheck> lower(ArrayRef<RangeAssumption> Ranges,
                                     const Set &Known) {
  std::vector<RangeCheck> Result;
  for (const RangeAssumption &R : Ranges) {
    Result.push_back({Formula(R.Applies.gist(Known)), {}, R.Min, R.Max});
    for (const auto &[Stride, Bounds] : R.Values)
      Result.back().Terms.push_back(
          {Stride, {Formula(Bounds.Min), Formula(Bounds.Max)}});
  }
  return Result;
}

static Formula nextEntry(const Set &Entries) {
  Var Now = entryNumber(), Later = Now.copy(1);
  return Formula((Entries.rename(Now, Later) & (Aff(Later) > Now))
                     .minimum(Later, [&](Var V) { return V == Later; })
                     .gist(Entries));
}

static ColumnScan lower(const Column &C, const Set &Known) {
  return {
      &C,
      {Formula(C.Records.minimum(entryNumber(), isNotParam).gist(C.Applies)),
       Formula(C.Records.maximum(entryNumber(), isNotParam).gist(C.Applies)),
       nextEntry(C.Records & Known)},
      Formula(C.Applies.gist(Known))};
}

static std::vector<FootprintCheck> lower(ArrayRef<Footprint> Footprints,
                                         const Set &Known) {
  std::vector<FootprintCheck> Result;
  for (const Footprint &R : Footprints) {
    Result.push_back(
        {&R, lower(RangeAssumption{R.Offsets, 0, 0, R.Applies}, Known)[0], {}});
    for (const Footprint::IndexList &List : R.Lists)
      Result.back().Lists.push_back(lower(List.Entries, Known));
  }
  return Result;
}

/// The number of values that the counter of \p L takes, if the context holds.
static Formula extentOf(const NestLoop &L, const Set &Context) {
  return Formula((L.span() + 1).orElse(0).gist(Context));
}

Guard polly::buildGuard(const Survey &Info, const Thresholds &AtLeast) {
  const Nest &N = Info.N;
  const Set &Context = N.Assumed.Context;
  Guard Result;
  auto Require = [](Formula &All, int64_t Least, const Formula &Size) {
    All = Formula(Formula::And,
                  {All, Formula(Formula::LessOrEqual, {Least, Size})});
  };
  for (auto [L, Least] : AtLeast.Extents)
    Require(Result.IsLongEnough, Least, extentOf(*L, Context));
  for (auto [L, Least] : AtLeast.SparseExtents)
    Require(Result.SuitsSparseData, Least, extentOf(*L, Context));
  // A setting may choose among several loops.
  Group Busiest = Info.busiest(Group(make_pointer_range(N.Statements)));
  Set Covered = Set::empty();
  for (const Statement *S : Busiest) {
    Set Runs = S->Domain.projectOut(isCounter) & Context;
    if (S != Busiest[0] &&
        (S->depth() != Busiest[0]->depth() || !(Runs & Covered).isEmpty()))
      continue;
    Covered |= Runs;
    for (auto [Depth, L] : enumerate(S->Loops))
      if (S == Busiest[0])
        Result.WorkFactors.push_back(extentOf(*L, Context));
      else if (L != Busiest[0]->Loops[Depth])
        Result.WorkFactors[Depth] = Formula(
            Formula::Max, {Result.WorkFactors[Depth], extentOf(*L, Context)});
  }
  if (AtLeast.SparseWork)
    Require(Result.SuitsSparseData, AtLeast.SparseWork, Var::work());
  Result.AtLeast = AtLeast;
  for (const Set &When : make_first_range(AtLeast.Branches))
    Result.Branches.emplace_back(When.gist(Context));

  Result.Context = Formula(Context);
  Result.Ranges = lower(N.Assumed.Ranges, Context);
  for (const EqualRows &Rows : N.Assumed.Lengths)
    Result.Lengths.push_back(lower(Rows.Starts, Context));
  Result.Lookups = lower(N.Assumed.Lookups, Context);
  // These come before the check of the context, and cannot rely on it.
  for (const HoistedLoad &H : N.Assumed.Loads)
    Result.Loads.push_back({&H, Formula(H.Safe),
                            lower(H.Ranges, Set::universe()),
                            lower(H.EarlierWrites, Set::universe())});

  for (const Array &A : N.Arrays) {
    if (A.K == Array::Scalar)
      continue;
    Guard::Extent Extent{&A, 0, {}, 0};
    if (A.K == Array::Rows)
      Extent.NextRow = nextEntry(N.subscriptValues(A, 0) & Context);
    Set Accessed = Set::empty();
    for (const Access *Use : N.accessesTo(A))
      Accessed = (Accessed | Use->Domain.projectOut(isCounter)).coalesce();
    Extent.IsAccessed = Formula(Accessed.gist(Context));
    for (const Interval &Bounds : N.subscriptBounds(A))
      Extent.Subscripts.push_back({Formula(Bounds.Min), Formula(Bounds.Max)});
    Result.Extents.push_back(std::move(Extent));
  }
  return Result;
}
