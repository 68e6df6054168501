//===- Roundings.cpp - Where LLVM decides the bits ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Roundings.h"
#include "Folding.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/Polly/Calls.h"
#include "llvm/Analysis/Polly/Hints.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/VFABIDemangler.h"

using namespace llvm;
using namespace llvm::polly;

bool polly::isStrictMultiplyAdd(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getIntrinsicID() == Intrinsic::fmuladd &&
         !I.hasAllowContract() && !I.hasAllowReassoc();
}

/// Whether a product with \p Factor needs no rounding.
static bool isPowerOfTwo(const Value *Factor) {
  const auto *C = dyn_cast<ConstantFP>(Factor);
  return C && (C->isZero() || C->getValue().getExactLog2Abs() != INT_MIN);
}

/// Whether \p Factor is an integer so small that the square of it is exact.
static bool isSmallInteger(const Value *Factor, ScalarEvolution &SE) {
  constexpr unsigned MaxBits = 12;
  if (const auto *C = dyn_cast<ConstantFP>(Factor))
    return C->getValue().isInteger() && ilogb(C->getValue()) < int(MaxBits);
  const auto *Conversion = dyn_cast<CastInst>(Factor);
  if (!Conversion || !Conversion->getSrcTy()->isIntegerTy() ||
      isa<BitCastInst>(Conversion))
    return false;
  const SCEV *Integer = SE.getSCEV(Conversion->getOperand(0));
  return isa<UIToFPInst>(Conversion)
             ? SE.getUnsignedRange(Integer).getActiveBits() <= MaxBits
             : SE.getSignedRange(Integer).getMinSignedBits() <= MaxBits;
}

/// A constant product is rounded, though the CPU would fuse it. A constant sum
/// of one is fused, though the CPU may not be able to. Whether the addend is
/// constant cannot be told: LLVM threads its way through conditions.
static bool mayFoldMultiplyAdd(const CallInst &Call, Folding &Constants,
                               ScalarEvolution &SE) {
  const Value *A = Call.getArgOperand(0), *B = Call.getArgOperand(1);
  if (isPowerOfTwo(A) || isPowerOfTwo(B) ||
      (isSmallInteger(A, SE) && isSmallInteger(B, SE)))
    return false;
  return Constants.mayFold({A, B});
}

/// Whether the result of \p Call is one that libraries need not agree on.
static bool isApproximate(const CallInst &Call) {
  Type *Ty = Call.getType();
  if (!Call.getCalledFunction() ||
      !(Ty->isFPOrFPVectorTy() || Ty->isStructTy()) ||
      (isa<FPMathOperator>(Call) && Call.hasApproxFunc()))
    return false;
  if (Intrinsic::ID ID = Call.getIntrinsicID())
    return is_contained({Intrinsic::exp, Intrinsic::exp2, Intrinsic::exp10,
                         Intrinsic::log, Intrinsic::log2, Intrinsic::log10,
                         Intrinsic::pow, Intrinsic::powi, Intrinsic::sin,
                         Intrinsic::cos, Intrinsic::tan, Intrinsic::asin,
                         Intrinsic::acos, Intrinsic::atan, Intrinsic::sinh,
                         Intrinsic::cosh, Intrinsic::tanh},
                        ID);
  return !isLibrarySquareRoot(Call);
}

bool polly::roundsOtherwiseAsConstant(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return isStrictMultiplyAdd(I) || (Call && isApproximate(*Call) &&
                                    Call->getCalledFunction()->isDeclaration());
}

static bool mayFoldFunction(const CallInst &Call, Folding &Constants) {
  // One constant is enough to turn a power into something else.
  StringRef Name = Call.getCalledFunction()->getName();
  if (Name.starts_with("pow") || Name.starts_with("llvm.pow"))
    return any_of(Call.args(), [&](const Value *Argument) {
      return !isa<Constant>(Argument) && Constants.mayFold(Argument);
    });
  return Constants.mayFold(&Call);
}

static bool mayRoundAsConstant(const CallInst &Call, Folding &Constants,
                               ScalarEvolution &SE) {
  return isStrictMultiplyAdd(Call)
             ? mayFoldMultiplyAdd(Call, Constants, SE)
             : isApproximate(Call) && mayFoldFunction(Call, Constants);
}

bool polly::becomesReal(const Value &Integer, const Loop &Root) {
  SmallSetVector<const Value *, 8> Reached;
  if (!isa<Constant>(Integer))
    Reached.insert(&Integer);
  for (unsigned Next = 0; Next < Reached.size(); ++Next)
    for (const User *U : Reached[Next]->users()) {
      if (U->getType()->isFloatingPointTy() && isa<CastInst>(U) &&
          Root.contains(cast<Instruction>(U)))
        return true;
      if (isa<CastInst, BinaryOperator>(U) && U->getType()->isIntegerTy())
        Reached.insert(U);
    }
  return false;
}

bool polly::beginsToFuse(const Function &Caller, const Function &Callee) {
  auto Fuses = [](const Function &F) {
    return F.getFnAttribute("target-features")
        .getValueAsString()
        .contains("+fma");
  };
  return Fuses(Caller) && !Fuses(Callee);
}

/// Whether it is up to LLVM's inliner if the multiply-adds of \p F are fused.
static bool mayBeInlinedAndFused(const Function &F) {
  SmallSetVector<const Function *, 8> Hosts;
  Hosts.insert(&F);
  for (unsigned Next = 0; Next < Hosts.size(); ++Next)
    for (const User *U : Hosts[Next]->users()) {
      const auto *Call = dyn_cast<CallBase>(U);
      if (!Call || Call->isNoInline())
        continue;
      if (!beginsToFuse(*Call->getFunction(), F))
        Hosts.insert(Call->getFunction());
      else if (Next > 0 || !Call->hasFnAttr(Attribute::AlwaysInline))
        return true;
    }
  return false;
}

/// A sum or product of reals in \p L that only a pragma lets LLVM reorder. How
/// it rounds depends on the vectors, and so on what is known of its length.
/// Even a draft would change that, so this goes by form; the model finds the
/// other recurrences, by their dependences.
static const Instruction *findPermittedSum(const Loop &L) {
  auto IsRunning = [&](const Value *V) {
    if (const auto *Phi = dyn_cast<PHINode>(V))
      return Phi->getParent() == L.getHeader();
    const auto *Load = dyn_cast<LoadInst>(V);
    return Load && L.isLoopInvariant(Load->getPointerOperand()) &&
           any_of(Load->getPointerOperand()->users(), [&](const User *U) {
             return isa<StoreInst>(U) && L.contains(cast<StoreInst>(U));
           });
  };
  if (permitsReordering(L))
    for (const BasicBlock *BB : L.blocks())
      for (const Instruction &I : *BB)
        if (I.getType()->isFPOrFPVectorTy() &&
            (I.isBinaryOp() || isStrictMultiplyAdd(I)) &&
            !I.hasAllowReassoc() && any_of(I.operands(), IsRunning))
          return &I;
  return nullptr;
}

std::optional<Refusal> polly::checkRoundings(const Loop &Root,
                                             const LoopInfo &LI,
                                             ScalarEvolution &SE,
                                             const TargetLibraryInfo &TLI) {
  const Function &F = *Root.getHeader()->getParent();
  for (const Loop *L : Root.getLoopsInPreorder())
    if (const Instruction *Sum = findPermittedSum(*L))
      return Refusal{Refusal::ReorderingHint, Sum};
  Folding Constants(F, LI, SE);
  const CallInst *Fusable = nullptr;
  for (const BasicBlock *BB : Root.blocks())
    for (const Instruction &I : *BB) {
      const auto *Call = dyn_cast<CallInst>(&I);
      if (isStrictMultiplyAdd(I) && mayFoldMultiplyAdd(*Call, Constants, SE))
        return Refusal{Refusal::FoldedConstants, Call};
      if (isStrictMultiplyAdd(I))
        Fusable = Call;
      if (!Call || !isApproximate(*Call))
        continue;
      if (!Call->getCalledFunction()->isDeclaration())
        Fusable = Call;
      if (Call->hasFnAttr(VFABI::MappingsAttrName) ||
          TLI.isFunctionVectorizable(Call->getCalledFunction()->getName()))
        return Refusal{Refusal::VectorLibrary, Call};
      if (mayFoldFunction(*Call, Constants))
        return Refusal{Refusal::FoldedConstants, Call};
    }
  if (Fusable && mayBeInlinedAndFused(F))
    return Refusal{Refusal::FusingCaller, Fusable};
  return std::nullopt;
}

LaterRoundings::LaterRoundings(const Function &F, const LoopInfo &LI,
                               ScalarEvolution &SE) {
  Folding Constants(F, LI, SE, /*SeesFinalValues=*/true);
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !mayRoundAsConstant(*Call, Constants, SE))
      continue;
    SmallSetVector<const Instruction *, 8> Sources;
    Sources.insert(Call);
    for (unsigned Next = 0; Next < Sources.size(); ++Next)
      for (const Value *Operand : Sources[Next]->operands())
        if (isa<Instruction>(Operand) && !Operand->getType()->isPointerTy() &&
            Constants.mayFold(Operand))
          Sources.insert(cast<Instruction>(Operand));
    Folded.emplace_back(Call, Sources.takeVector());
  }
  if (Folded.empty())
    return;
  for (const Instruction &I : instructions(F))
    if (const auto *Store = dyn_cast<StoreInst>(&I)) {
      if (Constants.mayFold(
              {Store->getValueOperand(), Store->getPointerOperand()}) &&
          !Store->getValueOperand()->getType()->isPointerTy())
        Writers.emplace_back(&I,
                             getUnderlyingObject(Store->getPointerOperand()));
    } else if (const auto *Copy = dyn_cast<MemTransferInst>(&I)) {
      Writers.emplace_back(&I, getUnderlyingObject(Copy->getDest()));
    }
}

/// Whether LLVM could bring a constant through or out of \p Root to \p Load.
bool LaterRoundings::mayForwardTo(const LoadInst &Load, const Loop &Root,
                                  AAResults &AA, const LoopInfo &LI,
                                  const DominatorTree &DT) const {
  MemoryLocation Cell = MemoryLocation::get(&Load);
  auto Overwrites = [&](const Instruction &I) {
    const auto *Store = dyn_cast<StoreInst>(&I);
    return Store && !isa<Constant>(Store->getValueOperand()) &&
           isModSet(AA.getModRefInfo(Store, Cell));
  };
  auto Supplies = [&](const auto &Writer) {
    auto [Write, Object] = Writer;
    // A loop around it may be unrolled.
    const BasicBlock *Start = Write->getParent();
    for (const Loop *L = LI.getLoopFor(Start); L && !L->contains(&Load);
         L = L->getParentLoop())
      Start = L->getHeader();
    return Object == getUnderlyingObject(Cell.Ptr) &&
           isModSet(AA.getModRefInfo(Write, Cell)) &&
           DT.dominates(Start, Load.getParent()) &&
           (Root.contains(Write) || DT.dominates(Start, Root.getHeader()));
  };
  return any_of(Writers, Supplies) &&
         none_of(Root.blocks(),
                 [&](BasicBlock *BB) { return any_of(*BB, Overwrites); }) &&
         isPotentiallyReachable(Root.getHeader(), Load.getParent(), nullptr,
                                &DT, &LI);
}

std::optional<Refusal> LaterRoundings::check(const Loop &Root, AAResults &AA,
                                             const LoopInfo &LI,
                                             const DominatorTree &DT) const {
  auto IsHidden = [&](const Instruction *Source) {
    const auto *Load = dyn_cast<LoadInst>(Source);
    return Root.contains(Source) ||
           (Load && mayForwardTo(*Load, Root, AA, LI, DT));
  };
  for (const auto &[Call, Sources] : Folded)
    if (!Root.contains(Call) && any_of(Sources, IsHidden))
      return Refusal{Refusal::FoldedConstants, Call};
  return std::nullopt;
}
