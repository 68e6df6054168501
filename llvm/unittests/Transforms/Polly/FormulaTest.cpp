//===- FormulaTest.cpp - Formulas against the values of isl ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Ast/Formula.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/ScopedPrinter.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

constexpr int Radius = 5;
const Var I = Var::counter(0), N = Var::param(0);

/// Gives a formula the meaning that its header states.
struct Point {
  int64_t X, Y;

  Set asSet() const { return equals(I, X) & equals(N, Y); }

  int64_t evaluate(const Formula &F) const {
    auto Operand = [&](unsigned K) { return evaluate(F.Operands[K]); };
    switch (F.K) {
    case Formula::Constant:
      return F.Value;
    case Formula::Variable:
      return F.V == I ? X : Y;
    case Formula::Add:
      return Operand(0) + Operand(1);
    case Formula::Subtract:
      return Operand(0) - Operand(1);
    case Formula::Multiply:
      return Operand(0) * Operand(1);
    case Formula::FloorDivide:
      return divideFloorSigned(Operand(0), Operand(1));
    case Formula::Remainder:
      return Operand(0) % Operand(1);
    case Formula::Min:
      return std::min(Operand(0), Operand(1));
    case Formula::Max:
      return std::max(Operand(0), Operand(1));
    case Formula::Select:
      return Operand(Operand(0) ? 1 : 2);
    case Formula::And:
      return Operand(0) && Operand(1);
    case Formula::Or:
      return Operand(0) || Operand(1);
    case Formula::Equal:
      return Operand(0) == Operand(1);
    case Formula::LessOrEqual:
      return Operand(0) <= Operand(1);
    }
    llvm_unreachable("unknown kind");
  }

  /// The greatest absolute value of any intermediate result.
  int64_t peak(const Formula &F) const {
    int64_t Result = std::abs(evaluate(F));
    for (const Formula &Operand : F.Operands)
      Result = std::max(Result, peak(Operand));
    return Result;
  }
};

std::vector<Point> grid() {
  std::vector<Point> Result;
  for (int X : seq_inclusive(-Radius, Radius))
    for (int Y : seq_inclusive(-Radius, Radius))
      Result.push_back({X, Y});
  return Result;
}

std::vector<Aff> functions() {
  return {0,
          -4,
          -Aff(I),
          Aff(N) * 2 - Aff(I) * 3 - 1,
          (I - N).floorDiv(3),
          (I + 1).mod(4),
          Aff(I).floorDiv(2).mod(3) * 5 + N,
          Aff::min(Aff::max(I, 0), N - 1),
          Aff::select(equals(Aff(I).mod(2), 0), Aff(I).floorDiv(2), -Aff(N)),
          ((I >= 0) & (Aff(I) * 3 < N)).maximum(I, isCounter)};
}

class FormulaTest : public testing::Test {
  void TearDown() override { EXPECT_FALSE(IslContext::hasFailed()); }
  IslContext Isl{100000000};
};

TEST_F(FormulaTest, FunctionsAgreeWithIsl) {
  for (const Aff &A : functions()) {
    Formula F(A);
    for (Point P : grid())
      if (P.asSet().isSubsetOf(A.domain()))
        ASSERT_EQ(P.asSet().constantMinimum(A), P.evaluate(F))
            << to_string(F) << " at " << P.X << ", " << P.Y;
  }
}

TEST_F(FormulaTest, ConditionsAgreeWithIsl) {
  for (const Set &S :
       {Set::empty(), Set::universe(), (I >= 0) & (Aff(I) < N), ~equals(I, N),
        equals((I + N).mod(3), 1), (Aff(I).mod(4) < 2) | (Aff(N) * 2 > I)}) {
    Formula F(S);
    for (Point P : grid())
      ASSERT_EQ(P.evaluate(F), P.asSet().isSubsetOf(S))
          << to_string(F) << " at " << P.X << ", " << P.Y;
  }
}

TEST_F(FormulaTest, MagnitudeBoundsEveryStep) {
  for (const Aff &A : functions()) {
    Formula F(A);
    for (Point P : grid())
      ASSERT_GE(F.magnitude(Radius), P.peak(F)) << to_string(F);
  }
}

TEST_F(FormulaTest, HugeConstantHasHugeMagnitude) {
  EXPECT_GE(Formula(Aff(INT64_MAX) * 4 + I).magnitude(1), 0x1p62);
}

TEST_F(FormulaTest, SubstitutesAllAtOnce) {
  for (const Aff &A : functions()) {
    Formula F(A), Swapped = F.substitute({{I, N}, {N, I}});
    for (Point P : grid())
      ASSERT_EQ(P.evaluate(Swapped), (Point{P.Y, P.X}.evaluate(F)));
  }
}

TEST_F(FormulaTest, SlopeIsConstantOrUnknown) {
  Formula F(Aff(N).floorDiv(2) - Aff(I) * 3);
  EXPECT_EQ(F.slope(I), -3);
  EXPECT_EQ(F.slope(Var::lane()), 0);
  EXPECT_FALSE(F.slope(N));
  EXPECT_FALSE(Formula(Formula::Multiply, {I, N}).slope(I));
}

TEST_F(FormulaTest, PrintsNeededParentheses) {
  Formula Difference(Formula::Subtract, {I, N});
  EXPECT_EQ(to_string(Formula(Formula::Subtract, {Difference, Difference})),
            "i0 - p0 - (i0 - p0)");
  EXPECT_EQ(to_string(Formula(Formula::Multiply, {2, Difference})),
            "2 * (i0 - p0)");
}

} // namespace
