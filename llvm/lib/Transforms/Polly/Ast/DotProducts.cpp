//===- DotProducts.cpp - Narrow sums that take several terms at once ------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LoopForms.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;
using namespace llvm::polly;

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
static void useGroups(Ast &Program, ArrayRef<Candidate> All) {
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

void polly::useDotProducts(const Survey &Info, Ast &Program) {
  SmallVector<Candidate, 2> Candidates;
  forEachTileLoop(Program.Body, [&](AstNode &Loop, const AstNode &Tile) {
    if (std::optional<NarrowSum> Sum = asDotLoop(Info, Loop);
        Sum && isRegisters(Program, Loop.Children[0].Write->Target) &&
        Tile.Lanes == ElementCount::getFixed(Info.Target.VectorBits / 32))
      Candidates.push_back({&Loop, *Sum});
  });
  useGroups(Program, Candidates);
}
