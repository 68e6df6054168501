//===- Obstacles.h - What a variant of a nest can do without ----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Some things keep a nest from being modelled, but vanish for the usual values
/// of its sizes and settings. They are found here by their form, without isl.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_OBSTACLES_H
#define LLVM_ANALYSIS_POLLY_OBSTACLES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include <optional>

namespace llvm {

class DominatorTree;
class ICmpInst;
class PHINode;

namespace polly {

/// A loop that tests at its top whether a counter, which rises by one, has
/// reached a bound.
struct CountedLoop {
  PHINode *Counter;
  ICmpInst *Test;
  /// Whether the bound is the last value, rather than the one after.
  bool IsInclusive;

  static std::optional<CountedLoop> find(const Loop &L);
  Use &bound() const;
};

/// Whether arithmetic alone leads from the integer \p V to a subscript.
bool feedsAddress(const Value *V);

/// A quotient or remainder of a counter.
struct Division {
  Instruction *Result;
  Value *Divisor;
  bool IsRemainder;
};

/// Those of \p Counter within \p L by something other than a small constant.
SmallVector<Division, 4> findDivisions(PHINode &Counter, const Loop &L);

/// Whether \p L runs through rows and columns with one counter, and divides
/// that to find its subscripts.
bool isCollapsed(const Loop &L);

/// What a nest scales its counters with before it tests or clamps them, as in
/// `y * stride + r * dilation < height`.
struct Scales {
  SmallSetVector<Value *, 2> Strides, Dilations;
};
Scales findScales(const Loop &Root);

/// Whether \p Root goes through a table of tables of rows, as in `u[i][j][k]`.
bool hasTableOfTables(const Loop &Root);
/// The key in the metadata of a variant that takes such rows to lie at constant
/// steps. The nest cannot, or the nests within would go without a plan.
inline constexpr char GridKey[] = "polly.grid";

/// The key in that of a load whose values have been tested ahead of a variant.
/// The guard must see to it that the nest leaves them as they are.
inline constexpr char TestedKey[] = "polly.tested";

/// Whether \p V is the same all through \p L, unless that overwrites what it
/// loads.
bool isSetting(const Value *V, const Loop &L);

/// Whether settings and counters decide which way \p Test branches within \p L.
bool isDecidedAhead(const BasicBlock &Test, const Loop &L);

/// Edges that are taken only for some settings, such as a flag or a mode, or if
/// the check of a subscript fails.
using Switch = SmallVector<Loop::Edge, 2>;

/// One without which \p BB cannot be reached from the header of \p L. \p BB may
/// also be an exit, reached from \p From.
std::optional<Switch> findSwitch(BasicBlock *BB, const Loop &L,
                                 const DominatorTree &DT,
                                 BasicBlock *From = nullptr);

/// Whether \p BB only reports that an argument is out of range, as in an
/// accessor.
bool followsCheck(const BasicBlock &BB);

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_OBSTACLES_H
