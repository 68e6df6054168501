//===- CleanUp.cpp - The passes that make a nest plain to see -------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// They turn objects into scalars. Unswitching, rotation and load elimination
/// would obscure a nest, and are not among them.
///
//===----------------------------------------------------------------------===//

#include "Drafts.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Hints.h"
#include "llvm/Analysis/Polly/Obstacles.h"
#include "llvm/Analysis/Polly/Roundings.h"
#include "llvm/Analysis/Polly/Screen.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/JumpThreading.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether \p L indexes a small local array, such as the components of a
/// vector.
static bool indexesSmallLocal(const Loop &L) {
  constexpr uint64_t MaxBytes = 256;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (const Value *Pointer = getLoadStorePointerOperand(&I)) {
        SmallVector<const Value *, 2> Objects;
        getUnderlyingObjects(Pointer, Objects);
        const auto *Local = dyn_cast<AllocaInst>(Objects[0]);
        std::optional<TypeSize> Size =
            Local ? Local->getAllocationSize(I.getDataLayout()) : std::nullopt;
        if (Size && Size->getKnownMinValue() <= MaxBytes &&
            !L.isLoopInvariant(Pointer))
          return true;
      }
  return false;
}

/// Whether \p L takes subscripts from a constant table, such as the offsets of
/// the neighbours of a cell.
static bool readsOffsets(const Loop &L) {
  return any_of(L.blocks(), [&](BasicBlock *BB) {
    return any_of(*BB, [&](Instruction &I) {
      auto *Load = dyn_cast<LoadInst>(&I);
      auto *Entry = Load
                        ? dyn_cast<GetElementPtrInst>(Load->getPointerOperand())
                        : nullptr;
      auto *Table = Entry ? dyn_cast<GlobalVariable>(getUnderlyingObject(Entry))
                          : nullptr;
      return Table && Table->isConstant() &&
             Table->hasDefinitiveInitializer() && !L.isLoopInvariant(Entry) &&
             I.getType()->isIntegerTy() && feedsAddress(&I);
    });
  });
}

static bool unrollsCheaply(const Loop &L, ScalarEvolution &SE) {
  constexpr uint64_t MaxIterations = 32, MaxInstructions = 2000;
  uint64_t Size = 0;
  for (const BasicBlock *BB : L.blocks())
    Size += BB->sizeWithoutDebug();
  return isTiny(L, SE, std::min(MaxIterations, MaxInstructions / Size));
}

/// Whether \p A and \p B are one value, or the same arithmetic on such.
static bool areEqual(const Value *A, const Value *B, unsigned Depth = 6) {
  const auto *X = dyn_cast<Instruction>(A), *Y = dyn_cast<Instruction>(B);
  return A == B ||
         (Depth && X && Y &&
          isa<GetElementPtrInst, BinaryOperator, CastInst>(X) &&
          !X->isIntDivRem() && X->isSameOperationAs(Y) &&
          X->hasSameSubclassOptionalData(Y) &&
          all_of(zip(X->operands(), Y->operands()), [&](const auto &Pair) {
            return areEqual(std::get<0>(Pair), std::get<1>(Pair), Depth - 1);
          }));
}

/// Computes \p Equals once more ahead of \p Before, as far as they differ.
static Value *recompute(ArrayRef<Value *> Equals, Instruction *Before) {
  if (all_equal(Equals))
    return Equals[0];
  Instruction *Copy = cast<Instruction>(Equals[0])->clone();
  for (Use &Operand : Copy->operands())
    Operand = recompute(map_to_vector(Equals,
                                      [&](Value *V) {
                                        return cast<User>(V)->getOperand(
                                            Operand.getOperandNo());
                                      }),
                        Before);
  Copy->insertBefore(Before);
  return Copy;
}

/// Moves a store into \p Join if all ways there end with one to the same cell.
static bool joinLastStores(BasicBlock &Join, const LoopInfo &LI) {
  SmallVector<StoreInst *, 4> Stores;
  for (BasicBlock *From : predecessors(&Join)) {
    auto Last = find_if(reverse(*From), [](const Instruction &I) {
      return I.mayHaveSideEffects() || I.mayReadFromMemory();
    });
    auto *Store = Last == From->rend() ? nullptr : dyn_cast<StoreInst>(&*Last);
    if (!Store || !Store->isSimple() || !From->getSingleSuccessor() ||
        LI.getLoopFor(From) != LI.getLoopFor(&Join))
      return false;
    Stores.push_back(Store);
    if (!Store->isSameOperationAs(Stores[0]) ||
        !areEqual(Store->getPointerOperand(), Stores[0]->getPointerOperand()))
      return false;
  }
  if (Stores.size() < 2)
    return false;

  auto *Joined = cast<StoreInst>(Stores[0]->clone());
  Joined->insertBefore(Join, Join.getFirstInsertionPt());
  PHINode *Chosen = PHINode::Create(getLoadStoreType(Joined), Stores.size(), "",
                                    Join.begin());
  Joined->setOperand(0, Chosen);
  Joined->setOperand(
      1, recompute(map_to_vector(Stores,
                                 [](StoreInst *S) { return S->getOperand(1); }),
                   Joined));
  Joined->mergeDIAssignID(
      SmallVector<const Instruction *, 4>(Stores.begin(), Stores.end()));
  for (StoreInst *Store : Stores) {
    Chosen->addIncoming(Store->getValueOperand(), Store->getParent());
    combineMetadataForCSE(Joined, Store, /*DoesKMove=*/true);
    Store->eraseFromParent();
  }
  return true;
}

namespace {

/// Unrolls the loops that keep local arrays from becoming scalars, or offsets
/// from being constants. LLVM would unroll them later in any case.
struct ExposeLocalsPass : PassInfoMixin<ExposeLocalsPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    auto &LI = FAM.getResult<LoopAnalysis>(F);
    SmallVector<Loop *, 4> Chosen;
    for (Loop *L : LI.getLoopsInPreorder())
      if (!L->isOutermost() && hasUnrollTransformation(L) == TM_Unspecified &&
          !permitsReordering(*L) &&
          (indexesSmallLocal(*L) || readsOffsets(*L)) &&
          unrollsCheaply(*L, FAM.getResult<ScalarEvolutionAnalysis>(F)) &&
          !checkRoundings(*L, LI, FAM.getResult<ScalarEvolutionAnalysis>(F),
                          FAM.getResult<TargetLibraryAnalysis>(F)))
        Chosen.push_back(L);
    if (Chosen.empty())
      return PreservedAnalyses::all();

    auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
    auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
    auto &AC = FAM.getResult<AssumptionAnalysis>(F);
    for (Loop *L : LI)
      simplifyLoop(L, &DT, &LI, &SE, &AC, nullptr, /*PreserveLCSSA=*/false);
    for (Loop *L : LI)
      formLCSSARecursively(*L, DT, &LI, &SE);
    for (Loop *L : reverse(Chosen)) {
      UnrollLoopOptions Whole{};
      if ((Whole.Count = SE.getSmallConstantTripCount(L)))
        UnrollLoop(L, Whole, &LI, &SE, &DT, &AC,
                   &FAM.getResult<TargetIRAnalysis>(F), /*ORE=*/nullptr,
                   /*PreserveLCSSA=*/true);
    }
    return PreservedAnalyses::none();
  }
};

/// A `return` or `break` leaves a scope by way of its clean-up, with a flag for
/// where to go on. Gives each such exit an edge of its own.
struct StraightenExitsPass : PassInfoMixin<StraightenExitsPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    const auto &LI = FAM.getResult<LoopAnalysis>(F);
    bool HasFlag = any_of(F, [&](BasicBlock &BB) {
      const Loop *L = LI.getLoopFor(&BB);
      if (!L || L->getHeader() == &BB || !L->isLoopExiting(&BB) ||
          !isa<BranchInst, SwitchInst>(BB.getTerminator()))
        return false;
      auto *Flag = dyn_cast<PHINode>(BB.getTerminator()->getOperand(0));
      return Flag && all_of(Flag->incoming_values(), IsaPred<ConstantInt>);
    });
    return HasFlag ? JumpThreadingPass().run(F, FAM) : PreservedAnalyses::all();
  }
};

/// Has one store of a choice take the place of a store to the same cell on each
/// of several branches. The model would make each a statement under a test.
struct JoinStoresPass : PassInfoMixin<JoinStoresPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    const auto &LI = FAM.getResult<LoopAnalysis>(F);
    bool IsChanged = false;
    for (BasicBlock &BB : F)
      if (LI.getLoopDepth(&BB) > 1 && !LI.isLoopHeader(&BB))
        while (joinLastStores(BB, LI))
          IsChanged = true;
    return IsChanged ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

} // namespace

static void addRound(FunctionPassManager &Passes) {
  Passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  Passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Passes.addPass(InstCombinePass());
  Passes.addPass(SimplifyCFGPass());
}

FunctionPassManager polly::buildCleanUp() {
  FunctionPassManager Passes;
  addRound(Passes);
  return Passes;
}

FunctionPassManager polly::buildLoopCleanUp() {
  FunctionPassManager Passes;
  Passes.addPass(StraightenExitsPass());
  Passes.addPass(ExposeLocalsPass());
  Passes.addPass(JoinStoresPass());
  Passes.addPass(InstCombinePass());
  addRound(Passes);
  Passes.addPass(LoopSimplifyPass());
  return Passes;
}
