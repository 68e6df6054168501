//===- Indices.cpp - Integers and addresses as polynomials ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Indices.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::polly;

static constexpr unsigned MaxPieces = 4, MaxDivisions = 2, MaxAlternatives = 3,
                          MaxNesting = 100;

static unsigned widthOf(const Value *V) {
  return V->getType()->getIntegerBitWidth();
}

Indices::Indices(Nest &N, const ControlFlow &Flow, Invariants &Fixed)
    : N(N), Flow(Flow), Fixed(Fixed),
      DL(N.Root->getHeader()->getModule()->getDataLayout()) {}

std::optional<Aff> Indices::toAff(const Polynomial &P) {
  if (!P.isValid())
    return std::nullopt;
  Aff Sum = 0;
  for (const auto &[M, Coefficient] : P.terms()) {
    if (M.empty())
      Sum = Sum + Coefficient;
    else if (M.size() > 1 && none_of(M, varies))
      Sum = Sum + Aff(Fixed.quotient({M, 1}, 1)) * Coefficient;
    else if (M.size() > 1 || M[0].K == Var::Pending)
      return std::nullopt;
    else if (M[0].K == Var::Piecewise)
      Sum = Sum + Piecewise[M[0].Index] * Coefficient;
    else
      Sum = Sum + Aff(M[0]) * Coefficient;
  }
  // This is what spares 64-bit computations a check at run time.
  if (Sum.magnitude(MaxCounter) > 0x1p60 || Sum.numPieces() > 4 * MaxPieces ||
      Sum.numDivisions() > MaxDivisions)
    return std::nullopt;
  return Sum;
}

std::optional<Polynomial> Indices::fromAff(const Aff &F) {
  if (std::optional<Linear> L = F.linear())
    return Polynomial(*L);
  if (F.numPieces() > MaxPieces || Piecewise.size() == UINT16_MAX)
    return std::nullopt;
  Piecewise.push_back(F);
  return Var{Var::Piecewise, uint16_t(Piecewise.size() - 1)};
}

void Indices::assume(const Polynomial &P, int64_t Min, int64_t Max,
                     const BasicBlock *In) {
  Ranges.push_back({P, Min, Max, In && Flow.loopOf(In) ? In : nullptr});
}

Polynomial Indices::assumeQuotient(const Polynomial &Dividend,
                                   const Polynomial &Divisor,
                                   const BasicBlock *In) {
  Polynomial Quotient = Fixed.quotient(Dividend, Divisor);
  assume(Quotient * Divisor - Dividend, 0, 0, In);
  return Quotient;
}

std::optional<Polynomial> Indices::residue(Value *V, const BasicBlock *At) {
  if (std::optional<Integer> Number = meaning(V, At).Number)
    return Number->Residue;
  return std::nullopt;
}

std::optional<Polynomial> Indices::signedValue(Value *V, const BasicBlock *At) {
  std::optional<Integer> Number = meaning(V, At).Number;
  if (!Number)
    return std::nullopt;
  // Whoever takes a 64-bit value checks its size, in toAff or in the guard.
  if (!Number->IsExact && widthOf(V) < 64)
    assume(Number->Residue, minIntN(widthOf(V)), maxIntN(widthOf(V)), At);
  return Number->Residue;
}

std::optional<Polynomial> Indices::unsignedValue(Value *V,
                                                 const BasicBlock *At) {
  if (auto *C = dyn_cast<ConstantInt>(V); C && widthOf(V) < 64)
    return Polynomial(C->getZExtValue());
  std::optional<Polynomial> P = residue(V, At);
  if (P)
    assume(*P, 0, widthOf(V) < 63 ? maxUIntN(widthOf(V)) : INT64_MAX, At);
  return P;
}

std::optional<Aff> Indices::signedAff(Value *V, const BasicBlock *At) {
  std::optional<Polynomial> P = signedValue(V, At);
  return P ? toAff(*P) : std::nullopt;
}

Addresses Indices::addresses(Value *Pointer, const BasicBlock *At) {
  return meaning(Pointer, At).Pointer;
}

Indices::Meaning Indices::meaning(Value *V, const BasicBlock *At) {
  if (!StepsLeft || Nesting > MaxNesting)
    return {};
  --StepsLeft;
  SaveAndRestore Deeper(Nesting, Nesting + 1);
  Attempt Try(*this);
  auto *I = dyn_cast<Instruction>(V);
  const Loop *L = I ? Flow.loopOf(I->getParent()) : nullptr;

  Meaning Result;
  if (auto *Known = Meanings.find(V); Known != Meanings.end()) {
    Result = Known->second;
  } else {
    if (L && isa<PHINode>(V) && I->getParent() == L->getHeader())
      Result = inductions(L).Values.lookup(cast<PHINode>(V));
    else if (V->getType()->isPointerTy())
      Result.Pointer = evaluatePointer(V);
    else if (V->getType()->isIntegerTy() && widthOf(V) <= 64)
      Result.Number = evaluateInteger(V);
    Meanings.insert({V, Result});
  }
  for (; L && !(At && L->contains(At)); L = Flow.parentOf(L))
    Result = leaveLoop(std::move(Result), L);

  auto IsUsable = [](const Polynomial &P) {
    return P.isValid() && P.degree(varies) <= 1;
  };
  if (Result.Number ? !IsUsable(Result.Number->Residue)
                    : Result.Pointer.empty() ||
                          !all_of(Result.Pointer, [&](const Address &A) {
                            return IsUsable(A.Offset);
                          }))
    return {};
  Try.keepIf(true);
  return Result;
}

std::optional<Indices::Integer> Indices::evaluateInteger(Value *V) {
  if (auto *C = dyn_cast<ConstantInt>(V))
    return Integer{C->getSExtValue(), true};
  auto *I = dyn_cast<Instruction>(V);
  const Expr *Invariant = Fixed.find(V);
  // A narrow value is usually meant to wrap.
  bool IsNarrow = widthOf(V) < 32 || (isa_and_nonnull<ZExtInst, SExtInst>(I) &&
                                      widthOf(I->getOperand(0)) < 32);
  if (I && !(Invariant && IsNarrow) && !Flow.isInOtherLoop(I)) {
    Attempt Try(*this);
    std::optional<Integer> Result = evaluateRing(*I);
    Try.keepIf(Result && Result->Residue.isValid());
    if (Result && Result->Residue.isValid())
      return Result;
  }
  if (Invariant)
    return Integer{Fixed.parameter(Invariant), true};
  return I->isBinaryOp() ? evaluateDivision(*I) : evaluateChoice(*I);
}

std::optional<Indices::Integer> Indices::evaluateRing(Instruction &I) {
  const BasicBlock *At = I.getParent();
  auto Operand = [&](unsigned Index) {
    return meaning(I.getOperand(Index), At).Number;
  };
  auto Exactly = [](std::optional<Polynomial> P) {
    return P ? std::optional(Integer{*P, true}) : std::nullopt;
  };
  const APInt *Shift;
  if (Value * Left, *Right;
      match(&I, m_Sub(m_PtrToInt(m_Value(Left)), m_PtrToInt(m_Value(Right)))))
    return widthOf(&I) == 64 && Flow.loopOf(At)
               ? Exactly(subtractPointers(Left, Right, At))
               : std::nullopt;
  switch (I.getOpcode()) {
  case Instruction::SExt:
  case Instruction::ZExt:
    if (widthOf(I.getOperand(0)) == 1)
      return std::nullopt;
    return Exactly(isa<SExtInst>(I) || I.hasNonNeg()
                       ? signedValue(I.getOperand(0), At)
                       : unsignedValue(I.getOperand(0), At));
  case Instruction::AShr:
    // InstCombine's form of the sign extension of a low half.
    if (Value * Whole;
        widthOf(&I) == 64 &&
        match(&I, m_AShr(m_Shl(m_Value(Whole), m_SpecificInt(32)),
                         m_SpecificInt(32))) &&
        !Flow.isInOtherLoop(cast<Instruction>(I.getOperand(0))))
      if (std::optional<Polynomial> P = residue(Whole, At)) {
        assume(*P, INT32_MIN, INT32_MAX, At);
        return Integer{*P, true};
      }
    return std::nullopt;
  case Instruction::Trunc:
    if (std::optional<Integer> A = Operand(0); A && widthOf(&I) > 1)
      return Integer{A->Residue, false};
    return std::nullopt;
  case Instruction::Xor:
    if (match(I.getOperand(1), m_AllOnes()))
      if (std::optional<Integer> A = Operand(0))
        return Integer{A->Residue * -1 - 1, A->IsExact};
    // InstCombine's form of Mask - x, for an x within the mask.
    if (const APInt * Mask; match(I.getOperand(1), m_LowBitMask(Mask)) &&
                            Mask->isIntN(31) && !Mask->isAllOnes())
      if (std::optional<Integer> A = Operand(0))
        if (std::optional<Aff> F = toAff(A->Residue);
            computeKnownBits(I.getOperand(0), DL).getMaxValue().ule(*Mask) ||
            (F && ((*F < 0) | (*F > Mask->getSExtValue())).isEmpty()))
          return Integer{Polynomial(Mask->getSExtValue()) - A->Residue,
                         A->IsExact};
    return std::nullopt;
  case Instruction::Shl:
    if (match(I.getOperand(1), m_APInt(Shift)) && Shift->ult(60))
      if (std::optional<Integer> A = Operand(0))
        return Integer{A->Residue * (int64_t(1) << Shift->getZExtValue()),
                       A->IsExact && I.hasNoSignedWrap()};
    if (const Expr *Amount = Fixed.find(I.getOperand(1));
        Amount && !isa<Constant>(I.getOperand(1)))
      if (std::optional<Integer> A = Operand(0)) {
        const Expr *Power = Fixed.operation(
            Instruction::Shl, I.getType(),
            {Fixed.liveIn(ConstantInt::get(I.getType(), 1)), Amount});
        return Integer{A->Residue * Fixed.parameter(Power), A->Residue == 1};
      }
    return std::nullopt;
  case Instruction::Or:
    if (!cast<PossiblyDisjointInst>(I).isDisjoint())
      return std::nullopt;
    break;
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
    break;
  default:
    return std::nullopt;
  }

  std::optional<Integer> A = Operand(0), B = A ? Operand(1) : std::nullopt;
  if (!B)
    return std::nullopt;
  bool IsExact = A->IsExact && B->IsExact &&
                 (I.getOpcode() == Instruction::Or || I.hasNoSignedWrap());
  if (I.getOpcode() == Instruction::Mul)
    return Integer{A->Residue * B->Residue, IsExact};
  if (I.getOpcode() == Instruction::Sub)
    return Integer{A->Residue - B->Residue, IsExact};
  return Integer{A->Residue + B->Residue, IsExact};
}

/// The remainder in a periodic subscript, such as (i + n - 1) % n.
std::optional<Indices::Integer> Indices::evaluateWrapAround(Instruction &I) {
  const BasicBlock *At = I.getParent();
  const Reach *Here = Flow.reach(At);
  std::optional<Polynomial> P = signedValue(I.getOperand(0), At),
                            Length = signedValue(I.getOperand(1), At);
  if (!Here || !P || !Length || Length->involves(varies) || Length->isZero())
    return std::nullopt;
  std::optional<Aff> Dividend = toAff(*P), Period = toAff(*Length);
  if (!Dividend || !Period || Dividend->numPieces() > 1)
    return std::nullopt;

  // Who adds the period expects to stay within one period of the array.
  constexpr int64_t LongPeriod = 64;
  Set Usual = Here->Domain & (*Period >= LongPeriod);
  const auto &[Lead, Factor] = Length->leadingTerm();
  int64_t Periods = 1;
  for (; Periods < 3; ++Periods)
    if (Usual.isSubsetOf(*Dividend < *Period * Periods))
      break;
  if (P->coefficient(Lead) != Factor &&
      !Usual.isSubsetOf((*Dividend >= 0) & (*Dividend < *Period * Periods)))
    return std::nullopt;
  assume(*P, 0, INT64_MAX, At);
  assume(*Length * Periods - *P, 1, INT64_MAX, At);
  Aff Remainder = *Dividend;
  for (int64_t Passed = 1; Passed < Periods; ++Passed)
    Remainder = Aff::select(*Dividend >= *Period * Passed,
                            *Dividend - *Period * Passed, Remainder);
  P = fromAff(Remainder);
  return P ? std::optional(Integer{*P, true}) : std::nullopt;
}

std::optional<Indices::Integer> Indices::evaluateDivision(Instruction &I) {
  if (is_contained({Instruction::SRem, Instruction::URem}, I.getOpcode()) &&
      !isa<Constant>(I.getOperand(1)))
    return evaluateWrapAround(I);
  const APInt *C;
  if (!match(I.getOperand(1), m_APInt(C)) || !C->isStrictlyPositive() ||
      C->getActiveBits() > 32)
    return std::nullopt;
  int64_t Divisor = C->getZExtValue();
  unsigned Opcode = I.getOpcode();
  if (I.isShift() && Divisor <= 32)
    Divisor = int64_t(1) << Divisor;
  else if (Opcode == Instruction::And && C->isMask())
    ++Divisor;
  else if (!I.isIntDivRem())
    return std::nullopt;

  Value *Operand = I.getOperand(0);
  const BasicBlock *At = I.getParent();
  std::optional<Polynomial> P;
  // InstCombine's form of the zero extension of a low half.
  if (Opcode == Instruction::And && Divisor >> 32) {
    if ((P = residue(Operand, At)))
      assume(*P, 0, Divisor - 1, At);
    return P ? std::optional(Integer{*P, true}) : std::nullopt;
  }

  bool RoundsToZero =
      Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  if (Opcode == Instruction::And)
    P = residue(Operand, At);
  else if (RoundsToZero || Opcode == Instruction::AShr)
    P = signedValue(Operand, At);
  else if (Divisor > 1)
    P = unsignedValue(Operand, At);
  // The number of elements between two pointers.
  if (P && isa<PossiblyExactOperator>(I) && I.isExact() && toAff(*P)) {
    if (std::optional<Polynomial> Quotient = P->divideExactly(Divisor))
      return Integer{*Quotient, true};
    if (!P->involves(varies))
      return Integer{Fixed.quotient(*P, Divisor), true};
  }
  std::optional<Aff> Dividend = P ? toAff(*P) : std::nullopt;
  // On nested divisions and large factors, as in a hash, single steps of isl
  // take so long that the budget is no protection.
  constexpr double MaxFactors = 32;
  if (!Dividend || Opcode == Instruction::Shl || Dividend->numDivisions() ||
      Dividend->magnitude(1) - Dividend->magnitude(0) > MaxFactors)
    return std::nullopt;

  Aff Quotient = Dividend->floorDiv(Divisor);
  const Reach *Here = Flow.reach(At);
  if (RoundsToZero && !(Here && Here->Domain.isSubsetOf(*Dividend >= 0)))
    Quotient =
        Aff::select(*Dividend >= 0, Quotient, -(-*Dividend).floorDiv(Divisor));
  bool IsRemainder = Opcode == Instruction::And ||
                     Opcode == Instruction::SRem || Opcode == Instruction::URem;
  P = fromAff(IsRemainder ? *Dividend - Quotient * Divisor : Quotient);
  return P ? std::optional(Integer{*P, true}) : std::nullopt;
}

SmallVector<std::pair<Set, Value *>, 2> Indices::choices(Instruction &I) {
  BasicBlock *At = I.getParent();
  SmallVector<std::pair<Set, Value *>, 2> Result;
  if (auto *Select = dyn_cast<SelectInst>(&I)) {
    if (Select->getCondition() == Passed.first)
      return {{Set::universe(), Select->getOperand(Passed.second ? 1 : 2)}};
    Condition Test = condition(Select->getCondition(), At);
    if (Test.IsExact)
      Result = {{Test.MayHold, Select->getTrueValue()},
                {Test.MayFail, Select->getFalseValue()}};
    erase_if(Result, [](auto &Choice) { return Choice.first.isEmpty(); });
  } else if (auto *Phi = dyn_cast<PHINode>(&I)) {
    if (Value *Only = Phi->hasConstantValue())
      return {{Set::universe(), Only}};
    for (Use &Incoming : Phi->incoming_values()) {
      const Reach *Edge = Flow.reach(Phi->getIncomingBlock(Incoming), At);
      if (!Edge || Edge->DependsOnData || !Flow.reach(At))
        return {};
      Result.emplace_back(Edge->Domain.gist(Flow.reach(At)->Domain), Incoming);
    }
  }
  return Result;
}

std::optional<Polynomial> Indices::select(const Set &Condition,
                                          const Polynomial &Then,
                                          const Polynomial &Else) {
  // A choice between planes is one more subscript.
  if (Polynomial Jump = Then - Else;
      Jump.degree([](Var) { return true; }) > 1 && !Jump.involves(varies)) {
    std::optional<Polynomial> Plane = fromAff(Aff::select(Condition, 1, 0));
    return Plane ? std::optional(Else + *Plane * Jump) : std::nullopt;
  }
  // Choose apart for each stride, so that the result still shows the strides.
  std::map<Polynomial::Monomial, std::pair<Polynomial, Polynomial>> ByStride;
  for (const Polynomial *P : {&Then, &Else})
    for (const auto &[M, Coefficient] : P->terms())
      if (Polynomial::Monomial Stride = M; any_of(M, varies)) {
        erase_if(Stride, varies);
        ByStride[Stride];
      }
  for (const Polynomial *P : {&Then, &Else})
    for (const auto &[M, Coefficient] : P->terms()) {
      Polynomial::Monomial Stride, Rest;
      for (const auto &[Candidate, Unused] : ByStride)
        if (Candidate.size() > Stride.size() &&
            std::includes(M.begin(), M.end(), Candidate.begin(),
                          Candidate.end()))
          Stride = Candidate;
      std::set_difference(M.begin(), M.end(), Stride.begin(), Stride.end(),
                          std::back_inserter(Rest));
      Polynomial &Side =
          P == &Then ? ByStride[Stride].first : ByStride[Stride].second;
      Side = Side + Polynomial(Rest, Coefficient);
    }

  Polynomial Result;
  for (const auto &[Stride, Sides] : ByStride) {
    std::optional<Aff> A = toAff(Sides.first), B = toAff(Sides.second);
    std::optional<Polynomial> Chosen =
        A && B ? fromAff(Aff::select(Condition, *A, *B)) : std::nullopt;
    if (!Chosen)
      return std::nullopt;
    Result = Result + *Chosen * Polynomial(Stride, 1);
  }
  return Result;
}

std::optional<Indices::Integer> Indices::evaluateChoice(Instruction &I) {
  const BasicBlock *At = I.getParent();
  auto Exactly = [&](const Aff &F) {
    std::optional<Polynomial> P = fromAff(F);
    return P ? std::optional(Integer{*P, true}) : std::nullopt;
  };
  if (isa<ZExtInst, SExtInst>(I) && widthOf(I.getOperand(0)) == 1) {
    Condition Test = condition(I.getOperand(0), At);
    if (!Test.IsExact)
      return std::nullopt;
    return Exactly(Aff::select(Test.MayHold, isa<ZExtInst>(I) ? 1 : -1, 0));
  }

  // InstCombine's form of (i % 2) * pitch.
  if (Value * Whole, *Pitch;
      match(&I, m_Select(m_Trunc(m_Value(Whole)), m_Value(Pitch), m_Zero())) &&
      Fixed.find(Pitch)) {
    std::optional<Aff> Odd = parity(Whole, At);
    std::optional<Integer> Row = Odd ? Exactly(*Odd) : std::nullopt,
                           Step = meaning(Pitch, At).Number;
    if (Row && Step)
      return Integer{Row->Residue * Step->Residue, Step->IsExact};
  }

  if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    Intrinsic::ID ID = Call->getIntrinsicID();
    if (!isa<MinMaxIntrinsic>(I) && ID != Intrinsic::abs &&
        ID != Intrinsic::usub_sat)
      return std::nullopt;
    bool IsUnsigned = is_contained(
        {Intrinsic::umin, Intrinsic::umax, Intrinsic::usub_sat}, ID);
    auto Argument = [&](unsigned Index) -> std::optional<Aff> {
      if (!IsUnsigned)
        return signedAff(I.getOperand(Index), At);
      std::optional<Polynomial> P = residue(I.getOperand(Index), At);
      if (!P)
        return std::nullopt;
      assume(*P, 0, maxIntN(widthOf(&I)), At);
      return toAff(*P);
    };
    std::optional<Aff> A = Argument(0);
    if (A && ID == Intrinsic::abs) {
      std::optional<Integer> Result = Exactly(Aff::max(*A, -*A));
      if (Result) // The least integer is its own absolute value.
        Result->IsExact = match(I.getOperand(1), m_One());
      return Result;
    }
    std::optional<Aff> B = A ? Argument(1) : std::nullopt;
    if (!B)
      return std::nullopt;
    if (ID == Intrinsic::usub_sat)
      return Exactly(Aff::max(*A - *B, 0));
    return Exactly(ID == Intrinsic::smin || ID == Intrinsic::umin
                       ? Aff::min(*A, *B)
                       : Aff::max(*A, *B));
  }

  std::optional<Integer> Result;
  for (const auto &[Where, Choice] : choices(I)) {
    std::optional<Integer> Next = meaning(Choice, At).Number;
    if (Next && Result) {
      std::optional<Polynomial> P =
          select(Where, Next->Residue, Result->Residue);
      if (!P)
        return std::nullopt;
      Next = Integer{*P, Next->IsExact && Result->IsExact};
    }
    if (!(Result = Next))
      break;
  }
  return Result;
}

Addresses Indices::evaluateOffset(GEPOperator &GEP, const BasicBlock *At) {
  Addresses Result = addresses(GEP.getPointerOperand(), At);
  Polynomial Offset;
  for (auto It = gep_type_begin(GEP), E = gep_type_end(GEP);
       It != E && !Result.empty(); ++It) {
    if (StructType *Struct = It.getStructTypeOrNull()) {
      Offset =
          Offset + int64_t(DL.getStructLayout(Struct)->getElementOffset(
                       cast<ConstantInt>(It.getOperand())->getZExtValue()));
      continue;
    }
    TypeSize Stride = It.getSequentialElementStride(DL);
    std::optional<Polynomial> Index = signedValue(It.getOperand(), At);
    if (!Index || Stride.isScalable())
      return {};
    Offset = Offset + *Index * int64_t(Stride.getFixedValue());
  }
  for (Address &A : Result)
    A.Offset = A.Offset + Offset;
  return Result;
}

/// Whether other counters choose the rows, as in A[i][j] and A[j][i].
static bool areTransposed(const Polynomial &A, const Polynomial &B) {
  auto RowsOf = [](const Polynomial &Offset) {
    SmallVector<Var, 2> Result;
    for (const auto &[Counter, Step] : Offset.collect(isCounter).first)
      if (!Step.constant())
        Result.push_back(Counter);
    return Result;
  };
  SmallVector<Var, 2> X = RowsOf(A), Y = RowsOf(B);
  return !X.empty() && X.size() == Y.size() && X != Y;
}

Addresses Indices::evaluatePointer(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  const BasicBlock *At = I ? I->getParent() : nullptr;
  if (auto *GEP = dyn_cast<GEPOperator>(V);
      GEP && !(I && Flow.isInOtherLoop(I))) {
    Attempt Try(*this);
    Addresses Result = evaluateOffset(*GEP, At);
    Try.keepIf(!Result.empty());
    if (!Result.empty())
      return Result;
  }
  if (const Expr *Invariant = Fixed.find(V)) {
    Fixed.use(Invariant);
    return {Address{Set::universe(), Invariant, {}, nullptr, {}}};
  }
  if (auto *Load = dyn_cast<LoadInst>(I)) {
    if (Addresses Turns = findSwap(Load); !Turns.empty())
      return Turns;
    Addresses Table = addresses(Load->getPointerOperand(), At);
    if (Table.size() == 1 && Table[0].RowLoad)
      return placeInGrid(Table[0]);
    if (Table.empty() || any_of(Table, [](auto &A) { return A.RowLoad; }))
      return {};
    for (Address &A : Table) {
      A.RowLoad = Load;
      A.RowOffset = std::exchange(A.Offset, 0);
    }
    return Table;
  }

  Addresses Result;
  for (const auto &[Where, Choice] : choices(*I)) {
    Addresses Next = addresses(Choice, At);
    if (Next.empty())
      return {};
    for (Address &A : Next) {
      A.Where &= Where;
      auto *Same = find_if(Result, [&](const Address &O) {
        return O.Base == A.Base && O.RowLoad == A.RowLoad &&
               !areTransposed(O.Offset, A.Offset);
      });
      if (Same == Result.end()) {
        Result.push_back(A);
        continue;
      }
      std::optional<Polynomial> Offset =
          select(A.Where, A.Offset, Same->Offset);
      if (!Offset)
        return {};
      Same->Offset = *Offset;
      Same->Where = (Same->Where | A.Where).coalesce();
    }
  }
  return Result.size() <= MaxAlternatives ? Result : Addresses();
}
