//===- Size.h - How much code a program is ----------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_AST_SIZE_H
#define LLVM_TRANSFORMS_POLLY_AST_SIZE_H

#include "llvm/Transforms/Polly/Ast/Ast.h"

namespace llvm::polly {

/// Whether there is a loop beneath \p Node.
bool holdsLoop(const AstNode &Node);

/// Whether \p Loop, in a tile of so many \p Vectors, is worth unrolling. A long
/// body would only grow, and risk spills.
bool hasShortBody(const AstNode &Loop, unsigned Vectors);

/// Whether the gain of \p Chosen pays for the code of \p Program. It must be
/// the greater, the more code there is and the fewer calls the guard lets
/// through.
bool earnsItsSize(const Ast &Program, const Plan &Chosen,
                  const Machine &Target);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_AST_SIZE_H
