//===- Transposes.cpp - Lanes that each walk along a row ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LoopForms.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether each lane of \p C has a row of its own, and \p Step goes along that.
static bool walksRows(const Assignment &A, const Cell &C, Var Step) {
  auto HasLanes = [](const Formula &F) { return F.involves(Var::lane()); };
  auto Row = A.Reads.find(C.Row);
  return isContiguous(C, Step) && any_of(drop_end(C.Subscripts), HasLanes) &&
         !HasLanes(C.Subscripts.back()) && (!C.Row || Row != A.Reads.end());
}

void polly::makeTransposing(const Ast &Program, AstNode &Loop, unsigned Lanes) {
  // The assignment is repeated for each step of a chunk.
  constexpr unsigned MaxNodes = 256;
  const Assignment *A = Loop.Children[0].Write.get();
  // One piece of code serves all vectors, so it can use none of their
  // registers.
  auto IsHeld = [&](const Cell &C) { return isRegisters(Program, C); };
  if (!A || A->OnlyIf || !A->Mask.isConstant(1) || IsHeld(A->Target) ||
      any_of(make_second_range(A->Reads), IsHeld))
    return;
  std::optional<Linear> Length =
      Formula(Formula::Subtract, {Loop.Arguments[1], Loop.Arguments[0]})
          .linear();
  TransposingLoop Form{
      {},
      chooseChunk(Lanes, Length && Length->Coefficients.empty()
                             ? std::optional(Length->Constant + 1)
                             : std::nullopt)};
  SmallVector<const Expr *, 8> Leaves(make_first_range(A->Reads));
  SmallVector<const Expr *, 16> Nodes =
      postOrder({A->Stored, A->Target.Row}, Leaves);
  if (!Form.Chunk || Form.Chunk * Nodes.size() > MaxNodes)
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
