//===- Ast.h - A plan as a program ------------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// All that is needed to emit a plan, with every bound and subscript worked
/// out. Building it is the last step that can fail.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_AST_AST_H
#define LLVM_TRANSFORMS_POLLY_AST_AST_H

#include "llvm/Support/TypeSize.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Polly/Ast/Formula.h"
#include "llvm/Transforms/Polly/Plan/Survey.h"
#include "llvm/Transforms/Polly/Verifier.h"

namespace llvm::polly {

/// Storage that the program did not have.
struct Buffer {
  std::string Name;
  Type *Ty;
  enum { Stack, Heap, Registers } Place;
  /// Functions of the parameters, outermost first. Registers have none: they
  /// hold one value for each row and lane of the tile around them.
  std::vector<Formula> Extents;
  /// Whether each thread has its own.
  bool IsPerThread = false;
};

/// A cell of an array or of a buffer.
struct Cell {
  const Array *Memory = nullptr;
  unsigned BufferIndex = 0;
  std::vector<Formula> Subscripts;
  Type *Ty = nullptr;
  Align Alignment;
  /// For an array of rows, the pointer to the row.
  const Expr *Row = nullptr;
  /// It exists even for the rows and lanes that have no instance.
  bool IsPadded = false;
  /// Those may hold any bits, where a pack has a quiet NaN.
  bool HasStalePadding = false;
  /// Whether lanes that lie a few cells apart go as whole vectors, under a
  /// mask.
  bool MayInterleave = false;
  /// Whether a mask would take a branch for each lane.
  bool LacksMasks = false;
};

/// One write, for each row and lane if it stands in a tile.
struct Assignment {
  Cell Target;
  const Expr *Stored = nullptr, *OnlyIf = nullptr;
  /// Where to find the reads, and the operands that are packed.
  DenseMap<const Expr *, Cell> Reads;
  /// The values of the index and membership nodes.
  DenseMap<const Expr *, Formula> Formulas;
  /// The rows and lanes that have an instance.
  Formula Mask = 1;
  /// Whether those that have none must keep what their register or padded cell
  /// holds. If not, a padded cell gets a quiet NaN, if its type has one.
  bool KeepsIdleLanes = true;
  /// Pairs of packed operands, perhaps of one with itself, of which at least
  /// one holds a NaN wherever there is no instance.
  SmallVector<std::pair<const Expr *, const Expr *>, 2> NaNWhereIdle;
  /// For vectors that no hardware prefetcher follows: how far a variable will
  /// have risen when they are needed. They are fetched ahead of that.
  struct Prefetch {
    Var Time;
    int64_t Steps;
    /// Whether it is meant for vectors that stay in their row, too.
    bool IsAlongRow = false;
  };
  SmallVector<Prefetch, 2> LookAhead;
  DebugLoc Location;
};

struct TileLoop;

struct AstNode {
  enum Kind {
    Block,
    If,    ///< Children[0] if Arguments[0] holds, else Children[1] if present.
    For,   ///< Children[0] for Bound from Arguments[0] to Arguments[1].
    Let,   ///< Bound = Arguments[0], for the rest of the block.
    Fetch, ///< Bound = buffer[Arguments[0]], for the rest of the block.
    Note,  ///< buffer[Arguments[0]] = Arguments[1]
    Tile,  ///< Children[0] in lockstep.
    /// Children[0] on each of at most Arguments[0] threads, as many as the
    /// product of the other arguments pays for.
    Fork,
    Barrier, ///< Waits for all threads.
    Assign
  };
  /// What LLVM's later passes should do with a loop.
  enum Style {
    AsTheyLike,
    LeaveAlone,
    Unroll,
    VectorizeOnly,
    InterleaveLittle
  };

  Kind K = Block;
  std::vector<AstNode> Children;
  std::vector<Formula> Arguments;
  Var Bound;
  unsigned BufferIndex = 0;
  Style Treatment = AsTheyLike;
  bool IsParallel = false;
  /// For a loop within a tile that is emitted in a way of its own.
  std::shared_ptr<const TileLoop> Form;
  /// For a fork, and for the loops that its threads share or that count stages.
  Sharing Threads;
  enum { Serial, Shared, OuterStage, Stage } Role = Serial;
  /// The condition seldom holds, or the loop is short. Registers go elsewhere
  /// first.
  bool IsRare = false;
  /// The loop is known to run at least once.
  bool IsEntered = false;
  unsigned Rows = 1, Vectors = 1;
  ElementCount Lanes = ElementCount::getFixed(1);
  std::shared_ptr<Assignment> Write;

  bool isEmpty() const { return K == Block && Children.empty(); }
  /// Visits this node and all beneath it, parents first.
  void walk(function_ref<void(const AstNode &)> Visit) const;
  /// Replaces variables in all formulas, here and beneath.
  void substitute(const std::map<Var, Formula> &Values);
};

struct FormulaInterval {
  Formula Min, Max;
};

struct RangeCheck {
  Formula Applies;
  SmallVector<std::pair<Polynomial, FormulaInterval>, 2> Terms;
  int64_t Min, Max;
};

/// Some entries of a table, in rising order.
struct EntryWalk {
  Formula First, Last;
  /// The one after entryNumber, unless that is the last.
  Formula Next;
};

struct ColumnScan {
  const Column *Of;
  EntryWalk Records;
  Formula Applies;
};

struct FootprintCheck {
  const Footprint *Of;
  RangeCheck Offsets;
  std::vector<ColumnScan> Lists;
};

/// The assumptions of the nest and the thresholds of the plan, as formulas.
struct Guard {
  struct Load {
    const HoistedLoad *Assumed;
    Formula IsSafe;
    std::vector<RangeCheck> Ranges;
    std::vector<FootprintCheck> EarlierWrites;
  };
  struct Extent {
    const Array *Of;
    Formula IsAccessed;
    SmallVector<FormulaInterval, 3> Subscripts;
    /// For an array of rows, as in EntryWalk.
    Formula NextRow;
  };

  Formula IsLongEnough = 1;
  /// Whether the sizes suit the second side of a choice too.
  Formula SuitsSparseData = 1;
  /// The extents of the loops around a busiest statement.
  std::vector<Formula> WorkFactors;
  Thresholds AtLeast;
  /// When each of its branches is taken.
  std::vector<Formula> Branches;
  Formula Context;
  std::vector<RangeCheck> Ranges;
  std::vector<Load> Loads;
  std::vector<ColumnScan> Lengths;
  std::vector<Extent> Extents;
  std::vector<FootprintCheck> Lookups;
  /// Whether the new code may perform floating-point operations that the
  /// program would not, and so needs their traps off.
  bool ForbidsTraps = false;
};

struct Ast {
  Guard Checks;
  std::vector<Buffer> Buffers;
  AstNode Body;
  /// The buffer of each scalar that outlives the nest.
  DenseMap<const Array *, unsigned> Results;
  /// If this is not zero after the body, that has only looked at the data, and
  /// leaves the nest to the original loops.
  std::optional<Var> Declined;
  /// The width of its explicit vectors, if it has any.
  unsigned VectorBits = 0;
  /// The greatest value of Var::stripWidth, if the loops use it.
  unsigned StripWidth = 0;
  /// The nodes that the nest does not have, such as reads of held cells.
  std::deque<Expr> Exprs;

  bool usesHeap() const;
  /// Prints the loops as C-like text. A statement shows only what it reads,
  /// unless the nest is given to name its other operands.
  void print(raw_ostream &OS, const Nest *Source = nullptr) const;
};

OrRefusal<std::unique_ptr<Ast>> buildAst(const Survey &Info, const Plan &Chosen,
                                         const Verdict &Verified);

/// Whether some such operation of \p Program may run where it has no instance,
/// on operands that nothing has made harmless.
bool speculatesOnReals(const Ast &Program);

/// Whether the guard can tell if floating-point traps are on.
bool canSeeTraps(const Triple &Target);

Guard buildGuard(const Survey &Info, const Thresholds &AtLeast);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_AST_AST_H
