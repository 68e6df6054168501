//===- Calls.cpp - What a call in a nest does -----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Calls.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

CallEffect polly::combine(CallEffect A, CallEffect B) {
  if (A == B || A == CallEffect::None || B == CallEffect::None)
    return std::max(A, B);
  return std::max({A, B, CallEffect::AnyError});
}

/// The C library's functions that touch no memory but errno.
static CallEffect getMathEffect(StringRef Name) {
  return StringSwitch<CallEffect>(Name)
      .Cases("sqrt", "sin", "cos", "acos", "acosh", "fmod", "remainder",
             CallEffect::DomainError)
      .Cases("lrint", "llrint", "lround", "llround", CallEffect::DomainError)
      .Cases("exp", "exp2", "expm1", "tanh", "sinh", "cosh", "atan", "atan2",
             "asinh", CallEffect::RangeError)
      .Cases("erf", "erfc", "hypot", "cabs", "carg", "ldexp", "scalbn", "fdim",
             CallEffect::RangeError)
      .Cases("log", "log2", "log10", "log1p", "pow", "tan", "asin", "atanh",
             "tgamma", CallEffect::AnyError)
      .Default(CallEffect::Unknown);
}

/// Whether \p Call reaches the C library's function of its name.
static bool callsLibrary(const CallBase &Call, const TargetLibraryInfo &TLI) {
  const Function &Callee = *Call.getCalledFunction();
  LibFunc Known;
  if (!Callee.isDeclaration())
    return false;
  if (TLI.getLibFunc(Callee.getName(), Known))
    return TLI.getLibFunc(Call, Known) && TLI.has(Known);
  // LLVM lists only some. Clang marks the others as not throwing, unless the
  // language leaves the name to the program.
  return Callee.doesNotThrow() && !Call.isNoBuiltin() &&
         TLI.has(LibFunc_sqrt) &&
         !Call.getFunction()->hasFnAttribute(
             ("no-builtin-" + Callee.getName()).str());
}

static CallEffect getLibraryEffect(const CallBase &Call,
                                   const TargetLibraryInfo &TLI) {
  StringRef Name = Call.getCalledFunction()->getName();
  if (!callsLibrary(Call, TLI) || Call.mayThrow() || Call.arg_empty() ||
      !Call.getArgOperand(0)->getType()->isFloatingPointTy() ||
      any_of(Call.args(),
             [](const Use &U) { return U->getType()->isPointerTy(); }))
    return CallEffect::Unknown;
  if (Call.getArgOperand(0)->getType()->isFloatTy() && !Name.consume_back("f"))
    return CallEffect::Unknown;
  return getMathEffect(Name);
}

bool polly::isLibrarySquareRoot(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() && !Call.isNoBuiltin() &&
         is_contained({"sqrt", "sqrtf"}, Callee->getName());
}

/// Whether \p Call is an intrinsic that asks about the function around it, as
/// for its return address. Such a one has nothing else to compute from.
static bool asksAboutFrame(const CallBase &Call) {
  return isa<IntrinsicInst>(Call) &&
         all_of(seq(Call.arg_size()), [&](unsigned Index) {
           return Call.paramHasAttr(Index, Attribute::ImmArg);
         });
}

/// Whether \p F has a loop that the language allows to run for ever.
static bool mayLoopForEver(const Function &F) {
  if (F.mustProgress() || F.willReturn())
    return false;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>, 4> Edges;
  FindFunctionBackedges(F, Edges);
  return any_of(make_first_range(Edges), [](const BasicBlock *Latch) {
    return !findOptionMDForLoopID(getLoopID(*Latch), "llvm.loop.mustprogress");
  });
}

namespace {

/// Adds up what a call and the calls beneath it do.
struct Summarizer {
  const TargetLibraryInfo &TLI;
  CallSummary Result;
  SmallPtrSet<const Function *, 4> Seen;
  unsigned InstructionsLeft = 1000;

  void add(CallEffect E) { Result.Effect = combine(Result.Effect, E); }
  void addAccess(const Value *Pointer, bool IsWrite);
  void addInstruction(const Instruction &I);
  void addCall(const CallBase &Call);
};

} // namespace

void Summarizer::addAccess(const Value *Pointer, bool IsWrite) {
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(Pointer, Objects);
  for (const Value *Object : Objects) {
    const auto *Global = dyn_cast<GlobalVariable>(Object);
    if (isa<AllocaInst>(Object))
      continue;
    if (IsWrite)
      add(CallEffect::Unknown);
    else if (!Global || !(Global->isConstant() || Global->hasExactDefinition()))
      Result.ReadsOtherMemory = true;
    else if (!Global->isConstant())
      Result.Globals.insert(const_cast<GlobalVariable *>(Global));
  }
}

void Summarizer::addInstruction(const Instruction &I) {
  if (isHint(I))
    return;
  if (!InstructionsLeft || I.isVolatile() || I.isAtomic())
    return add(CallEffect::Unknown);
  --InstructionsLeft;
  if (const Value *Pointer = getLoadStorePointerOperand(&I))
    return addAccess(Pointer, isa<StoreInst>(I));
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    addAccess(Copy->getRawSource(), /*IsWrite=*/false);
  if (const auto *Block = dyn_cast<MemIntrinsic>(&I))
    return addAccess(Block->getRawDest(), /*IsWrite=*/true);
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return addCall(*Call);
  if (I.mayReadOrWriteMemory() || I.mayThrow())
    add(CallEffect::Unknown);
}

void Summarizer::addCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !isa<CallInst>(Call) || Call.hasOperandBundles() ||
      Call.isConvergent() || Call.cannotDuplicate() || Call.isStrictFP() ||
      Call.isMustTailCall() || Call.doesNotReturn() || asksAboutFrame(Call))
    return add(CallEffect::Unknown);
  // LLVM may put the library's in the place of one that has its name, depending
  // on what it comes to know of the arguments.
  if (LibFunc Known;
      !Callee->isDeclaration() && TLI.getLibFunc(Call, Known) && TLI.has(Known))
    return add(CallEffect::Unknown);
  bool IsPure = Call.onlyReadsMemory() && Call.willReturn() && !Call.mayThrow();
  if (IsPure && Call.doesNotAccessMemory())
    return;
  // The compiler's runtime for complex numbers carries no attributes.
  if (is_contained({"__mulsc3", "__muldc3", "__divsc3", "__divdc3"},
                   Callee->getName()) &&
      Callee->isDeclaration() && !Call.getType()->isVoidTy())
    return;

  if (Callee->isDeclaration() || Callee->isInterposable()) {
    Result.ReadsOtherMemory |= IsPure;
    if (!IsPure)
      add(getLibraryEffect(Call, TLI));
    return;
  }
  // Recursion is taken to end, as the stack would otherwise.
  if (!Seen.insert(Callee).second)
    return;
  for (const Instruction &I : instructions(Callee)) {
    if (Result.Effect == CallEffect::Unknown)
      return;
    addInstruction(I);
  }
  if (mayLoopForEver(*Callee))
    add(CallEffect::Unknown);
}

CallSummary polly::summarizeCall(const CallBase &Call,
                                 const TargetLibraryInfo &TLI) {
  Summarizer Walk{TLI, {}, {}};
  Walk.addCall(Call);
  return Walk.Result;
}
