//===- EmitTileLoops.cpp - Loops with a form of their own -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AssignmentEmitter.h"

using namespace llvm;
using namespace llvm::polly;

ArrayRef<AllocaInst *> polly::registersOf(Emitter &E, unsigned BufferIndex,
                                          const Lockstep &Shape) {
  const Buffer &Of = E.Program.Buffers[BufferIndex];
  SmallVectorImpl<AllocaInst *> &Elements = E.Buffers[BufferIndex].Elements;
  while (Elements.size() < Shape.Rows * Shape.Vectors)
    Elements.push_back(E.newLocal(
        Shape.Lanes.isVector() ? VectorType::get(Of.Ty, Shape.Lanes) : Of.Ty,
        Of.Name));
  return ArrayRef(Elements).take_front(Shape.Rows * Shape.Vectors);
}

Type *polly::inWholeBytes(const DataLayout &DL, Type *Ty) {
  return Ty->isIntOrIntVectorTy()
             ? Ty->getWithNewBitWidth(
                   DL.getTypeAllocSizeInBits(Ty->getScalarType()))
             : Ty;
}

void polly::emitTileLoop(Emitter &E, const AstNode &Loop, const Lockstep &Shape,
                         NodeEmitter Emit) {
  if (const auto *Form = std::get_if<OptimisticLoop>(&Loop.Form->How))
    return emitOptimisticLoop(E, Loop, *Form, Shape, Emit);
  if (const auto *Form = std::get_if<DotLoop>(&Loop.Form->How))
    return AssignmentEmitter(E, *Loop.Children[0].Write, Shape)
        .runDotProducts(Loop, *Form);
  if (const auto *Form = std::get_if<TransposingLoop>(&Loop.Form->How))
    return emitTransposingLoop(E, Loop, *Form, Shape, Emit);
  if (const auto *Form = std::get_if<StencilLoop>(&Loop.Form->How))
    return emitStencilLoop(E, Loop, *Form, Shape);
  emitFrontLoop(E, Loop, std::get<FrontLoop>(Loop.Form->How), Shape, Emit);
}
