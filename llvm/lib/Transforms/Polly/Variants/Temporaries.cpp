//===- Temporaries.cpp - Arrays that an iteration allocates ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Variant.h"
#include "llvm/Analysis/Polly/Containers.h"
#include "llvm/Analysis/Polly/Nest.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::polly;
using namespace llvm::PatternMatch;

/// An empty vector allocates nothing. Leaves that case to the nest.
static void requireNotEmpty(Variant &Copy, BasicBlock *Allocating) {
  const Loop *Scope = Copy.LI.getLoopFor(Allocating);
  for (BasicBlock *BB = Allocating, *From;
       (From = BB->getSinglePredecessor()) && From != Scope->getHeader();
       BB = From) {
    auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
    ICmpInst::Predicate Test;
    Value *Left, *Right;
    if (!Branch || !Branch->isConditional() || Scope->isLoopExiting(From) ||
        !match(Branch->getCondition(),
               m_ICmp(Test, m_Value(Left), m_Value(Right))) ||
        Test != (Branch->getSuccessor(0) == BB ? ICmpInst::ICMP_NE
                                               : ICmpInst::ICMP_EQ))
      continue;
    IRBuilder<> B(Branch);
    Value *Holds = B.CreateICmpNE(Left, Right);
    Branch->setCondition(B.getInt1(Branch->getSuccessor(0) == BB));
    return Copy.require(Holds);
  }
}

/// Leaves to the nest the cases in which \p Allocation is skipped or must fail.
static void requireUsualSize(Variant &Copy, Instruction *Allocation) {
  requireNotEmpty(Copy, Allocation->getParent());
  if (auto *Call = dyn_cast<CallInst>(Allocation))
    for (Value *Size : Call->args())
      Copy.require(IRBuilder<>(Call).CreateICmpULE(
          Size, ConstantInt::get(Size->getType(), INT32_MAX)));
}

static void replaceByStandIn(Variant &Copy, Instruction *Allocation) {
  IRBuilder<> B(Allocation);
  // No access must seem to lie beyond it.
  AllocaInst *StandIn =
      Copy.newTemporary(ArrayType::get(B.getInt8Ty(), uint64_t(MaxCounter)));
  B.CreateLifetimeStart(StandIn);
  // Two arguments are those of calloc.
  if (auto *Call = dyn_cast<CallInst>(Allocation);
      Call && Call->arg_size() == 2)
    B.CreateMemSet(StandIn, B.getInt8(0),
                   B.CreateMul(Call->getArgOperand(0), Call->getArgOperand(1)),
                   Align(1));
  for (User *U : Allocation->users())
    if (ICmpInst::Predicate Test; match(U, m_ICmp(Test, m_Value(), m_Zero())) &&
                                  ICmpInst::isEquality(Test))
      U->replaceAllUsesWith(B.getInt1(Test == ICmpInst::ICMP_NE));
  Allocation->replaceAllUsesWith(StandIn);
  Allocation->eraseFromParent();
}

void polly::replaceTemporaries(Variant &Copy, const Temporaries &Found) {
  SmallVector<Instruction *, 4> Replaced;
  for (Instruction *Allocation : Found.Allocations) {
    Instruction *Own = Copy.copyOf(Allocation);
    auto *Invoke = dyn_cast<InvokeInst>(Own);
    Replaced.push_back(Invoke ? changeToCall(Invoke) : Own);
  }
  Copy.DT.recalculate(*Replaced[0]->getFunction());
  // First, or a condition on a stand-in would seem invariant.
  for (Instruction *Allocation : Replaced)
    requireUsualSize(Copy, Allocation);
  // A saved stack pointer must not be needed either.
  for (Instruction *Release : Found.Releases)
    if (Release->getType()->isVoidTy())
      Copy.copyOf(Release)->eraseFromParent();
    else
      Replaced.push_back(Copy.copyOf(Release));
  for (Instruction *Pointer : Replaced)
    replaceByStandIn(Copy, Pointer);
}
