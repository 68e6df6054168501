//===- Conditions.cpp - Conditions as sets --------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Indices.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::polly;

static constexpr unsigned MaxDisjuncts = 6;

/// The left operand less the right one, both read as signed.
std::optional<Polynomial> Indices::subtractOperands(ICmpInst &Compare) {
  Value *Left = Compare.getOperand(0), *Right = Compare.getOperand(1);
  const BasicBlock *At = Compare.getParent();
  if (Left->getType()->isIntegerTy()) {
    std::optional<Polynomial> A = signedValue(Left, At);
    std::optional<Polynomial> B = A ? signedValue(Right, At) : std::nullopt;
    return B ? std::optional(*A - *B) : std::nullopt;
  }

  Addresses A = addresses(Left, At), B = addresses(Right, At);
  if (A.size() != 1 || B.size() != 1 || A[0].RowLoad != B[0].RowLoad ||
      Compare.isSigned() || DL.getPointerSizeInBits() != 64)
    return std::nullopt;
  // Only offsets that stay within an object compare as their addresses do.
  auto MayWrap = [](Value *Pointer) {
    auto *GEP = dyn_cast<GEPOperator>(Pointer);
    return GEP && !GEP->isInBounds();
  };
  if (!Compare.isEquality() && (MayWrap(Left) || MayWrap(Right)))
    return std::nullopt;
  Polynomial Result = A[0].Offset - B[0].Offset;
  if (A[0].Base != B[0].Base) {
    // The two ends of a container: assume a whole number of steps between them.
    int64_t Step = Result.content();
    if (!Step)
      return std::nullopt;
    Type *Int64 = Type::getInt64Ty(Compare.getContext());
    const Expr *Bytes = Fixed.operation(
        Instruction::Sub, Int64,
        {Fixed.operation(Instruction::PtrToInt, Int64, B[0].Base),
         Fixed.operation(Instruction::PtrToInt, Int64, A[0].Base)});
    Polynomial Steps = Fixed.parameter(
        Fixed.operation(Instruction::SDiv, Int64,
                        {Bytes, Fixed.liveIn(ConstantInt::get(Int64, Step))}));
    assume(Steps * Step - Fixed.parameter(Bytes), 0, 0, At);
    Result = Result - Steps * Step;
  }
  return Result.isZero() ? Result : Result.divideExactly(Result.content());
}

/// In the exit test of `for (i = a; i < b; i += step)`, replaces
/// a + step * count - b by count - ceil((b - a) / step).
std::optional<Polynomial> Indices::countSteps(const Polynomial &Difference,
                                              ICmpInst &Compare) {
  const Loop *L = Flow.loopOf(Compare.getParent());
  if (!L || !is_contained(L->getExitingBlock()->getTerminator()->operands(),
                          &Compare))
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
  if (match(Left, m_Or(m_Value(A), m_Value(B))) &&
      !Flow.isInOtherLoop(cast<Instruction>(Left)) &&
      ((Predicate == ICmpInst::ICMP_SLT && match(Right, m_Zero())) ||
       (Predicate == ICmpInst::ICMP_SGT && match(Right, m_AllOnes())))) {
    std::optional<Aff> X = signedAff(A, At), Y = signedAff(B, At);
    if (!X || !Y)
      return std::nullopt;
    Set Neither = (*X >= 0) & (*Y >= 0);
    return Predicate == ICmpInst::ICMP_SGT ? Neither : ~Neither;
  }

  std::optional<Polynomial> P = difference(Compare);
  std::optional<Aff> D = P ? toAff(*P) : std::nullopt;
  if (!D)
    return std::nullopt;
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
  if (!Sides[0] || !Sides[1])
    return std::nullopt;
  if (Compare.isSigned())
    return Signed;

  // The unsigned order is the signed one, reversed where the signs differ. A
  // side that varies may be meant to go below zero, as in a range test.
  Set IsNegative[2];
  for (unsigned I : {0, 1}) {
    IsNegative[I] = *Sides[I] < 0;
    if (Sides[I]->involves(isCounter) || isa<Constant>(Compare.getOperand(I)))
      continue;
    assume(*signedValue(Compare.getOperand(I), At), 0, INT64_MAX, At);
    IsNegative[I] = Set::empty();
  }
  Set Differ =
      (IsNegative[0] - IsNegative[1]) | (IsNegative[1] - IsNegative[0]);
  return ((Signed - Differ) | (Differ - Signed)).coalesce();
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
  // True is -1 when read as signed.
  if (const Expr *Invariant = Fixed.find(V))
    return Exactly(Aff(Fixed.parameter(Invariant)) < 0);
  return Unknown;
}
