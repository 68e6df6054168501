//===- Computation.h - Estimates the computation of a plan ------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_PLAN_COMPUTATION_H
#define LLVM_LIB_TRANSFORMS_POLLY_PLAN_COMPUTATION_H

#include "Estimate.h"
#include "Prices.h"

namespace llvm::polly {

/// How one instance is widened: by a tile, or by LLVM's vectorizer.
struct Widening {
  DepthMask RowBit = 0, LaneBit = 0;
  unsigned Rows = 1, Vectors = 1, Lanes = 1;
  /// What LLVM makes of the program's loop, if these are its vectors.
  const Preview::Fate *Seen = nullptr;
  /// The depth of a loop that transposes the rows which it walks along.
  std::optional<unsigned> Transposing;
  /// The share of the cells that move as cheaply as that.
  double Transposed = 0;

  bool gathers() const {
    return Seen && Seen->Reaches == Preview::Fate::Gathers;
  }
};

/// What the enclosing nodes have settled.
struct Surroundings {
  Extents All;
  DepthMask Fixed, Blocked = 0;
  const PlanNode *Tile = nullptr;
  /// The axes along which the tile is at an edge, and so has masks.
  DepthMask Masked = 0;
  /// There, the vectors of a piece.
  unsigned Vectors = 0;
  /// The number of tests that have been made.
  unsigned Settled = 0;
  std::optional<unsigned> Listed;
  SmallVector<const Access *, 2> Held;
  SmallVector<const Cache *, 2> Caches;
  SmallVector<const Array *, 2> Expanded;
  /// What is left on entering each loop around.
  SmallVector<const Extents *, 8> Outer;
  /// The counter of the loop directly around.
  DepthMask Enclosing = 0;
  /// Whether LLVM has put a condition on reading ahead of the loops.
  bool IsUnswitched = false;
  bool IsInterior = false, IsIndependent = false;

  bool isCached(const Access *A) const {
    return any_of(Caches, [&](const Cache *C) { return C->find(A); });
  }
  void scale(const Group &G, double Share) {
    for (const Statement *S : G)
      All[S->Id].Runs *= Share;
  }
};

/// What the dependences of an innermost loop allow.
struct Recurrences {
  /// Of the longest chain, and of the longest that the next run of the loop
  /// goes on with.
  double Latency = 0, LastingLatency = 0;
  bool AllowVectors = true, HasReduction = false;
  /// One access runs over the cell of another, so a test for overlap fails.
  bool FailChecks = false;
};

/// What blocks of \p Size leave over of so many \p Trips along \p Depth, within
/// the loops \p Fixed.
double leftOver(const Survey &Info, const Statement &S, double Trips,
                unsigned Depth, double Size, DepthMask Fixed = 0);

/// Whether LLVM replaces the iterations of \p L by a formula.
bool isCollapsed(const Survey &Info, const Statement &S, const NestLoop &L);

class Computation {
public:
  Computation(const Survey &Info, Author By, double Frequency, Habits &Noted)
      : Info(Info), M(Info.Target), IsOriginal(By == Author::Program),
        Frequency(Frequency), Noted(Noted) {}

  double cycles(const PlanNode &Node, Surroundings Around);

private:
  // Instances.cpp
  bool isInRegister(const Access *A, const Surroundings &Around) const;
  bool isStoredByEach(const Access *A, const Widening &W,
                      const Surroundings &Around) const;
  SmallVector<const Expr *, 2> packed(const Statement *S,
                                      const Surroundings &Around) const;
  Widening widening(const Statement *S, const Surroundings &Around) const;
  Demand access(const Access *A, bool IsWrite, bool IsTested, const Widening &W,
                const Surroundings &Around) const;
  Demand lookup(const Expr *E, const Widening &W, bool IsMasked) const;
  void noteJumps(const Statement *S, const Access *A, const Widening &W,
                 const PlanNode *Innermost, const Surroundings &Around);
  Demand statement(const Statement *S, const Widening &W,
                   const PlanNode *Innermost, const Surroundings &Around);
  double cachingCycles(const Cache &C, const Surroundings &Around) const;

  // Innermost.cpp
  double latency(const Statement *S, const Access *From) const;
  double chainLatency(const PlanNode &Loop, const Dependence &D, unsigned Depth,
                      const Surroundings &Around) const;
  Recurrences findRecurrences(const PlanNode &Loop,
                              const Surroundings &Around) const;
  const Preview::Fate *fateOf(const PlanNode &Loop) const;
  bool isUnrolled(const PlanNode &Node) const;
  unsigned countLanes(const PlanNode &Loop, const Recurrences &Found,
                      const Surroundings &Around) const;
  double innermostCycles(const PlanNode &Loop, const Surroundings &Around);

  // Computation.cpp
  double packingCycles(const PlanNode &Tile, const Surroundings &Around) const;
  double tileCycles(const PlanNode &Tile, Surroundings Around);
  double borderCycles(const PlanNode &Border, const Surroundings &Around);
  double testCycles(const PlanNode &Node, Surroundings &Around);
  double remainderCycles(const PlanNode &Both, const Surroundings &Around);

  const Survey &Info;
  const Machine &M;
  bool IsOriginal;
  double Frequency;
  Habits &Noted;
};

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_PLAN_COMPUTATION_H
