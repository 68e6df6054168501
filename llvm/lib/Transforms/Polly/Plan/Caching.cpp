//===- Caching.cpp - Choose the arrays to cache ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/MapVector.h"
#include "llvm/Transforms/Polly/Options.h"
#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

/// Sets the slopes of \p C, if all its uses agree in them.
static bool findSlopes(const Survey &Info, Cache &C) {
  Type *Ty = C.Uses[0].Cell->Ty;
  if (C.array().K != Array::Memory || Ty->isPointerTy() ||
      Ty->getScalarSizeInBits() < 8 ||
      !isPowerOf2_32(Ty->getScalarSizeInBits()))
    return false;
  for (const auto &[S, A] : C.Uses) {
    SmallVector<int64_t, 3> Own;
    for (const Aff &Subscript : A->Subscripts)
      if (std::optional<Linear> L = Subscript.linear())
        Own.push_back((*L)[Var::counter(*C.Lanes[*S].Depth)]);
    if (Own.size() != A->Subscripts.size() || A->Ty != Ty || A->Width != 1 ||
        (!C.Slopes.empty() && Own != C.Slopes))
      return false;
    C.Slopes = Own;
  }
  return any_of(C.Slopes, [](int64_t Slope) { return Slope; });
}

/// Whether a busiest statement walks through the cells more than once, or
/// touches cells whose lanes lie apart more than once.
static bool isWorthCaching(const Region &At, const Cache &C) {
  const Survey &Info = At.Info;
  Group Hot = Info.busiest(At.G);
  return any_of(C.Uses, [&](const Cache::Use &U) {
    const AccessDigest &Digest = Info[U.Cell];
    unsigned Lane = *C.Lanes[*U.By].Depth;
    DepthMask Open = outside(U.By->depth()) & ~outside(At.Depth) & ~bit(Lane);
    return is_contained(Hot, U.By) && (Open & ~Digest.Follows) &&
           (!Digest.isContiguous(Lane) ||
            (Digest.Follows & bit(Log2_32(Open))));
  });
}

std::vector<Cache> polly::chooseCaches(const Region &At, const Axis &Lanes,
                                       unsigned LanesPerVector,
                                       ArrayRef<const Access *> Old) {
  MapVector<std::pair<const Array *, unsigned>, Cache> Candidates;
  for (const Statement *S : At.G)
    for (const Access *A : At.Info[S].Accesses)
      Candidates
          .try_emplace({A->Target, is_contained(Old, A)},
                       Cache{{}, Lanes, LanesPerVector, {}})
          .first->second.Uses.push_back({S, A});

  std::vector<Cache> Result;
  if (At.Info.Opts.Packing && At.Info.Opts.AllowHeap)
    for (auto &[Key, C] : Candidates)
      if ((Key.second || isWorthCaching(At, C)) && findSlopes(At.Info, C))
        Result.push_back(std::move(C));
  return Result;
}
