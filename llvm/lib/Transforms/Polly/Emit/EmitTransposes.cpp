//===- EmitTransposes.cpp - Lanes that each walk along a row --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AssignmentEmitter.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;
using namespace llvm::polly;

// Each shuffle is one instruction: they interleave within groups of 128 bits,
// and then exchange whole groups.
void polly::transpose(IRBuilder<> &B, MutableArrayRef<Value *> Rows) {
  auto *Ty = cast<FixedVectorType>(Rows[0]->getType());
  int Size = Rows.size(), Length = Ty->getNumElements();
  int Group = std::min<int>(Size, 128 / Ty->getScalarSizeInBits());
  // From gives a place in the two squares, as if they lay side by side.
  auto Shuffle = [&](Value *X, Value *Y, function_ref<int(int)> From) {
    return B.CreateShuffleVector(
        X, Y, map_to_vector<16>(seq(Length), [&](int I) {
          int Place = From(I % Size);
          return Place / Size * Length + I / Size * Size + Place % Size;
        }));
  };
  for (int Round = 1; Round < Group; Round *= 2) {
    SmallVector<Value *, 16> Old(Rows);
    for (int Row : seq(Size)) {
      int First = Row / Group * Group + Row % Group / 2;
      Rows[Row] = Shuffle(Old[First], Old[First + Group / 2], [&](int I) {
        return I % 2 * Size + I / Group * Group + Row % 2 * Group / 2 +
               I % Group / 2;
      });
    }
  }
  int Groups = Size / Group;
  for (int Round = 1; Round < Groups; Round *= 2) {
    SmallVector<Value *, 16> Old(Rows);
    for (int Row : seq(Size)) {
      int Block = Row / Group, Half = Groups / 2;
      int First = Block % Half * 2 * Group + Row % Group;
      Rows[Row] = Shuffle(Old[First], Old[First + Group], [&](int I) {
        return (I / Group * 2 + Block / Half) * Group + I % Group;
      });
    }
  }
}

/// Runs the steps from \p Start on, for the one vector of \p Shape.
static void emitChunk(Emitter &E, const Assignment &A, Var Step, Value *Start,
                      const TransposingLoop &Form, Lockstep Shape) {
  IRBuilder<> &B = E.B;
  unsigned Chunk = Form.Chunk;
  auto Locate = [&](const Cell &C) {
    E.Variables[Step] = Start;
    return AssignmentEmitter(E, A, Shape).laneAddresses(C, {0, 0});
  };
  auto Prefetched = [&](const Cell &C, Value *Address) {
    // No prefetcher follows so many rows.
    if (!A.LookAhead.empty() &&
        Chunk * E.DL.getTypeStoreSize(C.Ty) >= Machine::LineBytes / 2)
      B.CreateIntrinsic(
          Intrinsic::prefetch, Address->getType(),
          {B.CreatePtrAdd(Address, B.getInt64(3 * Machine::LineBytes)),
           B.getInt32(0), B.getInt32(3), B.getInt32(1)});
    return Address;
  };

  SmallVector<SmallVector<Value *, 16>, 2> Squares(Form.Walkers.size());
  for (auto [Read, Rows] : zip(Form.Walkers, Squares)) {
    if (!Read)
      continue;
    const Cell &C = A.Reads.at(Read);
    SmallVector<SmallVector<Value *, 4>, 16> Pieces(Chunk);
    for (auto [Lane, Address] : enumerate(Locate(C)))
      Pieces[Lane % Chunk].push_back(
          B.CreateAlignedLoad(FixedVectorType::get(C.Ty, Chunk),
                              Prefetched(C, Address), C.Alignment));
    for (ArrayRef<Value *> Row : Pieces)
      Rows.push_back(Row.size() > 1 ? concatenateVectors(B, Row) : Row[0]);
    transpose(B, Rows);
  }

  LoopMode Mode;
  for (unsigned Offset : seq(Chunk)) {
    for (auto [Read, Rows] : zip(Form.Walkers, Squares))
      Mode.Given[{Read, 0}] = Read ? Rows[Offset] : nullptr;
    E.Variables[Step] = B.CreateNSWAdd(Start, B.getInt64(Offset));
    emitAssignment(E, A, {1, 1, Shape.Lanes, &Mode});
    if (Value *Stored = Mode.Given.lookup({nullptr, 0}))
      Squares.back().push_back(Stored);
  }
  if (Form.Walkers.back())
    return;
  transpose(B, Squares.back());
  for (auto [Lane, Address] : enumerate(Locate(A.Target)))
    B.CreateAlignedStore(
        B.CreateShuffleVector(
            Squares.back()[Lane % Chunk],
            createSequentialMask(Lane - Lane % Chunk, Chunk, 0)),
        Prefetched(A.Target, Address), A.Target.Alignment);
}

void polly::emitTransposingLoop(Emitter &E, const AstNode &Loop,
                                const TransposingLoop &Form,
                                const Lockstep &Shape, NodeEmitter Emit) {
  IRBuilder<> &B = E.B;
  // Two variables that no formula has.
  const Var Vector{Var::Temporary, 0, 1}, Rest{Var::Temporary, 1, 1};
  AstNode Plain = Loop;
  Plain.Form.reset();
  Plain.Treatment = AstNode::LeaveAlone;
  Plain.IsEntered = false;
  Plain.Arguments[0] = Rest;
  // This gives it an assignment of its own.
  Plain.substitute(
      {{Var::lane(), Formula(Linear{{{Vector, Shape.Lanes.getFixedValue()},
                                     {Var::lane(), 1}}})}});
  Assignment *A = Plain.Children[0].Write.get();
  Lockstep One{1, 1, Shape.Lanes};

  Value *First = E.emitInteger(Loop.Arguments[0]);
  Value *Length = B.CreateSub(E.emitInteger(Loop.Arguments[1]),
                              B.CreateSub(First, B.getInt64(1)));
  Value *Chunks =
      B.CreateBinaryIntrinsic(Intrinsic::smax, B.getInt64(0),
                              B.CreateAShr(Length, Log2_32(Form.Chunk)));
  auto StartOf = [&](Value *Chunk) {
    return B.CreateNSWAdd(First, B.CreateNSWMul(Chunk, B.getInt64(Form.Chunk)));
  };
  auto ForEachVector = [&](function_ref<void()> Body) {
    E.emitLoop(B.getInt64(0), B.getInt64(Shape.Vectors - 1), [&](Value *Index) {
      E.Variables[Vector] = Index;
      Body();
    });
  };
  E.emitLoop(B.getInt64(0), B.CreateSub(Chunks, B.getInt64(1)),
             [&](Value *Chunk) {
               ForEachVector([&] {
                 emitChunk(E, *A, Loop.Bound, StartOf(Chunk), Form, One);
               });
             });
  E.Variables[Rest] = StartOf(Chunks);
  A->LookAhead.clear();
  ForEachVector([&] { Emit(Plain, One); });
}
