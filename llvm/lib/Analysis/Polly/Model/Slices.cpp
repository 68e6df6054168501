//===- Slices.cpp - Several arrays behind one pointer ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Slices.h"
#include "Shapes.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"
#include <numeric>

using namespace llvm;
using namespace llvm::polly;

static bool varies(const Polynomial &P) { return P.involves(Indices::varies); }

/// The terms of A - B in the parameters alone.
static Polynomial gapBetween(const Polynomial &A, const Polynomial &B) {
  Polynomial Gap = (A - B).collect(Indices::varies).second;
  return Gap - Gap.coefficient({});
}

/// Whether two lists of subscripts are unlikely to be those of one array.
/// \p IsFree tells the parameters that bound no loop.
static bool areUnrelated(ArrayRef<Polynomial> A, ArrayRef<Polynomial> B,
                         VarFilter IsFree) {
  if (!varies(A.back()) || !varies(B.back()))
    return false;
  // A mirror or a halo shifts a row by a length or two, but not by more.
  constexpr int64_t MostLengths = 2;
  Polynomial Gap = gapBetween(A.back(), B.back());
  int64_t Lengths = 0;
  for (int64_t Times : make_second_range(Gap.terms()))
    Lengths += std::min(std::abs(Times), MostLengths + 1);
  if (A.size() > 1 &&
      (Lengths > MostLengths || Gap.degree([](Var) { return true; }) > 1))
    return true;
  // Accesses that move in step may be a shift within one array.
  return Gap.involves(IsFree) && !all_of(zip(A, B), [](auto Pair) {
           return !varies(std::get<0>(Pair) - std::get<1>(Pair));
         });
}

static bool seemsSliced(ArrayRef<Site *> Members) {
  SmallVector<Polynomial, 8> Offsets;
  int64_t Granule = 0;
  for (const Site *S : Members) {
    Offsets.push_back(S->Location.Offset);
    Granule = std::gcd(
        Granule,
        int64_t(S->Inst->getDataLayout().getTypeStoreSize(S->Cell.Ty)));
  }
  if (all_of(Offsets, [&](const Polynomial &Offset) {
        return gapBetween(Offset, Offsets[0]).isZero();
      }))
    return false;
  std::optional<Shape> Whole = recoverShape(Offsets, Granule);
  if (!Whole)
    return false;
  auto IsFree = [&](Var V) {
    return none_of(Members, [&](const Site *S) {
      return S->Cell.Domain.involves([&](Var Own) { return Own == V; });
    });
  };
  ArrayRef All = Whole->Subscripts;
  for (auto [Index, A] : enumerate(All))
    for (const auto &B : All.take_front(Index))
      if (areUnrelated(A, B, IsFree))
        return true;
  return false;
}

/// Whether they start at most a few rows and cells from each other.
static bool areNeighbours(const Site &A, const Site &B) {
  constexpr int64_t MostRows = 2;
  // A move is written so because its two ends may overlap.
  if (A.Inst == B.Inst && isa<MemMoveInst>(A.Inst))
    return true;
  Polynomial Gap = gapBetween(A.Location.Offset, B.Location.Offset);
  for (const Site *S : {&A, &B})
    for (const auto &[Counter, Step] :
         S->Location.Offset.collect(Indices::varies).first) {
      if (Step.constant())
        continue;
      Polynomial Rest = Gap;
      std::optional<int64_t> Rows = takeMultiples(Rest, Step).constant();
      if (Rows && std::abs(*Rows) <= MostRows)
        Gap = Rest;
    }
  return Gap.constant().has_value();
}

SmallVector<SmallVector<Site *, 8>, 1>
polly::findSlices(ArrayRef<Site *> Members) {
  if (Members[0]->Location.RowLoad ||
      none_of(Members, [](const Site *S) { return S->IsWrite; }) ||
      !seemsSliced(Members))
    return {to_vector<8>(Members)};
  SmallVector<SmallVector<Site *, 8>, 1> Slices;
  for (Site *S : Members) {
    // It may join several.
    SmallVector<Site *, 8> Joined{S};
    erase_if(Slices, [&](ArrayRef<Site *> Slice) {
      bool IsNear =
          any_of(Slice, [&](Site *T) { return areNeighbours(*S, *T); });
      if (IsNear)
        append_range(Joined, Slice);
      return IsNear;
    });
    // The sites of a nest lie in one vector, in the order of the text.
    sort(Joined);
    Slices.push_back(std::move(Joined));
  }
  sort(Slices);
  return Slices;
}
