//===- EmitApart.cpp - Whether flat arrays share a cell -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Arrays whose ranges of bytes meet may still share no cell. The test for that
/// is long, and there may be many pairs. So the guard lists its arrays in a
/// table, for a kernel that all nests share.
///
//===----------------------------------------------------------------------===//

#include "GuardEmitter.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

/// A table of 64-bit words: this header, then a record for each array.
enum { CountWord, RankWord, HeaderWords };
/// The rivals of an array are the earlier ones that it must not meet, one bit
/// each. A stride and a span follow for each dimension, the innermost first.
/// They are zero for those that it lacks.
enum { BeginWord, EndWord, RivalsWord, FirstStrideWord };

/// Emits the code that goes through a table.
class TableReader {
public:
  TableReader(Emitter &E, Value *Table)
      : E(E), B(E.B), Table(Table), Rank(word(Table, RankWord)) {}
  Value *areAllApart();

private:
  Value *word(Value *Start, unsigned Index) {
    return B.CreateLoad(B.getInt64Ty(),
                        B.CreateConstGEP1_32(B.getInt64Ty(), Start, Index));
  }
  Value *record(Value *Number);
  std::pair<Value *, Value *> dimension(Value *Record, Value *Level);
  Value *fold(Value *Start, Value *First, Value *End,
              function_ref<Value *(Value *SoFar, Value *Index)> Step);
  Value *widthModulo(Value *Record, Value *Period);
  Value *interleave(Value *X, Value *Y);

  Emitter &E;
  IRBuilder<> &B;
  Value *Table, *Rank;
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
  Value *Shifted = B.CreateGEP(B.getInt64Ty(), Record, B.CreateShl(Level, 1));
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
  Value *Count = word(Table, CountWord);
  return fold(B.getTrue(), B.getInt64(1), Count, [&](Value *Before, Value *I) {
    Value *X = record(I), *Rivals = word(X, RivalsWord);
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

/// Whether either ends before the other begins.
Value *GuardEmitter::follow(const Bytes &X, const Bytes &Y) {
  return B.CreateOr(B.CreateICmpULE(X.End, Y.Begin),
                    B.CreateICmpULE(Y.End, X.Begin));
}

/// Makes the table, and has the kernel go through it.
Value *GuardEmitter::areApart(ArrayRef<ArrayPair> Pairs) {
  SmallSetVector<const Array *, 8> Listed;
  uint64_t Rivals[64] = {};
  size_t Rank = 1;
  for (auto [X, Y] : Pairs) {
    Listed.insert(X);
    Listed.insert(Y);
    assert(Listed.size() <= std::size(Rivals) && "more than a nest may have");
    size_t I = find(Listed, X) - Listed.begin(),
           J = find(Listed, Y) - Listed.begin();
    Rivals[std::max(I, J)] |= uint64_t(1) << std::min(I, J);
    Rank = std::max({Rank, Measured[X].Spans.size(), Measured[Y].Spans.size()});
  }

  SmallVector<Value *, 32> Words{B.getInt64(Listed.size()), B.getInt64(Rank)};
  for (auto [Index, A] : enumerate(Listed)) {
    const Bytes &Own = Measured[A];
    Words.append({Own.Begin, Own.End, B.getInt64(Rivals[Index])});
    for (auto [Stride, Span] : reverse(Own.Spans))
      Words.append({Stride, Span});
    Words.append(2 * (Rank - Own.Spans.size()), B.getInt64(0));
  }
  Value *Table =
      E.newLocal(ArrayType::get(B.getInt64Ty(), Words.size()), "arrays");
  for (auto [Index, Word] : enumerate(Words))
    B.CreateStore(Word, B.CreateConstGEP1_32(B.getInt64Ty(), Table, Index));

  Value *Result;
  E.emitShared("apart", [&] { Result = TableReader(E, Table).areAllApart(); });
  return Result;
}

void GuardEmitter::requireAllApart(ArrayRef<ArrayPair> Pairs) {
  // More pairs than this take more code than the table.
  constexpr unsigned FewPairs = 8;
  if (Pairs.size() > FewPairs)
    return require(areApart(Pairs), Outcome::Overlap);

  SmallVector<ArrayPair, FewPairs> MayInterleave;
  Value *AllFollow = B.getTrue();
  for (ArrayPair Pair : Pairs) {
    const Bytes &X = Measured[Pair.first], &Y = Measured[Pair.second];
    if (X.Spans.size() + Y.Spans.size() == 2 ||
        X.Spans.back().first != Y.Spans.back().first) {
      require(follow(X, Y), Outcome::Overlap);
      continue;
    }
    MayInterleave.push_back(Pair);
    AllFollow = B.CreateAnd(follow(X, Y), AllFollow);
  }
  if (MayInterleave.empty())
    return;
  BranchInst *Test = E.emitIf(B.CreateNot(AllFollow), [&] {
    require(areApart(MayInterleave), Outcome::Overlap);
  });
  setBranchWeights(*Test, {1, 15}, /*IsExpected=*/false);
}
