//===- TileLoops.cpp - Loops of a tile with a form of their own -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Ast/TileLoops.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;
using namespace llvm::polly;

static void forEachWrite(const AstNode &Node,
                         function_ref<void(Assignment &)> Visit) {
  Node.walk([&](const AstNode &Inner) {
    if (Inner.Write)
      Visit(*Inner.Write);
  });
}

static bool isIn(const Cell &C, unsigned Buffer) {
  return !C.Memory && C.BufferIndex == Buffer;
}

static bool isRegisters(const Ast &Program, const Cell &C) {
  return !C.Memory && Program.Buffers[C.BufferIndex].Place == Buffer::Registers;
}

static bool hasOnlyWritesAndControl(const AstNode &Node) {
  return Node.K != AstNode::Note && Node.K != AstNode::Tile &&
         all_of(Node.Children, hasOnlyWritesAndControl);
}

/// Whether a value that is wrong in the first run could make \p A fault. Such
/// are the telltales, and all in the registers \p Written.
static bool mayFaultOnGuess(const Assignment &A, const OptimisticLoop &Form,
                            ArrayRef<unsigned> Written) {
  SmallVector<const Expr *, 16> Nodes = postOrder({A.OnlyIf, A.Stored});
  SmallPtrSet<const Expr *, 16> Guessed, Skipped;
  for (const Expr *Choice : Form.Telltales)
    Skipped.insert(Choice->Operands[1]);
  for (const Expr *E : Nodes) {
    bool UsesGuess = any_of(E->inputs(), [&](const Expr *Input) {
      return Guessed.contains(Input);
    });
    if (UsesGuess && !Skipped.contains(E) &&
        (E->MayTrap || E->K == Expr::Lookup || E->K == Expr::Read))
      return true;
    auto It = A.Reads.find(E);
    if (UsesGuess || Form.Telltales.contains(E) ||
        (It != A.Reads.end() && !It->second.Memory &&
         is_contained(Written, It->second.BufferIndex)))
      Guessed.insert(E);
  }
  // The test guards all that the statement does.
  return Guessed.contains(A.OnlyIf);
}

static void makeOptimistic(const Ast &Program, AstNode &Loop) {
  OptimisticLoop Form;
  bool IsRepeatable = hasOnlyWritesAndControl(Loop);
  SmallVector<std::pair<unsigned, const Expr *>, 4> Telltales;
  // Registers that a write may take a NaN out of.
  SmallVector<unsigned, 2> Forgetful;
  SmallVector<unsigned, 4> Written;
  forEachWrite(Loop, [&](const Assignment &A) {
    SmallVector<const Expr *, 8> Leaves(make_first_range(A.Reads));
    IsRepeatable &= isRegisters(Program, A.Target);
    unsigned Own = A.Target.BufferIndex;
    Form.Registers.insert(Own);
    Written.push_back(Own);
    SmallVector<const Expr *, 16> Nodes =
        postOrder({A.OnlyIf, A.Stored}, Leaves);
    // A read has inputs too: its condition, and the pointer to its row.
    for (const Expr *E : postOrder({A.OnlyIf, A.Stored})) {
      IsRepeatable &= !E->SetsErrno && !E->IsOpaque;
      if (auto It = A.Reads.find(E);
          It != A.Reads.end() && isRegisters(Program, It->second))
        Form.Registers.insert(It->second.BufferIndex);
    }
    auto Found = findTelltales(A.Stored, [&](const Expr *E) {
      auto It = A.Reads.find(E);
      return It != A.Reads.end() && isIn(It->second, Own);
    });
    if (!Found)
      return Forgetful.push_back(Own);
    // The test must come out as it would.
    for (const Expr *Choice : *Found)
      if (is_contained(Nodes, Choice) && !is_contained(Leaves, Choice) &&
          !is_contained(postOrder(A.OnlyIf), Choice))
        Telltales.emplace_back(Own, Choice);
  });
  for (auto [Sum, Choice] : Telltales)
    if (!is_contained(Forgetful, Sum)) {
      Form.Sums.insert(Sum);
      Form.Telltales.insert(Choice);
    }
  // A sum that was NaN before tells nothing of what others made of its terms.
  forEachWrite(Loop, [&](const Assignment &A) {
    if (!Form.Sums.contains(A.Target.BufferIndex))
      for (const Expr *E : postOrder({A.OnlyIf, A.Stored}))
        Form.Telltales.erase(E);
  });
  forEachWrite(Loop, [&](const Assignment &A) {
    IsRepeatable = IsRepeatable && !mayFaultOnGuess(A, Form, Written);
  });
  if (!IsRepeatable || Form.Telltales.empty())
    return;
  // Else idle lanes would turn NaN.
  forEachWrite(Loop, [](Assignment &A) { A.KeepsIdleLanes = true; });
  Loop.Form = std::make_shared<TileLoop>(TileLoop{std::move(Form)});
}

/// Whether \p Loop steps through the last dimension of the pack of \p C, of
/// which \p Axis is the position.
static bool stepsThrough(const AstNode &Loop, const Cell &C, Var Axis) {
  if (!C.IsPadded || C.Subscripts.size() < 3 ||
      C.Subscripts.back().slope(Axis) != 1)
    return false;
  std::optional<Linear> Term = C.Subscripts.end()[-2].linear();
  return Term && Term->Coefficients.size() == 2 && (*Term)[Loop.Bound] == 1 &&
         !Term->Constant &&
         none_of(drop_end(C.Subscripts, 2),
                 [&](const Formula &F) { return F.involves(Loop.Bound); });
}

static std::optional<NarrowSum> asDotLoop(const Survey &Info,
                                          const AstNode &Loop) {
  const Assignment *A = Loop.Children[0].Write.get();
  auto S = find_if(Info.N.Statements, [&](const Statement &Any) {
    return A && Any.Stored == A->Stored;
  });
  auto Moves = [&](const Formula &F) { return F.involves(Loop.Bound); };
  if (S == Info.N.Statements.end() || Moves(A->Mask) ||
      !A->Target.Subscripts.empty() ||
      any_of(make_second_range(A->Formulas), Moves) ||
      count_if(make_second_range(A->Reads),
               [&](const Cell &C) { return any_of(C.Subscripts, Moves); }) != 2)
    return std::nullopt;
  std::optional<NarrowSum> Sum = findNarrowSum(Info, *S);
  for (Var Axis : {Var::row(), Var::lane()})
    if (Sum && none_of(Sum->Factors, [&](const NarrowSum::Factor &F) {
          auto It = A->Reads.find(F.Narrow);
          return It != A->Reads.end() && stepsThrough(Loop, It->second, Axis);
        }))
      return std::nullopt;
  return Sum;
}

/// Gives \p C, a cell [term - least][position] of a pack, its place in groups.
static void regroup(Cell &C, const DotInstruction &Dot, Type *Ty) {
  Formula &Offset = C.Subscripts.end()[-2];
  Formula Term = Offset.Operands[0], Least = Offset.Operands[1];
  int64_t Terms = Dot.terms();
  Formula Group(Formula::FloorDivide, {Term, Terms});
  Offset = Formula(Formula::Subtract,
                   {Group, Formula(Formula::FloorDivide, {Least, Terms})});
  C.Subscripts.push_back(Formula(
      Formula::Subtract, {Term, Formula(Formula::Multiply, {Group, Terms})}));
  C.Ty = Ty;
  C.Alignment = Align(Dot.Bits / 8);
}

/// Brings the pack of one factor into the form that the instruction takes.
/// Returns the bias.
static int64_t repack(Ast &Program, const NarrowSum &Sum, unsigned Which,
                      unsigned Index) {
  const NarrowSum::Factor &F = Sum.Factors[Which];
  Type *Ty = IntegerType::get(F.Narrow->Ty->getContext(), Sum.Dot.Bits);
  bool Widens = Ty != F.Narrow->Ty;
  bool Flips = !Widens && F.IsSigned != Sum.Dot.IsSigned[Which];
  int64_t SignBit = int64_t(1) << (Sum.Dot.Bits - 1);
  forEachWrite(Program.Body, [&](Assignment &A) {
    for (Cell &C : make_second_range(A.Reads))
      if (isIn(C, Index))
        regroup(C, Sum.Dot, Ty);
    if (!isIn(A.Target, Index))
      return;
    regroup(A.Target, Sum.Dot, Ty);
    if (!Widens && !Flips)
      return;
    Expr &Packed = Program.Exprs.emplace_back(Expr::Operation, Ty);
    Packed.Operands = {std::exchange(A.Stored, &Packed)};
    Packed.Opcode = F.IsSigned ? Instruction::SExt : Instruction::ZExt;
    if (Flips) {
      Expr &Sign = Program.Exprs.emplace_back(Expr::LiveIn, Ty);
      Sign.Source = ConstantInt::get(Ty, SignBit);
      Packed.Opcode = Instruction::Xor;
      Packed.Operands.push_back(&Sign);
    }
  });
  Buffer &Pack = Program.Buffers[Index];
  int64_t Terms = Sum.Dot.terms();
  Formula &Length = Pack.Extents.end()[-2];
  Length = Length.K == Formula::Constant
               ? Formula(Length.Value / Terms + 2)
               : Formula(Formula::Add,
                         {Formula(Formula::FloorDivide, {Length, Terms}), 2});
  Pack.Extents.push_back(Terms);
  Pack.Ty = Ty;
  // It has outgrown what it was granted of the stack.
  Pack.Place = Buffer::Heap;
  return !Flips ? 0 : F.IsSigned ? -SignBit : SignBit;
}

namespace {
struct Candidate {
  AstNode *Loop;
  NarrowSum Sum;

  unsigned packOf(unsigned Which) const {
    return Loop->Children[0]
        .Write->Reads.at(Sum.Factors[Which].Narrow)
        .BufferIndex;
  }
};
} // namespace

/// The loops that share two packs, as those of full tiles and of edges do, take
/// groups if nothing else reads those packs.
static void useDotProducts(Ast &Program, ArrayRef<Candidate> All) {
  for (const Candidate &First : All) {
    unsigned Packs[] = {First.packOf(0), First.packOf(1)};
    auto IsAlike = [&](const Candidate &C) {
      return C.Sum.Running == First.Sum.Running && C.packOf(0) == Packs[0] &&
             C.packOf(1) == Packs[1];
    };
    unsigned Reads = 0;
    forEachWrite(Program.Body, [&](const Assignment &A) {
      for (const Cell &C : make_second_range(A.Reads))
        Reads += isIn(C, Packs[0]) || isIn(C, Packs[1]);
    });
    if (First.Loop->Form || Reads != 2 * count_if(All, IsAlike))
      continue;
    auto Form = std::make_shared<TileLoop>(
        TileLoop{DotLoop{First.Sum,
                         {repack(Program, First.Sum, 0, Packs[0]),
                          repack(Program, First.Sum, 1, Packs[1])}}});
    for (const Candidate &C : make_filter_range(All, IsAlike))
      C.Loop->Form = Form;
  }
}

/// Whether each lane of \p C has a row of its own, and \p Step goes along that.
static bool walksRows(const Assignment &A, const Cell &C, Var Step) {
  auto Moves = [&](const Formula &F) { return F.involves(Step); };
  auto HasLanes = [](const Formula &F) { return F.involves(Var::lane()); };
  auto Row = A.Reads.find(C.Row);
  return C.Memory && !C.Subscripts.empty() &&
         8 * C.Memory->unit() * C.Subscripts.back().slope(Step).value_or(0) ==
             C.Ty->getScalarSizeInBits() &&
         isPowerOf2_32(C.Ty->getScalarSizeInBits()) &&
         none_of(drop_end(C.Subscripts), Moves) &&
         any_of(drop_end(C.Subscripts), HasLanes) &&
         !HasLanes(C.Subscripts.back()) && (!C.Row || Row != A.Reads.end());
}

static void makeTransposing(const Ast &Program, AstNode &Loop, unsigned Lanes) {
  // The assignment is repeated for each step of a chunk.
  constexpr unsigned MaxNodes = 256, MinChunk = 4, MaxChunk = 16;
  const Assignment *A = Loop.Children[0].Write.get();
  // One piece of code serves all vectors, so it can use none of their
  // registers.
  auto IsHeld = [&](const Cell &C) { return isRegisters(Program, C); };
  if (!A || A->OnlyIf || !A->Mask.isConstant(1) || IsHeld(A->Target) ||
      any_of(make_second_range(A->Reads), IsHeld))
    return;
  TransposingLoop Form{{}, std::min(Lanes, MaxChunk)};
  std::optional<Linear> Length =
      Formula(Formula::Subtract, {Loop.Arguments[1], Loop.Arguments[0]})
          .linear();
  if (Length && Length->Coefficients.empty())
    Form.Chunk = bit_floor<uint64_t>(
        std::clamp<int64_t>(Length->Constant + 1, 1, Form.Chunk));
  SmallVector<const Expr *, 8> Leaves(make_first_range(A->Reads));
  SmallVector<const Expr *, 16> Nodes =
      postOrder({A->Stored, A->Target.Row}, Leaves);
  if (Form.Chunk < MinChunk || Form.Chunk * Nodes.size() > MaxNodes)
    return;
  for (const Expr *E : Nodes) {
    if (E->OnlyIf || E->MayTrap || E->SetsErrno || E->IsOpaque)
      return;
    auto It = A->Reads.find(E);
    if (It == A->Reads.end())
      continue;
    const Cell &C = It->second;
    if (C.Memory ? C.Memory == A->Target.Memory
                 : isIn(A->Target, C.BufferIndex))
      return;
    if (walksRows(*A, C, Loop.Bound))
      Form.Walkers.push_back(E);
  }
  if (walksRows(*A, A->Target, Loop.Bound))
    Form.Walkers.push_back(nullptr);
  // Its vectors run one after another, so no two lanes may write one cell.
  else if (none_of(A->Target.Subscripts, [&](const Formula &F) {
             return F.slope(Var::lane()).value_or(0) && !F.involves(Loop.Bound);
           }))
    return;
  if (!Form.Walkers.empty())
    Loop.Form = std::make_shared<TileLoop>(TileLoop{std::move(Form)});
}

/// Visits the loops within tiles that have vectors, outer ones first, as far as
/// they have no form yet.
static void forEachLoop(AstNode &Node,
                        function_ref<void(AstNode &, const AstNode &)> Visit,
                        const AstNode *Tile = nullptr) {
  if (Node.K == AstNode::For && !Node.Form && Tile && Tile->Lanes.isVector())
    Visit(Node, *Tile);
  if (!Node.Form)
    for (AstNode &Child : Node.Children)
      forEachLoop(Child, Visit, Node.K == AstNode::Tile ? &Node : Tile);
}

void polly::refineTileLoops(const Survey &Info, Ast &Program) {
  SmallVector<Candidate, 2> Candidates;
  forEachLoop(Program.Body, [&](AstNode &Loop, const AstNode &Tile) {
    makeOptimistic(Program, Loop);
    if (std::optional<NarrowSum> Sum = asDotLoop(Info, Loop);
        Sum && isRegisters(Program, Loop.Children[0].Write->Target) &&
        Tile.Lanes == ElementCount::getFixed(Info.Target.VectorBits / 32))
      Candidates.push_back({&Loop, *Sum});
  });
  useDotProducts(Program, Candidates);
  forEachLoop(Program.Body, [&](AstNode &Loop, const AstNode &Tile) {
    if (Tile.Rows == 1 && Tile.Lanes.isFixed() &&
        isPowerOf2_32(Tile.Lanes.getFixedValue()))
      makeTransposing(Program, Loop, Tile.Lanes.getFixedValue());
  });
  refineStencils(Info, Program);
}
