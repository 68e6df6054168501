//===- Passes.cpp - The optimizer, from top to bottom ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/Debug.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Transforms/Polly/Emit/Emit.h"
#include "llvm/Transforms/Polly/Normalize.h"
#include "llvm/Transforms/Polly/Plan/Planner.h"
#include "llvm/Transforms/Polly/Remarks.h"
#include "llvm/Transforms/Polly/Requests.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

#define DEBUG_TYPE "polly"

using namespace llvm;
using namespace llvm::polly;

ALWAYS_ENABLED_STATISTIC(NumOptimized, "Loop nests optimized");
ALWAYS_ENABLED_STATISTIC(NumRefused, "Loop nests left as they were");
ALWAYS_ENABLED_STATISTIC(NumRejectedPlans,
                         "Plans that failed and were replaced");

namespace {

/// A nest that is ready to be emitted.
struct Prepared {
  std::unique_ptr<Nest> Model;
  Plan Chosen;
  std::unique_ptr<Ast> Program;
};

/// Takes the nests of one function through all steps short of emission.
class Preparer {
public:
  Preparer(Function &F, FunctionAnalysisManager &FAM);

  /// Visits the outermost nests in the order of execution, and those within any
  /// that \p Visit refuses, unless the reason covers them too.
  void forEachNest(function_ref<std::optional<Refusal>(Loop &)> Visit);
  OrRefusal<std::unique_ptr<Nest>> model(Loop &Root);
  OrRefusal<Prepared> prepare(Loop &Root);

  Options Opts = Options::fromCommandLine();

private:
  Function &F;
  FunctionFacts Facts;
  const TargetTransformInfo &TTI;
  IslContext Isl;
  /// The nests whose budget ran out.
  SmallVector<const Loop *, 2> Exhausted;
};

} // namespace

template <typename Step> static auto timed(StringRef Name, Step Run) {
  TimeTraceScope Scope(Name);
  return Run();
}

Preparer::Preparer(Function &F, FunctionAnalysisManager &FAM)
    : F(F), Facts{FAM.getResult<LoopAnalysis>(F),
                  FAM.getResult<DominatorTreeAnalysis>(F),
                  FAM.getResult<AAManager>(F),
                  FAM.getResult<TargetLibraryAnalysis>(F)},
      TTI(FAM.getResult<TargetIRAnalysis>(F)), Isl(Opts.Budget) {
  // An allocator's own loops must not call it.
  LibFunc Self;
  bool MayCallLibrary =
      isLibFuncEmittable(F.getParent(), &Facts.TLI, LibFunc_malloc) &&
      isLibFuncEmittable(F.getParent(), &Facts.TLI, LibFunc_free) &&
      !Facts.TLI.getLibFunc(F, Self);
  // Kernels have no malloc. Not all are freestanding, but all forgo vectors.
  Opts.AllowHeap &= MayCallLibrary &&
                    TTI.getNumberOfRegisters(TTI.getRegisterClassForType(true));
  Opts.Parallel =
      Opts.Parallel && MayCallLibrary && canEmitThreads(*F.getParent());
}

/// The search for a gain has already looked at the nests within.
static bool coversInnerNests(Refusal Why, const Loop &Root) {
  return is_contained({Refusal::NoGain, Refusal::ExcludedFunction,
                       Refusal::InFunclet, Refusal::Bisected},
                      Why.Reason) ||
         optsOut(Root);
}

void Preparer::forEachNest(function_ref<std::optional<Refusal>(Loop &)> Visit) {
  SmallPtrSet<const Loop *, 8> Settled;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    Loop *L = Facts.LI.getLoopFor(BB);
    if (!L || L->getHeader() != BB || !isNest(*L))
      continue;
    if (Settled.contains(L->getParentLoop()) || isDone(*L)) {
      Settled.insert(L);
    } else if (isSelected(*L)) {
      std::optional<Refusal> Why = Visit(*L);
      if (!Why || coversInnerNests(*Why, *L))
        Settled.insert(L);
      else if (Why->Reason == Refusal::OutOfBudget)
        Exhausted.push_back(L);
    }
  }
}

OrRefusal<std::unique_ptr<Nest>> Preparer::model(Loop &Root) {
  // Halving bounds what all the levels of a hopeless nest cost together.
  IslContext::restart(Opts.Budget >> count_if(Exhausted, [&](const Loop *L) {
                        return L->contains(&Root);
                      }));
  if (!isEligible(F))
    return Refusal{Refusal::ExcludedFunction};
  if (containsOptOut(Root))
    return Refusal{Refusal::OptedOut};
  return timed("PollyModel", [&] { return buildNest(Root, Facts); });
}

OrRefusal<Prepared> Preparer::prepare(Loop &Root) {
  OrRefusal<std::unique_ptr<Nest>> Model = model(Root);
  if (!Model)
    return Model.refusal();
  Nest &N = **Model;
  mapScalarsToCells(N);
  Dependences Deps =
      timed("PollyDependences", [&] { return computeDependences(N); });
  for (auto *Rewrite : {privatizeArrays, detachExtrema, deferStores})
    if (!IslContext::hasFailed() && Rewrite(N, Deps))
      Deps = timed("PollyDependences", [&] { return computeDependences(N); });
  LLVM_DEBUG(N.print(dbgs()));
  if (IslContext::hasFailed())
    return Refusal{Refusal::OutOfBudget};
  Machine Target = Machine::get(F, TTI, Opts, &N);
  Options Own = Opts;
  Own.Parallel = Own.Parallel && !dependsOnThread(N, Facts.TLI);
  Survey Info(N, Deps, Target, Own);

  // A plan that fails gives way to the next best.
  constexpr unsigned MaxAttempts = 8;
  DenseSet<uint64_t> RuledOut;
  Refusal Last{Refusal::OutOfBudget};
  for (unsigned Attempt = 0; Attempt < MaxAttempts && !IslContext::hasFailed();
       ++Attempt) {
    OrRefusal<Plan> Chosen =
        timed("PollyPlan", [&] { return choosePlan(Info, RuledOut); });
    if (IslContext::hasFailed())
      break;
    if (!Chosen)
      return Chosen.refusal();
    Verdict Verified =
        timed("PollyVerify", [&] { return verifyPlan(N, Deps, Chosen->Root); });
    Last = {Refusal::FailedVerification};
    if (!Verified.Culprit) {
      bool IsShared = Own.Parallel && timed("PollyThreads", [&] {
                        return shareLoops(Info, *Chosen);
                      });
      if (Chosen->AtLeast.NeedsThreads && !IsShared)
        return Refusal{IslContext::hasFailed() ? Refusal::OutOfBudget
                                               : Refusal::NoGain};
      if (IsShared)
        assumeApartFromErrno(N);
      auto Program =
          timed("PollyAst", [&] { return buildAst(Info, *Chosen, Verified); });
      if (Program && !IslContext::hasFailed())
        return Prepared{std::move(*Model), std::move(*Chosen),
                        std::move(*Program)};
      Last = {Refusal::TooComplex};
    }
    ++NumRejectedPlans;
    LLVM_DEBUG(dbgs() << "Rejected, as " << Last.message() << ":\n";
               Chosen->Root.print(dbgs()));
    if (Chosen->AtLeast.NeedsThreads)
      break;
    ruleOut(*Chosen, Verified.Culprit, RuledOut);
  }
  return IslContext::hasFailed() ? Refusal{Refusal::OutOfBudget} : Last;
}

PreservedAnalyses PollyPass::run(Function &F, FunctionAnalysisManager &FAM) {
  if (none_of(FAM.getResult<LoopAnalysis>(F),
              [](Loop *L) { return isNest(*L); }))
    return PreservedAnalyses::all();
  auto &ORE = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  Preparer Steps(F, FAM);
  std::vector<Prepared> Ready;
  SmallVector<const Loop *, 4> Refused;
  Steps.forEachNest([&](Loop &Root) -> std::optional<Refusal> {
    OrRefusal<Prepared> Result = Steps.prepare(Root);
    if (Result && !passesBisection())
      Result = Refusal{Refusal::Bisected};
    if (!Result) {
      ++NumRefused;
      if (Result.refusal().Reason == Refusal::Bisected ||
          none_of(Refused, [&](const Loop *Outer) {
            return Outer->contains(&Root) && isSameSourceNest(Root, *Outer);
          }))
        remarkRefused(ORE, Root, Result.refusal(), [&] {
          return findRemedy(Root, Result.refusal(), Steps.Opts,
                            [&] { return bool(Steps.prepare(Root)); });
        });
      Refused.push_back(&Root);
      return Result.refusal();
    }
    ++NumOptimized;
    remarkOptimized(ORE, *Result->Model, Result->Chosen, *Result->Program);
    Ready.push_back(std::move(*Result));
    return std::nullopt;
  });
  if (Ready.empty())
    return PreservedAnalyses::all();

  TimeTraceScope Scope("PollyEmit");
  for (const Prepared &P : reverse(Ready))
    emitNest(*P.Model, *P.Program, FAM.getResult<TargetLibraryAnalysis>(F),
             Steps.Opts);
  return PreservedAnalyses::none();
}

PreservedAnalyses PollyPrinterPass::run(Function &F,
                                        FunctionAnalysisManager &FAM) {
  Preparer Steps(F, FAM);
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
