//===- Candidates.cpp - The IR that can be modelled -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Calls.h"
#include "llvm/Analysis/Polly/Hints.h"
#include "llvm/Analysis/Polly/Nest.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::polly;

static constexpr unsigned MaxInstructions = 2000, MaxLoops = 40;

bool polly::isHint(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return false;
  if (Call->isLifetimeStartOrEnd())
    return isa<AllocaInst>(Call->getArgOperand(1));
  return isa<DbgInfoIntrinsic, AssumeInst, NoAliasScopeDeclInst>(Call) ||
         Call->getIntrinsicID() == Intrinsic::prefetch;
}

static bool isScalar(const Type *Ty) {
  return Ty->isFloatTy() || Ty->isDoubleTy() ||
         (Ty->isPointerTy() && Ty->getPointerAddressSpace() == 0) ||
         (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64);
}

unsigned polly::getNumParts(const Type *Ty) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return Vector->getNumElements() == 2 && Ty->getScalarType()->isFloatTy()
               ? 2
               : 0;
  if (const auto *Struct = dyn_cast<StructType>(Ty))
    return Struct->getNumElements() == 2 && all_equal(Struct->elements()) &&
                   (Struct->getElementType(0)->isFloatTy() ||
                    Struct->getElementType(0)->isDoubleTy())
               ? 2
               : 0;
  return isScalar(Ty);
}

Type *polly::getPartType(Type *Ty) {
  return Ty->isStructTy() ? Ty->getStructElementType(0) : Ty->getScalarType();
}

StringRef polly::getErrnoLocator(const Module &M) {
  Triple Target(M.getTargetTriple());
  return Target.isOSLinux() && !Target.isAndroid() ? "__errno_location" : "";
}

/// The x87 rounds a value only when it leaves a register, so results would
/// depend on which values stay in one.
static bool computesOnX87(const Function &F, const Triple &Target) {
  StringRef Features = F.getFnAttribute("target-features").getValueAsString();
  return Target.isX86() && !Features.contains("-x87") &&
         (Target.isArch32Bit() ? !Features.contains("+sse2")
                               : Features.contains("-sse2"));
}

/// The new code would inherit these conventions, which suit no ordinary call.
static bool isSpecialEntry(const Function &F) {
  return F.getCallingConv() == CallingConv::X86_INTR ||
         any_of(ArrayRef<StringRef>{"interrupt", "no_caller_saved_registers",
                                    "cmse_nonsecure_entry"},
                [&](StringRef Name) { return F.hasFnAttribute(Name); });
}

bool polly::isEligible(const Function &F) {
  // Elsewhere the guard's 64-bit arithmetic needs a runtime library.
  Triple Target(F.getParent()->getTargetTriple());
  if (Target.isBPF() || Target.isWasm() || Target.isAMDGPU() ||
      Target.isNVPTX() || Target.isSPIRV() || Target.isSPIR() ||
      Target.isArch16Bit() || computesOnX87(F, Target) ||
      (Target.isArch32Bit() && F.hasFnAttribute("no-builtins")) ||
      isSpecialEntry(F) ||
      any_of(F, [](const BasicBlock &BB) { return BB.hasAddressTaken(); }))
    return false;
  return none_of(
      ArrayRef{Attribute::OptimizeNone, Attribute::OptimizeForSize,
               Attribute::MinSize, Attribute::Cold, Attribute::StrictFP,
               Attribute::SanitizeAddress, Attribute::SanitizeHWAddress,
               Attribute::SanitizeMemory, Attribute::SanitizeThread,
               Attribute::SanitizeMemTag, Attribute::SanitizeNumericalStability,
               Attribute::PresplitCoroutine},
      [&](Attribute::AttrKind Kind) { return F.hasFnAttribute(Kind); });
}

MDNode *polly::getLoopID(const BasicBlock &BB) {
  MDNode *ID = BB.getTerminator()->getMetadata(LLVMContext::MD_loop);
  return ID && ID->getNumOperands() && ID->getOperand(0) == ID ? ID : nullptr;
}

bool polly::isDone(const Loop &L) { return findOptionMDForLoop(&L, DoneKey); }

bool polly::isNest(const Loop &L) { return !L.isInnermost(); }

/// Whether all ways from \p BB soon come to a call that does not return.
static bool isDeadEnd(const BasicBlock *BB, unsigned MaxBlocks = 6) {
  const Instruction *End = BB->getTerminator();
  if (isa<UnreachableInst>(End) || MaxBlocks == 1)
    return isa<UnreachableInst>(End);
  if (const auto *Invoke = dyn_cast<InvokeInst>(End))
    return isDeadEnd(Invoke->getNormalDest(), MaxBlocks - 1);
  return isa<BranchInst>(End) &&
         all_of(successors(BB), [&](const BasicBlock *Next) {
           return isDeadEnd(Next, MaxBlocks - 1);
         });
}

SmallVector<Loop::Edge, 2> polly::getExits(const Loop &L) {
  SmallVector<Loop::Edge, 2> Exits;
  L.getExitEdges(Exits);
  if (Exits.size() > 1)
    erase_if(Exits, [](const Loop::Edge &E) { return isDeadEnd(E.second); });
  return Exits;
}

BasicBlock *polly::getExiting(const Loop &L) {
  SmallVector<Loop::Edge, 2> Exits = getExits(L);
  return Exits.size() == 1 ? Exits[0].first : nullptr;
}

BasicBlock *polly::getExit(const Loop &L) {
  SmallVector<Loop::Edge, 2> Exits = getExits(L);
  return Exits.size() == 1 ? Exits[0].second : nullptr;
}

bool polly::isOutsideDeepestLoops(const Instruction &I, const Loop &Root) {
  unsigned Deepest = 0, Own = 0;
  for (const Loop *L : Root.getLoopsInPreorder()) {
    Deepest = std::max(Deepest, L->getLoopDepth());
    Own = L->contains(&I) ? L->getLoopDepth() : Own;
  }
  return Own < Deepest;
}

static std::optional<Refusal::Kind> checkAccess(const Instruction &I,
                                                Type *Ty) {
  if (I.isVolatile() || I.isAtomic())
    return Refusal::OrderedAccess;
  // Narrower or odd integers are laid out differently in a vector.
  uint64_t Bits = getPartType(Ty)->getScalarSizeInBits();
  if (Ty->isIntegerTy() && (Bits < 8 || !isPowerOf2_64(Bits)))
    return Refusal::UnsupportedType;
  return std::nullopt;
}

std::optional<Refusal::Kind>
polly::checkInstruction(const Instruction &I, const TargetLibraryInfo &TLI) {
  if (isHint(I) || isa<BranchInst>(I) ||
      (isa<SwitchInst>(I) && isScalar(I.getOperand(0)->getType())))
    return std::nullopt;
  if (const auto *Transfer = dyn_cast<MemIntrinsic>(&I)) {
    if (Transfer->isVolatile())
      return Refusal::OrderedAccess;
    return all_of(Transfer->args(),
                  [](const Use &U) { return isScalar(U->getType()); })
               ? std::nullopt
               : std::optional(Refusal::UnsupportedType);
  }
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && (I.getType()->isVoidTy() ||
               summarizeCall(*Call, TLI).Effect == CallEffect::Unknown))
    return Refusal::UnknownCall;
  if (I.isTerminator())
    return Refusal::UnsupportedInstruction;
  if (!I.getType()->isVoidTy() && !getNumParts(I.getType()))
    return Refusal::UnsupportedType;
  for (const Use &U : I.operands()) {
    unsigned Parts = getNumParts(U->getType());
    // Only what works on each part alone may take a pair.
    bool NeedsWhole = isa<CastInst>(I) || (Call && !isa<IntrinsicInst>(I));
    if (!Parts || (Parts > 1 && (NeedsWhole || isa<CmpInst>(I))))
      return Refusal::UnsupportedType;
  }
  switch (I.getOpcode()) {
  case Instruction::Load:
    return checkAccess(I, I.getType());
  case Instruction::Store:
    return checkAccess(I, I.getOperand(0)->getType());
  case Instruction::ExtractElement:
  case Instruction::InsertElement: {
    const auto *Index =
        dyn_cast<ConstantInt>(I.getOperand(I.getNumOperands() - 1));
    if (Index && Index->getValue().ult(2))
      return std::nullopt;
    return Refusal::UnsupportedInstruction;
  }
  case Instruction::Call:
    // An intrinsic must treat all parts of a pair alike.
    if (isa<IntrinsicInst>(I) && any_of(Call->args(), [&](const Use &U) {
          return getNumParts(U->getType()) != getNumParts(I.getType());
        }))
      return Refusal::UnsupportedType;
    if (isa<IntrinsicInst>(I) && getNumParts(I.getType()) > 1 &&
        !is_contained({Intrinsic::fmuladd, Intrinsic::fma, Intrinsic::fabs},
                      Call->getIntrinsicID()))
      return Refusal::UnsupportedType;
    return std::nullopt;
  case Instruction::ShuffleVector:
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
  case Instruction::PHI:
  case Instruction::Select:
  case Instruction::Freeze:
  case Instruction::FNeg:
  case Instruction::ICmp:
  case Instruction::FCmp:
  case Instruction::GetElementPtr:
    return std::nullopt;
  default:
    if (I.isCast() && getNumParts(I.getType()) > 1)
      return Refusal::UnsupportedType;
    if (I.isBinaryOp() || I.isCast())
      return std::nullopt;
    return Refusal::UnsupportedInstruction;
  }
}

std::optional<Refusal> polly::checkBlock(const BasicBlock &BB,
                                         const TargetLibraryInfo &TLI) {
  for (const Instruction &I : BB)
    if (std::optional<Refusal::Kind> Reason = checkInstruction(I, TLI))
      return Refusal{*Reason, &I};
  return std::nullopt;
}

/// There each call must name its handler, or the back end drops it.
static bool isInFunclet(const Loop &Root) {
  Function &F = *Root.getHeader()->getParent();
  return F.hasPersonalityFn() &&
         isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn())) &&
         any_of(colorEHFunclets(F).lookup(Root.getHeader()),
                [](BasicBlock *Owner) { return !Owner->isEntryBlock(); });
}

std::optional<Refusal> polly::checkForm(const Loop &Root,
                                        const TargetLibraryInfo &TLI) {
  SmallVector<const Loop *, 4> Loops = Root.getLoopsInPreorder();
  if (any_of(drop_begin(Loops), [](const Loop *L) { return isDone(*L); }))
    return Refusal{Refusal::NestWithin};
  unsigned Size = 0;
  for (const BasicBlock *BB : Root.blocks()) {
    if (std::optional<Refusal> Why = checkBlock(*BB, TLI))
      return Why;
    Size += BB->size() - count_if(*BB, isHint);
  }
  if (Size > MaxInstructions || Loops.size() > MaxLoops)
    return Refusal{Refusal::TooComplex};

  // From the inside, where an exit that leaves several loops stands.
  for (const Loop *L : reverse(Loops)) {
    const Instruction *Where = L->getHeader()->getTerminator();
    const BasicBlock *Entering = L->getLoopPredecessor();
    SmallVector<Loop::Edge, 2> Exits = getExits(*L);
    if (Exits.size() > 1) {
      const auto *Early = find_if(Exits, [&](const Loop::Edge &E) {
        // The loop's own test stands at its start.
        if (DebugLoc Start = L->getStartLoc())
          return E.first->getTerminator()->getDebugLoc() != Start;
        return E.first != L->getHeader() && E.first != L->getLoopLatch();
      });
      const BasicBlock *Test = (Early == Exits.end() ? Exits[1] : *Early).first;
      return Refusal{Refusal::EarlyExit, Test->getTerminator()};
    }
    if (!Entering || !L->getHeader()->hasNPredecessors(2) || Exits.empty() ||
        !all_of(
            ArrayRef<const BasicBlock *>{Entering, L->getLoopLatch(),
                                         Exits[0].first},
            [](auto *BB) { return isa<BranchInst>(BB->getTerminator()); }) ||
        (L != &Root && !L->getParentLoop()->contains(Exits[0].second)))
      return Refusal{Refusal::IrregularLoop, Where};
    if (hasProhibition(*L))
      return Refusal{Refusal::Pragma, Where};
    // A block copy counts as one more loop.
    if (L->getLoopDepth() - Root.getLoopDepth() + 2 > MaxDepth)
      return Refusal{Refusal::TooComplex, Where};
  }
  if (takesShortChunks(Root))
    return Refusal{Refusal::ShortChunks};
  if (isInFunclet(Root))
    return Refusal{Refusal::InFunclet};
  return std::nullopt;
}
