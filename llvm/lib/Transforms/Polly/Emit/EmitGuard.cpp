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
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

using namespace llvm;
using namespace llvm::polly;

void GuardEmitter::require(Value *Holds, Outcome Otherwise) {
  if (Overflowed)
    Holds = B.CreateAnd(Holds, B.CreateNot(std::exchange(Overflowed, nullptr)));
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
  Value *Flag = B.CreateExtractValue(Pair, 1);
  Overflowed = Overflowed ? B.CreateOr(Overflowed, Flag) : Flag;
  return B.CreateExtractValue(Pair, 0);
}

// Values are frozen, since the program might never have looked at them.
Value *GuardEmitter::invariant(const Expr *Node) {
  if (Value *Known = Invariants.lookup(Node))
    return Known;
  Value *Result;
  if (Node->K == Expr::LiveIn) {
    Result = Node->Source;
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
    Result = B.CreateAlignedLoad(Node->Ty, invariant(Node->Operands[0]),
                                 Load.Assumed->Alignment);
  }
  if (!isGuaranteedNotToBeUndefOrPoison(Result))
    Result = B.CreateFreeze(Result);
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

/// Gives all buffers their strides, and those on the heap one block to share.
Value *GuardEmitter::allocate() {
  constexpr uint64_t Line = Machine::LineBytes;
  Value *Total = B.getInt64(Line);
  SmallVector<std::pair<unsigned, Value *>, 4> Offsets;
  for (auto [Index, Buf] : enumerate(E.Program.Buffers)) {
    Emitter::Storage &S = E.Buffers[Index];
    Value *Size = B.getInt64(E.DL.getTypeAllocSize(Buf.Ty));
    for (const Formula &Extent : reverse(Buf.Extents)) {
      S.Strides.insert(S.Strides.begin(), Size);
      Value *Length = E.emitInteger(Extent);
      auto IsSmall = [](Value *V) {
        auto *C = dyn_cast<ConstantInt>(V);
        return C && C->getValue().isIntN(31);
      };
      Size = IsSmall(Size) && IsSmall(Length) ? B.CreateMul(Size, Length)
                                              : multiply(Size, Length);
    }
    S.Bytes = Size;
    if (Buf.Place != Buffer::Heap)
      continue;
    Offsets.emplace_back(Index, B.CreateSub(Total, B.getInt64(Line)));
    S.Bytes = B.CreateAnd(add(Size, B.getInt64(Line - 1)), -Line);
    Total =
        add(Total, Buf.IsPerThread ? multiply(S.Bytes, E.MaxThreads) : S.Bytes);
  }
  if (Offsets.empty())
    return nullptr;

  unsigned SizeBits = E.TLI.getSizeTSize(*E.F.getParent());
  require(B.CreateICmpULE(Total, B.getInt64(maxIntN(SizeBits))),
          Outcome::Memory);
  // The allocator may change errno, though LLVM believes that it cannot.
  Value *Errno = emitErrnoAddress(B);
  Value *Saved = Errno
                     ? B.CreateLoad(B.getInt32Ty(), Errno, /*isVolatile=*/true)
                     : nullptr;
  Value *Block =
      emitMalloc(B.CreateTrunc(Total, B.getIntNTy(SizeBits)), B, E.DL, &E.TLI);
  if (Errno)
    B.CreateStore(Saved, Errno, /*isVolatile=*/true);
  require(B.CreateIsNotNull(Block), Outcome::Memory);
  Value *Aligned = B.CreatePtrAdd(
      Block, B.CreateAnd(B.CreateNeg(toInteger(Block)), Line - 1));
  for (auto [Index, Offset] : Offsets)
    E.Buffers[Index].OnHeap = B.CreatePtrAdd(Aligned, Offset);
  return Block;
}

Value *GuardEmitter::run() {
  E.ComputeParameter = [this](Var V) { return parameter(V); };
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
  require(E.emitCondition(G.Context), Outcome::Small);
  for (const Guard::Load &Load : G.Loads)
    invariant(Load.Assumed->Load);
  for (auto [Index, P] : enumerate(E.N.Parameters))
    if (P.IsUsed)
      parameter(Var::param(Index));
  checkRanges(G.Ranges);

  checkLengths();
  checkArrays();
  if (G.AtLeast.ThreadWork)
    E.MaxThreads = emitMaxThreads(
        E, B.CreateICmpUGE(work(), B.getInt64(G.AtLeast.ThreadWork)));
  if (G.AtLeast.NeedsThreads)
    require(B.CreateICmpUGT(E.MaxThreads, B.getInt64(1)), Outcome::Small);
  Value *Block = allocate();
  require(B.getTrue(), Outcome::Range);
  E.ComputeParameter = nullptr;
  return Block;
}

Value *polly::emitGuard(Emitter &E,
                        function_ref<BasicBlock *(Outcome)> Fallback) {
  return GuardEmitter(E, Fallback).run();
}
