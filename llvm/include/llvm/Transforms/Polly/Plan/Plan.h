//===- Plan.h - A new order for the instances of a nest ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A plan is a schedule tree with storage maps. Each node orders the instances
/// that reach it, and hands them on to its children:
///
/// - A *sequence* runs its children in turn. Their filters share out the
///   instances of any statement that several of them hold.
/// - A *loop* gives each instance a position, and runs the positions upwards,
///   singly or in blocks. Its *time* is the number of the current block.
/// - A *tile* stands within the blocks of one or two loops, its *rows* and
///   *lanes*, and runs its child once for all their positions, in lockstep.
///   Each leaf runs the rows in turn, and the lanes at once, as vectors.
/// - A *choice* runs its first child if some test passes in all instances of
///   the statements that begin with it, and else its second.
/// - A *leaf* runs one instance.
///
/// Threads may *share* a loop, each running some of its iterations.
///
/// A condition on data is tested where its counters are known, if nothing
/// beneath can change the outcome.
///
/// A plan changes no IR, and making one proves nothing: the verifier does.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_PLAN_PLAN_H
#define LLVM_TRANSFORMS_POLLY_PLAN_PLAN_H

#include "llvm/Analysis/Polly/Dependences.h"

namespace llvm::polly {

/// Statements in the order of the text.
using Group = SmallVector<const Statement *, 8>;

struct Axis {
  struct Coordinate {
    Linear Position;
    /// The counter that it chiefly follows, if any. Only costs rely on it.
    std::optional<unsigned> Depth;
  };
  /// By the Id of the statement.
  std::map<unsigned, Coordinate> Coordinates;
  unsigned Size = 1;
  /// Set if there are blocks. No loop around this one has the same.
  Var Time;
  /// If not zero, a block has this many positions times Scale, and Size is
  /// only what to expect. The time of such a block is its first position, which
  /// keeps the block affine.
  unsigned SizePerScale = 0;
  Var Scale = Var::vscale();

  /// Follows the counter at \p Depth.
  static Axis along(const Group &G, unsigned Depth);
  Axis inBlocks(unsigned BlockSize, unsigned TimeIndex) const;
  const Coordinate &operator[](const Statement &S) const {
    return Coordinates.at(S.Id);
  }
  /// The first position of the current block, and the number of positions.
  Linear origin() const { return {{{Time, SizePerScale ? 1 : Size}}}; }
  Linear width() const {
    return SizePerScale ? Linear{{{Scale, SizePerScale}}} : Linear{{}, Size};
  }
  /// The instances of \p S in the current block.
  Set block(const Statement &S) const;
  /// Makes \p Bound say that it holds for every position of the current block.
  /// The position of \p S must be its counter plus terms that the
  /// block does not vary.
  void requireForAll(Linear &Bound, const Statement &S) const;
};

/// A new array with the values of an operand in the order in which a tile reads
/// them, and the statement that copies them there. For A[i, k] along rows of 6,
///   { Copy[i, k] -> Packed[floor(i / 6), k, i mod 6] }.
/// Each panel is copied just before its first use, and only as far along its
/// first counter as that tile reads. So it serves values computed in place too.
struct Pack {
  const Statement *User;
  const Expr *Operand;
  bool AlongLanes;
  /// The counters that the operand follows inside the tile.
  SmallVector<unsigned, 3> Depths;
  /// How many of the loops around the tile share one copy.
  unsigned NumLoopsInside;
  /// Whether later tiles read ever lower values of the first counter.
  bool Descends = false;
  /// Whether the threads of a shared loop copy all panels ahead of it, into one
  /// array. Otherwise each has its own.
  bool IsShared = false;

  /// Rises in the order in which a panel is copied.
  Aff progress() const {
    return Aff(Var::counter(Depths[0])) * (Descends ? -1 : 1);
  }
};

/// A buffer that stands in for what some accesses touch of an array, while a
/// node runs within one block of lanes. The lanes lie next to each other there.
/// For B[j, k] along j,
///   { B[j, k] -> Cached[k, j - origin] }.
/// It is filled first. If any of the accesses writes, that is copied back last,
/// and till then all other reads see the old values.
struct Cache {
  struct Use {
    const Statement *By;
    const Access *Cell;
    bool writes() const { return Cell == By->Write; }
  };
  SmallVector<Use, 8> Uses;
  Axis Lanes;
  unsigned LanesPerVector;
  /// How far each subscript rises from one lane to the next.
  SmallVector<int64_t, 3> Slopes;

  const Array &array() const { return *Uses[0].Cell->Target; }
  bool isWritten() const { return any_of(Uses, std::mem_fn(&Use::writes)); }
  const Use *find(const Access *Cell) const;
  /// The subscripts in the buffer. The last is the lane.
  SmallVector<Aff, 4> placeOf(const Use &U) const;
};

/// How threads divide the iterations of a loop.
struct Sharing {
  /// Whether equal shares fixed in advance serve best.
  bool IsEven = false;
  /// If not zero, the loop is a *pipeline*, and the iterations of so many loops
  /// directly within are its *stages*. A stage starts when the iteration before
  /// has finished that stage, and Lag more.
  unsigned NumStageLoops = 0, Lag = 0;
  /// The instances of the busiest statement that pay for one thread.
  uint64_t WorkPerThread = 1;
};

struct Front;

struct PlanNode {
  enum Kind { Leaf, Sequence, Loop, Tile, Choice };
  Kind K;
  Group Statements;
  std::vector<PlanNode> Children;
  /// The instances that enter, by Id. All do of a statement that has no entry.
  std::map<unsigned, Set> Filters;

  /// For a loop.
  Axis Scan;
  std::optional<Sharing> Threads;
  /// For a tile. An axis of size one is absent.
  Axis Rows, Lanes;
  unsigned LanesPerVector = 1;
  SmallVector<Pack, 2> Packs;
  /// If set, each lane runs some steps behind the one before.
  std::shared_ptr<const Front> Stagger;

  /// For a choice. One on a hint looks at the values that memory holds at
  /// first, and leaves all tests to its children.
  const Expr *Assumed = nullptr;
  bool IsHint = false;

  /// How many more of its statements' tests are made once, ahead of this node.
  unsigned NumTests = 0;
  /// If set, their last test is made ahead of it too, for each value of the
  /// counter at this depth. The loops over that counter then take only the
  /// *list* of values that pass, and nothing runs if none does.
  std::optional<unsigned> Listed;
  std::vector<Cache> Caches;
  /// Cells that stay in registers while this node runs.
  SmallVector<const Access *, 2> Held;
  /// Scalars whose cells each live within one run of this node.
  SmallVector<const Array *, 2> Private;

  // Expectations, which guide the cost model and the later passes.

  /// The part of the parent's instances that enters.
  double Share = 1;
  /// If set, this is a border: only some iterations of its longest loop enter.
  std::optional<double> BorderWidth;
  /// If set, this takes the iterations along that depth which its neighbour, a
  /// full tile, leaves over.
  std::optional<unsigned> Remainder;
  /// Scalars that need many cells at once in here.
  SmallVector<const Array *, 2> Expanded;
  /// No access in here is clamped or skipped for lying over a border.
  bool IsInterior = false;
  /// The innermost loop in here carries no dependence.
  bool IsIndependent = false;
  /// What the transformation that made this node tells the user.
  std::string Summary;
  /// Identifies that transformation, so that it can be ruled out.
  uint64_t Recipe = 0;

  static PlanNode leaf(const Statement *S);
  /// A single child is returned as it is.
  static PlanNode sequence(std::vector<PlanNode> Children);
  static PlanNode choice(const Expr *Assumed, PlanNode IfAllPass,
                         PlanNode Otherwise);
  static PlanNode loop(Axis Scan, PlanNode Body);
  static PlanNode tile(Axis Rows, Axis Lanes, unsigned LanesPerVector,
                       PlanNode Body);

  bool contains(const Statement *S) const {
    return is_contained(Statements, S);
  }
  /// Whether this is a loop that takes single values of the counter at \p
  /// Depth.
  bool scansCounter(unsigned Depth) const;
  /// Visits this node and all beneath it, parents first.
  void walk(function_ref<void(const PlanNode &)> Visit) const;
  void print(raw_ostream &OS, unsigned Indent = 2) const;
};

/// The sizes below which the original loops are faster.
struct Thresholds {
  /// The least number of values of a loop's counter.
  SmallVector<std::pair<const NestLoop *, uint64_t>, 4> Extents;
  /// The least number of instances of the busiest statement: in all, and in one
  /// iteration of the loops outside KeptDepth, which the plan leaves alone.
  uint64_t Work = 0, InnerWork = 0;
  unsigned KeptDepth = 0;
  /// The same two for the second side of a choice at the root, if that needs
  /// more than the first. Below them, the original loops run in its place.
  SmallVector<std::pair<const NestLoop *, uint64_t>, 4> SparseExtents;
  uint64_t SparseWork = 0;
  /// More work that is needed where the parameters take some branch.
  SmallVector<std::pair<Set, uint64_t>, 0> Branches;
  /// The least size of all arrays together.
  uint64_t Bytes = 0;
  /// Arrays whose rows must not lie whole pages apart. The plan walks more of
  /// them at once than one set of the cache would hold.
  SmallVector<const Array *, 2> Unaligned;
  /// The least work for which to start threads. Zero if the plan has none.
  uint64_t ThreadWork = 0;
  /// Whether threads are all that the plan gains.
  bool NeedsThreads = false;
};

struct Plan {
  PlanNode Root;
  Thresholds AtLeast;
  /// The typical length of a loop, and the estimated cycles for that.
  double Length;
  double OriginalCost, Cost;
};

/// The tests of \p S that remain once \p Assumed, if set, is known to pass.
SmallVector<const Expr *, 2> testsLeft(const Statement &S, const Expr *Assumed);

/// The read of memory that \p Read stands for: itself, or the one that gives
/// its scalar all its values. Null if there is none.
const Expr *findMemoryRead(const Nest &N, const Expr *Read);
/// Whether \p Test only compares such reads, and so may be made at any time.
bool mayTestFirstValues(const Nest &N, const Expr *Test);

/// The cells of each lane's row that a transposing loop moves at once, given
/// its
/// \p Length if that is constant. Zero if too few are worth it.
unsigned chooseChunk(unsigned Lanes, std::optional<int64_t> Length);

/// The source's name for the counter of \p L, in quotes, or else its number.
std::string describe(const NestLoop &L);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_PLAN_PLAN_H
