//===- RegisterTiles.cpp - Iterations in lockstep -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Transformations.h"
#include <numeric>

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Polly/Plan/Sums.h"

using namespace llvm;
using namespace llvm::polly;

Axis TileShape::lanesAlong(const Axis &Positions) const {
  Axis Result = Positions.inBlocks(lanes(), LaneTile);
  Result.SizePerScale = VScale ? lanes() / VScale : 0;
  return Result;
}

std::string polly::describeTile(const PlanNode &Tile, const Statement &S) {
  const Axis &Lanes = Tile.Lanes;
  if (Lanes.Size == 1)
    return formatv("jammed {0} iterations of {1}", Tile.Rows.Size,
                   describe(*S.Loops[*Tile.Rows[S].Depth]));
  return formatv("{0}x{1} register tile, vectorized over {2}", Tile.Rows.Size,
                 Lanes.SizePerScale
                     ? formatv("({0} * vscale)", Lanes.SizePerScale).str()
                     : std::to_string(Lanes.Size),
                 describe(*S.Loops[*Lanes[S].Depth]));
}

SmallVector<TileShape, 4> polly::findTileShapes(const Survey &Info,
                                                const Group &Hot,
                                                std::optional<unsigned> Row,
                                                unsigned Lane) {
  const Machine &M = Info.Target;
  DepthMask RowBit = Row ? bit(*Row) : 0;
  // The most that any one innermost loop keeps in registers.
  unsigned WidestBits = 8, Accumulators = 1, LaneOperands = 0, Temporaries = 1;
  for (const Group &Loop : partitionByLoop(Hot, Hot[0]->depth() - 1)) {
    unsigned Sums = 0, Operations = 0;
    SmallVector<const Access *, 4> Operands;
    for (const Statement *S : Loop) {
      WidestBits = std::max(WidestBits, Info[S].WidestBits);
      DepthMask Inner = outside(S->depth()) & ~(RowBit | bit(Lane));
      Sums += Inner && !(Info[S->Write].Follows & bit(Log2_32(Inner)));
      for (const Expr *E : Info[S].Nodes) {
        DepthMask Follows = Info.follows(E) & (RowBit | bit(Lane));
        Operations +=
            E->K == Expr::Operation && Follows == (RowBit | bit(Lane));
        if (E->K == Expr::Read && Follows == bit(Lane) && Row &&
            none_of(Operands, [&](const Access *O) {
              return O->Target == E->Cell->Target &&
                     Info[O].isSameCell(Info[E->Cell]);
            }))
          Operands.push_back(E->Cell);
      }
    }
    Accumulators = std::max(Accumulators, Sums);
    LaneOperands = std::max<unsigned>(LaneOperands, Operands.size());
    if (Operations > Sums || !M.HasFusedMultiplyAdd)
      Temporaries = 2;
  }

  SmallVector<TileShape, 4> Shapes;
  unsigned Lanes = M.VectorBits / WidestBits;
  if (Lanes < 2)
    return Shapes;
  if (!Row) {
    for (unsigned Vectors : {8, 4, 2, 1})
      if (Vectors == 1 ||
          Vectors * Accumulators + Temporaries < M.VectorRegisters)
        Shapes.push_back({1, Vectors, Lanes, M.VScale});
    return Shapes;
  }
  // Two vectors come first, and win a tie: they waste least at the edges.
  for (unsigned Vectors : {2, 1, 4}) {
    int Free = int(M.VectorRegisters) - int(Vectors * LaneOperands) -
               int((LaneOperands > 1 ? 2 * LaneOperands : 1) + Temporaries - 1);
    unsigned Rows = std::clamp<int>(Free / int(Vectors * Accumulators), 0, 8);
    if (Rows >= 2 && (Vectors < 4 || Rows >= 4))
      Shapes.push_back({Rows == 7 ? 6 : Rows, Vectors, Lanes, M.VScale});
  }
  return Shapes;
}

/// The loops that a tile shares its packed operands with must match this order.
PlanNode polly::blockForCaches(const Region &At, const Group &Hot,
                               const Axis &Rows, const Axis &Lanes,
                               const Axis *Reduction,
                               ArrayRef<unsigned> Between, PlanNode Body) {
  const Machine &M = At.Info.Target;
  // The bytes that one row, and one lane, read for each term.
  uint64_t Packed[2] = {0, 0}, Widest = At.Info[Hot[0]].WidestBits / 8,
           MaxTerms = 384;
  Body.walk([&](const PlanNode &Node) {
    if (std::optional<NarrowSum> Sum = findNarrowSum(At.Info, *Hot[0], Node)) {
      Widest = Sum->Dot.Bits / 8;
      MaxTerms *= Sum->Dot.terms();
    }
    // The two parts of a complex product share theirs.
    for (const Pack &P : Node.Packs)
      if (!Node.contains(At.Info[P.User].Repeats.lookup(P.Operand)))
        Packed[P.AlongLanes] += P.Operand->Ty->getScalarSizeInBits() / 8;
  });
  uint64_t RowBytes = std::max(Packed[0], Widest),
           LaneBytes = std::max(Packed[1], Widest);
  // A panel of lanes stays in the first cache while the rows of a block pass by
  // from the second. The block of lanes waits in the third.
  uint64_t Length = At.blockSize(
      std::min<uint64_t>(M.Caches[0] / 2 / (Lanes.Size * LaneBytes), MaxTerms),
      2);
  uint64_t Terms = Reduction ? Length : 640;
  // Threads need more blocks, to finish together.
  unsigned BlockRows =
      At.blockSize(M.Caches[1] / (At.Info.Opts.Parallel && Reduction ? 4 : 2) /
                       (Terms * RowBytes),
                   0, std::lcm(Rows.Size, Lanes.Size));
  unsigned BlockLanes =
      At.blockSize(M.Caches[2] / 4 / (Terms * LaneBytes) / (Reduction ? 1 : 2),
                   1, Lanes.Size);

  PlanNode Node = PlanNode::loop(Rows, std::move(Body));
  Node = PlanNode::loop(Lanes, std::move(Node));
  Node = PlanNode::loop(Rows.inBlocks(BlockRows, RowBlock), std::move(Node));
  for (unsigned Depth : reverse(Between))
    Node = PlanNode::loop(Axis::along(At.G, Depth), std::move(Node));
  if (Reduction)
    Node = PlanNode::loop(Reduction->inBlocks(Length, DepthBlock),
                          std::move(Node));
  return PlanNode::loop(Lanes.inBlocks(BlockLanes, LaneBlock), std::move(Node));
}

bool polly::isUniform(const Region &At, unsigned Depth, DepthMask Outer) {
  for (const Statement *S : At.G)
    for (unsigned Inner = At.Depth; Inner < S->depth(); ++Inner)
      if (!(Outer & bit(Inner)) &&
          (((At.Info[S->Loops[Inner]].Coupled |
             At.Info[S->Loops[Inner]].Shifted) &
            bit(Depth)) ||
           (At.Info[&At.loop(Depth)].Coupled & bit(Inner))))
        return false;
  return true;
}

bool polly::lanesConflict(const Region &At, unsigned Lane) {
  return any_of(At.G, [&](const Statement *S) {
    return At.Info.carries({S}, ~bit(Lane), Lane);
  });
}

/// Whether a lone statement writes along \p Lane what it reads along its last
/// other loop.
static bool transposes(const Region &At, unsigned Lane) {
  const Survey &Info = At.Info;
  const Statement *S = At.G[0];
  unsigned Other = S->depth() - 1 - (Lane + 1 == S->depth());
  return At.G.size() == 1 && Other >= At.Depth &&
         (Lane == At.Depth || Other == At.Depth) &&
         Info[S->Write].isContiguous(Lane) && !Info[S->Write].step(Other) &&
         any_of(Info[S].Accesses, [&](const Access *A) {
           return Info[A].isContiguous(Other) && !Info[A].step(Lane);
         });
}

/// Whether a statement would access so many lanes singly that LLVM's SLP
/// vectorizer stalls. \p Inner are the loops in the tile, which get unrolled.
static bool scattersTooMuch(const Region &At, const TileShape &Shape,
                            DepthMask RowBit, unsigned Lane, DepthMask Inner) {
  constexpr unsigned MaxAccesses = 256;
  return !Shape.VScale && any_of(At.G, [&](const Statement *S) {
    SmallVector<const Access *, 4> Seen;
    unsigned Count = 0;
    for (const Access *A : At.Info[S].Accesses) {
      const AccessDigest &D = At.Info[A];
      if (A->Target->K == Array::Scalar || !(D.Follows & bit(Lane)) ||
          D.isContiguous(Lane) || At.Info.isAmong(A, Seen))
        continue;
      Seen.push_back(A);
      Count += Shape.lanes() * (D.Follows & RowBit ? Shape.Rows : 1) *
               (D.Follows & Inner ? 2 : 1);
    }
    return Count > MaxAccesses;
  });
}

std::optional<PlanNode> polly::whereFull(const Region &At, const Axis &Along,
                                         PlanNode Tile, PlanNode Rest) {
  unsigned Depth = *Along[*At.G[0]].Depth;
  auto Bounds = At.loop(Depth).Iterations.hull().constraints();
  if (!Bounds)
    return std::nullopt;
  Set IsFull = Set::universe();
  for (Linear Bound : *Bounds)
    if (Bound[Var::counter(Depth)]) {
      Along.requireForAll(Bound, *At.G[0]);
      IsFull &= Aff(Bound) >= 0;
    }
  Set IsPartial = ~IsFull;
  for (const Statement *S : At.G) {
    Tile.Filters[S->Id] = IsFull;
    Rest.Filters[S->Id] = IsPartial;
  }
  Rest.BorderWidth = 0;
  Rest.Remainder = Depth;
  return PlanNode::sequence({std::move(Tile), std::move(Rest)});
}

static bool needsSlowMasks(const Region &At, unsigned Lane) {
  return any_of(At.Info.busiest(At.G), [&](const Statement *S) {
    return any_of(At.Info[S].Accesses, [&](const Access *A) {
      return A->Target->K != Array::Scalar &&
             (At.Info[A].Follows & bit(Lane)) &&
             !(At.Info[A].isContiguous(Lane) && At.Info.Target.hasMasks(A->Ty));
    });
  });
}

/// Whether vectors of masks would stand for what is a branch in the original,
/// and the same for all lanes.
static bool masksBranch(const Region &At, const Group &Hot, unsigned Lane) {
  return !At.Info.Target.HasPredicates && !At.Info.Opts.ProcessUnprofitable &&
         any_of(Hot, [&](const Statement *S) {
           const Expr *If = At.Info[S].ReadsIf;
           return If && !(At.Info.follows(If) & bit(Lane));
         });
}

static void proposeVectorTiles(const Region &At, std::optional<unsigned> Row,
                               unsigned Lane, bool HasBetween,
                               Proposals Propose) {
  const Survey &Info = At.Info;
  Group Hot = Info.busiest(At.G);
  DepthMask Axes = bit(Lane) | (Row ? bit(*Row) : 0), BetweenMask = 0;
  // Other loops over the results go around the tile, and reductions inside.
  SmallVector<unsigned, 2> Between;
  for (unsigned Depth = At.Depth; Depth < At.bandEnd(); ++Depth)
    if (HasBetween && !(Axes & bit(Depth)) && !Info.isTiny(&At.loop(Depth)) &&
        !Info.carries(At.G, outside(At.Depth), Depth)) {
      Between.push_back(Depth);
      BetweenMask |= bit(Depth);
    }
  DepthMask Outer = Axes | BetweenMask;
  if ((!Row && HasBetween && Between.empty()) || masksBranch(At, Hot, Lane))
    return;
  if (!(outside(Hot[0]->depth()) & ~outside(At.Depth) & ~Outer) ||
      !isUniform(At, Lane, Outer) || (Row && !isUniform(At, *Row, Outer)) ||
      !mayPermute(At, Outer, Axes) || lanesConflict(At, Lane))
    return;

  std::optional<unsigned> Reduction;
  for (unsigned Depth = At.bandEnd(); Row && Depth-- > At.Depth;)
    if (!(Outer & bit(Depth)))
      Reduction = Depth;
  if (Reduction && (Hot[0]->depth() != At.Depth + popcount(Outer) + 1 ||
                    !mayPermute(At, Outer | bit(*Reduction), Axes)))
    Reduction.reset();

  PlanNode Body = originalOrder(At, {Outer});
  unsigned Variant =
      (Row.value_or(MaxDepth + HasBetween) * MaxDepth + Lane) * 4;
  SmallVector<TileShape, 4> Shapes = findTileShapes(Info, Hot, Row, Lane);
  erase_if(Shapes, [&](const TileShape &Shape) {
    return scattersTooMuch(At, Shape, Axes & ~bit(Lane), Lane,
                           ~(outside(At.Depth) | Outer));
  });
  for (const TileShape &Shape : Shapes)
    for (unsigned Packing : {2, 1, 0}) {
      Axis Lanes = Shape.lanesAlong(At.along(Lane));
      Axis Rows = Row ? At.along(*Row).inBlocks(Shape.Rows, RowTile) : Axis();
      PlanNode Node = PlanNode::tile(Rows, Lanes, Shape.LanesPerVector, Body);
      std::string Packed;
      if (Packing) {
        Packed = packOperands(
            At, Hot, Node, BetweenMask,
            Packing == 2 ? PackedAxes::Both : PackedAxes::Lanes, false);
        if (none_of(Node.Packs, [&](const Pack &P) {
              return P.AlongLanes == (Packing == 1);
            }))
          continue;
      }
      Node.Summary = Packed + describeTile(Node, *Hot[0]);
      Axis Along = Reduction ? Axis::along(At.G, *Reduction) : Axis();
      if (Row) {
        Node =
            blockForCaches(At, Hot, Rows, Lanes, Reduction ? &Along : nullptr,
                           Between, std::move(Node));
      } else {
        // Where masks are slow, the original order takes the lanes that are
        // left.
        if (!Packing && !Shape.VScale && needsSlowMasks(At, Lane))
          Node = whereFull(At, Lanes, Node, originalOrder(At, {BetweenMask}))
                     .value_or(Node);
        Node = PlanNode::loop(Lanes, std::move(Node));
        for (unsigned Depth : reverse(Between))
          Node = PlanNode::loop(Axis::along(At.G, Depth), std::move(Node));
      }
      Propose(std::move(Node), Variant + Packing);
    }
}

std::optional<PlanNode> polly::jamRows(const Region &At, const Axis &Rows,
                                       InnerOrder How) {
  unsigned Row = *Rows[*At.G[0]].Depth;
  DepthMask Axes = bit(Row) | (How.Sunk ? bit(*How.Sunk) : 0);
  if (!isUniform(At, Row, bit(Row)) ||
      !mayPermute(At, bit(Row), Axes, How.Sunk) ||
      (How.Sunk &&
       !scalarsToExpand(At, originalOrder(At, {0, How.Sunk}), *How.Sunk)
            .empty()))
    return std::nullopt;
  // Borders along an inner loop would leave no tile full.
  for (const Statement *S : At.G)
    for (const Linear &C :
         concat<const Linear>(At.Info[S].Interior, At.Info[S].Conditions))
      if (Polynomial(C).involves([&](Var V) {
            return isCounter(V) && V.Index >= At.Depth && V.Index != Row;
          }))
        return std::nullopt;

  How.Omitted = bit(Row);
  PlanNode Tile = PlanNode::tile(Rows, Axis(), 1, originalOrder(At, How));
  Tile.Summary = describeTile(Tile, *At.G[0]);
  return whereFull(At, Rows, std::move(Tile), originalOrder(At, {0, How.Sunk}));
}

/// Unrolls a loop and jams the copies.
static void proposeJam(const Region &At, unsigned Row,
                       std::optional<unsigned> Sunk, Proposals Propose) {
  for (bool Splits : {false, true})
    for (unsigned Size : {8, 4}) {
      // Much of so short a loop would be left over.
      if (const NestLoop *L = &At.loop(Row);
          At.Info.isTiny(L) && *At.Info[L].MaxTrips % Size)
        continue;
      Axis Rows = At.along(Row).inBlocks(Size, RowTile);
      std::optional<PlanNode> Jammed = jamRows(At, Rows, {0, Sunk, Splits});
      if (!Jammed)
        return;
      Propose(PlanNode::loop(Rows, std::move(*Jammed)),
              10000 + 2 * Sunk.value_or(MaxDepth) + Splits);
    }
}

std::optional<PlanNode> polly::vectorizeConditionalStores(const Region &At) {
  unsigned Bits = 8;
  for (const Statement *S : At.G)
    Bits = std::max(Bits, At.Info[S].WidestBits);
  unsigned PerVector = At.Info.Target.VectorBits / Bits;
  if (PerVector < 2 ||
      any_of(
          At.G, [&](auto *S) { return S->depth() > At.Depth + 1; }) ||
      none_of(
          At.G,
          [&](const Statement *S) {
            return !At.Info[S].Tests.empty() && !S->Write->Target->isVariable();
          }))
    return std::nullopt;
  Axis Lanes = TileShape{1, 2, PerVector, At.Info.Target.VScale}.lanesAlong(
      Axis::along(At.G, At.Depth));
  PlanNode Node =
      PlanNode::loop(Lanes, PlanNode::tile(Axis(), Lanes, PerVector,
                                           originalOrder(At, {bit(At.Depth)})));
  Node.Summary = "vectorized over " + describe(At.loop(At.Depth));
  return Node;
}

void polly::tileForRegisters(const Region &At, Proposals Propose) {
  unsigned First = At.Depth, End = At.bandEnd();
  if (At.Info.busiest(At.G)[0]->depth() == First + 1) {
    if (!At.Info.carries(At.G, outside(First), First))
      if (std::optional<PlanNode> Node = vectorizeConditionalStores(At))
        Propose(std::move(*Node), 0);
    return;
  }
  for (unsigned Lane = End; Lane-- > First;) {
    if (Lane == First || transposes(At, Lane))
      for (bool HasBetween : {false, true})
        proposeVectorTiles(At, std::nullopt, Lane, HasBetween, Propose);
    for (unsigned Row = First; Row < End; ++Row)
      if (Row != Lane)
        proposeVectorTiles(At, Row, Lane, true, Propose);
  }
  proposeJam(At, First, std::nullopt, Propose);
  if (End == First + 1)
    return;
  // Too much of a narrow band would be left over at its sides.
  constexpr int64_t NarrowBand = 100;
  const LoopDigest &Second = At.Info[&At.loop(First + 1)];
  if (!Second.Coupled &&
      !(Second.Shifted && Second.MaxTrips.value_or(INT64_MAX) < NarrowBand))
    proposeJam(At, First + 1, First, Propose);
}
