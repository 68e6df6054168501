//===- Descriptors.cpp - Fortran arrays with the usual strides ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Descriptors.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/Polly/Fortran.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::polly;
using namespace llvm::PatternMatch;

/// In CFI_cdesc_t with 64-bit pointers: where the stride of the first dimension
/// lies behind the address of the data, and how far apart the dimensions are.
static constexpr int64_t FirstStride = 40, DimensionSize = 24;

namespace {
/// What the accesses of a nest show of one descriptor.
struct Descriptor {
  /// Each load of a stride, and whether that is the first.
  SmallMapVector<LoadInst *, bool, 4> Strides;
  /// The size of an element, where flang's own versions tell it.
  uint64_t StatedSize = 0;
  /// Otherwise a guess: where the last part that is accessed ends.
  uint64_t UsedSize = 0;
};

using Place = std::pair<const Value *, int64_t>;
} // namespace

static Place placeOf(const LoadInst &Load) {
  int64_t Offset = 0;
  const Value *Base = GetPointerBaseWithConstantOffset(
      Load.getPointerOperand(), Offset, Load.getDataLayout());
  return {Base, Offset};
}

/// Notes the strides from which \p Root computes \p Address.
static void collectStrides(Value *Address, const Loop &Root, Place Start,
                           Descriptor &Found) {
  constexpr size_t MaxValues = 64;
  SmallSetVector<Value *, 16> Parts;
  Parts.insert(Address);
  for (unsigned Next = 0; Next < std::min(Parts.size(), MaxValues); ++Next) {
    if (auto *Load = dyn_cast<LoadInst>(Parts[Next])) {
      auto [Base, Offset] = placeOf(*Load);
      Offset -= Start.second + FirstStride;
      if (Base == Start.first && Offset >= 0 && Offset % DimensionSize == 0 &&
          Load->getType()->isIntegerTy(64))
        Found.Strides[Load] = Offset == 0;
    } else if (auto *I = dyn_cast<Instruction>(Parts[Next]);
               I && Root.contains(I) &&
               isa<GetElementPtrInst, BinaryOperator>(I)) {
      Parts.insert(I->value_op_begin(), I->value_op_end());
      if (auto *Step = dyn_cast<GetElementPtrInst>(I);
          Step && match(Step->getOperand(1), m_AShr(m_Value(), m_Value())) &&
          !cast<Instruction>(Step->getOperand(1))->isExact())
        Found.StatedSize =
            I->getDataLayout().getTypeAllocSize(Step->getSourceElementType());
    }
  }
}

/// Whether \p Root runs only if \p Test, or another beside it, has failed.
static bool followsFailure(const User &Test, const Loop &Root,
                           const DominatorTree &DT) {
  return any_of(Test.users(), [&](const User *U) {
    if (const auto *Branch = dyn_cast<BranchInst>(U))
      return DT.dominates(
          BasicBlockEdge(Branch->getParent(), Branch->getSuccessor(1)),
          Root.getHeader());
    return match(U, m_And(m_Value(), m_Value())) &&
           followsFailure(*U, Root, DT);
  });
}

SmallVector<ByteStride, 4> polly::findByteStrides(const Loop &Root,
                                                  const DominatorTree &DT) {
  SmallMapVector<Place, Descriptor, 4> Descriptors;
  for (BasicBlock *BB : Root.blocks())
    for (Instruction &I : *BB) {
      Value *Address = getLoadStorePointerOperand(&I);
      const auto *Data =
          Address ? dyn_cast<LoadInst>(getUnderlyingObject(Address, 0))
                  : nullptr;
      if (!Data || !readsDescriptor(*Data))
        continue;
      Descriptor &Found = Descriptors[placeOf(*Data)];
      collectStrides(Address, Root, placeOf(*Data), Found);
      const DataLayout &DL = I.getDataLayout();
      int64_t Offset = 0;
      GetPointerBaseWithConstantOffset(Address, Offset, DL);
      Found.UsedSize = std::max<uint64_t>(
          Found.UsedSize, std::max<int64_t>(Offset, 0) +
                              DL.getTypeAllocSize(getLoadStoreType(&I)));
    }

  SmallVector<ByteStride, 4> Result;
  for (Descriptor &Found : make_second_range(Descriptors)) {
    for (auto [Load, IsFirst] : Found.Strides)
      for (const User *U : Load->users())
        if (uint64_t Size;
            IsFirst && match(U, m_SpecificICmp(ICmpInst::ICMP_EQ, m_Value(),
                                               m_ConstantInt(Size)))) {
          if (followsFailure(*U, Root, DT))
            return {};
          Found.StatedSize = Size;
        }
    if (uint64_t Size = Found.StatedSize ? Found.StatedSize : Found.UsedSize)
      for (auto [Load, IsFirst] : Found.Strides)
        Result.push_back({Load, Size, IsFirst});
  }
  return Result;
}

/// Flang's version divides an offset in bytes, only to scale it again.
static void undoDivisions(const Loop &Root) {
  for (BasicBlock *BB : Root.blocks())
    for (Instruction &I : *BB) {
      auto *Step = dyn_cast<GetElementPtrInst>(&I);
      Value *Bytes;
      uint64_t Shift;
      const DataLayout &DL = I.getDataLayout();
      if (Step && Step->getNumIndices() == 1 &&
          match(Step->getOperand(1),
                m_AShr(m_Value(Bytes), m_ConstantInt(Shift))) &&
          Shift < 32 &&
          DL.getTypeAllocSize(Step->getSourceElementType()) ==
              TypeSize::getFixed(1u << Shift) &&
          computeKnownBits(Bytes, DL).countMinTrailingZeros() >= Shift) {
        Step->setSourceElementType(Type::getInt8Ty(I.getContext()));
        Step->setResultElementType(Step->getSourceElementType());
        Step->setOperand(1, Bytes);
      }
    }
}

void polly::assumeUsualStrides(Variant &Copy, ArrayRef<ByteStride> Strides) {
  for (const ByteStride &Stride : Strides) {
    Instruction *Own = Copy.copyOf(Stride.Load);
    SmallVector<Use *, 8> Uses;
    for (Use &U : Own->uses())
      if (Copy.Root->contains(cast<Instruction>(U.getUser())))
        Uses.push_back(&U);
    IRBuilder<> B(Copy.Root->contains(Own) ? Own->getNextNode() : Copy.entry());
    Value *Usual = B.getInt64(Stride.ElementSize);
    if (!Stride.IsFirst)
      Usual = B.CreateMul(B.CreateSDiv(Own, Usual), Usual);
    for (Use *U : Uses)
      U->set(Usual);
    Copy.require(B.CreateICmpEQ(Own, Usual));
  }
  if (!Strides.empty())
    undoDivisions(*Copy.Root);
}
