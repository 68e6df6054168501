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

static const Loop &findLoopOf(const Instruction &I, const Loop &Root) {
  for (const Loop *Inner : Root)
    if (Inner->contains(&I))
      return findLoopOf(I, *Inner);
  return Root;
}

/// Whether no pointer into \p Allocation passes to another iteration, or out of
/// the loop at its regular end. The model sees to those that are stored.
static bool staysInIteration(const Instruction &Allocation, const Loop &Root) {
  const Loop &Scope = findLoopOf(Allocation, Root);
  // A loop that tests at its top has left no value of its body behind.
  bool EndsAtTop = all_of(getExits(Scope), [&](Loop::Edge Exit) {
    return isa<InvokeInst>(Exit.first->getTerminator()) ||
           (Exit.first == Scope.getHeader() &&
            Exit.first != Allocation.getParent());
  });
  SmallSetVector<const Value *, 16> Pointers;
  Pointers.insert(&Allocation);
  for (unsigned Next = 0; Next < Pointers.size(); ++Next)
    for (const User *U : Pointers[Next]->users()) {
      const auto *I = cast<Instruction>(U);
      if (Scope.contains(I)
              ? isa<PHINode>(I) && I->getParent() == Scope.getHeader()
              : !EndsAtTop)
        return false;
      if (Scope.contains(I) && I->getType()->isPointerTy() && !isa<LoadInst>(I))
        Pointers.insert(I);
    }
  return true;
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
  auto IsOwn = [&](const Value *Object) {
    return isa<ConstantPointerNull>(Object) ||
           is_contained(Found.Allocations, Object) ||
           is_contained(Found.Releases, Object);
  };
  for (const Instruction *Release : Found.Releases) {
    SmallVector<const Value *, 2> Objects;
    if (Release->getType()->isVoidTy())
      getUnderlyingObjects(Release->getOperand(0), Objects);
    // The stack pointer that is saved must serve only to restore it.
    else if (any_of(Release->users(), [&](const User *U) {
               return !match(U, m_Intrinsic<Intrinsic::stackrestore>());
             }))
      return {};
    if (!all_of(Objects, IsOwn))
      return {};
  }
  if (all_of(Found.Allocations,
             [&](Instruction *I) { return staysInIteration(*I, Root); }))
    return Found;
  return {};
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
