//===- EmitOptimisticSums.cpp - Sums without their rare calls -------------===//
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

namespace {
class OptimisticEmitter {
public:
  OptimisticEmitter(Emitter &E, const AstNode &Loop, const OptimisticLoop &Form,
                    const Lockstep &Shape, NodeEmitter Emit)
      : E(E), B(E.B), Plain(Loop), Form(Form), Shape(Shape), Emit(Emit) {
    Plain.Form.reset();
  }

  void run();

private:
  Value *load(AllocaInst *Vector) {
    return B.CreateFreeze(B.CreateLoad(Vector->getAllocatedType(), Vector));
  }
  AllocaInst *newArray(Type *Ty);
  /// Where a vector of a buffer in registers waits in memory.
  Value *placeOf(unsigned Buffer, unsigned Vector) {
    return B.CreateConstGEP1_32(Saved[Buffer]->getAllocatedType(),
                                Saved[Buffer], Vector);
  }
  LoadInst *loadSaved(unsigned Buffer, unsigned Vector) {
    return B.CreateAlignedLoad(Saved[Buffer]->getAllocatedType(),
                               placeOf(Buffer, Vector),
                               Saved[Buffer]->getAlign());
  }
  StoreInst *save(Value *V, unsigned Buffer, unsigned Vector) {
    return B.CreateAlignedStore(V, placeOf(Buffer, Vector),
                                Saved[Buffer]->getAlign());
  }
  void redoPosition(Value *Position, Value *Width);
  void redo(ArrayRef<Value *> Turned);

  Emitter &E;
  IRBuilder<> &B;
  AstNode Plain;
  const OptimisticLoop &Form;
  const Lockstep &Shape;
  NodeEmitter Emit;
  /// What the registers held ahead of the loop, by the index of their buffer.
  DenseMap<unsigned, AllocaInst *> Saved;
};
} // namespace

/// Has an element for each row and lane.
AllocaInst *OptimisticEmitter::newArray(Type *Ty) {
  AllocaInst *Result =
      E.newLocal(VectorType::get(inWholeBytes(E.DL, Ty), Shape.Lanes), "saved");
  Result->setOperand(0, B.getInt32(Shape.Rows * Shape.Vectors));
  return Result;
}

void OptimisticEmitter::redoPosition(Value *Position, Value *Width) {
  LoopMode Exact;
  Exact.Row = B.CreateUDiv(Position, Width);
  Exact.Lane = B.CreateURem(Position, Width);
  auto StoredType = [&](unsigned Index) {
    return Saved[Index]->getAllocatedType()->getScalarType();
  };
  auto Place = [&](unsigned Index) {
    return B.CreateGEP(StoredType(Index), Saved[Index], Position);
  };
  for (unsigned Index : Form.Registers) {
    Type *Ty = E.Program.Buffers[Index].Ty;
    B.CreateStore(
        B.CreateTrunc(B.CreateLoad(StoredType(Index), Place(Index)), Ty),
        Exact.Registers[Index] = E.newLocal(Ty, "exact"));
  }
  Plain.Treatment = AstNode::LeaveAlone;
  Emit(Plain, {1, 1, ElementCount::getFixed(1), &Exact});
  for (unsigned Index : Form.Registers)
    B.CreateStore(B.CreateZExt(B.CreateLoad(E.Program.Buffers[Index].Ty,
                                            Exact.Registers[Index]),
                               StoredType(Index)),
                  Place(Index));
}

/// \p Turned has, for each vector, the lanes that need it.
void OptimisticEmitter::redo(ArrayRef<Value *> Turned) {
  AllocaInst *Flags = newArray(B.getInt8Ty());
  Type *FlagsTy = Flags->getAllocatedType();
  for (auto [Vector, Lanes] : enumerate(Turned)) {
    B.CreateAlignedStore(B.CreateSExt(Lanes, FlagsTy),
                         B.CreateConstGEP1_32(FlagsTy, Flags, Vector),
                         Flags->getAlign());
    for (unsigned Index : Form.Registers) {
      Type *Ty = Saved[Index]->getAllocatedType();
      Value *Now = B.CreateZExt(load(registersOf(E, Index, Shape)[Vector]), Ty);
      save(B.CreateSelect(Lanes, loadSaved(Index, Vector), Now), Index, Vector);
    }
  }
  Value *Width =
      B.CreateElementCount(B.getInt64Ty(), Shape.Lanes * Shape.Vectors);
  Value *Last =
      B.CreateSub(B.CreateMul(Width, B.getInt64(Shape.Rows)), B.getInt64(1));
  E.emitLoop(B.getInt64(0), Last, [&](Value *Position) {
    E.emitIf(B.CreateIsNotNull(
                 B.CreateLoad(B.getInt8Ty(), B.CreatePtrAdd(Flags, Position))),
             [&] { redoPosition(Position, Width); });
  });
  for (unsigned Index : Form.Registers)
    for (auto [Vector, To] : enumerate(registersOf(E, Index, Shape)))
      B.CreateStore(
          B.CreateTrunc(loadSaved(Index, Vector), To->getAllocatedType()), To);
}

void OptimisticEmitter::run() {
  // The copies are volatile, or they would take registers from the loop.
  for (unsigned Index : Form.Registers) {
    Type *Ty = (Saved[Index] = newArray(E.Program.Buffers[Index].Ty))
                   ->getAllocatedType();
    for (auto [Vector, From] : enumerate(registersOf(E, Index, Shape)))
      save(B.CreateZExt(load(From), Ty), Index, Vector)->setVolatile(true);
  }
  LoopMode Hopeful;
  Hopeful.Optimistic = &Form;
  Emit(Plain, {Shape.Rows, Shape.Vectors, Shape.Lanes, &Hopeful});

  // A sum that was NaN before is right as it is.
  SmallVector<Value *, 16> Turned(Shape.Rows * Shape.Vectors);
  for (unsigned Index : Form.Sums)
    for (auto [Vector, Sum] : enumerate(registersOf(E, Index, Shape))) {
      Value *After = load(Sum);
      LoadInst *Before = loadSaved(Index, Vector);
      Before->setVolatile(true);
      Value *Own = B.CreateAnd(B.CreateFCmpUNO(After, After),
                               B.CreateFCmpORD(Before, Before));
      Turned[Vector] = Turned[Vector] ? B.CreateOr(Turned[Vector], Own) : Own;
    }
  setBranchWeights(
      *E.emitIf(B.CreateOrReduce(B.CreateOr(Turned)), [&] { redo(Turned); }),
      {1, 1 << 20}, /*IsExpected=*/false);
}

void polly::emitOptimisticLoop(Emitter &E, const AstNode &Loop,
                               const OptimisticLoop &Form,
                               const Lockstep &Shape, NodeEmitter Emit) {
  OptimisticEmitter(E, Loop, Form, Shape, Emit).run();
}
