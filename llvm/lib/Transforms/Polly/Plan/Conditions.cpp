//===- Conditions.cpp - Conditions on data --------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In `for k: if (A[i][k] != 0) for j: ...` the test does not depend on j. It
/// needs no mask, and the time that a plan takes should fall with the share of
/// tests that pass, as that of the original does.
///
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

static bool feedsTest(const Dependence &D, const Expr *Test) {
  return D.isFlow() && any_of(postOrder(Test), [&](const Expr *E) {
           return E->Cell == D.TargetAccess;
         });
}

/// The test with this \p Index, if all of \p G have it and leave alone what it
/// reads.
static const Expr *commonTest(const Survey &Info, const Group &G,
                              unsigned Index, DepthMask Fixed) {
  ArrayRef<const Expr *> Tests = Info[G[0]].Tests;
  if (Index >= Tests.size() || any_of(G, [&](const Statement *S) {
        return Index >= Info[S].Tests.size() ||
               !Info[S].Tests[Index]->isObviouslySame(*Tests[Index]);
      }))
    return nullptr;
  bool IsSteady = none_of(postOrder(Tests[Index]), [&](const Expr *E) {
    return E->SetsErrno || (E->Cell && E->Cell->Target->K == Array::Scalar &&
                            Info.writes(G, E->Cell->Target));
  });
  Info.forEachDependence(G, Fixed, [&](const Dependence &D) {
    IsSteady &= !feedsTest(D, Info[D.Target].Tests[Index]);
  });
  return IsSteady ? Tests[Index] : nullptr;
}

static bool readsScalar(const Expr *Test) {
  return any_of(postOrder(Test), [](const Expr *E) {
    return E->Cell && E->Cell->Target->K == Array::Scalar;
  });
}

static void placeTestsWithin(const Survey &Info, PlanNode &Node,
                             DepthMask Fixed, unsigned Settled, bool IsInTile) {
  // A test in straight code would only keep LLVM from vectorizing around it.
  for (Node.NumTests = 0; !Info.isUnrolled(Node); ++Node.NumTests) {
    const Expr *Test =
        commonTest(Info, Node.Statements, Settled + Node.NumTests, Fixed);
    if (!Test || (Info.follows(Test) & ~Fixed) ||
        (IsInTile && readsScalar(Test)))
      break;
  }
  Settled += Node.NumTests + Node.Listed.has_value();
  for (unsigned Depth = 0; Depth < MaxDepth; ++Depth)
    Fixed |= Node.scansCounter(Depth) ? bit(Depth) : 0;
  for (PlanNode &Child : Node.Children)
    placeTestsWithin(Info, Child, Fixed, Settled,
                     IsInTile || Node.K == PlanNode::Tile);
}

void polly::placeTests(const Survey &Info, PlanNode &Node, DepthMask Fixed) {
  if (any_of(Node.Statements, [](const Statement *S) { return S->OnlyIf; }))
    placeTestsWithin(Info, Node, Fixed, 0, false);
}

Foresight polly::foreseeTest(const Survey &Info) {
  const Expr *Test = Info.chiefTest();
  Group All(make_pointer_range(Info.N.Statements));
  // Looking at all tests must cost far less than the nest.
  if (!Test ||
      any_of(postOrder(Test), [](const Expr *E) { return E->SetsErrno; }) ||
      all_of(Info.busiest(All)[0]->Loops, [&](const NestLoop *L) {
        return Info.isTiny(L) || (Info.follows(Test) & bit(L->Depth));
      }))
    return Foresight::None;
  if (!readsScalar(Test) && none_of(Info.Deps, [&](const Dependence &D) {
        return D.Target->tests() != testsLeft(*D.Target, Test) &&
               feedsTest(D, D.Target->tests()[0]);
      }))
    return Foresight::Certain;
  return mayTestFirstValues(Info.N, Test) &&
                 all_of(
                     All,
                     [](const Statement *S) { return S->tests().size() <= 1; })
             ? Foresight::Hint
             : Foresight::None;
}

bool polly::reliesOnHint(const Survey &Info, const Group &G) {
  return Info.AllPass &&
         any_of(G, [](const Statement *S) { return S->OnlyIf; }) &&
         foreseeTest(Info) == Foresight::Hint;
}

static void proposeList(const Region &At, unsigned Term, unsigned Lane,
                        Proposals Propose) {
  // The lanes for which one list serves, and those that fill half of the second
  // cache with a block of terms.
  constexpr unsigned LanesPerList = 4096, UsualLanes = 1024, LeastTerms = 32;
  const Survey &Info = At.Info;
  DepthMask Band = outside(At.bandEnd()) & ~outside(At.Depth),
            Between = Band & ~(bit(Term) | bit(Lane));
  uint64_t Bytes = Info[At.G[0]].WidestBits / 8;
  Axis Terms =
      Axis::along(At.G, Term)
          .inBlocks(At.blockSize(std::max<uint64_t>(Info.Target.Caches[1] / 2 /
                                                        (UsualLanes * Bytes),
                                                    LeastTerms),
                                 2),
                    DepthBlock);
  for (const TileShape &Shape :
       findTileShapes(Info, At.G, std::nullopt, Lane)) {
    Axis Lanes = Shape.lanesAlong(Axis::along(At.G, Lane));
    PlanNode Node = PlanNode::tile(Axis(), Lanes, Shape.LanesPerVector,
                                   originalOrder(At, {Between | bit(Lane)}));
    Node.Summary = "listed the " + describe(At.loop(Term)) + " that pass, " +
                   describeTile(Node, *At.G[0]);
    if (!Shape.VScale && !Info.Target.hasMasks(At.G[0]->Write->Ty))
      Node = whereFull(At, Lanes, Node, originalOrder(At, {Between, Lane}))
                 .value_or(Node);
    Node = PlanNode::loop(Lanes, std::move(Node));
    Node.Listed = Term;
    for (unsigned Depth = At.bandEnd(); Depth-- > At.Depth;)
      if (Between & bit(Depth))
        Node = PlanNode::loop(Axis::along(At.G, Depth), std::move(Node));
    Node = PlanNode::loop(Terms, std::move(Node));
    Propose(PlanNode::loop(
                Axis::along(At.G, Lane)
                    .inBlocks(At.blockSize(LanesPerList, 1, Shape.lanes()),
                              LaneBlock),
                std::move(Node)),
            Term * MaxDepth + Lane);
  }
}

void polly::tileListedTerms(const Region &At, Proposals Propose) {
  const Survey &Info = At.Info;
  const Statement *Lead = At.G[0];
  unsigned End = At.bandEnd(), NumTests = Info[Lead].Tests.size();
  if (!NumTests || any_of(At.G, [&](const Statement *S) {
        return S->depth() != End || Info[S].Tests.size() != NumTests;
      }))
    return;
  DepthMask Band = outside(End) & ~outside(At.Depth), Written = 0;
  for (const Statement *S : At.G)
    Written |= Info[S->Write].Follows;
  const Expr *Test = commonTest(Info, At.G, NumTests - 1, outside(At.Depth));
  DepthMask Terms = Test ? Info.follows(Test) & Band & ~Written : 0;
  if (popcount(Terms) != 1)
    return;
  unsigned Term = Log2_32(Terms);
  for (unsigned Lane = At.Depth; Lane < End; ++Lane)
    if ((Written & bit(Lane)) && !Info.isTestedWithin(Lead, ~bit(Lane)) &&
        isUniform(At, Lane, Band & ~Terms) && !lanesConflict(At, Lane) &&
        mayPermute(At, Band, bit(Lane)))
      proposeList(At, Term, Lane, Propose);
}
