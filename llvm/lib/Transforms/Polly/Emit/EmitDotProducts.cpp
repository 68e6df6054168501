//===- EmitDotProducts.cpp - Narrow sums, a group of terms at once --------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AssignmentEmitter.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::polly;

/// Adds the products of \p X and \p Y, whose lanes each hold a group of terms.
static Value *addProducts(IRBuilder<> &B, const DotInstruction &Dot, Value *Sum,
                          Value *X, Value *Y) {
  auto *Sums = cast<FixedVectorType>(Sum->getType());
  Type *Terms = Intrinsic::isOverloaded(Dot.ID) || !Dot.Accumulates
                    ? FixedVectorType::get(B.getIntNTy(Dot.Bits),
                                           Sums->getNumElements() * Dot.terms())
                    : Sums;
  X = B.CreateBitCast(X, Terms);
  Y = B.CreateBitCast(Y, Terms);
  return Dot.Accumulates
             ? B.CreateIntrinsic(Sums, Dot.ID, {Sum, X, Y})
             : B.CreateAdd(Sum, B.CreateIntrinsic(Sums, Dot.ID, {X, Y}));
}

/// The bits of the terms from \p From to \p To within \p Group.
static Value *maskOfTerms(IRBuilder<> &B, const DotInstruction &Dot,
                          Value *Group, Value *From, Value *To) {
  Value *Start = B.CreateMul(Group, B.getInt64(Dot.terms()));
  auto Below = [&](Value *Term) {
    Value *Count = B.CreateBinaryIntrinsic(
        Intrinsic::smin, B.getInt64(Dot.terms()),
        B.CreateBinaryIntrinsic(Intrinsic::smax, B.CreateSub(Term, Start),
                                B.getInt64(0)));
    return B.CreateSub(
        B.CreateShl(B.getInt64(1), B.CreateMul(Count, B.getInt64(Dot.Bits))),
        B.getInt64(1));
  };
  return B.CreateTrunc(B.CreateAnd(Below(B.CreateAdd(To, B.getInt64(1))),
                                   B.CreateNot(Below(From))),
                       B.getInt32Ty());
}

void AssignmentEmitter::runDotProducts(const AstNode &Loop,
                                       const DotLoop &Form) {
  const NarrowSum &Sum = Form.Sum;
  const DotInstruction &Dot = Sum.Dot;
  Type *Sums = widen(B.getInt32Ty());
  unsigned Lanes = Shape.Lanes.getFixedValue();
  unsigned OfLanes = (dependencies(Sum.Factors[1].Narrow) & OnLane) != 0,
           OfRows = !OfLanes;
  const Cell &LanePack = A.Reads.at(Sum.Factors[OfLanes].Narrow),
             &RowPack = A.Reads.at(Sum.Factors[OfRows].Narrow);
  auto HasOffset = [&](unsigned Which) {
    return Sum.Factors[Which].Offset || Form.Bias[Which];
  };
  auto NewSums = [&](unsigned Count) {
    SmallVector<AllocaInst *, 16> Result;
    while (Result.size() < Count)
      B.CreateStore(Constant::getNullValue(Sums),
                    Result.emplace_back(E.newLocal(Sums, "dot")));
    return Result;
  };
  auto Signed = [&](Value *V) { return Sum.Subtracts ? B.CreateNeg(V) : V; };

  ArrayRef<AllocaInst *> Held = registersOf(E, A.Target.BufferIndex, Shape);
  SmallVector<AllocaInst *, 16> Products = NewSums(Held.size());
  for (auto [From, To] : zip(Held, Products))
    B.CreateStore(Signed(B.CreateLoad(Sums, From)), To);
  // The offset of one factor multiplies the plain sum of the other. The sums of
  // the rows lie in lanes too.
  SmallVector<AllocaInst *, 16> LaneSums = NewSums(
                                    HasOffset(OfRows) ? Shape.Vectors : 0),
                                RowSums =
                                    NewSums(HasOffset(OfLanes)
                                                ? divideCeil(Shape.Rows, Lanes)
                                                : 0);

  auto AddGroup = [&](Value *Group, Value *Present) {
    E.Variables[Loop.Bound] = B.CreateMul(Group, B.getInt64(Dot.terms()));
    Value *Pointers[2];
    for (auto [Pointer, Pack] : zip(Pointers, std::array{&RowPack, &LanePack}))
      Pointer = address(*Pack, {0, 0}, 0).Pointer;
    auto Load = [&](Type *Ty, bool AlongLanes, unsigned Position) {
      return annotate(B.CreateAlignedLoad(
                          Ty,
                          B.CreateConstGEP1_32(B.getInt32Ty(),
                                               Pointers[AlongLanes], Position),
                          Align(4)),
                      AlongLanes ? &LanePack : &RowPack);
    };
    auto Masked = [&](Value *Terms) {
      return Present ? B.CreateAnd(B.CreateFreeze(Terms), widen(Present))
                     : Terms;
    };
    auto Add = [&](AllocaInst *To, Value *Row, Value *Lane) {
      B.CreateStore(addProducts(B, Dot, B.CreateLoad(Sums, To),
                                OfLanes ? Row : Lane, OfLanes ? Lane : Row),
                    To);
    };
    Value *Ones =
        ConstantInt::get(Sums, APInt::getSplat(32, APInt(Dot.Bits, 1)));
    SmallVector<Value *, 4> Vectors;
    for (unsigned Vector = 0; Vector < Shape.Vectors; ++Vector)
      Vectors.push_back(Masked(Load(Sums, true, Vector * Lanes)));
    for (unsigned Row = 0; Row < Shape.Rows; ++Row) {
      Value *Terms = widen(Load(B.getInt32Ty(), false, Row));
      for (auto [Vector, Others] : enumerate(Vectors))
        Add(Products[Row * Shape.Vectors + Vector], Terms, Others);
    }
    for (auto [To, Terms] : zip(LaneSums, Vectors))
      Add(To, Ones, Terms);
    for (auto [Piece, To] : enumerate(RowSums)) {
      unsigned Count = std::min<unsigned>(Lanes, Shape.Rows - Piece * Lanes);
      Value *Terms = B.CreateShuffleVector(
          Load(FixedVectorType::get(B.getInt32Ty(), Count), false,
               Piece * Lanes),
          createSequentialMask(0, Count, Lanes - Count));
      Add(To, Masked(Terms), Ones);
    }
  };

  Value *One = B.getInt64(1), *First = E.emitInteger(Loop.Arguments[0]),
        *Last = E.emitInteger(Loop.Arguments[1]);
  unsigned Shift = Log2_32(Dot.terms());
  Value *Begin =
      B.CreateAShr(B.CreateAdd(First, B.getInt64(Dot.terms() - 1)), Shift);
  Value *End = B.CreateBinaryIntrinsic(
      Intrinsic::smax, Begin, B.CreateAShr(B.CreateAdd(Last, One), Shift));
  BranchInst *Back =
      E.emitLoop(Begin, B.CreateSub(End, One),
                 [&](Value *Group) { AddGroup(Group, nullptr); });
  setBranchWeights(*Back, {255, 1}, /*IsExpected=*/false);
  // The groups on either side may have some of the terms.
  E.emitLoop(B.getInt64(0), One, [&](Value *Side) {
    Value *Group =
        B.CreateSelect(B.CreateIsNull(Side), B.CreateSub(Begin, One), End);
    Value *Present = maskOfTerms(B, Dot, Group, First, Last);
    E.emitIf(B.CreateIsNotNull(Present), [&] { AddGroup(Group, Present); });
  });

  // The sum of (x + p) * (y + q) is that of x * y, plus p times the sum of
  // y + q, plus q times the sum of x.
  Value *Count = B.CreateTrunc(
      B.CreateBinaryIntrinsic(Intrinsic::smax, B.getInt64(0),
                              B.CreateAdd(B.CreateSub(Last, First), One)),
      B.getInt32Ty());
  E.Variables[Loop.Bound] = First;
  for (unsigned I = 0; I < Held.size(); ++I) {
    Position At{int(I / Shape.Vectors), int(I % Shape.Vectors)};
    auto OffsetOf = [&](unsigned Which) {
      const NarrowSum::Factor &F = Sum.Factors[Which];
      Value *Bias = ConstantInt::getSigned(Sums, Form.Bias[Which]);
      return F.Offset ? B.CreateBinOp(F.SubtractsOffset ? Instruction::Sub
                                                        : Instruction::Add,
                                      Bias, widen(value(F.Offset, At)))
                      : Bias;
    };
    Value *Total = B.CreateLoad(Sums, Products[I]), *P = OffsetOf(OfRows),
          *Q = OffsetOf(OfLanes);
    if (!LaneSums.empty())
      Total = B.CreateAdd(
          Total,
          B.CreateMul(P, B.CreateAdd(B.CreateLoad(Sums, LaneSums[At.Vector]),
                                     B.CreateMul(Q, widen(Count)))));
    if (!RowSums.empty())
      Total = B.CreateAdd(
          Total, B.CreateMul(Q, widen(B.CreateExtractElement(
                                    B.CreateLoad(Sums, RowSums[At.Row / Lanes]),
                                    At.Row % Lanes))));
    write(Signed(Total), mask(At), At);
  }
}
