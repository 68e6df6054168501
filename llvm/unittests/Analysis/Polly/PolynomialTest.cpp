//===- PolynomialTest.cpp - Polynomials against their values --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Math/Polynomial.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/ScopedPrinter.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

const Var VarI = Var::counter(0), VarJ = Var::counter(1), VarN = Var::param(0);
using Point = std::map<Var, int64_t>;

int64_t evaluate(const Polynomial &P, const Point &At) {
  int64_t Sum = 0;
  for (auto [Factors, Term] : P.terms()) {
    for (Var V : Factors)
      Term *= At.at(V);
    Sum += Term;
  }
  return Sum;
}

class PolynomialTest : public testing::Test {
protected:
  const Polynomial I = VarI, J = VarJ, N = VarN;
};

TEST_F(PolynomialTest, ArithmeticAgreesWithIntegers) {
  const Polynomial Samples[] = {0, -3, I, I * N + J, N * N * 2 - I * J + 7};
  for (int64_t X : seq(-2, 3))
    for (int64_t Y : seq(-2, 3)) {
      Point At{{VarI, X}, {VarJ, Y}, {VarN, 5}};
      EXPECT_EQ(evaluate(Samples[4], At), 57 - X * Y);
      for (const Polynomial &P : Samples)
        for (const Polynomial &Q : Samples) {
          int64_t A = evaluate(P, At), B = evaluate(Q, At);
          EXPECT_EQ(evaluate(P + Q, At), A + B);
          EXPECT_EQ(evaluate(P - Q, At), A - B);
          EXPECT_EQ(evaluate(P * Q, At), A * B);
          Point Replaced = At;
          Replaced[VarN] = B;
          EXPECT_EQ(evaluate(P.substitute(VarN, Q), At), evaluate(P, Replaced));
        }
    }
}

TEST_F(PolynomialTest, EqualValuesHaveOneForm) {
  EXPECT_EQ((I + N) * (I - N), I * I - N * N);
  EXPECT_TRUE((I * N - N * I).isZero());
  EXPECT_EQ((I + 4 - I).constant(), 4);
  EXPECT_FALSE((I + 4).constant());
  EXPECT_EQ(Polynomial(Linear{{{VarI, 2}, {VarN, -1}}, 3}), I * 2 - N + 3);
}

TEST_F(PolynomialTest, Degrees) {
  Polynomial P = I * N * N * 3 + I * J + 9;
  EXPECT_EQ(P.degree(isCounter), 2u);
  EXPECT_EQ(P.degree([](Var) { return true; }), 3u);
  EXPECT_FALSE(P.involves(isRowOrLane));
  auto [Factors, Coefficient] = P.leadingTerm();
  EXPECT_EQ(Polynomial(Factors, Coefficient), I * N * N * 3);
}

TEST_F(PolynomialTest, DividesOnlyExactly) {
  Polynomial P = I * N * 12 - J * 8 + 20;
  EXPECT_EQ(P.content(), 4);
  EXPECT_EQ(P.divideExactly(-4), J * 2 - I * N * 3 - 5);
  EXPECT_FALSE(P.divideExactly(8));
}

TEST_F(PolynomialTest, CollectsStrides) {
  auto [Strides, Rest] = ((I + 1) * (N + 2) + J * 8).collect(isCounter);
  EXPECT_EQ(Strides, (std::map<Var, Polynomial>{{VarI, N + 2}, {VarJ, 8}}));
  EXPECT_EQ(Rest, N + 2);
}

TEST_F(PolynomialTest, OverflowStaysInvalid) {
  Polynomial Large = int64_t(1) << 32;
  EXPECT_TRUE(Large.isValid());
  // The product wraps to zero in 64 bits.
  Polynomial Wrapped = Large * Large;
  for (const Polynomial &P :
       {Wrapped, Wrapped * 0, I + Wrapped, I - Wrapped,
        I.substitute(VarI, Wrapped), Polynomial(INT64_MIN)}) {
    EXPECT_FALSE(P.isValid());
    EXPECT_FALSE(P.constant());
  }
}

TEST_F(PolynomialTest, GrowthIsBounded) {
  Polynomial Power = 1, Sum;
  for (unsigned K : seq(1000u)) {
    Power = Power * I;
    Sum = Sum + Var::param(K);
  }
  EXPECT_FALSE(Power.isValid());
  EXPECT_FALSE(Sum.isValid());
}

TEST_F(PolynomialTest, Prints) {
  EXPECT_EQ(to_string(Polynomial()), "0");
  EXPECT_EQ(to_string(I * N * 8 + 1), "8*p0*i0 + 1");
}

} // namespace
