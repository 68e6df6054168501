//===- Batches.cpp - Run independent problems in lanes --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A triangular solve or product with many right-hand sides is as many problems
/// that have nothing to do with each other. With one in each lane, all work is
/// done on whole vectors, the triangle's edge included.
///
/// Some rows of the triangle are jammed. The terms that they have in common are
/// a *core*, and run as a register tile. The other instances go, row by row,
/// into *borders* before, between and after the cores.
///
//===----------------------------------------------------------------------===//

#include "llvm/ADT/StringExtras.h"
#include "llvm/Transforms/Polly/Options.h"
#include "llvm/Transforms/Polly/Plan/Machine.h"
#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

namespace {
/// A group of statements as independent problems.
struct Batch {
  const Region &At;
  Axis Lanes;
  /// The outermost loop of one problem.
  unsigned Row;

  /// The innermost loop of \p S, apart from the lanes.
  unsigned termOf(const Statement *S) const {
    return S->depth() - 1 - (Lanes[*S].Depth == S->depth() - 1);
  }
  /// The order of one problem, for all lanes of a block at once.
  PlanNode inLockstep(const Group &G, const Axis &Block,
                      unsigned LanesPerVector) const {
    return PlanNode::tile(Axis(), Block, LanesPerVector,
                          originalOrder({At.Info, G, At.Depth},
                                        {0, std::nullopt, false, &Lanes}));
  }
};

/// Some instances of one statement in a block of rows.
struct Piece {
  const Statement *S;
  Set Filter;
  bool IsCore;
  /// Cores have the odd steps, and the borders around them the even ones.
  unsigned Step;
};
} // namespace

/// Makes the first block full, if the counter of \p Lead starts at a constant.
static Axis fromFirstValue(Axis Along, const Statement &Lead) {
  unsigned Depth = *Along[Lead].Depth;
  std::optional<int64_t> First =
      Lead.Loops[Depth]->Iterations.constantMinimum(Var::counter(Depth));
  for (Axis::Coordinate &C : make_second_range(Along.Coordinates))
    C.Position.Constant -= First.value_or(0);
  return Along;
}

/// Whether the loop of \p S at \p Depth runs alike whatever its others do.
static bool isFree(const Region &At, const Statement *S, unsigned Depth) {
  auto Ties = [&](const NestLoop *L) {
    return At.Info[L].Coupled | At.Info[L].Shifted;
  };
  const StatementDigest &Own = At.Info[S];
  return !At.Info.isTiny(S->Loops[Depth]) &&
         (At.Info[S->Write].Follows & bit(Depth)) &&
         !(Own.Conditional & bit(Depth)) &&
         !(Ties(S->Loops[Depth]) & ~outside(At.Depth)) &&
         none_of(S->Loops,
                 [&](const NestLoop *L) { return Ties(L) & bit(Depth); });
}

/// Takes the loop of \p Lead at \p Depth, and for the statements outside it
/// their innermost free one. No dependence may go from one lane to another.
static std::optional<Axis> findLanes(const Region &At, const Statement *Lead,
                                     unsigned Depth) {
  Axis Lanes;
  for (const Statement *S : At.G) {
    unsigned Own = Depth;
    if (S->commonDepth(*Lead) <= Depth)
      for (Own = S->depth() - 1; Own > At.Depth && !isFree(At, S, Own);)
        --Own;
    if (!isFree(At, S, Own) || any_of(At.G, [&](const Statement *T) {
          return T->Id < S->Id &&
                 T->commonDepth(*S) > std::min(Own, *Lanes[*T].Depth) &&
                 Lanes[*T].Depth != Own;
        }))
      return std::nullopt;
    Lanes.Coordinates.merge(Axis::along({S}, Own).Coordinates);
  }

  bool AreApart = true;
  At.Info.forEachDependence(At.G, outside(At.Depth), [&](const Dependence &D) {
    unsigned From = *Lanes[*D.Source].Depth, To = *Lanes[*D.Target].Depth;
    AreApart = AreApart &&
               (From < D.Signs.size()
                    ? D.Signs[From] == Dependence::Zero
                    : D.Pairs.isSubsetOf(equals(Var::counter(From),
                                                Var::counter(To).copy(1))));
  });
  if (!AreApart)
    return std::nullopt;
  return fromFirstValue(Lanes, *Lead);
}

/// Parts each busiest loop into the statements that share operands or depend on
/// each other. Fewer sums at once leave registers for more rows.
static SmallVector<Group, 4> findCores(const Batch &B) {
  const Survey &Info = B.At.Info;
  SmallVector<Group, 4> Cores;
  auto AreTied = [&](const Statement *S, const Statement *T) {
    bool Result = any_of(Info[S].Accesses, [&](const Access *A) {
      return (Info[A].Follows & bit(*B.Lanes[*S].Depth)) &&
             any_of(
                 Info[T].Accesses,
                 [&](const Access *Other) { return Info.isAmong(A, Other); }) &&
             (Info[A].Follows & bit(B.termOf(S)));
    });
    Info.forEachDependence(
        {S, T}, outside(B.At.Depth),
        [&](const Dependence &D) { Result |= D.Source != D.Target; });
    return S->Loops == T->Loops && (Result || Info[S].Partner == T);
  };
  for (const Statement *S : Info.busiest(B.At.G)) {
    if (Cores.empty() || none_of(Cores.back(), [&](const Statement *T) {
          return AreTied(T, S);
        }))
      Cores.emplace_back();
    Cores.back().push_back(S);
  }
  return Cores;
}

/// The cells that \p Core keeps in registers, or else those that it streams.
static SmallVector<const Access *, 4>
findCells(const Batch &B, const Group &Core, bool AreStreamed) {
  const Survey &Info = B.At.Info;
  SmallVector<const Access *, 4> Cells;
  for (const Statement *S : Core)
    for (const Access *A : Info[S].Accesses)
      if (DepthMask Follows = Info[A].Follows;
          (Follows & bit(*B.Lanes[*S].Depth)) &&
          bool(Follows & bit(B.termOf(S))) == AreStreamed &&
          (AreStreamed || (Follows & bit(B.Row))) && !Info.isAmong(A, Cells))
        Cells.push_back(A);
  return Cells;
}

static std::optional<TileShape>
chooseShape(const Batch &B, ArrayRef<Group> Cores, unsigned LanesPerVector) {
  const Machine &M = B.At.Info.Target;
  unsigned Held = 1, Streamed = 1;
  for (const Group &Core : Cores) {
    Held = std::max<unsigned>(Held, findCells(B, Core, false).size());
    Streamed = std::max<unsigned>(Streamed, findCells(B, Core, true).size());
  }
  unsigned Vectors = Held > 1 ? M.VectorRegisters / 16 : 3;
  int Free = int(M.VectorRegisters) - int(Vectors * Streamed + 2 * Held - 1);
  unsigned Rows =
      std::clamp<int>(Free / int(std::max(Vectors, 1u) * Held), 0, 8);

  if (Rows < 2 || !Vectors)
    return std::nullopt;
  return TileShape{Rows, Vectors, LanesPerVector, M.VScale};
}

/// Cuts the statements of \p Cores around the terms that all \p Rows have.
static std::optional<std::vector<Piece>>
cutIntoPieces(const Batch &B, ArrayRef<Group> Cores, const Axis &Rows) {
  std::vector<Piece> Pieces;
  for (const Statement *S : B.At.G) {
    const Group *Core =
        find_if(Cores, [&](const Group &G) { return is_contained(G, S); });
    if (Core == Cores.end()) {
      Pieces.push_back({S, Set::universe(), false, 0});
      continue;
    }
    auto Bounds = S->Domain.hull().constraints();
    if (!Bounds)
      return std::nullopt;
    erase_if(*Bounds,
             [&](const Linear &C) { return !C[Var::counter(B.termOf(S))]; });
    for (Linear &Bound : *Bounds)
      Rows.requireForAll(Bound, *S);
    Parting Parts = partAround(*Bounds, B.termOf(S), true);
    Pieces.push_back(
        {S, Parts.Core, true, 2 * unsigned(Core - Cores.begin()) + 1});
    for (const Set &Rest : {Parts.Head, Parts.Tail})
      if (!(Rest & S->Domain & Rows.block(*S)).isEmpty())
        Pieces.push_back({S, Rest, false, 0});
  }
  return Pieces;
}

/// Puts each piece of a border as early as the dependences allow, but for those
/// from \p Old. Fails if a core would have to wait for a later one.
static bool orderPieces(const Batch &B, MutableArrayRef<Piece> Pieces,
                        const Axis &Rows, ArrayRef<const Access *> Old) {
  SmallVector<std::pair<Piece *, Piece *>, 16> Edges;
  B.At.Info.forEachDependence(
      B.At.G, outside(B.At.Depth), [&](const Dependence &D) {
        if (is_contained(Old, D.SourceAccess))
          return;
        Set Pairs =
            D.Pairs & Rows.block(*D.Source) & Rows.block(*D.Target).toCopy(1);
        for (Piece &From : Pieces)
          for (Piece &To : Pieces)
            if (From.S == D.Source && To.S == D.Target && &From != &To &&
                !is_contained(Edges, std::pair(&From, &To)) &&
                !(Pairs & From.Filter & To.Filter.toCopy(1)).isEmpty())
              Edges.emplace_back(&From, &To);
      });
  for (Piece &P : Pieces)
    P.Step *= P.IsCore;
  for (unsigned Round = 0; Round < Pieces.size(); ++Round)
    for (auto [From, To] : Edges)
      if (!To->IsCore)
        To->Step = std::max(To->Step, From->Step + From->IsCore);
  return all_of(
      Edges, [](auto Edge) { return Edge.first->Step <= Edge.second->Step; });
}

/// The streamed reads that want only what the array held to begin with.
static SmallVector<const Access *, 4> findOldReads(const Batch &B) {
  const Survey &Info = B.At.Info;
  SmallVector<const Access *, 4> Old;
  for (const Statement *S : Info.busiest(B.At.G))
    for (const Access *A : Info[S].Accesses)
      if (A != S->Write && Info.writes(B.At.G, A->Target) &&
          (Info[A].Follows & bit(B.termOf(S))))
        Old.push_back(A);
  Info.forEachDependence(B.At.G, outside(B.At.Depth), [&](const Dependence &D) {
    erase(Old, D.TargetAccess);
  });
  return Old;
}

static PlanNode runCore(const Batch &B, const Group &Core, const Axis &Rows,
                        const Axis &Lanes, unsigned LanesPerVector) {
  std::vector<PlanNode> Leaves;
  for (const Statement *S : Core)
    Leaves.push_back(PlanNode::leaf(S));
  PlanNode Terms = PlanNode::loop(Axis::along(Core, B.termOf(Core[0])),
                                  PlanNode::sequence(std::move(Leaves)));
  if (!B.At.Info.dependsOnData(Core))
    append_range(Terms.Held, findCells(B, Core, false));
  return PlanNode::tile(Rows, Lanes, LanesPerVector, std::move(Terms));
}

/// A border has little to do and many statements, so it takes one vector at a
/// time.
static PlanNode runBorder(const Batch &B, const Group &G, const Axis &Lanes,
                          unsigned LanesPerVector) {
  if (Lanes.SizePerScale)
    return B.inLockstep(G, Lanes, LanesPerVector);
  Axis Vectors = Lanes.inBlocks(LanesPerVector, DepthBlock);
  return PlanNode::loop(Vectors, B.inLockstep(G, Vectors, LanesPerVector));
}

static std::string describeCaches(ArrayRef<Cache> Caches) {
  SmallVector<std::string, 2> Names;
  for (const Cache &C : Caches)
    Names.push_back("'" + C.array().Name + "'");
  sort(Names);
  Names.erase(unique(Names), Names.end());
  return Names.empty() ? "" : "cached " + join(Names, " and ") + ", ";
}

static void proposeJammed(const Batch &B, unsigned LanesPerVector,
                          unsigned Variant, Proposals Propose) {
  // The rows whose packs are kept, and for which a cache is filled anew.
  constexpr unsigned RowsPerBlock = 480;
  const Region &At = B.At;
  SmallVector<Group, 4> Cores = findCores(B);
  std::optional<TileShape> Shape = chooseShape(B, Cores, LanesPerVector);
  if (!Shape)
    return;
  Axis Lanes = Shape->lanesAlong(B.Lanes),
       Rows = fromFirstValue(Axis::along(At.G, B.Row), *Cores[0][0])
                  .inBlocks(Shape->Rows, RowTile);
  std::optional<std::vector<Piece>> Pieces = cutIntoPieces(B, Cores, Rows);
  if (!Pieces)
    return;
  SmallVector<const Access *, 4> Old;
  if (!orderPieces(B, *Pieces, Rows, Old) &&
      ((Old = findOldReads(B)).empty() || !orderPieces(B, *Pieces, Rows, Old)))
    return;

  std::vector<PlanNode> Steps;
  for (unsigned Step = 0; Step <= 2 * Cores.size(); ++Step) {
    Group G;
    std::map<unsigned, Set> Filters;
    for (const Piece &P : *Pieces) {
      if (P.Step != Step)
        continue;
      if (!is_contained(G, P.S))
        G.push_back(P.S);
      if (!P.Filter.isObviouslyUniverse()) {
        Set &Filter = Filters.try_emplace(P.S->Id, Set::empty()).first->second;
        Filter = (Filter | P.Filter).coalesce();
      }
    }
    if (G.empty())
      continue;
    PlanNode &Node =
        Steps.emplace_back(Step % 2 ? runCore(B, G, Rows, Lanes, LanesPerVector)
                                    : runBorder(B, G, Lanes, LanesPerVector));
    if (Step % 2 && reliesOnHint(At.Info, G)) {
      PlanNode Masked = runBorder(B, G, Lanes, LanesPerVector);
      Masked.BorderWidth = Rows.Size;
      Node = PlanNode::choice(At.Info.chiefTest(), std::move(Node),
                              std::move(Masked));
    }
    Node.Filters = std::move(Filters);
    if (Step % 2 == 0)
      Node.BorderWidth = Rows.Size / 2.0;
  }

  PlanNode Strip = PlanNode::loop(Rows, PlanNode::sequence(std::move(Steps)));
  Strip.Caches = chooseCaches(At, Lanes, LanesPerVector, Old);
  for (bool Packs : {false, true}) {
    std::string Summary = describeCaches(Strip.Caches), Packed, Tile;
    for (PlanNode &Step : Strip.Children[0].Children) {
      if (Step.BorderWidth)
        continue;
      PlanNode &Core = Step.K == PlanNode::Choice ? Step.Children[0] : Step;
      Tile = describeTile(Core, *Core.Statements[0]);
      if (Packs && &Core == &Step)
        Packed =
            packOperands(At, Core.Statements, Core, 0, PackedAxes::Rows, false);
    }
    if (Packs && Packed.empty())
      return;

    PlanNode Node = PlanNode::loop(Lanes, Strip);
    if (Packs)
      Node = PlanNode::loop(
          Rows.inBlocks(At.blockSize(RowsPerBlock, 0, Rows.Size), RowBlock),
          std::move(Node));
    Node.Summary = Summary + Packed + Tile;
    Propose(std::move(Node), Variant + Packs);
  }
}

/// Runs each problem in its own order, on caches.
static void proposeCached(const Batch &B, unsigned LanesPerVector,
                          unsigned Variant, Proposals Propose) {
  const Region &At = B.At;
  for (unsigned Vectors : {8, 4, 2, 1}) {
    Axis Lanes =
        TileShape{1, Vectors, LanesPerVector, At.Info.Target.VScale}.lanesAlong(
            B.Lanes);
    std::vector<Cache> Caches = chooseCaches(At, Lanes, LanesPerVector);
    if (none_of(Caches, [&](const Cache &C) { return isRevisited(At, C); }))
      return;
    unsigned Depth = At.Depth;
    for (const Cache &C : Caches)
      Depth = std::max(Depth, findCacheDepth(At, C));
    PlanNode Node = Batch{{At.Info, At.G, Depth}, B.Lanes, B.Row}.inLockstep(
        At.G, Lanes, LanesPerVector);
    Node.Summary =
        describeCaches(Caches) + describeTile(Node, *At.Info.busiest(At.G)[0]);
    for (;; --Depth) {
      copy_if(Caches, std::back_inserter(Node.Caches),
              [&](const Cache &C) { return findCacheDepth(At, C) == Depth; });
      if (Depth == At.Depth)
        break;
      if (B.Lanes[*At.G[0]].Depth != Depth - 1)
        Node = PlanNode::loop(Axis::along(At.G, Depth - 1), std::move(Node));
    }
    Propose(PlanNode::loop(Lanes, std::move(Node)), Variant);
  }
}

void polly::tileBatches(const Region &At, Proposals Propose) {
  const Survey &Info = At.Info;
  Group Hot = Info.busiest(At.G);
  unsigned WidestBits = 8;
  for (const Statement *S : At.G)
    WidestBits = std::max(WidestBits, Info[S].WidestBits);
  unsigned LanesPerVector = Info.Target.VectorBits / WidestBits,
           End = Hot[0]->depth();
  if (LanesPerVector < 2 || End < At.Depth + 2)
    return;

  for (unsigned Lane = At.Depth; Lane < End; ++Lane) {
    std::optional<Axis> Lanes = findLanes(At, Hot[0], Lane);
    if (!Lanes)
      continue;
    Batch B{At, *Lanes, At.Depth + (Lane == At.Depth)};
    // Other transformations jam the rows of problems that are not triangular.
    if (any_of(Hot[0]->Loops,
               [&](const NestLoop *L) {
                 return Info[L].Coupled & ~outside(At.Depth);
               }) &&
        B.Row < At.bandEnd() &&
        all_of(
            At.G, [&](auto *S) { return B.Lanes[*S].Depth != B.Row; }) &&
        all_of(Hot, [&](auto *S) { return S->depth() == At.Depth + 3; }))
      proposeJammed(B, LanesPerVector, 4 * Lane, Propose);
    if (!reliesOnHint(Info, At.G))
      proposeCached(B, LanesPerVector, 4 * Lane + 2, Propose);
  }
}
