//===- LoopForms.h - The steps of refineTileLoops ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_AST_LOOPFORMS_H
#define LLVM_LIB_TRANSFORMS_POLLY_AST_LOOPFORMS_H

#include "llvm/Transforms/Polly/Ast/TileLoops.h"

namespace llvm::polly {

void forEachWrite(const AstNode &Node, function_ref<void(Assignment &)> Visit);
/// Visits the loops within tiles that have vectors, outer ones first, as far as
/// they have no form yet. \p Visit also gets the tile.
void forEachTileLoop(AstNode &Node,
                     function_ref<void(AstNode &, const AstNode &)> Visit,
                     const AstNode *Tile = nullptr);

bool isIn(const Cell &C, unsigned Buffer);
bool isRegisters(const Ast &Program, const Cell &C);
/// Whether \p C goes from one cell of memory to the next with \p Step.
bool isContiguous(const Cell &C, Var Step);

// Each of these gives its form to the loops that it suits.
void makeOptimistic(const Ast &Program, AstNode &Loop);
void useDotProducts(const Survey &Info, Ast &Program);
void makeTransposing(const Ast &Program, AstNode &Loop, unsigned Lanes);
void refineStencils(const Survey &Info, Ast &Program);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_AST_LOOPFORMS_H
