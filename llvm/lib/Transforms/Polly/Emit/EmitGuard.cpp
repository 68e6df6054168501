//===- EmitGuard.cpp - The checks ahead of a nest -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A chain of tests, the cheapest first, each of which leaves for the original
/// loops. A value is computed when a test first needs it, so it dominates all
/// that follows.
///
//===----------------------------------------------------------------------===//

#include "GuardEmitter.h"
#include "Scratch.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/Module.h"

#include <cmath>

using namespace llvm;
using namespace llvm::polly;

void GuardEmitter::require(Value *Holds, Outcome Otherwise) {
  if (Holds == B.getTrue())
    return;
  BasicBlock *Next = E.newBlock("guard");
  B.CreateCondBr(Holds, Next, Fallback(Otherwise));
  B.SetInsertPoint(Next);
}

Value *GuardEmitter::checked(Intrinsic::ID Operation, Value *X, Value *Y) {
  Value *Neutral = B.getInt64(Operation == Intrinsic::smul_with_overflow);
  if (X == Neutral || Y == Neutral)
    return X == Neutral ? Y : X;
  Value *Pair = B.CreateBinaryIntrinsic(Operation, X, Y);
  require(B.CreateNot(B.CreateExtractValue(Pair, 1)), Outcome::Range);
  return B.CreateExtractValue(Pair, 0);
}

/// For values that the program might never have looked at.
static Value *frozen(IRBuilder<> &B, Value *V) {
  return isGuaranteedNotToBeUndefOrPoison(V) ? V : B.CreateFreeze(V);
}

Value *GuardEmitter::invariant(const Expr *Node) {
  if (Value *Known = Invariants.lookup(Node))
    return Known;
  Value *Result;
  if (Node->K == Expr::LiveIn) {
    Result = Node->Source;
    // LLVM would share with the original loops what the first tests compute
    // from it, and then understand those loops less well.
    if (E.Outlined.empty() && Node->Ty->isIntegerTy() && !isa<Constant>(Result))
      Result = B.CreateBinaryIntrinsic(Intrinsic::expect, frozen(B, Result),
                                       Constant::getNullValue(Node->Ty));
  } else if (Node->K == Expr::Operation) {
    SmallVector<Value *, 3> Operands;
    for (const Expr *Operand : Node->Operands)
      Operands.push_back(invariant(Operand));
    Result = E.emitOperation(*Node, Operands);
  } else {
    const Guard::Load &Load = *find_if(
        G.Loads, [&](const Guard::Load &L) { return L.Assumed->Load == Node; });
    checkRanges(Load.Ranges);
    require(E.emitCondition(Load.IsSafe), Outcome::Small);
    for (const FootprintCheck &Write : Load.EarlierWrites) {
      Bytes Written = measure(Write);
      for (const Expr *Earlier : Write.Of->Loads)
        requireDisjoint(Written, bytesOf(Earlier));
    }
    Value *Pointer = invariant(Node->Operands[0]);
    requireInVector(Load.Assumed->Vector, Pointer,
                    E.DL.getTypeStoreSize(Node->Ty));
    // LLVM must not lift it over those checks where it trusts the pointer more.
    bool IsPinned =
        !Load.IsSafe.isConstant(1) &&
        isDereferenceablePointer(Pointer, Node->Ty, E.F.getDataLayout());
    Result = B.CreateAlignedLoad(Node->Ty, Pointer, Load.Assumed->Alignment,
                                 /*isVolatile=*/IsPinned);
  }
  if (Node->K != Expr::LiveIn || Result == Node->Source)
    Result = frozen(B, Result);

  if (Node->K == Expr::Hoisted)
    E.HoistedValues[Node] = Result;
  return Invariants[Node] = Result;
}

Value *GuardEmitter::parameter(Var V) {
  assert(V.K == Var::Param && "variable without a value");
  if (auto It = E.Variables.find(V); It != E.Variables.end())
    return It->second;
  const Parameter &P = E.N.Parameters[V.Index];
  Value *Result = P.Integer ? B.CreateSExt(invariant(P.Integer), B.getInt64Ty())
                            : polynomial(P.Dividend);
  if (!P.Integer && !(P.Divisor == 1)) {
    Value *Divisor = polynomial(P.Divisor);
    require(B.CreateICmpSGT(Divisor, B.getInt64(0)), Outcome::Range);
    Result = E.emitFloorDivision(Result, Divisor);
  }
  if (!P.Integer || P.Integer->Ty->getIntegerBitWidth() > 32) {
    constexpr auto Limit = uint64_t(MaxParameter);
    require(B.CreateICmpULE(B.CreateAdd(Result, B.getInt64(Limit)),
                            B.getInt64(2 * Limit)),
            Outcome::Range);
  }
  return E.Variables[V] = Result;
}

Value *GuardEmitter::polynomial(const Polynomial &P) {
  if (std::optional<int64_t> C = P.constant())
    return B.getInt64(*C);
  Value *Sum = B.getInt64(0);
  for (const auto &[M, Coefficient] : P.terms()) {
    Value *Term = B.getInt64(Coefficient);
    for (Var Factor : M)
      Term = multiply(Term, parameter(Factor));
    Sum = add(Sum, Term);
  }
  return Sum;
}

/// The least and the greatest value.
std::pair<Value *, Value *> GuardEmitter::bounds(const RangeCheck &R) {
  Value *Low = B.getInt64(0), *High = Low;
  for (const auto &[Stride, Bounds] : R.Terms) {
    Value *Factor = polynomial(Stride);
    Value *X = multiply(Factor, E.emitInteger(Bounds.Min));
    Value *Y = multiply(Factor, E.emitInteger(Bounds.Max));
    bool IsOrdered = Stride.constant() >= 0;
    Low = add(Low,
              IsOrdered ? X : B.CreateBinaryIntrinsic(Intrinsic::smin, X, Y));
    High = add(High,
               IsOrdered ? Y : B.CreateBinaryIntrinsic(Intrinsic::smax, X, Y));
  }
  return {Low, High};
}

void GuardEmitter::checkRanges(ArrayRef<RangeCheck> Ranges) {
  for (const RangeCheck &R : Ranges) {
    auto [Low, High] = bounds(R);
    Value *Fits = B.CreateAnd(B.CreateICmpSGE(Low, B.getInt64(R.Min)),
                              B.CreateICmpSLE(High, B.getInt64(R.Max)));
    require(B.CreateOr(Fits, B.CreateNot(E.emitCondition(R.Applies))),
            Outcome::Range);
  }
}

/// Roughly the number of instances, or a large number if there are more.
Value *GuardEmitter::work(unsigned FromDepth) {
  return E.emitProduct(ArrayRef(G.WorkFactors).drop_front(FromDepth));
}

/// Sends the smallest problems on their way with one comparison. There is
/// enough work only if some loop is long, and then so are the bits of all sizes
/// together.
void GuardEmitter::glanceAtSizes() {
  double Work = std::max(G.AtLeast.Work, G.AtLeast.Bytes / Machine::LineBytes);
  SmallVector<const Expr *, 4> Sizes;
  int64_t MostAdded = 0;
  for (const Formula &Factor : G.WorkFactors) {
    std::optional<Linear> Length = Factor.linear();
    if (!Length || Length->Coefficients.size() > 1)
      return;
    if (Length->Coefficients.empty()) {
      Work /= std::max<int64_t>(Length->Constant, 1);
      continue;
    }
    auto [Size, Times] = *Length->Coefficients.begin();
    const Expr *Given = E.N.Parameters[Size.Index].Integer;
    if (Times != 1 || !Given)
      return;
    Sizes.push_back(Given);
    MostAdded = std::max(MostAdded, Length->Constant);
  }
  if (Sizes.empty())
    return;

  auto Least = int64_t(std::pow(Work, 1.0 / Sizes.size()) - 0.01) - MostAdded;
  if (Least <= 1)
    return;
  Type *Ty = Sizes[0]->Ty;
  for (const Expr *Size : Sizes)
    Ty = Size->Ty->getIntegerBitWidth() > Ty->getIntegerBitWidth() ? Size->Ty
                                                                   : Ty;
  if (!isUIntN(Ty->getIntegerBitWidth(), Least))
    return;
  SmallVector<Value *, 4> Bits;
  for (const Expr *Size : Sizes)
    Bits.push_back(B.CreateZExt(invariant(Size), Ty));
  require(B.CreateICmpUGE(B.CreateOr(Bits), ConstantInt::get(Ty, Least)),
          Outcome::Small);
}

void GuardEmitter::checkTraps() {
  constexpr unsigned X86Masks = 0x1f80, ArmEnables = 0x9f00;
  Triple Target(E.F.getParent()->getTargetTriple());
  // RISC-V has no traps.
  if (Target.isX86()) {
    Value *State = E.newLocal(B.getInt32Ty(), "mxcsr");
    B.CreateIntrinsic(Intrinsic::x86_sse_stmxcsr, {}, State);
    require(B.CreateIsNull(B.CreateAnd(
                B.CreateNot(B.CreateLoad(B.getInt32Ty(), State)), X86Masks)),
            Outcome::Range);
  } else if (Target.isAArch64()) {
    require(B.CreateIsNull(B.CreateAnd(
                B.CreateIntrinsic(Intrinsic::aarch64_get_fpcr, {}, {}),
                ArmEnables)),
            Outcome::Range);
  }
}

/// Gives all buffers their strides and sizes, and those on the heap their
/// offsets in one block. Returns the size of that.
Value *GuardEmitter::sizeBuffers(Value *Threads) {
  constexpr uint64_t Line = Machine::LineBytes;
  auto IsSmall = [](Value *V) {
    auto *C = dyn_cast<ConstantInt>(V);
    return C && C->getValue().isIntN(31);
  };
  Value *Total = B.getInt64(0);
  for (auto [Buf, S] : zip(E.Program.Buffers, E.Buffers)) {
    S.Strides.clear();
    S.Bytes = B.getInt64(E.DL.getTypeAllocSize(Buf.Ty));
    for (const Formula &Extent : reverse(Buf.Extents)) {
      // Rows an odd number of lines apart spread over all sets of a cache.
      if (!isa<Constant>(S.Bytes) && Buf.Place == Buffer::Heap)
        S.Bytes = B.CreateOr(
            B.CreateAnd(add(S.Bytes, B.getInt64(Line - 1)), -Line), Line);
      S.Strides.insert(S.Strides.begin(), S.Bytes);
      Value *Length = E.emitInteger(Extent);
      S.Bytes = IsSmall(S.Bytes) && IsSmall(Length)
                    ? B.CreateMul(S.Bytes, Length)
                    : multiply(S.Bytes, Length);
    }
    if (Buf.Place != Buffer::Heap)
      continue;
    S.OnHeap = Total;
    S.Bytes = B.CreateAnd(add(S.Bytes, B.getInt64(Line - 1)), -Line);
    Total = add(Total, Buf.IsPerThread ? multiply(S.Bytes, Threads) : S.Bytes);
  }
  return Total;
}

/// Halves the strips until their buffers fit in half of the arena, or a tile
/// barely fills them.
void GuardEmitter::narrowStrips() {
  constexpr unsigned LeastWidth = 12;
  Value *Width = E.Variables[Var::stripWidth()] =
      B.getInt64(E.Program.StripWidth);
  sizeBuffers(B.getInt64(1));
  Value *Widest = B.getInt64(0);
  for (auto [Buf, S] : zip(E.Program.Buffers, E.Buffers))
    if (any_of(Buf.Extents,
               [](const Formula &F) { return F.involves(Var::stripWidth()); }))
      Widest = add(Widest, S.Bytes);
  for (unsigned Factor = 1; E.Program.StripWidth / Factor >= 2 * LeastWidth;
       Factor *= 2)
    Width = B.CreateSelect(
        B.CreateICmpUGT(Widest, B.getInt64(Factor * ArenaBytes / 2)),
        B.getInt64(E.Program.StripWidth / Factor / 2), Width);
  E.Variables[Var::stripWidth()] = Width;
}

/// Returns the ticket for the heap buffers, if there are any.
Value *GuardEmitter::allocate() {
  if (E.Program.StripWidth)
    narrowStrips();
  Value *Total = sizeBuffers(B.getInt64(1));
  if (!E.Program.usesHeap())
    return nullptr;
  require(B.CreateICmpULE(Total, B.getInt64(MaxScratchBytes)), Outcome::Memory);
  if (E.MaxThreads) {
    Total = sizeBuffers(E.MaxThreads);
    require(B.CreateICmpULE(Total,
                            B.getInt64(maxIntN(E.DL.getPointerSizeInBits()))),
            Outcome::Memory);
  }
  Value *Ticket = E.newLocal(B.getPtrTy(), "ticket");
  Value *Block = emitClaim(B, Total, Ticket);
  require(B.CreateIsNotNull(Block), Outcome::Memory);
  for (Emitter::Storage &S : E.Buffers)
    if (S.OnHeap)
      S.OnHeap = B.CreatePtrAdd(Block, S.OnHeap);
  return Ticket;
}

Value *GuardEmitter::run() {
  E.ComputeParameter = [this](Var V) { return parameter(V); };
  glanceAtSizes();
  if (G.AtLeast.Work)
    require(B.CreateICmpUGE(work(), B.getInt64(G.AtLeast.Work)),
            Outcome::Small);
  if (G.AtLeast.InnerWork)
    require(B.CreateICmpUGE(work(G.AtLeast.KeptDepth),
                            B.getInt64(G.AtLeast.InnerWork)),
            Outcome::Small);
  require(E.emitCondition(G.IsLongEnough), Outcome::Small);
  if (G.AtLeast.Bytes)
    require(B.CreateICmpUGE(work(),
                            B.getInt64(G.AtLeast.Bytes / Machine::LineBytes)),
            Outcome::Small);
  E.beginOutlined();
  // The new code gets the values themselves, which may turn out constant.
  E.Variables.clear();
  for (const Expr &Node : E.N.Exprs)
    if (Node.K != Expr::Hoisted)
      Invariants.erase(&Node);

  require(E.emitCondition(G.Context), Outcome::Small);
  for (auto [IsTaken, Branch] : zip(G.Branches, G.AtLeast.Branches)) {
    Value *IsOther = B.CreateNot(E.emitCondition(IsTaken));
    require(
        B.CreateOr(IsOther, B.CreateICmpUGE(work(), B.getInt64(Branch.second))),
        Outcome::Small);
  }
  for (const Guard::Load &Load : G.Loads)
    invariant(Load.Assumed->Load);
  for (auto [Index, P] : enumerate(E.N.Parameters))
    if (P.IsUsed)
      parameter(Var::param(Index));
  checkRanges(G.Ranges);
  if (G.ForbidsTraps)
    checkTraps();
  checkLengths();
  checkGrids();
  checkArrays();
  if (G.AtLeast.SparseWork)
    E.Variables[Var::work()] = work();
  if (G.AtLeast.ThreadWork)
    E.MaxThreads = emitMaxThreads(
        E, B.CreateICmpUGE(work(), B.getInt64(G.AtLeast.ThreadWork)));
  if (G.AtLeast.NeedsThreads)
    require(B.CreateICmpUGT(E.MaxThreads, B.getInt64(1)), Outcome::Small);
  Value *Ticket = allocate();

  E.ComputeParameter = nullptr;
  return Ticket;
}

Value *polly::emitGuard(Emitter &E,
                        function_ref<BasicBlock *(Outcome)> Fallback) {
  return GuardEmitter(E, Fallback).run();
}
