//===- Passes.cpp - The optimizer, from top to bottom ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Passes.h"
#include "Drafts.h"
#include "Preparer.h"
#include "Remedies.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Debug.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Transforms/Polly/Deduction.h"
#include "llvm/Transforms/Polly/Emit/Emit.h"
#include "llvm/Transforms/Polly/Emit/Finish.h"
#include "llvm/Transforms/Polly/Emit/Merge.h"
#include "llvm/Transforms/Polly/Remarks.h"
#include "llvm/Transforms/Polly/Requests.h"
#include "llvm/Transforms/Polly/Variants.h"

#define DEBUG_TYPE "polly"

using namespace llvm;
using namespace llvm::polly;

ALWAYS_ENABLED_STATISTIC(NumOptimized, "Loop nests optimized");
ALWAYS_ENABLED_STATISTIC(NumRefused, "Loop nests left as they were");

namespace {
/// What has become of a function.
enum class Change { None, NewLoops, NewEffects };

/// Gathers the plans for some nests of one function, and then emits them all.
class Batch {
public:
  Batch(Function &F, FunctionAnalysisManager &FAM, const Options &Opts,
        const Pipeline &Around, Reporter &Remarks)
      : Isl(Opts.Budget), Steps(F, FAM, Opts, Around),
        Advice(F, FAM, Opts, Around),
        ORE(FAM.getResult<OptimizationRemarkEmitterAnalysis>(F)), FAM(FAM),
        Remarks(Remarks) {}

  std::optional<Refusal> add(Loop &Root);
  void report(Loop &Root, Refusal Why);
  bool empty() const { return Ready.empty(); }
  Change emit(Placement Where);
  Preparer &steps() { return Steps; }

private:
  IslContext Isl;
  Preparer Steps;
  Remedies Advice;
  OptimizationRemarkEmitter &ORE;
  FunctionAnalysisManager &FAM;
  Reporter &Remarks;
  std::vector<Prepared> Ready;
};
} // namespace

std::optional<Refusal> Batch::add(Loop &Root) {
  OrRefusal<Prepared> Result = Steps.prepare(Root);
  if (!Result)
    return Result.refusal();
  if (!passesBisection())
    return Refusal{Refusal::Bisected};
  ++NumOptimized;
  Remarks.optimized(ORE, *Result->Model, Result->Chosen, *Result->Program);
  Ready.push_back(std::move(*Result));
  return std::nullopt;
}

void Batch::report(Loop &Root, Refusal Why) {
  ++NumRefused;
  Remarks.refused(ORE, Root, Why, [&] { return Advice.find(Root, Why); });
}

Change Batch::emit(Placement Where) {
  if (Ready.empty())
    return Change::None;
  TimeTraceScope Scope("PollyEmit");
  bool HasNewEffects = false;
  for (const Prepared &P : reverse(Ready))
    HasNewEffects |= emitNest(*P.Model, *P.Program, FAM, Steps.Opts, Where);
  return HasNewEffects ? Change::NewEffects : Change::NewLoops;
}

static Change optimizeNests(Function &F, FunctionAnalysisManager &FAM,
                            const Options &Opts, const Pipeline &Around,
                            Placement Where, Reporter &Remarks,
                            bool HasVariants = false) {
  if (none_of(FAM.getResult<LoopAnalysis>(F),
              [](Loop *L) { return isNest(*L); }))
    return Change::None;
  Batch Nests(F, FAM, Opts, Around, Remarks);
  Nests.steps().forEachNest([&](Loop &Root) {
    std::optional<Refusal> Why = Nests.add(Root);
    if (Why)
      Nests.report(Root, *Why);
    return Why;
  });
  // This comes last, since the marks would keep Polly off as well.
  if (HasVariants || !Nests.empty())
    Nests.steps().keepSumsFused();
  return Nests.emit(Where);
}

/// A variant is ours, so the user hears nothing of its refusal.
static Change optimizeDraft(Function &F, FunctionAnalysisManager &FAM,
                            const Options &Opts, const Pipeline &Around,
                            Reporter &Remarks) {
  Change Made = Change::None;
  auto IsSelected = [&](const Loop *L) {
    return isSelected(*L, Around.FrontEnd);
  };
  if (none_of(FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder(), IsSelected))
    return Made;
  optimizeVariants(F, FAM, [&](ArrayRef<Loop *> Roots) {
    Batch Variants(F, FAM, Opts, Around, Remarks);
    for (Loop *Root : make_filter_range(Roots, IsSelected))
      if ([[maybe_unused]] std::optional<Refusal> Why = Variants.add(*Root))
        LLVM_DEBUG({
          dbgs() << "Variant refused: " << Why->message() << '\n';
          if (Why->Culprit)
            dbgs() << *Why->Culprit << '\n';
        });
    Made = std::max(Made, Variants.emit(Placement::Outlined));
  });
  return std::max(Made, optimizeNests(F, FAM, Opts, Around, Placement::Outlined,
                                      Remarks, Made != Change::None));
}

/// Takes from \p Changed and all their callers the attributes that scratch
/// memory, threads and counters make untrue.
static void mendAttributes(ArrayRef<Function *> Changed) {
  AttributeMask Untrue;
  for (auto Kind : {Attribute::Memory, Attribute::NoFree, Attribute::NoSync,
                    Attribute::Speculatable, Attribute::NoCallback})
    Untrue.addAttribute(Kind);
  SetVector<Function *> Work(Changed.begin(), Changed.end());
  for (unsigned Next = 0; Next < Work.size(); ++Next) {
    Work[Next]->removeFnAttrs(Untrue);
    for (User *U : Work[Next]->users())
      if (auto *Call = dyn_cast<CallBase>(U)) {
        Call->removeFnAttrs(Untrue);
        Work.insert(Call->getFunction());
      }
  }
}

/// Says why the screen passed over the nests of \p Rejected. That takes drafts
/// too, or each C++ accessor would be blamed.
static void explainRejected(Drafts &Copies, ArrayRef<Function *> Rejected,
                            FunctionAnalysisManager &FAM, const Options &Opts,
                            const Pipeline &Around, Reporter &Remarks) {
  for (Function *F : Rejected) {
    Copies.open(*F);
    Batch Nests(*F, FAM, Opts, Around, Remarks);
    Nests.steps().forEachNest([&](Loop &Root) -> std::optional<Refusal> {
      // What is fit for a plan has come from a callee, which reports it.
      std::optional<Refusal> Why = Nests.steps().screen(Root);
      if (Why)
        Nests.report(Root, *Why);
      return Why;
    });
  }
}

PreservedAnalyses PollyPass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (M.empty() || isSwitchedOff())
    return PreservedAnalyses::all();
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  auto &PSI = MAM.getResult<ProfileSummaryAnalysis>(M);
  Options Opts = Options::fromCommandLine();
  Screen Outlooks(M, FAM, /*WantsTiny=*/Opts.ProcessUnprofitable);
  Reporter Remarks;

  if (wantsRefusals(M.getContext())) {
    SmallVector<Function *> Rejected;
    for (Function &F : M)
      if (Outlooks[&F].HasNest && !F.hasAvailableExternallyLinkage() &&
          (!Outlooks[&F].HasCandidate || !isEligible(F)))
        Rejected.push_back(&F);
    {
      Drafts Trial(M, FAM, PSI, Outlooks, Around);
      append_range(Rejected, Trial.openCandidates());
      // Inlining has made these fit after all.
      for (Function *Candidate : Trial.listCandidates())
        erase(Rejected, Candidate);
    }
    Drafts Copies(M, FAM, PSI, Outlooks, Around);
    explainRejected(Copies, Rejected, FAM, Opts, Around, Remarks);
  }

  Function &LastOld = M.getFunctionList().back();
  SmallVector<Function *> WithNewEffects;
  {
    Drafts Copies(M, FAM, PSI, Outlooks, Around);
    Copies.openCandidates();
    Copies.saveForLinker();
    SmallVector<Function *> Candidates = Copies.listCandidates();
    deduceFacts(M, Candidates, FAM);
    for (Function *F : Candidates) {
      Change Made = optimizeDraft(*F, FAM, Opts, Around, Remarks);
      forgetSeparateStorage(*F);
      FAM.clear(*F, F->getName());
      if (Made != Change::None)
        Copies.keep(*F);
      if (Made == Change::NewEffects)
        WithNewEffects.push_back(F);
    }
  }
  mendAttributes(WithNewEffects);
  for (Function *F : mergeNewFunctions(LastOld, FAM, Around))
    if (Around.FinishesNewCode)
      finishNewFunction(*F, FAM, Around);

  // The new functions take pointers that no argument could be before.
  PreservedAnalyses Preserved = PreservedAnalyses::none();
  Preserved.abandon<GlobalsAA>();
  return Preserved;
}

PreservedAnalyses PollyFunctionPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  if (isSwitchedOff())
    return PreservedAnalyses::all();
  // A function pass cannot tell these of a new function.
  const auto &Outer = FAM.getResult<ModuleAnalysisManagerFunctionProxy>(F);
  bool MayAddFunctions =
      !Outer.cachedResultExists<LazyCallGraphAnalysis>(*F.getParent()) &&
      !Outer.cachedResultExists<GlobalsAA>(*F.getParent());
  Options Opts = Options::fromCommandLine();
  Opts.AllowHeap &= MayAddFunctions;
  Opts.Parallel &= MayAddFunctions;
  Reporter Remarks;
  Change Made = optimizeNests(
      F, FAM, Opts, Pipeline(),
      MayAddFunctions ? Placement::Outlined : Placement::InLine, Remarks);
  if (Made == Change::NewEffects)
    mendAttributes(&F);
  return Made == Change::None ? PreservedAnalyses::all()
                              : PreservedAnalyses::none();
}

PreservedAnalyses PollyPrinterPass::run(Function &F,
                                        FunctionAnalysisManager &FAM) {
  Options Opts = Options::fromCommandLine();
  IslContext Isl(Opts.Budget);
  Preparer Steps(F, FAM, Opts, Pipeline());
  auto Refuse = [&](Refusal Why) {
    OS << "  refused: " << Why.message() << '\n';
    return Why;
  };
  Steps.forEachNest([&](Loop &Root) -> std::optional<Refusal> {
    Root.getHeader()->printAsOperand(OS << "Nest ", /*PrintType=*/false);
    OS << " in " << F.getName() << ":\n";
    if (Shown == Stage::Plan) {
      OrRefusal<Prepared> Result = Steps.prepare(Root);
      if (!Result)
        return Refuse(Result.refusal());
      Result->Chosen.Root.print(OS);
      Result->Program->print(OS << "Program:\n");
      return std::nullopt;
    }
    OrRefusal<std::unique_ptr<Nest>> Model = Steps.model(Root);
    if (!Model)
      return Refuse(Model.refusal());
    if (Shown == Stage::Model)
      (*Model)->print(OS);
    else
      for (const Dependence &D : computeDependences(**Model))
        OS << "  " << D << '\n';
    return std::nullopt;
  });
  return PreservedAnalyses::all();
}
