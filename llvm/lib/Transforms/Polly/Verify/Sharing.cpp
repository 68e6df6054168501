//===- Sharing.cpp - Checks the loops that threads share ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The serial order is known to be right. What remains is that whatever it
/// orders across iterations of the shared loop is ordered between threads too:
/// the dependences, and each write before the copy that packs its value.
///
//===----------------------------------------------------------------------===//

#include "Instances.h"
#include "llvm/Transforms/Polly/Verifier.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

/// Speaks of up to three instances at once. Instance N has copy N of the
/// counters, and copy N + 1 of the times from the shared loop inwards.
class SharingVerifier {
public:
  SharingVerifier(const Dependences &Deps, ArrayRef<const PlanNode *> ToLoop)
      : Deps(Deps), Path(ToLoop), Shared(ToLoop.size() - 1),
        Threads(*ToLoop.back()->Threads) {}

  bool run();

private:
  Var timeAt(unsigned Index) const {
    const Axis &Scan = Path[Index]->Scan;
    return Scan.Size > 1 ? Scan.Time : Var{Var::Temporary, uint16_t(Index)};
  }
  Aff timeOf(unsigned Instance, unsigned Index) const {
    return timeAt(Index).copy(Instance + 1);
  }
  Set reaching(const Statement *S, unsigned Instance, unsigned End) const;
  bool isOrdered(Set Pairs, unsigned First, unsigned Second) const;
  bool checkPack(const Pack &P) const;
  bool checkPacksWithin(const PlanNode &Node);

  const Dependences &Deps;
  /// From the root to the current node.
  SmallVector<const PlanNode *, 16> Path;
  unsigned Shared;
  const Sharing &Threads;
};

} // namespace

/// The instances of \p S that pass the first \p End nodes of the path.
Set SharingVerifier::reaching(const Statement *S, unsigned Instance,
                              unsigned End) const {
  Set Result = S->Domain;
  SmallVector<Var, 8> Own;
  for (unsigned Index = 0; Index < End; ++Index) {
    const PlanNode &Node = *Path[Index];
    Result &= filterOf(Node, S);
    if (Node.K != PlanNode::Loop)
      continue;
    Result &= inBlock(Node.Scan, Aff(Node.Scan[*S].Position), timeAt(Index));
    if (Index >= Shared)
      Own.push_back(timeAt(Index));
  }
  return (Instance ? Result.toCopy(Instance) : Result)
      .toCopy(Instance + 1, [&](Var V) { return is_contained(Own, V); });
}

/// Whether instance \p First of each pair runs on the same thread as \p Second,
/// or is finished when that starts.
bool SharingVerifier::isOrdered(Set Pairs, unsigned First,
                                unsigned Second) const {
  auto IsBehind = [&](unsigned Index, unsigned Late, unsigned Early,
                      unsigned Lag = 0) {
    return isLater(Path[Index]->Scan, timeOf(Late, Index), timeOf(Early, Index),
                   Lag);
  };
  if (!(Pairs & IsBehind(Shared, First, Second)).isEmpty())
    return false;
  Pairs &= IsBehind(Shared, Second, First);
  if (!Threads.NumStageLoops)
    return Pairs.isEmpty();
  for (unsigned Stage = 1; Stage <= Threads.NumStageLoops; ++Stage) {
    unsigned Index = Shared + Stage;
    unsigned Lag = Stage == Threads.NumStageLoops ? Threads.Lag : 0;
    if (!(Pairs & IsBehind(Index, First, Second, Lag)).isEmpty())
      return false;
    Pairs &= equals(timeOf(First, Index), timeOf(Second, Index));
  }
  return true;
}

/// Instance 0 writes a cell, 1 reads its copy, and the tile of 2 makes that.
bool SharingVerifier::checkPack(const Pack &P) const {
  const PlanNode &Tile = *Path.back();
  unsigned Scope = Path.size() - 1;
  for (unsigned Left = P.NumLoopsInside; Left;)
    Left -= Path[--Scope]->K == PlanNode::Loop;
  unsigned End = Shared + Threads.NumStageLoops + 1;
  // Within one stage, all that the reader needs is ready.
  if (Scope >= End)
    return !P.IsShared;
  if (Scope < Shared || (P.IsShared && (Scope != Shared || End != Shared + 1)))
    return false;

  SmallVector<const Expr *, 16> Nodes = postOrder(P.Operand);
  Var Panel = (P.AlongLanes ? Tile.Lanes : Tile.Rows).Time;
  for (const Dependence &D : Deps) {
    if (!D.isFlow() || D.Target != P.User ||
        !Path[Shared]->contains(D.Source) || none_of(Nodes, [&](const Expr *E) {
          return E->Cell == D.TargetAccess;
        }))
      continue;
    Set Hazard =
        D.Pairs & reaching(D.Source, 0, End) & reaching(P.User, 1, Path.size());
    if (Hazard.isEmpty())
      continue;
    if (P.IsShared)
      return false;
    Hazard &= reaching(P.User, 2, Path.size()) &
              (P.progress().toCopy(2) >= P.progress().toCopy(1));
    for (unsigned Index = Shared; Index < Path.size(); ++Index)
      if (Path[Index]->K == PlanNode::Loop &&
          (Index < Scope || timeAt(Index) == Panel))
        Hazard &= equals(timeOf(1, Index), timeOf(2, Index));
    if (!isOrdered(Hazard, 0, 2))
      return false;
  }
  return true;
}

bool SharingVerifier::checkPacksWithin(const PlanNode &Node) {
  return all_of(Node.Children, [&](const PlanNode &Child) {
    Path.push_back(&Child);
    bool Holds = !Child.Threads && all_of(Child.Packs, [&](const Pack &P) {
      return checkPack(P);
    }) && checkPacksWithin(Child);
    Path.pop_back();
    return Holds;
  });
}

bool SharingVerifier::run() {
  const PlanNode &Loop = *Path.back();
  for (unsigned Stage = 0; Stage < Threads.NumStageLoops; ++Stage) {
    Path.push_back(&Path.back()->Children[0]);
    // A test ahead of a stage would come before the wait.
    if (Path.back()->K != PlanNode::Loop || Path.back()->NumTests ||
        Path.back()->Listed)
      return false;
  }
  if (any_of(ArrayRef(Path).take_front(Shared + 1), [&](const PlanNode *Node) {
        return Node->Listed &&
               any_of(drop_begin(Path, Shared), [&](auto *Inner) {
                 return Inner->scansCounter(*Node->Listed);
               });
      }))
    return false;
  // A register or cache belongs to one thread, and is filled before any wait.
  if (any_of(Path, [](const PlanNode *Node) {
        return Node->K == PlanNode::Tile || !Node->Held.empty() ||
               !Node->Caches.empty();
      }))
    return false;

  std::map<unsigned, std::pair<Set, Set>> Ends;
  for (const Statement *S : Loop.Statements)
    Ends[S->Id] = {reaching(S, 0, Path.size()), reaching(S, 1, Path.size())};
  for (const Dependence &D : Deps)
    if (Loop.contains(D.Source) && Loop.contains(D.Target)) {
      Set Pairs =
          D.Pairs & Ends[D.Source->Id].first & Ends[D.Target->Id].second;
      // Each thread has its own errno, so no order reaches across.
      if (!isOrdered(Pairs, 0, 1) || (!D.SourceAccess && !Pairs.isEmpty()))
        return false;
    }
  Path.truncate(Shared + 1);
  return checkPacksWithin(Loop);
}

bool polly::verifySharing(const Dependences &Deps,
                          ArrayRef<const PlanNode *> Path) {
  return SharingVerifier(Deps, Path).run();
}
