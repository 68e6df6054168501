//===- Traps.cpp - Whether the new code may trap where the old did not ----===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Rows and lanes at the edge of a tile compute on harmless operands. But an
/// operation under a condition may run whether or not that holds, in our
/// vectors or in LLVM's. Such code is only for programs whose traps are off.
///
//===----------------------------------------------------------------------===//

#include "llvm/IR/Instruction.h"
#include "llvm/Transforms/Polly/Ast/Ast.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether \p E chooses among results that the program may compute only if they
/// are chosen.
static bool isConditional(const Expr *E) {
  if (E->Opcode != Instruction::Select)
    return false;
  SmallVector<const Expr *, 16> Tested = postOrder(E->Operands[0]);
  return any_of(postOrder(ArrayRef(E->Operands).drop_front()),
                [&](const Expr *Arm) {
                  return mayRaise(*Arm) && !is_contained(Tested, Arm);
                });
}

static bool speculates(const Assignment &A, bool IsUnderTest) {
  SmallVector<const Expr *, 8> Leaves(make_first_range(A.Reads));
  SmallVector<const Expr *, 16> Nodes = postOrder({A.OnlyIf, A.Stored}, Leaves);
  unsigned Narrowest = ~0u, Widest = 0;
  for (const Expr *E : Nodes) {
    if (E->Ty->isFloatingPointTy() || (E->Cell && !E->Ty->isPointerTy()))
      Widest = std::max(Widest, E->Ty->getScalarSizeInBits());
    if (mayRaise(*E) && !is_contained(Leaves, E))
      Narrowest =
          std::min(Narrowest, E->Operands[0]->Ty->getScalarSizeInBits());
  }
  // The back end fills up a vector that is narrower than a register.
  return Narrowest != ~0u &&
         (IsUnderTest || A.OnlyIf || Narrowest < Widest ||
          any_of(
              Nodes,
              [](const Expr *E) { return E->OnlyIf || isConditional(E); }));
}

/// LLVM may turn a test within a loop of scalars into a mask.
static bool speculates(const AstNode &Node, bool InScalarLoop,
                       bool IsUnderTest) {
  if (Node.Write)
    return speculates(*Node.Write, IsUnderTest);
  if (Node.K == AstNode::For) {
    InScalarLoop = Node.Treatment != AstNode::LeaveAlone &&
                   Node.Treatment != AstNode::Unroll;
    IsUnderTest &= InScalarLoop;
  }
  IsUnderTest |= InScalarLoop && Node.K == AstNode::If;
  return any_of(Node.Children, [&](const AstNode &Child) {
    return speculates(Child, InScalarLoop, IsUnderTest);
  });
}

/// LLVM may pair up two divisions of floats, and divide zeros in the other half
/// of the register.
static bool dividesSingleFloats(const AstNode &Node) {
  if (Node.K == AstNode::Tile && Node.Lanes.isVector())
    return false;
  if (const Assignment *A = Node.Write.get()) {
    SmallVector<const Expr *, 8> Leaves(make_first_range(A->Reads));
    return any_of(postOrder(A->Stored, Leaves), [](const Expr *E) {
      return E->Opcode == Instruction::FDiv && E->Ty->isFloatTy() &&
             mayRaise(*E);
    });
  }
  return any_of(Node.Children, dividesSingleFloats);
}

bool polly::speculatesOnReals(const Ast &Program) {
  return speculates(Program.Body, false, false) ||
         dividesSingleFloats(Program.Body);
}

bool polly::canSeeTraps(const Triple &Target) {
  return Target.isX86() || Target.isAArch64() || Target.isRISCV();
}
