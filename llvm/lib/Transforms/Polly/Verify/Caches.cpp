//===- Caches.cpp - Check that a cache can be filled ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instances.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether each instance of \p S in the domain of \p A performs it, whatever
/// the data say.
static bool isCertain(const Statement &S, const Access *A,
                      const Expr *Assumed) {
  SmallVector<const Expr *, 2> Tests = testsLeft(S, Assumed);
  if (A == S.Write)
    return Tests.empty();
  return any_of(
      Tests.empty() ? S.nodes() : postOrder(Tests[0]), [&](const Expr *E) {
        return E->Cell == A && (!E->OnlyIf || E->OnlyIf->K == Expr::Member);
      });
}

/// { [cell] : one of the instances touches it }
static Set cellsOf(const Access &A, Set Instances) {
  for (auto [Dimension, Subscript] : enumerate(A.Subscripts))
    Instances &= equals(Var{Var::Temporary, uint16_t(Dimension), 1}, Subscript);
  return (Instances & A.Domain).projectOut(isCounter);
}

bool polly::isSoundCache(const Nest &N, const Cache &C, ArrayRef<Set> Instances,
                         const Expr *Assumed) {
  const Access &First = *C.Uses[0].Cell;
  if (First.Target->K != Array::Memory ||
      C.Slopes.size() != First.Subscripts.size())
    return false;
  Set Uncertain = Set::empty();
  for (const auto &[S, A] : C.Uses) {
    Aff Position(C.Lanes[*S].Position);
    if (A->Target != First.Target || A->Ty != First.Ty || A->Width != 1 ||
        !(Aff(C.Lanes[*C.find(A)->By].Position).isObviouslyEqualTo(Position)) ||
        !Instances[S->Id].isSubsetOf(inBlock(C.Lanes, Position, C.Lanes.Time)))
      return false;
    if (!isCertain(*S, A, Assumed))
      Uncertain |= cellsOf(*A, S->Domain);
  }
  Uncertain &= N.Assumed.Context;
  for (const Statement &S : N.Statements)
    for (const Access *A : S.accesses())
      if (A->Target == First.Target && !Uncertain.isEmpty() &&
          isCertain(S, A, Assumed))
        Uncertain = Uncertain - cellsOf(*A, S.Domain);
  return Uncertain.isEmpty();
}
