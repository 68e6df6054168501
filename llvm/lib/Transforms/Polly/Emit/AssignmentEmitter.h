//===- AssignmentEmitter.h - One assignment in lockstep ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A node is computed once for each row and vector that it depends on, and
/// stays a scalar if it does not depend on the lane. Idle lanes compute
/// too, but touch no memory, cannot trap and raise no exception.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_EMIT_ASSIGNMENTEMITTER_H
#define LLVM_LIB_TRANSFORMS_POLLY_EMIT_ASSIGNMENTEMITTER_H

#include "TileLoopEmitter.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm::polly {

/// A row and a vector. Either is Shared for a value that is the same in all.
struct Position {
  static constexpr int Shared = -1;
  int Row, Vector;
};

class AssignmentEmitter {
public:
  AssignmentEmitter(Emitter &E, const Assignment &A, const Lockstep &Shape)
      : E(E), B(E.B), A(A), Shape(Shape), HasLanes(Shape.Lanes.isVector()) {}
  void run();
  Value *readAt(const Expr *Read, unsigned Row) {
    return value(Read, {int(Row), 0});
  }
  /// Emits all of \p Loop, whose body the assignment is.
  void runDotProducts(const AstNode &Loop, const DotLoop &Form);
  /// The address of \p C for one lane, which has to have that cell unless \p
  /// Exists says otherwise.
  Value *laneAddress(const Cell &C, Value *Lane, Value *Exists = nullptr);
  /// The address of \p C for each lane of one vector.
  SmallVector<Value *, 16> laneAddresses(const Cell &C, Position At);
  /// Gives zero, and reads nothing, where \p Exists is false.
  Value *loadLane(const Cell &C, Value *Lane, Value *Exists = nullptr);

private:
  enum Dependency { OnRow = 1, OnLane = 2 };
  /// The address of a cell: of its first lane if the lanes are adjacent.
  struct Address {
    Value *Pointer;
    bool IsAdjacent;
    /// If not zero, it is that of the first lane too, and the lanes lie so many
    /// cells apart.
    int Spacing = 0;
  };

  bool isRegisters(const Cell &C) const {
    return !C.Memory &&
           E.Program.Buffers[C.BufferIndex].Place == Buffer::Registers;
  }
  Emitter::Storage &storage(const Cell &C) {
    return C.Memory ? E.Arrays[C.Memory->Id] : E.Buffers[C.BufferIndex];
  }
  Type *widen(Type *Ty) const {
    return HasLanes ? VectorType::get(Ty, Shape.Lanes) : Ty;
  }
  Value *widen(Value *V) {
    return HasLanes && !V->getType()->isVectorTy()
               ? B.CreateVectorSplat(Shape.Lanes, V)
               : V;
  }
  static unsigned dependenciesOf(const Formula &F);
  unsigned dependencies(const Expr *Node);
  void bind(Position At, std::optional<unsigned> OnlyLane = std::nullopt);
  Value *both(Value *First, Value *Second);
  Value *laneCondition(const Formula &Condition, Position At);
  Value *mask(Position At);
  Value *activity(const Expr *Node, Position At);
  Value *element(const Cell &C, Position At);
  Address address(const Cell &C, Position At,
                  std::optional<unsigned> OnlyLane = std::nullopt);
  void parkIdleRow(Address &Of, const Cell &C, Position At, Value *Active);
  Instruction *annotate(Instruction *Access, const Cell *C);
  Value *unlessAll(Value *Mask, const Cell *C, function_ref<Value *()> Whole,
                   function_ref<Value *()> Masked);
  Value *load(Address From, Type *Ty, Align Alignment, Value *Active,
              const Cell *C);
  Value *orZero(Value *Pointer, Value *Active);
  std::pair<Value *, Value *> spread(Address At, Type *Ty, Value *Active);
  const FrontLoop::Tap *findTap(const Expr *Read) const;
  Value *readWindow(const Expr *Node, const FrontLoop::Tap &Tap);
  void prefetch(const Cell &C, Position At);
  void prefetchRows(const Cell &C);
  Value *read(const Expr *Node, const Cell &C, Position At);
  Value *readOnce(const Expr *Node, const Cell &C, Position At);
  Value *lookUp(const Expr *Node, Position At);
  Value *squareRoot(const Expr *Node, Value *Operand, Value *Active);
  Value *callEachLane(const Expr *Node, ArrayRef<Value *> Operands,
                      Value *Active);
  bool roundsToInteger(const Expr *Node) const;
  Value *roundToInteger(const Expr *Node, Value *Operand, Value *Active);
  bool isSilencedBy(const Expr *Node, const Expr *Packed) const;
  void silence(const Expr *Node, Position At,
               MutableArrayRef<Value *> Operands);
  Value *clearIdleLanes(Value *Content, Position At);
  Value *hide(Value *Mask);
  Value *selectRareCall(const Expr *Node, Position At);
  Value *operate(const Expr *Node, Position At);
  Value *value(const Expr *Node, Position At);
  void write(Value *Stored, Value *Active, Position At);

  Emitter &E;
  IRBuilder<> &B;
  const Assignment &A;
  const Lockstep &Shape;
  bool HasLanes;

  /// The tests of the statement, once they are known for the current position.
  Value *Passed = nullptr;
  DenseMap<const Expr *, unsigned> Dependencies;
  DenseMap<std::tuple<const Expr *, int, int>, Value *> Values;
  DenseMap<std::pair<int, int>, Value *> Masks;
  SmallPtrSet<const Array *, 4> Prefetched;
  /// The cells that earlier rows have loaded.
  struct Loaded {
    const Array *From;
    SmallVector<Linear, 3> Subscripts;
    int Vector;
    Value *Content;
  };
  std::vector<Loaded> Neighbours;
};

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_EMIT_ASSIGNMENTEMITTER_H
