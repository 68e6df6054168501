//===- Caching.cpp - Choose the arrays to cache ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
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

static DepthMask loopsWithin(const Region &At, const Cache &C,
                             const Statement *S) {
  return outside(S->depth()) & ~outside(At.Depth) & ~bit(*C.Lanes[*S].Depth);
}

static bool hasLanesApart(const Region &At, const Cache &C) {
  const auto &[S, A] = C.Uses[0];
  return !At.Info[A].isContiguous(*C.Lanes[*S].Depth);
}

bool polly::isRevisited(const Region &At, const Cache &C) {
  Group Hot = At.Info.busiest(At.G);
  const Statement *First = nullptr;
  return any_of(C.Uses, [&](const Cache::Use &U) {
    // Where the program has cut a loop into blocks, each has cells of its own.
    DepthMask Follows = At.Info[U.Cell].Follows;
    for (const NestLoop *L : reverse(U.By->Loops))
      if (Follows & bit(L->Depth))
        Follows |= At.Info[L].Shifted;
    DepthMask Loops = loopsWithin(At, C, U.By), Walked = Loops & Follows;
    if (!Walked || !is_contained(Hot, U.By))
      return false;
    First = First ? First : U.By;
    return (Loops & ~Walked & outside(Log2_32(Walked))) ||
           (First->Loops != U.By->Loops && hasLanesApart(At, C));
  });
}

unsigned polly::findCacheDepth(const Region &At, const Cache &C) {
  auto MovesOn = [&](unsigned Depth) {
    return all_of(C.Uses, [&](const Cache::Use &U) {
      DepthMask Walked = loopsWithin(At, C, U.By) & At.Info[U.Cell].Follows;
      return C.Lanes[*U.By].Depth == Depth ||
             ((Walked & bit(Depth)) && Walked >> (Depth + 1) &&
              none_of(zip(At.Info[U.Cell].Subscripts,
                          At.Info[C.Uses[0].Cell].Subscripts),
                      [&](auto Pair) {
                        auto &[Own, Other] = Pair;
                        return Own[Var::counter(Depth)] &&
                               !(Own == Other && Own.Coefficients.size() == 1);
                      }));
    });
  };
  unsigned Depth = At.Depth;
  while (Depth < At.bandEnd() && MovesOn(Depth))
    ++Depth;
  return Depth;
}

std::vector<Cache> polly::chooseCaches(const Region &At, const Axis &Lanes,
                                       unsigned LanesPerVector,
                                       ArrayRef<const Access *> Old) {
  MapVector<std::pair<const Array *, unsigned>, Cache> Candidates;
  for (const Statement *S : At.G)
    for (const Access *A : At.Info[S].Accesses)
      if (A == S->Write || (At.Info[A].Follows & bit(*Lanes[*S].Depth)))
        Candidates
            .try_emplace({A->Target, is_contained(Old, A)},
                         Cache{{}, Lanes, LanesPerVector, {}})
            .first->second.Uses.push_back({S, A});

  std::vector<Cache> Result;
  if (At.Info.Opts.Packing && At.Info.Opts.AllowHeap)
    for (auto &[Key, C] : Candidates)
      if (findSlopes(At.Info, C) &&
          (Key.second || hasLanesApart(At, C) || isRevisited(At, C)))
        Result.push_back(std::move(C));
  return Result;
}

std::string polly::describeCaches(ArrayRef<Cache> Caches) {
  SmallVector<std::string, 2> Names;
  for (const Cache &C : Caches)
    Names.push_back("'" + C.array().Name + "'");
  sort(Names);
  Names.erase(unique(Names), Names.end());
  return Names.empty() ? "" : "cached " + join(Names, " and ") + ", ";
}
