//===- EmitAccess.cpp - Loads, stores and prefetches ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AssignmentEmitter.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::polly;

Value *AssignmentEmitter::element(const Cell &C, Position At) {
  if (Shape.Mode && Shape.Mode->Lane)
    return Shape.Mode->Registers.at(C.BufferIndex);
  return registersOf(
      E, C.BufferIndex,
      Shape)[std::max(At.Row, 0) * Shape.Vectors + std::max(At.Vector, 0)];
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
  int64_t Bits = E.DL.getTypeSizeInBits(C.Ty), Spacing = 8 * Step / Bits;
  constexpr int64_t MaxSpacing = 4;
  IsAdjacent &= Spacing * Bits == 8 * Step;
  if (!IsAdjacent || Spacing == 1 || OnlyLane || Shape.Lanes.isScalable() ||
      Bits % 8 || !isPowerOf2_64(Bits) ||
      !(Spacing == -1 ||
        (C.MayInterleave && Spacing > 1 && Spacing <= MaxSpacing)))
    IsAdjacent &= std::exchange(Spacing, 0) == 1;
  else
    IsAdjacent = false;

  bind(At, IsAdjacent || Spacing ? OnlyLane.value_or(0) : OnlyLane);
  for (auto [Subscript, Stride] :
       drop_begin(zip(C.Subscripts, S.Strides), C.Row ? 1 : 0)) {
    if (Subscript.isConstant(0))
      continue;
    Value *Factors[] = {E.emitInteger(Subscript), Stride};
    E.matchShapes(Factors);
    Base = B.CreatePtrAdd(Base, B.CreateMul(Factors[0], Factors[1]));
  }
  return {Base, IsAdjacent, int(Spacing)};
}

/// Of many rows, LLVM would multiply out each address ahead of the loops, and
/// keep it on the stack. So they step from lane to lane, out of its sight.
SmallVector<Value *, 16> AssignmentEmitter::laneAddresses(const Cell &C,
                                                          Position At) {
  constexpr unsigned ManyLanes = 8;
  unsigned Lanes = Shape.Lanes.getFixedValue();
  bool Steps =
      Lanes * Shape.Vectors >= ManyLanes && !C.Row && E.DL.isLegalInteger(64);
  Value *Step = B.getInt64(0);
  for (auto [Subscript, Stride] : zip(C.Subscripts, storage(C).Strides))
    if (std::optional<int64_t> Slope = Subscript.slope(Var::lane()); !Slope)
      Steps = false;
    else if (*Slope)
      Step = B.CreateAdd(Step, B.CreateMul(Stride, B.getInt64(*Slope)));

  SmallVector<Value *, 16> Result;
  if (!Steps || isa<Constant>(Step)) {
    for (unsigned Lane : seq(Lanes))
      Result.push_back(C.Row ? laneAddress(C, B.getInt64(Lane))
                             : address(C, At, Lane).Pointer);
    return Result;
  }
  // Neighbours along a row share their steps.
  Cell Start = C;
  int64_t Along = C.Subscripts.back().linear().value_or(Linear()).Constant;
  Start.Subscripts.back() =
      Formula(Formula::Subtract, {C.Subscripts.back(), Along});
  Value *Offset = B.CreateMul(B.getInt64(Along), storage(C).Strides.back());
  Value *Even = address(Start, At, 0).Pointer;
  for (unsigned Lane : seq(Lanes)) {
    if (Lane % 2 == 0)
      Even = polly::hide(B, Lane ? B.CreatePtrAdd(Even, B.CreateShl(Step, 1))
                                 : Even);
    Result.push_back(
        B.CreatePtrAdd(Lane % 2 ? B.CreatePtrAdd(Even, Step) : Even, Offset));
  }
  return Result;
}

/// Where each of \p Lanes lies in a stretch of memory.
static SmallVector<int, 16> placesOfLanes(int Spacing, unsigned Lanes) {
  SmallVector<int, 16> Places;
  for (int Lane : seq<int>(Lanes))
    Places.push_back(Spacing > 0 ? Lane * Spacing : Lanes - 1 - Lane);
  return Places;
}

/// Moves the lanes of \p Vector to their places, with zeros between them.
static Value *toPlaces(IRBuilder<> &B, Value *Vector, int Spacing) {
  unsigned Lanes = cast<FixedVectorType>(Vector->getType())->getNumElements();
  SmallVector<int, 64> From(Lanes * std::abs(Spacing), Lanes);
  for (auto [Lane, Place] : enumerate(placesOfLanes(Spacing, Lanes)))
    From[Place] = Lane;
  return B.CreateShuffleVector(Vector,
                               Constant::getNullValue(Vector->getType()), From);
}

/// The start of the stretch of memory in which spaced lanes lie, and its mask.
std::pair<Value *, Value *> AssignmentEmitter::spread(Address At, Type *Ty,
                                                      Value *Active) {
  if (At.Spacing < 0)
    At.Pointer = B.CreateGEP(
        Ty, At.Pointer, B.getInt64(1 - int64_t(Shape.Lanes.getFixedValue())));
  return {At.Pointer,
          toPlaces(B, widen(Active ? Active : B.getTrue()), At.Spacing)};
}

/// Has those that are not \p Active read a zero from elsewhere, which takes no
/// branch.
Value *AssignmentEmitter::orZero(Value *Pointer, Value *Active) {
  Module &M = *E.F.getParent();
  Value *Choice[] = {
      Active, Pointer, M.getOrInsertGlobal("polly.zero", B.getInt64Ty(), [&] {
        auto *Zero = new GlobalVariable(M, B.getInt64Ty(), /*isConstant=*/true,
                                        GlobalValue::PrivateLinkage,
                                        B.getInt64(0), "polly.zero");
        Zero->setAlignment(Align(8));
        return Zero;
      })};
  E.matchShapes(Choice);
  Value *Result = B.CreateSelect(Choice[0], Choice[1], Choice[2]);
  if (auto *Select = dyn_cast<SelectInst>(Result))
    Select->setMetadata(LLVMContext::MD_unpredictable,
                        MDNode::get(B.getContext(), {}));
  return Result;
}

/// An idle row may lie beyond the array, where a masked access to a page that
/// is not mapped takes hundreds of cycles. It goes to the start of the array
/// instead.
void AssignmentEmitter::parkIdleRow(Address &Of, const Cell &C, Position At,
                                    Value *Active) {
  if (At.Row > 0 && Active && Active->getType()->isVectorTy() && C.Memory &&
      !C.Row && !C.IsPadded && (Of.IsAdjacent || Of.Spacing) &&
      A.Mask.involves(Var::row()))
    Of.Pointer =
        B.CreateSelect(B.CreateOrReduce(Active), Of.Pointer, storage(C).Base);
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

/// Most vectors at an edge are whole, which is worth a test where a mask takes
/// many branches.
Value *AssignmentEmitter::unlessAll(Value *Mask, const Cell *C,
                                    function_ref<Value *()> Whole,
                                    function_ref<Value *()> Masked) {
  constexpr unsigned ManyLanes = 4;
  if (!C || !C->LacksMasks || Shape.Lanes.getKnownMinValue() < ManyLanes)
    return Masked();
  SmallVector<std::pair<Value *, BasicBlock *>, 2> Ways;
  auto Take = [&](function_ref<Value *()> Way) {
    Value *Result = Way();
    Ways.emplace_back(Result, B.GetInsertBlock());
  };
  E.emitIf(
      B.CreateAndReduce(Mask), [&] { Take(Whole); }, [&] { Take(Masked); });
  if (Ways[0].first->getType()->isVoidTy())
    return nullptr;
  PHINode *Loaded = B.CreatePHI(Ways[0].first->getType(), Ways.size());
  for (auto [Result, From] : Ways)
    Loaded->addIncoming(Result, From);
  return Loaded;
}

Value *AssignmentEmitter::load(Address From, Type *Ty, Align Alignment,
                               Value *Active, const Cell *C) {
  auto Plain = [&](Type *Loaded, Value *Pointer) -> Value * {
    return annotate(B.CreateAlignedLoad(Loaded, Pointer, Alignment), C);
  };
  if (From.Spacing) {
    auto [Start, Mask] = spread(From, Ty, Active);
    auto *Stretch = VectorType::get(Ty, cast<VectorType>(Mask->getType()));
    return B.CreateShuffleVector(
        annotate(B.CreateMaskedLoad(Stretch, Start, Alignment, Mask,
                                    Constant::getNullValue(Stretch)),
                 C),
        placesOfLanes(From.Spacing, Shape.Lanes.getFixedValue()));
  }
  if (From.IsAdjacent) {
    auto Whole = [&] { return Plain(widen(Ty), From.Pointer); };
    if (!Active)
      return Whole();
    return unlessAll(widen(Active), C, Whole, [&] {
      return annotate(B.CreateMaskedLoad(widen(Ty), From.Pointer, Alignment,
                                         widen(Active),
                                         Constant::getNullValue(widen(Ty))),
                      C);
    });
  }
  if (!HasLanes && Active)
    return E.emitConditionally(Active, [&] { return Plain(Ty, From.Pointer); });

  if (Active) {
    if (Active->getType()->isVectorTy() &&
        !From.Pointer->getType()->isVectorTy())
      Active = B.CreateOrReduce(Active);
    From.Pointer = orZero(From.Pointer, Active);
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
    Address First = address(C, At);
    // The vectors may straddle one more line than they fill, which along a row
    // is the first of the next.
    uint64_t Bytes = E.DL.getTypeStoreSize(widen(C.Ty)).getKnownMinValue() *
                     Shape.Vectors * std::max(First.Spacing, 1);
    for (uint64_t Offset = 0;
         Offset < Bytes + (Ahead.IsAlongRow ? 0 : Machine::LineBytes);
         Offset += Machine::LineBytes)
      B.CreateIntrinsic(
          Intrinsic::prefetch, First.Pointer->getType(),
          {B.CreatePtrAdd(First.Pointer,
                          B.getInt64(std::min(Offset, Bytes - 1))),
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
  if (!A.OnlyIf && !Node->OnlyIf)
    parkIdleRow(From, C, At, Active);
  if (From.IsAdjacent || From.Spacing > 0)
    prefetch(C, At);
  else if (From.Pointer->getType()->isVectorTy())
    prefetchRows(C);
  // Scalar addresses spare the moves out of a vector of pointers.
  if (From.Pointer->getType()->isVectorTy() && !Active && !C.Row &&
      Shape.Lanes.isFixed()) {
    Value *Result = PoisonValue::get(widen(C.Ty));
    for (auto [Lane, Pointer] : enumerate(laneAddresses(C, At)))
      Result = B.CreateInsertElement(
          Result, load({Pointer, false}, C.Ty, C.Alignment, nullptr, &C), Lane);
    return Result;
  }
  return load(From, C.Ty, C.Alignment, Active, &C);
}

/// The rows of a stencil read each other's cells, which LLVM fails to see.
Value *AssignmentEmitter::readOnce(const Expr *Node, const Cell &C,
                                   Position At) {
  // Code that serves any row cannot tell which cells are the same.
  if (Shape.Mode && Shape.Mode->Row)
    return read(Node, C, At);
  if (At.Row == Position::Shared || !C.Memory || C.Row ||
      C.Memory == A.Target.Memory || Node->OnlyIf || A.OnlyIf ||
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

Value *AssignmentEmitter::lookUp(const Expr *Node, Position At) {
  uint64_t Bytes = E.DL.getTypeStoreSize(Node->Ty);
  Address From{value(Node->Operands[0], At), false};
  if (const Expr *Offset =
          Node->Operands.size() > 1 ? Node->Operands[1] : nullptr) {
    const Formula &F = A.Formulas.at(Offset);
    From.IsAdjacent = HasLanes && !From.Pointer->getType()->isVectorTy() &&
                      F.slope(Var::lane()) == int64_t(Bytes);
    bind(At, From.IsAdjacent ? std::optional(0u) : std::nullopt);
    From.Pointer = B.CreatePtrAdd(From.Pointer, E.emitInteger(F));
  }
  return load(From, Node->Ty,
              commonAlignment(getLoadStoreAlignment(Node->Source), Bytes),
              activity(Node, At), nullptr);
}

void AssignmentEmitter::write(Value *Stored, Value *Active, Position At) {
  const Cell &C = A.Target;
  Stored = widen(Stored);
  if (Shape.Mode && Shape.Mode->Given.contains({nullptr, 0})) {
    Shape.Mode->Given[{nullptr, 0}] = Stored;
    return;
  }
  if (const FrontLoop::Tap *Tap = findTap(nullptr); Tap || isRegisters(C)) {
    Value *Register =
        Tap ? Shape.Mode->Windows[Tap->Window][Tap->Offset] : element(C, At);
    if (Active && (A.KeepsIdleLanes || A.OnlyIf))
      Stored =
          B.CreateSelect(Active, Stored, B.CreateLoad(widen(C.Ty), Register));
    B.CreateStore(Stored, Register);
    return;
  }
  Address To = address(C, At);
  if (!A.OnlyIf)
    parkIdleRow(To, C, At, Active);
  if (C.IsPadded && Active && A.KeepsIdleLanes)
    Stored = B.CreateSelect(Active, Stored,
                            load(To, C.Ty, C.Alignment, nullptr, &C));
  else if (C.IsPadded && Active && C.Ty->isFloatingPointTy())
    Stored =
        B.CreateSelect(Active, Stored, ConstantFP::getQNaN(Stored->getType()));
  if (C.IsPadded)
    Active = nullptr;
  if (To.IsAdjacent || To.Spacing > 0)
    prefetch(C, At);
  else if (To.Pointer->getType()->isVectorTy())
    prefetchRows(C);
  auto Whole = [&] {
    return annotate(B.CreateAlignedStore(Stored, To.Pointer, C.Alignment), &C);
  };
  if (To.Spacing) {
    auto [Start, Mask] = spread(To, C.Ty, Active);
    annotate(B.CreateMaskedStore(toPlaces(B, Stored, To.Spacing), Start,
                                 C.Alignment, Mask),
             &C);
  } else if (HasLanes && !To.IsAdjacent && !Active && !C.Row &&
             Shape.Lanes.isFixed()) {
    for (auto [Lane, Pointer] : enumerate(laneAddresses(C, At)))
      annotate(B.CreateAlignedStore(B.CreateExtractElement(Stored, Lane),
                                    Pointer, C.Alignment),
               &C);
  } else if (HasLanes && !To.IsAdjacent) {
    annotate(B.CreateMaskedScatter(Stored, widen(To.Pointer), C.Alignment,
                                   Active ? widen(Active) : nullptr),
             &C);
  } else if (Active) {
    unlessAll(widen(Active), &C, Whole, [&] {
      return annotate(
          B.CreateMaskedStore(Stored, To.Pointer, C.Alignment, widen(Active)),
          &C);
    });
  } else {
    Whole();
  }
}
