//===- Shapes.cpp - Array shapes from strides -----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shapes.h"
#include "llvm/ADT/STLExtras.h"
#include <numeric>

using namespace llvm;
using namespace llvm::polly;

/// A lower multiple of a stride is taken for a step, as in A[2 * i + 1].
static constexpr int64_t MinDimensionRatio = 8;

Polynomial polly::takeMultiples(Polynomial &Rest, const Polynomial &Stride) {
  const auto &[Lead, LeadCoefficient] = Stride.leadingTerm();
  Polynomial Quotient;
  SmallVector<Polynomial::Monomial, 8> Terms(make_first_range(Rest.terms()));
  sort(Terms, [](auto &A, auto &B) {
    return A.size() != B.size() ? A.size() > B.size() : A > B;
  });
  for (const Polynomial::Monomial &M : Terms) {
    if (!std::includes(M.begin(), M.end(), Lead.begin(), Lead.end()))
      continue;
    Polynomial::Monomial Factor;
    std::set_difference(M.begin(), M.end(), Lead.begin(), Lead.end(),
                        std::back_inserter(Factor));
    // Round to nearest, so that one element back is not a row back.
    int64_t C = Rest.coefficient(M), Half = (std::abs(LeadCoefficient) - 1) / 2;
    Polynomial Times(Factor, (C < 0 ? C - Half : C + Half) / LeadCoefficient);
    Quotient = Quotient + Times;
    Rest = Rest - Times * Stride;
  }
  return Quotient;
}

/// Whether \p Step is a small move along \p Strides, or along the last one.
static bool isExplained(Polynomial Step, ArrayRef<Polynomial> Strides) {
  for (const Polynomial &Stride : Strides) {
    std::optional<int64_t> Times = takeMultiples(Step, Stride).constant();
    if (!Times || std::abs(*Times) >= MinDimensionRatio)
      return false;
  }
  return Step.constant().has_value();
}

/// The greatest terms of a difference do not tell its sign. As in high - low +
/// 1, the least then do, or else it is taken to go forward.
static bool goesBack(const Polynomial &Step) {
  std::map<size_t, SmallVector<bool, 4>> NegativeByDegree;
  for (const auto &[Factors, Coefficient] : Step.terms())
    NegativeByDegree[Factors.size()].push_back(Coefficient < 0);
  for (const auto &Signs :
       {NegativeByDegree.rbegin()->second, NegativeByDegree.begin()->second})
    if (all_equal(Signs))
      return Signs[0];
  return false;
}

static SmallVector<Polynomial, 3> chooseStrides(ArrayRef<Polynomial> Offsets,
                                                int64_t Granule) {
  std::map<Polynomial, unsigned> Uses;
  for (const Polynomial &Offset : Offsets) {
    // An access that follows a single counter may well be on a diagonal.
    std::map<Var, Polynomial> Steps = Offset.collect(isNotParam).first;
    for (const Polynomial &Step : make_second_range(Steps))
      Uses[goesBack(Step) ? Step * -1 : Step] +=
          Steps.size() > 1 ? Offsets.size() : 1;
  }
  SmallVector<Polynomial, 8> Steps(make_first_range(Uses));
  sort(Steps, [](const Polynomial &A, const Polynomial &B) {
    const auto &X = A.leadingTerm(), &Y = B.leadingTerm();
    return std::tuple(X.first.size(), X, A) < std::tuple(Y.first.size(), Y, B);
  });

  SmallVector<Polynomial, 3> Strides{Granule};
  for (const Polynomial &Step : Steps) {
    if (isExplained(Step, Strides))
      continue;
    // Of a row and its diagonals, the row is the commonest and the simplest.
    const Polynomial *Best = &Step;
    auto Merit = [&](const Polynomial &P) {
      return std::pair(Uses[P], -int(P.terms().size()));
    };
    for (const Polynomial &Other : Steps) {
      SmallVector<Polynomial, 3> With = Strides;
      With.insert(With.begin(), Other);
      if (Merit(Other) > Merit(*Best) &&
          Other.leadingTerm().first == Step.leadingTerm().first &&
          !isExplained(Other, Strides) && isExplained(Step, With))
        Best = &Other;
    }
    Strides.insert(Strides.begin(), *Best);
  }
  return Strides;
}

std::optional<Shape> polly::recoverShape(ArrayRef<Polynomial> Offsets,
                                         int64_t Granule) {
  Shape Result;
  Result.Strides = chooseStrides(Offsets, Granule);
  int64_t Unit = Granule;
  for (Polynomial Rest : Offsets) {
    SmallVector<Polynomial, 3> &Subscripts = Result.Subscripts.emplace_back();
    for (const Polynomial &Stride : drop_end(Result.Strides))
      Subscripts.push_back(takeMultiples(Rest, Stride));
    Subscripts.push_back(Rest);
    if (!all_of(Subscripts, [](auto &P) { return P.isValid(); }))
      return std::nullopt;
    Unit = std::gcd(Unit, Rest.content());
  }
  Result.Strides.back() = Unit;
  for (SmallVector<Polynomial, 3> &Subscripts : Result.Subscripts)
    Subscripts.back() = *Subscripts.back().divideExactly(Unit);
  return Result;
}
