//===- Roundings.cpp - Where LLVM decides the bits ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Roundings.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Calls.h"
#include "llvm/Analysis/Polly/Hints.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/VFABIDemangler.h"

using namespace llvm;
using namespace llvm::polly;

/// Beyond these, LLVM's thresholds keep it from unrolling: the iterations of
/// one loop, the copies of one instruction, and the iterations that it peels.
static constexpr uint64_t MaxTrips = 300, MaxCopies = 1024, MaxPeeled = 8;

namespace {

/// The loops that must be unrolled for a value to be constant in some copy, or
/// nothing if it never is. Of a pointer, only the offset need be constant.
using Unrolling = std::optional<SmallSetVector<const Loop *, 4>>;

class Folding {
public:
  Folding(const Function &F, const LoopInfo &LI, ScalarEvolution &SE)
      : F(F), LI(LI), SE(SE) {}

  /// Whether all of \p Values may be constant at once.
  bool mayFold(ArrayRef<const Value *> Values) {
    return isWithinReach(ofAll(Values));
  }

private:
  bool mayPeel(const Loop &L);
  uint64_t copiesOf(const Loop &L);
  bool isWithinReach(const Unrolling &Loops);
  bool holdsConstants(const Value *Pointer);
  Unrolling ofAll(ArrayRef<const Value *> Values);
  Unrolling ofChoice(const Instruction &Choice, const Value *Condition,
                     ArrayRef<const Value *> Arms);
  Unrolling ofPhi(const PHINode &Phi);
  Unrolling ofInstruction(const Instruction &I);
  Unrolling of(const Value *V);

  const Function &F;
  const LoopInfo &LI;
  ScalarEvolution &SE;
  DenseMap<const Value *, Unrolling> Known;
  DenseMap<const Value *, bool> Contents;
  DenseMap<const Loop *, uint64_t> Copies;
  unsigned Depth = 0;
};

} // namespace

static Unrolling always() { return Unrolling(std::in_place); }

static bool isZero(const Value *V) {
  return isa<ConstantFP>(V) && cast<ConstantFP>(V)->isZero();
}

/// LLVM peels the first iterations if they differ from all the others.
bool Folding::mayPeel(const Loop &L) {
  auto IsDecidedEarly = [&](Value *Counter, Value *Limit) {
    const auto *Rising = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(Counter));
    if (!Rising || Rising->getLoop() != &L)
      return false;
    const auto *Gap = dyn_cast<SCEVConstant>(
        SE.getMinusSCEV(SE.getSCEV(Limit), Rising->getStart()));
    return Gap && Gap->getAPInt().abs().ule(MaxPeeled);
  };
  const BasicBlock *Latch = L.getLoopLatch();
  if (Latch && any_of(L.getHeader()->phis(), [&](const PHINode &Phi) {
        return L.isLoopInvariant(Phi.getIncomingValueForBlock(Latch));
      }))
    return true;
  return any_of(L.blocks(), [&](const BasicBlock *BB) {
    return any_of(*BB, [&](const Instruction &I) {
      return isa<ICmpInst, MinMaxIntrinsic>(I) &&
             I.getOperand(0)->getType()->isIntegerTy() &&
             IsDecidedEarly(I.getOperand(0), I.getOperand(1));
    });
  });
}

/// How many copies of \p L it takes to know its phis, or zero if none do.
uint64_t Folding::copiesOf(const Loop &L) {
  if (!Copies.contains(&L)) {
    uint64_t Trips = SE.getSmallConstantMaxTripCount(&L);
    // A pragma lifts the thresholds.
    bool IsForced = Trips && hasPragma(L);
    Copies[&L] = IsForced || mayPeel(L) ? 1 : Trips <= MaxTrips ? Trips : 0;
  }
  return Copies[&L];
}

bool Folding::isWithinReach(const Unrolling &Loops) {
  uint64_t Product = 1;
  return Loops && all_of(*Loops, [&](const Loop *L) {
           return (Product *= copiesOf(*L)) <= MaxCopies;
         });
}

/// Whether LLVM may know some of what \p Pointer points into.
bool Folding::holdsConstants(const Value *Pointer) {
  auto Holds = [&](const Value *Object) {
    if (const auto *Global = dyn_cast<GlobalVariable>(Object))
      if (Global->hasInitializer() &&
          !Global->getInitializer()->isNullValue() &&
          (Global->isConstant() || Global->hasLocalLinkage()))
        return true;
    if (const auto *Table = dyn_cast<LoadInst>(Object))
      if (holdsConstants(Table->getPointerOperand()))
        return true;
    return any_of(instructions(F), [&](const Instruction &I) {
      if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
        return getUnderlyingObject(Copy->getDest()) == Object &&
               holdsConstants(Copy->getSource());
      const auto *Store = dyn_cast<StoreInst>(&I);
      if (!Store || getUnderlyingObject(Store->getPointerOperand()) != Object)
        return false;
      const Value *Stored = Store->getValueOperand();
      return Stored->getType()->isPointerTy()
                 ? holdsConstants(Stored)
                 : !isZero(Stored) &&
                       mayFold({Stored, Store->getPointerOperand()});
    });
  };
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(Pointer, Objects);
  return any_of(Objects, [&](const Value *Object) {
    if (Contents.try_emplace(Object, false).second && Holds(Object))
      Contents[Object] = true;
    return Contents[Object];
  });
}

Unrolling Folding::ofAll(ArrayRef<const Value *> Values) {
  Unrolling Result = always();
  for (const Value *V : Values) {
    Unrolling Own = of(V);
    if (!Own)
      return std::nullopt;
    Result->set_union(*Own);
  }
  return Result;
}

/// A choice goes away with its condition, by folding or by unswitching. A zero
/// rounds alike either way.
Unrolling Folding::ofChoice(const Instruction &Choice, const Value *Condition,
                            ArrayRef<const Value *> Arms) {
  const Loop *L = LI.getLoopFor(Choice.getParent());
  if (Condition && L && !L->isLoopInvariant(Condition) && !of(Condition))
    return std::nullopt;
  for (const Value *Arm : Arms)
    if (Unrolling Result = isZero(Arm) ? std::nullopt : of(Arm))
      return Result;
  return std::nullopt;
}

Unrolling Folding::ofPhi(const PHINode &Phi) {
  SmallVector<const Value *, 2> Incoming(Phi.incoming_values());
  const Loop *L = LI.getLoopFor(Phi.getParent());
  if (!L || L->getHeader() != Phi.getParent()) {
    const Value *Condition = nullptr;
    for (const BasicBlock *From : Phi.blocks())
      if (const auto *Test = dyn_cast<BranchInst>(From->getTerminator());
          Test && Test->isConditional() && L && L->contains(From))
        Condition = Test->getCondition();
    return ofChoice(Phi, Condition, Incoming);
  }
  if (!copiesOf(*L))
    return std::nullopt;
  // The first copy has the start, and unless that is zero it is enough.
  const BasicBlock *Entering = L->getLoopPredecessor();
  if (Entering && !isZero(Phi.getIncomingValueForBlock(Entering)))
    Incoming = {Phi.getIncomingValueForBlock(Entering)};
  Unrolling Result = ofAll(Incoming);
  if (Result)
    Result->insert(L);
  return Result;
}

Unrolling Folding::ofInstruction(const Instruction &I) {
  if (const auto *Phi = dyn_cast<PHINode>(&I))
    return ofPhi(*Phi);
  if (isa<SelectInst>(I))
    return ofChoice(I, I.getOperand(0), {I.getOperand(1), I.getOperand(2)});
  if (I.getType()->isPointerTy() && !isa<GetElementPtrInst>(I))
    return always();
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    Unrolling Result = of(Load->getPointerOperand());
    return Result && holdsConstants(Load->getPointerOperand()) ? Result
                                                               : std::nullopt;
  }
  // LLVM cannot see through a function of another file.
  if (const auto *Call = dyn_cast<CallBase>(&I))
    if (Call->arg_empty() || Call->isNoInline() ||
        any_of(Call->args(), [&](const Value *Argument) {
          return Argument->getType()->isPointerTy() &&
                 !holdsConstants(Argument);
        }))
      return std::nullopt;
  return isa<PtrToIntInst>(I)
             ? std::nullopt
             : ofAll(to_vector_of<const Value *>(I.operand_values()));
}

Unrolling Folding::of(const Value *V) {
  constexpr unsigned MaxDepth = 100;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return isa<Argument>(V) && !V->getType()->isPointerTy() ? std::nullopt
                                                            : always();
  // A cycle of phis is constant if all that enters it is.
  if (Depth < MaxDepth && Known.try_emplace(V, always()).second) {
    ++Depth;
    Unrolling Result = ofInstruction(*I);
    --Depth;
    Known[V] = Result;
  }
  return Known.contains(V) ? Known[V] : always();
}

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

static bool mayFoldFunction(const CallInst &Call, Folding &Constants) {
  // One constant is enough to turn a power into something else.
  StringRef Name = Call.getCalledFunction()->getName();
  if (Name.starts_with("pow") || Name.starts_with("llvm.pow"))
    return any_of(Call.args(), [&](const Value *Argument) {
      return !isa<Constant>(Argument) && Constants.mayFold(Argument);
    });
  return Constants.mayFold(&Call);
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
