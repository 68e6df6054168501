//===- Formula.h - Integer expressions, ready to emit -----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_AST_FORMULA_H
#define LLVM_TRANSFORMS_POLLY_AST_FORMULA_H

#include "llvm/Analysis/Polly/Math/Isl.h"
#include <vector>

namespace llvm::polly {

/// An expression on 64-bit integers and truth values. It refers to no isl
/// object, and can be evaluated for any values of its variables.
struct Formula {
  enum Kind {
    Constant,
    Variable,
    Add,
    Subtract,
    Multiply,
    FloorDivide, ///< The divisors are positive.
    Remainder,   ///< Has the sign of the dividend.
    Min,
    Max,
    Select,
    And,
    Or,
    Equal,
    LessOrEqual
  };
  Kind K = Constant;
  int64_t Value = 0;
  Var V;
  std::vector<Formula> Operands;

  Formula(int64_t Value = 0) : Value(Value) {}
  Formula(Var V) : K(Variable), V(V) {}
  Formula(Kind K, std::vector<Formula> Operands);
  explicit Formula(const Linear &L);
  /// Gives anything where \p F is undefined.
  explicit Formula(const Aff &F);
  explicit Formula(const Set &Condition);

  bool operator==(const Formula &O) const {
    return K == O.K && Value == O.Value && (K != Variable || V == O.V) &&
           Operands == O.Operands;
  }
  bool isConstant(int64_t C) const { return K == Constant && Value == C; }
  bool involves(VarFilter Which) const;
  bool involves(Var Wanted) const {
    return involves([=](Var Other) { return Other == Wanted; });
  }
  /// The change for a step of one in \p Along, if that is a constant.
  std::optional<int64_t> slope(Var Along) const;
  /// The same as a sum of multiples, if it is one.
  std::optional<Linear> linear() const;
  Formula substitute(const std::map<Var, Formula> &Values) const;
  /// A bound on every intermediate result, given one on the variables.
  double magnitude(double OfVariables) const;
};

raw_ostream &operator<<(raw_ostream &OS, const Formula &F);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_AST_FORMULA_H
