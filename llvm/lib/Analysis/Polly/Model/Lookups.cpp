//===- Lookups.cpp - Accesses that have no subscripts ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The dependences know nothing of what a helper reads, or of an access through
/// an address that data decide. So that must lie apart from the arrays, by
/// alias analysis or by bounds that the guard can check.
///
//===----------------------------------------------------------------------===//

#include "Assumptions.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/Polly/Calls.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::polly;

static bool isData(Var V) { return V.K == Var::Temporary; }

/// The value from which \p V has walked, and how far.
std::pair<Value *, Polynomial>
AssumptionCollector::boundWalker(Value *V, const Walker &Walk,
                                 const BasicBlock *At,
                                 SmallVectorImpl<Value *> &Data) {
  std::optional<Walker> Whole = Ix.wholeWalk(V, At);
  if (!Whole)
    return {Walk.Start, Walk.Count * Walk.Step};
  Steps[V] = Whole->Count;
  Data.push_back(V);
  return {Whole->Start,
          Polynomial(Var{Var::Temporary, uint16_t(Data.size() - 1)}) *
              Walk.Step};
}

/// Writes the signed value of \p V with a variable for each entry of \p Data.
std::optional<Polynomial>
AssumptionCollector::boundIndex(Value *V, const BasicBlock *At,
                                SmallVectorImpl<Value *> &Data) {
  constexpr unsigned MaxData = 4;
  if (std::optional<Polynomial> Known = Ix.signedValue(V, At))
    return Known;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Data.size() >= MaxData)
    return std::nullopt;
  if (std::optional<Walker> Walk = Ix.walker(V, At)) {
    auto [Start, Distance] = boundWalker(V, *Walk, At, Data);
    std::optional<Polynomial> From =
        Walk->IsExact ? boundIndex(Start, At, Data) : std::nullopt;
    return From ? std::optional(*From + Distance) : std::nullopt;
  }
  if (isa<SExtInst>(I) || (isa<ZExtInst>(I) && I->hasNonNeg()))
    return boundIndex(I->getOperand(0), At, Data);
  auto *Ring = dyn_cast<OverflowingBinaryOperator>(I);
  auto *Shift =
      I->isShift() ? dyn_cast<ConstantInt>(I->getOperand(1)) : nullptr;
  if (!Ring || !I->isBinaryOp() ||
      !(Ring->hasNoSignedWrap() || I->getType()->isIntegerTy(64)) ||
      (I->isShift() && !(Shift && Shift->getValue().ult(32)))) {
    Data.push_back(V);
    return Var{Var::Temporary, uint16_t(Data.size() - 1)};
  }
  std::optional<Polynomial> A = boundIndex(I->getOperand(0), At, Data);
  std::optional<Polynomial> B =
      A ? boundIndex(I->getOperand(1), At, Data) : std::nullopt;
  if (!B)
    return std::nullopt;
  switch (I->getOpcode()) {
  case Instruction::Add:
    return *A + *B;
  case Instruction::Sub:
    return *A - *B;
  case Instruction::Mul:
    return *A * *B;
  default:
    return *A * (int64_t(1) << Shift->getZExtValue());
  }
}

/// Adds \p Factor times the values that \p V may take.
bool AssumptionCollector::boundData(Value *V, const Polynomial &Factor,
                                    Footprint &Out) {
  if (auto Walked = Steps.find(V); Walked != Steps.end()) {
    Out.Offsets.push_back({Factor * (Walked->second - 1), {0, 1}});
    return true;
  }
  // Beyond that, a table is seldom as large as its index allows.
  constexpr uint64_t MaxEntries = 4096;
  const DataLayout &DL = N.Root->getHeader()->getDataLayout();
  ConstantRange Range =
      computeConstantRange(V, /*ForSigned=*/true)
          .intersectWith(ConstantRange::fromKnownBits(computeKnownBits(V, DL),
                                                      /*IsSigned=*/true),
                         ConstantRange::Signed);
  if (!Range.isEmptySet() && !Range.isSignWrappedSet() &&
      !Range.isSizeLargerThan(MaxEntries) && Range.getMinSignedBits() <= 32) {
    Out.Offsets.push_back({Factor,
                           {Range.getSignedMin().getSExtValue(),
                            Range.getSignedMax().getSExtValue()}});
    return true;
  }
  auto *Extension = dyn_cast<ZExtInst>(V);
  auto *Remainder =
      dyn_cast<BinaryOperator>(Extension ? Extension->getOperand(0) : V);
  if (Remainder && is_contained({Instruction::URem, Instruction::SRem},
                                Remainder->getOpcode()))
    if (const Expr *Divisor = Fixed.find(Remainder->getOperand(1))) {
      bool MayBeNegative = Remainder->getOpcode() == Instruction::SRem &&
                           !isKnownNonNegative(Remainder->getOperand(0), DL);
      Var Period = Fixed.parameter(Divisor);
      Ix.assume(Period, 1, INT64_MAX, Remainder->getParent());
      Out.Offsets.push_back(
          {Factor,
           {MayBeNegative ? Aff(1) - Period : Aff(0), Aff(Period) - 1}});
      return !(MayBeNegative && Extension);
    }
  auto *Load = dyn_cast<LoadInst>(Extension ? Extension->getOperand(0) : V);
  const Reach *Loaded = Load ? Flow.reach(Load->getParent()) : nullptr;
  std::optional<Column> Entries = Loaded && !Loaded->DependsOnData
                                      ? columnOf(Load, Loaded->Domain)
                                      : std::nullopt;
  if (Entries)
    Out.Lists.push_back({Factor, *Entries, Load->getType(), !Extension});
  return Entries.has_value();
}

/// All of a global or local variable.
static std::optional<Footprint> wholeOf(Value *Object, const Loop &Root,
                                        Invariants &Fixed) {
  uint64_t Size;
  if (!isa<GlobalVariable, AllocaInst>(Object) ||
      !getObjectSize(Object, Size, Root.getHeader()->getDataLayout(),
                     nullptr) ||
      !Size)
    return std::nullopt;
  Footprint Result;
  Result.Base = Fixed.liveIn(Object);
  Result.Offsets.push_back({1, {0, int64_t(Size) - 1}});
  Result.Applies = Set::universe();
  return Result;
}

std::optional<Footprint> AssumptionCollector::boundAccess(Instruction *Access) {
  Value *Pointer = getLoadStorePointerOperand(Access);
  if (auto Whole = wholeOf(getUnderlyingObject(Pointer), *N.Root, Fixed))
    return Whole;

  BasicBlock *BB = Access->getParent();
  const DataLayout &DL = BB->getDataLayout();
  SmallVector<Value *, 2> Data;
  Polynomial Offset;
  Addresses Start;
  while ((Start = Ix.addresses(Pointer, BB)).empty()) {
    if (std::optional<Walker> Walk = Ix.walker(Pointer, BB)) {
      auto [From, Distance] = boundWalker(Pointer, *Walk, BB, Data);
      Pointer = From;
      Offset = Offset + Distance;
      continue;
    }
    auto *GEP = dyn_cast<GEPOperator>(Pointer);
    MapVector<Value *, APInt> Terms;
    APInt Constant(64, 0);
    if (!GEP || DL.getPointerSizeInBits() != 64 ||
        !GEP->collectOffset(DL, 64, Terms, Constant))
      return std::nullopt;
    Offset = Offset + Constant.getSExtValue();
    for (const auto &[Index, Stride] : Terms) {
      std::optional<Polynomial> Term = boundIndex(Index, BB, Data);
      if (!Term)
        return std::nullopt;
      Offset = Offset + *Term * Stride.getSExtValue();
    }
    Pointer = GEP->getPointerOperand();
  }
  Offset = Offset + Start[0].Offset;
  if (Start.size() != 1 || Start[0].RowLoad || !Offset.isValid() ||
      Offset.degree(Indices::varies) > 1)
    return std::nullopt;

  const Set &Domain = Flow.reach(BB)->Domain;
  auto [Factors, Rest] = Offset.collect(isData);
  std::optional<Span> Offsets = spanOf(Rest, Domain);
  if (!Offsets)
    return std::nullopt;
  int64_t Size = DL.getTypeStoreSize(getLoadStoreType(Access));
  Footprint Result;
  Result.Base = Start[0].Base;
  Result.Offsets = *Offsets;
  Result.Offsets.push_back({1, {0, Size - 1}});
  Result.Applies = Domain.projectOut(isCounter).coalesce();
  for (const auto &[V, Factor] : Factors)
    if (!boundData(Data[V.Index], Factor, Result))
      return std::nullopt;
  return Result;
}

std::optional<Refusal> AssumptionCollector::addLookup(Instruction *Access) {
  SmallSetVector<const Array *, 2> Near;
  for (const Site &S : Mem.sites())
    if ((S.IsWrite || isa<StoreInst>(Access)) && Used.contains(S.Cell.Target) &&
        Fixed.mayOverlap(getLoadStorePointerOperand(Access), S.Pointer))
      Near.insert(S.Cell.Target);
  if (Near.empty())
    return std::nullopt;
  std::optional<Footprint> Bytes = boundAccess(Access);
  if (!Bytes)
    return Refusal{Refusal::UnknownOverlap, Access};
  if (any_of(Near, [&](const Array *A) { return A->Base == Bytes->Base; }))
    return Refusal{Refusal::NonAffineAddress, Access};
  Bytes->Arrays.assign(Near.begin(), Near.end());
  N.Assumed.Lookups.push_back(std::move(*Bytes));
  return std::nullopt;
}

std::optional<Refusal> AssumptionCollector::addHelper(CallInst *Call) {
  CallSummary Summary = summarizeCall(*Call, Facts.TLI);
  if (Summary.Globals.empty() && !Summary.ReadsOtherMemory)
    return std::nullopt;
  auto MayRead = [&](const Instruction *Writer) {
    SmallVector<const Value *, 2> Objects;
    getUnderlyingObjects(Writer->getOperand(isa<StoreInst>(Writer)), Objects,
                         nullptr, /*MaxLookup=*/0);
    return any_of(Objects, [&](const Value *Object) {
      if (!Summary.ReadsOtherMemory)
        return !isIdentifiedObject(Object) ||
               is_contained(Summary.Globals, Object);
      return isRefSet(Facts.AA.getModRefInfo(
          Call, MemoryLocation::getBeforeOrAfter(Object)));
    });
  };
  if (Summary.ReadsOtherMemory && N.Assumed.SetsErrno)
    return Refusal{Refusal::UnknownCall, Call};
  SmallSetVector<const Array *, 2> Near;
  for (Instruction *Writer : Fixed.writers()) {
    if (!MayRead(Writer))
      continue;
    if (Summary.ReadsOtherMemory || Mem.isOpaque(Writer))
      return Refusal{Refusal::UnknownOverlap, Call};
    for (const Site *S : Mem.sites(Writer, /*IsWrite=*/true))
      Near.insert(S->Cell.Target);
  }
  if (Near.empty())
    return std::nullopt;
  for (GlobalVariable *Global : Summary.Globals) {
    std::optional<Footprint> Bytes = wholeOf(Global, *N.Root, Fixed);
    if (!Bytes ||
        any_of(Near, [&](const Array *A) { return A->Base == Bytes->Base; }))
      return Refusal{Refusal::UnknownCall, Call};
    Bytes->Arrays.assign(Near.begin(), Near.end());
    N.Assumed.Lookups.push_back(std::move(*Bytes));
  }
  return std::nullopt;
}

std::optional<Refusal> AssumptionCollector::addLookups() {
  SmallPtrSet<const Value *, 8> Seen;
  for (const Statement &S : N.Statements)
    for (const Expr *E : S.nodes()) {
      bool IsCall = E->K == Expr::Operation && E->Opcode == Instruction::Call;
      if (!(IsCall || E->IsOpaque || E->K == Expr::Lookup) ||
          !Seen.insert(E->Source).second)
        continue;
      if (std::optional<Refusal> R =
              IsCall ? addHelper(cast<CallInst>(E->Source))
                     : addLookup(cast<Instruction>(E->Source)))
        return R;
    }
  return std::nullopt;
}
