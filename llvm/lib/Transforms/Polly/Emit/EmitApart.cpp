//===- EmitApart.cpp - Whether flat arrays share a cell -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// It takes much code to measure arrays without overflow and to compare them in
/// pairs, and more to tell that two whose ranges of bytes meet share no cell.
/// So a guard may just list its arrays in a table, for a kernel that all nests
/// share.
///
//===----------------------------------------------------------------------===//

#include "GuardEmitter.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

/// A table of 64-bit words begins with the number of arrays and their greatest
/// rank. The kernel leaves an Outcome there. A record follows for each array.
enum { HeaderWord, HeaderWords };
/// The rivals of an array are the earlier ones that it must not meet, one bit
/// each, and itself if it needs an address for each cell. A stride and a number
/// of steps follow for each dimension, the innermost first.
///
/// To spare the guard some stores, it gives the rank and the first stride in
/// place of the end. The kernel completes the record, turns the steps into
/// spans of bytes, and zeroes the dimensions that the array lacks.
enum { BeginWord, EndWord, RivalsWord, FirstStrideWord };
/// The bits of a rank, which shares its word with another number.
constexpr unsigned RankBits = 8;

/// Emits the code that goes through a table.
class TableReader {
public:
  TableReader(Emitter &E, Value *Table) : E(E), B(E.B), Table(Table) {
    std::tie(Count, Rank) = split(word(Table, HeaderWord));
  }
  void run();

private:
  Value *slot(Value *Start, unsigned Index) {
    return B.CreateConstGEP1_32(B.getInt64Ty(), Start, Index);
  }
  Value *word(Value *Start, unsigned Index) {
    return B.CreateLoad(B.getInt64Ty(), slot(Start, Index));
  }
  std::pair<Value *, Value *> split(Value *Word) {
    return {B.CreateLShr(Word, RankBits),
            B.CreateAnd(Word, maxUIntN(RankBits))};
  }
  Value *record(Value *Number);
  Value *shift(Value *Record, Value *Level) {
    return B.CreateGEP(B.getInt64Ty(), Record, B.CreateShl(Level, 1));
  }
  std::pair<Value *, Value *> dimension(Value *Record, Value *Level);
  Value *fold(Value *Start, Value *First, Value *End,
              function_ref<Value *(Value *SoFar, Value *Index)> Step);
  Value *complete(Value *Record);
  Value *hasDistinctCells(Value *Record);
  Value *areAllSound();
  Value *widthModulo(Value *Record, Value *Period);
  Value *interleave(Value *X, Value *Y);
  Value *areAllApart();

  Emitter &E;
  IRBuilder<> &B;
  Value *Table, *Count, *Rank;
};

} // namespace

Value *TableReader::record(Value *Number) {
  Value *Words = B.CreateAdd(B.CreateShl(Rank, 1), B.getInt64(FirstStrideWord));
  return B.CreateGEP(
      B.getInt64Ty(), Table,
      B.CreateAdd(B.CreateMul(Number, Words), B.getInt64(HeaderWords)));
}

std::pair<Value *, Value *> TableReader::dimension(Value *Record,
                                                   Value *Level) {
  Value *Shifted = shift(Record, Level);
  return {word(Shifted, FirstStrideWord), word(Shifted, FirstStrideWord + 1)};
}

Value *TableReader::fold(Value *Start, Value *First, Value *End,
                         function_ref<Value *(Value *, Value *)> Step) {
  Type *Ty = Start->getType();
  AllocaInst *SoFar = E.newLocal(Ty, "folded");
  B.CreateStore(Start, SoFar);
  E.emitLoop(First, B.CreateSub(End, B.getInt64(1)), [&](Value *Index) {
    B.CreateStore(Step(B.CreateLoad(Ty, SoFar), Index), SoFar);
  });
  return B.CreateLoad(Ty, SoFar);
}

/// Returns whether no stride is negative, and the bytes fit in memory.
Value *TableReader::complete(Value *Record) {
  Value *Unit, *OwnRank, *Zero = B.getInt64(0), *Invalid = B.getInt64(-1);
  std::tie(Unit, OwnRank) = split(word(Record, EndWord));
  B.CreateStore(Unit, slot(Record, FirstStrideWord));
  Value *Length = fold(Unit, Zero, Rank, [&](Value *SoFar, Value *Level) {
    auto [Stride, Steps] = dimension(Record, Level);
    Value *Exists = B.CreateICmpULT(Level, OwnRank);
    Stride = B.CreateSelect(Exists, Stride, Zero);
    Value *Product =
        B.CreateBinaryIntrinsic(Intrinsic::smul_with_overflow, Stride,
                                B.CreateSelect(Exists, Steps, Zero));
    Value *Span = B.CreateExtractValue(Product, 0);
    B.CreateStore(Stride, slot(shift(Record, Level), FirstStrideWord));
    B.CreateStore(Span, slot(shift(Record, Level), FirstStrideWord + 1));
    Value *Fails = B.CreateOr(B.CreateExtractValue(Product, 1),
                              B.CreateIsNeg(B.CreateOr({SoFar, Stride, Span})));
    return B.CreateSelect(Fails, Invalid, B.CreateAdd(SoFar, Span));
  });
  Value *Begin = word(Record, BeginWord), *End = B.CreateAdd(Begin, Length);
  B.CreateStore(End, slot(Record, EndWord));
  return B.CreateAnd(
      B.CreateICmpULE(Length, B.getInt64(maxIntN(E.DL.getPointerSizeInBits()))),
      B.CreateICmpULE(Begin, End));
}

/// Whether each stride in use steps over all that the lesser ones can reach.
/// It needs the steps, so it comes before the record is complete.
Value *TableReader::hasDistinctCells(Value *Record) {
  Value *Unit, *OwnRank, *One = B.getInt64(1);
  std::tie(Unit, OwnRank) = split(word(Record, EndWord));
  Value *Row =
      B.CreateMul(Unit, B.CreateAdd(word(Record, FirstStrideWord + 1), One));
  return fold(B.getTrue(), One, OwnRank, [&](Value *Before, Value *Level) {
    Value *Stride, *Steps;
    std::tie(Stride, Steps) = dimension(Record, Level);
    Value *Reach = fold(Row, One, OwnRank, [&](Value *SoFar, Value *Other) {
      auto [Lesser, Times] = dimension(Record, Other);
      return B.CreateSelect(B.CreateAnd(B.CreateICmpNE(Other, Level),
                                        B.CreateICmpSLE(Lesser, Stride)),
                            B.CreateAdd(SoFar, B.CreateMul(Lesser, Times)),
                            SoFar);
    });
    return B.CreateAnd(Before, B.CreateOr(B.CreateICmpSGE(Stride, Reach),
                                          B.CreateIsNull(Steps)));
  });
}

Value *TableReader::areAllSound() {
  return fold(B.getTrue(), B.getInt64(0), Count, [&](Value *SoFar, Value *I) {
    Value *Record = record(I);
    Value *Collides = E.emitConditionally(
        B.CreateTrunc(B.CreateLShr(word(Record, RivalsWord), I), B.getInt1Ty()),
        [&] { return B.CreateNot(hasDistinctCells(Record)); });
    Value *Fits = complete(Record);
    return B.CreateAnd({SoFar, Fits, B.CreateNot(Collides)});
  });
}

/// Modulo \p Period, all of an array lies in a window that starts at its first
/// byte. Returns the width of that.
Value *TableReader::widthModulo(Value *Record, Value *Period) {
  Value *Element = word(Record, FirstStrideWord);
  return fold(Element, B.getInt64(0), Rank, [&](Value *Width, Value *Level) {
    auto [Stride, Span] = dimension(Record, Level);
    // Most strides need no division.
    Value *Rest = E.emitConditionally(
        B.CreateICmpUGT(Stride, Period),
        [&, Stride = Stride] { return B.CreateURem(Stride, Period); });
    Value *Repeats =
        B.CreateAnd(B.CreateICmpUGE(Stride, Period), B.CreateIsNull(Rest));
    return B.CreateSelect(Repeats, Width, B.CreateAdd(Width, Span));
  });
}

/// Whether the rows of each lie in the gaps between those of the other, as with
/// two blocks side by side in one matrix. This is exact for rectangles with one
/// leading dimension whose ranges of bytes meet.
Value *TableReader::interleave(Value *X, Value *Y) {
  Value *Distance = B.CreateSub(word(Y, BeginWord), word(X, BeginWord));
  return fold(
      B.getFalse(), B.getInt64(1), Rank, [&](Value *Found, Value *Level) {
        Value *Own = dimension(X, Level).first,
              *Other = dimension(Y, Level).first;
        Value *Period = B.CreateBinaryIntrinsic(
            Intrinsic::umax, B.CreateSelect(B.CreateIsNull(Own), Other, Own),
            B.getInt64(1));
        Value *Rest = B.CreateSRem(Distance, Period);
        Value *Start = B.CreateSelect(B.CreateIsNeg(Rest),
                                      B.CreateAdd(Rest, Period), Rest);
        Value *FollowsX = B.CreateICmpULE(widthModulo(X, Period), Start);
        Value *End = B.CreateAdd(Start, widthModulo(Y, Period));
        return B.CreateOr(B.CreateAnd(FollowsX, B.CreateICmpULE(End, Period)),
                          Found);
      });
}

Value *TableReader::areAllApart() {
  return fold(B.getTrue(), B.getInt64(1), Count, [&](Value *Before, Value *I) {
    Value *X = record(I), *Rivals = word(X, RivalsWord);
    Rivals = B.CreateAnd(Rivals, B.CreateNot(B.CreateShl(B.getInt64(1), I)));
    // Up to the last rival.
    Value *End = B.CreateSub(
        B.getInt64(64),
        B.CreateBinaryIntrinsic(Intrinsic::ctlz, Rivals, B.getFalse()));
    return fold(Before, B.getInt64(0), End, [&](Value *SoFar, Value *J) {
      Value *Y = record(J);
      Value *Meets = B.CreateTrunc(B.CreateLShr(Rivals, J), B.getInt1Ty());
      for (auto [Low, High] : {std::pair(X, Y), std::pair(Y, X)}) {
        Value *Begin = word(Low, BeginWord);
        Meets = B.CreateAnd(Meets, B.CreateICmpULT(Begin, word(High, EndWord)));
      }
      Value *Clashes = E.emitConditionally(
          Meets, [&] { return B.CreateNot(interleave(X, Y)); });
      return B.CreateAnd(SoFar, B.CreateNot(Clashes));
    });
  });
}

void TableReader::run() {
  auto Code = [&](Outcome Which) { return B.getInt64(unsigned(Which)); };
  Value *IsSound = areAllSound();
  Value *Verdict = E.emitConditionally(IsSound, [&] {
    return B.CreateSelect(areAllApart(), Code(Outcome::Fast),
                          Code(Outcome::Overlap));
  });
  B.CreateStore(B.CreateSelect(IsSound, Verdict, Code(Outcome::Shape)),
                slot(Table, HeaderWord));
}

/// Whether either ends before the other begins.
Value *GuardEmitter::follow(const Bytes &X, const Bytes &Y) {
  return B.CreateOr(B.CreateICmpULE(X.End, Y.Begin),
                    B.CreateICmpULE(Y.End, X.Begin));
}

/// Has the kernel check \p Listed, of which \p Pairs must lie apart. Gives
/// their bytes.
SmallVector<GuardEmitter::Bytes, 8>
GuardEmitter::checkByTable(ArrayRef<Box> Listed, ArrayRef<ArrayPair> Pairs) {
  assert(Listed.size() <= 64 && "more than a nest may have");
  size_t Rank = 1;
  for (const Box &Own : Listed)
    Rank = std::max(Rank, Own.Sides.size());
  size_t RecordWords = FirstStrideWord + 2 * Rank;
  Value *Table = E.newLocal(
      ArrayType::get(B.getInt64Ty(), HeaderWords + Listed.size() * RecordWords),
      "arrays");
  auto Slot = [&](size_t Record, size_t Word) {
    return B.CreateConstGEP1_32(B.getInt64Ty(), Table,
                                HeaderWords + Record * RecordWords + Word);
  };

  B.CreateStore(B.getInt64(Listed.size() << RankBits | Rank), Table);
  for (auto [I, Own] : enumerate(Listed)) {
    uint64_t Rivals = uint64_t(Own.Of->IsWritten) << I;
    for (auto [J, Other] : enumerate(Listed.take_front(I)))
      if (is_contained(Pairs, ArrayPair(Own.Of, Other.Of)) ||
          is_contained(Pairs, ArrayPair(Other.Of, Own.Of)))
        Rivals |= uint64_t(1) << J;
    B.CreateStore(B.CreateAdd(toInteger(E.Arrays[Own.Of->Id].Base), Own.Offset),
                  Slot(I, BeginWord));
    B.CreateStore(B.CreateOr(B.CreateShl(Own.Unit, RankBits), Own.Sides.size()),
                  Slot(I, EndWord));
    B.CreateStore(B.getInt64(Rivals), Slot(I, RivalsWord));
    for (auto [Level, Side] : enumerate(reverse(Own.Sides))) {
      if (Level)
        B.CreateStore(Side.Stride, Slot(I, FirstStrideWord + 2 * Level));
      B.CreateStore(Side.Steps, Slot(I, FirstStrideWord + 2 * Level + 1));
    }
  }

  E.emitShared("apart", [&] { TableReader(E, Table).run(); });
  Value *Verdict = B.CreateLoad(B.getInt64Ty(), Table);
  if (E.Opts.ReportRuns)
    require(B.CreateICmpNE(Verdict, B.getInt64(unsigned(Outcome::Shape))),
            Outcome::Shape);
  require(B.CreateICmpEQ(Verdict, B.getInt64(unsigned(Outcome::Fast))),
          Outcome::Overlap);

  SmallVector<Bytes, 8> Result;
  for (size_t I = 0; I < Listed.size(); ++I)
    Result.push_back({B.CreateLoad(B.getInt64Ty(), Slot(I, BeginWord)),
                      B.CreateLoad(B.getInt64Ty(), Slot(I, EndWord))});
  return Result;
}

/// Whether the cells of one may lie in the gaps of the other.
static bool mayInterleave(const Array &X, const Array &Y) {
  return X.Strides.size() + Y.Strides.size() > 2 && X.unit() == Y.unit();
}

/// Measures the arrays that are in one piece of memory, and checks that they
/// lie apart.
void GuardEmitter::checkFlatArrays(ArrayRef<Box> Boxes) {
  // More pairs than this take far more code than the table. With so many
  // iterations, nobody notices that the kernel takes longer.
  constexpr unsigned FewPairs = 8, AmpleWork = 1000;
  SmallVector<ArrayPair> Pairs, Doubtful;
  auto IsListed = [&](const Array *A) {
    return any_of(Boxes, [&](const Box &Own) { return Own.Of == A; });
  };
  for (auto [X, Y] : E.N.Assumed.Disjoint)
    if (IsListed(X) && IsListed(Y)) {
      Pairs.emplace_back(X, Y);
      if (mayInterleave(*X, *Y))
        Doubtful.emplace_back(X, Y);
    }
  bool HasTime = G.AtLeast.Work >= AmpleWork || G.AtLeast.Bytes ||
                 E.Opts.ProcessUnprofitable;
  if (Pairs.size() > FewPairs || (HasTime && !Doubtful.empty())) {
    for (auto [Own, Range] : zip(Boxes, checkByTable(Boxes, Pairs)))
      Measured[Own.Of] = Range;
    return;
  }

  for (const Box &Own : Boxes) {
    Value *End = measure(Own), *Base = toInteger(E.Arrays[Own.Of->Id].Base);
    Bytes Range{B.CreateAdd(Base, Own.Offset), B.CreateAdd(Base, End)};
    require(B.CreateICmpULE(Range.Begin, Range.End), Outcome::Shape);
    Measured[Own.Of] = Range;
  }
  Value *AllFollow = B.getTrue();
  for (ArrayPair Pair : Pairs) {
    Value *Follow = follow(Measured[Pair.first], Measured[Pair.second]);
    if (is_contained(Doubtful, Pair))
      AllFollow = B.CreateAnd(Follow, AllFollow);
    else
      require(Follow, Outcome::Overlap);
  }
  if (Doubtful.empty())
    return;
  BranchInst *Test =
      E.emitIf(B.CreateNot(AllFollow), [&] { checkByTable(Boxes, Doubtful); });
  setBranchWeights(*Test, {1, 15}, /*IsExpected=*/false);
}
