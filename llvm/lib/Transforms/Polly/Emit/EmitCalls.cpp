//===- EmitCalls.cpp - Calls of the library on vectors --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AssignmentEmitter.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::polly;

/// Only a negative operand sets errno, and one call at the end does as well.
Value *AssignmentEmitter::squareRoot(const Expr *Node, Value *Operand,
                                     Value *Active) {
  E.SquareRoot = cast<CallInst>(Node->Source);
  Value *IsNegative =
      both(Active, B.CreateFCmpOLT(Operand,
                                   Constant::getNullValue(Operand->getType())));
  if (IsNegative->getType()->isVectorTy())
    IsNegative = B.CreateOrReduce(IsNegative);
  B.CreateStore(B.CreateOr(B.CreateLoad(B.getInt32Ty(), E.SawNegative),
                           B.CreateZExt(IsNegative, B.getInt32Ty())),
                E.SawNegative);
  return B.CreateUnaryIntrinsic(Intrinsic::sqrt, Operand, E.SquareRoot);
}

Value *AssignmentEmitter::callEachLane(const Expr *Node,
                                       ArrayRef<Value *> Operands,
                                       Value *Active) {
  // Vectors wait in memory, since a call saves none of their registers.
  auto InMemory = [&](Value *Vector) {
    Vector = B.CreateZExt(Vector, inWholeBytes(E.DL, Vector->getType()));
    AllocaInst *Place = E.newLocal(Vector->getType(), "lanes");
    B.CreateAlignedStore(Vector, Place, Place->getAlign());
    return Place;
  };
  auto Call = [&]() -> Value * {
    AllocaInst *Result = InMemory(Constant::getNullValue(widen(Node->Ty)));
    SmallDenseMap<Value *, AllocaInst *, 4> Places;
    for (Value *V : concat<Value *const>(Operands, ArrayRef(Active)))
      if (V && V->getType()->isVectorTy())
        Places[V] = InMemory(V);
    Value *Last = B.CreateSub(B.CreateElementCount(B.getInt64Ty(), Shape.Lanes),
                              B.getInt64(1));
    E.emitLoop(B.getInt64(0), Last, [&](Value *Lane) {
      auto Pick = [&](Value *V) {
        AllocaInst *Place = Places.lookup(V);
        if (!Place)
          return V;
        Type *Ty = Place->getAllocatedType()->getScalarType();
        return B.CreateTrunc(B.CreateLoad(Ty, B.CreateGEP(Ty, Place, Lane)),
                             V->getType()->getScalarType());
      };
      E.emitIf(Active ? Pick(Active) : B.getTrue(), [&] {
        Type *Ty = Result->getAllocatedType()->getScalarType();
        Value *Own =
            E.emitOperation(*Node, to_vector<3>(map_range(Operands, Pick)));
        B.CreateStore(B.CreateZExt(Own, Ty), B.CreateGEP(Ty, Result, Lane));
      });
    });
    return B.CreateTrunc(B.CreateAlignedLoad(Result->getAllocatedType(), Result,
                                             Result->getAlign()),
                         widen(Node->Ty));
  };
  if (!Active)
    return Call();
  return E.emitConditionally(
      Active->getType()->isVectorTy() ? B.CreateOrReduce(Active) : Active,
      Call);
}

/// The name of the function without what tells its types.
static StringRef stemOf(const CallInst &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  Name.consume_front("llvm.");
  Name = Name.split('.').first.ltrim('l');
  Name.consume_back("f");
  return Name;
}

/// Whether \p Node is lrint or lround, or one of their kin.
bool AssignmentEmitter::roundsToInteger(const Expr *Node) const {
  const auto &Call = cast<CallInst>(*Node->Source);
  const Function *Callee = Call.getCalledFunction();
  Triple Target(E.F.getParent()->getTargetTriple());
  return (Target.isX86() || Target.isAArch64()) && Shape.Lanes.isFixed() &&
         Callee && Callee->isDeclaration() && !Call.isNoBuiltin() &&
         Node->Operands.size() == 1 && Node->Ty->isIntegerTy() &&
         (Node->Operands[0]->Ty->isFloatTy() ||
          Node->Operands[0]->Ty->isDoubleTy()) &&
         Callee->getName().starts_with("l") &&
         is_contained({"rint", "round"}, stemOf(Call));
}

/// Rounds \p Reals, which are less than 2^30, with halves away from zero. It
/// works on their bits, since lround does not raise the inexact exception.
static Value *roundQuietly(IRBuilder<> &B, Value *Reals) {
  Type *Ty = Reals->getType();
  Type *Integers = VectorType::getInteger(cast<VectorType>(Ty));
  unsigned Width = Ty->getScalarSizeInBits(),
           Digits = Ty->getFPMantissaWidth() - 1;
  auto BitsOf = [&](double X) {
    return B.CreateBitCast(ConstantFP::get(Ty, X), Integers);
  };
  Value *Bits = B.CreateBitCast(Reals, Integers);
  Value *Size = B.CreateAnd(Bits, APInt::getSignedMaxValue(Width));
  // From one half up to one, the result is that for one.
  Value *Large = B.CreateBinaryIntrinsic(Intrinsic::smax, Size, BitsOf(1));
  Value *Fraction = B.CreateLShr(
      ConstantInt::get(Integers, APInt::getLowBitsSet(Width, Digits)),
      B.CreateLShr(B.CreateSub(Large, BitsOf(1)), Digits));
  Value *Half = B.CreateSub(Fraction, B.CreateLShr(Fraction, 1));
  Value *Whole =
      B.CreateAnd(B.CreateAnd(B.CreateAdd(Large, Half), B.CreateNot(Fraction)),
                  B.CreateSExt(B.CreateICmpSGE(Size, BitsOf(0.5)), Integers));
  return B.CreateBitCast(B.CreateOr(Whole, B.CreateXor(Bits, Size)), Ty);
}

/// The library is needed only for results beyond 32 bits, and for NaN.
Value *AssignmentEmitter::roundToInteger(const Expr *Node, Value *Operand,
                                         Value *Active) {
  Type *Reals = Operand->getType(), *Integers = widen(B.getInt32Ty());
  Type *Bits = widen(B.getIntNTy(Reals->getScalarSizeInBits()));
  // Comparing the bits raises nothing.
  Value *Fits = B.CreateICmpULT(
      B.CreateBitCast(B.CreateUnaryIntrinsic(Intrinsic::fabs, Operand), Bits),
      B.CreateBitCast(ConstantFP::get(Reals, 0x1p30), Bits));
  Value *Needed = both(Active, B.CreateNot(Fits));
  Value *Small = B.CreateSelect(
      Active ? both(Active, Fits) : Fits, Operand,
      widen(B.CreateSIToFP(E.hiddenOne(), Reals->getScalarType())));
  Value *Result;
  if (stemOf(cast<CallInst>(*Node->Source)) == "round") {
    Result = B.CreateFPToSI(roundQuietly(B, Small), Integers);
  } else if (Triple(E.F.getParent()->getTargetTriple()).isX86()) {
    Result = B.CreateIntrinsic(Integers, Intrinsic::lrint, Small);
  } else {
    Result = B.CreateFPToSI(B.CreateUnaryIntrinsic(Intrinsic::rint, Small),
                            Integers);
  }
  Result = B.CreateSExt(Result, widen(Node->Ty));
  return E.emitConditionally(
      B.CreateOrReduce(B.CreateFreeze(Needed)),
      [&] { return callEachLane(Node, Operand, Active); }, Result);
}
