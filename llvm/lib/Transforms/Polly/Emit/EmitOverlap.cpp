//===- EmitOverlap.cpp - The guard's checks on memory ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Measures the bytes of each array, going through tables of rows and lists of
/// indices where needed, and checks that they lie apart.
///
//===----------------------------------------------------------------------===//

#include "GuardEmitter.h"

using namespace llvm;
using namespace llvm::polly;

/// Gives \p Extent's array its base and strides. Nothing if it is not accessed.
std::optional<GuardEmitter::Box>
GuardEmitter::locate(const Guard::Extent &Extent) {
  const Array &A = *Extent.Of;
  Emitter::Storage &S = E.Arrays[A.Id];
  S.Base = invariant(A.Base);
  for (const Polynomial &Stride : A.Strides)
    S.Strides.push_back(polynomial(Stride));
  if (Extent.IsAccessed.isConstant(0))
    return std::nullopt;
  if (is_contained(G.AtLeast.Unaligned, &A))
    require(B.CreateIsNotNull(B.CreateAnd(S.Strides.end()[-2], 4095)),
            Outcome::Shape);

  Box Result{&A, B.getInt64(0), ifAccessed(Extent, A.unit()), {}};
  for (auto [Bounds, Stride] :
       drop_begin(zip(Extent.Subscripts, S.Strides), A.K == Array::Rows)) {
    Value *Min = ifAccessed(Extent, Bounds.Min);
    Result.Offset = add(Result.Offset, multiply(Stride, Min));
    Result.Sides.push_back(
        {Stride, B.CreateSub(ifAccessed(Extent, Bounds.Max), Min)});
  }
  return Result;
}

Value *GuardEmitter::ifAccessed(const Guard::Extent &Extent, const Formula &F,
                                int64_t Otherwise) {
  return E.emitInteger(
      Extent.IsAccessed.isConstant(1) || F.isConstant(Otherwise)
          ? F
          : Formula(Formula::Select, {Extent.IsAccessed, F, Otherwise}));
}

/// The offset at which \p Cells end. Also checks that a written array has one
/// cell for each address. The kernel for tables does the same.
Value *GuardEmitter::measure(const Box &Cells) {
  Value *Length = Cells.Unit, *IsSound = B.getTrue();
  SmallVector<Value *, 3> Spans;
  for (auto [Stride, Steps] : Cells.Sides) {
    Length = add(Length, Spans.emplace_back(multiply(Stride, Steps)));
    IsSound = B.CreateAnd(IsSound, B.CreateICmpSGE(Stride, B.getInt64(0)));
  }
  // Each stride in use must step over all that the lesser ones can reach.
  for (unsigned D = 0; Cells.Of->IsWritten && D + 1 < Spans.size(); ++D) {
    auto [Stride, Steps] = Cells.Sides[D];
    Value *Reach = B.CreateAdd(Cells.Unit, Spans.back());
    for (unsigned Other = 0; Other + 1 < Spans.size(); ++Other)
      if (Other != D)
        Reach = B.CreateAdd(
            Reach,
            B.CreateSelect(B.CreateICmpSLE(Cells.Sides[Other].Stride, Stride),
                           Spans[Other], B.getInt64(0)));
    IsSound = B.CreateAnd(IsSound, B.CreateOr(B.CreateICmpSGE(Stride, Reach),
                                              B.CreateIsNull(Steps)));
  }
  IsSound = B.CreateAnd(
      IsSound, B.CreateICmpULE(
                   Length, B.getInt64(maxIntN(E.DL.getPointerSizeInBits()))));
  require(IsSound, Outcome::Shape);
  return add(Cells.Offset, Length);
}

GuardEmitter::Bytes GuardEmitter::measureRows(const Guard::Extent &Extent,
                                              const Box &Row) {
  Bytes Result{nullptr,
               nullptr,
               Extent.Of,
               ifAccessed(Extent, Extent.Subscripts[0].Min),
               ifAccessed(Extent, Extent.Subscripts[0].Max, -1),
               Row.Offset,
               measure(Row)};
  Result.NextRow = &Extent.NextRow;
  inspectRows(Result);
  return Result;
}

GuardEmitter::Bytes GuardEmitter::bytesAt(Value *Pointer, uint64_t Size) {
  Value *Begin = toInteger(Pointer);
  return {Begin, B.CreateAdd(Begin, B.getInt64(Size))};
}

GuardEmitter::Bytes GuardEmitter::bytesOf(const Expr *Load) {
  return bytesAt(invariant(Load->Operands[0]), E.DL.getTypeStoreSize(Load->Ty));
}

Value *GuardEmitter::entryAfter(Value *Entry, Value *Last,
                                const Formula &Next) {
  E.Variables[entryNumber()] = Entry;
  Value *Later = E.emitInteger(Next);
  return B.CreateSelect(B.CreateICmpSLT(Entry, Last), Later,
                        B.CreateAdd(Entry, B.getInt64(1)));
}

void GuardEmitter::forEachEntry(Value *First, Value *Last, const Formula &Next,
                                function_ref<void(Value *)> Visit) {
  AllocaInst *Current = E.newLocal(B.getInt64Ty(), "entry");
  B.CreateStore(First, Current);
  E.emitIf(B.CreateICmpSLE(First, Last), [&] {
    E.emitRepeatedly([&] {
      Value *Entry = B.CreateLoad(B.getInt64Ty(), Current);
      Visit(Entry);
      B.CreateStore(entryAfter(Entry, Last, Next), Current);
      return B.CreateICmpSLT(Entry, Last);
    });
  });
}

/// Visits the address of each value.
void GuardEmitter::scan(const ColumnScan &Scan,
                        function_ref<void(Value *)> Visit) {
  Value *Start =
      B.CreatePtrAdd(invariant(Scan.Of->Base), B.getInt64(Scan.Of->Offset));
  Value *First = E.emitInteger(Scan.Records.First),
        *Last = E.emitInteger(Scan.Records.Last),
        *Applies = E.emitCondition(Scan.Applies);

  E.emitIf(Applies, [&] {
    forEachEntry(First, Last, Scan.Records.Next, [&](Value *Record) {
      Visit(B.CreatePtrAdd(Start,
                           B.CreateMul(Record, B.getInt64(Scan.Of->Stride))));
    });
  });
}

void GuardEmitter::requireInVector(const Expr *Vector, Value *Pointer,
                                   uint64_t Size) {
  if (!Vector)
    return;
  auto Member = [&](unsigned Index) {
    return toInteger(B.CreateFreeze(B.CreateAlignedLoad(
        B.getPtrTy(),
        B.CreateConstGEP1_32(B.getPtrTy(), invariant(Vector), Index),
        Align(1))));
  };
  Bytes Own = bytesAt(Pointer, Size);
  require(B.CreateICmpULE(Member(0), Own.Begin), Outcome::Range);
  require(B.CreateICmpULT(Own.Begin, Own.End), Outcome::Range);
  require(B.CreateICmpULE(Own.End, Member(1)), Outcome::Range);
}

void GuardEmitter::checkLengths() {
  for (auto [Rows, Scan] : zip(E.N.Assumed.Lengths, G.Lengths)) {
    Value *Expected = invariant(Rows.Bytes);
    // Ahead of the scan, as what it computes within serves nothing after it.
    if (Rows.Vector)
      invariant(Rows.Vector);
    scan(Scan, [&, &Rows = Rows](Value *Slot) {
      requireInVector(Rows.Vector, Slot,
                      Rows.EndOffset + E.DL.getPointerSize());
      auto Load = [&](Value *From) {
        return toInteger(
            B.CreateFreeze(B.CreateAlignedLoad(B.getPtrTy(), From, Align(1))));
      };
      Value *End = Load(B.CreatePtrAdd(Slot, B.getInt64(Rows.EndOffset)));
      require(B.CreateICmpEQ(B.CreateSub(End, Load(Slot)), Expected),
              Outcome::Shape);
    });
  }
}

/// The sizes and pointers that the stores to \p A must leave alone.
SmallVector<GuardEmitter::Bytes, 4> GuardEmitter::preservedBy(const Array &A) {
  SmallVector<Bytes, 4> Result;
  for (const HoistedLoad &H : E.N.Assumed.Loads)
    if (is_contained(H.Clobbers, &A))
      Result.push_back(bytesOf(H.Load));
  for (auto [Rows, Scan] : zip(E.N.Assumed.Lengths, G.Lengths)) {
    if (!is_contained(Rows.Clobbers, &A))
      continue;
    auto At = [&, &Starts = Rows.Starts](const Formula &Record, int64_t Skip) {
      return B.CreateAdd(
          B.CreateAdd(toInteger(invariant(Starts.Base)),
                      B.getInt64(Starts.Offset + Skip)),
          B.CreateMul(E.emitInteger(Record), B.getInt64(Starts.Stride)));
    };
    Result.push_back(
        {At(Scan.Records.First, 0),
         At(Scan.Records.Last, Rows.EndOffset + E.DL.getPointerSize())});
  }
  return Result;
}

GuardEmitter::Bytes GuardEmitter::measure(const FootprintCheck &Check) {
  auto [Low, High] = bounds(Check.Offsets);
  Type *Int64 = B.getInt64Ty();
  for (auto [List, Scan] : zip(Check.Of->Lists, Check.Lists)) {
    AllocaInst *Least = E.newLocal(Int64, "least"),
               *Most = E.newLocal(Int64, "most");
    B.CreateStore(B.getInt64(0), Least);
    B.CreateStore(B.getInt64(0), Most);
    scan(Scan, [&, &List = List](Value *Slot) {
      Value *Entry = B.CreateIntCast(
          B.CreateFreeze(B.CreateAlignedLoad(List.Ty, Slot, Align(1))), Int64,
          List.IsSigned);
      for (auto [Keep, Extreme] : {std::pair(Intrinsic::smin, Least),
                                   std::pair(Intrinsic::smax, Most)})
        B.CreateStore(
            B.CreateBinaryIntrinsic(Keep, B.CreateLoad(Int64, Extreme), Entry),
            Extreme);
    });
    Value *Factor = polynomial(List.Factor);
    Value *X = multiply(Factor, B.CreateLoad(Int64, Least)),
          *Y = multiply(Factor, B.CreateLoad(Int64, Most));
    Low = add(Low, B.CreateBinaryIntrinsic(Intrinsic::smin, X, Y));
    High = add(High, B.CreateBinaryIntrinsic(Intrinsic::smax, X, Y));
  }
  Value *Base = toInteger(invariant(Check.Of->Base)),
        *Applies = E.emitCondition(Check.Offsets.Applies);
  Value *End = B.CreateAdd(Base, add(High, B.getInt64(1)));
  Bytes Result{B.CreateSelect(Applies, B.CreateAdd(Base, Low), B.getInt64(0)),
               B.CreateSelect(Applies, End, B.getInt64(0))};
  require(B.CreateICmpULE(Result.Begin, Result.End), Outcome::Shape);
  return Result;
}

GuardEmitter::Bytes GuardEmitter::row(const Bytes &All, Value *Number) {
  const Emitter::Storage &S = E.Arrays[All.Rows->Id];
  Value *Slot = B.CreatePtrAdd(S.Base, B.CreateMul(Number, S.Strides[0]));
  Value *Start = toInteger(
      B.CreateFreeze(B.CreateAlignedLoad(B.getPtrTy(), Slot, Align(1))));
  return {B.CreateAdd(Start, All.RowBegin), B.CreateAdd(Start, All.RowEnd)};
}

/// Visits the number and the bytes of each row, or else the whole.
void GuardEmitter::forEachPart(
    const Bytes &All, function_ref<void(Value *, Value *, Value *)> Visit) {
  if (!All.Rows)
    return Visit(nullptr, All.Begin, All.End);
  forEachEntry(All.FirstRow, All.LastRow, *All.NextRow, [&](Value *Number) {
    Bytes Own = row(All, Number);
    Visit(Number, Own.Begin, Own.End);
  });
}

static bool mayOverwriteLoads(const Array &A, const Assumptions &Assumed) {
  return any_of(Assumed.Loads, [&](const HoistedLoad &H) {
    return is_contained(H.Clobbers, &A);
  });
}

void GuardEmitter::inspectRows(Bytes &All) {
  // A nest may cut itself short by overwriting its own bound. If the rows so
  // far do not, it goes on until it has loaded the next entry, or one beyond.
  SmallVector<Bytes, 4> Preserved = preservedBy(*All.Rows);
  for (const Array *Tested : E.N.Assumed.Tested)
    if (All.Rows->IsWritten && Measured.contains(Tested))
      Preserved.push_back(Measured[Tested]);
  if (!Preserved.empty()) {
    require(B.CreateICmpSGE(All.FirstRow, B.getInt64(0)), Outcome::Shape);
    for (const Array &Table : E.N.Arrays)
      if (Table.Base == All.Rows->Base && Measured.contains(&Table))
        Preserved.push_back(Measured[&Table]);
  }

  Type *Int64 = B.getInt64Ty();
  AllocaInst *Begin = E.newLocal(Int64, "begin"),
             *End = E.newLocal(Int64, "end"),
             *Count = E.newLocal(Int64, "rows"),
             *Ascends = E.newLocal(B.getInt1Ty(), "ascends");
  B.CreateStore(B.getInt64(0), Count);
  B.CreateStore(B.getInt64(-1), Begin);
  B.CreateStore(B.getInt64(0), End);
  B.CreateStore(B.getTrue(), Ascends);
  forEachPart(All, [&](Value *, Value *From, Value *To) {
    for (const Bytes &Other : Preserved)
      requireDisjoint({From, To}, Other);
    B.CreateStore(B.CreateAdd(B.CreateLoad(Int64, Count), B.getInt64(1)),
                  Count);
    Value *SoFar = B.CreateLoad(Int64, End);
    B.CreateStore(B.CreateAnd(B.CreateLoad(B.getInt1Ty(), Ascends),
                              B.CreateICmpULE(SoFar, From)),
                  Ascends);
    B.CreateStore(B.CreateBinaryIntrinsic(Intrinsic::umax, SoFar, To), End);
    B.CreateStore(B.CreateBinaryIntrinsic(Intrinsic::umin,
                                          B.CreateLoad(Int64, Begin), From),
                  Begin);
  });
  All.NumRows = B.CreateLoad(Int64, Count);
  All.Begin = B.CreateLoad(Int64, Begin);
  All.End = B.CreateLoad(Int64, End);
  All.Ascends = B.CreateLoad(B.getInt1Ty(), Ascends);
  if (All.Rows->IsWritten)
    requirePartsDisjoint(All, All, All.Ascends);
}

/// Goes up through two tables whose rows ascend, as when they were allocated in
/// turns.
void GuardEmitter::requireMergedDisjoint(const Bytes &X, const Bytes &Y) {
  Type *Int64 = B.getInt64Ty();
  AllocaInst *NextX = E.newLocal(Int64, "x"), *NextY = E.newLocal(Int64, "y");
  B.CreateStore(X.FirstRow, NextX);
  B.CreateStore(Y.FirstRow, NextY);
  E.emitLoop(B.getInt64(1), B.CreateAdd(X.NumRows, Y.NumRows), [&](Value *) {
    Value *I = B.CreateLoad(Int64, NextX), *J = B.CreateLoad(Int64, NextY);
    E.emitIf(B.CreateAnd(B.CreateICmpSLE(I, X.LastRow),
                         B.CreateICmpSLE(J, Y.LastRow)),
             [&] {
               Bytes RowX = row(X, I), RowY = row(Y, J);
               requireDisjoint(RowX, RowY);
               Value *IsLower = B.CreateICmpULE(RowX.End, RowY.Begin);
               Value *AfterI = entryAfter(I, X.LastRow, *X.NextRow);
               Value *AfterJ = entryAfter(J, Y.LastRow, *Y.NextRow);
               B.CreateStore(B.CreateSelect(IsLower, AfterI, I), NextX);
               B.CreateStore(B.CreateSelect(IsLower, J, AfterJ), NextY);
             });
  });
}

/// Compares all pairs of rows, if the nest has the work to pay for that.
void GuardEmitter::requirePartsDisjoint(const Bytes &X, const Bytes &Y,
                                        Value *IsObvious) {
  constexpr uint64_t WorkPerPair = 64;
  auto Count = [&](const Bytes &Z) {
    return Z.Rows ? Z.NumRows : B.getInt64(1);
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
  Value *AreApart = follow(X, Y);
  if (X.Rows && Y.Rows) {
    Value *AreSorted = B.CreateAnd(X.Ascends, Y.Ascends);
    E.emitIf(B.CreateAnd(AreSorted, B.CreateNot(AreApart)),
             [&] { requireMergedDisjoint(X, Y); });
    AreApart = B.CreateOr(AreApart, AreSorted);
  }
  if (X.Rows || Y.Rows)
    return requirePartsDisjoint(X, Y, AreApart);
  require(AreApart, Outcome::Overlap);
}

void GuardEmitter::checkArrays() {
  const Assumptions &Assumed = E.N.Assumed;
  std::optional<Bytes> Errno;
  if (Assumed.SetsErrno &&
      !(Assumed.NotErrno.empty() && Assumed.Loads.empty())) {
    Errno = bytesAt(emitErrnoAddress(B), 4);
    for (const HoistedLoad &H : Assumed.Loads)
      requireDisjoint(*Errno, bytesOf(H.Load));
  }

  Value *Total = B.getInt64(0);
  auto Note = [&](const Array *A) {
    Bytes Own = Measured[A];
    Total = B.CreateAdd(Total, B.CreateSub(Own.End, Own.Begin));
    if (!Own.Rows)
      for (const Bytes &Other : preservedBy(*A))
        requireDisjoint(Own, Other);
    if (is_contained(Assumed.NotErrno, A))
      requireDisjoint(Own, *Errno);
  };
  SmallVector<Box, 8> Flat;
  for (const Guard::Extent &Extent : G.Extents)
    if (Extent.Of->K == Array::Memory)
      if (std::optional<Box> Own = locate(Extent))
        Flat.push_back(*Own);
  checkFlatArrays(Flat);
  for (const Box &Own : Flat)
    Note(Own.Of);

  // Tables of rows come last, when their sizes are known to hold.
  auto RoundOf = [&](const Array &A) {
    if (A.K == Array::Memory)
      return 0;
    if (is_contained(Assumed.Tested, &A))
      return 1;
    return mayOverwriteLoads(A, Assumed) ||
                   (A.IsWritten && !Assumed.Tested.empty())
               ? 2
               : 3;
  };
  for (int Round : {1, 2, 3}) {
    for (const Guard::Extent &Extent : G.Extents)
      if (RoundOf(*Extent.Of) == Round)
        if (std::optional<Box> Row = locate(Extent)) {
          Bytes Own = measureRows(Extent, *Row);
          Measured[Extent.Of] = Own;
          Note(Extent.Of);
        }
    for (auto [X, Y] : Assumed.Disjoint)
      if (std::max(RoundOf(*X), RoundOf(*Y)) == Round && Measured.contains(X) &&
          Measured.contains(Y))
        requireDisjoint(Measured[X], Measured[Y]);
  }
  if (G.AtLeast.Bytes)
    require(B.CreateICmpUGE(Total, B.getInt64(G.AtLeast.Bytes)),
            Outcome::Small);
  for (const FootprintCheck &Lookup : G.Lookups) {
    Bytes Reached = measure(Lookup);
    for (const Array *A : Lookup.Of->Arrays)
      if (Measured.contains(A))
        requireDisjoint(Reached, Measured[A]);
  }
}
