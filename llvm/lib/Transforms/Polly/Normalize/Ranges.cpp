//===- Ranges.cpp - Assume that a stride skips no range -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Normalize.h"

using namespace llvm;
using namespace llvm::polly;

/// The parameters for which each range that \p Constraints put on a multiple of
/// a counter holds such a multiple, wherever that range begins.
static Set findWideRanges(ArrayRef<Linear> Constraints) {
  Set Wide = Set::universe();
  for (const Linear &Lower : Constraints)
    for (const Linear &Upper : Constraints) {
      Linear Gap = Lower;
      Gap.add(1, Upper);
      if (Gap.Coefficients.empty() ||
          any_of(make_first_range(Gap.Coefficients), isCounter))
        continue;
      for (auto [V, Factor] : Lower.Coefficients)
        if (isCounter(V) && Factor > 1)
          Wide &= Aff(Gap) >= Factor - 1;
    }
  return Wide;
}

void polly::assumeWideRanges(Nest &N) {
  for (Statement &S : N.Statements) {
    auto Constraints = S.Domain.constraints();
    Set Wide = Constraints ? findWideRanges(*Constraints) : Set::universe();
    if (Wide.isObviouslyUniverse() || (Wide & N.Assumed.Context).isEmpty())
      continue;
    N.Assumed.Context &= Wide;
    S.Domain &= Wide;
    for (Access *A : S.accesses())
      A->Domain &= Wide;
  }
}
