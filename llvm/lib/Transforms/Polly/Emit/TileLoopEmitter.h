//===- TileLoopEmitter.h - Loops with a form of their own -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_EMIT_TILELOOPEMITTER_H
#define LLVM_LIB_TRANSFORMS_POLLY_EMIT_TILELOOPEMITTER_H

#include "Emitter.h"
#include "llvm/Transforms/Polly/Ast/TileLoops.h"

namespace llvm::polly {

/// What such a loop changes for the assignments within it.
struct LoopMode {
  const OptimisticLoop *Optimistic = nullptr;
  /// If set, scalars compute this one position of the tile. They keep its
  /// registers, by the index of the buffer, at these addresses.
  Value *Row = nullptr, *Lane = nullptr;
  DenseMap<unsigned, Value *> Registers;
  /// The values of some reads, by row. If there is an entry for null, the write
  /// leaves its value there instead of storing it.
  DenseMap<std::pair<const Expr *, unsigned>, Value *> Given;
  const FrontLoop *Front = nullptr;
  /// The registers of each window, by offset.
  std::vector<SmallVector<AllocaInst *, 4>> Windows;
};

using NodeEmitter = function_ref<void(const AstNode &, const Lockstep &)>;

/// Emits \p Loop, which has a form. \p Emit takes the nodes that have none.
void emitTileLoop(Emitter &E, const AstNode &Loop, const Lockstep &Shape,
                  NodeEmitter Emit);
void emitOptimisticLoop(Emitter &E, const AstNode &Loop,
                        const OptimisticLoop &Form, const Lockstep &Shape,
                        NodeEmitter Emit);
void emitFrontLoop(Emitter &E, const AstNode &Loop, const FrontLoop &Form,
                   const Lockstep &Shape, NodeEmitter Emit);
void emitTransposingLoop(Emitter &E, const AstNode &Loop,
                         const TransposingLoop &Form, const Lockstep &Shape,
                         NodeEmitter Emit);
void emitStencilLoop(Emitter &E, const AstNode &Loop, const StencilLoop &Form,
                     const Lockstep &Outer);

/// An integer of \p Count bits, at most 64, that tell whether \p Condition
/// holds for the current value of \p Along and for those that follow.
Value *emitBits(Emitter &E, const Formula &Condition, Var Along,
                unsigned Count);

/// The mask that has \p Bits as its lanes.
Value *spreadBits(IRBuilder<> &B, Value *Bits, bool HasPredicates);

/// The type in which a scalar or a vector waits in memory, with an address for
/// each lane.
Type *inWholeBytes(const DataLayout &DL, Type *Ty);

/// Transposes the squares that lie side by side in \p Rows.
void transpose(IRBuilder<> &B, MutableArrayRef<Value *> Rows);

/// The vectors of a buffer in registers, by row and then by vector.
ArrayRef<AllocaInst *> registersOf(Emitter &E, unsigned BufferIndex,
                                   const Lockstep &Shape);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_EMIT_TILELOOPEMITTER_H
