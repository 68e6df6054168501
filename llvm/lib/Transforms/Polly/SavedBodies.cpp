//===- SavedBodies.cpp - Helpers, as a linker should see them -------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SavedBodies.h"
#include "Drafts.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::polly;

/// The kind of the metadata, and the name of the function in the bitcode.
static constexpr StringLiteral BodyKey = "polly.body";

static Value *declareIn(Module &M, const Function &Callee) {
  return M
      .getOrInsertFunction(Callee.getName(), Callee.getFunctionType(),
                           Callee.getAttributes())
      .getCallee();
}

void polly::saveBody(Function &F) {
  Module Own("", F.getContext());
  Own.setDataLayout(F.getDataLayout());
  ValueToValueMapTy Copies;
  for (const Instruction &I : instructions(F))
    for (const Value *Operand : I.operand_values()) {
      const auto *Callee = dyn_cast<Function>(Operand);
      const auto *C = dyn_cast<Constant>(Operand);
      if (Callee && Callee->isDeclaration())
        Copies[Callee] = declareIn(Own, *Callee);
      else if (I.isEHPad() || (C && !C->isManifestConstant()))
        return;
    }
  Function *Copy = Function::Create(F.getFunctionType(),
                                    GlobalValue::ExternalLinkage, BodyKey, Own);
  copyBody(F, *Copy, Copies);
  stripDebugInfo(*Copy);

  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(Own, OS);
  LLVMContext &Context = F.getContext();
  F.setMetadata(BodyKey, MDNode::get(Context, MDString::get(Context, Bitcode)));
}

/// LLVM passes poison for an argument that a body has ceased to use. It also
/// ceases to use one that is the same constant in all calls.
static bool isStillPassed(const Function &F, const Argument &InCurrent) {
  return !InCurrent.use_empty() || all_of(F.uses(), [&](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || !Call->isCallee(&U) ||
        Call->getFunctionType() != F.getFunctionType())
      return false;
    const Value *Given = Call->getArgOperand(InCurrent.getArgNo());
    return isa<Constant>(Given) && !isa<UndefValue>(Given);
  });
}

bool polly::loadBody(Function &F, const Function &Current) {
  const MDNode *Saved = F.getMetadata(BodyKey);
  if (!Saved)
    return false;
  MemoryBufferRef Bitcode(cast<MDString>(Saved->getOperand(0))->getString(),
                          BodyKey);
  std::unique_ptr<Module> Own =
      expectedToOptional(parseBitcodeFile(Bitcode, F.getContext()))
          .value_or(nullptr);
  const Function *Body = Own ? Own->getFunction(BodyKey) : nullptr;
  if (!Body || Body->getFunctionType() != F.getFunctionType())
    return false;
  for (auto [Then, Now] : zip(Body->args(), Current.args()))
    if (!Then.use_empty() && !isStillPassed(F, Now))
      return false;

  Module &M = *F.getParent();
  ValueToValueMapTy Copies;
  for (const Function &Callee : *Own) {
    if (&Callee == Body)
      continue;
    // The program may have turned out to define a function of that name.
    const Function *Known = M.getFunction(Callee.getName());
    if (!Callee.isIntrinsic() && !(Known && Known->isDeclaration()))
      return false;
    Copies[&Callee] = declareIn(M, Callee);
  }
  copyBody(*Body, F, Copies);
  if (DISubprogram *Scope = F.getSubprogram())
    for (Instruction &I : instructions(F))
      I.setDebugLoc(
          DILocation::get(F.getContext(), Scope->getLine(), 0, Scope));
  return true;
}
