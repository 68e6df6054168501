//===- Forks.cpp - Lowers a loop that threads share -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::polly;

AstNode Lowering::lowerFork(const PlanNode &Loop, State Here) {
  const Sharing &Threads = *Loop.Threads;
  Here.Shared = &Loop;
  Here.NumStageLoops = Threads.NumStageLoops;
  AstNode Node;
  Node.K = AstNode::Fork;
  Node.Threads = Threads;
  SaveAndRestore Inside(IsInFork, true);
  if (Node.Children.emplace_back(lowerLoop(Loop, Here)).isEmpty())
    return {};

  Group Present;
  for (unsigned Id : make_first_range(Here.Instances))
    Present.push_back(&Info.N.Statements[Id]);
  const Statement &Lead = *Info.busiest(Present)[0];
  Set Instances = Here.Instances.at(Lead.Id) & Here.Context;
  // The hull is cheaper, but that of several cases may lose a bound.
  Set Box = Instances.hull();
  if (!all_of(seq(Lead.depth()), [&](unsigned Depth) {
        Var Counter = Var::counter(Depth);
        return Box
            .projectOut([&](Var V) { return isCounter(V) && V != Counter; })
            .bounds(Counter);
      }))
    Box = Instances.coalesce();
  auto ExtentOf = [&](const Aff &F) {
    return Formula((Box.maximum(F, isCounter) - Box.minimum(F, isCounter) + 1)
                       .orElse(0)
                       .gist(Here.Context));
  };
  Formula Positions = ExtentOf(Aff(Loop.Scan[Lead].Position));
  Formula Width(Loop.Scan.width());
  Formula AllButOne(Formula::FloorDivide,
                    {Formula(Formula::Subtract, {Positions, 1}), Width});
  Node.Arguments = {Formula(Formula::Add, {AllButOne, 1})};
  // In a pipeline, it is one iteration that must pay for the waiting.
  for (unsigned Depth = 0; Depth < Lead.depth(); ++Depth) {
    Formula Extent = ExtentOf(Var::counter(Depth));
    Node.Arguments.push_back(Threads.NumStageLoops &&
                                     Loop.Scan[Lead].Depth == Depth
                                 ? Formula(Formula::Min, {Extent, Width})
                                 : Extent);
  }
  return Node;
}
