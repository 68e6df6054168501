//===- Traffic.cpp - The cost of a plan's cache misses --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A loop fetches each line once if one iteration fits in the cache, and else
/// repeats the fetches of an iteration.
///
//===----------------------------------------------------------------------===//

#include "Estimate.h"
#include "Rates.h"
#include "llvm/Analysis/Polly/Math/Budget.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

/// A cache, or a table of pages.
struct Level {
  /// In bytes, and in such units.
  double Unit, Capacity;
  /// What a miss adds to a unit, and what it adds more if it is unforeseen.
  double StreamCycles, JumpCycles;
};
constexpr unsigned NumLevels = Machine::NumCaches + 2;
constexpr double PageBytes = 4096;

/// By level: how many units some code touches, and the cycles to fetch them.
struct Fetches {
  std::array<double, NumLevels> Units = {}, Cycles = {};
};

/// What one access touches, together with its neighbours.
struct Patch {
  /// Null for a lookup.
  const Array *Target;
  DepthMask Follows;
  /// Whether the innermost of those takes it to another row.
  bool Jumps;
  double Lines, Pages, Surprise;
  bool IsWritten;
};

class Estimator {
public:
  Estimator(const Survey &Info, double Frequency, const Habits &Noted);

  Fetches footprint(const Group &G, const Extents &All) const;
  Fetches traffic(const PlanNode &Node, const Extents &All);

  std::array<Level, NumLevels> Levels;

private:
  double shareReached(const Statement *S, const Access *A,
                      const Extent &E) const;
  Patch lookedUp(const Statement *S, const Expr *Lookup, const Extent &E) const;

  const Survey &Info;
  double Frequency;
  const Habits &Noted;
  SmallVector<const Array *, 2> Expanded;
};

} // namespace

SmallVector<double, 4> polly::findPitches(const Survey &Info,
                                          const Statement &S, const Access *A,
                                          const Extent &E) {
  const AccessDigest &D = Info[A];
  SmallVector<double, 4> Pitches(D.Sides.size());
  double Pitch = D.Unit;
  for (unsigned I = Pitches.size(); I--;) {
    Pitch = Pitches[I] = D.Sides[I].Pitch.value_or(Pitch);
    double Length = 1;
    for (const AccessDigest::Side::Term &T : D.Sides[I].Terms)
      if (T.Depth < S.depth())
        Length +=
            T.Factor *
            (E.Whole[T.Depth] * (Info[S.Loops[T.Depth]].Coupled ? 2 : 1) - 1);
    // A fixed subscript picks from a row that is likely to be long.
    Pitch *= Length > 1 ? Length : PageBytes / D.Unit;
  }
  return Pitches;
}

double polly::scatteredBytes(const Survey &Info, const Statement &S,
                             const Expr *Lookup, const Extent &E) {
  bool IsScattered = any_of(postOrder(Lookup), [&](const Expr *Index) {
    return Index->Cell && Index->Ty->isIntegerTy() &&
           Info[Index->Cell].Bytes > 2 &&
           (Info[Index->Cell].Follows & bit(S.depth() - 1)) &&
           popcount(Info[Index->Cell].Follows) > 1;
  });
  return IsScattered ? E.count(Info.follows(Lookup)) *
                           Lookup->Ty->getScalarSizeInBits() / 8
                     : 0;
}

/// The lines or pages that an access touches.
static double countUnits(const AccessDigest &A, ArrayRef<double> Pitches,
                         const Extent &E, double Unit) {
  double Pieces = 1, Bytes = 0;
  for (unsigned I = Pitches.size(); I--;) {
    const AccessDigest::Side &Own = A.Sides[I];
    double Pitch = Pitches[I], Length = 1 + Own.Halo, Points = 1;
    for (const AccessDigest::Side::Term &T : Own.Terms)
      if (!T.PicksRow) {
        Length += T.Factor * (E.Values[T.Depth] - 1);
        Points *= E.Values[T.Depth];
      }
    Points = std::min(Points + Own.Halo, Length);
    if (Pieces == 1 && (Length - 1) * Pitch <= (Points - 1) * (Bytes + Unit))
      Bytes += (Length - 1) * Pitch;
    else
      Pieces *= Points;
  }
  return Pieces * (1 + Bytes / Unit);
}

Estimator::Estimator(const Survey &Info, double Frequency, const Habits &Noted)
    : Info(Info), Frequency(Frequency), Noted(Noted) {
  using namespace rates;
  constexpr double Line = Machine::LineBytes;
  const uint64_t *Bytes = Info.Target.AmpleCaches;
  Levels = {{{Line, Fill1 * Bytes[0] / Line, Stream1, Jump1},
             {Line, Fill2 * Bytes[1] / Line, Stream2, Jump2},
             {Line, Fill3 * Bytes[2] / Line, Stream3, Jump3},
             {PageBytes, Fill4, 0, Jump4},
             {PageBytes, Fill5, 0, Jump5}}};
}

/// A line is fetched if any of the tests that lead to it passes.
double Estimator::shareReached(const Statement *S, const Access *A,
                               const Extent &E) const {
  double Share = 1;
  for (const Expr *If : Info[S].Tests.empty() ? ArrayRef(Info[S].ReadsIf)
                                              : ArrayRef(Info[S].Tests)) {
    if (Frequency == 1 || !If || (Noted.SkipNothing >> S->Id & 1) ||
        any_of(postOrder(If), [&](const Expr *Node) {
          return Node->Cell && Info.isAmong(Node->Cell, A);
        }))
      break;
    double Tests = 1;
    for (unsigned Depth = 0; Depth < S->depth(); ++Depth)
      if (Info.follows(If) & bit(Depth))
        Tests *= !(Info[A].Follows & bit(Depth)) ? E.Values[Depth]
                 : Info[A].step(Depth)
                     ? std::min(E.Values[Depth],
                                double(Machine::LineBytes) / Info[A].Bytes)
                     : 1;
    Share *= 1 - std::pow(1 - Frequency, Tests);
  }
  return Share;
}

/// A table is taken to have a cell for each index that is looked up in it,
/// unless those are too narrow for that.
Patch Estimator::lookedUp(const Statement *S, const Expr *Lookup,
                          const Extent &E) const {
  DepthMask Follows = Info.follows(Lookup) & outside(S->depth());
  double Bytes = Lookup->Ty->getScalarSizeInBits() / 8.0,
         Table = E.count(Follows) * Bytes, Lines = 1, Pages = 1;
  for (const Expr *Index : postOrder(Lookup))
    if (Index->Cell && Info[Index->Cell].Bytes <= 2)
      Table = std::min(Table, PageBytes);
  for (unsigned Depth = 0; Depth < S->depth(); ++Depth)
    if (Follows & bit(Depth)) {
      bool IsAlongRow = Info.looksAlongRow(Lookup, Depth);
      Lines *= 1 + (E.Values[Depth] - 1) *
                       (IsAlongRow ? Bytes / Machine::LineBytes : 1);
      Pages *= 1 + (E.Values[Depth] - 1) * (IsAlongRow ? Bytes / PageBytes : 1);
    }
  // Rows that no data choose follow each other, as in a packed triangle.
  bool IsChosen = any_of(postOrder(Lookup->Operands), [](const Expr *Index) {
    return Index->K == Expr::Lookup ||
           (Index->Cell && !Index->Cell->Target->isVariable());
  });
  return {nullptr,
          0,
          false,
          std::min(Lines, 1 + Table / Machine::LineBytes),
          std::min(Pages, 1 + Table / PageBytes),
          IsChosen || !Info.looksAlongRow(Lookup, S->depth() - 1)
              ? rates::LookupSurprise
              : 0,
          false};
}

Fetches Estimator::footprint(const Group &G, const Extents &All) const {
  SmallVector<Patch, 8> Patches;
  for (const Statement *S : G) {
    const Extent &E = All[S->Id];
    if (E.IsIdle)
      continue;
    chargeBudget(Info[S].Accesses.size() / 2 + Info[S].Nodes.size() / 32);
    for (const Expr *Node : Info[S].Nodes)
      if (Node->K == Expr::Lookup && !Info[S].Repeats.count(Node) &&
          !scatteredBytes(Info, *S, Node, E))
        Patches.push_back(lookedUp(S, Node, E));
    for (const Access *A : Info[S].Accesses) {
      if (A->Target->isVariable() && !is_contained(Expanded, A->Target))
        continue;
      const AccessDigest &D = Info[A];
      SmallVector<double, 4> Pitches = findPitches(Info, *S, A, E);
      double Lines =
          countUnits(D, Pitches, E, Machine::LineBytes) * shareReached(S, A, E);
      Patch Mine{A->Target,
                 D.Follows,
                 !D.step(Log2_32(D.Follows | 1)),
                 Lines,
                 std::min(Lines, countUnits(D, Pitches, E, PageBytes)),
                 Noted.Surprise.lookup(A),
                 A == S->Write};
      // Accesses that go the same way are neighbours.
      auto *Same = find_if(Patches, [&](const Patch &P) {
        return P.Target == Mine.Target && P.Follows == Mine.Follows &&
               P.Jumps == Mine.Jumps;
      });
      if (Same == Patches.end()) {
        Patches.push_back(Mine);
        continue;
      }
      Same->Lines = std::max(Same->Lines, Mine.Lines);
      Same->Pages = std::max(Same->Pages, Mine.Pages);
      Same->Surprise = std::max(Same->Surprise, Mine.Surprise);
      Same->IsWritten |= Mine.IsWritten;
    }
  }

  Fetches Result;
  for (const Patch &P : Patches)
    for (auto [At, L] : enumerate(Levels)) {
      double Units = L.Unit == PageBytes ? P.Pages : P.Lines;
      Result.Units[At] += Units;
      Result.Cycles[At] +=
          Units * (L.StreamCycles * (P.IsWritten ? rates::WrittenStream : 1) +
                   L.JumpCycles * P.Surprise);
    }
  return Result;
}

Fetches Estimator::traffic(const PlanNode &Node, const Extents &All) {
  size_t NumExpanded = Expanded.size();
  append_range(Expanded, Node.Expanded);
  Fetches Whole = footprint(Node.Statements, All), Parts;
  double Trips = 1;
  Extents Inside = All;
  if (Node.K == PlanNode::Loop)
    for (const Statement *S : Node.Statements)
      Trips = std::max(Trips, Inside[S->Id].enter(Node.Scan, *S));
  if (Node.K != PlanNode::Leaf && Whole.Units[0] > Levels[0].Capacity / 8) {
    for (const PlanNode &Child : Node.Children) {
      Fetches Part = Child.BorderWidth ? Fetches() : traffic(Child, Inside);
      for (unsigned At = 0; At < NumLevels; ++At) {
        Parts.Units[At] = std::max(Parts.Units[At], Part.Units[At]);
        Parts.Cycles[At] += Part.Cycles[At] * Child.Share;
      }
    }
    for (auto [At, L] : enumerate(Levels))
      Whole.Cycles[At] +=
          std::max(0.0, Trips * Parts.Cycles[At] - Whole.Cycles[At]) *
          overflow((Node.K == PlanNode::Loop ? Parts : Whole).Units[At],
                   L.Capacity);
  }
  Expanded.truncate(NumExpanded);
  return Whole;
}

double polly::estimateTraffic(const Survey &Info, const PlanNode &Node,
                              const Extents &All, double Frequency,
                              const Habits &Noted) {
  Estimator Memory(Info, Frequency, Noted);
  Fetches Total = Memory.traffic(Node, All);
  // Data that fit in a cache are taken to be there already.
  double Cycles = 0;
  for (auto [At, L] : enumerate(Memory.Levels))
    Cycles += Total.Cycles[At] * overflow(Total.Units[At], L.Capacity);
  return Cycles;
}

double polly::estimateFootprint(const Survey &Info, const Group &G,
                                const Extents &All) {
  return Estimator(Info, 1, Habits()).footprint(G, All).Units[0] *
         Machine::LineBytes;
}
