//===- SavedBodies.cpp - Drafts that travel to the linker -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SavedBodies.h"
#include "Drafts.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/CorrelatedValuePropagation.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopIdiomRecognize.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/Reassociate.h"
#include "llvm/Transforms/Scalar/SimpleLoopUnswitch.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace llvm::polly;

/// The kind of the metadata, and the name of the function in the bitcode.
static constexpr StringLiteral BodyKey = "polly.body";
/// An instruction's line and column, which is all the debug information kept.
static constexpr StringLiteral PlaceKey = "polly.place";

using Globals = SmallSetVector<const GlobalValue *, 8>;

static Globals findGlobals(const Function &F) {
  SmallSetVector<const User *, 32> Users;
  for (const Instruction &I : instructions(F))
    Users.insert(&I);
  Globals Result;
  for (unsigned Next = 0; Next < Users.size(); ++Next)
    for (const Value *Operand : Users[Next]->operand_values())
      if (const auto *Global = dyn_cast<GlobalValue>(Operand))
        Result.insert(Global);
      else if (const auto *C = dyn_cast<Constant>(Operand))
        Users.insert(C);
  return Result;
}

/// Whether a copy serves as well, as it does for a string.
static bool isLiteral(const GlobalValue &G) {
  const auto *Variable = dyn_cast<GlobalVariable>(&G);
  return Variable && G.hasLocalLinkage() && G.hasGlobalUnnamedAddr() &&
         Variable->isConstant() && !G.hasSection() &&
         Variable->getInitializer()->isManifestConstant();
}

/// Gives \p M a copy of a literal, or a declaration of anything else.
static Value *bringInto(Module &M, const GlobalValue &G) {
  if (const auto *Callee = dyn_cast<Function>(&G))
    return M
        .getOrInsertFunction(G.getName(), Callee->getFunctionType(),
                             Callee->getAttributes())
        .getCallee();
  const auto &Variable = cast<GlobalVariable>(G);
  auto *Copy = new GlobalVariable(
      M, G.getValueType(), Variable.isConstant(),
      isLiteral(G) ? GlobalValue::PrivateLinkage : GlobalValue::ExternalLinkage,
      isLiteral(G) ? cast<Constant>(Variable.getOperand(0)) : nullptr,
      G.getName(), nullptr, G.getThreadLocalMode(), G.getAddressSpace());
  Copy->setAlignment(Variable.getAlign());
  Copy->setUnnamedAddr(G.getUnnamedAddr());
  return Copy;
}

/// Whether a pass that the saved body would miss has to settle \p I.
static bool awaitsLowering(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call || isa<DbgInfoIntrinsic, NoAliasScopeDeclInst>(Call))
    return false;
  return is_contained({Intrinsic::is_constant, Intrinsic::objectsize},
                      Call->getIntrinsicID()) ||
         Call->getCalledFunction()->getName().starts_with("llvm.coro.") ||
         any_of(Call->args(), IsaPred<MetadataAsValue>);
}

static void notePlace(Instruction &I, const DISubprogram *Scope) {
  const DILocation *Where = I.getDebugLoc();
  while (Where && Where->getInlinedAt())
    Where = Where->getInlinedAt();
  if (!Where || !Scope || Where->getFile() != Scope->getFile())
    return;
  unsigned Place[] = {Where->getLine(), Where->getColumn()};
  I.setMetadata(PlaceKey,
                MDNode::get(I.getContext(),
                            ConstantAsMetadata::get(ConstantDataArray::get(
                                I.getContext(), Place))));
}

static void restorePlace(Instruction &I, DISubprogram *Scope) {
  const MDNode *Noted = I.getMetadata(PlaceKey);
  I.setMetadata(PlaceKey, nullptr);
  auto Number = [&](unsigned Index) {
    return !Noted ? 0
                  : mdconst::extract<Constant>(Noted->getOperand(0))
                        ->getAggregateElement(Index)
                        ->getUniqueInteger()
                        .getZExtValue();
  };
  if (Scope)
    I.setDebugLoc(DILocation::get(I.getContext(), Number(0), Number(1), Scope));
}

void polly::saveBody(Function &F) {
  Globals Used = findGlobals(F);
  if (F.hasPersonalityFn() || any_of(instructions(F), awaitsLowering) ||
      !all_of(Used, [](const GlobalValue *G) {
        return G->isDeclaration() || isLiteral(*G);
      }))
    return;
  Module Own("", F.getContext());
  Own.setDataLayout(F.getDataLayout());
  Function *Copy = Function::Create(F.getFunctionType(),
                                    GlobalValue::ExternalLinkage, BodyKey, Own);
  ValueToValueMapTy Copies;
  for (const GlobalValue *G : Used)
    Copies[G] = bringInto(Own, *G);
  copyBody(F, *Copy, Copies);
  for (Instruction &I : instructions(*Copy))
    notePlace(I, F.getSubprogram());
  stripDebugInfo(*Copy);

  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(Own, OS);
  LLVMContext &Context = F.getContext();
  F.setMetadata(BodyKey, MDNode::get(Context, MDString::get(Context, Bitcode)));
}

void polly::dropSavedBody(Function &F) {
  if (F.hasMetadata())
    F.setMetadata(BodyKey, nullptr);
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

/// Whether \p G can still be used as the saved body uses its \p Declaration.
static bool isStillUsable(const GlobalValue &G, const GlobalValue &Declaration,
                          const TargetLibraryInfo &TLI) {
  if (G.isDeclaration())
    return true;
  // The compiler may have dropped or folded calls of such a function.
  if (LibFunc Known; TLI.getLibFunc(G.getName(), Known))
    return false;
  if (!G.hasLocalLinkage())
    return true;
  const auto *Callee = dyn_cast<Function>(&G);
  if (!Callee || Callee->empty() ||
      !all_of(Declaration.uses(), [](const Use &U) {
        const auto *Call = dyn_cast<CallBase>(U.getUser());
        return Call && Call->isCallee(&U);
      }))
    return false;
  // Callers that have been told the result no longer get it.
  return all_of(Declaration.users(),
                [](const User *Call) { return Call->use_empty(); }) ||
         none_of(*Callee, [](const BasicBlock &BB) {
           const auto *Return = dyn_cast<ReturnInst>(BB.getTerminator());
           return Return &&
                  isa_and_nonnull<UndefValue>(Return->getReturnValue());
         });
}

/// A function that has become local may have got a faster convention, and may
/// return poison if no caller looks.
static void adapt(CallBase &Call, const Function &Callee) {
  if (!Callee.hasLocalLinkage())
    return;
  Call.setCallingConv(Callee.getCallingConv());
  Call.removeRetAttrs(AttributeFuncs::getUBImplyingAttributes());
}

bool polly::loadBody(Function &F, const Function &Current,
                     const TargetLibraryInfo &TLI) {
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
  Globals Wanted = findGlobals(*Body), StillUsed = findGlobals(Current);
  ValueToValueMapTy Copies;
  for (const GlobalValue *G : Wanted) {
    if (isLiteral(*G) || G->getName().starts_with("llvm."))
      continue;
    GlobalValue *Known = M.getNamedValue(G->getName());
    if (!StillUsed.contains(Known) || !isStillUsable(*Known, *G, TLI))
      return false;
    Copies[G] = Known;
  }
  for (const GlobalValue *G : Wanted)
    if (!Copies.count(G))
      Copies[G] = bringInto(M, *G);
  copyBody(*Body, F, Copies);
  for (Instruction &I : instructions(F)) {
    restorePlace(I, F.getSubprogram());
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (auto *Callee = dyn_cast<Function>(Call->getCalledOperand()))
        adapt(*Call, *Callee);
  }
  return true;
}

FunctionPassManager polly::buildCatchUp(unsigned OptLevel) {
  LoopPassManager Hoisting;
  Hoisting.addPass(LoopRotatePass());
  Hoisting.addPass(LICMPass(LICMOptions()));
  Hoisting.addPass(SimpleLoopUnswitchPass(/*NonTrivial=*/OptLevel > 2));
  FunctionPassManager Passes;
  Passes.addPass(CorrelatedValuePropagationPass());
  Passes.addPass(ReassociatePass());
  Passes.addPass(createFunctionToLoopPassAdaptor(std::move(Hoisting),
                                                 /*UseMemorySSA=*/true));
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(InstCombinePass());
  Passes.addPass(createFunctionToLoopPassAdaptor(LoopIdiomRecognizePass()));
  return Passes;
}
