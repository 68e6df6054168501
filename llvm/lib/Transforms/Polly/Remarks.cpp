//===- Remarks.cpp - What the user is told --------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Remarks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Support/FormatVariadic.h"

#define DEBUG_TYPE "polly"

using namespace llvm;
using namespace llvm::polly;

static std::string describeSteps(const Plan &Chosen) {
  SmallVector<StringRef, 4> Steps;
  Chosen.Root.walk([&](const PlanNode &Node) {
    if (!Node.Summary.empty() && !is_contained(Steps, Node.Summary))
      Steps.push_back(Node.Summary);
  });
  return join(Steps, ", ");
}

static std::string describeConditions(const Nest &N, const Plan &Chosen,
                                      const Ast &Program) {
  SmallVector<std::string, 4> Conditions;
  for (const Array &A : N.Arrays) {
    SmallVector<std::string, 4> Others;
    for (auto [X, Y] : N.Assumed.Disjoint) {
      if (!X->IsWritten)
        std::swap(X, Y);
      if (X == &A)
        Others.push_back("'" + Y->Name + "'");
    }
    if (!Others.empty())
      Conditions.push_back("'" + A.Name + "' does not overlap " +
                           join(Others, " or "));
  }
  for (auto [L, Least] : Chosen.AtLeast.Extents)
    if (std::string Text =
            formatv("{0} takes {1} or more values", describe(*L), Least);
        !is_contained(Conditions, Text))
      Conditions.push_back(Text);
  if (Chosen.AtLeast.Work)
    Conditions.push_back(
        formatv("the nest has {0} or more iterations", Chosen.AtLeast.Work));
  if (Chosen.AtLeast.Bytes)
    Conditions.push_back(formatv("the arrays span {0} KiB or more",
                                 Chosen.AtLeast.Bytes / 1024));
  if (!Chosen.AtLeast.Unaligned.empty())
    Conditions.push_back("rows are not a multiple of 4 KiB apart");
  if (Program.usesHeap())
    Conditions.push_back("malloc succeeds");
  Conditions.push_back("indices stay in range");
  return join(Conditions, ", ");
}

void polly::remarkOptimized(OptimizationRemarkEmitter &ORE, const Nest &N,
                            const Plan &Chosen, const Ast &Program) {
  DebugLoc Where = N.Root->getStartLoc();
  ORE.emit([&] {
    return OptimizationRemark(DEBUG_TYPE, "Optimized", Where,
                              N.Root->getHeader())
           << ore::NV("Transformations", describeSteps(Chosen))
           << "; runs when "
           << ore::NV("Conditions", describeConditions(N, Chosen, Program));
  });
  ORE.emit([&] {
    std::string Loops;
    raw_string_ostream OS(Loops);
    Program.print(OS);
    return OptimizationRemarkAnalysis(DEBUG_TYPE, "NewLoops", Where,
                                      N.Root->getHeader())
           << "expected to run "
           << ore::NV(
                  "Gain",
                  formatv("{0:F1}", Chosen.OriginalCost / Chosen.Cost).str())
           << " times as fast, as:\n"
           << ore::NV("Loops", Loops);
  });
}

void polly::remarkRefused(OptimizationRemarkEmitter &ORE, const Loop &Root,
                          Refusal Why) {
  ORE.emit([&] {
    DebugLoc Where = Why.Culprit ? Why.Culprit->getDebugLoc() : DebugLoc();
    if (!Where || !Where.getLine())
      Where = Root.getStartLoc();
    return OptimizationRemarkMissed(DEBUG_TYPE, Why.name(), Where,
                                    Root.getHeader())
           << "loop nest left as it was: " << ore::NV("Reason", Why.message());
  });
}
