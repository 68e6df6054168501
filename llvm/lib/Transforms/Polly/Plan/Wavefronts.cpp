//===- Wavefronts.cpp - Rows of a recurrence, each behind the last --------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

void polly::jamWavefront(const Region &At, Proposals Propose) {
  const Survey &Info = At.Info;
  unsigned Row = At.Depth, Step = Row + 1;
  if (At.bandEnd() != Step + 1 ||
      any_of(At.G,
             [&](auto *S) {
               return S->depth() > Step + 1 && !Info.isTiny(S->Loops[Step + 1]);
             }) ||
      !Info.carries(At.G, outside(Step), Step))
    return;
  auto Constraints = At.loop(Step).Iterations.constraints();
  if (!Constraints)
    return;

  // A row must lag behind all that it needs of the row before, by one step more
  // so that the rows of one step are independent.
  int64_t Lag = 0;
  Var RowCounter = Var::counter(Row), StepCounter = Var::counter(Step);
  Info.forEachDependence(At.G, outside(Row), [&](const Dependence &D) {
    if (D.Level == Row && !D.IsReorderable && Lag < INT32_MAX)
      Lag = std::max(
          Lag,
          1 - D.Pairs.constantMinimum(Aff(StepCounter.copy(1)) - StepCounter)
                  .value_or(INT32_MIN));
  });
  if (Lag < 1 || Lag > 4)
    return;

  for (unsigned Size : {8, 4}) {
    Axis Rows = Axis::along(At.G, Row).inBlocks(Size, RowTile);
    Axis Front = Axis::along(At.G, Step);
    for (auto &Entry : Front.Coordinates)
      Entry.second.Position.Coefficients[RowCounter] = Lag;

    SmallVector<Linear, 8> Bounds;
    for (const Linear &C : *Constraints) {
      if (!C[RowCounter] && !C[StepCounter])
        continue;
      // Along the front, the step falls as the row rises.
      Linear Bound = C;
      Bound.Coefficients[RowCounter] = C[RowCounter] - C[StepCounter] * Lag;
      Rows.requireForAll(Bound, *At.G[0]);
      Bound.Coefficients.erase(RowCounter);
      if (C[StepCounter])
        Bound.Coefficients[RowCounter] = C[StepCounter] * Lag;
      Bounds.push_back(Bound);
    }
    Parting Parts = partAround(Bounds, Step, /*HasHead=*/true);

    std::vector<PlanNode> Steps;
    Steps.push_back(originalOrder(At));
    Steps.push_back(PlanNode::tile(
        Rows, Axis(), 1,
        PlanNode::loop(Front, originalOrder({Info, At.G, Step + 1}))));
    Steps.push_back(Steps[0]);
    for (const Statement *S : At.G) {
      Steps[0].Filters[S->Id] = Parts.Head;
      Steps[1].Filters[S->Id] = Parts.Core;
      Steps[2].Filters[S->Id] = Parts.Tail;
    }
    Steps[0].BorderWidth = Steps[2].BorderWidth = Lag * Size / 2.0;
    Steps[1].Summary = describeTile(Steps[1], *At.G[0]) + " along a wavefront";
    Propose(PlanNode::loop(Rows, PlanNode::sequence(std::move(Steps))), 0);
  }
}
