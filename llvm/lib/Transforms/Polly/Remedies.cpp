//===- Remedies.cpp - Advice that has been tried --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Fortran.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Transforms/Polly/Remarks.h"

using namespace llvm;
using namespace llvm::polly;

static std::string declareConst(Loop &Root, const CallInst &Culprit,
                                function_ref<bool()> IsOptimized) {
  // What takes a pointer is likely to read through it.
  Function *Callee = Culprit.getCalledFunction();
  if (!Callee || Callee->isIntrinsic() || Culprit.use_empty() ||
      Culprit.arg_empty() || any_of(Culprit.args(), [](const Use &U) {
        return U->getType()->isPointerTy();
      }))
    return "";
  SmallVector<std::pair<CallInst *, AttributeList>, 2> Calls;
  for (User *U : Callee->users())
    if (auto *Call = dyn_cast<CallInst>(U);
        Call && Call->getCalledFunction() == Callee && Root.contains(Call)) {
      Calls.emplace_back(Call, Call->getAttributes());
      Call->setDoesNotAccessMemory();
      Call->setDoesNotThrow();
      Call->addFnAttr(Attribute::WillReturn);
    }
  bool Works = IsOptimized();
  for (auto [Call, Attributes] : Calls)
    Call->setAttributes(Attributes);
  return Works ? "if '" + demangle(Callee->getName()) +
                     "' depends only on its arguments and has no side effects, "
                     "declare it __attribute__((const))"
               : "";
}

static std::string declareRestrict(Loop &Root,
                                   function_ref<bool()> IsOptimized) {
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
  Function &F = *Root.getHeader()->getParent();
  AttributeList Attributes = F.getAttributes();
  SmallVector<std::string, 4> Names;
  for (Argument *A : Outputs) {
    A->addAttr(Attribute::NoAlias);
    Names.push_back("'" + getSourceName(*A, Root) + "'");
  }
  bool Works = IsOptimized();
  F.setAttributes(Attributes);
  return Works ? "if nothing else that the function uses overlaps " +
                     join(Names, " or ") + ", declare " +
                     (Names.size() > 1 ? "them" : "it") + " __restrict"
               : "";
}

static std::string removePragmas(Loop &Root, function_ref<bool()> IsOptimized) {
  SmallVector<std::pair<Instruction *, MDNode *>, 4> Saved;
  for (BasicBlock *BB : Root.blocks())
    if (MDNode *ID = getLoopID(*BB)) {
      Saved.emplace_back(BB->getTerminator(), ID);
      BB->getTerminator()->setMetadata(
          LLVMContext::MD_loop, makePostTransformationMetadata(
                                    BB->getContext(), ID, {"llvm.loop."}, {}));
    }
  bool Works = IsOptimized();
  for (auto [Latch, ID] : Saved)
    Latch->setMetadata(LLVMContext::MD_loop, ID);
  return Works ? "remove the pragmas of the nest" : "";
}

static std::string raiseBudget(Options &Opts,
                               function_ref<bool()> IsOptimized) {
  constexpr unsigned Factor = 4;
  // A trial beyond the default would break the bound on compile time.
  if (Opts.Budget > DefaultBudget / Factor)
    return "";
  SaveAndRestore<decltype(Opts.Budget)> Larger(Opts.Budget,
                                               Opts.Budget * Factor);
  return IsOptimized() ? "pass -mllvm -polly-budget=" + utostr(Opts.Budget)
                       : "";
}

std::string polly::findRemedy(Loop &Root, Refusal Why, Options &Opts,
                              function_ref<bool()> IsOptimized) {
  // The declarations and pragmas are those of C.
  if (Why.Reason != Refusal::OutOfBudget && isFortran(Root))
    return "";
  switch (Why.Reason) {
  case Refusal::UnknownCall:
    if (const auto *Call = dyn_cast_or_null<CallInst>(Why.Culprit))
      return declareConst(Root, *Call, IsOptimized);
    return "";
  case Refusal::UnknownOverlap:
  case Refusal::UnsafeInvariantLoad:
    return declareRestrict(Root, IsOptimized);
  case Refusal::Pragma:
    return removePragmas(Root, IsOptimized);
  case Refusal::OutOfBudget:
    return raiseBudget(Opts, IsOptimized);
  default:
    return "";
  }
}
