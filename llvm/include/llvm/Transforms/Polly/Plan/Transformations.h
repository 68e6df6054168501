//===- Transformations.h - The ways to reorder a group ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each transformation takes statements that share the loop at some depth, and
/// proposes orders for their instances within one iteration of the loops
/// outside it. It rules out what the signs of the dependences forbid, to save
/// work. The cost model chooses, and the verifier has the last word.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_PLAN_TRANSFORMATIONS_H
#define LLVM_TRANSFORMS_POLLY_PLAN_TRANSFORMATIONS_H

#include "llvm/Transforms/Polly/Plan/Survey.h"

namespace llvm::polly {

struct Region {
  const Survey &Info;
  const Group &G;
  unsigned Depth;

  /// The depth at which the statements no longer share a loop.
  unsigned bandEnd() const;
  const NestLoop &loop(unsigned At) const { return *G[0]->Loops[At]; }
  /// Shifts \p Positions so that blocks begin where the arrays do, which in
  /// Fortran is at 1.
  Axis aligned(Axis Positions) const;
  Axis along(unsigned At) const { return aligned(Axis::along(G, At)); }
  /// Rounds \p Wanted down to a multiple, unless the options say otherwise. \p
  /// Slot is the place of the size in -polly-tile-sizes, if it has one.
  unsigned blockSize(uint64_t Wanted, std::optional<unsigned> Slot,
                     unsigned Multiple = 1) const;
};

/// Receives a proposal. Those of one variant are all legal or all illegal.
using Proposals = function_ref<void(PlanNode, unsigned Variant)>;

/// The time variables of blocks, which differ along any path of a plan.
enum TimeIndex : unsigned {
  LaneBlock,
  DepthBlock,
  RowBlock,
  LaneTile,
  RowTile,
  FirstSkewedBlock,
  FirstStrip = FirstSkewedBlock + 4,
  NumBlockTimes = FirstStrip + MaxDepth
};

// Orders.cpp

/// How to build the loops of a group in the order of the text.
struct InnerOrder {
  /// Loops that stand elsewhere.
  DepthMask Omitted = 0;
  /// A loop that moves inside all others.
  std::optional<unsigned> Sunk = std::nullopt;
  /// Whether to part the statements of an innermost loop where one can.
  bool SplitsInnermost = false;
  /// Those that this follows stand elsewhere too.
  const Axis *Lanes = nullptr;
  /// Whether loops that LLVM will unroll stay within the sunk one in any case.
  bool KeepsTiny = false;
};
PlanNode originalOrder(const Region &At, const InnerOrder &How = {});
/// The runs of statements that share a loop at the depth, and single others.
SmallVector<Group, 4> partitionByLoop(const Group &G, unsigned Depth);
/// The parts into which the loop can be distributed, in an order that is legal.
SmallVector<Group, 4> findComponents(const Region &At);
/// Whether the loops \p Blocked can run in blocks outside all others, and those
/// of \p Sunk, which is a subset, singly inside all others. One of those may be
/// the \p Innermost loop, and the rest are axes of a tile.
bool mayPermute(const Region &At, DepthMask Blocked, DepthMask Sunk,
                std::optional<unsigned> Innermost = std::nullopt);
/// The scalars of the group that have a cell for each iteration at \p Depth.
SmallVector<const Array *, 2> scalarsFollowing(const Group &G, unsigned Depth);

/// Those whose cells outlive an iteration of that loop, once \p Order has made
/// it innermost.
SmallVector<const Array *, 2>
scalarsToExpand(const Region &At, const PlanNode &Order, unsigned Sunk);

// Reordering.cpp

/// Keeps an innermost loop that LLVM leaves scalar as it stands. Behind the
/// guard its invariants move out, and nothing else is in the way of vectors.
void clearForVectors(const Region &At, Proposals Propose);
/// Moves the loop inside all others.
void interchange(const Region &At, Proposals Propose);
/// Runs the loop and the next in square blocks.
void tileForCache(const Region &At, Proposals Propose);

// RegisterTiles.cpp

/// Runs iterations of one or two loops in lockstep through all inner loops.
void tileForRegisters(const Region &At, Proposals Propose);

/// Runs the current block of \p Rows in lockstep if it is full, and else as it
/// was, leaving any vectors to LLVM. \p How orders the other loops.
std::optional<PlanNode> jamRows(const Region &At, const Axis &Rows,
                                InnerOrder How = {});
/// Vectorizes an innermost loop that stores under a condition. LLVM's masked
/// stores cost as much when they have nothing to store.
std::optional<PlanNode> vectorizeConditionalStores(const Region &At);

/// Runs \p Tile where the current block of \p Along is full, and \p Rest
/// elsewhere.
std::optional<PlanNode> whereFull(const Region &At, const Axis &Along,
                                  PlanNode Tile, PlanNode Rest);

/// Whether every iteration at \p Depth has about the same inner loops to run.
bool isUniform(const Region &At, unsigned Depth, DepthMask Outer);

/// Whether lanes at \p Lane would depend on each other at some leaf.
bool lanesConflict(const Region &At, unsigned Lane);

struct TileShape {
  unsigned Rows, Vectors, LanesPerVector;
  /// The vscale that the lanes assume, if they are scalable.
  unsigned VScale;
  unsigned lanes() const { return Vectors * LanesPerVector; }
  /// Cuts \p Positions into blocks of these lanes.
  Axis lanesAlong(const Axis &Positions) const;
};
/// Such as "6x8 register tile, vectorized over 'j'", or without lanes "jammed 8
/// iterations of 'i'".
std::string describeTile(const PlanNode &Tile, const Statement &S);
/// The largest tiles for which the values of \p Hot fit in registers.
SmallVector<TileShape, 4> findTileShapes(const Survey &Info, const Group &Hot,
                                         std::optional<unsigned> Row,
                                         unsigned Lane);
/// Wraps the body of a tile in loops over tiles, and those in loops over blocks
/// that fit the caches. \p Between are loops that reuse the block of lanes.
PlanNode blockForCaches(const Region &At, const Group &Hot, const Axis &Rows,
                        const Axis &Lanes, const Axis *Reduction,
                        ArrayRef<unsigned> Between, PlanNode Body);

// Conditions.cpp

/// Tests each condition on data as far out as the order allows.
void placeTests(const Survey &Info, PlanNode &Node, DepthMask Fixed);

/// What a cheap look ahead of the nest tells of whether its chief test always
/// holds, as in a product that skips the zeros of a dense matrix. If the nest
/// changes what is tested, the first values are only a hint.
enum class Foresight { None, Hint, Certain };
Foresight foreseeTest(const Survey &Info);
/// Whether \p G is planned as if a test always held, with only a hint for that.
bool reliesOnHint(const Survey &Info, const Group &G);
/// For a sum that skips some of its terms in all lanes alike, lists the others,
/// and runs a register tile through that list.
void tileListedTerms(const Region &At, Proposals Propose);

// Packing.cpp

enum class PackedAxes { Lanes, Rows, Both };
/// Packs the operands of \p Hot that follow only the rows or only the lanes of
/// \p Tile, and are read again. Returns their names.
std::string packOperands(const Region &At, const Group &Hot, PlanNode &Tile,
                         DepthMask Between, PackedAxes Which, bool IsInPlace);

// Cores.cpp

/// A statement's instances in one tile, parted around the core.
struct Parting {
  Set Head, Core, Tail;
};
/// \p Bounds limit the counter at \p Depth, and hold all through the core.
Parting partAround(ArrayRef<Linear> Bounds, unsigned Depth, bool HasHead);

/// Tiles a triangular or in-place nest. Within each tile, the iterations that
/// all its cells have in common run in lockstep, and the rest as they were.
void tileCores(const Region &At, Proposals Propose);

// Batches.cpp
/// Runs independent problems in lanes, whichever loop goes over them. If each
/// is triangular, its rows are jammed as well.
void tileBatches(const Region &At, Proposals Propose);

// Caching.cpp
/// Gives a cache to each array that follows \p Lanes and would gain by one. The
/// reads of \p Old, which must want only old values, get their own.
std::vector<Cache> chooseCaches(const Region &At, const Axis &Lanes,
                                unsigned LanesPerVector,
                                ArrayRef<const Access *> Old = {});

/// Such as "cached 'B', ".
std::string describeCaches(ArrayRef<Cache> Caches);
/// Whether the busiest statements walk through the cells of \p C again and
/// again.
bool isRevisited(const Region &At, const Cache &C);
/// The depth outside which each iteration has cells of \p C to itself.
unsigned findCacheDepth(const Region &At, const Cache &C);

// Wavefronts.cpp

/// Runs the rows of a recurrence together, each some steps behind the last.
void jamWavefront(const Region &At, Proposals Propose);

// Fusion.cpp

/// Joins the plans of two neighbouring loops at the depth, if they walk the
/// same array and the second needs only what the first has just passed.
std::optional<PlanNode> fuse(const Region &At, PlanNode First, PlanNode Second);

// Borders.cpp

/// Runs the heads and tails of the cores within \p Node in lockstep, along the
/// lanes or else the rows, in those tiles where that is exact.
void vectorizeBorders(const Survey &Info, PlanNode &Node);

// TimeTiles.cpp

/// Skews the sweeps of a time loop, so that a block takes many steps at once.
void tileTime(const Region &At, Proposals Propose);

// Splitting.cpp

/// Splits an innermost loop at borders, or at a cell that all iterations read.
void splitIterations(const Region &At, Proposals Propose);
/// Takes \p Kept, the loop as it was around a planned body. If all that it
/// carries concerns one row, splits it there, so that threads can share either
/// side.
std::optional<PlanNode> avoidPivotRow(const Region &At, const PlanNode &Kept);

// Storage.cpp

/// Keeps in registers the cells that a loop updates again and again.
void holdCells(const Survey &Info, PlanNode &Node, DepthMask Fixed);
/// Extends the holds in vector tiles to what sets a cell up or finishes it.
/// LLVM does not pass a value from a store to a load under a mask.
void widenHolds(const Survey &Info, PlanNode &Root);
/// Gives each scalar the shortest life that the order allows.
void placeScalars(const Survey &Info, PlanNode &Root);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_PLAN_TRANSFORMATIONS_H
