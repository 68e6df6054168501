//===- Wavefronts.cpp - Rows of a recurrence, each behind the last --------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Polly/Plan/Fronts.h"

using namespace llvm;
using namespace llvm::polly;

static constexpr int64_t MaxLag = 4;

namespace {
/// The statements of a loop over rows. Those ahead of its inner loops and after
/// them may run for a whole strip at once, and so may a sum over all rows.
struct Strip {
  Group Before, Inside, After;
};
} // namespace

static Strip takeOutEnds(const Region &At) {
  Strip Result{{}, At.G, {}};
  // Leaves out what must wait for a statement that stays, or go ahead of one.
  auto Take = [&](Group &End, bool IsAhead) {
    copy_if(Result.Inside, std::back_inserter(End), [&](const Statement *S) {
      const Array &Written = *S->Write->Target;
      return S->depth() == At.Depth + 1 ||
             (!IsAhead && Written.isVariable() && Written.Scope <= At.Depth &&
              !getReducedRead(*S));
    });
    for (size_t Size = 0; Size != End.size();) {
      Size = End.size();
      At.Info.forEachDependence(
          Result.Inside, outside(At.Depth), [&](const Dependence &D) {
            if (!is_contained(End, IsAhead ? D.Source : D.Target))
              erase(End, IsAhead ? D.Target : D.Source);
          });
    }
    erase_if(Result.Inside,
             [&](const Statement *S) { return is_contained(End, S); });
  };
  Take(Result.Before, /*IsAhead=*/true);
  Take(Result.After, /*IsAhead=*/false);
  return Result;
}

/// Runs \p Middle, which takes the current block of \p Rows, between the ends.
static PlanNode withEnds(const Region &At, const Strip &Parts, Axis Rows,
                         std::vector<PlanNode> Middle) {
  if (!Parts.Before.empty())
    Middle.insert(Middle.begin(),
                  originalOrder({At.Info, Parts.Before, At.Depth}));
  if (!Parts.After.empty())
    Middle.push_back(originalOrder({At.Info, Parts.After, At.Depth}));
  Rows.Coordinates =
      Axis::along(At.G, *Rows.Coordinates.begin()->second.Depth).Coordinates;
  PlanNode Body = PlanNode::sequence(std::move(Middle));
  for (const Array *Scalar : scalarsFollowing(Parts.After, At.Depth + 1))
    Body.Expanded.push_back(Scalar);
  return PlanNode::loop(std::move(Rows), std::move(Body));
}

/// The column just before the first of \p L, or just after its last.
static std::optional<Linear> findMargin(const NestLoop &L, bool IsAfter) {
  Var Counter = Var::counter(L.Depth);
  for (Linear C : L.Iterations.constraints().value_or(SmallVector<Linear, 8>()))
    if (int64_t Sign = IsAfter ? -1 : 1; C[Counter] == Sign) {
      C.Coefficients.erase(Counter);
      Linear Result{{}, -Sign};
      Result.add(-Sign, C);
      return Result;
    }
  return std::nullopt;
}

/// Joins the inner loops of a row into one, with a column for each single
/// statement at their margins. Finds the least lag.
static std::optional<Front> findColumns(const Region &At) {
  unsigned Row = At.Depth, Step = Row + 1;
  Front Result{Row, Axis::along(At.G, Step), 0, {}};
  auto PositionOf = [&](const Statement *S) -> Linear & {
    return Result.Columns.Coordinates[S->Id].Position;
  };
  auto LeastDistance = [&](const Dependence &D) {
    return D.Pairs
        .constantMinimum(Aff(PositionOf(D.Target)).toCopy(1) -
                         Aff(PositionOf(D.Source)))
        .value_or(INT32_MIN);
  };
  const Statement *Last = nullptr;
  for (const Group &Part : partitionByLoop(At.G, Step)) {
    if (Part[0]->depth() > Step) {
      Last = Part[0];
    } else {
      const Statement *Near =
          Last ? Last
               : *find_if(At.G, [&](auto *S) { return S->depth() > Step; });
      std::optional<Linear> Margin = findMargin(*Near->Loops[Step], Last);
      if (!Margin)
        return std::nullopt;
      Margin->Constant += PositionOf(Near).Constant;
      PositionOf(Part[0]) = *Margin;
    }
    // It stays behind all that it needs of the same row.
    int64_t Delay = 0;
    At.Info.forEachDependence(At.G, outside(Step), [&](const Dependence &D) {
      if (Delay <= MaxLag && is_contained(Part, D.Target) &&
          !is_contained(Part, D.Source))
        Delay = std::max(Delay, -LeastDistance(D));
    });
    if (Delay > MaxLag)
      return std::nullopt;
    for (const Statement *S : Part)
      PositionOf(S).Constant += Delay;
  }
  // A row must lag behind all that it needs of the row before, by one step more
  // so that the rows of one step are independent.
  At.Info.forEachDependence(At.G, outside(Row), [&](const Dependence &D) {
    if (D.Level == Row && !D.IsReorderable && Result.Lag <= MaxLag)
      Result.Lag = std::max(Result.Lag, 1 - LeastDistance(D));
  });
  return Result.Lag <= MaxLag ? std::optional(Result) : std::nullopt;
}

/// Scalars take the steps that all rows of a strip have, and the rest runs as
/// it was.
static void jam(const Region &At, int64_t Lag, unsigned Size,
                function_ref<void(Axis, std::vector<PlanNode>)> Take) {
  unsigned Row = At.Depth, Step = Row + 1;
  auto Constraints = At.loop(Step).Iterations.constraints();
  if (!Constraints)
    return;
  Var RowCounter = Var::counter(Row), StepCounter = Var::counter(Step);
  Axis Rows = Axis::along(At.G, Row).inBlocks(Size, RowTile);
  Axis Diagonal = Axis::along(At.G, Step);
  for (auto &Entry : Diagonal.Coordinates)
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
      PlanNode::loop(Diagonal, originalOrder({At.Info, At.G, Step + 1}))));
  Steps.push_back(Steps[0]);
  for (const Statement *S : At.G) {
    Steps[0].Filters[S->Id] = Parts.Head;
    Steps[1].Filters[S->Id] = Parts.Core;
    Steps[2].Filters[S->Id] = Parts.Tail;
  }
  Steps[0].BorderWidth = Steps[2].BorderWidth = Lag * Size / 2.0;
  Steps[1].Summary = describeTile(Steps[1], *At.G[0]) + " along a wavefront";
  Take(Rows, std::move(Steps));
}

/// Proposes \p Steps, some of which are fronts, in strips of several widths.
static void proposeFronts(const Region &At, const Strip &Parts,
                          std::vector<PlanNode> Steps, Proposals Propose) {
  // A mask of the lanes must fit an integer register.
  constexpr unsigned MaxLanes = 64;
  auto IsFront = [](const PlanNode &Node) { return bool(Node.Stagger); };
  Axis Rows = find_if(Steps, IsFront)->Lanes;
  for (const PlanNode &Tile : make_filter_range(Steps, IsFront))
    Rows.Size = std::max(Rows.Size, Tile.Lanes.Size);
  for (unsigned Most = std::min(4 * Rows.Size, MaxLanes); Rows.Size <= Most;
       Rows.Size *= 2) {
    for (PlanNode &Tile : make_filter_range(Steps, IsFront)) {
      // The back end splits one wide vector into those of the machine.
      Tile.Lanes.Size = Tile.LanesPerVector = Rows.Size;
      Tile.Summary =
          formatv("vectorized over {0} iterations of {1} {2}", Rows.Size,
                  describe(At.loop(Tile.Stagger->rowDepth())),
                  Tile.Stagger->Lag ? "along a wavefront" : "by transposing");
    }
    Propose(withEnds(At, Parts, Rows, Steps), 1);
  }
}

/// Where the rows need nothing of each other, each inner loop can be a front of
/// its own, as the way down and the way back of a tridiagonal solver.
static void proposeEachLoop(const Region &At, Proposals Propose) {
  unsigned Step = At.Depth + 1;
  if (At.Info.carries(At.G, outside(At.Depth), At.Depth))
    return;
  std::vector<PlanNode> Steps;
  for (const Group &Part : partitionByLoop(At.G, Step)) {
    Region Own{At.Info, Part, At.Depth};
    std::optional<PlanNode> Tile;
    if (Part[0]->depth() > Step)
      Tile = makeFront(Own, {At.Depth, Axis::along(Part, Step), 0, {}});
    Steps.push_back(Tile ? std::move(*Tile) : originalOrder(Own));
  }
  if (any_of(Steps, [](const PlanNode &Node) { return bool(Node.Stagger); }))
    proposeFronts(At, {}, std::move(Steps), Propose);
}

/// Where each pass of the inner loop goes down some columns and takes up those
/// of the pass before, a strip of rows can take all passes at once.
static void proposeCrosswise(const Region &At, Proposals Propose) {
  const Survey &Info = At.Info;
  unsigned Row = At.Depth + 1;
  if (At.bandEnd() != Row + 1 || !isUniform(At, At.Depth, 0) ||
      Info.isTiny(&At.loop(Row)) ||
      !Info.carries(At.G, outside(At.Depth), At.Depth) ||
      Info.carries(At.G, outside(At.Depth), Row))
    return;
  Front Base{At.Depth, Axis::along(At.G, At.Depth), 0, {}};
  Base.IsCrosswise = true;
  if (std::optional<PlanNode> Tile = makeFront(At, Base))
    proposeFronts(At, {}, {std::move(*Tile)}, Propose);
}

void polly::jamWavefront(const Region &At, Proposals Propose) {
  const Survey &Info = At.Info;
  unsigned Step = At.Depth + 1;
  if (any_of(At.G, [&](auto *S) {
        return S->depth() > Step + 1 && !Info.isTiny(S->Loops[Step + 1]);
      }))
    return;
  if (!Info.carries(At.G, outside(Step), Step))
    return proposeCrosswise(At, Propose);
  Strip Parts = takeOutEnds(At);
  if (none_of(Parts.Inside,
              [&](const Statement *S) { return S->depth() > Step; }))
    return;
  Region Inside{Info, Parts.Inside, At.Depth};
  std::optional<Front> Base = findColumns(Inside);
  if (!Base)
    return proposeEachLoop(At, Propose);
  if (Base->Lag && Inside.bandEnd() == Step + 1)
    for (unsigned Size : {8, 4})
      jam(Inside, Base->Lag, Size, [&](Axis Rows, std::vector<PlanNode> Steps) {
        Propose(withEnds(At, Parts, std::move(Rows), std::move(Steps)), 0);
      });
  if (std::optional<PlanNode> Tile = makeFront(Inside, *Base))
    proposeFronts(At, Parts, {std::move(*Tile)}, Propose);
}
