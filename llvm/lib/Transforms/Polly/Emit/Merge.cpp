//===- Merge.cpp - One copy of equal new functions ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Templates and macros give many nests that differ in nothing but their names,
/// or in whether an integer has a sign. Each object that uses an inline
/// function has its nests, too, and nests that differ still have equal kernels.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Emit/Merge.h"
#include "../Drafts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/IPO/FunctionAttrs.h"

using namespace llvm;
using namespace llvm::polly;

/// What decides the code of a function of \p M, and is not part of it.
static std::string describeSettings(const Module &M, const Pipeline &Around) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << M.getTargetTriple() << ' ' << Around.FusesAtWill;
  SmallVector<Module::ModuleFlagEntry> Flags;
  M.getModuleFlagsMetadata(Flags);
  for (const Module::ModuleFlagEntry &Flag : Flags) {
    StringRef Key = Flag.Key->getString();
    if (isa<MDNode>(Flag.Val) || Key.starts_with_insensitive("debug") ||
        Key.starts_with_insensitive("dwarf") || Key.starts_with("CodeView"))
      continue;
    Flag.Val->print(OS << ' ' << Key << '=');
  }
  return Text;
}

/// A digest of all that decides the code of \p F. LLVM's FunctionComparator
/// overlooks what loops and accesses promise in their metadata.
static std::string digest(const Function &F, StringRef Settings) {
  Module Alone("", F.getContext());
  Alone.setIsNewDbgInfoFormat(F.IsNewDbgInfoFormat);
  Function *Copy = Function::Create(F.getFunctionType(), F.getLinkage(),
                                    F.getAddressSpace(), "", &Alone);
  Copy->copyAttributesFrom(&F);
  ValueToValueMapTy Copies;
  copyBody(F, *Copy, Copies);
  stripDebugInfo(*Copy);
  for (Instruction &I : instructions(*Copy)) {
    I.setName("");
    I.getParent()->setName("");
  }
  std::string Text;
  raw_string_ostream(Text) << Settings << Alone;
  return toHex(BLAKE3::hash<16>(arrayRefFromStringRef(Text)),
               /*LowerCase=*/true);
}

/// Whether \p V is, or is made of, a global of which \p Holds.
static bool refersTo(const Value *V,
                     function_ref<bool(const GlobalValue &)> Holds) {
  if (const auto *Global = dyn_cast<GlobalValue>(V))
    return Holds(*Global);
  const auto *C = dyn_cast<Constant>(V);
  return C && any_of(C->operands(),
                     [&](const Value *Part) { return refersTo(Part, Holds); });
}

static bool uses(const Function &F,
                 function_ref<bool(const GlobalValue &)> Holds) {
  return any_of(instructions(F), [&](const Instruction &I) {
    return any_of(I.operands(),
                  [&](const Value *V) { return refersTo(V, Holds); });
  });
}

/// Whether other objects would all mean the same by the names in \p New.
static bool isSelfContained(const Function &New) {
  return !uses(New, [](const GlobalValue &G) {
    return G.hasLocalLinkage() && G.getName() != "polly.zero";
  });
}

/// How the name of \p New begins, if other objects are likely to have it too.
static std::optional<std::string> findCommonPrefix(const Function &New) {
  if (New.hasFnAttribute(KernelKey) && isSelfContained(New))
    return ("__polly_" + New.getFnAttribute(KernelKey).getValueAsString() + "_")
        .str();
  for (const User *U : New.users())
    if (const auto *Call = dyn_cast<CallInst>(U);
        Call && Call->getCalledFunction() == &New &&
        Call->getFunction()->isWeakForLinker() && isSelfContained(New))
      return (GlobalValue::dropLLVMManglingEscape(
                  Call->getFunction()->getName()) +
              ".polly.")
          .str();
  return std::nullopt;
}

static void offerToLinker(Function &New, const Twine &Name,
                          FunctionAnalysisManager &FAM) {
  // LLVM deduces nothing of a function that the linker may replace.
  New.setMemoryEffects(
      computeFunctionBodyMemoryAccess(New, FAM.getResult<AAManager>(New)));
  if (none_of(instructions(New), [](Instruction &I) { return I.mayThrow(); }))
    New.setDoesNotThrow();
  New.setName(Name);
  New.setLinkage(GlobalValue::LinkOnceODRLinkage);
  New.setVisibility(GlobalValue::HiddenVisibility);
  New.setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  Module &M = *New.getParent();
  if (Triple(M.getTargetTriple()).supportsCOMDAT())
    New.setComdat(M.getOrInsertComdat(New.getName()));
}

static void replace(Function &New, Function &Equal,
                    FunctionAnalysisManager &FAM) {
  New.replaceAllUsesWith(&Equal);
  FAM.clear(New, New.getName());
  New.eraseFromParent();
}

static void mergeEqual(ArrayRef<Function *> Functions, StringRef Settings,
                       FunctionAnalysisManager &FAM) {
  // By the number of instructions, which spares most functions their digest.
  MapVector<unsigned, SmallVector<Function *, 2>> Alike;
  for (Function *F : Functions)
    if (F->hasLocalLinkage() &&
        !uses(*F, [](const GlobalValue &G) { return !G.hasName(); }))
      Alike[F->getInstructionCount()].push_back(F);

  for (ArrayRef<Function *> Group : make_second_range(Alike)) {
    if (Group.size() == 1 && !findCommonPrefix(*Group[0]))
      continue;
    MapVector<std::string, Function *, StringMap<unsigned>> Distinct;
    for (Function *F : Group)
      if (auto [It, IsFirst] = Distinct.insert({digest(*F, Settings), F});
          !IsFirst)
        replace(*F, *It->second, FAM);
    for (const auto &[Digest, F] : Distinct)
      if (std::optional<std::string> Prefix = findCommonPrefix(*F)) {
        // A linker has the functions of many objects in one module.
        Function *Earlier = F->getParent()->getFunction(*Prefix + Digest);
        if (Earlier && Earlier->getFunctionType() == F->getFunctionType() &&
            Earlier->getCallingConv() == F->getCallingConv() &&
            !Earlier->isDeclarationForLinker() && !Earlier->hasLocalLinkage())
          replace(*F, *Earlier, FAM);
        else if (!Earlier)
          offerToLinker(*F, *Prefix + Digest, FAM);
      }
  }
}

SmallVector<Function *> polly::mergeNewFunctions(Function &LastOld,
                                                 FunctionAnalysisManager &FAM,
                                                 const Pipeline &Around) {
  std::string Settings = describeSettings(*LastOld.getParent(), Around);
  auto ListNew = [&] {
    SmallVector<Function *> New;
    for (Function &F : make_range(std::next(LastOld.getIterator()),
                                  LastOld.getParent()->end()))
      if (!F.isDeclaration())
        New.push_back(&F);
    return New;
  };
  // The digest of a caller has the names of its kernels.
  for (bool AreKernels : {true, false}) {
    SmallVector<Function *> Some = ListNew();
    erase_if(Some, [&](const Function *F) {
      return F->hasFnAttribute(KernelKey) != AreKernels;
    });
    mergeEqual(Some, Settings, FAM);
  }
  return ListNew();
}
