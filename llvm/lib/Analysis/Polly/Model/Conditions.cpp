//===- Conditions.cpp - Conditions as sets --------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Indices.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::polly;

static constexpr unsigned MaxDisjuncts = 6;
static constexpr int64_t Far = int64_t(1) << 62;

std::optional<Polynomial> Indices::subtractAddresses(const Address &A,
                                                     const Address &B,
                                                     const BasicBlock *At) {
  Polynomial Result = A.Offset - B.Offset;
  if (A.Base == B.Base && A.RowLoad == B.RowLoad)
    return Result;
  // The two ends of a container, or of a row.
  const Expr *Bytes = nullptr;
  if (!A.RowLoad && !B.RowLoad)
    Bytes = Fixed.distance(A.Base, B.Base);
  else if (A.RowLoad && B.RowLoad && A.Base == B.Base)
    if (std::optional<int64_t> Gap = (B.RowOffset - A.RowOffset).constant()) {
      if (!*Gap)
        return std::nullopt;
      Bytes = *Gap > 0 ? Fixed.rowLength(A.RowLoad, B.RowLoad)
                       : Fixed.rowLength(B.RowLoad, A.RowLoad);
      if (Bytes && *Gap < 0)
        return Result + inSteps(Bytes, Result.content(), At);
    }
  if (!Bytes)
    return std::nullopt;
  return Result - inSteps(Bytes, Result.content(), At);
}

/// \p Bytes, assumed to be a whole number of steps if there is a \p Step.
Polynomial Indices::inSteps(const Expr *Bytes, int64_t Step,
                            const BasicBlock *At) {
  Polynomial Total = Fixed.parameter(Bytes);
  return Step > 1 ? assumeQuotient(Total, Step, At) * Step : Total;
}

std::optional<Polynomial> Indices::subtractPointers(Value *Left, Value *Right,
                                                    const BasicBlock *At) {
  Addresses A = addresses(Left, At), B = addresses(Right, At);
  if (A.size() != B.size() || DL.getPointerSizeInBits() != 64)
    return std::nullopt;
  // Unrelated pointers may lie further apart than a parameter can say.
  if (A.size() == 1 && A[0].Base != B[0].Base && A[0].Offset == B[0].Offset)
    return std::nullopt;
  std::optional<Polynomial> Result;
  for (auto [X, Y] : zip(A, B)) {
    std::optional<Polynomial> Own = subtractAddresses(X, Y, At);
    if (!Own || (A.size() > 1 && !X.Where.isEqualTo(Y.Where)))
      return std::nullopt;
    // Buffers that are swapped have one size.
    if (Result && !(*Own == *Result))
      assume(*Own - *Result, 0, 0, At);
    Result = Result.value_or(*Own);
  }
  return Result;
}

/// The left operand less the right one, both read as signed.
std::optional<Polynomial> Indices::subtractOperands(ICmpInst &Compare) {
  Value *Left = Compare.getOperand(0), *Right = Compare.getOperand(1);
  const BasicBlock *At = Compare.getParent();
  if (Left->getType()->isIntegerTy()) {
    std::optional<Polynomial> A = signedValue(Left, At);
    std::optional<Polynomial> B = A ? signedValue(Right, At) : std::nullopt;
    return B ? std::optional(*A - *B) : std::nullopt;
  }

  // Only offsets that stay within an object compare as their addresses do.
  auto MayWrap = [](Value *Pointer) {
    auto *GEP = dyn_cast<GEPOperator>(Pointer);
    return GEP && !GEP->isInBounds();
  };
  if (Compare.isSigned() ||
      (!Compare.isEquality() && (MayWrap(Left) || MayWrap(Right))))
    return std::nullopt;
  std::optional<Polynomial> Result = subtractPointers(Left, Right, At);
  return Result && !Result->isZero() ? Result->divideExactly(Result->content())
                                     : Result;
}

static bool isExitTest(const ICmpInst &Compare, const Loop *L) {
  return L &&
         is_contained(getExiting(*L)->getTerminator()->operands(), &Compare);
}

/// In the exit test of `for (i = a; i < b; i += step)`, replaces
/// a + step * count - b by count - ceil((b - a) / step).
std::optional<Polynomial> Indices::countSteps(const Polynomial &Difference,
                                              ICmpInst &Compare) {
  const Loop *L = Flow.loopOf(Compare.getParent());
  if (!isExitTest(Compare, L))
    return std::nullopt;
  auto [Factors, Rest] = Difference.collect(varies);
  if (Factors.size() != 1 || Factors.begin()->first != Flow.counter(L))
    return std::nullopt;
  int64_t Sign = Factors.begin()->second.leadingTerm().second > 0 ? 1 : -1;
  Polynomial Step = Factors.begin()->second * Sign, Distance = Rest * -Sign;
  ICmpInst::Predicate Test =
      Sign > 0 ? Compare.getPredicate() : Compare.getSwappedPredicate();
  bool RoundsUp = ICmpInst::isLT(Test) || ICmpInst::isGE(Test);
  Polynomial Count =
      Fixed.quotient(RoundsUp ? Distance + Step - 1 : Distance, Step);
  if (Compare.isEquality())
    assume(Count * Step - Distance, 0, 0, Compare.getParent());
  for (Value *Side : Compare.operands())
    if (Side->getType()->isIntegerTy())
      assume(*signedValue(Side, Compare.getParent()),
             Compare.isUnsigned() ? 0 : INT64_MIN, INT64_MAX,
             Compare.getParent());
  return (Polynomial(Flow.counter(L)) - Count) * Sign;
}

static bool hasParametricStep(const Polynomial &P) {
  return any_of(make_first_range(P.terms()), [](const Polynomial::Monomial &M) {
    return M.size() > 1 && any_of(M, Indices::varies);
  });
}

/// A polynomial that compares with zero as the left operand does with the
/// right.
std::optional<Polynomial> Indices::difference(ICmpInst &Compare) {
  std::optional<Polynomial> P = subtractOperands(Compare);
  return P && hasParametricStep(*P) ? countSteps(*P, Compare) : P;
}

std::optional<Set> Indices::compare(ICmpInst &Compare) {
  const BasicBlock *At = Compare.getParent();
  Value *Left = Compare.getOperand(0), *Right = Compare.getOperand(1), *A, *B;
  ICmpInst::Predicate Predicate = Compare.getPredicate();

  // InstCombine tests two signs at once.
  bool JoinsTwo = match(Left, m_Or(m_Value(A), m_Value(B))) &&
                  !Flow.isInOtherLoop(cast<Instruction>(Left));
  if (JoinsTwo &&
      ((Predicate == ICmpInst::ICMP_SLT && match(Right, m_Zero())) ||
       (Predicate == ICmpInst::ICMP_SGT && match(Right, m_AllOnes())))) {
    std::optional<Aff> X = signedAff(A, At), Y = signedAff(B, At);
    if (!X || !Y)
      return std::nullopt;
    Set Neither = (*X >= 0) & (*Y >= 0);
    return Predicate == ICmpInst::ICMP_SGT ? Neither : ~Neither;
  }

  // And two offsets, as where a cell is not its own neighbour.
  if (JoinsTwo && Compare.isEquality() && match(Right, m_Zero())) {
    Attempt Try(*this);
    std::optional<Aff> X = signedAff(A, At), Y = signedAff(B, At);
    if (X && Y && X->involves(isCounter) && Y->involves(isCounter)) {
      Try.keepIf(true);
      Set Both = equals(*X, 0) & equals(*Y, 0);
      return Predicate == ICmpInst::ICMP_EQ ? Both : ~Both;
    }
  }

  std::optional<Polynomial> P = difference(Compare);
  std::optional<Aff> D = P ? toAff(*P) : std::nullopt;
  if (!D)
    return std::nullopt;
  // A size is not the mark for "all the rest", as in span::subspan.
  if (Compare.isEquality() && match(Right, m_AllOnes()) &&
      Right->getType()->isIntegerTy(64) && !D->involves(isCounter) &&
      Compare.hasOneUse() && isa<SelectInst>(Compare.user_back())) {
    assume(*P, 1, INT64_MAX, At);
    return Predicate == ICmpInst::ICMP_EQ ? Set::empty() : Set::universe();
  }
  if (Compare.isEquality())
    return Predicate == ICmpInst::ICMP_EQ ? equals(*D, 0) : ~equals(*D, 0);
  Set Signed = ICmpInst::isLT(Predicate)   ? *D < 0
               : ICmpInst::isLE(Predicate) ? *D <= 0
               : ICmpInst::isGT(Predicate) ? *D > 0
                                           : *D >= 0;
  if (Left->getType()->isPointerTy() ||
      hasParametricStep(*subtractOperands(Compare)))
    return Signed;
  // A small difference does not show that the operands are small.
  std::optional<Aff> Sides[] = {signedAff(Left, At), signedAff(Right, At)};
  if (!Sides[0] || !Sides[1]) {
    // As in `for (p = i * n; p < (i + 1) * n; p++)`.
    if (!isExitTest(Compare, Flow.loopOf(At)))
      return std::nullopt;
    for (Value *Side : {Left, Right})
      assume(*signedValue(Side, At), Compare.isSigned() ? -Far : 0, Far, At);
    return Signed;
  }
  if (Compare.isSigned())
    return Signed;

  // The unsigned order is the signed one, reversed where the signs differ. A
  // side that varies may be meant to go below zero, as in a range test, unless
  // it is a counter that rises from a fixed start.
  auto RisesFromInvariant = [&](const Aff &Side) {
    const Loop *L = Flow.loopOf(At);
    std::optional<Linear> Sum = Side.linear();
    return isExitTest(Compare, L) && Sum && (*Sum)[Flow.counter(L)] > 0 &&
           !Polynomial(*Sum)
                .substitute(Flow.counter(L), inductions(L).First)
                .involves(varies);
  };
  Set IsNegative[2];
  for (unsigned I : {0, 1}) {
    IsNegative[I] = *Sides[I] < 0;
    if ((Sides[I]->involves(isCounter) && !RisesFromInvariant(*Sides[I])) ||
        isa<Constant>(Compare.getOperand(I)))
      continue;
    assume(*signedValue(Compare.getOperand(I), At), 0, INT64_MAX, At);
    IsNegative[I] = Set::empty();
  }
  Set Differ =
      (IsNegative[0] - IsNegative[1]) | (IsNegative[1] - IsNegative[0]);
  return ((Signed - Differ) | (Differ - Signed)).coalesce();
}

std::optional<Aff> Indices::parity(Value *V, const BasicBlock *At) {
  std::optional<Polynomial> P = residue(V, At);
  std::optional<Aff> F = P ? toAff(*P) : std::nullopt;
  return F && !F->numDivisions() ? std::optional(F->mod(2)) : std::nullopt;
}

Indices::Condition Indices::condition(Value *V, const BasicBlock *At) {
  Condition Unknown{Set::universe(), Set::universe(), false};
  auto Exactly = [&](const Set &Holds) {
    Condition Result{Holds.coalesce(), (~Holds).coalesce(), true};
    return Result.MayHold.numDisjuncts() > MaxDisjuncts ? Unknown : Result;
  };
  if (auto *C = dyn_cast<ConstantInt>(V))
    return Exactly(C->isOne() ? Set::universe() : Set::empty());
  auto *I = dyn_cast<Instruction>(V);
  const Loop *L = I ? Flow.loopOf(I->getParent()) : nullptr;
  if (!StepsLeft || (L && !L->contains(At)))
    return Unknown;
  --StepsLeft;

  Value *A, *B;
  if (L && match(V, m_Not(m_Value(A)))) {
    Condition Inner = condition(A, At);
    return {Inner.MayFail, Inner.MayHold, Inner.IsExact};
  }
  bool IsAnd = match(V, m_LogicalAnd(m_Value(A), m_Value(B)));
  if (L && (IsAnd || match(V, m_LogicalOr(m_Value(A), m_Value(B))))) {
    Condition X = condition(A, At), Y = condition(B, At);
    Condition Result{
        (IsAnd ? X.MayHold & Y.MayHold : X.MayHold | Y.MayHold).coalesce(),
        (IsAnd ? X.MayFail | Y.MayFail : X.MayFail & Y.MayFail).coalesce(),
        X.IsExact && Y.IsExact};
    return Result.MayHold.numDisjuncts() > MaxDisjuncts ? Unknown : Result;
  }

  if (auto *Compare = dyn_cast<ICmpInst>(V);
      Compare && !Flow.isInOtherLoop(Compare)) {
    Attempt Try(*this);
    std::optional<Set> Holds = compare(*Compare);
    Try.keepIf(Holds.has_value());
    if (Holds)
      return Exactly(*Holds);
  }
  if (Value * Whole; L && match(V, m_Trunc(m_Value(Whole))) && !Fixed.find(V))
    if (std::optional<Aff> Odd = parity(Whole, At))
      return Exactly(equals(*Odd, 1));
  // True is -1 when read as signed.
  if (auto *Phi = dyn_cast<PHINode>(V); Phi && L &&
                                        Phi->getParent() == L->getHeader() &&
                                        inductions(L).Toggles.contains(Phi))
    if (std::optional<Aff> Toggle = signedAff(V, At))
      return Exactly(*Toggle < 0);
  if (const Expr *Invariant = Fixed.find(V))
    return Exactly(Aff(Fixed.parameter(Invariant)) < 0);
  return Unknown;
}

bool Indices::assumeOutcome(Value *V, bool Outcome, const BasicBlock *At) {
  auto *I = dyn_cast<Instruction>(V);
  bool IsHere = I && Flow.loopOf(I->getParent()) &&
                Flow.loopOf(I->getParent())->contains(At);
  Value *A, *B;
  if (IsHere && match(V, m_Not(m_Value(A))))
    return assumeOutcome(A, !Outcome, At);
  if (IsHere && (Outcome ? match(V, m_LogicalAnd(m_Value(A), m_Value(B)))
                         : match(V, m_LogicalOr(m_Value(A), m_Value(B)))))
    return assumeOutcome(A, Outcome, At) && assumeOutcome(B, Outcome, At);

  // As a range, a check may also be on a subscript such as i * n + j.
  if (ICmpInst::Predicate Test;
      IsHere && match(V, m_ICmp(Test, m_Value(A), m_Value(B))) &&
      ICmpInst::isRelational(Test) && A->getType()->isIntegerTy()) {
    Test = Outcome ? Test : ICmpInst::getInversePredicate(Test);
    if (ICmpInst::isLT(Test) || ICmpInst::isLE(Test))
      std::swap(A, B);
    // As in the test of a size against the greatest that a vector can have.
    constexpr auto Ample = int64_t(MaxCounter);
    if (auto *Limit = dyn_cast<ConstantInt>(A);
        Limit && Limit->getValue().sgt(Ample))
      A = ConstantInt::get(A->getType(), Ample);
    Attempt Try(*this);
    std::optional<Polynomial> High = signedValue(A, At),
                              Low = signedValue(B, At);
    if (High && Low) {
      assume(*Low, ICmpInst::isUnsigned(Test) ? 0 : -Far, Far, At);
      assume(*High - *Low, ICmpInst::isStrictPredicate(Test), Far - 1, At);
      Try.keepIf(true);
      return true;
    }
  }
  Condition Test = condition(V, At);
  std::optional<Polynomial> Fails =
      fromAff(Aff::select(Outcome ? Test.MayFail : Test.MayHold, 1, 0));
  if (Test.IsExact && Fails)
    assume(*Fails, 0, 0, At);
  return Test.IsExact && Fails;
}
