//===- EmitAssignment.cpp - One statement, as scalars or vectors ----------===//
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
/// whatever they like, but touch no memory and cannot trap.
///
//===----------------------------------------------------------------------===//

#include "Emitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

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

private:
  enum Dependency { OnRow = 1, OnLane = 2 };
  /// The address of a cell: of its first lane if the lanes are adjacent.
  struct Address {
    Value *Pointer;
    bool IsAdjacent;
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
  unsigned dependencies(const Expr *Node);
  void bind(Position At, std::optional<unsigned> OnlyLane = std::nullopt);
  Value *both(Value *First, Value *Second);
  Value *mask(Position At);
  Value *activity(const Expr *Node, Position At);
  AllocaInst *element(const Cell &C, Position At);
  Address address(const Cell &C, Position At,
                  std::optional<unsigned> OnlyLane = std::nullopt);
  Instruction *annotate(Instruction *Access, const Cell *C);
  Value *load(Address From, Type *Ty, Align Alignment, Value *Active,
              const Cell *C);
  void prefetch(const Cell &C, Position At);
  void prefetchRows(const Cell &C);
  Value *read(const Expr *Node, const Cell &C, Position At);
  Value *readOnce(const Expr *Node, const Cell &C, Position At);
  Value *squareRoot(const Expr *Node, Value *Operand, Value *Active);
  Value *callEachLane(const Expr *Node, ArrayRef<Value *> Operands,
                      Value *Active);
  Value *selectRareCall(const Expr *Node, Position At);
  Value *operate(const Expr *Node, Position At);
  Value *value(const Expr *Node, Position At);
  void write(Value *Stored, Value *Active, Position At);

  Emitter &E;
  IRBuilder<> &B;
  const Assignment &A;
  const Lockstep &Shape;
  bool HasLanes;
  /// The guard of the statement, once it is known for the current position.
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

} // namespace

static unsigned dependenciesOf(const Formula &F) {
  return F.involves(Var::row()) | F.involves(Var::lane()) << 1;
}

unsigned AssignmentEmitter::dependencies(const Expr *Node) {
  if (auto It = Dependencies.find(Node); It != Dependencies.end())
    return It->second;
  unsigned Result = Node->IsOpaque ? OnRow | OnLane : 0;
  auto Read = A.Reads.find(Node);
  if (Read != A.Reads.end()) {
    const Cell &C = Read->second;
    for (const Formula &Subscript : C.Subscripts)
      Result |= dependenciesOf(Subscript);
    if (isRegisters(C))
      Result = OnRow | OnLane;
    // An earlier row may have written it.
    if (&storage(C) == &storage(A.Target))
      Result |= OnRow;
    if (C.Row)
      Result |= dependencies(C.Row);
    if (Node->Guard && !C.IsPadded)
      Result |= dependencies(Node->Guard);
  } else {
    if (auto It = A.Formulas.find(Node); It != A.Formulas.end())
      Result |= dependenciesOf(It->second);
    for (const Expr *Input : Node->inputs())
      Result |= dependencies(Input);
  }
  return Dependencies[Node] = Result;
}

void AssignmentEmitter::bind(Position At, std::optional<unsigned> OnlyLane) {
  E.Variables[Var::row()] = B.getInt64(std::max(At.Row, 0));
  Value *Lane = B.CreateMul(B.getInt64(std::max(At.Vector, 0)),
                            B.CreateElementCount(B.getInt64Ty(), Shape.Lanes));
  if (OnlyLane)
    Lane = B.CreateAdd(Lane, B.getInt64(*OnlyLane));
  else if (HasLanes)
    Lane = B.CreateAdd(widen(Lane), B.CreateStepVector(widen(B.getInt64Ty())));
  E.Variables[Var::lane()] = Lane;
}

/// Null stands for true.
Value *AssignmentEmitter::both(Value *First, Value *Second) {
  if (!First || !Second)
    return First ? First : Second;
  Value *Pair[] = {First, Second};
  E.matchShapes(Pair);
  return B.CreateLogicalAnd(Pair[0], Pair[1]);
}

/// The lanes that have an instance, in any of the positions that \p At covers.
Value *AssignmentEmitter::mask(Position At) {
  unsigned Varies = dependenciesOf(A.Mask);
  if (!(Varies & OnRow))
    At.Row = Position::Shared;
  if (!(Varies & OnLane))
    At.Vector = Position::Shared;
  if (!HasLanes ||
      (At.Row == Position::Shared && At.Vector == Position::Shared))
    return nullptr;
  if (Value *Known = Masks.lookup({At.Row, At.Vector}))
    return Known;

  Value *Result = nullptr;
  auto Include = [&](Position Other) {
    Result = Result ? B.CreateOr(Result, mask(Other)) : mask(Other);
  };
  if (At.Row == Position::Shared && (Varies & OnRow)) {
    for (unsigned Row = 0; Row < Shape.Rows; ++Row)
      Include({int(Row), At.Vector});
  } else if (At.Vector == Position::Shared && (Varies & OnLane)) {
    for (unsigned Vector = 0; Vector < Shape.Vectors; ++Vector)
      Include({At.Row, int(Vector)});
    Result = B.CreateOrReduce(Result);
  } else {
    bind(At);
    Result = E.emitCondition(A.Mask);
  }
  return Masks[{At.Row, At.Vector}] = Result;
}

/// Where \p Node may take effect. A scalar if the node is one.
Value *AssignmentEmitter::activity(const Expr *Node, Position At) {
  Value *Own = Node->Guard ? value(Node->Guard, At) : nullptr;
  if (auto *C = dyn_cast_or_null<ConstantInt>(Own); C && C->isOne())
    Own = nullptr;
  Value *Result = both(both(mask(At), Passed), Own);
  if (Result && Result->getType()->isVectorTy() &&
      !(dependencies(Node) & OnLane))
    return B.CreateOrReduce(Result);
  return Result;
}

AllocaInst *AssignmentEmitter::element(const Cell &C, Position At) {
  SmallVectorImpl<AllocaInst *> &Elements = storage(C).Elements;
  while (Elements.size() < Shape.Rows * Shape.Vectors)
    Elements.push_back(
        E.newLocal(widen(C.Ty), E.Program.Buffers[C.BufferIndex].Name));
  return Elements[std::max(At.Row, 0) * Shape.Vectors + std::max(At.Vector, 0)];
}

AssignmentEmitter::Address
AssignmentEmitter::address(const Cell &C, Position At,
                           std::optional<unsigned> OnlyLane) {
  Emitter::Storage &S = storage(C);
  Value *Base = C.Row ? value(C.Row, At) : S.Base;
  bool IsAdjacent = HasLanes && !Base->getType()->isVectorTy();
  int64_t Step = 0;
  for (auto [Subscript, Stride] :
       drop_begin(zip(C.Subscripts, S.Strides), C.Row ? 1 : 0)) {
    std::optional<int64_t> Slope = Subscript.slope(Var::lane());
    auto *Bytes = dyn_cast<ConstantInt>(Stride);
    if (Slope && Bytes)
      Step += *Slope * Bytes->getSExtValue();
    else if (Slope != 0)
      IsAdjacent = false;
  }
  // A vector packs its bits, where an array gives each cell whole bytes.
  IsAdjacent &= 8 * Step == int64_t(E.DL.getTypeSizeInBits(C.Ty));

  bind(At, IsAdjacent ? OnlyLane.value_or(0) : OnlyLane);
  for (auto [Subscript, Stride] :
       drop_begin(zip(C.Subscripts, S.Strides), C.Row ? 1 : 0)) {
    Value *Factors[] = {E.emitInteger(Subscript), Stride};
    E.matchShapes(Factors);
    Base = B.CreatePtrAdd(Base, B.CreateMul(Factors[0], Factors[1]));
  }
  return {Base, IsAdjacent};
}

Instruction *AssignmentEmitter::annotate(Instruction *Access, const Cell *C) {
  if (C) {
    Access->setMetadata(LLVMContext::MD_alias_scope, storage(*C).Scope);
    Access->setMetadata(LLVMContext::MD_noalias, storage(*C).OtherScopes);
  }
  // A single variable is reused by all iterations, until it becomes a register.
  if (!C || C->Memory || !C->Subscripts.empty())
    Access->setMetadata(LLVMContext::MD_access_group, E.AccessGroup);
  return Access;
}

Value *AssignmentEmitter::load(Address From, Type *Ty, Align Alignment,
                               Value *Active, const Cell *C) {
  auto Plain = [&](Type *Loaded, Value *Pointer) -> Value * {
    return annotate(B.CreateAlignedLoad(Loaded, Pointer, Alignment), C);
  };
  if (From.IsAdjacent)
    return Active
               ? annotate(B.CreateMaskedLoad(widen(Ty), From.Pointer, Alignment,
                                             widen(Active),
                                             Constant::getNullValue(widen(Ty))),
                          C)
               : Plain(widen(Ty), From.Pointer);
  if (!HasLanes && Active)
    return E.emitConditionally(Active, [&] { return Plain(Ty, From.Pointer); });

  if (Active) {
    // Idle lanes read a zero from elsewhere, which takes no branch.
    Module &M = *E.F.getParent();
    Value *Choice[] = {Active, From.Pointer,
                       M.getOrInsertGlobal("polly.zero", B.getInt64Ty(), [&] {
                         auto *Zero = new GlobalVariable(
                             M, B.getInt64Ty(), /*isConstant=*/true,
                             GlobalValue::PrivateLinkage, B.getInt64(0),
                             "polly.zero");
                         Zero->setAlignment(Align(8));
                         return Zero;
                       })};
    E.matchShapes(Choice);
    From.Pointer = B.CreateSelect(Choice[0], Choice[1], Choice[2]);
    Alignment = std::min(Alignment, Align(8));
  }
  if (!From.Pointer->getType()->isVectorTy())
    return Plain(Ty, From.Pointer);
  return annotate(B.CreateMaskedGather(widen(Ty), From.Pointer, Alignment), C);
}

void AssignmentEmitter::prefetch(const Cell &C, Position At) {
  if (At.Vector > 0 || !C.Memory || C.Row)
    return;
  for (const Assignment::Prefetch &Ahead : A.LookAhead) {
    if (none_of(drop_end(C.Subscripts, !Ahead.IsAlongRow),
                [&](const Formula &F) { return F.involves(Ahead.Time); }))
      continue;
    Value *&Time = E.Variables[Ahead.Time];
    SaveAndRestore Later(Time, B.CreateAdd(Time, B.getInt64(Ahead.Steps)));
    Value *First = address(C, At).Pointer;
    // The vectors may straddle one more line than they fill, which along a row
    // is the first of the next.
    uint64_t Bytes =
        E.DL.getTypeStoreSize(widen(C.Ty)).getKnownMinValue() * Shape.Vectors;
    for (uint64_t Offset = 0;
         Offset < Bytes + (Ahead.IsAlongRow ? 0 : Machine::LineBytes);
         Offset += Machine::LineBytes)
      B.CreateIntrinsic(
          Intrinsic::prefetch, First->getType(),
          {B.CreatePtrAdd(First, B.getInt64(std::min(Offset, Bytes - 1))),
           B.getInt32(0), B.getInt32(Ahead.IsAlongRow ? 2 : 3), B.getInt32(1)});
  }
}

/// For lanes that each walk along a row of their own, more than the hardware
/// follows at once. They take turns, so that one prefetch a step serves all.
void AssignmentEmitter::prefetchRows(const Cell &C) {
  constexpr int64_t BytesAhead = 4 * Machine::LineBytes;
  if (A.LookAhead.empty() || !C.Memory || C.Row || Shape.Lanes.isScalable())
    return;
  Var Along = A.LookAhead[0].Time;
  int64_t Step =
      std::abs(C.Subscripts.back().slope(Along).value_or(0)) * C.Memory->unit();
  if (!Step || Step > BytesAhead || C.Subscripts.back().involves(Var::lane()) ||
      !Prefetched.insert(C.Memory).second)
    return;
  Value *&Time = E.Variables[Along];
  bind({0, 0});
  E.Variables[Var::lane()] = B.CreateURem(
      Time, B.getInt64(Shape.Vectors * Shape.Lanes.getFixedValue()));
  SaveAndRestore Later(Time, B.CreateAdd(Time, B.getInt64(BytesAhead / Step)));
  Value *Pointer = storage(C).Base;
  for (auto [Subscript, Stride] : zip(C.Subscripts, storage(C).Strides))
    Pointer =
        B.CreatePtrAdd(Pointer, B.CreateMul(E.emitInteger(Subscript), Stride));
  B.CreateIntrinsic(Intrinsic::prefetch, Pointer->getType(),
                    {Pointer, B.getInt32(0), B.getInt32(3), B.getInt32(1)});
}

Value *AssignmentEmitter::read(const Expr *Node, const Cell &C, Position At) {
  if (isRegisters(C))
    return B.CreateLoad(widen(C.Ty), element(C, At));
  bool IsAlwaysThere = C.IsPadded || (!C.Memory && C.Subscripts.empty());
  Value *Active = IsAlwaysThere ? nullptr : activity(Node, At);
  Address From = address(C, At);
  if (From.IsAdjacent)
    prefetch(C, At);
  else if (From.Pointer->getType()->isVectorTy())
    prefetchRows(C);
  // Scalar addresses spare the moves out of a vector of pointers.
  if (From.Pointer->getType()->isVectorTy() && !Active && !C.Row &&
      Shape.Lanes.isFixed()) {
    Value *Result = PoisonValue::get(widen(C.Ty));
    for (unsigned Lane = 0; Lane < Shape.Lanes.getFixedValue(); ++Lane)
      Result = B.CreateInsertElement(Result,
                                     load({address(C, At, Lane).Pointer, false},
                                          C.Ty, C.Alignment, nullptr, &C),
                                     Lane);
    return Result;
  }
  return load(From, C.Ty, C.Alignment, Active, &C);
}

/// The rows of a stencil read each other's cells, which LLVM fails to see.
Value *AssignmentEmitter::readOnce(const Expr *Node, const Cell &C,
                                   Position At) {
  if (At.Row == Position::Shared || !C.Memory || C.Row ||
      C.Memory == A.Target.Memory || Node->Guard || A.Guard ||
      !A.Mask.isConstant(1))
    return read(Node, C, At);
  SmallVector<Linear, 3> Subscripts;
  for (const Formula &Subscript : C.Subscripts) {
    std::optional<Linear> Own =
        Subscript.substitute({{Var::row(), At.Row}}).linear();
    if (!Own)
      return read(Node, C, At);
    Subscripts.push_back(*Own);
  }
  for (const Loaded &Earlier : Neighbours)
    if (Earlier.From == C.Memory && Earlier.Subscripts == Subscripts &&
        Earlier.Vector == At.Vector &&
        Earlier.Content->getType()->getScalarType() == C.Ty)
      return Earlier.Content;
  Neighbours.push_back({C.Memory, Subscripts, At.Vector, read(Node, C, At)});
  return Neighbours.back().Content;
}

/// Only a negative operand sets errno, and one call at the end does as well.
Value *AssignmentEmitter::squareRoot(const Expr *Node, Value *Operand,
                                     Value *Active) {
  E.SquareRoot = cast<CallInst>(Node->Source);
  Value *IsNegative =
      both(Active, B.CreateFCmpOLT(Operand,
                                   Constant::getNullValue(Operand->getType())));
  if (IsNegative->getType()->isVectorTy())
    IsNegative = B.CreateOrReduce(IsNegative);
  B.CreateStore(B.CreateOr(B.CreateLoad(B.getInt32Ty(), E.SawNegative),
                           B.CreateZExt(IsNegative, B.getInt32Ty())),
                E.SawNegative);
  return B.CreateUnaryIntrinsic(Intrinsic::sqrt, Operand, E.SquareRoot);
}

Value *AssignmentEmitter::callEachLane(const Expr *Node,
                                       ArrayRef<Value *> Operands,
                                       Value *Active) {
  auto Call = [&]() -> Value * {
    AllocaInst *Result = E.newLocal(widen(Node->Ty), "lanes");
    B.CreateStore(Constant::getNullValue(widen(Node->Ty)), Result);
    Value *Last = B.CreateSub(B.CreateElementCount(B.getInt64Ty(), Shape.Lanes),
                              B.getInt64(1));
    E.emitLoop(B.getInt64(0), Last, [&](Value *Lane) {
      auto Pick = [&](Value *V) {
        return V->getType()->isVectorTy() ? B.CreateExtractElement(V, Lane) : V;
      };
      E.emitIf(Active ? Pick(Active) : B.getTrue(), [&] {
        Value *Own =
            E.emitOperation(*Node, to_vector<3>(map_range(Operands, Pick)));
        if (Node->Ty->isFloatingPointTy())
          B.CreateStore(Own, B.CreateGEP(Node->Ty, Result, Lane));
        else
          B.CreateStore(B.CreateInsertElement(
                            B.CreateLoad(widen(Node->Ty), Result), Own, Lane),
                        Result);
      });
    });
    return B.CreateLoad(widen(Node->Ty), Result);
  };
  if (!Active)
    return Call();
  return E.emitConditionally(
      Active->getType()->isVectorTy() ? B.CreateOrReduce(Active) : Active,
      Call);
}

/// Whether \p Node selects a call that is there for a special case, such as the
/// product of complex infinities.
static bool selectsRareCall(const Expr *Node) {
  return Node->Opcode == Instruction::Select &&
         Node->Operands[1]->Opcode == Instruction::Call &&
         Node->Operands[1]->Guard &&
         none_of(postOrder(Node->Operands[1]),
                 [](const Expr *E) { return E->SetsErrno; });
}

/// Branches around the whole select, so that the usual path keeps no mask.
Value *AssignmentEmitter::selectRareCall(const Expr *Node, Position At) {
  Value *Test = B.CreateFreeze(widen(value(Node->Operands[0], At)));
  Value *Usual = widen(value(Node->Operands[2], At));
  SaveAndRestore KnownValues(Values);
  SaveAndRestore KnownMasks(Masks);
  SaveAndRestore KnownCells(Neighbours);
  return E.emitConditionally(
      B.CreateOrReduce(Test),
      [&] {
        return B.CreateSelect(Test, widen(value(Node->Operands[1], At)), Usual);
      },
      Usual);
}

Value *AssignmentEmitter::operate(const Expr *Node, Position At) {
  if (HasLanes && (dependencies(Node) & OnLane) && selectsRareCall(Node))
    return selectRareCall(Node, At);
  SmallVector<Value *, 3> Operands;
  for (const Expr *Operand : Node->Operands)
    Operands.push_back(value(Operand, At));
  Value *Active = Node->MayTrap ? activity(Node, At) : nullptr;
  auto IsVector = [](Value *V) { return V && V->getType()->isVectorTy(); };

  if (Node->IsOpaque && HasLanes)
    return callEachLane(Node, Operands, Active);
  if (auto *Call = dyn_cast_or_null<CallInst>(Node->Source)) {
    LibFunc Library;
    if (Node->SetsErrno && !E.N.OrdersErrno &&
        E.TLI.getLibFunc(*Call, Library) &&
        (Library == LibFunc_sqrt || Library == LibFunc_sqrtf))
      return squareRoot(Node, Operands[0], Active);
    Intrinsic::ID ID = Call->getIntrinsicID();
    bool HasVectorForm =
        isTriviallyVectorizable(ID) && !Node->MayTrap &&
        none_of(enumerate(Operands), [&](auto Operand) {
          return IsVector(Operand.value()) &&
                 isVectorIntrinsicWithScalarOpAtArg(ID, Operand.index());
        });
    if ((any_of(Operands, IsVector) || IsVector(Active)) && !HasVectorForm)
      return callEachLane(Node, Operands, Active);
  }
  if (!Active)
    return E.emitOperation(*Node, Operands);
  if (!Instruction::isIntDivRem(Node->Opcode))
    return E.emitConditionally(
        Active, [&] { return E.emitOperation(*Node, Operands); });
  Value *Choice[] = {Active, Operands[1], ConstantInt::get(Node->Ty, 1)};
  E.matchShapes(Choice);
  return E.emitOperation(
      *Node, {Operands[0], B.CreateSelect(Choice[0], Choice[1], Choice[2])});
}

Value *AssignmentEmitter::value(const Expr *Node, Position At) {
  // Under a guard, nothing is shared: it may not have been computed.
  if (unsigned Varies = dependencies(Node); !A.Guard)
    At = {Varies & OnRow ? At.Row : Position::Shared,
          Varies & OnLane ? At.Vector : Position::Shared};
  if (Value *Known = Values.lookup({Node, At.Row, At.Vector}))
    return Known;

  Value *Result;
  if (auto Read = A.Reads.find(Node); Read != A.Reads.end()) {
    Result = readOnce(Node, Read->second, At);
  } else if (Node->K == Expr::LiveIn) {
    Result = E.emitLiveIn(*Node);
  } else if (Node->K == Expr::Hoisted) {
    Result = E.HoistedValues.at(Node);
  } else if (Node->K == Expr::Lookup) {
    Value *Pointer = value(Node->Operands[0], At);
    Result =
        load({Pointer, false}, Node->Ty, getLoadStoreAlignment(Node->Source),
             activity(Node, At), nullptr);
  } else if (Node->K == Expr::Operation) {
    Result = operate(Node, At);
  } else {
    bind(At);
    const Formula &F = A.Formulas.at(Node);
    Result = Node->K == Expr::Index ? E.emitInteger(F) : E.emitCondition(F);
  }
  return Values[{Node, At.Row, At.Vector}] = Result;
}

void AssignmentEmitter::write(Value *Stored, Value *Active, Position At) {
  const Cell &C = A.Target;
  Stored = widen(Stored);
  if (isRegisters(C)) {
    if (Active && (A.KeepsIdleLanes || A.Guard))
      Stored = B.CreateSelect(Active, Stored,
                              B.CreateLoad(widen(C.Ty), element(C, At)));
    B.CreateStore(Stored, element(C, At));
    return;
  }
  if (C.IsPadded)
    Active = nullptr;
  Address To = address(C, At);
  if (To.IsAdjacent)
    prefetch(C, At);
  else if (To.Pointer->getType()->isVectorTy())
    prefetchRows(C);
  if (HasLanes && !To.IsAdjacent && !Active && !C.Row &&
      Shape.Lanes.isFixed()) {
    for (unsigned Lane = 0; Lane < Shape.Lanes.getFixedValue(); ++Lane)
      annotate(B.CreateAlignedStore(B.CreateExtractElement(Stored, Lane),
                                    address(C, At, Lane).Pointer, C.Alignment),
               &C);
  } else if (HasLanes && !To.IsAdjacent) {
    annotate(B.CreateMaskedScatter(Stored, widen(To.Pointer), C.Alignment,
                                   Active ? widen(Active) : nullptr),
             &C);
  } else if (Active) {
    annotate(
        B.CreateMaskedStore(Stored, To.Pointer, C.Alignment, widen(Active)),
        &C);
  } else {
    annotate(B.CreateAlignedStore(Stored, To.Pointer, C.Alignment), &C);
  }
}

void AssignmentEmitter::run() {
  // A load stalls behind a store to the same offset in another page, as between
  // the two arrays of a stencil. So all rows load before any stores.
  if (!HasLanes && !A.Guard && A.Mask.isConstant(1) && A.Target.Memory &&
      none_of(make_second_range(A.Reads),
              [&](const Cell &C) { return C.Memory == A.Target.Memory; }))
    for (unsigned Row = 0; Row < Shape.Rows; ++Row)
      value(A.Stored, {int(Row), 0});
  for (unsigned Row = 0; Row < Shape.Rows; ++Row)
    for (unsigned Vector = 0; Vector < Shape.Vectors; ++Vector) {
      Position At{int(Row), int(Vector)};
      if (HasLanes) {
        Passed = nullptr;
        if (A.Guard)
          Passed = value(A.Guard, At);
        Value *Stored = value(A.Stored, At);
        Value *Active = both(mask(At), Passed);
        if (!Passed || isRegisters(A.Target)) {
          write(Stored, Active, At);
          continue;
        }
        // A masked store is slow even if it stores nothing.
        if (A.Target.Row)
          value(A.Target.Row, At);
        E.emitIf(B.CreateOrReduce(widen(Active)),
                 [&] { write(Stored, Active, At); });
        continue;
      }
      // Scalars branch where vectors mask.
      auto Write = [&] { write(value(A.Stored, At), nullptr, At); };
      auto WriteIfPassed = [&] {
        if (A.Guard)
          E.emitIf(value(A.Guard, At), Write);
        else
          Write();
      };
      if (A.Mask.isConstant(1)) {
        WriteIfPassed();
        continue;
      }
      bind(At);
      E.emitIf(E.emitCondition(A.Mask), WriteIfPassed);
      Values.clear();
    }
}

void polly::emitAssignment(Emitter &E, const Assignment &A,
                           const Lockstep &Shape) {
  DebugLoc Outer = E.B.getCurrentDebugLocation();
  if (A.Location)
    E.B.SetCurrentDebugLocation(A.Location);
  AssignmentEmitter(E, A, Shape).run();
  E.B.SetCurrentDebugLocation(Outer);
}
