//===- EmitAssignment.cpp - Computes the value of an assignment -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AssignmentEmitter.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::polly;

unsigned AssignmentEmitter::dependenciesOf(const Formula &F) {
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
    // A window has all lanes, even for a statement that runs in one at a time.
    if (findTap(Node))
      Result |= OnLane;
    // An earlier row may have written it.
    if (&storage(C) == &storage(A.Target))
      Result |= OnRow;
    if (C.Row)
      Result |= dependencies(C.Row);
    if (Node->OnlyIf && !C.IsPadded)
      Result |= dependencies(Node->OnlyIf);
  } else {
    if (auto It = A.Formulas.find(Node); It != A.Formulas.end())
      Result |= dependenciesOf(It->second);
    for (const Expr *Input : Node->inputs())
      Result |= dependencies(Input);
  }
  return Dependencies[Node] = Result;
}

void AssignmentEmitter::bind(Position At, std::optional<unsigned> OnlyLane) {
  if (Shape.Mode && Shape.Mode->Lane) {
    E.Variables[Var::row()] = Shape.Mode->Row;
    E.Variables[Var::lane()] = Shape.Mode->Lane;
    return;
  }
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

/// Where \p Node may take effect. A scalar if the node is one.
Value *AssignmentEmitter::activity(const Expr *Node, Position At) {
  Value *Own = Node->OnlyIf ? value(Node->OnlyIf, At) : nullptr;
  if (auto *C = dyn_cast_or_null<ConstantInt>(Own); C && C->isOne())
    Own = nullptr;
  Value *Result = both(both(mask(At), Passed), Own);
  if (Result && Result->getType()->isVectorTy() &&
      !(dependencies(Node) & OnLane))
    return B.CreateOrReduce(Result);
  return Result;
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

/// Tells LLVM's vectorizer what it must know of a minimum or maximum.
static Value *permitAnyOrder(Value *Extremum) {
  auto *Choice = dyn_cast<SelectInst>(Extremum);
  for (Value *Part : {Extremum, Choice ? Choice->getCondition() : nullptr})
    if (isa_and_nonnull<SelectInst, FCmpInst, CallInst>(Part)) {
      cast<Instruction>(Part)->setHasNoNaNs(true);
      cast<Instruction>(Part)->setHasNoSignedZeros(true);
    }
  return Extremum;
}

Value *AssignmentEmitter::operate(const Expr *Node, Position At) {
  if (Shape.Mode && Shape.Mode->Optimistic &&
      Shape.Mode->Optimistic->Telltales.contains(Node))
    return value(Node->Operands[2], At);
  if (HasLanes && (dependencies(Node) & OnLane) && selectsRareCall(Node))
    return selectRareCall(Node, At);
  SmallVector<Value *, 3> Operands;
  for (const Expr *Operand : Node->Operands)
    Operands.push_back(value(Operand, At));
  silence(Node, At, Operands);
  Value *Active = Node->MayTrap ? activity(Node, At) : nullptr;
  auto IsVector = [](Value *V) { return V && V->getType()->isVectorTy(); };

  if (Node->IsOpaque && HasLanes)
    return callEachLane(Node, Operands, Active);
  if (auto *Call = dyn_cast_or_null<CallInst>(Node->Source)) {
    if (Node->SetsErrno && !E.N.OrdersErrno && isSquareRoot(*Node))
      return squareRoot(Node, Operands[0], Active);
    Intrinsic::ID ID = Call->getIntrinsicID();
    bool HasVectorForm =
        isTriviallyVectorizable(ID) && !Node->MayTrap &&
        none_of(enumerate(Operands), [&](auto Operand) {
          return IsVector(Operand.value()) &&
                 isVectorIntrinsicWithScalarOpAtArg(ID, Operand.index());
        });
    if ((any_of(Operands, IsVector) || IsVector(Active)) && !HasVectorForm)
      return roundsToInteger(Node) && IsVector(Operands[0])
                 ? roundToInteger(Node, Operands[0], Active)
                 : callEachLane(Node, Operands, Active);
  }
  if (Node->Extremum)
    return permitAnyOrder(E.emitOperation(*Node, Operands));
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
  // Under a test, nothing is shared: it may not have been computed.
  if (unsigned Varies = dependencies(Node); !A.OnlyIf)
    At = {Varies & OnRow ? At.Row : Position::Shared,
          Varies & OnLane ? At.Vector : Position::Shared};
  if (Value *Known = Values.lookup({Node, At.Row, At.Vector}))
    return Known;

  Value *Result;
  if (Value *Given = Shape.Mode
                         ? Shape.Mode->Given.lookup({Node, std::max(At.Row, 0)})
                         : nullptr) {
    Result = Given;
  } else if (const FrontLoop::Tap *Tap = findTap(Node)) {
    Result = clearIdleLanes(readWindow(Node, *Tap), At);
  } else if (auto Read = A.Reads.find(Node); Read != A.Reads.end()) {
    Result = readOnce(Node, Read->second, At);
    if (Read->second.HasStalePadding && Result->getType()->isVectorTy())
      Result = clearIdleLanes(Result, At);
  } else if (Node->K == Expr::LiveIn) {
    Result = E.emitLiveIn(*Node);
  } else if (Node->K == Expr::Hoisted) {
    Result = E.HoistedValues.at(Node);
  } else if (Node->K == Expr::Lookup) {
    Result = lookUp(Node, At);
  } else if (Node->K == Expr::Operation) {
    Result = operate(Node, At);
  } else {
    bind(At);
    const Formula &F = A.Formulas.at(Node);
    Result = Node->K == Expr::Index ? E.emitInteger(F) : E.emitCondition(F);
  }
  return Values[{Node, At.Row, At.Vector}] = Result;
}

void AssignmentEmitter::run() {
  // A load stalls behind a store to the same offset in another page, as between
  // the two arrays of a stencil. So all rows load before any stores.
  if (!HasLanes && !A.OnlyIf && A.Mask.isConstant(1) && A.Target.Memory &&
      none_of(make_second_range(A.Reads),
              [&](const Cell &C) { return C.Memory == A.Target.Memory; }))
    for (unsigned Row = 0; Row < Shape.Rows; ++Row)
      value(A.Stored, {int(Row), 0});
  for (unsigned Row = 0; Row < Shape.Rows; ++Row)
    for (unsigned Vector = 0; Vector < Shape.Vectors; ++Vector) {
      Position At{int(Row), int(Vector)};
      if (HasLanes) {
        Passed = nullptr;
        if (A.OnlyIf)
          Passed = value(A.OnlyIf, At);
        Value *Stored = value(A.Stored, At);
        Value *Active = both(hide(mask(At)), Passed);
        if (!Passed || isRegisters(A.Target) || A.Target.IsPadded ||
            findTap(nullptr)) {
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
        if (A.OnlyIf)
          E.emitIf(value(A.OnlyIf, At), Write);
        else
          Write();
      };
      if (A.Mask.isConstant(1)) {
        WriteIfPassed();
        continue;
      }
      bind(At);
      auto Pad = [&] { write(ConstantFP::getQNaN(A.Target.Ty), nullptr, At); };
      E.emitIf(E.emitCondition(A.Mask), WriteIfPassed,
               A.Target.IsPadded && A.Target.Ty->isFloatingPointTy()
                   ? function_ref<void()>(Pad)
                   : nullptr);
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
