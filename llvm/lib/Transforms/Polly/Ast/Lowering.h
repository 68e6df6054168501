//===- Lowering.h - From a plan to a program --------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Walks down the plan with the instances that reach each node. A loop ties
/// their position to a new variable, and scans the values that this can take.
/// At a leaf the variables determine the counters. Loops are never duplicated
/// to separate cases, so the program is linear in the size of the plan.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_AST_LOWERING_H
#define LLVM_LIB_TRANSFORMS_POLLY_AST_LOWERING_H

#include "llvm/Transforms/Polly/Ast/Ast.h"

namespace llvm::polly {

inline bool isInstanceVariable(Var V) { return isCounter(V) || isRowOrLane(V); }

class Lowering {
public:
  Lowering(const Survey &Info, const PlanNode &Root, const Verdict &Verified,
           Ast &Out)
      : Info(Info), Root(Root), Verified(Verified), Out(Out) {}

  /// Fails if the program would be too large, or could overflow.
  bool run();

private:
  /// How the cells of an array map to a buffer.
  struct Layout {
    unsigned BufferIndex;
    /// The subscripts that the buffer keeps, each with its least value.
    SmallVector<std::pair<unsigned, Var>, 3> Kept;
    /// For registers, the rows and lanes that are in use. For a pack, the
    /// instances of its copy.
    Set Live;
    /// The distance between the values of the first subscript.
    Formula FirstStep = 1;
  };
  struct State {
    /// By the Id of the statement. Missing if there are none.
    std::map<unsigned, Set> Instances;
    /// What the code around has established. Convex.
    Set Context;
    unsigned NumLoops = 0;
    bool IsBorder = false;
    /// Whether these are the few rows that full tiles leave over.
    bool IsRest = false;
    /// Whether the last loop around is in the tile, and runs for long.
    bool IsInLongLoop = false;

    /// The shared loop around, and how many loops of its stages lie ahead.
    const PlanNode *Shared = nullptr;
    unsigned NumStageLoops = 0;
    const PlanNode *Tile = nullptr;
    /// The rows and lanes that the tile has.
    Set Shape;
    /// Where to gather the tiles that lack an instance. Null in a full tile.
    Set *Partial = nullptr;
    unsigned LoopsOutsideTile = 0;

    /// The number of tests that have been made.
    unsigned Settled = 0;
    /// The test that a choice has found to pass.
    const Expr *Assumed = nullptr;
    /// The values of the counter at Depth that have passed.
    struct List {
      unsigned Depth, BufferIndex;
      Var Length;
    };
    std::optional<List> Passing;
    std::map<unsigned, Layout> Scalars;
    SmallVector<std::pair<const Access *, Layout>, 2> Held;
    SmallVector<std::pair<const Pack *, Layout>, 2> Packed;
    SmallVector<std::pair<const Cache *, Layout>, 0> Cached;
  };
  /// A loop around the current node, and what must precede it.
  struct Frame {
    const State *Entry;
    std::vector<AstNode> *Prologue;
  };
  /// What to assign, before its cells are located.
  struct Request {
    const Statement *For;
    const Expr *Stored, *OnlyIf;
    /// The target, unless it is given as a cell.
    const Access *Write;
    Cell Target;
    const Set *Live = nullptr;
  };
  using Body = function_ref<AstNode(const State &)>;

  // Loops.cpp
  AstNode lower(const PlanNode &Node, State Here);
  AstNode lowerTested(const PlanNode &Node, State Here);
  AstNode lowerLoop(const PlanNode &Node, const State &Here);
  AstNode scan(Var Time, State Here, Body Inside,
               function_ref<void(AstNode &)> Decorate);
  void stepByWidth(AstNode &For, const Axis &Scan);
  static std::optional<FormulaInterval> boundsOf(const Set &Values, Var Time,
                                                 const Set &Context);
  Var newTime(const State &Here) const;
  static AstNode block(std::vector<AstNode> Children);
  static AstNode when(Formula Condition, AstNode Then);

  // Tiles.cpp
  /// A pack has its idle lanes written too.
  enum TileJob { Computing, Packing };
  AstNode lowerTile(const PlanNode &Node, const State &Here);
  AstNode lockstep(const PlanNode &Tile, TileJob Job, bool HasRows,
                   bool HasLanes, State Here, Body Inside);
  AstNode narrowEdge(AstNode Edge, const State &Here);
  AstNode inPieces(AstNode Tile, unsigned Vectors, FormulaInterval InUse);
  bool areLanesIndependent(const State &Here) const;

  // Fronts.cpp
  class FrontLowering;
  AstNode lowerFront(const PlanNode &Node, const State &Here);

  // Conditions.cpp
  Var test(const State &Here, std::vector<AstNode> &Steps,
           const PlanNode *Choice = nullptr);
  AstNode lowerChoice(const PlanNode &Node, State Here);
  Var makeList(unsigned Depth, State &Here, std::vector<AstNode> &Steps);
  void followList(AstNode &For, const State::List &Passing);
  const Expr *remainingTests(const Statement *S, const State &Here);

  // Forks.cpp
  AstNode lowerFork(const PlanNode &Loop, State Here);

  // Assignments.cpp
  AstNode assign(const Request &What, const Set &Instances, const State &Here);
  std::pair<Cell, const Set *> locate(const Access &A, const State &Here,
                                      function_ref<Formula(const Aff &)> Lower);
  Cell bufferCell(const Layout &L, ArrayRef<Formula> Subscripts) const;

  // Buffers.cpp
  unsigned addBuffer(std::string Name, Type *Ty, std::vector<Formula> Extents,
                     bool IsRegisters = false);
  Layout addLayout(std::string Name, Type *Ty, const Set &Cells, unsigned Rank,
                   const Set &Context, std::vector<AstNode> &Prologue,
                   const Axis *Panels = nullptr);
  void providePrivate(const Array *Scalar, const PlanNode &Node, State &Here,
                      std::vector<AstNode> &Before);
  void hold(const Access *Held, State &Here, std::vector<AstNode> &Before,
            std::vector<AstNode> &After);
  // Caches.cpp
  void provideCache(const Cache &C, State &Here, std::vector<AstNode> &Before,
                    std::vector<AstNode> &After);
  enum CacheCopy { Fill, WriteBack, WriteBackChanges };
  AstNode copyCache(const Cache &C, const Layout &L, const Set &Cells,
                    CacheCopy Job, State Here);

  // Packs.cpp
  AstNode lowerPack(const PlanNode &Tile, const Pack &P, State &Here);
  AstNode copyPanel(const PlanNode &Tile, const Pack &P, const Layout &L,
                    const Set &Copies, State Here);
  AstNode copyOnDemand(const PlanNode &Tile, const Pack &P, const Layout &L,
                       const Set &Copies, const State &Here,
                       std::vector<AstNode> &Prologue);
  void copyTogether(const PlanNode &Tile, const Pack &P, const Layout &L,
                    const Set &Copies, const Frame &Scope);

  /// A subscript of a buffer whose layout is being found.
  static Var subscript(unsigned Dimension) {
    return {Var::Temporary, uint16_t(Dimension)};
  }
  Var newTemporary() { return {Var::Temporary, uint16_t(NumTemporaries++)}; }

  const Survey &Info;
  const PlanNode &Root;
  const Verdict &Verified;
  Ast &Out;
  /// What the guard has established.
  Set Known;
  SmallVector<Frame, 8> Frames;
  /// The first are the subscripts of a buffer whose layout is being found.
  unsigned NumTemporaries = MaxDepth + 1;
  uint64_t StackBytes = 0, Size = 0;
  bool IsInFork = false, Failed = false;
};

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_AST_LOWERING_H
