//===- IslTest.cpp - Sets and functions against enumeration ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Math/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/ScopedPrinter.h"
#include "gtest/gtest.h"
#include <functional>

using namespace llvm;
using namespace llvm::polly;

namespace {

constexpr int Radius = 3;
constexpr uint64_t Ample = 100000000;
const Var I = Var::counter(0), N = Var::param(0);

/// Pairs of an object and the same thing in C++, over the values of I and N.
struct Shape {
  Set Points;
  std::function<bool(int, int)> Has;
};
struct Mapping {
  Aff F;
  std::function<int64_t(int, int)> At;
};

auto values() { return seq_inclusive(-Radius, Radius); }
Set box() {
  return (I >= -Radius) & (I <= Radius) & (N >= -Radius) & (N <= Radius);
}
Set point(int X, int Y) { return equals(I, X) & equals(N, Y); }

std::vector<Shape> shapes() {
  return {
      {Set::empty(), [](int, int) { return false; }},
      {(I >= 0) & (Aff(I) < N), [](int X, int Y) { return X >= 0 && X < Y; }},
      {I <= N, [](int X, int Y) { return X <= Y; }},
      {equals((I + N).mod(3), 0),
       [](int X, int Y) { return (X + Y) % 3 == 0; }},
      {(I > 1) | equals(Aff(I) * 2, N),
       [](int X, int Y) { return X > 1 || 2 * X == Y; }}};
}

std::vector<Mapping> mappings() {
  return {{Aff(I) * 3 - N + 1, [](int X, int Y) { return 3 * X - Y + 1; }},
          {-Aff(I), [](int X, int) { return -X; }},
          {(I + N).floorDiv(4),
           [](int X, int Y) { return divideFloorSigned(X + Y, 4); }},
          {Aff(I).mod(3), [](int X, int) { return (X % 3 + 3) % 3; }},
          {Aff::min(Aff::max(I, 0), N),
           [](int X, int Y) { return std::min(std::max(X, 0), Y); }},
          {Aff::select(Aff(I) < N, I, 7),
           [](int X, int Y) { return X < Y ? X : 7; }}};
}

void expectPoints(const Set &S, function_ref<bool(int, int)> Has) {
  for (int X : values())
    for (int Y : values())
      ASSERT_EQ(!(S & point(X, Y)).isEmpty(), Has(X, Y))
          << to_string(S) << " at " << X << ", " << Y;
}

/// Nothing where \p F is undefined.
std::optional<int64_t> valueAt(const Aff &F, int X, int Y) {
  Set Where = point(X, Y) & F.domain();
  return Where.isEmpty() ? std::nullopt : Where.constantMinimum(F);
}

class IslTest : public testing::Test {
protected:
  void TearDown() override { EXPECT_FALSE(IslContext::hasFailed()); }

private:
  IslContext Isl{Ample};
};

TEST_F(IslTest, BooleanOperations) {
  for (const Shape &A : shapes()) {
    expectPoints(A.Points, A.Has);
    expectPoints(~A.Points, std::not_fn(A.Has));
    for (const Shape &B : shapes()) {
      expectPoints(A.Points & B.Points,
                   [&](int X, int Y) { return A.Has(X, Y) && B.Has(X, Y); });
      expectPoints((A.Points | B.Points).coalesce(),
                   [&](int X, int Y) { return A.Has(X, Y) || B.Has(X, Y); });
      expectPoints(A.Points - B.Points,
                   [&](int X, int Y) { return A.Has(X, Y) && !B.Has(X, Y); });
      expectPoints(A.Points.gist(B.Points) & B.Points,
                   [&](int X, int Y) { return A.Has(X, Y) && B.Has(X, Y); });
    }
  }
}

TEST_F(IslTest, Inclusion) {
  for (const Shape &A : shapes())
    for (const Shape &B : shapes()) {
      bool IsSubset = true, IsEqual = true;
      for (int X : values())
        for (int Y : values()) {
          IsSubset &= !A.Has(X, Y) || B.Has(X, Y);
          IsEqual &= A.Has(X, Y) == B.Has(X, Y);
        }
      EXPECT_EQ((A.Points & box()).isSubsetOf(B.Points), IsSubset);
      EXPECT_EQ((A.Points & box()).isEqualTo(B.Points & box()), IsEqual);
    }
}

TEST_F(IslTest, ProjectionAndRenaming) {
  for (const Shape &A : shapes()) {
    expectPoints((A.Points & box()).projectOut(isCounter), [&](int, int Y) {
      return any_of(values(), [&](int X) { return A.Has(X, Y); });
    });
    expectPoints(A.Points.toCopy(1).rename(N, I).rename(I.copy(1), N),
                 [&](int X, int Y) { return A.Has(Y, X); });
  }
}

TEST_F(IslTest, HullIsConvexSuperset) {
  for (const Shape &A : shapes()) {
    Set Hull = A.Points.hull();
    EXPECT_TRUE(A.Points.isSubsetOf(Hull));
    EXPECT_LE(Hull.numDisjuncts(), 1u);
  }
}

TEST_F(IslTest, ConstraintsDescribeConvexSets) {
  auto Constraints = ((I >= -1) & equals(I + 1, N)).constraints();
  ASSERT_TRUE(Constraints);
  Set Rebuilt = Set::universe();
  for (const Linear &L : *Constraints)
    Rebuilt &= Aff(L) >= 0;
  expectPoints(Rebuilt, [](int X, int Y) { return X >= -1 && X + 1 == Y; });
  EXPECT_FALSE(((I < 0) | (I > 1)).constraints());
  EXPECT_FALSE(equals(Aff(I).mod(2), 0).constraints());
}

TEST_F(IslTest, FunctionValues) {
  for (const Mapping &M : mappings())
    for (int X : values())
      for (int Y : values()) {
        EXPECT_EQ(valueAt(M.F, X, Y), M.At(X, Y)) << to_string(M.F);
        EXPECT_GE(M.F.magnitude(Radius), std::abs(M.At(X, Y)));
        unsigned NumApplying = 0;
        for (const auto &[Where, Piece] : M.F.pieces())
          if (point(X, Y).isSubsetOf(Where)) {
            ++NumApplying;
            EXPECT_EQ(valueAt(Piece, X, Y), M.At(X, Y));
          }
        EXPECT_EQ(NumApplying, 1u);
      }
}

TEST_F(IslTest, Extremes) {
  for (const Shape &A : shapes())
    for (const Mapping &M : mappings()) {
      Set Bounded = A.Points & box();
      Aff Min = Bounded.minimum(M.F, isCounter),
          Max = Bounded.maximum(M.F, isCounter);
      for (int Y : values()) {
        std::optional<int64_t> Least, Most;
        for (int X : values())
          if (A.Has(X, Y)) {
            Least = std::min(Least.value_or(INT64_MAX), M.At(X, Y));
            Most = std::max(Most.value_or(INT64_MIN), M.At(X, Y));
          }
        EXPECT_EQ(valueAt(Min, 0, Y), Least);
        EXPECT_EQ(valueAt(Max, 0, Y), Most);
        EXPECT_EQ(valueAt(Max.orElse(99), 0, Y), Most.value_or(99));
      }
    }
}

TEST_F(IslTest, Bounds) {
  Set Loop = (I >= 2) & (Aff(I) < N);
  EXPECT_TRUE(Loop.bounds(I));
  EXPECT_FALSE(Loop.bounds(N));
  EXPECT_EQ(Loop.constantMinimum(N), 3);
  EXPECT_FALSE(Loop.constantMaximum(I));
}

TEST_F(IslTest, SolvesEqualities) {
  auto Solution = (equals(I + N, 1) & (N > 0)).solve(I);
  ASSERT_TRUE(Solution);
  for (int Y : values())
    EXPECT_EQ(valueAt(Solution->front(), 0, Y), 1 - Y);
  EXPECT_FALSE(((I >= 0) & (Aff(I) < N)).solve(I));
}

TEST_F(IslTest, OnlyLinearFunctionsAreLinear) {
  EXPECT_EQ((Aff(I) * 3 + N - N - 2).linear(), (Linear{{{I, 3}}, -2}));
  EXPECT_FALSE(Aff(I).floorDiv(2).linear());
  EXPECT_FALSE(Aff::max(I, 0).linear());
  EXPECT_FALSE((Aff(INT64_MAX) * 4).linear());
}

// Whichever operation the budget ends in, no false claim may come out.
TEST_F(IslTest, SpentBudgetClaimsNothingFalse) {
  const Set Triangle = (I >= 0) & (Aff(I) < N) & (N <= 9),
            Even = equals(Aff(I).mod(2), 0);
  unsigned NumFailed = 0;
  for (uint64_t Budget = 1;; Budget += 1 + Budget / 50) {
    SCOPED_TRACE(Budget);
    ASSERT_LT(Budget, Ample);
    IslContext::restart(Budget);
    Set Odd = (Triangle - Even).coalesce();
    EXPECT_FALSE(Odd.isEmpty());
    EXPECT_FALSE(Triangle.isSubsetOf(Odd));
    EXPECT_FALSE(Odd.isEqualTo(Triangle));
    EXPECT_FALSE(Odd.isObviouslyUniverse());
    EXPECT_FALSE((Odd | (Aff(N) > 0)).bounds(N));
    Aff Last = Odd.maximum(I, isCounter);
    EXPECT_FALSE(Last.isObviouslyEqualTo(0));
    std::optional<int64_t> Most = Odd.constantMaximum(I);
    EXPECT_EQ(Most.value_or(7), 7);
    if (!IslContext::hasFailed()) {
      EXPECT_TRUE(Most);
      break;
    }
    ++NumFailed;
  }
  EXPECT_GT(NumFailed, 10u);
}

// The operations that isl counts would take longer and longer.
TEST_F(IslTest, HugeSetsFailWhateverTheBudget) {
  Set Polygon = Set::universe();
  int64_t Sides = 0;
  for (; Sides < 200 && !IslContext::hasFailed(); ++Sides)
    Polygon &= Aff(I) * (2 * Sides) - Sides * Sides <= N;
  EXPECT_TRUE(IslContext::hasRunOut());
  EXPECT_GT(Sides, 100);
  IslContext::restart(Ample);
  EXPECT_TRUE(((Aff(I) > 0) & (Aff(I) < 0)).isEmpty());
}

TEST_F(IslTest, EqualExpressionsAreComputedOnce) {
  auto Rows = [&](int64_t Least) {
    return ((Aff(I) >= Least) & (Aff(I) < N)).projectOut(isCounter);
  };
  Set First = Rows(3);
  EXPECT_EQ(Rows(3).get(), First.get());
  EXPECT_TRUE(Rows(4).isEqualTo(Aff(N) > 4));
  IslContext::restart(Ample);
  EXPECT_NE(Rows(3).get(), First.get());
}

TEST_F(IslTest, RestartKeepsValidObjects) {
  std::vector<Shape> Before = shapes();
  IslContext::restart(0);
  Set Lost = Before[1].Points - Before[3].Points;
  EXPECT_TRUE(IslContext::hasRunOut());
  IslContext::restart(Ample);
  for (const Shape &A : Before)
    expectPoints(A.Points, A.Has);
}

TEST_F(IslTest, MisuseIsNoSpentBudget) {
  auto Misuse = [] {
    // There is no least value.
    (Aff(I) < N).minimum(I, isCounter);
    return IslContext::hasFailed() && !IslContext::hasRunOut();
  };
#ifdef NDEBUG
  EXPECT_TRUE(Misuse());
  IslContext::restart(Ample);
#elif GTEST_HAS_DEATH_TEST
  EXPECT_DEATH(Misuse(), "isl was misused");
#endif
}

} // namespace
