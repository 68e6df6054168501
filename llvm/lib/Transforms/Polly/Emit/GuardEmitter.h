//===- GuardEmitter.h - The checks ahead of a nest --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_EMIT_GUARDEMITTER_H
#define LLVM_LIB_TRANSFORMS_POLLY_EMIT_GUARDEMITTER_H

#include "Emitter.h"

namespace llvm::polly {

class GuardEmitter {
public:
  GuardEmitter(Emitter &E, function_ref<BasicBlock *(Outcome)> Fallback)
      : E(E), B(E.B), G(E.Program.Checks), Fallback(Fallback) {}
  Value *run();

private:
  /// The cells of an array, or of each of its rows, that lie between the least
  /// and the greatest subscripts.
  struct Box {
    const Array *Of;
    /// In bytes: where the first lies, and its size, or zero if there is none.
    Value *Offset, *Unit;
    struct Side {
      Value *Stride, *Steps;
    };
    SmallVector<Side, 3> Sides;
  };

  using ArrayPair = std::pair<const Array *, const Array *>;

  /// The bytes [Begin, End). For an array of rows: those of all rows together.
  struct Bytes {
    Value *Begin = nullptr, *End = nullptr;
    /// For an array of rows: the first and last, and the bytes of each relative
    /// to its pointer.
    const Array *Rows = nullptr;
    Value *FirstRow = nullptr, *LastRow = nullptr, *RowBegin = nullptr,
          *RowEnd = nullptr;
    /// Whether each row lies above the one before, and their number.
    Value *Ascends = nullptr, *NumRows = nullptr;
    const Formula *NextRow = nullptr;
  };

  // EmitGuard.cpp
  void require(Value *Holds, Outcome Otherwise);
  Value *checked(Intrinsic::ID Operation, Value *X, Value *Y);
  Value *add(Value *X, Value *Y) {
    return checked(Intrinsic::sadd_with_overflow, X, Y);
  }
  Value *multiply(Value *X, Value *Y) {
    return checked(Intrinsic::smul_with_overflow, X, Y);
  }
  Value *toInteger(Value *Pointer) {
    return B.CreatePtrToInt(Pointer, B.getInt64Ty());
  }
  Value *invariant(const Expr *Node);
  Value *parameter(Var V);
  Value *polynomial(const Polynomial &P);
  std::pair<Value *, Value *> bounds(const RangeCheck &R);
  void checkRanges(ArrayRef<RangeCheck> Ranges);
  Value *work(unsigned FromDepth = 0);
  void glanceAtSizes();
  void checkTraps();
  Value *sizeBuffers(Value *Threads);
  void narrowStrips();
  Value *allocate();

  // EmitOverlap.cpp
  std::optional<Box> locate(const Guard::Extent &Extent);
  Value *ifAccessed(const Guard::Extent &Extent, const Formula &F,
                    int64_t Otherwise = 0);
  Value *measure(const Box &Cells);
  Bytes measureRows(const Guard::Extent &Extent, const Box &Row);
  Bytes measure(const FootprintCheck &Check);
  Bytes bytesAt(Value *Pointer, uint64_t Size);
  Bytes bytesOf(const Expr *Load);
  Value *entryAfter(Value *Entry, Value *Last, const Formula &Next);
  void forEachEntry(Value *First, Value *Last, const Formula &Next,
                    function_ref<void(Value *)> Visit);
  void scan(const ColumnScan &Scan, function_ref<void(Value *)> Visit);
  void requireInVector(const Expr *Vector, Value *Pointer, uint64_t Size);
  void checkLengths();
  SmallVector<Bytes, 4> preservedBy(const Array &A);
  void inspectRows(Bytes &All);
  Bytes row(const Bytes &All, Value *Number);
  void requireMergedDisjoint(const Bytes &X, const Bytes &Y);
  void forEachPart(const Bytes &All,
                   function_ref<void(Value *, Value *, Value *)> Visit);
  void requirePartsDisjoint(const Bytes &X, const Bytes &Y, Value *IsObvious);
  void requireDisjoint(const Bytes &X, const Bytes &Y);
  void checkArrays();

  // EmitApart.cpp
  Value *follow(const Bytes &X, const Bytes &Y);
  SmallVector<Bytes, 8> checkByTable(ArrayRef<Box> Listed,
                                     ArrayRef<ArrayPair> Pairs);
  void checkFlatArrays(ArrayRef<Box> Boxes);

  // EmitGrids.cpp
  void checkGrids();

  Emitter &E;
  IRBuilder<> &B;
  const Guard &G;
  function_ref<BasicBlock *(Outcome)> Fallback;
  DenseMap<const Expr *, Value *> Invariants;
  DenseMap<const Array *, Bytes> Measured;
};

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_EMIT_GUARDEMITTER_H
