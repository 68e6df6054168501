//===- Screen.cpp - Which functions deserve a closer look -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Screen.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Calls.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Containers.h"
#include "llvm/Analysis/Polly/Obstacles.h"
#include "llvm/Analysis/Polly/Preludes.h"
#include "llvm/Analysis/Polly/Roundings.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether \p L counts from a constant to what is none. Scalar evolution would
/// tell as well, after a walk through all the code ahead of the loop.
static bool hasVariableLength(const Loop &L) {
  std::optional<CountedLoop> Counted = CountedLoop::find(L);
  if (!Counted)
    return false;
  const Value *Bound = Counted->bound();
  // As in n - 1, or in a widened n.
  for (unsigned Step = 0; Step < 2; ++Step)
    if (const auto *I = dyn_cast<Instruction>(Bound);
        I &&
        (isa<SExtInst, ZExtInst>(I) || (I->getOpcode() == Instruction::Add &&
                                        isa<Constant>(I->getOperand(1)))))
      Bound = I->getOperand(0);
  return isa<Argument, LoadInst>(Bound) &&
         isa<Constant>(Counted->Counter->getIncomingValueForBlock(
             L.getLoopPredecessor()));
}

bool polly::isTiny(const Loop &L, ScalarEvolution &SE, uint64_t MaxIterations) {
  uint64_t Iterations = 1;
  for (const Loop *Inner : L.getLoopsInPreorder()) {
    unsigned Trips =
        hasVariableLength(*Inner) ? 0 : SE.getSmallConstantTripCount(Inner);
    if (!Trips || (Iterations *= Trips) > MaxIterations)
      return false;
  }
  return true;
}

/// Whether all ways to \p BB take an edge that a hint has marked as rare.
static bool followsUnlikelyEdge(const BasicBlock &BB, const LoopInfo &LI) {
  // __builtin_expect gives one in 2001.
  constexpr uint64_t Rare = 1000;
  const BasicBlock *From = BB.getUniquePredecessor();
  SmallVector<uint32_t, 2> Weights;
  if (!From || !extractBranchWeights(*From->getTerminator(), Weights))
    return false;
  // However long a loop is expected to run, it ends.
  if (const Loop *Around = LI.getLoopFor(From);
      Around && !Around->contains(&BB))
    return false;
  uint64_t Own = 0, All = 0;
  for (auto [To, Weight] : zip(successors(From), Weights)) {
    All += Weight;
    Own += To == &BB ? Weight : 0;
  }
  return Own * Rare < All;
}

bool polly::isCold(const Loop &L, FunctionAnalysisManager &FAM) {
  Function &F = *L.getHeader()->getParent();
  const auto *PSI =
      FAM.getResult<ModuleAnalysisManagerFunctionProxy>(F)
          .getCachedResult<ProfileSummaryAnalysis>(*F.getParent());
  // With a profile, the weights are counts, and a rare nest may still be long.
  if (F.hasProfileData())
    return PSI && PSI->hasProfileSummary() && !PSI->hasPartialSampleProfile() &&
           all_of(L.blocks(), [&](const BasicBlock *BB) {
             return PSI->isColdBlock(BB,
                                     &FAM.getResult<BlockFrequencyAnalysis>(F));
           });

  const auto &LI = FAM.getResult<LoopAnalysis>(F);
  for (const DomTreeNode *Node =
           FAM.getResult<DominatorTreeAnalysis>(F)[L.getHeader()];
       Node; Node = Node->getIDom())
    if (followsUnlikelyEdge(*Node->getBlock(), LI))
      return true;
  return false;
}

/// Where \p V is loaded from, also if a function that does nothing else hides
/// the load. Null for other values.
static const Value *findLoadedAddress(const Value *V) {
  if (const auto *Load = dyn_cast<LoadInst>(V))
    return Load->getPointerOperand();
  const auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || Callee->isDeclaration() || Callee->isInterposable())
    return nullptr;
  const auto *Return = dyn_cast<ReturnInst>(Callee->front().getTerminator());
  const auto *Load =
      Return ? dyn_cast_or_null<LoadInst>(Return->getReturnValue()) : nullptr;
  const auto *From =
      Load ? dyn_cast<Argument>(Load->getPointerOperand()) : nullptr;
  return From ? Call->getArgOperand(From->getArgNo()) : nullptr;
}

/// The instructions of \p L that \p V is computed from. Other calls than loads
/// may ignore their arguments, so the search ends there.
static SmallSetVector<const Instruction *, 16> findInputs(const Value *V,
                                                          const Loop &L) {
  constexpr unsigned MaxInputs = 32;
  SmallSetVector<const Instruction *, 16> Inputs;
  auto Add = [&](const Value *Input) {
    if (const auto *I = dyn_cast<Instruction>(Input);
        I && L.contains(I) && (!isa<CallBase>(I) || findLoadedAddress(I)))
      Inputs.insert(I);
  };
  Add(V);
  for (unsigned Next = 0; Next < std::min<size_t>(Inputs.size(), MaxInputs);
       ++Next)
    for_each(Inputs[Next]->operands(), Add);
  return Inputs;
}

const Instruction *polly::findExitOnData(const Loop &L,
                                         const DominatorTree &DT) {
  auto IsCarried = [&](const Instruction *I) {
    return isa<PHINode>(I) && I->getParent() == L.getHeader();
  };
  auto ReadsOn = [&](const Instruction *I) {
    const Value *Address = findLoadedAddress(I);
    return Address && any_of(findInputs(Address, L), IsCarried);
  };
  for (auto [From, To] : getExits(L))
    if (const Instruction *Branch = From->getTerminator();
        isa<BranchInst, SwitchInst>(Branch) &&
        any_of(findInputs(Branch->getOperand(0), L), ReadsOn) &&
        !findSwitch(To, L, DT, From))
      return Branch;
  return nullptr;
}

/// The blocks that remain of \p L once settings have switched off all that is
/// not plain. None if they cannot.
static SmallVector<BasicBlock *, 16>
findPlainPart(const Loop &L, const DominatorTree &DT,
              function_ref<bool(BasicBlock *)> IsPlain) {
  SmallVector<BasicBlock *, 16> Left(L.blocks());
  for (BasicBlock *BB : L.blocks()) {
    if (IsPlain(BB))
      continue;
    std::optional<Switch> Edges = findSwitch(BB, L, DT);
    if (!Edges)
      return {};
    erase_if(Left, [&](BasicBlock *Other) {
      return DT.dominates(Edges->front().second, Other);
    });
  }
  return Left;
}

static bool computesReals(const BasicBlock *BB) {
  return any_of(*BB, [](const Instruction &I) {
    return isa<BinaryOperator, CallInst>(I) && I.getType()->isFPOrFPVectorTy();
  });
}

const Instruction *polly::findLengthFromData(const Loop &Root) {
  if (any_of(Root.blocks(), computesReals))
    return nullptr;
  auto IsCarried = [&](const Instruction *I) {
    return isa<PHINode>(I) && I->getParent() == Root.getHeader();
  };
  // The ends of a container are pointers.
  auto ReadsOn = [&](const Instruction *I) {
    const Value *Address = findLoadedAddress(I);
    return Address && I->getType()->isIntegerTy() &&
           any_of(findInputs(Address, Root), IsCarried);
  };
  for (const Loop *L : Root.getLoopsInPreorder())
    if (const BasicBlock *Exiting = getExiting(*L); Exiting && L != &Root)
      if (const Instruction *Branch = Exiting->getTerminator();
          any_of(findInputs(Branch->getOperand(0), Root), ReadsOn))
        return Branch;
  return nullptr;
}

/// Whether \p L has events, and may yet get a prelude or a scout once the
/// helpers with loops have been inlined.
static bool mayAvoidEvents(const Loop &L, const DominatorTree &DT,
                           BlockFilter IsPlain, BlockFilter CallsLoop) {
  // Where no reals are computed, such loops are many and the gains few.
  auto Computes = [&](BasicBlock *BB) {
    return (CallsLoop(BB) ||
            any_of(L,
                   [&](const Loop *Inner) { return Inner->contains(BB); })) &&
           computesReals(BB);
  };
  std::optional<Events> Found =
      any_of(L.blocks(), Computes) ? findEvents(L, DT, IsPlain) : std::nullopt;
  return Found && any_of(Found->Regular, Computes) &&
         (!findGates(L, *Found, DT).empty() ||
          mayHavePrelude(L, *Found, DT, CallsLoop));
}

Screen::Screen(Module &M, FunctionAnalysisManager &FAM, bool WantsTiny)
    : FAM(FAM), WantsTiny(WantsTiny) {
  CallGraph Calls(M);
  SmallPtrSet<CallGraphNode *, 32> Seen;
  for (Function &Start : M)
    for (CallGraphNode *Node : post_order_ext(Calls[&Start], Seen))
      if (Function *F = Node->getFunction(); F && !F->isDeclaration()) {
        refresh(*F);
        Order.push_back(F);
      }
}

Screen::Outlook Screen::lookAt(const BasicBlock &BB,
                               const TargetLibraryInfo &TLI) const {
  Outlook Result;
  Result.HasReals = computesReals(&BB);
  Result.MindsConstants =
      Result.HasReals && any_of(BB, roundsOtherwiseAsConstant);
  for (const Instruction &I : BB) {
    if (I.isVolatile() || I.isAtomic())
      Result.IsPlain = Result.IsPlainButForMemory = false;
    const auto *Call = dyn_cast<CallBase>(&I);
    // Inlining may show which function an argument is.
    if (!Call || isa<MemIntrinsic>(I) || I.isLifetimeStartOrEnd() ||
        isHint(I) || isa<Argument>(Call->getCalledOperand()))
      continue;
    const Function *Callee = Call->getCalledFunction();
    if (!Callee || Callee->isDeclaration() || Callee->isInterposable()) {
      if (summarizeCall(*Call, TLI).Effect == CallEffect::Unknown) {
        Result.IsPlain = false;
        Result.IsPlainButForMemory &= managesMemory(I, TLI);
      }
      continue;
    }
    // One that has not been looked at is part of a recursion.
    Outlook Called = (*this)[Callee];
    Result.IsPlain &= Called.IsPlain || Call->onlyReadsMemory();
    Result.IsPlainButForMemory &=
        Called.IsPlainButForMemory || Call->onlyReadsMemory();
    Result.HasReals |= Called.IsPlain && Called.HasReals;
    Result.MindsConstants |= Called.IsPlain && Called.MindsConstants;
    Result.HasLoop |= Called.IsPlain && Called.HasLoop && !Call->isNoInline();
  }
  return Result;
}

Screen::Outlook Screen::lookAt(Function &F) {
  const TargetLibraryInfo &TLI = FAM.getResult<TargetLibraryAnalysis>(F);
  Outlook Result;
  DenseMap<const BasicBlock *, Outlook> Blocks;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>, 8> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  // What only leads to an exception or an abort does not count.
  df_iterator_default_set<BasicBlock *> Seen;
  for (BasicBlock &Last : F)
    if (isa<ReturnInst>(Last.getTerminator()))
      for (BasicBlock *BB : inverse_depth_first_ext(&Last, Seen)) {
        Outlook Own = Blocks[BB] = lookAt(*BB, TLI);
        Result.IsPlain &=
            Own.IsPlain || (BackEdges.empty() && followsCheck(*BB));
        Result.IsPlainButForMemory &= Own.IsPlainButForMemory;
        Result.HasLoop |= Own.HasLoop;
        Result.HasReals |= Own.HasReals;
        Result.MindsConstants |= Own.MindsConstants;
      }

  if (BackEdges.empty())
    return Result;
  // A collapsed loop takes its counter apart.
  bool MayHaveNest = BackEdges.size() > 1 || Result.HasLoop || Blocks.empty() ||
                     any_of(instructions(F), [](const Instruction &I) {
                       return I.isIntDivRem() || I.isShift();
                     });
  Result.HasLoop = true;
  // Its callers must learn of a loop that ends on data.
  if (!MayHaveNest && (!Result.IsPlain || F.use_empty()))
    return Result;

  const auto &LI = FAM.getResult<LoopAnalysis>(F);
  SmallVector<Loop *, 4> Loops = LI.getLoopsInPreorder();
  const auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  for (const Loop *L : Loops)
    if (findExitOnData(*L, DT)) {
      BasicBlock *Header = L->getHeader();
      Result.IsPlain &= !Blocks.contains(Header);
      Blocks[Header] = lookAt(*Header, TLI);
      Blocks[Header].IsPlain = Blocks[Header].IsPlainButForMemory = false;
    }

  for (const Loop *L : Loops) {
    for (BasicBlock *BB : L->blocks())
      if (!Blocks.contains(BB))
        Blocks[BB] = lookAt(*BB, TLI);
    auto CallsLoop = [&](BasicBlock *BB) { return Blocks[BB].HasLoop; };
    auto IsInLoop = [&](BasicBlock *BB) {
      return CallsLoop(BB) || LI.getLoopFor(BB) != L;
    };
    if ((none_of(L->blocks(), IsInLoop) && !isCollapsed(*L)) || isDone(*L))
      continue;
    Result.HasNest = true;
    auto IsPlain = [&](BasicBlock *BB) { return Blocks[BB].IsPlain; };
    SmallVector<BasicBlock *, 16> Left = findPlainPart(*L, DT, IsPlain);
    bool HasReals = any_of(L->blocks(),
                           [&](BasicBlock *BB) { return Blocks[BB].HasReals; });
    if (!HasReals && (Result.HasCandidate || findLengthFromData(*L)))
      continue;
    bool IsCandidate = !Left.empty() &&
                       (any_of(Left, IsInLoop) || isCollapsed(*L)) &&
                       (any_of(Left, CallsLoop) || WantsTiny ||
                        !isTiny(*L, FAM.getResult<ScalarEvolutionAnalysis>(F)));
    IsCandidate |= mayAvoidEvents(*L, DT, IsPlain, CallsLoop);
    // Its inner loops may pass on a temporary.
    IsCandidate |= Left.empty() && L->getSubLoops().size() > 1 &&
                   any_of(L->blocks(), computesReals) &&
                   all_of(L->blocks(), [&](BasicBlock *BB) {
                     return Blocks[BB].IsPlainButForMemory;
                   });
    Result.HasCandidate |= IsCandidate;
    if ((Result.HasRealCandidate = IsCandidate && HasReals))
      break;
  }
  return Result;
}
