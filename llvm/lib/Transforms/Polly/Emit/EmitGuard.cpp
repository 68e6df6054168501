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

#include "Emitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

class GuardEmitter {
public:
  GuardEmitter(Emitter &E, function_ref<BasicBlock *(Outcome)> Fallback)
      : E(E), B(E.B), G(E.Program.Checks), Fallback(Fallback) {}
  Value *run();

private:
  /// The bytes [Begin, End). For an array of rows: those of all rows together.
  struct Bytes {
    Value *Begin = nullptr, *End = nullptr;
    /// For an array of rows: the first and last, and the bytes of each relative
    /// to its pointer.
    const Array *Rows = nullptr;
    Value *FirstRow = nullptr, *LastRow = nullptr, *RowBegin = nullptr,
          *RowEnd = nullptr;
  };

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
  void checkRanges(ArrayRef<RangeCheck> Ranges);
  Value *work(unsigned FromDepth = 0);
  Bytes measure(const Guard::Extent &Extent);
  void inspectRows(Bytes &All, bool IsWritten);
  void forEachPart(const Bytes &All,
                   function_ref<void(Value *, Value *, Value *)> Visit);
  void requirePartsDisjoint(const Bytes &X, const Bytes &Y, Value *IsObvious);
  void requireDisjoint(const Bytes &X, const Bytes &Y);
  void checkArrays();
  Value *allocate();

  Emitter &E;
  IRBuilder<> &B;
  const Guard &G;
  function_ref<BasicBlock *(Outcome)> Fallback;
  DenseMap<const Expr *, Value *> Invariants;
  /// Whether any arithmetic since the last test has overflowed.
  Value *Overflowed = nullptr;
};

} // namespace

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

void GuardEmitter::checkRanges(ArrayRef<RangeCheck> Ranges) {
  for (const RangeCheck &R : Ranges) {
    Value *Low = B.getInt64(0), *High = Low;
    for (const auto &[Stride, Bounds] : R.Terms) {
      Value *Factor = polynomial(Stride);
      Value *X = multiply(Factor, E.emitInteger(Bounds.Min));
      Value *Y = multiply(Factor, E.emitInteger(Bounds.Max));
      bool IsOrdered = Stride.constant() >= 0;
      Low = add(Low,
                IsOrdered ? X : B.CreateBinaryIntrinsic(Intrinsic::smin, X, Y));
      High = add(
          High, IsOrdered ? Y : B.CreateBinaryIntrinsic(Intrinsic::smax, X, Y));
    }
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

/// Also checks that a written array has one cell for each address.
GuardEmitter::Bytes GuardEmitter::measure(const Guard::Extent &Extent) {
  const Array &A = *Extent.Of;
  Emitter::Storage &S = E.Arrays[A.Id];
  Value *IsAccessed = E.emitCondition(Extent.IsAccessed);
  auto Bound = [&](const Formula &F, int64_t IfUnused = 0) {
    return Extent.IsAccessed.isConstant(1)
               ? E.emitInteger(F)
               : B.CreateSelect(IsAccessed, E.emitInteger(F),
                                B.getInt64(IfUnused));
  };

  Bytes Result;
  Value *Begin = B.getInt64(0), *End = S.Strides.back(), *IsSound = B.getTrue();
  SmallVector<std::pair<Value *, Value *>, 3> Spans;
  for (auto [Bounds, Stride] :
       drop_begin(zip(Extent.Subscripts, S.Strides), A.K == Array::Rows)) {
    Value *Low = multiply(Stride, Bound(Bounds.Min));
    Value *High = multiply(Stride, Bound(Bounds.Max));
    Begin = add(Begin, Low);
    End = add(End, High);
    IsSound = B.CreateAnd(IsSound, B.CreateICmpSGE(Stride, B.getInt64(0)));
    Spans.emplace_back(Stride, B.CreateSub(High, Low));
  }
  // Each stride in use must step over all that the lesser ones can reach.
  Value *Length = B.CreateSub(End, Begin);
  if (A.IsWritten)
    for (unsigned D = 0; D + 1 < Spans.size(); ++D) {
      Value *Stride = Spans[D].first, *Reach = Spans.back().first;
      for (unsigned Other = 0; Other < Spans.size(); ++Other)
        if (Other != D)
          Reach = B.CreateAdd(
              Reach,
              Other + 1 == Spans.size()
                  ? Spans[Other].second
                  : B.CreateSelect(B.CreateICmpSLE(Spans[Other].first, Stride),
                                   Spans[Other].second, B.getInt64(0)));
      const FormulaInterval &Own = Extent.Subscripts[D + (A.K == Array::Rows)];
      IsSound = B.CreateAnd(
          IsSound, B.CreateOr(B.CreateICmpSGE(Stride, Reach),
                              B.CreateICmpEQ(Bound(Own.Min), Bound(Own.Max))));
    }
  IsSound = B.CreateAnd(
      IsSound, B.CreateICmpULE(
                   Length, B.getInt64(maxIntN(E.DL.getPointerSizeInBits()))));
  require(IsSound, Outcome::Shape);

  if (A.K == Array::Rows) {
    Result = {nullptr,
              nullptr,
              &A,
              Bound(Extent.Subscripts[0].Min),
              Bound(Extent.Subscripts[0].Max, -1),
              Begin,
              End};
    inspectRows(Result, A.IsWritten);
    return Result;
  }
  Result.Begin = B.CreateAdd(toInteger(S.Base), Begin);
  Result.End = B.CreateSelect(IsAccessed, B.CreateAdd(toInteger(S.Base), End),
                              Result.Begin);
  require(B.CreateICmpULE(Result.Begin, Result.End), Outcome::Shape);
  return Result;
}

/// Visits the number and the bytes of each row, or else the whole.
void GuardEmitter::forEachPart(
    const Bytes &All, function_ref<void(Value *, Value *, Value *)> Visit) {
  if (!All.Rows)
    return Visit(nullptr, All.Begin, All.End);
  const Emitter::Storage &S = E.Arrays[All.Rows->Id];
  E.emitLoop(All.FirstRow, All.LastRow, [&](Value *Row) {
    Value *Slot = B.CreatePtrAdd(S.Base, B.CreateMul(Row, S.Strides[0]));
    Value *Start = toInteger(
        B.CreateFreeze(B.CreateAlignedLoad(B.getPtrTy(), Slot, Align(1))));
    Visit(Row, B.CreateAdd(Start, All.RowBegin),
          B.CreateAdd(Start, All.RowEnd));
  });
}

void GuardEmitter::inspectRows(Bytes &All, bool IsWritten) {
  Type *Int64 = B.getInt64Ty();
  AllocaInst *Begin = E.newLocal(Int64, "begin"),
             *End = E.newLocal(Int64, "end"),
             *Ascends = E.newLocal(B.getInt1Ty(), "ascends");
  B.CreateStore(B.getInt64(-1), Begin);
  B.CreateStore(B.getInt64(0), End);
  B.CreateStore(B.getTrue(), Ascends);
  forEachPart(All, [&](Value *, Value *From, Value *To) {
    Value *SoFar = B.CreateLoad(Int64, End);
    B.CreateStore(B.CreateAnd(B.CreateLoad(B.getInt1Ty(), Ascends),
                              B.CreateICmpULE(SoFar, From)),
                  Ascends);
    B.CreateStore(B.CreateBinaryIntrinsic(Intrinsic::umax, SoFar, To), End);
    B.CreateStore(B.CreateBinaryIntrinsic(Intrinsic::umin,
                                          B.CreateLoad(Int64, Begin), From),
                  Begin);
  });
  All.Begin = B.CreateLoad(Int64, Begin);
  All.End = B.CreateLoad(Int64, End);
  if (IsWritten)
    requirePartsDisjoint(All, All, B.CreateLoad(B.getInt1Ty(), Ascends));
}

/// Compares all pairs of rows, if the nest has the work to pay for that.
void GuardEmitter::requirePartsDisjoint(const Bytes &X, const Bytes &Y,
                                        Value *IsObvious) {
  constexpr uint64_t WorkPerPair = 64;
  auto Count = [&](const Bytes &Z) {
    return Z.Rows
               ? B.CreateAdd(B.CreateSub(Z.LastRow, Z.FirstRow), B.getInt64(1))
               : B.getInt64(1);
  };
  Value *Pays = B.CreateICmpULE(
      B.CreateMul(B.CreateMul(Count(X), Count(Y)),
                  B.getInt64(X.Rows && Y.Rows ? WorkPerPair : 1)),
      G.AtLeast.Work || G.AtLeast.Bytes ? work() : B.getInt64(INT64_MAX));
  require(B.CreateOr(IsObvious, Pays), Outcome::Overlap);

  AllocaInst *Clash = E.newLocal(B.getInt1Ty(), "clash");
  B.CreateStore(B.getFalse(), Clash);
  E.emitIf(B.CreateNot(IsObvious), [&] {
    forEachPart(X, [&](Value *I, Value *XBegin, Value *XEnd) {
      forEachPart(Y, [&](Value *J, Value *YBegin, Value *YEnd) {
        Value *Meets = B.CreateAnd(B.CreateICmpULT(XBegin, YEnd),
                                   B.CreateICmpULT(YBegin, XEnd));
        if (&X == &Y)
          Meets = B.CreateAnd(Meets, B.CreateICmpNE(I, J));
        B.CreateStore(B.CreateOr(B.CreateLoad(B.getInt1Ty(), Clash), Meets),
                      Clash);
      });
    });
  });
  require(B.CreateNot(B.CreateLoad(B.getInt1Ty(), Clash)), Outcome::Overlap);
}

void GuardEmitter::requireDisjoint(const Bytes &X, const Bytes &Y) {
  Value *AreApart = B.CreateOr(B.CreateICmpULE(X.End, Y.Begin),
                               B.CreateICmpULE(Y.End, X.Begin));
  if (X.Rows || Y.Rows)
    return requirePartsDisjoint(X, Y, AreApart);
  require(AreApart, Outcome::Overlap);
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
  Value *Errno = E.emitErrnoAddress();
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

void GuardEmitter::checkArrays() {
  const Assumptions &Assumed = E.N.Assumed;
  auto BytesAt = [&](Value *Pointer, uint64_t Size) {
    Value *Begin = toInteger(Pointer);
    return Bytes{Begin, B.CreateAdd(Begin, B.getInt64(Size))};
  };
  auto BytesOf = [&](const HoistedLoad &H) {
    return BytesAt(invariant(H.Load->Operands[0]),
                   E.DL.getTypeStoreSize(H.Load->Ty));
  };
  std::optional<Bytes> Errno;
  if (Assumed.SetsErrno &&
      !(Assumed.NotErrno.empty() && Assumed.Loads.empty())) {
    Errno = BytesAt(E.emitErrnoAddress(), 4);
    for (const HoistedLoad &H : Assumed.Loads)
      requireDisjoint(*Errno, BytesOf(H));
  }

  DenseMap<const Array *, Bytes> Measured;
  Value *Total = B.getInt64(0);
  // Tables of rows come last, when their sizes are known to hold.
  for (Array::Kind Kind : {Array::Memory, Array::Rows})
    for (const Guard::Extent &Extent : G.Extents) {
      const Array *A = Extent.Of;
      if (A->K != Kind)
        continue;
      Emitter::Storage &S = E.Arrays[A->Id];
      S.Base = invariant(A->Base);
      for (const Polynomial &Stride : A->Strides)
        S.Strides.push_back(polynomial(Stride));
      if (Extent.IsAccessed.isConstant(0))
        continue;
      if (is_contained(G.AtLeast.Unaligned, A))
        require(B.CreateIsNotNull(B.CreateAnd(S.Strides.end()[-2], 4095)),
                Outcome::Shape);
      const Bytes &Own = Measured[A] = measure(Extent);
      Total = B.CreateAdd(Total, B.CreateSub(Own.End, Own.Begin));
      for (const HoistedLoad &H : Assumed.Loads)
        if (is_contained(H.Clobbers, A))
          requireDisjoint(Own, BytesOf(H));
      if (is_contained(Assumed.NotErrno, A))
        requireDisjoint(Own, *Errno);
    }
  if (G.AtLeast.Bytes)
    require(B.CreateICmpUGE(Total, B.getInt64(G.AtLeast.Bytes)),
            Outcome::Small);
  for (auto [X, Y] : Assumed.Disjoint)
    if (Measured.contains(X) && Measured.contains(Y))
      requireDisjoint(Measured[X], Measured[Y]);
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
