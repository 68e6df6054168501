//===- Temporaries.cpp - Arrays that an iteration allocates ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Variant.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Containers.h"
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
    if (!Branch || !Branch->isConditional() ||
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

static void replaceAllocation(Variant &Copy, Instruction *Allocation) {
  constexpr uint64_t MaxSize = INT32_MAX;
  if (auto *Invoke = dyn_cast<InvokeInst>(Allocation)) {
    Allocation = changeToCall(Invoke);
    Copy.DT.recalculate(*Allocation->getFunction());
  }
  requireNotEmpty(Copy, Allocation->getParent());
  IRBuilder<> B(Allocation);
  AllocaInst *StandIn =
      Copy.newTemporary(ArrayType::get(B.getInt8Ty(), MaxSize * 1024));
  B.CreateLifetimeStart(StandIn);
  SmallVector<Value *, 2> Fits;
  if (auto *Call = dyn_cast<CallInst>(Allocation)) {
    // The two arguments are those of calloc.
    if (Call->arg_size() == 2)
      B.CreateMemSet(
          StandIn, B.getInt8(0),
          B.CreateMul(Call->getArgOperand(0), Call->getArgOperand(1)),
          Align(1));
    // A size that makes no sense must still fail.
    for (Value *Size : Call->args())
      Fits.push_back(
          B.CreateICmpULE(Size, ConstantInt::get(Size->getType(), MaxSize)));
  }
  Allocation->replaceAllUsesWith(StandIn);
  Allocation->eraseFromParent();
  for (Value *Condition : Fits)
    Copy.require(Condition);
}

void polly::replaceTemporaries(Variant &Copy, const Temporaries &Found) {
  for (Instruction *Release : Found.Releases) {
    Instruction *Own = Copy.copyOf(Release);
    if (!Own->use_empty())
      Own->replaceAllUsesWith(PoisonValue::get(Own->getType()));
    Own->eraseFromParent();
  }
  for (Instruction *Allocation : Found.Allocations)
    replaceAllocation(Copy, Copy.copyOf(Allocation));
}
