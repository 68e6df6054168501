//===- Triangles.cpp - Jam the rows of a triangle -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Some rows of the triangle run together. The terms that they have in common
/// are a *core*, and run as a register tile. The other instances go, row by
/// row, into *borders* before, between and after the cores.
///
//===----------------------------------------------------------------------===//

#include "Batch.h"
#include "llvm/Transforms/Polly/Plan/Machine.h"

using namespace llvm;
using namespace llvm::polly;

namespace {
/// Some instances of one statement in a block of rows.
struct Piece {
  const Statement *S;
  Set Filter;
  bool IsCore;
  /// Cores have the odd steps, and the borders around them the even ones.
  unsigned Step;
};
} // namespace

/// Parts each busiest loop into the statements that share operands or depend on
/// each other. Fewer sums at once leave registers for more rows.
static SmallVector<Group, 4> findCores(const Batch &B) {
  const Survey &Info = B.At.Info;
  SmallVector<Group, 4> Cores;
  auto AreTied = [&](const Statement *S, const Statement *T) {
    bool Result = any_of(Info[S].Accesses, [&](const Access *A) {
      return (Info[A].Follows & B.laneBit(S)) &&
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
          !(B.laneBit(S) & ~Follows) &&
          bool(Follows & bit(B.termOf(S))) == AreStreamed &&
          (AreStreamed ||
           ((Follows & bit(B.Row)) && !A->hasConditionalRow())) &&
          !Info.isAmong(A, Cells))
        Cells.push_back(A);
  return Cells;
}

static std::optional<TileShape> chooseShape(const Batch &B,
                                            ArrayRef<Group> Cores) {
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
  return TileShape{Rows, Vectors, B.LanesPerVector, M.VScale};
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
    // Without lanes there are no masks, so a core takes only full blocks.
    erase_if(*Bounds, [&](const Linear &C) {
      return !C[Var::counter(B.termOf(S))] &&
             (B.laneBit(S) || !C[Var::counter(B.Row)]);
    });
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
                        const Axis &Lanes) {
  std::vector<PlanNode> Leaves;
  for (const Statement *S : Core)
    Leaves.push_back(PlanNode::leaf(S));
  PlanNode Terms = PlanNode::loop(Axis::along(Core, B.termOf(Core[0])),
                                  PlanNode::sequence(std::move(Leaves)));
  if (!B.At.Info.dependsOnData(Core))
    append_range(Terms.Held, findCells(B, Core, false));
  return PlanNode::tile(Rows, Lanes, B.LanesPerVector, std::move(Terms));
}

/// A border has little to do and many statements, so it takes one vector at a
/// time.
static PlanNode runBorder(const Batch &B, const Group &G, const Axis &Lanes) {
  if (Lanes.Size == 1)
    return originalOrder({B.At.Info, G, B.At.Depth});
  if (Lanes.SizePerScale)
    return B.inLockstep(G, B.At.Depth, Lanes);
  Axis Vectors = Lanes.inBlocks(B.LanesPerVector, DepthBlock);
  return PlanNode::loop(Vectors, B.inLockstep(G, B.At.Depth, Vectors));
}

/// The loop over blocks of rows. Sets \p Old to the reads that need a cache of
/// their own.
static std::optional<PlanNode>
jamAroundCores(const Batch &B, ArrayRef<Group> Cores, unsigned NumRows,
               const Axis &Lanes, SmallVectorImpl<const Access *> &Old) {
  Axis Rows = B.At.along(B.Row).inBlocks(NumRows, RowTile);
  std::optional<std::vector<Piece>> Pieces = cutIntoPieces(B, Cores, Rows);
  if (!Pieces)
    return std::nullopt;
  if (!orderPieces(B, *Pieces, Rows, {})) {
    if (Lanes.Size > 1)
      Old = findOldReads(B);
    if (Old.empty() || !orderPieces(B, *Pieces, Rows, Old))
      return std::nullopt;
  }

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
    PlanNode &Node = Steps.emplace_back(Step % 2 ? runCore(B, G, Rows, Lanes)
                                                 : runBorder(B, G, Lanes));
    if (Step % 2 && reliesOnHint(B.At.Info, G)) {
      PlanNode Masked = runBorder(B, G, Lanes);
      Masked.BorderWidth = Rows.Size;
      Node = PlanNode::choice(B.At.Info.chiefTest(), std::move(Node),
                              std::move(Masked));
    }
    Node.Filters = std::move(Filters);
    if (Step % 2 == 0)
      Node.BorderWidth = Rows.Size / 2.0;
  }
  // A core without borders is a rectangle, which other tiles serve.
  if (Steps.size() == 1)
    return std::nullopt;
  return PlanNode::loop(Rows, PlanNode::sequence(std::move(Steps)));
}

static void jamSingleProblem(const Batch &B, ArrayRef<Group> Cores,
                             unsigned Variant, Proposals Propose) {
  SmallVector<const Access *, 0> Old;
  std::optional<PlanNode> Node = jamAroundCores(
      B, Cores, findCells(B, Cores[0], false).size() > 1 ? 4 : 8, Axis(), Old);
  if (!Node)
    return;
  Node->Summary = "jammed " + std::to_string(Node->Scan.Size) +
                  " iterations of " + describe(B.At.loop(B.Row));
  Propose(std::move(*Node), Variant);
}

void polly::jamTriangles(const Batch &B, unsigned Variant, Proposals Propose) {
  // The rows whose packs are kept, and for which a cache is filled anew.
  constexpr unsigned RowsPerBlock = 480;
  const Region &At = B.At;
  SmallVector<Group, 4> Cores = findCores(B);
  if (B.LanesPerVector == 1)
    return jamSingleProblem(B, Cores, Variant, Propose);
  std::optional<TileShape> Shape = chooseShape(B, Cores);
  if (!Shape)
    return;
  Axis Lanes = Shape->lanesAlong(B.Lanes);
  SmallVector<const Access *, 4> Old;
  std::optional<PlanNode> Strip =
      jamAroundCores(B, Cores, Shape->Rows, Lanes, Old);
  if (!Strip)
    return;
  Strip->Caches = chooseCaches(At, Lanes, B.LanesPerVector, Old);
  for (bool Packs : {false, true}) {
    std::string Summary = describeCaches(Strip->Caches), Packed, Tile;
    for (PlanNode &Step : Strip->Children[0].Children) {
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

    PlanNode Node = PlanNode::loop(Lanes, *Strip);
    if (Packs)
      Node = PlanNode::loop(
          Strip->Scan.inBlocks(At.blockSize(RowsPerBlock, 0, Shape->Rows),
                               RowBlock),
          std::move(Node));
    Node.Summary = Summary.append(Packed).append(Tile);
    Propose(std::move(Node), Variant + Packs);
  }
}
