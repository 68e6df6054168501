//===- Planner.cpp - The search for a plan --------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// For each loop, from the outside in, the search compares three things: to
/// keep the loop and plan its body, to distribute it and plan the parts, and
/// each order that a transformation proposes for all that the loop holds.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Planner.h"
#include "Rates.h"
#include "llvm/Transforms/Polly/Plan/Cost.h"
#include "llvm/Transforms/Polly/Plan/Transformations.h"

#include "llvm/Analysis/Polly/Math/Budget.h"
#include "llvm/Support/Debug.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"
#include <cmath>

#define DEBUG_TYPE "polly"

using namespace llvm;
using namespace llvm::polly;

/// A change must promise this much to be worth the risk of a wrong estimate.
static constexpr double RequiredGain = 1.2;
/// Scores within this factor are close.
static constexpr double Close = 2;
/// Once it has spent this much of the nest's budget, a search keeps the
/// remaining loops.
static constexpr double MaxShareOfBudget = 0.15;

namespace {

struct Choice {
  PlanNode Node;
  /// The cost, less any handicap.
  double Score;
  bool IsChanged;
  /// If it is not, the best proposal that lost to it.
  std::shared_ptr<const Choice> RunnerUp = nullptr;
};

class Search {
public:
  Search(const Survey &Info, const DenseSet<uint64_t> &RuledOut, double Length)
      : Info(Info), RuledOut(RuledOut), Trips(assumeSizes(Info, Length)),
        Shorter(assumeSizes(Info, bit_ceil(unsigned(Length / 4)))) {}

  /// Plans all that \p G holds within the loops outside \p Depth.
  Choice planBody(const Group &G, unsigned Depth);
  /// Whether that would change anything. Ends with the first change.
  bool findsAnyChange(const Group &G) {
    WantsBest = false;
    return planBody(G, 0).IsChanged;
  }

private:
  const Choice &planLoop(const Group &G, unsigned Depth);
  const Choice &amongNewCode(const Choice &Alone, unsigned Depth);
  std::optional<Choice> distribute(const Region &At);
  bool fuseInto(PlanNode &First, const PlanNode &Second, unsigned Depth,
                bool IsChanged);
  Choice rate(PlanNode Node, unsigned Depth, bool IsChanged);
  bool losesOnSparseData(const PlanNode &Node, unsigned Depth) const;
  uint64_t recipe(const Region &At, unsigned Transformation,
                  unsigned Variant) const;

  bool isSpent() const {
    return (HasChange && !WantsBest) ||
           spentShareOfBudget() - SpentBefore > MaxShareOfBudget;
  }

  const Survey &Info;
  const DenseSet<uint64_t> &RuledOut;
  Sizes Trips, Shorter;
  double SpentBefore = spentShareOfBudget();
  bool WantsBest = true, HasChange = false;
  /// The scalars that the distribution of outer loops has expanded.
  SmallVector<const Array *, 2> Ambient;
  std::map<std::tuple<uint64_t, unsigned, size_t>, Choice> Known;
};

} // namespace

static uint64_t hashOf(ArrayRef<uint64_t> Words) {
  // The top bits stay clear of the keys that a DenseSet reserves.
  return xxh3_64bits(ArrayRef(reinterpret_cast<const uint8_t *>(Words.data()),
                              Words.size() * sizeof(uint64_t))) >>
         2;
}

/// Whether the options allow all the tiles of \p Proposal.
static bool isAllowed(const PlanNode &Proposal, const Options &Opts) {
  bool Result = true;
  Proposal.walk([&](const PlanNode &Node) {
    if (Node.K == PlanNode::Tile)
      Result &=
          Opts.RegisterTiling && (Opts.Vectorization || Node.Lanes.Size == 1);
  });
  return Result;
}

/// Whether a loop of \p Proposal scans a band together with something else. The
/// band's instances may lie as far from the others as it is wide, which need
/// not be bounded by any data, and the loop would go through the gap.
static bool joinsBand(const Survey &Info, const PlanNode &Proposal) {
  bool Result = false;
  Proposal.walk([&](const PlanNode &Node) {
    if (Node.K != PlanNode::Loop)
      return;
    for (const Statement *S : Node.Statements)
      if (unsigned Depth = Node.Scan[*S].Depth.value_or(MaxDepth);
          Depth < S->depth())
        if (const NestLoop *L = S->Loops[Depth]; L->IsBand && !Info.isTiny(L))
          Result |= any_of(Node.Statements, [&](const Statement *Other) {
            return !is_contained(Other->Loops, L);
          });
  });
  return Result;
}

/// How much faster \p Proposal must be for the code that its tiles of one row
/// spend on further vectors. A little code is as good as free, and several rows
/// earn theirs by sharing operands.
static double priceWidth(const Survey &Info, const PlanNode &Proposal) {
  constexpr double PerSingleLane = 3, FreeCount = 150, DoublingCount = 600;
  double Count = 0;
  SmallVector<const Cache *, 2> Caches;
  Proposal.walk([&](const PlanNode &Tile) {
    append_range(Caches, make_pointer_range(Tile.Caches));
    if (Tile.K != PlanNode::Tile || Tile.Rows.Size > 1 || Tile.Stagger ||
        Tile.Lanes.Size <= Tile.LanesPerVector)
      return;
    unsigned Vectors = Tile.Lanes.Size / Tile.LanesPerVector;
    for (const Statement *S : Tile.Statements) {
      unsigned Lane = *Tile.Lanes[*S].Depth;
      auto IsApart = [&](const Access *A) {
        return A->Target->K != Array::Scalar && (Info[A].Follows & bit(Lane)) &&
               Info[A].Follows != bit(Lane) && !Info[A].isContiguous(Lane) &&
               Tile.Packs.empty() &&
               none_of(Caches, [&](const Cache *C) { return C->find(A); });
      };
      Count +=
          (Vectors - 1) * (count_if(Info[S].Nodes,
                                    [&](const Expr *E) {
                                      return (Info.follows(E) & bit(Lane)) &&
                                             !Info[S].Repeats.count(E);
                                    }) +
                           PerSingleLane * Tile.LanesPerVector *
                               count_if(Info[S].Accesses, IsApart));
    }
  });
  return 1 + std::max(Count - FreeCount, 0.0) / DoublingCount;
}

uint64_t Search::recipe(const Region &At, unsigned Transformation,
                        unsigned Variant) const {
  return hashOf({maskOf(At.G), At.Depth + MaxDepth * Info.AllPass,
                 Transformation, Variant});
}

/// Adds to an order what follows from it.
static void finish(const Survey &Info, PlanNode &Node, unsigned Depth) {
  placeTests(Info, Node, outside(Depth));
  holdCells(Info, Node, outside(Depth));
}

/// The original may skip most of its work.
bool Search::losesOnSparseData(const PlanNode &Node, unsigned Depth) const {
  ArrayRef<double> Frequencies =
      frequenciesFor(Info, Node.Statements).drop_front();
  if (Frequencies.empty() || Info.Opts.ProcessUnprofitable)
    return false;
  PlanNode Original = originalOrder({Info, Node.Statements, Depth});
  finish(Info, Original, Depth);
  return any_of(Frequencies, [&](double Frequency) {
    return rates::SparseMargin * estimateCycles(Info, Node, Author::Polly,
                                                Depth, {Trips, Frequency}) >
           estimateCycles(Info, Original, Author::Program, Depth,
                          {Trips, Frequency});
  });
}

Choice Search::rate(PlanNode Node, unsigned Depth, bool IsChanged) {
  finish(Info, Node, Depth);
  append_range(Node.Expanded, Ambient);
  // Large sizes count thrice, but a plan should not need them.
  Author By = IsChanged ? Author::Polly : Author::Program;
  double Large = estimateCycles(Info, Node, By, Depth, {Trips});
  double Score =
      std::sqrt(Large * std::sqrt(Large * estimateCycles(Info, Node, By, Depth,
                                                         {Shorter})));
  Node.Expanded.pop_back_n(Ambient.size());

  if (Info.Opts.PlanSeed)
    Score = 1 + hashOf({Info.Opts.PlanSeed, bit_cast<uint64_t>(Score)}) % 1000;
  if (!IsChanged)
    Score /= Info.Opts.ProcessUnprofitable ? 1e-9 : RequiredGain;
  return {std::move(Node), Score, IsChanged};
}

/// Strips bound the cells of \p Expanded. Where an iteration has many of those,
/// the guard narrows the strips to fit.
static Axis cutIntoStrips(const Region &At, ArrayRef<const Array *> Expanded) {
  bool AreLarge = any_of(Expanded, [&](const Array *Scalar) {
    return Scalar->Strides.size() > At.Depth + 1;
  });
  Axis Strips = Axis::along(At.G, At.Depth)
                    .inBlocks(At.blockSize(AreLarge ? 384 : 480, std::nullopt),
                              FirstStrip + At.Depth);
  if (AreLarge) {
    Strips.SizePerScale = 1;
    Strips.Scale = Var::stripWidth();
  }
  return Strips;
}

/// Joins the \p Parts of a loop that share a scalar which would take \p
/// LeastRank or more dimensions to expand, and all between them.
static SmallVector<Group, 4>
joinSharers(const Region &At, ArrayRef<Group> Parts, unsigned LeastRank) {
  SmallVector<Group, 4> Joined;
  for (const Group &Part : Parts) {
    Joined.push_back(Part);
    for (unsigned I = 0; I + 1 < Joined.size(); ++I)
      if (any_of(scalarsFollowing(Joined[I], At.Depth),
                 [&](const Array *Scalar) {
                   return Scalar->Strides.size() >= At.Depth + LeastRank &&
                          At.Info.touches(Part, Scalar);
                 })) {
        for (const Group &Later : drop_begin(Joined, I + 1))
          append_range(Joined[I], Later);
        sort(Joined[I], [](auto *A, auto *B) { return A->Id < B->Id; });
        Joined.truncate(I + 1);
        break;
      }
  }
  return Joined;
}

std::optional<Choice> Search::distribute(const Region &At) {
  SmallVector<Group, 4> Parts = findComponents(At);
  if (Parts.size() == 1 || isSpent() || RuledOut.contains(recipe(At, 0, 0)))
    return std::nullopt;

  // What a part gains may not pay for the distribution.
  SaveAndRestore Thorough(WantsBest, true), Unproven(HasChange);
  // Parts that share a scalar may stay together, at the cost of one loop only,
  // or part, at the cost of expanding it: by this loop alone, or by more.
  SmallVector<SmallVector<Group, 4>, 3> Ways;
  for (unsigned LeastRank : {1u, 2u})
    Ways.push_back(joinSharers(At, Parts, LeastRank));
  Ways.push_back(Parts);
  Ways.erase(unique(Ways), Ways.end());

  std::optional<Choice> Best;
  for (const SmallVector<Group, 4> &Pieces : Ways) {
    if (Pieces.size() == 1)
      continue;
    SmallVector<const Array *, 2> Expanded = scalarsFollowing(At.G, At.Depth);
    erase_if(Expanded, [&](const Array *Scalar) {
      return count_if(Pieces,
                      [&](auto &G) { return Info.touches(G, Scalar); }) < 2;
    });
    // Scratch must stay a fraction of the data.
    unsigned DataRank = 0;
    for (const Statement *S : At.G)
      if (S->Write->Target->K != Array::Scalar)
        DataRank = std::max(
            DataRank, unsigned(popcount(Info[S->Write].Follows >> At.Depth)));
    if (any_of(Expanded, [&](const Array *Scalar) {
          unsigned Rank = Scalar->Strides.size() - At.Depth;
          return Rank > 1 && (Rank > DataRank || !Info.Opts.AllowHeap);
        }))
      continue;

    std::vector<PlanNode> Children;
    append_range(Ambient, Expanded);
    for (const Group &Piece : Pieces)
      Children.push_back(planLoop(Piece, At.Depth).Node);
    Ambient.pop_back_n(Expanded.size());
    PlanNode Node = PlanNode::sequence(std::move(Children));
    Node.Expanded = Expanded;
    if (!Expanded.empty())
      Node = PlanNode::loop(cutIntoStrips(At, Expanded), std::move(Node));
    Node.Summary = "distributed " + describe(At.loop(At.Depth));
    Node.Recipe = recipe(At, 0, 0);
    Choice Rated = rate(std::move(Node), At.Depth, true);
    // More loops are more code, for which there should be something to show.
    Rated.Score *= Expanded.empty() ? 1.02 : 1.1;
    if (!Best || Rated.Score < Best->Score)
      Best = std::move(Rated);
  }
  return Best;
}

/// Whether \p At is a small block, or one of which LLVM has been seen to leave
/// no loop. Sums of reals are another matter, as it cannot reorder them.
static bool isStraightCode(const Region &At) {
  constexpr double SmallBlock = 64;
  return all_of(At.G, [&](const Statement *S) {
    double Instances = 1;
    bool AreGone = true;
    for (const NestLoop *L : drop_begin(S->Loops, At.Depth)) {
      const LoopDigest &Own = At.Info[L];
      if (!Own.IsConstant)
        return false;
      Instances *= *Own.MaxTrips;
      AreGone &= Own.Fate && !Own.Fate->Lanes;
    }
    return S->Write->Ty->isIntegerTy() && (AreGone || Instances <= SmallBlock);
  });
}

const Choice &Search::planLoop(const Group &G, unsigned Depth) {
  std::tuple Key(maskOf(G), Depth, count_if(Ambient, [&](const Array *A) {
                   return Info.touches(G, A);
                 }));
  if (auto It = Known.find(Key); It != Known.end())
    return It->second;
  Region At{Info, G, Depth};
  Choice Body = planBody(G, Depth + 1);
  Choice Best =
      rate(PlanNode::loop(Axis::along(G, Depth), std::move(Body.Node)), Depth,
           Body.IsChanged);
  auto Consider = [&](Choice Other) {
    LLVM_DEBUG({
      dbgs().indent(2 * Depth)
          << 'S' << G.front()->Id << "-S" << G.back()->Id << ": "
          << format("%.3g", Other.Score / Best.Score);
      Other.Node.walk([](const PlanNode &Node) {
        if (!Node.Summary.empty())
          dbgs() << ", " << Node.Summary;
      });
      dbgs() << '\n';
    });
    // Proposals come in the order that wins a near tie. Of two widths of one
    // tile, the greater must also earn its code.
    double Needed = 0.97;
    if (Other.Node.Recipe == Best.Node.Recipe)
      Needed *= priceWidth(Info, Best.Node) / priceWidth(Info, Other.Node);
    if (Other.Score < Best.Score * Needed &&
        !losesOnSparseData(Other.Node, Depth)) {
      Best = std::move(Other);
      HasChange = true;
    } else if (!Best.IsChanged && Other.Score < Close * Best.Score &&
               (!Best.RunnerUp || Other.Score < Best.RunnerUp->Score * 0.97)) {
      Best.RunnerUp = std::make_shared<Choice>(std::move(Other));
    }
  };

  // No order improves on straight code, which LLVM schedules as it likes.
  if (!Info.Opts.ProcessUnprofitable && isStraightCode(At))
    return Known.emplace(Key, std::move(Best)).first->second;

  // Only a batch makes the test again where it counts on it.
  bool OnlyBatches = reliesOnHint(Info, G);
  unsigned Index = 0;
  for (auto *Transformation :
       {tileForRegisters, tileCores, jamWavefront, interchange, tileForCache,
        tileTime, splitIterations, tileListedTerms, clearForVectors,
        tileBatches}) {
    ++Index;
    if (IslContext::hasFailed() || isSpent())
      break;
    if (OnlyBatches && Transformation != tileBatches)
      continue;
    Transformation(At, [&](PlanNode Node, unsigned Variant) {
      Node.Recipe = recipe(At, Index, Variant);
      if ((WantsBest || !HasChange) && !RuledOut.contains(Node.Recipe) &&
          isAllowed(Node, Info.Opts) && !joinsBand(Info, Node))
        Consider(rate(std::move(Node), Depth, true));
    });
  }
  if (std::optional<Choice> Distributed = distribute(At))
    Consider(std::move(*Distributed));
  // The cost model sees nothing of what this gains.
  if (Info.Opts.Parallel && Best.IsChanged && !Best.Node.Recipe &&
      !RuledOut.contains(recipe(At, ++Index, 0)))
    if (std::optional<PlanNode> Node = avoidPivotRow(At, Best.Node)) {
      Best.Node = std::move(*Node);
      Best.Node.Recipe = recipe(At, Index, 0);
    }
  return Known.emplace(Key, std::move(Best)).first->second;
}

bool Search::fuseInto(PlanNode &First, const PlanNode &Second, unsigned Depth,
                      bool IsChanged) {
  Group Both = First.Statements;
  append_range(Both, Second.Statements);
  Region At{Info, Both, Depth};
  uint64_t Recipe = recipe(At, 0, 1);
  std::optional<PlanNode> Fused;
  if (Info.Opts.Fusion && !isSpent() && !RuledOut.contains(Recipe))
    Fused = fuse(At, First, Second);
  if (!Fused || joinsBand(Info, *Fused))
    return false;
  Fused->Recipe = Recipe;
  Choice Together = rate(std::move(*Fused), Depth, true);
  if (Together.Score >=
      0.95 * rate(PlanNode::sequence({First, Second}), Depth, IsChanged).Score)
    return false;
  First = std::move(Together.Node);
  return true;
}

/// What LLVM makes of the program's loop, it need not make of a copy among new
/// code.
const Choice &Search::amongNewCode(const Choice &Alone, unsigned Depth) {
  const Choice *Other = Alone.RunnerUp.get();
  return Other && Close * Other->Score < rate(Alone.Node, Depth, true).Score &&
                 !losesOnSparseData(Other->Node, Depth)
             ? *Other
             : Alone;
}

Choice Search::planBody(const Group &G, unsigned Depth) {
  SmallVector<Group, 4> Parts = partitionByLoop(G, Depth);
  bool IsNew = any_of(Parts, [&](const Group &Part) {
    return Part[0]->depth() > Depth && planLoop(Part, Depth).IsChanged;
  });
  std::vector<PlanNode> Children;
  bool IsChanged = false;
  for (const Group &Part : Parts) {
    if (Part[0]->depth() <= Depth) {
      Children.push_back(PlanNode::leaf(Part[0]));
      continue;
    }
    const Choice &Alone = planLoop(Part, Depth),
                 &Best = IsNew ? amongNewCode(Alone, Depth) : Alone;
    IsChanged |= Best.IsChanged;
    if (!Children.empty() &&
        fuseInto(Children.back(), Best.Node, Depth, IsChanged))
      IsChanged = true;
    else
      Children.push_back(Best.Node);
  }
  return {PlanNode::sequence(std::move(Children)), 0, IsChanged};
}

/// Drops the holds that a loop added later around them has made needless.
static void settleHolds(const Survey &Info, PlanNode &Node,
                        SmallVector<const Access *, 4> Outer) {
  erase_if(Node.Held, [&](const Access *A) { return Info.isAmong(A, Outer); });
  append_range(Outer, Node.Held);
  for (PlanNode &Child : Node.Children)
    settleHolds(Info, Child, Outer);
}

void polly::ruleOut(const PlanNode &Failed, const Statement *Culprit,
                    DenseSet<uint64_t> &RuledOut) {
  uint64_t Recipe = 0;
  Failed.walk([&](const PlanNode &Node) {
    if (Node.Recipe && (!Culprit || Node.contains(Culprit)))
      Recipe = Node.Recipe;
  });
  RuledOut.insert(Recipe);
}

/// The best order for all of the nest, with what follows from it.
static Choice searchAll(const Survey &Info, const DenseSet<uint64_t> &RuledOut,
                        double Length) {
  Choice Best = Search(Info, RuledOut, Length)
                    .planBody(Group(make_pointer_range(Info.N.Statements)), 0);
  if (Best.IsChanged)
    vectorizeBorders(Info, Best.Node);
  placeTests(Info, Best.Node, 0);
  // The search must not see this gain. It would give up distributing the start
  // of a sum, and with that the blocks which bound the packs of a long one.
  widenHolds(Info, Best.Node);
  settleHolds(Info, Best.Node, {});
  return Best;
}

/// Adds a plan for the calls in which the tests all pass, if that is far
/// better.
static void addDensePlan(const Survey &Info, const DenseSet<uint64_t> &RuledOut,
                         double Length, Choice &General) {
  const Survey &Dense = Info.whereAllPass();
  Choice Own = searchAll(Dense, RuledOut, Length);
  Scenario Call{assumeSizes(Info, Length)};
  if (!Own.IsChanged ||
      (!Info.Opts.ProcessUnprofitable && General.IsChanged &&
       RequiredGain * RequiredGain *
               estimateCycles(Dense, Own.Node, Author::Polly, 0, Call) >
           estimateCycles(Info, General.Node, Author::Polly, 0, Call)))
    return;
  // A small gain on sparse data would hold the guard to the sizes that it
  // needs.
  constexpr double LargeGain = 3;
  bool HasList = false;
  General.Node.walk(
      [&](const PlanNode &Node) { HasList |= bool(Node.Listed); });
  PlanNode Original = originalOrder({Info, General.Node.Statements, 0});
  finish(Info, Original, 0);
  auto GainAt = [&](double At) {
    Scenario Half{assumeSizes(Info, At), 0.5};
    return estimateCycles(Info, Original, Author::Program, 0, Half) /
           estimateCycles(Info, General.Node, Author::Polly, 0, Half);
  };
  if (!HasList && !Info.Opts.ProcessUnprofitable &&
      (GainAt(Length) < LargeGain || GainAt(Length / 8) < RequiredGain))
    General.Node = std::move(Original);
  General.Node = PlanNode::choice(Info.chiefTest(), std::move(Own.Node),
                                  std::move(General.Node));
  General.Node.IsHint = foreseeTest(Info) == Foresight::Hint;
  General.Node.Summary = "looked whether the condition always holds";
  General.IsChanged = true;
}

bool polly::mayGain(const Survey &Info) {
  Group All(make_pointer_range(Info.N.Statements));
  return !All.empty() && any_of(chooseLengths(Info), [&](double Length) {
    return foreseeTest(Info) != Foresight::None ||
           Search(Info, {}, Length).findsAnyChange(All);
  });
}

OrRefusal<Plan> polly::choosePlan(const Survey &Info,
                                  const DenseSet<uint64_t> &RuledOut) {
  Group All(make_pointer_range(Info.N.Statements));
  if (All.empty())
    return Refusal{Refusal::NoGain};
  PlanNode Original = originalOrder({Info, All, 0});
  finish(Info, Original, 0);

  StringRef Loss = NoBetterOrder;
  for (double Length : chooseLengths(Info)) {
    Choice Best = searchAll(Info, RuledOut, Length);
    if (foreseeTest(Info) != Foresight::None)
      addDensePlan(Info, RuledOut, Length, Best);
    if (!Best.IsChanged)
      continue;
    Sizes Trips = assumeSizes(Info, Length);
    Plan Result{std::move(Best.Node),
                {},
                Length,
                estimateCycles(Info, Original, Author::Program, 0, {Trips}),
                0};
    Result.Cost = estimateCycles(Info, Result.Root, Author::Polly, 0, {Trips});
    if (!Info.Opts.ProcessUnprofitable) {
      std::optional<Thresholds> AtLeast =
          findThresholds(Info, Original, Result.Root, Length);
      if (!AtLeast ||
          AtLeast->Bytes > 64 * Info.Target.Caches[Machine::NumCaches - 1]) {
        Loss = AtLeast ? "the best gains only on huge arrays"
               : Info.dependsOnData(All)
                   ? "the best gains too little, or loses where a condition "
                     "seldom holds"
                   : "the best gains less than the estimate may err";
        continue;
      }
      Result.AtLeast = *AtLeast;
    }
    placeScalars(Info, Result.Root);
    return Result;
  }
  if (!Info.Opts.Parallel)
    return Refusal::noGain(Loss);

  double Typical = chooseLengths(Info)[0];
  double Cost = estimateCycles(Info, Original, Author::Program, 0,
                               {assumeSizes(Info, Typical)});
  Plan Result{std::move(Original), {}, Typical, Cost, Cost};
  Result.AtLeast.NeedsThreads = true;
  placeScalars(Info, Result.Root);
  return Result;
}
