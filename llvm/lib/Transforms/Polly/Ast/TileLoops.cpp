//===- TileLoops.cpp - Loops of a tile with a form of their own -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LoopForms.h"

using namespace llvm;
using namespace llvm::polly;

void polly::forEachWrite(const AstNode &Node,
                         function_ref<void(Assignment &)> Visit) {
  Node.walk([&](const AstNode &Inner) {
    if (Inner.Write)
      Visit(*Inner.Write);
  });
}

bool polly::isIn(const Cell &C, unsigned Buffer) {
  return !C.Memory && C.BufferIndex == Buffer;
}

bool polly::isRegisters(const Ast &Program, const Cell &C) {
  return !C.Memory && Program.Buffers[C.BufferIndex].Place == Buffer::Registers;
}

bool polly::isContiguous(const Cell &C, Var Step) {
  return C.Memory && !C.Subscripts.empty() &&
         isPowerOf2_32(C.Ty->getScalarSizeInBits()) &&
         8 * C.Memory->unit() * C.Subscripts.back().slope(Step).value_or(0) ==
             C.Ty->getScalarSizeInBits() &&
         none_of(drop_end(C.Subscripts),
                 [&](const Formula &F) { return F.involves(Step); });
}

void polly::forEachTileLoop(
    AstNode &Node, function_ref<void(AstNode &, const AstNode &)> Visit,
    const AstNode *Tile) {
  if (Node.K == AstNode::For && !Node.Form && Tile && Tile->Lanes.isVector())
    Visit(Node, *Tile);
  if (!Node.Form)
    for (AstNode &Child : Node.Children)
      forEachTileLoop(Child, Visit, Node.K == AstNode::Tile ? &Node : Tile);
}

void polly::refineTileLoops(const Survey &Info, Ast &Program) {
  forEachTileLoop(Program.Body, [&](AstNode &Loop, const AstNode &) {
    makeOptimistic(Program, Loop);
  });
  useDotProducts(Info, Program);
  forEachTileLoop(Program.Body, [&](AstNode &Loop, const AstNode &Tile) {
    if (Tile.Rows == 1 && Tile.Lanes.isFixed() &&
        isPowerOf2_32(Tile.Lanes.getFixedValue()))
      makeTransposing(Program, Loop, Tile.Lanes.getFixedValue());
  });
  refineStencils(Info, Program);
}
