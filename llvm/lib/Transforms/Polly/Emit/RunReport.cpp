//===- RunReport.cpp - Counting which way a nest went ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"
#include "Runtime.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::polly;

GlobalVariable *polly::addRunCounters(Function &F, const DebugLoc &Where) {
  Module &M = *F.getParent();
  IRBuilder<> B(M.getContext());
  auto *Ty = ArrayType::get(B.getInt64Ty(), NumOutcomes);
  auto *Counters = new GlobalVariable(M, Ty, /*isConstant=*/false,
                                      GlobalValue::InternalLinkage,
                                      Constant::getNullValue(Ty), "polly.runs");
  Function *Report = Function::createWithDefaultAttr(
      FunctionType::get(B.getVoidTy(), false), GlobalValue::InternalLinkage,
      F.getAddressSpace(), "polly.report", &M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Report));

  std::string Place =
      Where ? (Where->getFilename() + ":" + Twine(Where.getLine())).str()
            : M.getSourceFileName() + ":0";
  SmallVector<Value *, 10> Arguments{
      B.getInt32(2),
      B.CreateGlobalString("polly: %s: %s: fast %llu, small %llu, range %llu, "
                           "shape %llu, overlap %llu, memory %llu\n"),
      B.CreateGlobalString(Place), B.CreateGlobalString(F.getName())};
  for (unsigned I = 0; I < NumOutcomes; ++I)
    Arguments.push_back(
        B.CreateLoad(B.getInt64Ty(), B.CreateConstGEP2_32(Ty, Counters, 0, I)));
  // ISO C leaves the name to the program.
  if (GlobalValue *Own = M.getNamedValue("dprintf");
      Own && Own->hasLocalLinkage())
    Own->setName("dprintf.own");
  FunctionCallee Print = M.getOrInsertFunction(
      "dprintf",
      FunctionType::get(B.getInt32Ty(), {B.getInt32Ty(), B.getPtrTy()}, true));
  if (auto *Declared = dyn_cast<Function>(Print.getCallee()))
    extendIntegers(*Declared);
  B.CreateCall(Print, Arguments);
  B.CreateRetVoid();
  appendToGlobalDtors(M, Report, /*Priority=*/65535);
  return Counters;
}
