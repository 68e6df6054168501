//===- Thresholds.cpp - The sizes at which a plan wins --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Estimate.h"
#include "Rates.h"
#include "UnsuitedShapes.h"
#include <map>

using namespace llvm;
using namespace llvm::polly;

/// The number of loops around the innermost transformation that holds \p S.
static unsigned countKeptLoops(const PlanNode &Root, const Statement *S) {
  unsigned Loops = 0, Result = 0;
  Root.walk([&](const PlanNode &Node) {
    if (!Node.contains(S))
      return;
    if (Node.Recipe)
      Result = Loops;
    Loops += Node.K == PlanNode::Loop && Node.Scan.Size == 1;
  });
  return std::min(Result, S->depth() - 1);
}

/// A plan that wins for windows this long is taken to win for all.
static constexpr double EndlessWindow = 128;

namespace {

/// Compares two plans over sizes.
class Race {
public:
  Race(const Survey &Info, const PlanNode &Original, const PlanNode &Better);
  /// The gain for the usual data, or 0 if other data lose.
  double gain(const Sizes &Trips) const;
  /// Walks down from a length that wins, and gives the last that does.
  double leastThatWins(double From, function_ref<Sizes(double)> SizesAt) const;
  /// The same for all loops at once, or nothing unless \p From wins. Settles
  /// the gain that counts as a win.
  std::optional<double> findLeastLength(double From);

  /// As in Scenario.
  uint64_t Idle = 0;
  /// The longest window that must not lose either, or zero.
  double LongWindow = 0;

private:
  double gainAt(const Sizes &Trips) const;
  double estimateGain(const Sizes &Trips) const;

  const Survey &Info;
  const PlanNode &Original, &Better;
  double Overhead, Needed = rates::Margin;
  /// By the idle statements and the sizes.
  mutable std::map<std::pair<uint64_t, Sizes>, double> Gains;
};

/// Some of the busiest statements, which run only for certain parameters.
struct Branch {
  Set When;
  uint64_t Idle;
  double Gain;
};

} // namespace

Race::Race(const Survey &Info, const PlanNode &Original, const PlanNode &Better)
    : Info(Info), Original(Original), Better(Better),
      Overhead(rates::GuardCycles +
               rates::OverlapCycles * Info.N.Assumed.Disjoint.size()) {
  bool HasScratch = false;
  Better.walk([&](const PlanNode &Node) {
    HasScratch |= !Node.Packs.empty() || !Node.Expanded.empty() ||
                  !Node.Caches.empty() || Node.Listed;
  });
  Overhead += HasScratch * rates::ScratchCycles;
  for (const Array &A : Info.N.Arrays)
    if (A.K != Array::Scalar)
      Overhead += A.K == Array::Rows
                      ? rates::TableCycles
                      : rates::SubscriptCycles * A.Strides.size();
}

bool polly::isOriginalOrder(const PlanNode &Node) {
  return !Node.Recipe && !Node.Threads &&
         all_of(Node.Children, isOriginalOrder);
}

double Race::gainAt(const Sizes &Trips) const {
  auto [Known, IsNew] = Gains.try_emplace({Idle, Trips});
  return IsNew ? Known->second = estimateGain(Trips) : Known->second;
}

double Race::estimateGain(const Sizes &Trips) const {
  double Result = 0;
  for (double Frequency : frequenciesFor(Info, Original.Statements)) {
    Scenario Call{Trips, Frequency, Idle};
    double Before = estimateCycles(Info, Original, Author::Program, 0, Call);
    bool Declines = Better.K == PlanNode::Choice && Frequency < 1 &&
                    isOriginalOrder(Better.Children[1]);
    double After = Declines
                       ? Before
                       : estimateCycles(Info, Better, Author::Polly, 0, Call);
    double Gain = Before / (After + Overhead);
    if (!Result)
      Result = Gain;
    else if (Gain < rates::SparseMargin)
      return 0;
  }
  return Result;
}

static bool isOpenWindow(const Survey &Info, const NestLoop &L) {
  return Info[&L].IsWindow && !Info[&L].MaxTrips;
}

double Race::gain(const Sizes &Trips) const {
  Sizes Longer = Trips;
  for (const NestLoop &L : Info.N.Loops)
    if (isOpenWindow(Info, L))
      Longer[L.Id] = std::max(Trips[L.Id], LongWindow);
  return Longer == Trips || gainAt(Longer) > rates::WindowMargin ? gainAt(Trips)
                                                                 : 0;
}

double Race::leastThatWins(double From,
                           function_ref<Sizes(double)> SizesAt) const {
  // Among long loops, only the caches make a difference.
  constexpr double Long = 256;
  double Least = From;
  while (Least > 1) {
    double Next = std::floor(Least * (Least > Long ? 0.6 : 0.8));
    if (gain(SizesAt(Next)) <= Needed)
      break;
    Least = Next;
  }
  return Least;
}

std::optional<double> Race::findLeastLength(double From) {
  Sizes Trips = assumeSizes(Info, From);
  double Gain = gainAt(Trips);
  if (Gain <= rates::Margin)
    return std::nullopt;
  for (double Next = 16; Next <= EndlessWindow; Next *= 2)
    if (double Last = std::exchange(LongWindow, Next); !gain(Trips)) {
      LongWindow = Last;
      break;
    }
  Needed = std::clamp(0.85 * Gain, rates::Margin, rates::SmallMargin);
  return leastThatWins(From, [&](double L) { return assumeSizes(Info, L); });
}

/// The branches that exclude each other, the one that gains most first. None
/// if there is but one.
static SmallVector<Branch, 2> findBranches(const Survey &Info,
                                           const Group &Busiest, Race Both,
                                           const Sizes &Trips) {
  SmallVector<Branch, 2> Result;
  if (Busiest.size() == 1)
    return Result;
  SmallVector<Set, 8> Runs;
  for (const Statement &S : Info.N.Statements)
    Runs.push_back(S.Domain.projectOut(isCounter));
  for (const Statement *S : Busiest) {
    if (any_of(Result, [&](Branch &B) { return !(B.Idle >> S->Id & 1); }))
      continue;
    Both.Idle = 0;
    for (auto [Id, When] : enumerate(Runs))
      Both.Idle |= uint64_t((When & Runs[S->Id]).isEmpty()) << Id;
    if (!(Both.Idle & maskOf(Busiest)))
      return {};
    Result.push_back({Runs[S->Id], Both.Idle, Both.gain(Trips)});
  }
  std::iter_swap(Result.begin(), max_element(Result, [](auto &A, auto &B) {
                   return A.Gain < B.Gain;
                 }));
  return Result;
}

/// Whether two counters take about as many values, whatever the parameters.
static bool haveOneLength(const NestLoop &A, const NestLoop &B) {
  auto Length = [](const NestLoop &L) {
    Aff Span = L.span();
    return Span.numPieces() == 1 ? Span.pieces()[0].second.linear()
                                 : std::nullopt;
  };
  std::optional<Linear> First = Length(A), Second = Length(B);
  return First && Second && First->Coefficients == Second->Coefficients;
}

/// \p LeastWork is that at which \p Better begins to win, for whatever reason.
static std::optional<Thresholds>
findForAllData(const Survey &Info, const PlanNode &Original,
               const PlanNode &Better, double Length, uint64_t &LeastWork) {
  // A gain that comes only beyond this length is one in cache misses.
  constexpr double InCache = 100;
  Race Both(Info, Original, Better);
  Sizes Typical = assumeSizes(Info, Length);
  Group Busiest = Info.busiest(Original.Statements);
  auto WorkOf = [&](const Sizes &Trips, unsigned FromDepth) {
    double Work = 1;
    for (const NestLoop *L : drop_begin(Busiest[0]->Loops, FromDepth))
      Work *= Trips[L->Id] * (Info[L].Coupled ? 2 : 1);
    return uint64_t(std::min(Work, 0x1p30));
  };
  Thresholds Result;
  for (const Branch &Own : findBranches(Info, Busiest, Both, Typical)) {
    Race Alone = Both;
    Alone.Idle = Own.Idle;
    if (!Both.Idle) {
      Both.Idle = Own.Idle;
      continue;
    }
    std::optional<double> Least = Alone.findLeastLength(Length);
    Result.Branches.emplace_back(
        Own.When, Least ? WorkOf(assumeSizes(Info, *Least), 0) : UINT64_MAX);
  }

  double Least = Both.findLeastLength(Length).value_or(0);
  if (!Least)
    return std::nullopt;
  Result.Unaligned = findCrowdedArrays(Info, Better);
  for (const NestLoop &L : Info.N.Loops)
    if (isOpenWindow(Info, L) && Both.LongWindow < EndlessWindow) {
      Var Counter = Var::counter(L.Depth);
      Set Pairs = L.Iterations &
                  L.Iterations.toCopy(1, [&](Var V) { return V == Counter; });
      Set IsLonger = Aff(Counter.copy(1)) - Counter >=
                     int64_t(std::max(Both.LongWindow, 8.0));
      Result.Branches.emplace_back((Pairs & IsLonger).projectOut(isNotParam),
                                   UINT64_MAX);
    }
  Sizes Broad = Typical;
  for (const NestLoop &L : Info.N.Loops)
    if (L.IsBand && !Info[&L].MaxTrips)
      Broad[L.Id] = Length / 2;
  bool EdgesWin = Broad == Typical || Both.gain(Broad) > rates::EdgeMargin;
  if (Set Unsuited = findUnsuitedSizes(Info, Better, EdgesWin);
      !Unsuited.isEmpty())
    Result.Branches.emplace_back(Unsuited, UINT64_MAX);
  Sizes Smallest = assumeSizes(Info, Least);
  if (Least > InCache)
    Result.Bytes = estimateFootprint(Info, Original.Statements,
                                     extentsWithin(Info, 0, Smallest));
  else if (Least > 1)
    Result.Work = WorkOf(Smallest, 0);

  // Many small problems in a row pay for the guard, but not for much else.
  if (Result.Work &&
      (Result.KeptDepth = countKeptLoops(
           Better.K == PlanNode::Choice ? Better.Children[0] : Better,
           Busiest[0]))) {
    auto WithLongOuter = [&](double Inner) {
      Sizes Trips = assumeSizes(Info, Inner);
      for (const NestLoop *L :
           ArrayRef(Busiest[0]->Loops).take_front(Result.KeptDepth))
        Trips[L->Id] = std::max(Trips[L->Id], std::min(Typical[L->Id], 16.0));
      return Trips;
    };
    Result.InnerWork =
        WorkOf(WithLongOuter(Both.leastThatWins(Least, WithLongOuter)),
               Result.KeptDepth);
  }

  auto Share = [&](const NestLoop &L) { return Info[&L].Coupled ? 0.5 : 1; };
  for (const NestLoop &L : Info.N.Loops) {
    if (Info[&L].IsConstant || Info.isTiny(&L) ||
        none_of(Busiest, [&](auto *S) { return is_contained(S->Loops, &L); }))
      continue;
    // Loops that have the same bounds are short together.
    SmallVector<const NestLoop *, 4> Alike;
    for (const NestLoop &Other : Info.N.Loops)
      if (Other.Depth == L.Depth || haveOneLength(L, Other))
        Alike.push_back(&Other);
    auto Shorten = [&](Sizes Trips, double To) {
      for (const NestLoop *Other : Alike)
        Trips[Other->Id] =
            std::clamp(To * Share(*Other) / Share(L), 1.0, Typical[Other->Id]);
      return Trips;
    };
    double Trips = Both.leastThatWins(
        Typical[L.Id], [&](double T) { return Shorten(Typical, T); });
    if (Trips > 1)
      Result.Extents.emplace_back(&L, Trips * (Info[&L].Coupled ? 2 : 1));
    // While one loop is short, the others may need to be longer.
    if (Result.Work) {
      auto WithShort = [&](double Others) {
        return Shorten(assumeSizes(Info, Others),
                       std::max(Trips, Smallest[L.Id] / 2));
      };
      double Others = Both.leastThatWins(Length, WithShort);
      if (Others <= InCache)
        Result.Work = std::max(Result.Work, WorkOf(WithShort(Others), 0));
    }
  }
  erase_if(Result.Branches,
           [&](auto &Own) { return Own.second <= Result.Work; });
  LeastWork = std::max(Result.Work, WorkOf(Smallest, 0));
  return Result;
}

std::optional<Thresholds> polly::findThresholds(const Survey &Info,
                                                const PlanNode &Original,
                                                const PlanNode &Better,
                                                double Length) {
  uint64_t Work = 0, DenseWork = 0;
  std::optional<Thresholds> Both =
      findForAllData(Info, Original, Better, Length, Work);
  if (!Both || Better.K != PlanNode::Choice ||
      isOriginalOrder(Better.Children[1]))
    return Both;
  // Dense data need not wait for the sizes at which sparse ones gain.
  PlanNode OnlyDense = Better;
  OnlyDense.Children[1] = Original;
  std::optional<Thresholds> Dense =
      findForAllData(Info, Original, OnlyDense, Length, DenseWork);
  if (!Dense || DenseWork >= Work)
    return Both;
  Dense->SparseExtents = Both->Extents;
  Dense->SparseWork = Work;
  append_range(Dense->Branches, Both->Branches);
  Dense->Unaligned = Both->Unaligned;
  return Dense;
}
