//===- Survey.h - Digests of a nest for the search --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The search looks at hundreds of plans, so it works from these digests and
/// leaves isl alone.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_PLAN_SURVEY_H
#define LLVM_TRANSFORMS_POLLY_PLAN_SURVEY_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Type.h"
#include "llvm/Transforms/Polly/Plan/Machine.h"
#include "llvm/Transforms/Polly/Plan/Plan.h"
#include "llvm/Transforms/Polly/Preview.h"
#include <memory>

namespace llvm::polly {

/// A set of counters, as one bit for each depth.
using DepthMask = unsigned;
inline DepthMask bit(unsigned Depth) { return 1u << Depth; }
/// The depths outside \p Depth.
inline DepthMask outside(unsigned Depth) { return bit(Depth) - 1; }

struct AccessDigest {
  /// For each subscript, its form away from the borders.
  SmallVector<Linear, 3> Subscripts;
  DepthMask Follows = 0;
  /// The counters in which it is clamped or divided.
  DepthMask Clamped = 0, Divided = 0;
  /// The size of the access, and the stride of its last subscript.
  int64_t Bytes, Unit;
  /// Its elements lie a run-time stride apart. The digest takes that to be one,
  /// as it is as a rule, but the new code cannot count on it.
  bool HasStride = false;
  /// The counters that take it to another row, or that it divides.
  DepthMask Jumps = 0;
  /// Those of them whose rows lie a run-time distance apart, and so each need a
  /// pointer.
  DepthMask NeedPointers = 0;
  /// In bytes, along each of the other counters.
  std::array<int64_t, MaxDepth> Steps = {};

  /// What the traffic needs to know of a subscript.
  struct Side {
    struct Term {
      unsigned Depth;
      double Factor;
      /// On a diagonal, the counter that picks the row is fixed within it.
      bool PicksRow;
    };
    SmallVector<Term, 2> Terms;
    /// How far the neighbours in the statement reach beyond it.
    double Halo;
    /// In bytes, if that is a constant.
    std::optional<double> Pitch;
  };
  SmallVector<Side, 3> Sides;
  /// The counters for whose next value another access reads the same cell.
  DepthMask ReadByNext = 0;

  /// The step in bytes along a counter, if only the last subscript has it.
  std::optional<int64_t> step(unsigned Depth) const {
    if (!(Follows & bit(Depth)))
      return 0;
    return Jumps & bit(Depth) ? std::nullopt : std::optional(Steps[Depth]);
  }
  bool isContiguous(unsigned Depth) const {
    return !HasStride && step(Depth) == Bytes;
  }
  /// If so, the two meet only for some values of the parameters.
  bool differsByParameter(const AccessDigest &O) const;
  bool isSameCell(const AccessDigest &O) const {
    return Subscripts == O.Subscripts &&
           !(Clamped | Divided | O.Clamped | O.Divided);
  }
};

struct StatementDigest {
  SmallVector<const Expr *, 16> Nodes;
  SmallVector<Access *, 8> Accesses;
  /// The constraints under which no access is clamped or skipped.
  SmallVector<Linear, 4> Interior;
  /// The constraints that its domain has beyond those of its loops.
  SmallVector<Linear, 4> Conditions;
  /// The counters in those, and the ones that the others determine.
  DepthMask Conditional = 0, Pinned = 0;
  /// The counters of a condition that makes holes in its domain, as j != i.
  DepthMask Holed = 0;
  /// The size of the widest value that it computes.
  unsigned WidestBits = 8;
  /// It sums into memory that, for all LLVM can tell, the loop also reads. So
  /// LLVM will not vectorize the sum, though it may reorder it.
  bool SumsInMemory = false;
  /// How often the program computes each node, if its branches go either way as
  /// often. Vectors, and the new code, compute all.
  SmallDenseMap<const Expr *, double, 16> Shares;
  /// The nodes that an earlier statement of the same loops computes too.
  SmallDenseMap<const Expr *, const Statement *, 8> Repeats;
  /// One that writes the cells between those of this one, as the other part of
  /// a complex number. Together they fill whole vectors.
  const Statement *Partner = nullptr;
  SmallVector<const Expr *, 2> Tests;
  /// The number of branches, its own included, of which one writes its cell.
  unsigned Alternatives = 1;
  /// The condition on data under which it reads, where that is not its test.
  const Expr *ReadsIf = nullptr;
};

struct LoopDigest {
  /// The most iterations, if a constant bounds them.
  std::optional<int64_t> MaxTrips;
  /// How many a profile has counted, in the mean.
  std::optional<double> CountedTrips;
  /// Whether no parameter affects their number.
  bool IsConstant = false;
  /// The outer counters on which the number of iterations grows or shrinks.
  DepthMask Coupled = 0;
  /// The outer counters with which both of its bounds move.
  DepthMask Shifted = 0;
  /// It slides a filter over an array, so it is likely to be short.
  bool IsWindow = false;
  /// What each iteration of the program's loop spends on things that the model
  /// is free of.
  unsigned HiddenCycles = 0;
  /// What LLVM makes of it as it stands. Until that has been looked at, only a
  /// loop that seems to stay scalar has one.
  std::optional<Preview::Fate> Fate;
};

/// All that a transformation may consult.
class Survey {
public:
  Survey(const Nest &N, const Dependences &Deps, const Machine &Target,
         const Options &Opts);

  /// The first test of the first busiest statement, if it has one.
  const Expr *chiefTest() const;
  /// The same survey for the calls in which that always passes.
  const Survey &whereAllPass() const;
  /// Whether each innermost loop is long, and sums reals in an order that must
  /// be kept. LLVM can do nothing about such a nest.
  bool hasOnlyChains() const;
  /// Replaces guesses about the original loops by what LLVM does with them.
  void learn(const Preview &Foreseen);

  const Nest &N;
  const Dependences &Deps;
  const Machine &Target;
  const Options &Opts;
  bool AllPass = false;
  /// How often the chief condition on data holds, if all have branch weights.
  std::optional<double> CountedFrequency;
  /// Whether each cell of a recurrence chooses among its neighbours by a
  /// branch, as in an alignment. No side of that is the usual one.
  bool BranchesEvenly = false;

  const AccessDigest &operator[](const Access *A) const {
    return Accesses.at(A);
  }
  const StatementDigest &operator[](const Statement *S) const {
    return Statements[S->Id];
  }
  const LoopDigest &operator[](const NestLoop *L) const { return Loops[L->Id]; }
  /// The counters on which the value of \p E depends directly.
  DepthMask follows(const Expr *E) const { return Follows.at(E); }

  /// Whether a lookup goes from one element to the next with the counter at \p
  /// Depth.
  bool looksAlongRow(const Expr *Lookup, unsigned Depth) const;

  /// Calls \p Visit for each dependence within \p G whose instances can agree
  /// in all the counters of \p Fixed.
  void forEachDependence(const Group &G, DepthMask Fixed,
                         function_ref<void(const Dependence &)> Visit) const;
  /// Whether the loop at \p Depth carries such a dependence.
  bool carries(const Group &G, DepthMask Fixed, unsigned Depth) const;
  /// Whether data decide how much of \p G runs.
  bool dependsOnData(const Group &G) const;
  /// Whether a test of \p S follows a counter other than \p Fixed.
  bool isTestedWithin(const Statement *S, DepthMask Fixed) const;
  bool writes(const Group &G, const Array *A) const;
  bool touches(const Group &G, const Array *A) const;
  /// The statements of \p G that run most often, by all appearances.
  Group busiest(const Group &G) const;
  /// Whether LLVM will unroll \p L completely.
  bool isTiny(const NestLoop *L) const {
    return Loops[L->Id].MaxTrips.value_or(INT64_MAX) <= 9;
  }
  /// Whether the loop of \p S at \p Depth bounds another, or is bound by one.
  bool isSideOfTriangle(const Statement &S, unsigned Depth) const;
  /// Whether \p Node will be straight code, having only such loops.
  bool isUnrolled(const PlanNode &Node) const;
  /// Whether \p A is one of the cells \p Held.
  bool isAmong(const Access *A, ArrayRef<const Access *> Held) const;

private:
  void digest(const Statement &S);
  void digest(const NestLoop &L);
  void relate(const Statement &Earlier, const Statement &S);

  DenseMap<const Access *, AccessDigest> Accesses;
  DenseMap<const Expr *, DepthMask> Follows;
  std::vector<StatementDigest> Statements;
  std::vector<LoopDigest> Loops;
  mutable std::shared_ptr<Survey> Dense;
};

uint64_t maskOf(const Group &G);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_PLAN_SURVEY_H
