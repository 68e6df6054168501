//===- BuildNest.cpp - From a loop to its model ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the steps of modelling.
///
//===----------------------------------------------------------------------===//

#include "Assumptions.h"
#include "Domains.h"
#include "Extrema.h"
#include "Flips.h"
#include "Statements.h"
#include "Unflatten.h"
#include "Window.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Dependences.h"
#include "llvm/Analysis/Polly/Hints.h"
#include "llvm/Analysis/Polly/Preludes.h"

using namespace llvm;
using namespace llvm::polly;

static constexpr unsigned MaxParameters = 40;

/// Where LLVM may reorder what depends on the order, its vectors decide the
/// result, and no plan can give the same.
static std::optional<Refusal> checkPermissions(const Nest &N) {
  auto Permits = [](const NestLoop &L) {
    return L.Source && permitsReordering(*L.Source);
  };
  if (any_of(N.Loops, Permits))
    for (const Dependence &D : computeDependences(N))
      if (D.SourceAccess && D.Level < D.Signs.size() && !D.IsReorderable &&
          Permits(*D.Source->Loops[D.Level]))
        return Refusal{
            Refusal::ReorderingHint,
            D.Source->Loops[D.Level]->Source->getHeader()->getTerminator()};
  return std::nullopt;
}

OrRefusal<std::unique_ptr<Nest>> polly::buildNest(Loop &Root,
                                                  const FunctionFacts &Facts) {
  if (std::optional<Refusal> R = checkForm(Root, Facts.TLI))
    return *R;
  auto N = std::make_unique<Nest>();
  N->Root = &Root;
  ControlFlow Flow(*N, Facts);
  if (std::optional<Refusal> R = Flow.orderBlocks())
    return *R;
  Invariants Fixed(*N, Facts, Flow);
  Indices Ix(*N, Flow, Fixed);
  Memory Mem(*N, Flow, Ix, Fixed);

  std::optional<Refusal> R = DomainFinder(*N, Flow, Ix).run();
  if (!R)
    R = Mem.findArrays();
  if (!R && !IslContext::hasFailed())
    R = StatementBuilder(*N, Facts, Flow, Ix, Fixed, Mem).run();
  if (!R) {
    markExtrema(*N);
    R = checkPermissions(*N);
  }
  bool IsPrelude = findOptionMDForLoop(&Root, PreludeKey);
  if (!R && !IsPrelude)
    unflattenLoops(*N, Ix);
  if (!R)
    R = AssumptionCollector(*N, Facts, Flow, Ix, Fixed, Mem).run();
  if (!R && IsPrelude && !IslContext::hasFailed())
    R = narrowToPrelude(*N, Ix, Fixed, Mem);
  if (!R && !IslContext::hasFailed())
    spellOutFlips(*N);
  if (!R && N->Parameters.size() > MaxParameters)
    R = Refusal{Refusal::TooComplex};
  if (IslContext::hasFailed())
    R = Refusal::ofIsl();
  if (R)
    return *R;
  return N;
}
