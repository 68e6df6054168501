//===- Preparer.cpp - From a loop to a program for it ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Preparer.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Roundings.h"
#include "llvm/Analysis/Polly/Screen.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/Debug.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Transforms/Polly/Ast/Size.h"
#include "llvm/Transforms/Polly/Emit/Emit.h"
#include "llvm/Transforms/Polly/Normalize.h"
#include "llvm/Transforms/Polly/Plan/Planner.h"
#include "llvm/Transforms/Polly/Requests.h"
#include "llvm/Transforms/Polly/Switches.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#define DEBUG_TYPE "polly"

using namespace llvm;
using namespace llvm::polly;

ALWAYS_ENABLED_STATISTIC(NumRejectedPlans,
                         "Plans that failed and were replaced");

template <typename Step> static auto timed(StringRef Name, Step Run) {
  TimeTraceScope Scope(Name);
  return Run();
}

Preparer::Preparer(Function &F, FunctionAnalysisManager &FAM,
                   const Options &Wanted, const Pipeline &Around)
    : Opts(Wanted), F(F), FAM(FAM), Around(Around),
      IsExcluded(!isEligible(F) || Around.FrontEnd.IsInstrumented),
      Facts{FAM.getResult<LoopAnalysis>(F),
            FAM.getResult<DominatorTreeAnalysis>(F),
            FAM.getResult<AAManager>(F),
            FAM.getResult<TargetLibraryAnalysis>(F)},
      TTI(FAM.getResult<TargetIRAnalysis>(F)) {
  // Kernels cannot map memory. Not all are freestanding, but all forgo vectors.
  bool IsHosted = !F.hasFnAttribute("no-builtins") &&
                  TTI.getNumberOfRegisters(TTI.getRegisterClassForType(true));
  Opts.AllowHeap &= IsHosted && canEmitScratch(F);
  Opts.Parallel &= IsHosted && canEmitThreads(F);
}

const Preview &Preparer::preview() {
  if (!Foreseen)
    timed("PollyPreview", [&] { Foreseen.emplace(F, FAM, Around.OptLevel); });
  return *Foreseen;
}

/// Which products such a sum rounds depends on its length and on the vectors.
/// LLVM may choose other vectors once any nest of the function has changed.
Instruction *Preparer::findUnfusedSum() {
  if (TTI.enableOrderedReductions())
    for (const Loop *L : Facts.LI.getLoopsInPreorder())
      for (BasicBlock *BB : L->blocks())
        for (Instruction &I : *BB)
          if (isStrictMultiplyAdd(I) && preview()[L].HasOrderedSum)
            return &I;
  return nullptr;
}

void Preparer::keepSumsFused() {
  if (TTI.enableOrderedReductions())
    for (Loop *L : Facts.LI.getLoopsInPreorder())
      if (L->isInnermost() &&
          any_of(L->blocks(),
                 [](BasicBlock *BB) {
                   return any_of(*BB, isStrictMultiplyAdd);
                 }) &&
          preview()[L].Lanes <= 1)
        addStringMetadataToLoop(L, "llvm.loop.isvectorized", 1);
}

/// The search for a gain has already looked at the nests within.
static bool coversInnerNests(Refusal Why, const Loop &Root) {
  return is_contained({Refusal::NoGain, Refusal::ExcludedFunction,
                       Refusal::ColdCode, Refusal::InFunclet,
                       Refusal::Bisected},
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
    } else if (isSelected(*L, Around.FrontEnd)) {
      std::optional<Refusal> Why = Visit(*L);
      if (!Why || coversInnerNests(*Why, *L))
        Settled.insert(L);
      else if (Why->Reason == Refusal::OutOfBudget)
        Exhausted.push_back(L);
    }
  }
}

std::optional<Refusal> Preparer::checkWishes(const Loop &Root) const {
  if (IsExcluded)
    return Refusal{Refusal::ExcludedFunction};
  if (containsOptOut(Root))
    return Refusal{Refusal::OptedOut};
  return std::nullopt;
}

std::optional<Refusal> Preparer::screen(const Loop &Root) {
  if (std::optional<Refusal> Why = checkWishes(Root))
    return Why;
  if (std::optional<Refusal> Why = checkForm(Root, Facts.TLI))
    return Why;
  for (const Loop *L : Root.getLoopsInPreorder())
    if (const Instruction *Exit = findExitOnData(*L, Facts.DT))
      return Refusal{Refusal::NonAffineBound, Exit};
  if (const Instruction *Exit = findLengthFromData(Root))
    return Refusal{Refusal::NonAffineBound, Exit};
  if (!Opts.ProcessUnprofitable && isCold(Root, FAM))
    return Refusal{Refusal::ColdCode};
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  if (!Opts.ProcessUnprofitable && isTiny(Root, SE))
    return Refusal::noGain("LLVM unrolls loops this short");
  if (std::optional<Refusal> Why =
          checkRoundings(Root, Facts.LI, SE, Facts.TLI))
    return Why;
  if (!Later)
    Later.emplace(F, Facts.LI, SE);
  return Later->check(Root, Facts.AA, Facts.LI, Facts.DT);
}

OrRefusal<std::unique_ptr<Nest>> Preparer::model(Loop &Root) {
  // Halving bounds what all the levels of a hopeless nest cost together.
  IslContext::restart(Opts.Budget >> count_if(Exhausted, [&](const Loop *L) {
                        return L->contains(&Root);
                      }));

  if (std::optional<Refusal> Why = checkWishes(Root))
    return *Why;
  return timed("PollyModel", [&] { return buildNest(Root, Facts); });
}

/// Removes the false dependences of \p N, and gives those that remain.
static Dependences normalize(Nest &N, const Options &Opts) {
  auto Analyze = [&] {
    return timed("PollyDependences",
                 [&] { return computeDependences(N, Opts); });
  };
  straightenBands(N);
  assumeWideRanges(N);
  if (Opts.ScalarMapping)
    mapScalarsToCells(N);
  Dependences Deps = Analyze();
  for (auto [Rewrite, IsAllowed] : {std::pair(&privatizeArrays, Opts.Expansion),
                                    {detachExtrema, Opts.Reductions},
                                    {splitRunningValues, Opts.Reductions},
                                    {splitByParity, Opts.Vectorization}})
    if (IsAllowed && !IslContext::hasFailed() && Rewrite(N, Deps))
      Deps = Analyze();
  LLVM_DEBUG(N.print(dbgs()));
  return Deps;
}

/// After a failure of isl, no other reason can be trusted.
static Refusal unlessIslFailed(Refusal Why) {
  return IslContext::hasFailed() ? Refusal::ofIsl() : Why;
}

/// Tells \p Info what LLVM would make of the loops. That takes time, so a guess
/// at the gain comes first.
std::optional<Refusal> Preparer::foresee(Survey &Info) {
  if (Info.Opts.ProcessUnprofitable ||
      (!TTI.enableOrderedReductions() && Info.hasOnlyChains()))
    return std::nullopt;
  if (timed("PollyPlan", [&] { return mayGain(Info); }))
    Info.learn(Foreseen ? *Foreseen : timed("PollyPreview", [&] {
      return Preview(F, FAM, Around.OptLevel, Info.N.Root);
    }));
  else if (!Info.Opts.Parallel)
    return unlessIslFailed(Refusal::noGain(NoBetterOrder));
  return std::nullopt;
}

namespace {

/// The plans for a nest, best first, and why the last one would not do.
class Ranking {
public:
  explicit Ranking(const Survey &Info) : Info(Info) {}

  std::optional<Plan> next();
  void reject(const Plan &Failed, const Verdict &Verified, Refusal Why);
  Refusal refusal() const { return unlessIslFailed(Last); }

private:
  const Survey &Info;
  DenseSet<uint64_t> RuledOut;
  unsigned AttemptsLeft = 8;
  Refusal Last{Refusal::TooComplex};
};

} // namespace

std::optional<Plan> Ranking::next() {
  if (!AttemptsLeft-- || IslContext::hasFailed())
    return std::nullopt;
  OrRefusal<Plan> Chosen =
      timed("PollyPlan", [&] { return choosePlan(Info, RuledOut); });
  if (!Chosen && Last.Reason != Refusal::UnknownTraps)
    Last = Chosen.refusal();
  if (!Chosen || IslContext::hasFailed())
    return std::nullopt;
  return std::move(*Chosen);
}

void Ranking::reject(const Plan &Failed, const Verdict &Verified, Refusal Why) {
  Last = Why;
  // The others gain less still.
  if (Why.Reason == Refusal::NoGain || IslContext::hasFailed()) {
    AttemptsLeft = 0;
    return;
  }
  ++NumRejectedPlans;
  LLVM_DEBUG(dbgs() << "Rejected, as " << Why.message() << ":\n";
             Failed.Root.print(dbgs()));
  if (Failed.AtLeast.NeedsThreads)
    AttemptsLeft = 0;
  const PlanNode &Root = Failed.Root;
  ruleOut(Root.K == PlanNode::Choice && Verified.Culprit
              ? Root.Children[!Verified.BlamesDenseSide]
              : Root,
          Verified.Culprit, RuledOut);
}

/// Gives threads to a plan that has passed the verifier, and builds a program
/// that is worth its size.
static OrRefusal<std::unique_ptr<Ast>>
lower(Nest &N, const Survey &Info, Plan &Chosen, const Verdict &Verified) {
  if (Verified.Culprit)
    return Refusal{Refusal::FailedVerification};
  if (Info.Opts.Parallel &&
      timed("PollyThreads", [&] { return shareLoops(Info, Chosen); }))
    assumeApartFromErrno(N);
  else if (Chosen.AtLeast.NeedsThreads)
    return Refusal::noGain("no loop is worth sharing among threads");

  OrRefusal<std::unique_ptr<Ast>> Program =
      timed("PollyAst", [&] { return buildAst(Info, Chosen, Verified); });
  if (IslContext::hasFailed())
    return Refusal::ofIsl();
  if (Program && !Info.Opts.ProcessUnprofitable &&
      !earnsItsSize(**Program, Chosen, Info.Target))
    return Refusal::noGain("the best gains too little for its size");
  return Program;
}

/// Whether \p Root has one loop for several that follow each other in the
/// outermost one.
static bool fusesNests(const PlanNode &Root) {
  bool Result = false;
  Root.walk([&](const PlanNode &Node) {
    Result |= Node.K == PlanNode::Loop &&
              Node.Scan[*Node.Statements[0]].Depth == 1u &&
              Node.Statements[0]->commonDepth(*Node.Statements.back()) < 2;
  });
  return Result;
}

OrRefusal<Prepared> Preparer::prepare(Loop &Root) {
  if (std::optional<Refusal> Why = screen(Root))
    return *Why;

  OrRefusal<std::unique_ptr<Nest>> Model = model(Root);
  if (!Model)
    return Model.refusal();
  Nest &N = **Model;
  if (!UnfusedSum)
    UnfusedSum = findUnfusedSum();
  if (*UnfusedSum)
    return Refusal{Refusal::UnfusedSum, *UnfusedSum};
  if (needsSwitchedOff(N, Opts))
    return Refusal{Refusal::SwitchedOff};

  Dependences Deps = normalize(N, Opts);
  if (IslContext::hasFailed())
    return Refusal::ofIsl();

  Machine Target = Machine::get(F, TTI, Opts, &N);
  Options Own = Opts;
  Own.Parallel = Own.Parallel && !dependsOnThread(N, Facts.TLI);
  Survey Info(N, Deps, Target, Own);
  if (std::optional<Refusal> Why = foresee(Info))
    return *Why;

  Ranking Plans(Info);
  while (std::optional<Plan> Chosen = Plans.next()) {
    if (findOptionMDForLoop(&Root, SequenceKey) && !fusesNests(Chosen->Root))
      return Refusal::noGain("its nests gain no more together than apart");
    Verdict Verified =
        timed("PollyVerify", [&] { return verifyPlan(N, Deps, Chosen->Root); });
    OrRefusal<std::unique_ptr<Ast>> Program = lower(N, Info, *Chosen, Verified);
    if (Program)
      return Prepared{std::move(*Model), std::move(*Chosen),
                      std::move(*Program)};
    Plans.reject(*Chosen, Verified, Program.refusal());
  }
  return Plans.refusal();
}
