//===- EmitIdleLanes.cpp - Keeping idle lanes from raising exceptions -----===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// At the edge of a tile, rows and lanes without an instance compute too. They
/// must not divide 0 by 0, or overflow. Arithmetic passes a quiet NaN on in
/// silence, so one at the start of an expression serves all of it. Packs hold
/// theirs already, which makes this free in a product.
///
//===----------------------------------------------------------------------===//

#include "AssignmentEmitter.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

/// The operands of \p Node in which a quiet NaN gives one, and raises nothing.
/// That in the addend of a multiply-add does not cover the product.
static ArrayRef<const Expr *> silencingOperands(const Expr *Node) {
  if (!mayRaise(*Node))
    return {};
  if (is_contained<unsigned>({Instruction::FAdd, Instruction::FSub,
                              Instruction::FMul, Instruction::FDiv,
                              Instruction::FPExt, Instruction::FPTrunc},
                             Node->Opcode))
    return Node->Operands;
  const auto *Call = dyn_cast<IntrinsicInst>(Node->Source);
  if (Call &&
      is_contained({Intrinsic::fmuladd, Intrinsic::fma, Intrinsic::sqrt},
                   Call->getIntrinsicID()))
    return ArrayRef(Node->Operands).take_front(2);
  return {};
}

/// Whether a NaN in \p Packed reaches \p Node in a way that silences it.
bool AssignmentEmitter::isSilencedBy(const Expr *Node,
                                     const Expr *Packed) const {
  SmallSetVector<const Expr *, 8> Reached;
  Reached.insert(Node);
  for (unsigned Next = 0; Next < Reached.size(); ++Next)
    if (const Expr *Own = Reached[Next]; !A.Reads.contains(Own))
      Reached.set_union(Own->Opcode == Instruction::FNeg
                            ? ArrayRef(Own->Operands)
                            : silencingOperands(Own));
  return Reached.contains(Packed);
}

void AssignmentEmitter::silence(const Expr *Node, Position At,
                                MutableArrayRef<Value *> Operands) {
  Value *Live = mayRaise(*Node) || isSquareRoot(*Node) ? mask(At) : nullptr;
  if (!Live)
    return;
  ArrayRef<const Expr *> Silencing = silencingOperands(Node);
  auto IsAlike = [&](const Expr *Operand) {
    return dependencies(Operand) == dependencies(Node);
  };
  // An earlier operation in the same lanes has been silenced with a NaN.
  if (any_of(Silencing,
             [&](const Expr *Operand) {
               return IsAlike(Operand) && !A.Reads.contains(Operand) &&
                      !silencingOperands(Operand).empty();
             }) ||
      any_of(A.NaNWhereIdle, [&](auto Pair) {
        return isSilencedBy(Node, Pair.first) &&
               isSilencedBy(Node, Pair.second);
      }))
    return;

  // LLVM takes operations to raise nothing. It would undo the choice, if it
  // could see what is chosen or that the result is masked in the same way.
  if (Live->getType()->isVectorTy() && !(dependencies(Node) & OnLane))
    Live = B.CreateOrReduce(Live);
  Live = both(B.CreateIsNotNull(E.hiddenOne()), Live);
  auto Replace = [&](Value *&Operand, Value *Idle) {
    Value *Choice[] = {Live, Operand, Idle};
    E.matchShapes(Choice);
    Operand = B.CreateSelect(Choice[0], Choice[1], Choice[2]);
  };
  if (Silencing.empty()) {
    for (Value *&Operand : Operands)
      if (Type *Ty = Operand->getType()->getScalarType();
          Ty->isFloatingPointTy())
        Replace(Operand, B.CreateSIToFP(E.hiddenOne(), Ty));
    return;
  }
  Type *Ty = Silencing[0]->Ty;
  Value *Bits =
      B.getInt(APFloat::getQNaN(Ty->getFltSemantics()).bitcastToAPInt());
  Value *NaN = B.CreateBitCast(
      B.CreateMul(B.CreateZExt(E.hiddenOne(), Bits->getType()), Bits), Ty);
  Replace(Operands[(find_if(Silencing, IsAlike) - Silencing.begin()) %
                   Silencing.size()],
          NaN);
}

/// Does for a window or a cache what a load under a mask does. Its idle lanes
/// may hold any bits, and a quiet NaN does not silence a signalling one.
Value *AssignmentEmitter::clearIdleLanes(Value *Content, Position At) {
  Value *Live = Content->getType()->isFPOrFPVectorTy() ? mask(At) : nullptr;
  if (!Live)
    return Content;
  return B.CreateSelect(
      both(B.CreateICmpULT(E.hiddenOne(), B.getInt32(3)), Live), Content,
      Constant::getNullValue(Content->getType()));
}

/// If the mask of a write became constant, LLVM would take the idle lanes for
/// unused, and drop the NaNs that silence them.
Value *AssignmentEmitter::hide(Value *Mask) {
  if (!E.MayRaise)
    E.MayRaise = any_of(E.N.Exprs, mayRaise);
  if (!Mask || !Mask->getType()->isVectorTy() || !*E.MayRaise)
    return Mask;
  return both(B.CreateICmpULT(E.hiddenOne(), B.getInt32(2)), Mask);
}
