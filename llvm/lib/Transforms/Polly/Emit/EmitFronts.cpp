//===- EmitFronts.cpp - Windows that slide through registers --------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AssignmentEmitter.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::polly;

const FrontLoop::Tap *AssignmentEmitter::findTap(const Expr *Read) const {
  if (!Shape.Mode || !Shape.Mode->Front)
    return nullptr;
  auto It = Shape.Mode->Front->Taps.find({&A, Read});
  return It == Shape.Mode->Front->Taps.end() ? nullptr : &It->second;
}

Value *AssignmentEmitter::laneAddress(const Cell &C, Value *Lane,
                                      Value *Exists) {
  Emitter::Storage &S = storage(C);
  Value *Base = S.Base;
  if (C.Row) {
    auto Pointer = A.Reads.find(C.Row);
    Base = Pointer != A.Reads.end() && !isRegisters(Pointer->second)
               ? loadLane(Pointer->second, Lane, Exists)
               : value(C.Row, {0, 0});
    if (Base->getType()->isVectorTy())
      Base = B.CreateExtractElement(Base, Lane);
  }
  E.Variables[Var::lane()] = Lane;
  for (auto [Subscript, Stride] :
       drop_begin(zip(C.Subscripts, S.Strides), C.Row ? 1 : 0))
    Base = B.CreatePtrAdd(Base, B.CreateMul(E.emitInteger(Subscript), Stride));
  return Base;
}

Value *AssignmentEmitter::loadLane(const Cell &C, Value *Lane, Value *Exists) {
  Value *Pointer = laneAddress(C, Lane, Exists);
  return annotate(
      B.CreateAlignedLoad(C.Ty, Exists ? orZero(Pointer, Exists) : Pointer,
                          std::min(C.Alignment, Align(8))),
      &C);
}

Value *AssignmentEmitter::readWindow(const Expr *Node,
                                     const FrontLoop::Tap &Tap) {
  const Cell &C = A.Reads.at(Node);
  int Lanes = Shape.Lanes.getFixedValue();
  Value *Result =
      B.CreateLoad(widen(C.Ty), Shape.Mode->Windows[Tap.Window][Tap.Offset]);
  if (!Tap.Rows && Tap.IsAbsent.isConstant(0))
    return Result;
  // Lanes without an instance may have made a test of poison.
  Value *Active = activity(Node, {0, 0});
  if (Active)
    Active = B.CreateFreeze(widen(Active));

  // The rows next to the strip are in memory.
  if (Tap.Rows) {
    Value *Outside = PoisonValue::get(Result->getType());
    for (int Lane : seq(Lanes))
      if (int Row = Lane + Tap.Rows; Row < 0 || Row >= Lanes)
        Outside = B.CreateInsertElement(
            Outside,
            loadLane(C, B.getInt64(Lane),
                     Active ? B.CreateExtractElement(Active, Lane) : nullptr),
            (Row + Lanes) % Lanes);
    Result =
        Tap.Rows < 0
            ? B.CreateShuffleVector(
                  Outside, Result,
                  createSequentialMask(Lanes + Tap.Rows, Lanes, 0))
            : B.CreateShuffleVector(Result, Outside,
                                    createSequentialMask(Tap.Rows, Lanes, 0));
  }
  if (Tap.IsAbsent.isConstant(0))
    return Result;

  // So are the cells at the margins, of which a step has few.
  Type *Bits = B.getIntNTy(Lanes), *Numbers = widen(B.getInt8Ty());
  Value *Absent = B.CreateBitCast(
      both(widen(laneCondition(Tap.IsAbsent, {0, 0})), Active), Bits);
  AllocaInst *Left = E.newLocal(Bits, "absent"),
             *Filled = E.newLocal(Result->getType(), "filled");
  B.CreateStore(Absent, Left);
  B.CreateStore(Result, Filled);
  SaveAndRestore KnownValues(Values);
  SaveAndRestore KnownMasks(Masks);
  E.emitIf(B.CreateIsNotNull(Absent), [&] {
    E.emitRepeatedly([&] {
      Value *Rest = B.CreateLoad(Bits, Left);
      Value *Lane = B.CreateZExt(
          B.CreateBinaryIntrinsic(Intrinsic::cttz, Rest, B.getTrue()),
          B.getInt64Ty());
      Value *IsOwn = B.CreateICmpEQ(B.CreateStepVector(Numbers),
                                    widen(B.CreateTrunc(Lane, B.getInt8Ty())));
      Value *Content = widen(loadLane(C, Lane));
      B.CreateStore(B.CreateSelect(IsOwn, Content,
                                   B.CreateLoad(Result->getType(), Filled)),
                    Filled);
      Rest = B.CreateAnd(Rest, B.CreateSub(Rest, ConstantInt::get(Bits, 1)));
      B.CreateStore(Rest, Left);
      return B.CreateIsNotNull(Rest);
    });
  });
  return B.CreateLoad(Result->getType(), Filled);
}

namespace {
/// The steps run in chunks. Ahead of each, the next columns of each table are
/// copied to its stage and transposed there, in squares. Afterwards they go
/// back in the same way.
class FrontEmitter {
public:
  FrontEmitter(Emitter &E, const AstNode &Loop, const FrontLoop &Form,
               const Lockstep &Outer)
      : E(E), B(E.B), Loop(Loop), Form(Form), Shape{1, 1, Outer.Lanes, &Mode},
        Lanes(Outer.Lanes.getFixedValue()) {}

  void run(NodeEmitter Emit);

private:
  using Window = FrontLoop::Window;

  Type *chunkType(const Window &W) const {
    return FixedVectorType::get(W.Ty, Form.Chunk);
  }
  Value *staged(const Window &W, Value *Index) {
    return B.CreateGEP(chunkType(W), E.Buffers[*W.Stage].Base, Index);
  }
  Value *loadStaged(const Window &W, Value *Index) {
    return B.CreateAlignedLoad(chunkType(W), staged(W, Index), Align(1));
  }
  void storeStaged(const Window &W, Value *Index, Value *Content) {
    B.CreateAlignedStore(Content, staged(W, Index), Align(1));
  }
  bool descends(const Window &W) const {
    const Assignment &Move = W.Entering ? *W.Entering : *W.Leaving;
    return W.IsDense && Move.Target.Subscripts.back().slope(Loop.Bound) < 0;
  }
  bool isWhole(const Window &W, bool IsEntering) const {
    return IsSteady && (IsEntering ? W.EntersWhole : W.LeavesWhole);
  }
  void repeat(unsigned Count, function_ref<void(Value *)> Body);
  void transposeSquares(function_ref<Value *(Value *)> Load,
                        function_ref<void(Value *, Value *)> Store);
  Value *addressOfChunk(const Window &W, const Assignment &Move, Value *Lane);
  void copyWholeRows(const Window &W, bool IsEntering);
  void copyPartialRows(const Window &W, bool IsEntering);
  void copyCells(const Window &W, bool IsEntering);
  void move(const Window &W, bool IsEntering);
  void enter(const Window &W, ArrayRef<AllocaInst *> Registers, Value *Slot);
  void leave(const Window &W, ArrayRef<AllocaInst *> Registers, Value *Slot);
  void emitChunk(bool OfSteadySteps, NodeEmitter Emit);

  Emitter &E;
  IRBuilder<> &B;
  const AstNode &Loop;
  const FrontLoop &Form;
  LoopMode Mode;
  Lockstep Shape;
  unsigned Lanes;
  /// The first step of the chunk, and whether all its steps are steady.
  Value *Start = nullptr;
  bool IsSteady = false;
};
} // namespace

void FrontEmitter::repeat(unsigned Count, function_ref<void(Value *)> Body) {
  setBranchWeights(*E.emitLoop(B.getInt64(0), B.getInt64(Count - 1), Body),
                   {Count - 1, 1}, /*IsExpected=*/false);
}

/// Takes each square, row by row, from \p Load to \p Store.
void FrontEmitter::transposeSquares(
    function_ref<Value *(Value *)> Load,
    function_ref<void(Value *, Value *)> Store) {
  repeat(Lanes / Form.Chunk, [&](Value *Square) {
    auto Index = [&](unsigned Row) {
      return B.CreateAdd(B.CreateMul(Square, B.getInt64(Form.Chunk)),
                         B.getInt64(Row));
    };
    SmallVector<Value *, 16> Rows;
    for (unsigned Row : seq(Form.Chunk))
      Rows.push_back(Load(Index(Row)));
    transpose(B, Rows);
    for (auto [Row, Content] : enumerate(Rows))
      Store(Index(Row), Content);
  });
}

Value *FrontEmitter::addressOfChunk(const Window &W, const Assignment &Move,
                                    Value *Lane) {
  E.Variables[Loop.Bound] =
      B.CreateAdd(Start, B.getInt64(descends(W) ? Form.Chunk - 1 : 0));
  return AssignmentEmitter(E, Move, Shape).laneAddress(Move.Target, Lane);
}

/// The rows are transposed on their way.
void FrontEmitter::copyWholeRows(const Window &W, bool IsEntering) {
  const Assignment &Move = IsEntering ? *W.Entering : *W.Leaving;
  auto AddressOf = [&](Value *Lane) {
    Value *Address = addressOfChunk(W, Move, Lane);
    // No prefetcher follows so many rows.
    constexpr int64_t BytesAhead = 3 * Machine::LineBytes;
    if (IsEntering || !W.Entering)
      B.CreateIntrinsic(
          Intrinsic::prefetch, Address->getType(),
          {B.CreatePtrAdd(Address,
                          B.getInt64(descends(W) ? -BytesAhead : BytesAhead)),
           B.getInt32(0), B.getInt32(3), B.getInt32(1)});
    return Address;
  };
  transposeSquares(
      [&](Value *Lane) -> Value * {
        return IsEntering ? B.CreateAlignedLoad(chunkType(W), AddressOf(Lane),
                                                Move.Target.Alignment)
                          : loadStaged(W, Lane);
      },
      [&](Value *Lane, Value *Content) {
        if (IsEntering)
          storeStaged(W, Lane, Content);
        else
          B.CreateAlignedStore(Content, AddressOf(Lane), Move.Target.Alignment);
      });
}

/// The rows are transposed on the stage.
void FrontEmitter::copyPartialRows(const Window &W, bool IsEntering) {
  const Assignment &Move = IsEntering ? *W.Entering : *W.Leaving;
  auto TransposeStage = [&] {
    transposeSquares(
        [&](Value *Index) { return loadStaged(W, Index); },
        [&](Value *Index, Value *Content) { storeStaged(W, Index, Content); });
  };
  if (!IsEntering)
    TransposeStage();
  E.emitLoop(B.getInt64(0), B.getInt64(Lanes - 1), [&](Value *Lane) {
    E.Variables[Var::lane()] = Lane;
    E.Variables[Loop.Bound] = Start;
    Value *Bits = emitBits(E, Move.Mask, Loop.Bound, Form.Chunk);
    auto Copy = [&](Value *Mask) {
      Value *Address = addressOfChunk(W, Move, Lane);
      if (IsEntering)
        storeStaged(W, Lane,
                    B.CreateMaskedLoad(chunkType(W), Address,
                                       Move.Target.Alignment, Mask,
                                       Constant::getNullValue(chunkType(W))));
      else
        B.CreateMaskedStore(loadStaged(W, Lane), Address, Move.Target.Alignment,
                            Mask);
    };
    auto CopyPart = [&] {
      E.emitIf(B.CreateIsNotNull(Bits), [&] {
        Value *Mask = spreadBits(B, Bits, Form.HasPredicates);
        Copy(descends(W) ? B.CreateVectorReverse(Mask) : Mask);
      });
    };
    // Most rows are whole even so, and other masks than predicates are slow.
    if (Form.HasPredicates)
      return CopyPart();
    E.emitIf(
        B.CreateIsNull(B.CreateNot(Bits)),
        [&] { Copy(B.CreateVectorSplat(Form.Chunk, B.getTrue())); }, CopyPart);
  });
  if (IsEntering)
    TransposeStage();
}

/// Each cell goes straight to its transposed place, or comes from there.
void FrontEmitter::copyCells(const Window &W, bool IsEntering) {
  const Assignment &Move = IsEntering ? *W.Entering : *W.Leaving;
  Value *LastSlot = B.getInt64(Form.Chunk - 1);
  Formula Exists = isWhole(W, IsEntering) ? 1 : Move.Mask;
  E.emitLoop(B.getInt64(0), B.getInt64(Lanes - 1), [&](Value *Lane) {
    auto CopyOne = [&](Value *Slot) {
      E.Variables[Var::lane()] = Lane;
      E.Variables[Loop.Bound] = B.CreateNSWAdd(Start, Slot);
      E.emitIf(E.emitCondition(Exists), [&] {
        Value *InMemory =
            AssignmentEmitter(E, Move, Shape).laneAddress(Move.Target, Lane);
        Value *Square = B.CreateAnd(Lane, B.CreateNot(LastSlot));
        Value *OnStage = B.CreateGEP(W.Ty, staged(W, B.CreateAdd(Square, Slot)),
                                     B.CreateAnd(Lane, LastSlot));
        B.CreateAlignedStore(
            B.CreateAlignedLoad(W.Ty, IsEntering ? InMemory : OnStage,
                                Align(1)),
            IsEntering ? OnStage : InMemory, Align(1));
      });
    };
    E.emitLoop(B.getInt64(0), LastSlot, CopyOne,
               Exists.isConstant(1) ? AstNode::Unroll : AstNode::LeaveAlone);
  });
}

void FrontEmitter::move(const Window &W, bool IsEntering) {
  if (!W.Stage || !(IsEntering ? W.Entering : W.Leaving))
    return;
  if (!W.IsDense)
    copyCells(W, IsEntering);
  else if (isWhole(W, IsEntering))
    copyWholeRows(W, IsEntering);
  else
    copyPartialRows(W, IsEntering);
}

/// Slides \p W on by one column.
void FrontEmitter::enter(const Window &W, ArrayRef<AllocaInst *> Registers,
                         Value *Slot) {
  Type *Ty = Registers[0]->getAllocatedType();
  Value *Leaving = B.CreateLoad(Ty, Registers[0]), *Entering;
  for (auto [To, From] : zip(Registers, Registers.drop_front()))
    B.CreateStore(B.CreateLoad(Ty, From), To);
  if (!W.Entering) {
    Entering = Constant::getNullValue(Ty);
  } else if (W.Stage) {
    SmallVector<Value *, 4> Pieces;
    for (unsigned First = 0; First < Lanes; First += Form.Chunk)
      Pieces.push_back(loadStaged(W, B.CreateAdd(Slot, B.getInt64(First))));
    Entering = Pieces.size() > 1 ? concatenateVectors(B, Pieces) : Pieces[0];
  } else {
    Value *Exists =
        IsSteady && W.EntersWhole ? nullptr : E.emitCondition(W.Entering->Mask);
    Value *Next = AssignmentEmitter(E, *W.Entering, Shape)
                      .loadLane(W.Entering->Target, B.getInt64(0), Exists);
    Entering = B.CreateShuffleVector(B.CreateVectorSplat(Lanes, Next), Leaving,
                                     createSequentialMask(Lanes - 1, Lanes, 0));
  }
  B.CreateStore(Entering, Registers.back());
}

void FrontEmitter::leave(const Window &W, ArrayRef<AllocaInst *> Registers,
                         Value *Slot) {
  if (!W.Leaving)
    return;
  Value *Content = B.CreateLoad(Registers[0]->getAllocatedType(),
                                Registers[W.LeavingOffset]);
  if (W.Stage) {
    for (unsigned First = 0; First < Lanes; First += Form.Chunk)
      storeStaged(W, B.CreateAdd(Slot, B.getInt64(First)),
                  B.CreateShuffleVector(
                      Content, createSequentialMask(First, Form.Chunk, 0)));
    return;
  }
  const Cell &Target = W.Leaving->Target;
  E.emitIf(IsSteady && W.LeavesWhole ? B.getTrue()
                                     : E.emitCondition(W.Leaving->Mask),
           [&] {
             B.CreateAlignedStore(
                 B.CreateExtractElement(Content, Lanes - 1),
                 AssignmentEmitter(E, *W.Leaving, Shape)
                     .laneAddress(Target, B.getInt64(Lanes - 1)),
                 Target.Alignment);
           });
}

void FrontEmitter::emitChunk(bool OfSteadySteps, NodeEmitter Emit) {
  IsSteady = OfSteadySteps;
  for (const Window &W : Form.Windows)
    move(W, /*IsEntering=*/true);
  repeat(Form.Chunk, [&](Value *Step) {
    E.Variables[Loop.Bound] = B.CreateNSWAdd(Start, Step);
    auto SlotOf = [&](const Window &W) {
      return descends(W) ? B.CreateSub(B.getInt64(Form.Chunk - 1), Step) : Step;
    };
    for (auto [W, Registers] : zip(Form.Windows, Mode.Windows))
      enter(W, Registers, SlotOf(W));
    Emit(Loop.Children[0].Children[!IsSteady], Shape);
    for (auto [W, Registers] : zip(Form.Windows, Mode.Windows))
      leave(W, Registers, SlotOf(W));
  });
  for (const Window &W : Form.Windows)
    move(W, /*IsEntering=*/false);
}

void FrontEmitter::run(NodeEmitter Emit) {
  Mode.Front = &Form;
  for (const Window &W : Form.Windows) {
    Type *Ty = FixedVectorType::get(W.Ty, Lanes);
    for (auto &Registers = Mode.Windows.emplace_back();
         Registers.size() < W.Width;)
      B.CreateStore(Constant::getNullValue(Ty),
                    Registers.emplace_back(E.newLocal(Ty, "window")));
  }
  const AstNode &Choice = Loop.Children[0];
  Value *LastSlot = B.getInt64(Form.Chunk - 1);
  auto IsSteadyAt = [&](Value *Step) {
    E.Variables[Loop.Bound] = Step;
    return E.emitCondition(Choice.Arguments[0]);
  };

  Value *First = E.emitInteger(Loop.Arguments[0]);
  Value *Length = B.CreateSub(E.emitInteger(Loop.Arguments[1]), First);
  E.emitLoop(B.getInt64(0), B.CreateAShr(Length, Log2_32(Form.Chunk)),
             [&](Value *Chunk) {
               Start = B.CreateNSWAdd(
                   First, B.CreateNSWMul(Chunk, B.getInt64(Form.Chunk)));
               Value *AreSteady = IsSteadyAt(Start);
               AreSteady = B.CreateAnd(
                   AreSteady, IsSteadyAt(B.CreateNSWAdd(Start, LastSlot)));
               setBranchWeights(*E.emitIf(
                                    AreSteady, [&] { emitChunk(true, Emit); },
                                    [&] { emitChunk(false, Emit); }),
                                {15, 1}, /*IsExpected=*/false);
             });
}

void polly::emitFrontLoop(Emitter &E, const AstNode &Loop,
                          const FrontLoop &Form, const Lockstep &Shape,
                          NodeEmitter Emit) {
  FrontEmitter(E, Loop, Form, Shape).run(Emit);
}
