//===- Aliasing.cpp - What may overlap in any pair of iterations ----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Aliasing.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

const Value *polly::destinationOf(const Instruction &Writer) {
  if (const auto *Store = dyn_cast<StoreInst>(&Writer))
    return Store->getPointerOperand();
  return cast<MemIntrinsic>(Writer).getRawDest();
}

bool polly::mayFree(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return I.isAtomic();
  return Call->getIntrinsicID() == Intrinsic::stackrestore ||
         !Call->hasFnAttr(Attribute::NoFree) ||
         !Call->hasFnAttr(Attribute::NoSync);
}

static bool mayAlias(const Value *A, MDNode *TypeA, const Value *B,
                     MDNode *TypeB, AAResults &AA) {
  // Scopes, offsets and selects speak of one iteration only. Types and
  // underlying objects speak of all.
  auto Locations = [](const Value *Pointer, MDNode *Type) {
    AAMDNodes Tags;
    Tags.TBAA = Type;
    SmallVector<const Value *, 2> Objects;
    getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
    return map_to_vector(Objects, [&](const Value *Object) {
      return MemoryLocation::getBeforeOrAfter(Object, Tags);
    });
  };
  for (const MemoryLocation &First : Locations(A, TypeA))
    for (const MemoryLocation &Second : Locations(B, TypeB))
      if (!AA.isNoAlias(First, Second) &&
          isModSet(AA.getModRefInfoMask(First)) &&
          isModSet(AA.getModRefInfoMask(Second)))
        return true;
  return false;
}

bool polly::mayOverlap(const Value *A, const Value *B, AAResults &AA) {
  return mayAlias(A, nullptr, B, nullptr, AA);
}

/// Whether two types of access name different fields of one struct. Alias
/// analysis does not get to that if both are in one array.
static bool nameDistinctFields(const MDNode *A, const MDNode *B) {
  return A && B && A->getOperand(0) == B->getOperand(0) &&
         A->getOperand(2) != B->getOperand(2);
}

bool polly::mayFeed(const Instruction &Writer, const LoadInst &Load,
                    AAResults &AA) {
  MDNode *Written = Writer.getAAMetadata().TBAA,
         *Read = Load.getAAMetadata().TBAA;
  return !(isa<StoreInst>(Writer) && nameDistinctFields(Written, Read)) &&
         mayAlias(destinationOf(Writer), Written, Load.getPointerOperand(),
                  Read, AA);
}
