//===- TileLoops.h - Loops of a tile with a form of their own ---*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_AST_TILELOOPS_H
#define LLVM_TRANSFORMS_POLLY_AST_TILELOOPS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Transforms/Polly/Ast/Ast.h"
#include "llvm/Transforms/Polly/Plan/Sums.h"
#include <variant>

namespace llvm::polly {

/// A loop that writes only registers, and first runs without some rare calls.
/// If a sum has then turned NaN, it runs again for one row and lane at a time.
struct OptimisticLoop {
  /// The selects that take their usual value.
  SmallPtrSet<const Expr *, 4> Telltales;
  /// Buffers: those that show a NaN, and all that the loop touches.
  SmallSetVector<unsigned, 4> Sums, Registers;
};

/// A loop of one narrow sum, which takes a group of terms in each step. Its
/// packs have the cells [group][row or lane][term of the group].
struct DotLoop {
  NarrowSum Sum;
  /// What the value in the pack falls short of each factor, so that it has the
  /// sign that the instruction expects.
  int64_t Bias[2];
};

/// The loop over the steps of a front. Its body chooses between the steady
/// steps and the others, and the condition holds for an interval of steps.
struct FrontLoop {
  struct Window {
    Type *Ty;
    unsigned Width, LeavingOffset;
    /// Their targets are the cells that enter ahead of a step and leave after
    /// it. Their masks say which exist. Absent if none does.
    std::shared_ptr<Assignment> Entering, Leaving;
    /// Whether those masks always hold in steady steps.
    bool EntersWhole = false, LeavesWhole = false;
    /// For a table: the buffer in which a chunk of steps is transposed.
    std::optional<unsigned> Stage;
    /// Whether the cells of a row lie next to each other.
    bool IsDense;
  };
  struct Tap {
    unsigned Window, Offset;
    int Rows;
    /// The lanes that find their cell in memory, though its row has a lane.
    Formula IsAbsent = 0;
  };
  std::vector<Window> Windows;
  /// By the read, or null for the write.
  DenseMap<std::pair<const Assignment *, const Expr *>, Tap> Taps;
  /// The number of steps that are transposed together.
  unsigned Chunk;
  /// Whether the target takes the bits of an integer for a mask.
  bool HasPredicates;
};

/// A loop of one short assignment, in which each lane walks along a row of some
/// arrays. It loads or stores a chunk of each row at once, and transposes.
struct TransposingLoop {
  /// The reads that go so, and null for the write.
  SmallVector<const Expr *, 2> Walkers;
  unsigned Chunk;
};

/// A loop of scalars that we make vectors of ourselves. It loads each row of a
/// stencil once, and shifts the neighbours out of this vector and the last.
struct StencilLoop {
  /// A read by a row of the tile, of the cell so many ahead of the hindmost.
  struct Tap {
    unsigned Write;
    const Expr *Read;
    unsigned Row;
    int64_t Offset;
  };
  /// The taps of each row of an array, by rising offset.
  std::vector<SmallVector<Tap, 4>> Streams;
  unsigned Lanes;
};

struct TileLoop {
  std::variant<OptimisticLoop, DotLoop, FrontLoop, TransposingLoop, StencilLoop>
      How;
};

/// The assignments of a loop that has nothing else.
inline ArrayRef<AstNode> writesOf(const AstNode &Loop) {
  const AstNode &Body = Loop.Children[0];
  return Body.K == AstNode::Block ? ArrayRef(Body.Children) : ArrayRef(Body);
}

/// Gives a form to the loops of \p Program that can be optimistic, use dot
/// products, transpose, or shift the neighbours of a stencil.
void refineTileLoops(const Survey &Info, Ast &Program);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_AST_TILELOOPS_H
