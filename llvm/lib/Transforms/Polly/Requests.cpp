//===- Requests.cpp - The nests that the user wants optimized -------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Requests.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Polly/Options.h"

using namespace llvm;
using namespace llvm::polly;

/// Each is the text of an annotation, then a function attribute, and a stamp.
static constexpr StringLiteral EnableKey = "polly.enable",
                               DisableKey = "polly.disable";

/// The prefix makes the model take this stamp for a pragma.
static constexpr StringLiteral PragmaKey = "llvm.loop.polly.pragma";

static constexpr StringLiteral AnnotationTable = "llvm.global.annotations";

namespace {

struct Annotation {
  Function *Subject;
  StringRef Key;
};

} // namespace

static SmallVector<Constant *> getAnnotationEntries(const Module &M) {
  SmallVector<Constant *> Entries;
  const GlobalVariable *Table = M.getNamedGlobal(AnnotationTable);
  if (Table && Table->hasInitializer())
    if (const auto *Array = dyn_cast<ConstantArray>(Table->getInitializer()))
      for (const Use &Entry : Array->operands())
        Entries.push_back(cast<Constant>(Entry));
  return Entries;
}

/// Reads an entry of the table, if it is addressed to Polly.
static std::optional<Annotation> readAnnotation(const Constant *Entry) {
  if (!isa<ConstantStruct>(Entry) || Entry->getNumOperands() < 2)
    return std::nullopt;
  auto *F = dyn_cast<Function>(Entry->getOperand(0)->stripPointerCasts());
  StringRef Text;
  if (!F || !getConstantStringInfo(Entry->getOperand(1), Text) ||
      (Text != EnableKey && Text != DisableKey))
    return std::nullopt;
  return Annotation{F, Text};
}

static bool isOptIn(const Constant *Entry) {
  std::optional<Annotation> A = readAnnotation(Entry);
  return A && A->Key == EnableKey;
}

bool polly::hasOptIn(const Module &M) {
  return any_of(getAnnotationEntries(M), isOptIn);
}

bool polly::awaitsLTO(const Module &M, FrontEndFacts FrontEnd) {
  return FrontEnd.IsPresent && M.getModuleFlag("EnableSplitLTOUnit");
}

bool polly::isForFullLTO(const Module &M) {
  const auto *IsThin =
      mdconst::extract_or_null<ConstantInt>(M.getModuleFlag("ThinLTO"));
  return IsThin && IsThin->isZero();
}

bool polly::isRequested(FrontEndFacts FrontEnd) {
  return (isEnabledByOption() || FrontEnd.HasOptIn) && !isSwitchedOff();
}

static bool selectsAll(FrontEndFacts FrontEnd) {
  return !hasOnlyFunctions() && (isEnabledByOption() || !FrontEnd.HasOptIn);
}

static bool functionOptsIn(const Function &F) {
  return hasOnlyFunctions() ? isOnlyFunction(F.getName())
                            : F.hasFnAttribute(EnableKey);
}

static bool functionOptsOut(const Function &F) {
  return F.hasFnAttribute(DisableKey) || isIgnoredFunction(F.getName());
}

bool polly::haveSameRequests(const Function &A, const Function &B,
                             FrontEndFacts FrontEnd) {
  return functionOptsOut(A) == functionOptsOut(B) &&
         (selectsAll(FrontEnd) || functionOptsIn(A) == functionOptsIn(B));
}

bool polly::isSelected(const Loop &Root, FrontEndFacts FrontEnd) {
  if (selectsAll(FrontEnd) || functionOptsIn(*Root.getHeader()->getParent()))
    return true;
  for (const Loop *L = &Root; L; L = L->getParentLoop())
    if (findOptionMDForLoop(L, EnableKey))
      return true;
  return false;
}

bool polly::optsOut(const Loop &L) {
  return functionOptsOut(*L.getHeader()->getParent()) ||
         findOptionMDForLoop(&L, DisableKey);
}

bool polly::containsOptOut(const Loop &Root) {
  return any_of(Root.getLoopsInPreorder(),
                [](const Loop *L) { return optsOut(*L); });
}

/// Turns our annotations into function attributes. The table takes the address
/// of a function, which would keep it alive and hide who calls it.
static bool consumeAnnotations(Module &M) {
  SmallVector<Constant *> Entries = getAnnotationEntries(M), Others;
  SmallVector<Function *> Subjects;
  for (Constant *Entry : Entries) {
    if (std::optional<Annotation> A = readAnnotation(Entry)) {
      A->Subject->addFnAttr(A->Key);
      Subjects.push_back(A->Subject);
    } else {
      Others.push_back(Entry);
    }
  }
  if (Subjects.empty())
    return false;

  GlobalVariable *Table = M.getNamedGlobal(AnnotationTable);
  if (!Others.empty()) {
    auto *Ty = ArrayType::get(Others[0]->getType(), Others.size());
    auto *Rest =
        new GlobalVariable(M, Ty, Table->isConstant(), Table->getLinkage(),
                           ConstantArray::get(Ty, Others));
    Rest->copyAttributesFrom(Table);
    Rest->takeName(Table);
  }
  Table->eraseFromParent();
  for (Function *F : Subjects)
    F->removeDeadConstantUsers();
  return true;
}

static void stamp(Loop &L, StringRef Key) {
  LLVMContext &Context = L.getHeader()->getContext();
  MDNode *Stamp = MDNode::get(Context, MDString::get(Context, Key));
  L.setLoopID(
      makePostTransformationMetadata(Context, L.getLoopID(), {Key}, Stamp));
}

static bool forbidsUnrolling(MDNode *LoopID) {
  return findOptionMDForLoopID(LoopID, "llvm.loop.unroll.disable");
}

static bool hasLoopThatForbidsUnrolling(const Function &F) {
  return any_of(
      F, [](const BasicBlock &BB) { return forbidsUnrolling(getLoopID(BB)); });
}

PreservedAnalyses PollyMarkPass::run(Module &M, ModuleAnalysisManager &MAM) {
  bool Changed = consumeAnnotations(M);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;

    bool Disable = functionOptsOut(F);
    bool Enable = !selectsAll(Around.FrontEnd) && functionOptsIn(F);
    bool HasPragma = Around.MayUnroll && hasLoopThatForbidsUnrolling(F);
    if (!Disable && !Enable && !HasPragma)
      continue;
    FunctionAnalysisManager &FAM =
        MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
      if (Disable)
        stamp(*L, DisableKey);
      if (Enable)
        stamp(*L, EnableKey);
      if (HasPragma && forbidsUnrolling(L->getLoopID()))
        stamp(*L, PragmaKey);
    }
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
