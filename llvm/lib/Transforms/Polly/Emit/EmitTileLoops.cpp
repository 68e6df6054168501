//===- EmitTileLoops.cpp - Sums that run without their rare calls ---------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AssignmentEmitter.h"
#include "llvm/IR/ProfDataUtils.h"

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

/// The type in which one lane of a register waits in memory.
static Type *inWholeBytes(const DataLayout &DL, Type *Ty) {
  return Ty->isIntOrIntVectorTy()
             ? Ty->getWithNewBitWidth(
                   DL.getTypeAllocSizeInBits(Ty->getScalarType()))
             : Ty;
}

static void emitOptimistically(Emitter &E, const AstNode &Loop,
                               const OptimisticLoop &Form,
                               const Lockstep &Shape, NodeEmitter Emit) {
  IRBuilder<> &B = E.B;
  unsigned Count = Shape.Rows * Shape.Vectors;
  DenseMap<unsigned, AllocaInst *> Saved;
  // Visits each vector of each buffer, with the place where it is saved.
  auto ForEachVector =
      [&](ArrayRef<unsigned> Buffers,
          function_ref<void(AllocaInst *, Type *, Value *)> Visit) {
        for (unsigned Index : Buffers)
          for (auto [I, Vector] : enumerate(registersOf(E, Index, Shape))) {
            Type *Ty = inWholeBytes(E.DL, Vector->getAllocatedType());
            AllocaInst *&All = Saved[Index];
            if (!All) {
              All = E.newLocal(Ty, "before");
              All->setOperand(0, B.getInt32(Count));
            }
            Visit(Vector, Ty, B.CreateConstGEP1_32(Ty, All, I));
          }
      };
  auto Load = [&](AllocaInst *Vector) {
    return B.CreateLoad(Vector->getAllocatedType(), Vector);
  };
  ForEachVector(Form.Registers.getArrayRef(),
                [&](AllocaInst *Vector, Type *Ty, Value *Place) {
                  // Volatile, or the copy would take registers from the loop.
                  B.CreateStore(B.CreateZExt(B.CreateFreeze(Load(Vector)), Ty),
                                Place, /*isVolatile=*/true);
                });

  AstNode Plain = Loop;
  Plain.Form.reset();
  LoopMode Hopeful, Exact;
  Hopeful.Optimistic = &Form;
  Emit(Plain, {Shape.Rows, Shape.Vectors, Shape.Lanes, &Hopeful});

  // A sum that was NaN before is right as it is.
  Value *Turned = nullptr;
  ForEachVector(Form.Sums.getArrayRef(),
                [&](AllocaInst *Vector, Type *Ty, Value *Place) {
                  Value *Before = B.CreateLoad(Ty, Place, /*isVolatile=*/true),
                        *After = B.CreateFreeze(Load(Vector));
                  Value *Own = B.CreateAnd(B.CreateFCmpUNO(After, After),
                                           B.CreateFCmpORD(Before, Before));
                  Turned = Turned ? B.CreateOr(Turned, Own) : Own;
                });
  Plain.Treatment = AstNode::LeaveAlone;
  Value *Width =
      B.CreateElementCount(B.getInt64Ty(), Shape.Lanes * Shape.Vectors);
  auto RedoPosition = [&](Value *Position) {
    Exact.Row = B.CreateUDiv(Position, Width);
    Exact.Lane = B.CreateURem(Position, Width);
    auto PlaceOf = [&](unsigned Index) {
      return B.CreateGEP(Saved[Index]->getAllocatedType()->getScalarType(),
                         Saved[Index], Position);
    };
    for (unsigned Index : Form.Registers) {
      Type *Ty = E.Program.Buffers[Index].Ty;
      B.CreateStore(
          B.CreateTrunc(B.CreateLoad(inWholeBytes(E.DL, Ty), PlaceOf(Index)),
                        Ty),
          Exact.Registers[Index] = E.newLocal(Ty, "exact"));
    }
    Emit(Plain, {1, 1, ElementCount::getFixed(1), &Exact});
    for (unsigned Index : Form.Registers) {
      Type *Ty = E.Program.Buffers[Index].Ty;
      B.CreateStore(B.CreateZExt(B.CreateLoad(Ty, Exact.Registers[Index]),
                                 inWholeBytes(E.DL, Ty)),
                    PlaceOf(Index));
    }
  };
  BranchInst *Test = E.emitIf(B.CreateOrReduce(Turned), [&] {
    E.emitLoop(
        B.getInt64(0),
        B.CreateSub(B.CreateMul(Width, B.getInt64(Shape.Rows)), B.getInt64(1)),
        RedoPosition);
    ForEachVector(Form.Registers.getArrayRef(),
                  [&](AllocaInst *Vector, Type *Ty, Value *Place) {
                    B.CreateStore(B.CreateTrunc(B.CreateLoad(Ty, Place),
                                                Vector->getAllocatedType()),
                                  Vector);
                  });
  });
  setBranchWeights(*Test, {1, 1 << 20}, /*IsExpected=*/false);
}

void polly::emitTileLoop(Emitter &E, const AstNode &Loop, const Lockstep &Shape,
                         NodeEmitter Emit) {
  if (const auto *Form = std::get_if<OptimisticLoop>(&Loop.Form->How))
    return emitOptimistically(E, Loop, *Form, Shape, Emit);
  if (const auto *Form = std::get_if<DotLoop>(&Loop.Form->How))
    return AssignmentEmitter(E, *Loop.Children[0].Write, Shape)
        .runDotProducts(Loop, *Form);
  emitFrontLoop(E, Loop, std::get<FrontLoop>(Loop.Form->How), Shape, Emit);
}
