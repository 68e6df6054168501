//===- Remedies.cpp - Advice that has been tried --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Remedies.h"
#include "Drafts.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Fortran.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

void Remedies::discardCopy() {
  if (!Copy)
    return;
  Copies.clear();
  FAM.clear(*Copy, "");
  std::exchange(Copy, nullptr)->eraseFromParent();
}

std::string Remedies::offer(const Loop &Root, const std::string &Advice,
                            function_ref<void(Function &)> Change) {
  if (!Copy || Advice != Followed) {
    discardCopy();
    Copy = Function::Create(F.getFunctionType(), GlobalValue::ExternalLinkage,
                            F.getAddressSpace(), "", F.getParent());
    Copy->copyAttributesFrom(&F);
    Copy->copyMetadata(&F, /*Offset=*/0);
    copyBody(F, *Copy, Copies);
    Change(*Copy);
    Followed = Advice;
  }
  Loop *Changed = FAM.getResult<LoopAnalysis>(*Copy).getLoopFor(
      cast<BasicBlock>(Copies[Root.getHeader()]));
  return Preparer(*Copy, FAM, Opts, Around).prepare(*Changed) ? Advice : "";
}

std::string Remedies::declareConst(const Loop &Root, const CallInst &Culprit) {
  // What takes a pointer is likely to read through it.
  const Function *Callee = Culprit.getCalledFunction();
  if (!Callee || Callee->isIntrinsic() || Culprit.use_empty() ||
      Culprit.arg_empty() || any_of(Culprit.args(), [](const Use &U) {
        return U->getType()->isPointerTy();
      }))
    return "";
  std::string Advice =
      "if '" + demangle(Callee->getName()) +
      "' depends only on its arguments and has no side effects, "
      "declare it __attribute__((const))";
  return offer(Root, Advice, [&](Function &Changed) {
    for (Instruction &I : instructions(Changed))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && Call->getCalledFunction() == Callee) {
        Call->setDoesNotAccessMemory();
        Call->setDoesNotThrow();
        Call->addFnAttr(Attribute::WillReturn);
      }
  });
}

std::string Remedies::declareRestrict(const Loop &Root) {
  SmallSetVector<Argument *, 4> Outputs;
  for (BasicBlock *BB : Root.blocks())
    for (Instruction &I : *BB)
      if (isa<StoreInst, MemIntrinsic>(I))
        if (auto *A = dyn_cast<Argument>(
                getUnderlyingObject(I.getOperand(isa<StoreInst>(I))));
            A && !A->hasNoAliasAttr() && !A->hasPointeeInMemoryValueAttr())
          Outputs.insert(A);
  if (Outputs.empty())
    return "";
  SmallVector<std::string, 4> Names;
  for (Argument *A : Outputs)
    Names.push_back("'" + getSourceName(*A, Root) + "'");
  std::string Advice = "if nothing else that the function uses overlaps " +
                       join(Names, " or ") + ", declare " +
                       (Names.size() > 1 ? "them" : "it") + " __restrict";
  return offer(Root, Advice, [&](Function &Changed) {
    for (const Argument *A : Outputs)
      Changed.addParamAttr(A->getArgNo(), Attribute::NoAlias);
  });
}

std::string Remedies::removePragmas(const Loop &Root) {
  return offer(Root, "remove the pragmas of the nest", [](Function &Changed) {
    // The latches of one loop must keep one ID.
    DenseMap<MDNode *, MDNode *> Bare;
    for (BasicBlock &BB : Changed)
      if (MDNode *ID = getLoopID(BB)) {
        MDNode *&Own = Bare[ID];
        if (!Own)
          Own = makePostTransformationMetadata(BB.getContext(), ID,
                                               {"llvm.loop."}, {});
        BB.getTerminator()->setMetadata(LLVMContext::MD_loop, Own);
      }
  });
}

std::string Remedies::raiseBudget(Loop &Root) {
  constexpr unsigned Factor = 4;
  // A trial beyond the default would break the bound on compile time.
  if (Opts.Budget > DefaultBudget / Factor)
    return "";
  Options Larger = Opts;
  Larger.Budget *= Factor;
  return Preparer(F, FAM, Larger, Around).prepare(Root)
             ? "pass -mllvm -polly-budget=" + utostr(Larger.Budget)
             : "";
}

std::string Remedies::find(Loop &Root, Refusal Why) {
  // The declarations and pragmas are those of C.
  if (Why.Reason != Refusal::OutOfBudget && isFortran(Root))
    return "";
  switch (Why.Reason) {
  case Refusal::UnknownCall:
    if (const auto *Call = dyn_cast_or_null<CallInst>(Why.Culprit))
      return declareConst(Root, *Call);
    return "";
  case Refusal::UnknownOverlap:
  case Refusal::UnsafeInvariantLoad:
    return declareRestrict(Root);
  case Refusal::Pragma:
    return removePragmas(Root);
  case Refusal::OutOfBudget:
    return raiseBudget(Root);
  default:
    return "";
  }
}
