//===- DraftsForLinker.cpp - The drafts that are stored for LTO -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Drafts.h"
#include "SavedBodies.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Polly/Requests.h"

using namespace llvm;
using namespace llvm::polly;

/// Thin LTO leaves a single loop in a form that can still be read.
bool Drafts::isHelperForOthers(const Function &F) const {
  Screen::Outlook Own = Outlooks[&F];
  return isForFullLTO(M) && Own.IsPlain && !Own.HasNest &&
         !F.hasFnAttribute(Attribute::NoInline);
}

/// Whether a loop passes rows and numbers to a function of another file.
bool Drafts::awaitsHelper(Function &F) {
  const TargetLibraryInfo &TLI = FAM.getResult<TargetLibraryAnalysis>(F);
  auto IsNumber = [](const Value *V) {
    return V->getType()->isFloatingPointTy();
  };
  auto IsRow = [](const Value *V) {
    return V->getType()->isPointerTy() && isa<Instruction>(V);
  };
  return any_of(instructions(F), [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallInst>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    LibFunc Known;
    return Callee && Callee->isDeclaration() && !Callee->isIntrinsic() &&
           !Callee->isVarArg() && any_of(Call->args(), IsRow) &&
           (IsNumber(Call) || any_of(Call->args(), IsNumber)) &&
           !TLI.getLibFunc(*Callee, Known) &&
           FAM.getResult<LoopAnalysis>(F).getLoopFor(I.getParent());
  });
}

void Drafts::saveForLinker() {
  constexpr unsigned MaxCallerSize = 2000;
  if (!awaitsLTO(M, Around.FrontEnd) || Around.FrontEnd.IsInstrumented)
    return;
  SilenceRemarks Quiet(M.getContext());
  for (Function *F : Outlooks.bottomUp()) {
    if (!Outlooks[F].HasLoop || F->hasLocalLinkage() || F->isInterposable() ||
        F->hasAvailableExternallyLinkage() || !isEligible(*F))
      continue;
    unsigned MaxSize = isHelperForOthers(*F) ? MaxHelperSize
                       : awaitsHelper(*F)    ? MaxCallerSize
                                             : 0;
    if (!MaxSize)
      continue;
    open(*F);
    if (Open.contains(F) && F->getInstructionCount() <= MaxSize &&
        !FAM.getResult<LoopAnalysis>(*F).empty() && !mayRoundOtherwise(*F))
      saveBody(*F);
  }
}
