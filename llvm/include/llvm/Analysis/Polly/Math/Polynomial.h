//===- Polynomial.h - Polynomials over the integers -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_MATH_POLYNOMIAL_H
#define LLVM_ANALYSIS_POLLY_MATH_POLYNOMIAL_H

#include "llvm/Analysis/Polly/Math/Isl.h"

namespace llvm::polly {

/// A polynomial with 64-bit coefficients. Arithmetic that overflows one, or
/// that grows too many terms, gives a result that is and stays invalid.
class Polynomial {
public:
  /// The factors of a product, sorted.
  using Monomial = SmallVector<Var, 3>;
  using TermMap = std::map<Monomial, int64_t>;

  Polynomial(int64_t Constant = 0) { add({}, Constant); }
  Polynomial(Var V) { add({V}, 1); }
  Polynomial(const Monomial &M, int64_t Coefficient) { add(M, Coefficient); }
  explicit Polynomial(const Linear &L);

  Polynomial operator+(const Polynomial &O) const;
  Polynomial operator-(const Polynomial &O) const { return *this + O * -1; }
  Polynomial operator*(const Polynomial &O) const;
  bool operator==(const Polynomial &O) const { return Terms == O.Terms; }
  bool operator<(const Polynomial &O) const { return Terms < O.Terms; }

  bool isValid() const { return Valid; }
  bool isZero() const { return Terms.empty(); }
  const TermMap &terms() const { return Terms; }
  int64_t coefficient(const Monomial &M) const;
  std::optional<int64_t> constant() const;
  /// The greatest term, by degree and then by variables. Not for zero.
  const TermMap::value_type &leadingTerm() const;
  bool involves(VarFilter Which) const;
  /// The most factors of the chosen kind in any term.
  unsigned degree(VarFilter In) const;
  /// The greatest common divisor of the coefficients.
  int64_t content() const;

  /// Divides every coefficient, if each is a multiple of \p Divisor.
  std::optional<Polynomial> divideExactly(int64_t Divisor) const;
  Polynomial substitute(Var V, const Polynomial &By) const;
  /// Writes a polynomial of degree one in the chosen variables as the sum of
  /// each of them times its entry in the map, plus the second result.
  std::pair<std::map<Var, Polynomial>, Polynomial> collect(VarFilter In) const;

private:
  void add(const Monomial &M, int64_t Coefficient);

  TermMap Terms;
  bool Valid = true;
};

raw_ostream &operator<<(raw_ostream &OS, const Polynomial &P);

} // namespace llvm::polly

#endif // LLVM_ANALYSIS_POLLY_MATH_POLYNOMIAL_H
