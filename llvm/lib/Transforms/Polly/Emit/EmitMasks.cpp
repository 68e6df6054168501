//===- EmitMasks.cpp - Conditions on the lane -----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AssignmentEmitter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::polly;

static bool isLogical(const Formula &F) {
  return F.K == Formula::And || F.K == Formula::Or;
}

static Value *combine(IRBuilder<> &B, const Formula &F, Value *X, Value *Y) {
  return F.K == Formula::And ? B.CreateAnd(X, Y) : B.CreateOr(X, Y);
}

/// If \p F compares sides that move evenly with \p Along, gives what the left
/// exceeds the right by, and the slope of that. Else the slope is zero.
static std::pair<Formula, int64_t> asComparison(const Formula &F, Var Along) {
  constexpr int64_t MaxSlope = 1 << 10;
  if (F.K != Formula::Equal && F.K != Formula::LessOrEqual)
    return {};
  Formula Excess(Formula::Subtract, F.Operands);
  int64_t Slope = Excess.slope(Along).value_or(0);
  return {Excess, std::abs(Slope) <= MaxSlope ? Slope : 0};
}

static Value *clamp(IRBuilder<> &B, Value *X, int64_t Least, int64_t Most) {
  return B.CreateBinaryIntrinsic(
      Intrinsic::smin,
      B.CreateBinaryIntrinsic(Intrinsic::smax, X, B.getInt64(Least)),
      B.getInt64(Most));
}

Value *polly::emitBits(Emitter &E, const Formula &Condition, Var Along,
                       unsigned Count) {
  IRBuilder<> &B = E.B;
  Type *Ty = B.getIntNTy(Count);
  if (!Condition.involves(Along))
    return B.CreateSExt(E.emitCondition(Condition), Ty);
  if (isLogical(Condition)) {
    Value *First = emitBits(E, Condition.Operands[0], Along, Count);
    return combine(B, Condition, First,
                   emitBits(E, Condition.Operands[1], Along, Count));
  }
  auto [Excess, Slope] = asComparison(Condition, Along);
  if (!Slope) {
    Value *&First = E.Variables[Along];
    Value *Splat = B.CreateVectorSplat(Count, First);
    SaveAndRestore All(
        First, B.CreateAdd(Splat, B.CreateStepVector(Splat->getType())));
    return B.CreateBitCast(E.emitCondition(Condition), Ty);
  }
  // The bits k for which |Slope| * k is at most Bound.
  auto UpTo = [&, Step = std::abs(Slope)](Value *Bound) {
    Value *Length = B.CreateUDiv(
        clamp(B, B.CreateAdd(Bound, B.getInt64(Step)), 0, Step * Count),
        B.getInt64(Step));
    Value *Bits = B.CreateNot(B.CreateShl(B.getInt64(-1), Length));
    if (Count == 64)
      Bits = B.CreateSelect(B.CreateICmpEQ(Length, B.getInt64(Count)),
                            B.getInt64(-1), Bits);
    return B.CreateTrunc(Bits, Ty);
  };
  Value *Bound = E.emitInteger(Excess);
  if (Slope > 0)
    Bound = B.CreateNeg(Bound);
  Value *AtMost = UpTo(Bound),
        *AtLeast = B.CreateNot(UpTo(B.CreateSub(Bound, B.getInt64(1))));
  return Condition.K == Formula::Equal ? B.CreateAnd(AtMost, AtLeast)
         : Slope > 0                   ? AtMost
                                       : AtLeast;
}

Value *polly::spreadBits(IRBuilder<> &B, Value *Bits, bool HasPredicates) {
  unsigned Count = Bits->getType()->getIntegerBitWidth();
  if (HasPredicates)
    return B.CreateBitCast(Bits, FixedVectorType::get(B.getInt1Ty(), Count));
  // For that cast, LLVM would insert the lanes one by one.
  unsigned NumBytes = divideCeil(Count, 8);
  Value *Bytes = B.CreateBitCast(B.CreateZExt(Bits, B.getIntNTy(8 * NumBytes)),
                                 FixedVectorType::get(B.getInt8Ty(), NumBytes));
  SmallVector<int, 64> ByteOfLane;
  SmallVector<Constant *, 64> BitOfLane;
  for (unsigned Lane : seq(Count)) {
    ByteOfLane.push_back(Lane / 8);
    BitOfLane.push_back(B.getInt8(1 << Lane % 8));
  }
  return B.CreateIsNotNull(B.CreateAnd(B.CreateShuffleVector(Bytes, ByteOfLane),
                                       ConstantVector::get(BitOfLane)));
}

/// Compares linear functions of the lane in 32 bits, of which twice as many fit
/// a vector.
Value *AssignmentEmitter::laneCondition(const Formula &Condition, Position At) {
  // The masks of a front change with each step, and span several vectors.
  if (Shape.Mode && Shape.Mode->Front) {
    bind(At, 0);
    return spreadBits(
        B, emitBits(E, Condition, Var::lane(), Shape.Lanes.getFixedValue()),
        Shape.Mode->Front->HasPredicates);
  }
  if (isLogical(Condition)) {
    Value *Sides[] = {laneCondition(Condition.Operands[0], At),
                      laneCondition(Condition.Operands[1], At)};
    E.matchShapes(Sides);
    return combine(B, Condition, Sides[0], Sides[1]);
  }
  auto [Excess, Slope] = asComparison(Condition, Var::lane());
  if (!Slope) {
    bind(At);
    return E.emitCondition(Condition);
  }
  // The vectors of a row share the bound.
  constexpr int64_t Far = 1 << 30;
  bind({At.Row, 0}, 0);
  Value *Bound = clamp(B, B.CreateNeg(E.emitInteger(Excess)), -Far, Far);
  bind(At);
  Type *Narrow = widen(B.getInt32Ty());
  return B.CreateICmp(
      Condition.K == Formula::Equal ? CmpInst::ICMP_EQ : CmpInst::ICMP_SLE,
      B.CreateMul(B.CreateTrunc(E.Variables[Var::lane()], Narrow),
                  ConstantInt::getSigned(Narrow, Slope)),
      widen(B.CreateTrunc(Bound, B.getInt32Ty())));
}

/// The lanes that have an instance, in any of the positions that \p At covers.
Value *AssignmentEmitter::mask(Position At) {
  unsigned Varies = dependenciesOf(A.Mask);
  if (!(Varies & OnRow))
    At.Row = Position::Shared;
  if (!(Varies & OnLane))
    At.Vector = Position::Shared;
  if (!HasLanes ||
      (At.Row == Position::Shared && At.Vector == Position::Shared))
    return nullptr;
  if (Value *Known = Masks.lookup({At.Row, At.Vector}))
    return Known;

  Value *Result = nullptr;
  auto Include = [&](Position Other) {
    Result = Result ? B.CreateOr(Result, mask(Other)) : mask(Other);
  };
  if (At.Row == Position::Shared && (Varies & OnRow)) {
    for (unsigned Row = 0; Row < Shape.Rows; ++Row)
      Include({int(Row), At.Vector});
  } else if (At.Vector == Position::Shared && (Varies & OnLane)) {
    for (unsigned Vector = 0; Vector < Shape.Vectors; ++Vector)
      Include({At.Row, int(Vector)});
    Result = B.CreateOrReduce(Result);
  } else {
    Result = laneCondition(A.Mask, At);
  }
  return Masks[{At.Row, At.Vector}] = Result;
}
