//===- Verifier.cpp - The check of a finished plan ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Walks down the tree with the dependences that are not yet settled. Their two
/// instances agree in all the loops around, and so share the time variables.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Verifier.h"
#include "Instances.h"
#include "Windows.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

struct OpenDependence {
  const Dependence *D;
  Set Pairs;
};

struct State {
  /// By the Id of the statement.
  std::vector<Set> Instances;
  std::vector<OpenDependence> Open;
  const PlanNode *Tile = nullptr;
  SmallVector<const Array *, 4> Placed;
  /// The number of tests that have been made, and the counter whose list no
  /// loop has taken yet.
  unsigned Settled = 0;
  std::optional<unsigned> Listed;
  /// The test that a choice has found to pass.
  const Expr *Assumed = nullptr;
  SmallVector<const Access *, 4> Held;
  SmallVector<const Cache *, 2> Caches;

  /// Those of \p S that are still to be made.
  SmallVector<const Expr *, 2> tests(const Statement *S) const {
    SmallVector<const Expr *, 2> Left = testsLeft(*S, Assumed);
    Left.erase(Left.begin(),
               Left.begin() + std::min<size_t>(Settled, Left.size()));
    return Left;
  }
  const Cache *cacheOf(const Access *A) const {
    const auto *It =
        find_if(Caches, [&](const Cache *C) { return C->find(A); });
    return It == Caches.end() ? nullptr : *It;
  }
};

class Verifier {
public:
  explicit Verifier(const Nest &N) : N(N) {}

  void visit(const PlanNode &Node, State Here);

  Verdict Result;

private:
  void require(bool Holds, const Statement *S) {
    if (!Holds && !Result.Culprit)
      Result.Culprit = S;
  }
  bool mustStayTogether(const Dependence &D, const State &Here) const;
  void visitSequence(const PlanNode &Node, const State &Here);
  void visitLoop(const PlanNode &Node, State Here);
  void visitChoice(const PlanNode &Node, State Here);
  void checkLeaf(const Statement *S, const State &Here);
  void checkCaches(const PlanNode &Node, State &Here);
  void checkTest(const PlanNode &Node, std::optional<unsigned> Listed,
                 const State &Here);
  void checkHold(const PlanNode &Node, const Access &Cell, const State &Here);
  void checkPack(const PlanNode &Tile, const Pack &P, const State &Here);

  const Nest &N;
  /// The loops around the current node, with the state on entering each.
  SmallVector<std::pair<const PlanNode *, const State *>, 8> Loops;
};

} // namespace

static Aff sourceAt(const Axis &A, const Dependence &D) {
  return Aff(A[*D.Source].Position);
}
static Aff targetAt(const Axis &A, const Dependence &D) {
  return Aff(A[*D.Target].Position).toCopy(1);
}

static bool reads(const Expr *Root, const Access *A) {
  return any_of(postOrder(Root), [&](const Expr *E) { return E->Cell == A; });
}

/// Whether no block of \p Inner reaches out of one of \p Outer.
static bool liesWithin(const Axis &Inner, const Axis &Outer,
                       const Statement &S) {
  if (Inner.Size == 1 || !(Inner[S].Position == Outer[S].Position))
    return false;
  return Inner.SizePerScale || Outer.SizePerScale
             ? Inner.Time == Outer.Time && Inner.width() == Outer.width()
             : Outer.Size % Inner.Size == 0;
}

/// A cell of a scalar must not leave one run of the node that provides it.
bool Verifier::mustStayTogether(const Dependence &D, const State &Here) const {
  return D.SourceAccess && D.SourceAccess->Target->K == Array::Scalar &&
         !is_contained(Here.Placed, D.SourceAccess->Target);
}

void Verifier::visitSequence(const PlanNode &Node, const State &Here) {
  for (const Statement *S : Node.Statements) {
    Set Left = Here.Instances[S->Id];
    for (const PlanNode &Child : Node.Children) {
      if (!Child.contains(S))
        continue;
      Set Taken = Here.Instances[S->Id] & filterOf(Child, S);
      require(Taken.isSubsetOf(Left), S);
      Left = Left - Taken;
    }
    require(Left.isEmpty(), S);
  }
  for (const auto &[D, Pairs] : Here.Open)
    for (const PlanNode &From : Node.Children)
      for (const PlanNode &To : Node.Children) {
        bool IsAllowed = &From == &To || ((&From < &To || D->IsReorderable) &&
                                          !mustStayTogether(*D, Here));
        if (!IsAllowed && From.contains(D->Source) && To.contains(D->Target))
          require((Pairs & filterOf(From, D->Source) &
                   filterOf(To, D->Target).toCopy(1))
                      .isEmpty(),
                  D->Target);
      }
  for (const PlanNode &Child : Node.Children)
    visit(Child, Here);
}

void Verifier::visitLoop(const PlanNode &Node, State Here) {
  const Axis &Scan = Node.Scan;
  const State Entry = Here;
  bool IsParallel = Scan.Size == 1;
  for (auto &[D, Pairs] : Here.Open) {
    Aff From = sourceAt(Scan, *D), To = targetAt(Scan, *D);
    Set Backward, Forward;
    if (Scan.Size == 1) {
      Backward = Pairs & (To < From);
      Forward = Pairs & (To > From);
      Pairs &= equals(From, To);
    } else {
      Aff Origin(Scan.origin());
      Backward = Pairs & (To < Origin) & (From >= Origin);
      Forward = Pairs & (From < Origin) & (To >= Origin);
      Pairs &= inBlock(Scan, From, Scan.Time) & inBlock(Scan, To, Scan.Time);
    }
    bool MustStay = mustStayTogether(*D, Here);
    if (!D->IsReorderable || MustStay)
      require(Backward.isEmpty(), D->Target);
    if (MustStay)
      require(Forward.isEmpty(), D->Target);
    IsParallel = IsParallel && Forward.isEmpty() &&
                 (!D->IsReorderable || Backward.isEmpty());
  }
  if (IsParallel)
    Result.ParallelLoops.insert(&Node);

  Var Time =
      Scan.Size > 1 ? Scan.Time : Var{Var::Temporary, uint16_t(Loops.size())};
  for (const auto &Outer : Loops)
    require(Outer.first->Scan.Size == 1 || Outer.first->Scan.Time != Time,
            Node.Statements[0]);
  for (const Statement *S : Node.Statements)
    Here.Instances[S->Id] &= inBlock(Scan, Aff(Scan[*S].Position), Time);
  if (Here.Listed && Node.scansCounter(*Here.Listed))
    Here.Listed.reset();
  // Part of a list might be empty.
  else if (Here.Listed)
    for (const Statement *S : Node.Statements)
      require(!Scan[*S].Position[Var::counter(*Here.Listed)], S);
  Loops.emplace_back(&Node, &Entry);
  visit(Node.Children[0], std::move(Here));
  Loops.pop_back();
}

/// The tests are all made first, so nothing may change what they read.
void Verifier::visitChoice(const PlanNode &Node, State Here) {
  for (const Statement *S : Node.Statements)
    require(!Here.Settled && !Here.Assumed && !Here.Tile &&
                all_of(Node.Children,
                       [&](const PlanNode &Side) {
                         return Side.contains(S) && Side.Filters.empty();
                       }),
            S);
  require(Node.IsHint
              ? Here.Caches.empty() && mayTestFirstValues(N, Node.Assumed)
              : none_of(postOrder(Node.Assumed),
                        [&](const Expr *E) {
                          return E->SetsErrno ||
                                 (E->Cell &&
                                  E->Cell->Target->K == Array::Scalar &&
                                  !is_contained(Here.Placed, E->Cell->Target));
                        }),
          Node.Statements[0]);
  for (const OpenDependence &Open : Here.Open)
    if (const Dependence &D = *Open.D;
        !Node.IsHint && D.isFlow() &&
        D.Target->tests() != testsLeft(*D.Target, Node.Assumed))
      require(!reads(D.Target->tests()[0], D.TargetAccess), D.Target);
  visit(Node.Children[1], Here);
  if (Loops.empty())
    Result.BlamesDenseSide = !Result.Culprit;
  if (!Node.IsHint)
    Here.Assumed = Node.Assumed;
  visit(Node.Children[0], std::move(Here));
}

/// What is left are instances of one statement in one tile.
void Verifier::checkLeaf(const Statement *S, const State &Here) {
  for (const Access *A : S->accesses())
    if (const Cache *C = Here.cacheOf(A))
      require(Here.Tile && liesWithin(Here.Tile->Lanes, C->Lanes, *S), S);
  for (const auto &[D, Pairs] : Here.Open) {
    Set Ordered = Set::empty();
    if (Here.Tile && Here.Tile->Rows.Size > 1) {
      Aff From = sourceAt(Here.Tile->Rows, *D),
          To = targetAt(Here.Tile->Rows, *D);
      Ordered = D->IsReorderable ? ~equals(From, To) : From < To;
    }
    require(Pairs.isSubsetOf(Ordered), D->Target);
  }
}

/// The next test must come out the same for all instances, or else for all that
/// agree in the \p Listed counter.
void Verifier::checkTest(const PlanNode &Node, std::optional<unsigned> Listed,
                         const State &Here) {
  const Statement *First = Node.Statements[0];
  for (const Statement *S : Node.Statements)
    require(!Here.tests(S).empty() && !Here.tests(First).empty() &&
                Here.tests(S)[0]->isObviouslySame(*Here.tests(First)[0]),
            S);
  if (Result.Culprit)
    return;

  SmallVector<const Expr *, 16> Nodes = postOrder(Here.tests(First)[0]);
  auto Follows = [&](Var Counter) {
    return any_of(Nodes, [&](const Expr *E) {
      return E->Cell ? any_of(E->Cell->Subscripts,
                              [&](const Aff &F) { return F.involves(Counter); })
             : E->K == Expr::Index
                 ? E->Function.involves(Counter)
                 : E->K == Expr::Member && E->Condition.involves([&](Var V) {
                     return V == Counter;
                   });
    });
  };
  require(none_of(Nodes,
                  [&](const Expr *E) {
                    // A scalar must have its storage by now, and not by lane.
                    return E->SetsErrno || Here.cacheOf(E->Cell) ||
                           (E->Cell && E->Cell->Target->K == Array::Scalar &&
                            (Here.Tile ||
                             !is_contained(Here.Placed, E->Cell->Target)));
                  }),
          First);
  Set All = Set::empty();
  for (const Statement *S : Node.Statements)
    All |= Here.Instances[S->Id];
  for (unsigned Depth = 0; Depth < First->depth(); ++Depth)
    if (Var Counter = Var::counter(Depth); Depth != Listed && Follows(Counter))
      require(
          (All & All.toCopy(1) & (Counter < Aff(Counter.copy(1)))).isEmpty(),
          First);
  for (const OpenDependence &Open : Here.Open)
    if (const Dependence &D = *Open.D; D.isFlow())
      require(!reads(Here.tests(D.Target)[0], D.TargetAccess), D.Target);
  if (!Listed)
    return;

  // Then one value that passes shows that every cell which is held exists.
  auto IsListed = [&](Var V) { return V == Var::counter(*Listed); };
  Set Values =
      All.projectOut([&](Var V) { return isCounter(V) && !IsListed(V); });
  for (const Statement *S : Node.Statements) {
    const Set &Own = Here.Instances[S->Id];
    require(!Here.Listed && Here.tests(S).size() == 1 &&
                (Values & Own.projectOut(IsListed)).isSubsetOf(Own),
            S);
  }
}

/// While a cell is in a register, all must use that register or none.
void Verifier::checkHold(const PlanNode &Node, const Access &Cell,
                         const State &Here) {
  auto IsHeld = [&](const Access *A) {
    return A && A->isObviouslySameCell(Cell);
  };
  for (const Statement *S : Node.Statements)
    for (const Access *A : S->accesses())
      require(!IsHeld(A) || Here.cacheOf(A) == Here.cacheOf(&Cell), S);
  // It is loaded through the row of this access, on behalf of all.
  require(!Cell.hasConditionalRow(), Node.Statements[0]);
  // The register is loaded and stored whatever the data say.
  if (Cell.Target->K != Array::Scalar && !Here.cacheOf(&Cell))
    for (const Statement *S : Node.Statements) {
      require(Here.tests(S).empty() || none_of(S->accesses(), IsHeld), S);
      for (const Expr *E : S->nodes())
        require(!IsHeld(E->Cell) || !E->OnlyIf || E->OnlyIf->K == Expr::Member,
                S);
    }
  for (const auto &[D, Pairs] : Here.Open) {
    if (!D->SourceAccess || D->SourceAccess->Target != Cell.Target)
      continue;
    bool FromHeld = IsHeld(D->SourceAccess), ToHeld = IsHeld(D->TargetAccess);
    require(FromHeld == ToHeld, D->Target);
    if (FromHeld && Here.Tile)
      for (const Axis *A : {&Here.Tile->Rows, &Here.Tile->Lanes})
        require(A->Size == 1 || Pairs.isSubsetOf(
                                    equals(sourceAt(*A, *D), targetAt(*A, *D))),
                D->Target);
  }
}

/// No write to a packed cell may come between its copy and a read of the copy.
void Verifier::checkPack(const PlanNode &Tile, const Pack &P,
                         const State &Here) {
  require(P.NumLoopsInside <= Loops.size() && !P.Depths.empty(), P.User);
  // The copy comes early, and is made for each instance whatever the data say.
  require(none_of(postOrder(P.Operand),
                  [&](const Expr *E) {
                    return (E->OnlyIf && E->OnlyIf->K != Expr::Member &&
                            E->Opcode != Instruction::Call) ||
                           E->SetsErrno || Here.cacheOf(E->Cell);
                  }),
          P.User);
  if (Result.Culprit)
    return;
  auto Inside = ArrayRef(Loops).take_back(P.NumLoopsInside);
  const State &Scope = Inside.empty() ? Here : *Inside[0].second;
  require(Scope.tests(P.User).empty() && !Scope.Listed, P.User);
  Var Panel = (P.AlongLanes ? Tile.Lanes : Tile.Rows).Time;

  for (const OpenDependence &Open : Scope.Open) {
    const Dependence *D = Open.D;
    if (!D->isFlow() || D->Target != P.User ||
        !reads(P.Operand, D->TargetAccess))
      continue;
    // The write has the counters of copy 0 and the times of copy 3. The read
    // has those of copy 1. Copy 2 is an instance whose tile copies the cell.
    auto IsInner = [&](Var V) {
      return V.K == Var::Time && V != Panel && any_of(Inside, [&](auto &Loop) {
               return Loop.first->Scan.Size > 1 && Loop.first->Scan.Time == V;
             });
    };

    const Set &Reads = Here.Instances[P.User->Id];
    Set Hazard = Open.Pairs & Reads.toCopy(1) &
                 Reads.toCopy(2).toCopy(2, IsInner) &
                 (P.progress().toCopy(2) >= P.progress().toCopy(1));
    for (const auto &[Loop, Entry] : Inside) {
      const Axis &Scan = Loop->Scan;
      require(Scan.Size > 1 && Loop->contains(D->Source), P.User);
      if (Result.Culprit)
        return;
      Aff Written = Scan.Time.copy(3);
      Aff Copied = Scan.Time == Panel ? Panel : Scan.Time.copy(2);
      Hazard &= inBlock(Scan, sourceAt(Scan, *D), Written);
      require((Hazard & isLater(Scan, Written, Copied)).isEmpty(), P.User);
      Hazard &= equals(Written, Copied);
    }
    require(Hazard.isEmpty(), P.User);
  }
}

/// A read that does not use the cache which takes the writes sees old values.
/// It must want those, and then no write need wait for it.
void Verifier::checkCaches(const PlanNode &Node, State &Here) {
  require(!Here.Tile && Here.Held.empty() && !Here.Listed, Node.Statements[0]);
  for (const Cache *Outer : Here.Caches)
    for (const Cache &C : Node.Caches)
      require(&Outer->array() != &C.array(), C.Uses[0].By);
  append_range(Here.Caches, make_pointer_range(Node.Caches));
  for (const Cache &C : Node.Caches)
    require(isSoundCache(N, C, Here.Instances, Here.Assumed) &&
                all_of(C.Uses,
                       [&](const Cache::Use &U) {
                         return Node.contains(U.By) &&
                                Here.cacheOf(U.Cell) == &C;
                       }),
            C.Uses[0].By);

  erase_if(Here.Open, [&](const OpenDependence &Open) {
    const Dependence &D = *Open.D;
    const Cache *From = Here.cacheOf(D.SourceAccess),
                *To = Here.cacheOf(D.TargetAccess);
    if (From != To) {
      require(D.SourceAccess != D.Source->Write, D.Target);
      return true;
    }
    // Each lane has a copy of its own.
    if (From)
      require(Open.Pairs.isSubsetOf(
                  equals(sourceAt(From->Lanes, D), targetAt(From->Lanes, D))),
              D.Target);
    return false;
  });
}

void Verifier::visit(const PlanNode &Node, State Here) {
  if (Result.Culprit)
    return;
  for (const auto &[Id, Filter] : Node.Filters) {
    Here.Instances[Id] &= Filter;
    require(!Here.Listed || !Filter.involves([&](Var V) {
      return V == Var::counter(*Here.Listed);
    }),
            Node.Statements[0]);
  }
  erase_if(Here.Open, [&](OpenDependence &Open) {
    const Dependence &D = *Open.D;
    if (!Node.contains(D.Source) || !Node.contains(D.Target))
      return true;
    if (!Node.Filters.empty())
      Open.Pairs &=
          filterOf(Node, D.Source) & filterOf(Node, D.Target).toCopy(1);
    return Open.Pairs.isEmpty();
  });
  for (unsigned Test = 0; Test < Node.NumTests; ++Test, ++Here.Settled)
    checkTest(Node, std::nullopt, Here);
  if (Node.Listed) {
    checkTest(Node, Node.Listed, Here);
    ++Here.Settled;
    Here.Listed = Node.Listed;
  }
  append_range(Here.Placed, Node.Private);
  if (!Node.Caches.empty())
    checkCaches(Node, Here);
  for (const Access *Cell : Node.Held)
    checkHold(Node, *Cell, Here);
  append_range(Here.Held, Node.Held);

  switch (Node.K) {
  case PlanNode::Leaf:
    require(!Here.Listed, Node.Statements[0]);
    return checkLeaf(Node.Statements[0], Here);
  case PlanNode::Sequence:
    return visitSequence(Node, Here);
  case PlanNode::Choice:
    return visitChoice(Node, std::move(Here));
  case PlanNode::Loop:
    require(Node.Children[0].Filters.empty(), Node.Statements[0]);
    return visitLoop(Node, std::move(Here));
  case PlanNode::Tile:
    require(!Here.Tile && Node.Children[0].Filters.empty(), Node.Statements[0]);
    Here.Tile = &Node;
    for (const Axis *A : {&Node.Rows, &Node.Lanes}) {
      if (A->Size == 1)
        continue;
      for (const Statement *S : Node.Statements)
        require(Here.Instances[S->Id].isSubsetOf(
                    inBlock(*A, Aff((*A)[*S].Position), A->Time)),
                S);
      for (const auto &[D, Pairs] : Here.Open)
        if (mustStayTogether(*D, Here))
          require(Pairs.isSubsetOf(equals(sourceAt(*A, *D), targetAt(*A, *D))),
                  D->Target);
    }
    for (const Pack &P : Node.Packs)
      checkPack(Node, P, Here);
    if (Node.Stagger)
      require(verifyWindows(
                  N, Node,
                  map_to_vector(Here.Open, [](auto &Open) { return Open.D; }),
                  [&](const Access *A) { return Here.cacheOf(A) != nullptr; }),
              Node.Statements[0]);
    return visit(Node.Children[0], std::move(Here));
  }
}

Verdict polly::verifyPlan(const Nest &N, const Dependences &Deps,
                          const PlanNode &Root) {
  Verifier V(N);
  State All;
  for (const Statement &S : N.Statements) {
    All.Instances.push_back(S.Domain);
    if (!Root.contains(&S) || !Root.Filters.empty())
      V.Result.Culprit = &S;
  }
  for (const Dependence &D : Deps)
    All.Open.push_back({&D, D.Pairs});
  V.visit(Root, std::move(All));
  return V.Result;
}
