//===- Drafts.cpp - Working copies of functions ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Drafts.h"
#include "SavedBodies.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Roundings.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/FunctionAttrs.h"
#include "llvm/Transforms/Polly/Requests.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::polly;

void polly::copyBody(const Function &From, Function &To,
                     ValueToValueMapTy &Copies) {
  for (auto [Old, New] : zip(From.args(), To.args()))
    Copies[&Old] = &New;
  SmallVector<BasicBlock *, 32> Blocks;
  for (const BasicBlock &BB : From)
    Copies[&BB] = Blocks.emplace_back(CloneBasicBlock(&BB, Copies, "", &To));
  remapInstructionsInBlocks(Blocks, Copies);
  // These tie a store to its debug records, across functions too.
  DenseMap<DIAssignID *, DIAssignID *> Assignments;
  for (Instruction &I : instructions(To))
    at::remapAssignID(Assignments, I);
}

SilenceRemarks::SilenceRemarks(LLVMContext &Context) : Context(Context) {
  if (!Context.isDiagnosticsHotnessThresholdSetFromPSI())
    Threshold = Context.getDiagnosticsHotnessThreshold();
  Context.setDiagnosticsHotnessThreshold(UINT64_MAX);
}

SilenceRemarks::~SilenceRemarks() {
  Context.setDiagnosticsHotnessThreshold(Threshold);
}

/// Moving a body there and back keeps even the order of its uses.
static void moveBody(Function &From, Function &To) {
  To.splice(To.end(), &From);
  for (auto [Old, New] : zip(From.args(), To.args()))
    Old.replaceAllUsesWith(&New);
  // Inlining changes these too.
  To.setAttributes(From.getAttributes());
  To.setPersonalityFn(From.hasPersonalityFn() ? From.getPersonalityFn()
                                              : nullptr);
}

/// Lists such as that of the destructors will not do, since LLVM replaces one
/// in order to add to it.
static GlobalVariable *findLastLastingVariable(Module &M) {
  for (GlobalVariable &G : reverse(M.globals()))
    if (!G.hasAppendingLinkage())
      return &G;
  return nullptr;
}

Drafts::Drafts(Module &M, FunctionAnalysisManager &FAM, ProfileSummaryInfo &PSI,
               const Screen &Outlooks, const Pipeline &Around)
    : M(M), FAM(FAM), PSI(PSI), Outlooks(Outlooks), Around(Around),
      LastFunction(&M.getFunctionList().back()),
      LastVariable(findLastLastingVariable(M)) {
  for (const Function &F : M)
    if (F.hasLocalLinkage() && F.hasOneLiveUse())
      CalledOnce.insert(&F);
}

/// Without this bound, one false candidate would have most of a program copied.
/// It is generous, as neither side need have been simplified.
bool Drafts::mayInlineHolder(CallBase &Call) {
  int Threshold = PSI.hasProfileSummary() ? 6000 : 1500;
  const Function *Callee = Call.getCalledFunction();
  return Holders.contains(Callee) && !Call.isNoInline() &&
         (CalledOnce.contains(Callee) ||
          isCheaper(Call, getInlineParams(Threshold),
                    /*MindsFrequency=*/false));
}

/// Whether the callee's nest is best planned here: where constants or objects
/// are known that it could not see, or where the user has asked otherwise.
bool Drafts::bringsNest(CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!mayInlineHolder(Call))
    return false;
  // Here a wrong guess at what LLVM inlines would change the bits.
  if (beginsToFuse(*Call.getFunction(), *Callee))
    return Call.hasFnAttr(Attribute::AlwaysInline);
  if (!haveSameRequests(*Call.getFunction(), *Callee, Around.FrontEnd))
    return true;
  // Unless constants could change some bits, a nest is not worth the drafts of
  // large functions.
  unsigned Limit = Outlooks[Callee].HasCandidate ? 800 : 100;
  auto IsSmall = [&](const Function *F) {
    return hasNItemsOrLess(
        inst_begin(F), inst_end(F), Limit,
        [](const Instruction &I) { return !I.isDebugOrPseudoInst(); });
  };
  if (!RealHolders.contains(Callee) &&
      !Outlooks[Call.getFunction()].MindsConstants &&
      !(IsSmall(Callee) && IsSmall(Call.getFunction())))
    return false;
  return (CalledOnce.contains(Callee) ||
          Callee->hasAvailableExternallyLinkage() ||
          any_of(Call.args(), [](const Value *Argument) {
            return isa<Constant>(Argument) ||
                   isIdentifiedObject(getUnderlyingObject(Argument));
          }));
}

/// Whether constant arguments could change how \p Helper rounds, as they do
/// those of pow.
static bool mayFoldArguments(const Function &Helper, const LoopInfo &LI) {
  // What follows a counter is no constant. A fixed cell may well hold one.
  SmallSetVector<const Value *, 32> Varying;
  for (const Loop *L : LI.getLoopsInPreorder())
    for (const PHINode &Phi : L->getHeader()->phis())
      if (!Phi.getType()->isFloatingPointTy())
        Varying.insert(&Phi);
  for (unsigned Next = 0; Next < Varying.size(); ++Next)
    for (const User *U : Varying[Next]->users())
      if (!isa<PHINode, SelectInst>(U))
        Varying.insert(U);
  return any_of(instructions(Helper), [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !Call->getType()->isFPOrFPVectorTy())
      return false;
    if (isStrictMultiplyAdd(I))
      return !Varying.contains(Call->getArgOperand(0)) &&
             !Varying.contains(Call->getArgOperand(1));
    return !is_contained({Intrinsic::fabs, Intrinsic::sqrt, Intrinsic::minnum,
                          Intrinsic::maxnum, Intrinsic::copysign,
                          Intrinsic::fma, Intrinsic::fmuladd},
                         Call->getIntrinsicID()) &&
           any_of(Call->args(), [&](const Value *Given) {
             return !isa<Constant>(Given) && !Varying.contains(Given);
           });
  });
}

/// Whether the callee's loops and that around the call make a nest that could
/// be planned, with the bits that the call would give.
bool Drafts::completesNest(CallBase &Call) {
  Function &Callee = *Call.getCalledFunction(), &Caller = *Call.getFunction();
  const Loop *Outer =
      FAM.getResult<LoopAnalysis>(Caller).getLoopFor(Call.getParent());
  const LoopInfo &Brought = FAM.getResult<LoopAnalysis>(Callee);
  if (!Outer || Brought.empty() ||
      any_of(Brought, [](const Loop *L) { return isNest(*L); }) ||
      !isEligible(Caller) || !isSelected(*Outer, Around.FrontEnd) ||
      optsOut(*Outer) || beginsToFuse(Caller, Callee) ||
      mayFoldArguments(Callee, Brought))
    return false;
  // How such a sum rounds depends on what is known of its length.
  return !FAM.getResult<TargetIRAnalysis>(Callee).enableOrderedReductions() ||
         none_of(instructions(Callee), isStrictMultiplyAdd);
}

/// Whether the callee may construct or destroy an array that a loop keeps from
/// one of its inner loops to the next.
bool Drafts::mayManageTemporary(CallBase &Call, unsigned Depth) {
  Function &Caller = *Call.getFunction();
  if (!Outlooks[Call.getCalledFunction()].IsPlainButForMemory)
    return false;
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(Caller);
  auto IsInNest = [&](const User *U) {
    const Loop *Around = LI.getLoopFor(cast<Instruction>(U)->getParent());
    return Around && isNest(*Around);
  };
  // On the way of an exception, the destructor stands outside the loop.
  if (IsInNest(&Call) ||
      (!Call.arg_empty() && isa<AllocaInst>(Call.getArgOperand(0)) &&
       any_of(Call.getArgOperand(0)->users(), [&](const User *U) {
         return cast<Instruction>(U)->isLifetimeStartOrEnd() && IsInNest(U);
       })))
    return true;
  return Depth && Outlooks[&Caller].IsPlainButForMemory &&
         !Outlooks[&Caller].HasNest;
}

Drafts::Inlining Drafts::decide(CallBase &Call, unsigned Depth) {
  Function *Callee = Call.getCalledFunction(), &Caller = *Call.getFunction();
  if (!Callee || Callee->isDeclaration() || Callee->isInterposable())
    return Inlining::No;
  // Any other nest is planned once, in its own function, unless a loop is
  // around the call.
  bool IsHelper =
      Outlooks[Callee].IsPlain &&
      (!Holders.contains(Callee) ||
       FAM.getResult<LoopAnalysis>(Caller).getLoopFor(Call.getParent()));
  if (!IsHelper && !bringsNest(Call) && !mayManageTemporary(Call, Depth))
    return Inlining::No;
  open(*Callee, Depth + 1);
  if (auto *It = Open.find(Callee); It == Open.end() || !It->second.IsReady)
    return Inlining::No;

  // The copies hide from LLVM that this is the only call.
  if (!Open[Callee].IsLoaded &&
      isCheaper(Call,
                CalledOnce.contains(Callee)
                    ? getInlineParams(InlineConstants::LastCallToStaticBonus)
                    : getInlineParams(Around.OptLevel, /*SizeOptLevel=*/0)))
    return Inlining::AsLLVMWould;
  auto *Host = Open.find(&Caller);
  return IsHelper && Host != Open.end() && Host->second.MayInsist &&
                 completesNest(Call) &&
                 isCheaper(Call,
                           getInlineParams(MaxHelperSize *
                                           InlineConstants::getInstrCost()))
             ? Inlining::ForNest
             : Inlining::No;
}

bool Drafts::isCheaper(CallBase &Call, const InlineParams &Params,
                       bool MindsFrequency) {
  auto GetFrequencies = [&](Function &F) -> auto & {
    return FAM.getResult<BlockFrequencyAnalysis>(F);
  };
  Function *Callee = Call.getCalledFunction();
  return bool(getInlineCost(
      Call, Params, FAM.getResult<TargetIRAnalysis>(*Callee),
      [&](Function &F) -> auto & {
        return FAM.getResult<AssumptionAnalysis>(F);
      },
      [&](Function &F) -> auto & {
        return FAM.getResult<TargetLibraryAnalysis>(F);
      },
      MindsFrequency ? GetFrequencies
                     : function_ref<BlockFrequencyInfo &(Function &)>(),
      MindsFrequency ? &PSI : nullptr));
}

void Drafts::inlineCalls(Function &F, unsigned Depth) {
  // Each round may bring constants for the calls that it exposes.
  constexpr unsigned MaxRounds = 4;
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    SmallVector<CallBase *, 16> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I)) {
        Inlining How = decide(*Call, Depth);
        if (How != Inlining::No)
          Calls.push_back(Call);
        Open[&F].HasInsisted |= How == Inlining::ForNest;
      }
    if (Calls.empty() && Round > 0)
      return;
    for (CallBase *Call : Calls) {
      Function *Callee = Call->getCalledFunction();
      InlineFunctionInfo Info;
      Info.UpdateProfile = false;
      if (!InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess())
        continue;
      Open[&F].Inlined.insert(Callee);
      Open[&F].Inlined.set_union(Open[Callee].Inlined);
    }
    FAM.clear(F, F.getName());
    CleanUp.run(F, FAM);
  }
}

void Drafts::write(Function &F, unsigned Depth) {
  const Function &Original = *Open[&F].Original;
  ValueToValueMapTy Copies;
  Open[&F].IsLoaded =
      loadBody(F, Original, FAM.getResult<TargetLibraryAnalysis>(F));
  if (!Open[&F].IsLoaded)
    copyBody(Original, F, Copies);
  inlineCalls(F, Depth);
  if (!FAM.getResult<LoopAnalysis>(F).empty())
    LoopCleanUp.run(F, FAM);
}

/// Whether the bits of a loop depend on which passes come to it, and when.
bool Drafts::mayRoundOtherwise(Function &F) {
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  return any_of(LI, [&](const Loop *L) {
    return checkRoundings(*L, LI, FAM.getResult<ScalarEvolutionAnalysis>(F),
                          FAM.getResult<TargetLibraryAnalysis>(F));
  });
}

static void eraseBody(Function &F, FunctionAnalysisManager &FAM) {
  FAM.clear(F, F.getName());
  for (BasicBlock &BB : F)
    BB.dropAllReferences();
  F.erase(F.begin(), F.end());
}

void Drafts::open(Function &F, unsigned Depth) {
  constexpr unsigned MaxDepth = 32;
  if (Open.contains(&F) || Depth > MaxDepth || F.hasOptNone() ||
      F.isPresplitCoroutine() || F.hasGC() ||
      any_of(F, [](const BasicBlock &BB) { return BB.hasAddressTaken(); }))
    return;
  SilenceRemarks Quiet(M.getContext());
  // Being local and never called, it weakens nothing that is deduced of
  // callees.
  Function *Original =
      Function::Create(F.getFunctionType(), GlobalValue::InternalLinkage,
                       F.getAddressSpace(), "", &M);
  FAM.clear(F, F.getName());
  moveBody(F, *Original);
  Open[&F].Original = Original;

  write(F, Depth);
  // The draft may be kept for the sake of another nest.
  if (Open[&F].HasInsisted && mayRoundOtherwise(F)) {
    eraseBody(F, FAM);
    Open[&F].Inlined.clear();
    Open[&F].MayInsist = false;
    write(F, Depth);
  }
  // LLVM would know this much of a helper by the time that it came to a caller.
  if (F.hasExactDefinition() && !F.hasFnAttribute(Attribute::Naked)) {
    F.setMemoryEffects(
        F.getMemoryEffects() &
        computeFunctionBodyMemoryAccess(F, FAM.getResult<AAManager>(F)));
    if (none_of(instructions(F), [](Instruction &I) { return I.mayThrow(); }))
      F.setDoesNotThrow();
  }
  if (!FAM.getResult<LoopAnalysis>(F).empty() || Outlooks[&F].HasLoop)
    Outlooks.refresh(F);
  Open[&F].IsReady = true;
}

/// The functions that remain in use if all drafts are kept.
SmallPtrSet<const Function *, 16> Drafts::findNeeded() const {
  SmallPtrSet<const Function *, 16> Needed, Originals;
  for (const auto &[F, Own] : Open)
    Originals.insert(Own.Original);
  auto IsNeeded = [&](Function *F) {
    return !Originals.contains(F) && (!Open.contains(F) || Needed.contains(F));
  };
  for (unsigned Before = ~0u; Before != Needed.size();) {
    Before = Needed.size();
    for (const auto &[F, Own] : Open)
      if (!F->isDiscardableIfUnused() || any_of(F->users(), [&](User *U) {
            return !isa<Instruction>(U) ||
                   IsNeeded(cast<Instruction>(U)->getFunction());
          }))
        Needed.insert(F);
  }
  return Needed;
}

/// A list, since opening a callee may open its caller too.
static SmallVector<CallBase *, 16> listCalls(Function &F) {
  SmallVector<CallBase *, 16> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);
  return Calls;
}

/// Looks again once the helpers whose loops would complete a nest are drafts.
/// They are small, and may prove to search.
bool Drafts::confirmCandidate(Function &F) {
  SmallSetVector<Function *, 4> Helpers;
  for (CallBase *Call : listCalls(F))
    if (Function *Callee = Call->getCalledFunction();
        Outlooks[Callee].IsPlain && Outlooks[Callee].HasLoop &&
        !Call->isNoInline() && !Callee->isInterposable() &&
        FAM.getResult<LoopAnalysis>(F).getLoopFor(Call->getParent()))
      Helpers.insert(Callee);
  for (Function *Helper : Helpers)
    open(*Helper);
  if (!Helpers.empty())
    Outlooks.refresh(F);
  return Outlooks[&F].HasCandidate;
}

void Drafts::noteHolder(Function &F) {
  bool Holds = Outlooks[&F].HasCandidate,
       HasReals = Outlooks[&F].HasRealCandidate;
  for (CallBase *Call : listCalls(F))
    if (bool IsReal = RealHolders.contains(Call->getCalledFunction());
        (!Holds || (IsReal && !HasReals)) && mayInlineHolder(*Call)) {
      Holds = true;
      HasReals |= IsReal;
    }
  if (Holds)
    Holders.insert(&F);
  if (HasReals)
    RealHolders.insert(&F);
}

SmallVector<Function *> Drafts::openCandidates() {
  SmallVector<Function *> Dropped;
  SilenceRemarks Quiet(M.getContext());
  for (Function *F : Outlooks.bottomUp()) {
    bool SeemedFit = Outlooks[F].HasCandidate && isEligible(*F);
    if ((SeemedFit && confirmCandidate(*F)) ||
        any_of(listCalls(*F), [&](CallBase *Call) {
          return bringsNest(*Call) && decide(*Call, 0) != Inlining::No;
        })) {
      open(*F);
      SeemedFit = true;
    }
    if (SeemedFit && !Outlooks[F].HasCandidate &&
        !F->hasAvailableExternallyLinkage())
      Dropped.push_back(F);
    noteHolder(*F);
  }
  return Dropped;
}

SmallVector<Function *> Drafts::listCandidates() const {
  SmallPtrSet<const Function *, 16> Needed = findNeeded();
  SmallVector<Function *> Result;
  for (Function &F : M)
    if (Outlooks[&F].HasCandidate && Needed.contains(&F) &&
        !F.hasAvailableExternallyLinkage())
      Result.push_back(&F);
  return Result;
}

void Drafts::restore(Function &F, Function &Original) {
  eraseBody(F, FAM);
  moveBody(Original, F);
}

void Drafts::finish(Function &F) {
  dropSavedBody(F);
  auto IsLoaded = [&](Function *Part) { return Open[Part].IsLoaded; };
  if (isForFullLTO(M) && (IsLoaded(&F) || any_of(Open[&F].Inlined, IsLoaded))) {
    SilenceRemarks Quiet(M.getContext());
    buildCatchUp(Around.OptLevel).run(F, FAM);
  }
}

Drafts::~Drafts() {
  // Otherwise LLVM would inline a nest that was planned without what is known
  // in the caller, or against the caller's wish.
  SmallSetVector<Function *, 8> Absorbed;
  for (auto &[F, Own] : Open)
    Own.IsKept |= any_of(Own.Inlined, [&](Function *Callee) {
      return Open.find(Callee)->second.IsKept;
    });
  for (auto &[F, Own] : Open) {
    FAM.clear(*Own.Original, "");
    if (Own.IsKept) {
      Absorbed.set_union(Own.Inlined);
      finish(*F);
    } else {
      restore(*F, *Own.Original);
    }
    Own.Original->eraseFromParent();
  }

  // Their calls would count against inlining what they call.
  for (auto &[F, Own] : Open)
    if (Absorbed.contains(F) && F->hasLocalLinkage() && !F->hasComdat() &&
        F->isDefTriviallyDead() && F != LastFunction) {
      FAM.clear(*F, F->getName());
      F->eraseFromParent();
    }
  // The clean-up declares intrinsics, and makes strings.
  for (Function &F : make_early_inc_range(reverse(M))) {
    if (&F == LastFunction)
      break;
    if (F.isDeclaration() && F.use_empty())
      F.eraseFromParent();
  }
  auto FirstNew =
      LastVariable ? std::next(LastVariable->getIterator()) : M.global_begin();
  for (GlobalVariable &G :
       make_early_inc_range(make_range(FirstNew, M.global_end())))
    if (G.hasPrivateLinkage() && G.use_empty())
      G.eraseFromParent();
}
