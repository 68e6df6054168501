//===- Kernel.h - A tile apart from its nest --------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Tiles of different nests differ mainly in where they lie. A *kernel* is a
/// tile whose loops count from zero, and that is given its addresses and limits
/// by the caller. Nests that pack the same type into the same shape, or
/// multiply such packs, then have equal kernels whatever their transposition or
/// triangle.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_AST_KERNEL_H
#define LLVM_TRANSFORMS_POLLY_AST_KERNEL_H

#include "llvm/Transforms/Polly/Ast/Ast.h"

namespace llvm::polly {

/// Visits the target and the reads of \p A, in an order that does not depend on
/// addresses.
void forEachCell(Assignment &A, function_ref<void(Cell &)> Visit);

/// Whether \p Tile, or a choice of two, is worth a call, and needs nothing that
/// a call cannot pass.
bool suitsKernel(const AstNode &Tile, ArrayRef<Buffer> Buffers);

struct Kernel {
  explicit Kernel(AstNode Tile);

  /// Refers to the nest only through the two lists below.
  AstNode Body;
  /// What the caller computes. Each may use those before it.
  std::vector<std::pair<Var, Formula>> Arguments;
  /// For each array or buffer, the cell from which the subscripts of the body
  /// count.
  std::vector<Cell> Origins;
};

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_AST_KERNEL_H
