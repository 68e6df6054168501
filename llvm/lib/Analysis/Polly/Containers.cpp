//===- Containers.cpp - Vectors and allocated arrays ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Containers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::polly;
using namespace llvm::PatternMatch;

static bool callsOneOf(const Instruction &I, ArrayRef<LibFunc> Functions,
                       const TargetLibraryInfo &TLI) {
  const auto *Call = dyn_cast<CallBase>(&I);
  LibFunc Called;
  return Call && TLI.getLibFunc(*Call, Called) && TLI.has(Called) &&
         Call->getCalledFunction()->isDeclaration() &&
         is_contained(Functions, Called);
}

static bool allocates(const Instruction &I, const TargetLibraryInfo &TLI) {
  if (const auto *Local = dyn_cast<AllocaInst>(&I))
    return !Local->isStaticAlloca() && !Local->getAddressSpace();
  return callsOneOf(
      I, {LibFunc_malloc, LibFunc_calloc, LibFunc_Znwm, LibFunc_Znam}, TLI);
}

static bool frees(const Instruction &I, const TargetLibraryInfo &TLI) {
  return isa<CallInst>(I) &&
         callsOneOf(I,
                    {LibFunc_free, LibFunc_ZdlPv, LibFunc_ZdaPv, LibFunc_ZdlPvm,
                     LibFunc_ZdaPvm},
                    TLI);
}

bool polly::managesMemory(const Instruction &I, const TargetLibraryInfo &TLI) {
  return allocates(I, TLI) || frees(I, TLI) ||
         match(&I, m_CombineOr(m_Intrinsic<Intrinsic::stacksave>(),
                               m_Intrinsic<Intrinsic::stackrestore>()));
}

/// Whether a pointer into \p Allocation passes to another iteration of a loop
/// around it. The model sees to those that are stored, or leave the nest.
static bool outlivesIteration(const Instruction &Allocation, const Loop &Root) {
  SmallPtrSet<const BasicBlock *, 4> Headers;
  for (const Loop *L : Root.getLoopsInPreorder())
    if (L->contains(&Allocation))
      Headers.insert(L->getHeader());
  SmallSetVector<const Value *, 16> Pointers;
  Pointers.insert(&Allocation);
  for (unsigned Next = 0; Next < Pointers.size(); ++Next)
    for (const User *U : Pointers[Next]->users()) {
      const auto *I = cast<Instruction>(U);
      if (isa<PHINode>(I) && Headers.contains(I->getParent()))
        return true;
      if (Root.contains(I) && I->getType()->isPointerTy() && !isa<LoadInst>(I))
        Pointers.insert(I);
    }
  return false;
}

Temporaries polly::findTemporaries(const Loop &Root,
                                   const TargetLibraryInfo &TLI) {
  Temporaries Found;
  for (BasicBlock *BB : Root.blocks())
    for (Instruction &I : *BB) {
      if (managesMemory(I, TLI))
        (allocates(I, TLI) ? Found.Allocations : Found.Releases).push_back(&I);
      else if (checkInstruction(I, TLI))
        return {};
    }
  for (const Instruction *Release : Found.Releases) {
    SmallVector<const Value *, 2> Objects;
    if (Release->getType()->isVoidTy())
      getUnderlyingObjects(Release->getOperand(0), Objects);
    // A program's own operator new may have been inlined, and counts its calls.
    auto IsOwn = [&](const Value *Object) {
      return isa<IntrinsicInst>(Release)
                 ? is_contained(Found.Releases, Object)
                 : isa<ConstantPointerNull>(Object) ||
                       (is_contained(Found.Allocations, Object) &&
                        getAllocationFamily(Object, &TLI) ==
                            getAllocationFamily(Release, &TLI));
    };
    if (!all_of(Objects, IsOwn))
      return {};
  }
  if (any_of(Found.Allocations,
             [&](Instruction *I) { return outlivesIteration(*I, Root); }))
    return {};
  return Found;
}

bool polly::standsForTemporary(const Value *V) {
  const auto *Local = dyn_cast_or_null<AllocaInst>(V);
  return Local && Local->hasMetadata(TemporaryKey);
}

bool polly::loadsStartOfVector(const LoadInst &Load) {
  const MDNode *Tag = Load.getMetadata(LLVMContext::MD_tbaa);
  const auto *Record = Tag ? dyn_cast<MDNode>(Tag->getOperand(0)) : nullptr;
  const auto *Name =
      Record ? dyn_cast<MDString>(Record->getOperand(0)) : nullptr;
  // Those of libstdc++ and of libc++.
  return Name &&
         (Name->getString().starts_with("_ZTSNSt12_Vector_baseI") ||
          Name->getString().starts_with("_ZTSNSt3__16vectorI")) &&
         mdconst::extract<ConstantInt>(Tag->getOperand(2))->isZero();
}
