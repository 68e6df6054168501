//===- Threads.cpp - Chooses the loops that threads share -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Works on a finished serial plan. Any loop outside the tiles may be shared,
/// freely or as a pipeline, but no two on one path. Outer loops fork less
/// often, and inner ones may have more iterations to give out.
///
//===----------------------------------------------------------------------===//

#include "Estimate.h"
#include "llvm/Transforms/Polly/Plan/Cost.h"
#include "llvm/Transforms/Polly/Plan/Planner.h"
#include "llvm/Transforms/Polly/Verifier.h"

using namespace llvm;
using namespace llvm::polly;

// In cycles: a fork and join, a wait between stages, the least share that is
// worth a thread, and the least nest that is worth waking the runtime.
static constexpr double ForkCycles = 8000, StageCycles = 400,
                        LeastShare = 50000, LeastNest = 400000;
static constexpr unsigned UsualThreads = 8, MaxLag = 2, ApartBytes = 1024;

namespace {

class ThreadPlanner {
public:
  ThreadPlanner(const Survey &Info, const Sizes &Trips)
      : Info(Info), Trips(Trips),
        Team(Info.Opts.NumThreads ? std::min(Info.Opts.NumThreads, UsualThreads)
                                  : UsualThreads) {}

  /// Returns the cycles saved. \p PerInstance is the mean cost of an instance.
  double share(PlanNode &Node, Extents All, double PerInstance);

private:
  struct Option {
    Sharing How;
    double Saved;
  };
  SmallVector<Option, 4> listOptions(const PlanNode &Loop, Extent Left,
                                     double Cycles) const;
  bool tryToShare(PlanNode &Loop, const Sharing &How);

  const Survey &Info;
  const Sizes &Trips;
  double Team;
  SmallVector<const PlanNode *, 16> Path;
};

} // namespace

static double countInstances(const Extent &Left) {
  double Result = 1;
  for (double Values : Left.Values)
    Result *= Values;
  return Result;
}

/// Whether a pack within \p Node serves loops beyond the \p NumLoops around it.
static bool packsForMore(const PlanNode &Node, unsigned NumLoops) {
  return any_of(Node.Packs,
                [&](auto &P) { return P.NumLoopsInside > NumLoops; }) ||
         any_of(Node.Children, [&](const PlanNode &Child) {
           return packsForMore(Child, NumLoops + (Node.K == PlanNode::Loop));
         });
}

/// The ways to share \p Loop that would gain if legal, the best first. One run
/// of it takes \p Cycles.
SmallVector<ThreadPlanner::Option, 4>
ThreadPlanner::listOptions(const PlanNode &Loop, Extent Left,
                           double Cycles) const {
  const Statement &Lead = *Info.busiest(Loop.Statements)[0];
  bool IsForced = Info.Opts.ProcessUnprofitable;
  double Runs = Left.Runs, PerInstance = Cycles / countInstances(Left);
  double Iterations = Left.enter(Loop.Scan, Lead);
  SmallVector<Option, 4> Options;
  auto Offer = [&](Sharing How, double Busy, double Overhead, double Share) {
    // No copy outlives a fork.
    Overhead += packsForMore(Loop, 0) ? 0.2 * Cycles : 0;
    How.WorkPerThread = IsForced ? 0 : std::ceil(LeastShare / PerInstance);
    // The last round is half empty on average.
    double Time = Cycles * std::min(1.0, 1 / Busy + 0.5 / Iterations);
    if (IsForced)
      Options.push_back({How, Runs * Cycles / (1 + Options.size())});
    else if (Share >= 2 * LeastShare && Time + Overhead < 0.75 * Cycles)
      Options.push_back({How, Runs * (Cycles - Time - Overhead)});
  };

  // Fixed shares keep each thread's data in its own cache from run to run.
  std::optional<unsigned> Depth = Loop.Scan[Lead].Depth;
  Sharing Free;
  Free.IsEven = Runs > 1 && Depth && Loop.Scan.Size <= 8 &&
                none_of(Lead.Loops, [&](const NestLoop *L) {
                  return Info[L].Coupled & bit(*Depth);
                });
  // Where neighbouring iterations write the same lines, only long stretches
  // keep the threads apart.
  double Stretches = Iterations;
  if (int64_t Step =
          Depth ? std::abs(Info[Lead.Write].step(*Depth).value_or(0)) : 0;
      Step && Lead.Write->Target->K != Array::Scalar &&
      Step * Loop.Scan.Size < ApartBytes) {
    Free.IsEven = true;
    Stretches *= double(Step * Loop.Scan.Size) / ApartBytes;
  }
  Offer(Free, std::clamp(Stretches, 1.0, Team), ForkCycles, Cycles);

  double Stages = 1;
  const PlanNode *Inner = &Loop.Children[0];
  for (unsigned NumLoops = 1; NumLoops <= 2 && Inner->K == PlanNode::Loop &&
                              !Info.isUnrolled(Inner->Children[0]);
       ++NumLoops, Inner = &Inner->Children[0]) {
    Stages *= Left.enter(Inner->Scan, Lead);
    double Busy = std::min({Team, Iterations, std::max(1.0, Stages / 2)});
    Offer({false, NumLoops}, Busy,
          ForkCycles + Cycles / Iterations * Busy / Stages +
              StageCycles * Stages * Iterations / Busy + 0.03 * Cycles,
          Cycles / Iterations);
  }
  sort(Options, [](const Option &A, const Option &B) {
    return std::tie(B.Saved, A.How.NumStageLoops) <
           std::tie(A.Saved, B.How.NumStageLoops);
  });
  return Options;
}

/// Confines the packs within \p Node to the shared loop, which lies \p NumLoops
/// loops out, and lets threads share those that all of them would copy.
static void confinePacks(const Survey &Info, const PlanNode &Loop,
                         PlanNode &Node, unsigned NumLoops) {
  for (Pack &P : Node.Packs) {
    P.NumLoopsInside = std::min(P.NumLoopsInside, NumLoops);
    std::optional<unsigned> Depth = Loop.Scan[*P.User].Depth;
    P.IsShared =
        P.NumLoopsInside == NumLoops && !Loop.Threads->NumStageLoops && Depth &&
        !(Info.follows(P.Operand) & bit(*Depth)) &&
        none_of(postOrder(P.Operand), [&](const Expr *E) {
          return E->Cell && Info.writes(Loop.Statements, E->Cell->Target);
        });
  }
  for (PlanNode &Child : Node.Children)
    confinePacks(Info, Loop, Child, NumLoops + (Node.K == PlanNode::Loop));
}

/// Copies the packs and sharings of a tree to one of the same form.
static void restore(PlanNode &Node, const PlanNode &From) {
  Node.Packs = From.Packs;
  Node.Threads = From.Threads;
  for (auto [Child, Earlier] : zip(Node.Children, From.Children))
    restore(Child, Earlier);
}

bool ThreadPlanner::tryToShare(PlanNode &Loop, const Sharing &How) {
  Loop.Threads = How;
  confinePacks(Info, Loop, Loop, 0);
  for (unsigned Lag = 0; Lag <= (How.NumStageLoops ? MaxLag : 0); ++Lag) {
    Loop.Threads->Lag = Lag;
    if (verifySharing(Info.Deps, Path))
      return true;
  }
  return false;
}

double ThreadPlanner::share(PlanNode &Node, Extents All, double PerInstance) {
  if (Node.K == PlanNode::Choice) {
    // Only the side for dense data is worth the code for threads.
    const Survey &Dense = Info.whereAllPass();
    return ThreadPlanner(Dense, Trips)
        .share(Node.Children[0], All, PerInstance);
  }
  if (Node.K == PlanNode::Tile || Node.BorderWidth || !Node.Held.empty() ||
      !Node.Caches.empty() || IslContext::hasFailed())
    return 0;
  const Statement &Lead = *Info.busiest(Node.Statements)[0];
  All[Lead.Id].Runs *= Node.Share;
  Extent Left = All[Lead.Id];
  double Instances = 0;
  for (const Statement *S : Node.Statements)
    Instances += countInstances(All[S->Id]);
  if (all_of(Path, [](auto *Outer) { return Outer->K == PlanNode::Sequence; }))
    PerInstance =
        estimateCycles(Info, Node, Author::Polly, 0, {Trips}) / Instances;
  double Cycles = Instances * PerInstance;
  Path.push_back(&Node);

  const PlanNode Serial = Node;
  double Saved = 0;
  if (Node.K == PlanNode::Loop)
    for (const Statement *S : Node.Statements)
      All[S->Id].enter(Node.Scan, *S);
  for (PlanNode &Child : Node.Children)
    Saved += share(Child, All, PerInstance);

  // Data that move between the caches in each iteration cost more than threads
  // save on a part of it.
  if (Node.K == PlanNode::Loop && !Info.Opts.ProcessUnprofitable &&
      Saved < 0.7 * (1 - 1 / Team) * Left.Runs * Cycles) {
    restore(Node, Serial);
    Saved = 0;
  }

  const PlanNode SharedWithin = Node;
  if (Node.K == PlanNode::Loop)
    for (const Option &O : listOptions(Node, Left, Cycles)) {
      // Real sizes are often smaller, and then forks weigh more.
      if (O.Saved < (O.How.NumStageLoops ? 1.1 : 0.9) * Saved)
        continue;
      restore(Node, Serial);
      if (tryToShare(Node, O.How)) {
        Saved = O.Saved;
        break;
      }
      restore(Node, SharedWithin);
    }
  Path.pop_back();
  return Saved;
}

static void summarize(const Survey &Info, PlanNode &Node) {
  if (Node.Threads) {
    const Statement &Lead = *Info.busiest(Node.Statements)[0];
    std::optional<unsigned> Depth = Node.Scan[Lead].Depth;
    Node.Summary += Node.Summary.empty() ? "" : ", ";
    Node.Summary += Node.Threads->NumStageLoops ? "pipelined " : "shared ";
    Node.Summary += Depth ? describe(*Lead.Loops[*Depth]) : "a loop";
    Node.Summary += " among threads";
  }
  for (PlanNode &Child : Node.Children)
    summarize(Info, Child);
}

bool polly::shareLoops(const Survey &Info, Plan &Verified) {
  Sizes Trips = assumeSizes(Info, Verified.Length);
  Extents All = extentsWithin(Info, 0, Trips);
  const Statement &Lead = *Info.busiest(Verified.Root.Statements)[0];
  // A single long loop is likely to be longer than the side of a matrix.
  if (countInstances(All[Lead.Id]) < Verified.Length * Verified.Length / 8) {
    Trips = assumeSizes(Info, Verified.Length * Verified.Length);
    All = extentsWithin(Info, 0, Trips);
  }
  double Cost = estimateCycles(Info, Verified.Root, Author::Polly, 0, {Trips});
  const PlanNode Serial = Verified.Root;
  double Saved = ThreadPlanner(Info, Trips).share(Verified.Root, All, 0);
  // Data that threads have touched must come back for the serial part.
  if (Saved <= (Info.Opts.ProcessUnprofitable ? 0 : 0.25 * Cost)) {
    restore(Verified.Root, Serial);
    return false;
  }
  summarize(Info, Verified.Root);

  // The guard counts the instances in the box around a triangle.
  double Instances = countInstances(All[Lead.Id]);
  for (const NestLoop *L : Lead.Loops)
    Instances *= Info[L].Coupled ? 2 : 1;
  Thresholds &AtLeast = Verified.AtLeast;
  AtLeast.ThreadWork = 1;
  if (!Info.Opts.ProcessUnprofitable) {
    AtLeast.ThreadWork += LeastNest * Instances / Cost;
    AtLeast.Work = AtLeast.NeedsThreads ? AtLeast.ThreadWork : AtLeast.Work;
  }
  return true;
}
