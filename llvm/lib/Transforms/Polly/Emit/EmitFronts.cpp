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
  void transposeStage(const Window &W);
  void copyRows(const Window &W, bool IsEntering, Value *IsSteady);
  void copyCells(const Window &W, bool IsEntering, Value *IsSteady);
  void move(const Window &W, bool IsEntering, Value *IsSteady);
  void enter(const Window &W, ArrayRef<AllocaInst *> Registers, Value *Slot,
             bool IsSteady);
  void leave(const Window &W, ArrayRef<AllocaInst *> Registers, Value *Slot,
             bool IsSteady);

  Emitter &E;
  IRBuilder<> &B;
  const AstNode &Loop;
  const FrontLoop &Form;
  LoopMode Mode;
  Lockstep Shape;
  unsigned Lanes;
  /// The first step of the chunk.
  Value *Start = nullptr;
};
} // namespace

void FrontEmitter::transposeStage(const Window &W) {
  E.emitLoop(B.getInt64(0), B.getInt64(Lanes / Form.Chunk - 1),
             [&](Value *Square) {
               auto Index = [&](unsigned Row) {
                 return B.CreateAdd(B.CreateMul(Square, B.getInt64(Form.Chunk)),
                                    B.getInt64(Row));
               };
               SmallVector<Value *, 16> Rows;
               for (unsigned Row : seq(Form.Chunk))
                 Rows.push_back(loadStaged(W, Index(Row)));
               transpose(B, Rows);
               for (auto [Row, Content] : enumerate(Rows))
                 storeStaged(W, Index(Row), Content);
             });
}

void FrontEmitter::copyRows(const Window &W, bool IsEntering, Value *IsSteady) {
  const Assignment &Move = IsEntering ? *W.Entering : *W.Leaving;
  Align Alignment = Move.Target.Alignment;
  int64_t Direction = descends(W) ? -1 : 1;
  Value *Lowest =
      B.CreateAdd(Start, B.getInt64(descends(W) ? Form.Chunk - 1 : 0));
  auto AddressOf = [&](Value *Lane) {
    E.Variables[Loop.Bound] = Lowest;
    return AssignmentEmitter(E, Move, Shape).laneAddress(Move.Target, Lane);
  };
  auto CopyWhole = [&](Value *Lane) {
    Value *Address = AddressOf(Lane);
    if (IsEntering)
      storeStaged(W, Lane,
                  B.CreateAlignedLoad(chunkType(W), Address, Alignment));
    else
      B.CreateAlignedStore(loadStaged(W, Lane), Address, Alignment);
    // No prefetcher follows so many rows.
    constexpr int64_t BytesAhead = 3 * Machine::LineBytes;
    if (IsEntering || !W.Entering)
      B.CreateIntrinsic(
          Intrinsic::prefetch, Address->getType(),
          {B.CreatePtrAdd(Address, B.getInt64(Direction * BytesAhead)),
           B.getInt32(0), B.getInt32(3), B.getInt32(1)});
  };
  auto CopyPart = [&](Value *Lane) {
    E.Variables[Var::lane()] = Lane;
    E.Variables[Loop.Bound] = Start;
    Value *Bits = emitBits(E, Move.Mask, Loop.Bound, Form.Chunk);
    E.emitIf(B.CreateIsNotNull(Bits), [&] {
      Value *Mask = B.CreateBitCast(
          Bits, FixedVectorType::get(B.getInt1Ty(), Form.Chunk));
      if (descends(W))
        Mask = B.CreateVectorReverse(Mask);
      if (IsEntering)
        storeStaged(W, Lane,
                    B.CreateMaskedLoad(chunkType(W), AddressOf(Lane), Alignment,
                                       Mask,
                                       Constant::getNullValue(chunkType(W))));
      else
        B.CreateMaskedStore(loadStaged(W, Lane), AddressOf(Lane), Alignment,
                            Mask);
    });
  };
  Value *First = B.getInt64(0), *Last = B.getInt64(Lanes - 1);
  auto CopyParts = [&] { E.emitLoop(First, Last, CopyPart); };
  if (IsEntering ? W.EntersWhole : W.LeavesWhole)
    E.emitIf(IsSteady, [&] { E.emitLoop(First, Last, CopyWhole); }, CopyParts);
  else
    CopyParts();
}

/// Each cell goes straight to its transposed place, or comes from there.
void FrontEmitter::copyCells(const Window &W, bool IsEntering,
                             Value *IsSteady) {
  const Assignment &Move = IsEntering ? *W.Entering : *W.Leaving;
  Value *LastSlot = B.getInt64(Form.Chunk - 1);
  auto CopyAll = [&](const Formula &Exists) {
    E.emitLoop(B.getInt64(0), B.getInt64(Lanes - 1), [&](Value *Lane) {
      auto CopyOne = [&](Value *Slot) {
        E.Variables[Var::lane()] = Lane;
        E.Variables[Loop.Bound] = B.CreateNSWAdd(Start, Slot);
        E.emitIf(E.emitCondition(Exists), [&] {
          Value *InMemory =
              AssignmentEmitter(E, Move, Shape).laneAddress(Move.Target, Lane);
          Value *Square = B.CreateAnd(Lane, B.CreateNot(LastSlot));
          Value *OnStage =
              B.CreateGEP(W.Ty, staged(W, B.CreateAdd(Square, Slot)),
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
  };
  if (IsEntering ? W.EntersWhole : W.LeavesWhole)
    E.emitIf(IsSteady, [&] { CopyAll(1); }, [&] { CopyAll(Move.Mask); });
  else
    CopyAll(Move.Mask);
}

void FrontEmitter::move(const Window &W, bool IsEntering, Value *IsSteady) {
  if (!W.Stage || !(IsEntering ? W.Entering : W.Leaving))
    return;
  if (!W.IsDense)
    return copyCells(W, IsEntering, IsSteady);
  if (!IsEntering)
    transposeStage(W);
  copyRows(W, IsEntering, IsSteady);
  if (IsEntering)
    transposeStage(W);
}

/// Slides \p W on by one column.
void FrontEmitter::enter(const Window &W, ArrayRef<AllocaInst *> Registers,
                         Value *Slot, bool IsSteady) {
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
                         Value *Slot, bool IsSteady) {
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
  auto EmitSteps = [&](bool IsSteady) {
    BranchInst *Back = E.emitLoop(B.getInt64(0), LastSlot, [&](Value *Step) {
      E.Variables[Loop.Bound] = B.CreateNSWAdd(Start, Step);
      auto SlotOf = [&](const Window &W) {
        return descends(W) ? B.CreateSub(LastSlot, Step) : Step;
      };
      for (auto [W, Registers] : zip(Form.Windows, Mode.Windows))
        enter(W, Registers, SlotOf(W), IsSteady);
      Emit(Choice.Children[!IsSteady], Shape);
      for (auto [W, Registers] : zip(Form.Windows, Mode.Windows))
        leave(W, Registers, SlotOf(W), IsSteady);
    });
    setBranchWeights(*Back, {Form.Chunk - 1, 1}, /*IsExpected=*/false);
  };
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
               Value *IsSteady = IsSteadyAt(Start);
               IsSteady = B.CreateAnd(
                   IsSteady, IsSteadyAt(B.CreateNSWAdd(Start, LastSlot)));
               for (const Window &W : Form.Windows)
                 move(W, /*IsEntering=*/true, IsSteady);
               setBranchWeights(*E.emitIf(
                                    IsSteady, [&] { EmitSteps(true); },
                                    [&] { EmitSteps(false); }),
                                {15, 1}, /*IsExpected=*/false);
               for (const Window &W : Form.Windows)
                 move(W, /*IsEntering=*/false, IsSteady);
             });
}

void polly::emitFrontLoop(Emitter &E, const AstNode &Loop,
                          const FrontLoop &Form, const Lockstep &Shape,
                          NodeEmitter Emit) {
  FrontEmitter(E, Loop, Form, Shape).run(Emit);
}
