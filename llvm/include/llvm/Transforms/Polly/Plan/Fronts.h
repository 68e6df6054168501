//===- Fronts.h - Tiles whose lanes run behind each other -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A *front* gives each row of a strip a lane, and keeps that lane some columns
/// behind the one above, so that the lanes of one step are independent:
///
///           column  1  2  3  4
///   lane 0          0  1  2  3
///   lane 1          1  2  3  4     the step of each instance, for a lag of one
///   lane 2          2  3  4  5
///
/// What a lane needs of its neighbours is then in their registers.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_PLAN_FRONTS_H
#define LLVM_TRANSFORMS_POLLY_PLAN_FRONTS_H

#include "llvm/Transforms/Polly/Plan/Transformations.h"

namespace llvm::polly {

struct Extent;

/// Cells that slide through registers, by one column in each step. At step t,
/// lane l has the columns from t - Lag * l on, at its *offsets* 0, 1, ...
///
/// In a *table*, each lane has a row of its own. Otherwise all lanes go over
/// one row, and a cell that leaves a lane enters the next.
struct Window {
  /// An access that finds its cell in the lane so many Rows on.
  struct Tap {
    const Statement *User;
    const Access *Cell;
    int64_t Rows, Offset;
  };
  /// The first is in its own lane.
  SmallVector<Tap, 4> Taps;
  /// The cell of a row and a column, which the two counters stand for.
  SmallVector<Linear, 3> Subscripts;
  bool IsTable;
  /// Whether the cells of a row lie next to each other.
  bool IsDense = false;
  unsigned Width = 1;
  /// If not, it has only the cells that are written, and that happens before
  /// they are read. Else it has those that are certain to be accessed. Taps
  /// read all others from memory.
  bool IsLoaded = true;
};

/// Describes a tile whose child is a loop over the steps.
struct Front {
  /// That of the outer of its two loops.
  unsigned Depth;
  /// Each instance has a column, and runs at step column + Lag * row.
  Axis Columns;
  int64_t Lag;
  SmallVector<Window, 4> Windows;
  /// The steps for which the rows of a table are loaded and stored at once.
  unsigned Chunk = 1;
  /// Whether the rows are the inner loop, as where each of a sequence of plane
  /// rotations goes down two columns. There is no lag then.
  bool IsCrosswise = false;

  unsigned rowDepth() const { return Depth + IsCrosswise; }
  unsigned columnDepth() const { return Depth + !IsCrosswise; }
  std::pair<const Window *, const Window::Tap *> find(const Access *A) const;
};

/// Runs the rows of \p At in the lanes of one vector. \p Base gives the columns
/// and the least lag.
std::optional<PlanNode> makeFront(const Region &At, const Front &Base);

/// The cycles of all runs of \p Tile, given what is left of its busiest
/// statement.
double estimateFront(const Survey &Info, const PlanNode &Tile,
                     const Extent &Busiest);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_PLAN_FRONTS_H
