//===- VerifierTest.cpp - Legal and illegal plans -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Verifier.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Polly/Plan/Fronts.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

/// The IR of `for (Name = 1; Name < 100; Name++) Body`. The body may use the
/// counter's neighbours %Name.prev and %Name.next.
std::string forLoop(StringRef Name, const std::string &Body,
                    StringRef Phis = "") {
  return formatv(R"(
      br label %{0}.before
    {0}.before:
      br label %{0}.head
    {0}.head:
      %{0} = phi i64 [ 1, %{0}.before ], [ %{0}.next, %{0}.latch ]
      {2}
      %{0}.prev = add nsw i64 %{0}, -1
      %{0}.next = add nsw i64 %{0}, 1
      {1}
      br label %{0}.latch
    {0}.latch:
      %{0}.more = icmp slt i64 %{0}.next, 100
      br i1 %{0}.more, label %{0}.head, label %{0}.done
    {0}.done:
    )",
                 Name, Body, Phis);
}

struct Cell {
  StringRef Base, Row, Column;
};

const Linear I{{{Var::counter(0), 1}}}, J{{{Var::counter(1), 1}}},
    K{{{Var::counter(2), 1}}};
const Linear MinusI{{{Var::counter(0), -1}}}, MinusJ{{{Var::counter(1), -1}}};
const Linear IPlusJ{{{Var::counter(0), 1}, {Var::counter(1), 1}}};

Axis axis(const Linear &Position, const PlanNode &Body) {
  Axis Result;
  for (const Statement *S : Body.Statements)
    Result.Coordinates[S->Id].Position = Position;
  return Result;
}

PlanNode loop(const Linear &Position, const PlanNode &Body) {
  return PlanNode::loop(axis(Position, Body), Body);
}

PlanNode blocks(const Linear &Position, unsigned Time, const PlanNode &Body) {
  return PlanNode::loop(axis(Position, Body).inBlocks(4, Time), Body);
}

/// Tiles that stand within the blocks of time 0.
PlanNode lanes(const Linear &Position, const PlanNode &Body) {
  return PlanNode::tile({}, axis(Position, Body).inBlocks(4, 0), 4, Body);
}
PlanNode rows(const Linear &Position, const PlanNode &Body) {
  return PlanNode::tile(axis(Position, Body).inBlocks(4, 0), {}, 1, Body);
}

PlanNode sequence(PlanNode First, PlanNode Second) {
  return PlanNode::sequence({std::move(First), std::move(Second)});
}

class VerifierTest : public testing::Test {
protected:
  std::string load(StringRef Name, Cell From) {
    return access(From, ("%" + Name + " = load double").str());
  }
  std::string store(Cell To, StringRef Value) {
    return access(To, ("store double " + Value).str());
  }
  std::string copy(Cell To, Cell From) {
    std::string Name = "value" + std::to_string(NumNames++);
    return load(Name, From) + store(To, "%" + Name);
  }
  std::string accumulate(Cell To, Cell From, const std::string &Flags = "") {
    return load("old", To) + load("term", From) + "%new = fadd " + Flags +
           " double %old, %term\n" + store(To, "%new");
  }

  /// Models \p Loops, which work on the matrices %A and %B.
  void build(const std::string &Loops) {
    SMDiagnostic Error;
    M = parseAssemblyString("define void @f(ptr %A, ptr %B) {" + Loops +
                                "ret void }",
                            Error, Context);
    if (!M || verifyModule(*M, &errs()))
      report_fatal_error("invalid IR: " + Error.getMessage());
    DT.recalculate(*M->begin());
    LI = LoopInfo(DT);
    TargetLibraryInfoImpl Library;
    TargetLibraryInfo TLI(Library);
    AAResults AA(TLI);
    auto Model = buildNest(**LI.begin(), {LI, DT, AA, TLI});
    if (!Model)
      report_fatal_error("refused: " + Model.refusal().message());
    N = std::move(*Model);
    Deps = computeDependences(*N);
  }
  void buildSquare(const std::string &Body) {
    build(forLoop("i", forLoop("j", Body)));
  }

  const Statement &statement(unsigned Id) { return N->Statements.at(Id); }
  PlanNode leaf(unsigned Id) { return PlanNode::leaf(&statement(Id)); }
  bool accepts(const PlanNode &Root) {
    return !verifyPlan(*N, Deps, Root).Culprit;
  }
  /// Chooses by the first test of statement 0.
  PlanNode choice(const PlanNode &IfAllPass, const PlanNode &Otherwise) {
    return PlanNode::choice(testsLeft(statement(0), nullptr)[0], IfAllPass,
                            Otherwise);
  }
  /// Runs lanes of i through j, on a cache for \p Cells of statement 0.
  PlanNode cached(ArrayRef<const Access *> Cells) {
    PlanNode Tile = lanes(I, loop(J, leaf(0)));
    EXPECT_TRUE(accepts(blocks(I, 0, Tile))) << "illegal without a cache";
    Cache Copy{{}, Tile.Lanes, /*LanesPerVector=*/4, /*Slopes=*/{1, 0}};
    for (const Access *Cell : Cells)
      Copy.Uses.push_back({&statement(0), Cell});
    Tile.Caches.push_back(Copy);
    return blocks(I, 0, Tile);
  }
  /// Runs lanes of i along a front, with a window on the cells that statement 0
  /// writes. \p Others are its other taps.
  PlanNode front(int64_t Lag, ArrayRef<Window::Tap> Others) {
    const Statement &S = statement(0);
    Window Table{{{&S, S.Write, 0, 1}}, {I, J}, /*IsTable=*/true};
    // So that a lane writes at offset 1.
    Table.Subscripts[1].Constant = -1;
    Table.Width = 2;
    append_range(Table.Taps, Others);
    Linear Step{{{Var::counter(0), Lag}, {Var::counter(1), 1}}};
    PlanNode Tile = lanes(I, loop(Step, leaf(0)));
    Tile.Stagger =
        std::make_shared<Front>(Front{0, axis(J, Tile), Lag, {Table}});
    return blocks(I, 0, Tile);
  }
  /// Runs lanes of j through k, and packs what statement 0 reads of %B.
  PlanNode packed(unsigned NumLoopsInside) {
    PlanNode Tile = lanes(J, loop(K, sequence(leaf(0), leaf(1))));
    EXPECT_TRUE(accepts(loop(I, blocks(J, 0, Tile))))
        << "illegal without a pack";
    Tile.Packs.push_back({&statement(0), statement(0).Stored->Operands[1],
                          /*AlongLanes=*/true, /*Depths=*/{2}, NumLoopsInside});
    return loop(I, blocks(J, 0, Tile));
  }
  /// A[i][j] += B[k][j]; B[Written][j] = 0;
  void buildWithWriteToRow(StringRef Written) {
    buildSquare(
        forLoop("k", accumulate({"%A", "%i", "%j"}, {"%B", "%k", "%j"}) +
                         store({"%B", Written, "%j"}, "0.0")));
  }

  // A spent budget would reject every plan.
  void TearDown() override { EXPECT_FALSE(IslContext::hasFailed()); }

  IslContext Isl{100000000};
  LLVMContext Context;
  std::unique_ptr<Module> M;
  DominatorTree DT;
  LoopInfo LI;
  std::unique_ptr<Nest> N;
  Dependences Deps;

private:
  std::string access(Cell C, const std::string &Instruction) {
    return formatv("%cell{0} = getelementptr inbounds [128 x double], ptr {1}, "
                   "i64 {2}, i64 {3}\n{4}, ptr %cell{0}\n",
                   NumNames++, C.Base, C.Row, C.Column, Instruction);
  }

  unsigned NumNames = 0;
};

TEST_F(VerifierTest, LoopsKeepDependences) {
  // The distance is (1, -1).
  buildSquare(copy({"%A", "%i", "%j"}, {"%A", "%i.prev", "%j.next"}));
  EXPECT_TRUE(accepts(loop(I, loop(J, leaf(0)))));
  EXPECT_TRUE(accepts(loop(I, loop(MinusJ, leaf(0)))));
  EXPECT_TRUE(accepts(loop(MinusJ, loop(I, leaf(0)))));
  EXPECT_TRUE(accepts(loop(IPlusJ, loop(I, leaf(0)))));
  EXPECT_FALSE(accepts(loop(MinusI, loop(J, leaf(0)))));
  EXPECT_FALSE(accepts(loop(J, loop(I, leaf(0)))));
  EXPECT_FALSE(accepts(loop(IPlusJ, loop(J, leaf(0)))));
}

TEST_F(VerifierTest, BlocksKeepDependences) {
  buildSquare(copy({"%A", "%i", "%j"}, {"%A", "%i.prev", "%j.next"}));
  PlanNode Points = loop(I, loop(J, leaf(0)));
  EXPECT_TRUE(accepts(blocks(I, 0, blocks(IPlusJ, 1, Points))));
  EXPECT_FALSE(accepts(blocks(I, 0, blocks(J, 1, Points))));
  // One time variable cannot serve two loops.
  EXPECT_FALSE(accepts(blocks(I, 0, blocks(IPlusJ, 0, Points))));
}

TEST_F(VerifierTest, FindsParallelLoops) {
  buildSquare(copy({"%A", "%i", "%j"}, {"%A", "%i.prev", "%j"}));
  PlanNode Root = loop(I, loop(J, leaf(0)));
  Verdict Result = verifyPlan(*N, Deps, Root);
  EXPECT_FALSE(Result.ParallelLoops.contains(&Root));
  EXPECT_TRUE(Result.ParallelLoops.contains(&Root.Children[0]));
}

TEST_F(VerifierTest, SequencesKeepDependences) {
  // S1 feeds S0 of the next row.
  buildSquare(copy({"%A", "%i", "%j"}, {"%B", "%i.prev", "%j"}) +
              store({"%B", "%i", "%j"}, "0.0"));
  PlanNode Reader = loop(I, loop(J, leaf(0))),
           Writer = loop(I, loop(J, leaf(1)));
  EXPECT_TRUE(accepts(sequence(Writer, Reader)));
  EXPECT_EQ(verifyPlan(*N, Deps, sequence(Reader, Writer)).Culprit,
            &statement(0));
}

TEST_F(VerifierTest, EveryStatementRunsOnce) {
  buildSquare(store({"%A", "%i", "%j"}, "0.0") +
              store({"%B", "%i", "%j"}, "1.0"));
  PlanNode Both = loop(I, loop(J, sequence(leaf(0), leaf(1))));
  PlanNode First = loop(I, loop(J, leaf(0)));
  EXPECT_TRUE(accepts(Both));
  EXPECT_EQ(verifyPlan(*N, Deps, First).Culprit, &statement(1));
  EXPECT_EQ(verifyPlan(*N, Deps, sequence(Both, First)).Culprit, &statement(0));
}

TEST_F(VerifierTest, EveryInstanceRunsOnce) {
  buildSquare(store({"%A", "%i", "%j"}, "0.0"));
  auto Only = [&](Set Filter) {
    PlanNode Part = loop(J, leaf(0));
    Part.Filters[0] = std::move(Filter);
    return Part;
  };
  Aff X(I), Y(J);
  EXPECT_TRUE(accepts(loop(I, sequence(Only(Y < X), Only(Y >= X)))));
  EXPECT_FALSE(accepts(loop(I, sequence(Only(Y < X), Only(Y > X)))));
  EXPECT_FALSE(accepts(loop(I, sequence(Only(Y <= X), Only(Y >= X)))));
  EXPECT_FALSE(accepts(loop(I, Only(Y < X))));
}

TEST_F(VerifierTest, LanesMustNotConflict) {
  buildSquare(copy({"%A", "%i", "%j"}, {"%A", "%i", "%j.prev"}));
  EXPECT_TRUE(accepts(blocks(I, 0, lanes(I, loop(J, leaf(0))))));
  EXPECT_FALSE(accepts(loop(I, blocks(J, 0, lanes(J, leaf(0))))));
  // Rows, unlike lanes, run in turn.
  EXPECT_TRUE(accepts(loop(I, blocks(J, 0, rows(J, leaf(0))))));
}

TEST_F(VerifierTest, TileMustCoverItsBlock) {
  buildSquare(store({"%A", "%i", "%j"}, "0.0"));
  EXPECT_TRUE(accepts(loop(I, blocks(J, 0, lanes(J, leaf(0))))));
  EXPECT_FALSE(accepts(loop(I, blocks(J, 1, lanes(J, leaf(0))))));
  EXPECT_FALSE(accepts(loop(I, lanes(J, leaf(0)))));
}

TEST_F(VerifierTest, OnlyReassociationFreesASum) {
  for (bool Reassociates : {false, true}) {
    buildSquare(accumulate({"%A", "0", "%i"}, {"%B", "%i", "%j"},
                           Reassociates ? "reassoc" : ""));
    EXPECT_EQ(accepts(loop(I, loop(MinusJ, leaf(0)))), Reassociates);
    // In any order, but not at once.
    EXPECT_FALSE(accepts(loop(I, blocks(J, 0, lanes(J, leaf(0))))));
  }
}

TEST_F(VerifierTest, PackOfCellThatIsWrittenBeforeItsRead) {
  buildWithWriteToRow("%k.next");
  EXPECT_FALSE(accepts(packed(1)));
}

TEST_F(VerifierTest, PackOfCellThatIsWrittenAfterItsRead) {
  buildWithWriteToRow("%k.prev");
  EXPECT_TRUE(accepts(packed(1)));
  // The next iteration of i would read a stale copy.
  EXPECT_FALSE(accepts(packed(2)));
  EXPECT_FALSE(accepts(packed(3)));
}

TEST_F(VerifierTest, ScalarMustOutliveItsUses) {
  // s = 0; for j: s += B[i][j]; A[0][i] = s;
  build(forLoop(
      "i",
      forLoop("j",
              load("term", {"%B", "%i", "%j"}) + "%sum = fadd double %s, %term",
              "%s = phi double [ 0.0, %j.before ], [ %sum, %j.latch ]") +
          store({"%A", "0", "%i"}, "%sum")));
  ASSERT_EQ(N->Statements.size(), 3u);
  auto Providing = [&](PlanNode Node) {
    Node.Private.push_back(statement(0).Write->Target);
    return Node;
  };
  PlanNode Sum = loop(J, leaf(1));
  EXPECT_TRUE(
      accepts(loop(I, Providing(PlanNode::sequence({leaf(0), Sum, leaf(2)})))));
  EXPECT_FALSE(
      accepts(loop(I, PlanNode::sequence({leaf(0), Providing(Sum), leaf(2)}))));

  // Distribution needs a cell for each i at once.
  EXPECT_TRUE(accepts(Providing(
      PlanNode::sequence({loop(I, leaf(0)), loop(I, Sum), loop(I, leaf(2))}))));
  EXPECT_FALSE(accepts(
      sequence(loop(I, leaf(0)), loop(I, Providing(sequence(Sum, leaf(2)))))));
}

TEST_F(VerifierTest, HeldCellMustHaveNoOtherAccess) {
  for (StringRef Read : {"%A", "%B"}) {
    // From A, this reads the held cell when j = i.
    buildSquare(accumulate({"%A", "0", "%i"}, {Read, "0", "%j"}));
    PlanNode Sum = loop(J, leaf(0));
    EXPECT_TRUE(accepts(loop(I, Sum)));
    Sum.Held.push_back(statement(0).Write);
    EXPECT_EQ(accepts(loop(I, Sum)), Read == "%B");
  }
}

TEST_F(VerifierTest, RowsMustNotShareAHeldCell) {
  buildSquare(accumulate({"%A", "0", "%i"}, {"%B", "%i", "%j"}));
  PlanNode Update = leaf(0);
  EXPECT_TRUE(accepts(loop(I, blocks(J, 0, rows(J, Update)))));
  Update.Held.push_back(statement(0).Write);
  EXPECT_FALSE(accepts(loop(I, blocks(J, 0, rows(J, Update)))));
}

/// The IR of `if (%term != 0) Body`.
std::string unlessZero(const std::string &Body) {
  return "%go = fcmp une double %term, 0.0\n"
         "br i1 %go, label %then, label %after\nthen:\n" +
         Body + "br label %after\nafter:\n";
}

TEST_F(VerifierTest, HoldMustNotSpeculateAnAccess) {
  buildSquare(load("term", {"%B", "%i", "%j"}) +
              unlessZero(store({"%A", "0", "%i"}, "%term")));
  PlanNode Row = loop(J, leaf(0));
  EXPECT_TRUE(accepts(loop(I, Row)));
  Row.Held.push_back(statement(0).Write);
  EXPECT_FALSE(accepts(loop(I, Row)));
}

TEST_F(VerifierTest, EarlyTestMustBeTheSameForAllInstances) {
  for (StringRef Column : {"0", "%j"}) {
    buildSquare(load("term", {"%B", "%i", Column}) +
                unlessZero(store({"%A", "%i", "%j"}, "%term")));
    PlanNode Row = loop(J, leaf(0));
    Row.NumTests = 1;
    EXPECT_EQ(accepts(loop(I, Row)), Column == "0");
  }
}

TEST_F(VerifierTest, EarlyTestMustNotReadWhatIsWrittenBelowIt) {
  for (StringRef Base : {"%B", "%A"}) {
    buildSquare(load("term", {Base, "%i", "5"}) +
                unlessZero(store({"%A", "%i", "%j"}, "0.0")));
    PlanNode Row = loop(J, leaf(0));
    PlanNode Whole = loop(I, Row);
    EXPECT_TRUE(accepts(Whole));
    EXPECT_EQ(accepts(choice(Whole, Whole)), Base == "%B");
    Row.NumTests = 1;
    EXPECT_EQ(accepts(loop(I, Row)), Base == "%B");
  }
}

TEST_F(VerifierTest, BothSidesOfAChoiceKeepDependences) {
  buildSquare(load("term", {"%B", "%i", "0"}) +
              unlessZero(store({"%A", "0", "%j"}, "%term")));
  PlanNode Forward = loop(I, loop(J, leaf(0))),
           Backward = loop(MinusI, loop(J, leaf(0)));
  EXPECT_TRUE(accepts(choice(Forward, Forward)));
  EXPECT_FALSE(accepts(choice(Backward, Forward)));
  EXPECT_FALSE(accepts(choice(Forward, Backward)));
}

TEST_F(VerifierTest, CacheHoldsBothEndsOfADependence) {
  buildSquare(copy({"%A", "%i", "%j"}, {"%A", "%i", "%j.prev"}));
  const Access *Write = statement(0).Write, *Read = statement(0).Stored->Cell;
  EXPECT_TRUE(accepts(cached({Write, Read})));
  EXPECT_FALSE(accepts(cached({Write})));
  EXPECT_FALSE(accepts(cached({Read})));
}

TEST_F(VerifierTest, CacheMustNotSpeculateALoad) {
  for (bool IsTested : {false, true}) {
    std::string Copy = copy({"%A", "%i", "%j"}, {"%B", "%i", "%j"});
    buildSquare(load("term", {"%A", "%i", "%j"}) +
                (IsTested ? unlessZero(Copy) : Copy));
    EXPECT_EQ(accepts(cached(statement(0).Stored->Cell)), !IsTested);
  }
}

TEST_F(VerifierTest, WindowHoldsTheCellsOfItsTaps) {
  buildSquare(copy({"%A", "%i", "%j"}, {"%A", "%i.prev", "%j"}));
  const Statement &S = statement(0);
  auto Above = [&](int64_t Offset) {
    return Window::Tap{&S, S.Stored->Cell, -1, Offset};
  };
  EXPECT_TRUE(accepts(front(1, Above(0))));
  EXPECT_FALSE(accepts(front(1, Above(1))));
  // Memory lacks what is still in the window.
  EXPECT_FALSE(accepts(front(1, {})));
  // The lane above has not yet written the cell.
  EXPECT_FALSE(accepts(front(0, Above(1))));
}

TEST_F(VerifierTest, PackMustNotSpeculateALoad) {
  for (bool IsTested : {false, true}) {
    std::string Update = load("factor", {"%B", "%k", "%j"}) +
                         "%new = fmul double %term, %factor\n" +
                         store({"%A", "%i", "%j"}, "%new");
    buildSquare(forLoop("k", load("term", {"%A", "%i", "%j"}) +
                                 (IsTested ? unlessZero(Update) : Update)));
    PlanNode Tile = lanes(J, loop(K, leaf(0)));
    EXPECT_TRUE(accepts(loop(I, blocks(J, 0, Tile))));
    Tile.Packs.push_back({&statement(0), statement(0).Stored->Operands[1],
                          /*AlongLanes=*/true, /*Depths=*/{2}, 1});
    EXPECT_EQ(accepts(loop(I, blocks(J, 0, Tile))), !IsTested);
  }
}

TEST_F(VerifierTest, PackMustNotHoldAConditionalDivision) {
  buildSquare(forLoop("k", load("term", {"%B", "%k", "%j"}) +
                               "%whole = fptosi double %term to i64\n"
                               "%part = sdiv i64 100, %whole\n"
                               "%new = sitofp i64 %part to double\n" +
                               store({"%A", "%i", "%j"}, "%new")));
  PlanNode Tile = lanes(J, loop(K, leaf(0)));
  Tile.Packs.push_back({&statement(0), statement(0).Stored,
                        /*AlongLanes=*/true, /*Depths=*/{2}, 1});
  EXPECT_TRUE(accepts(loop(I, blocks(J, 0, Tile))));
  auto *Division = const_cast<Expr *>(statement(0).Stored->Operands[0]);
  Division->OnlyIf = Division->Operands[1];
  EXPECT_FALSE(accepts(loop(I, blocks(J, 0, Tile))));
}

TEST_F(VerifierTest, SharedLoopMustCarryNothing) {
  buildSquare(copy({"%A", "%i", "%j"}, {"%A", "%i.prev", "%j"}));
  PlanNode Outer = loop(I, loop(J, leaf(0)));
  PlanNode &Inner = Outer.Children[0];
  Inner.Threads.emplace();
  EXPECT_TRUE(verifySharing(Deps, {&Outer, &Inner}));
  // Forks do not nest.
  Outer.Threads.emplace();
  EXPECT_FALSE(verifySharing(Deps, &Outer));
  Inner.Threads.reset();
  EXPECT_FALSE(verifySharing(Deps, &Outer));
}

TEST_F(VerifierTest, PipelineMustLagBehindWhatItNeeds) {
  buildSquare(copy({"%A", "%i", "%j"}, {"%A", "%i.prev", "%j.next"}));
  PlanNode Rows = loop(I, loop(J, leaf(0)));
  Rows.Threads.emplace().NumStageLoops = 1;
  EXPECT_FALSE(verifySharing(Deps, &Rows));
  Rows.Threads->Lag = 1;
  EXPECT_TRUE(verifySharing(Deps, &Rows));
}

TEST_F(VerifierTest, SharedPackMustNotBeWrittenInItsLoop) {
  for (StringRef Written : {"%A", "%B"}) {
    // Each i first writes a row of its own, which it then reads if that is in
    // B.
    buildSquare(
        store({Written, "%i", "%j"}, "1.0") +
        forLoop("k", accumulate({"%A", "%i", "%j"}, {"%B", "%i", "%j"})));
    PlanNode Tile = lanes(J, loop(K, leaf(1)));
    Tile.Packs.push_back({&statement(1), statement(1).Stored->Operands[1],
                          /*AlongLanes=*/true, /*Depths=*/{2}, 2});
    Tile.Packs[0].IsShared = true;
    PlanNode Rows = loop(I, sequence(loop(J, leaf(0)), blocks(J, 0, Tile)));
    Rows.Threads.emplace();
    EXPECT_EQ(verifySharing(Deps, &Rows), Written == "%A");
  }
}

} // namespace
