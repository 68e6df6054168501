//===- Polynomial.cpp - Polynomials over the integers ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Math/Polynomial.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <numeric>

using namespace llvm;
using namespace llvm::polly;

static constexpr unsigned MaxTerms = 64, MaxDegree = 8;
/// Leaves room to add two coefficients.
static constexpr int64_t MaxCoefficient = int64_t(1) << 60;

Polynomial::Polynomial(const Linear &L) : Polynomial(L.Constant) {
  for (auto [V, Coefficient] : L.Coefficients)
    add({V}, Coefficient);
}

void Polynomial::add(const Monomial &M, int64_t Coefficient) {
  auto Fits = [](int64_t C) {
    return C >= -MaxCoefficient && C <= MaxCoefficient;
  };
  Valid = Valid && Fits(Coefficient) && Fits(Coefficient + coefficient(M)) &&
          M.size() <= MaxDegree && Terms.size() < MaxTerms;
  if (Valid && (Terms[M] += Coefficient) == 0)
    Terms.erase(M);
}

Polynomial Polynomial::operator+(const Polynomial &O) const {
  Polynomial Sum = *this;
  Sum.Valid &= O.Valid;
  for (const auto &[M, Coefficient] : O.Terms)
    Sum.add(M, Coefficient);
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &O) const {
  Polynomial Product;
  Product.Valid = Valid && O.Valid;
  for (const auto &[Left, A] : Terms)
    for (const auto &[Right, B] : O.Terms) {
      Monomial M = Left;
      append_range(M, Right);
      llvm::sort(M);
      int64_t Coefficient;
      Product.Valid &= !MulOverflow(A, B, Coefficient);
      Product.add(M, Coefficient);
    }
  return Product;
}

int64_t Polynomial::coefficient(const Monomial &M) const {
  auto It = Terms.find(M);
  return It == Terms.end() ? 0 : It->second;
}

std::optional<int64_t> Polynomial::constant() const {
  if (!Valid || involves([](Var) { return true; }))
    return std::nullopt;
  return coefficient({});
}

const Polynomial::TermMap::value_type &Polynomial::leadingTerm() const {
  return *std::max_element(Terms.begin(), Terms.end(), [](auto &A, auto &B) {
    return A.first.size() != B.first.size() ? A.first.size() < B.first.size()
                                            : A.first < B.first;
  });
}

bool Polynomial::involves(VarFilter Which) const { return degree(Which) > 0; }

unsigned Polynomial::degree(VarFilter In) const {
  unsigned Result = 0;
  for (const auto &Term : Terms)
    Result = std::max<unsigned>(Result, count_if(Term.first, In));
  return Result;
}

int64_t Polynomial::content() const {
  int64_t Result = 0;
  for (const auto &Term : Terms)
    Result = std::gcd(Result, Term.second);
  return Result;
}

std::optional<Polynomial> Polynomial::divideExactly(int64_t Divisor) const {
  if (content() % Divisor)
    return std::nullopt;
  Polynomial Quotient = *this;
  for (auto &Term : Quotient.Terms)
    Term.second /= Divisor;
  return Quotient;
}

Polynomial Polynomial::substitute(Var V, const Polynomial &By) const {
  Polynomial Result;
  Result.Valid = Valid;
  for (const auto &[M, Coefficient] : Terms) {
    Polynomial Term = Coefficient;
    for (Var Factor : M)
      Term = Term * (Factor == V ? By : Factor);
    Result = Result + Term;
  }
  return Result;
}

std::pair<std::map<Var, Polynomial>, Polynomial>
Polynomial::collect(VarFilter In) const {
  assert(degree(In) <= 1 && "not linear in these variables");
  std::map<Var, Polynomial> Factors;
  Polynomial Rest;
  for (const auto &[M, Coefficient] : Terms) {
    Monomial Others = M;
    erase_if(Others, In);
    const auto *Chosen = find_if(M, In);
    (Chosen == M.end() ? Rest : Factors[*Chosen]).add(Others, Coefficient);
  }
  return {Factors, Rest};
}

raw_ostream &polly::operator<<(raw_ostream &OS, const Polynomial &P) {
  if (P.isZero())
    return OS << 0;
  ListSeparator Plus(" + ");
  for (const auto &[M, Coefficient] : reverse(P.terms())) {
    OS << Plus;
    ListSeparator Times("*");
    if (Coefficient != 1 || M.empty())
      OS << Times << Coefficient;
    for (Var V : M)
      OS << Times << V.name();
  }
  return OS;
}
