//===- Flips.cpp - Pixels that are packed into words from the top ---------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Flips.h"
#include "Indices.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::polly;
using namespace llvm::PatternMatch;

/// Whether \p Mask, in bytes, reverses the cells of \p Size in a word.
static bool reversesCells(uint64_t Mask, uint64_t Size) {
  constexpr uint64_t MaxWord = 8;
  return Mask && Mask < MaxWord && Mask % Size == 0 &&
         isPowerOf2_64(Mask + Size);
}

/// Adds the signed value of \p V to \p Row, but for one term that is flipped by
/// \p Mask: that goes to \p Column, as it is before.
bool Indices::splitAtFlip(Value *V, const BasicBlock *At, Polynomial &Row,
                          std::optional<Polynomial> &Column, uint64_t &Mask,
                          unsigned Depth) {
  if (std::optional<Polynomial> Plain = signedValue(V, At)) {
    Row = Row + *Plain;
    return true;
  }
  Value *X, *Y;
  if (!Column && match(V, m_Xor(m_Value(X), m_ConstantInt(Mask))))
    return (Column = signedValue(X, At)).has_value();
  if (!Column && match(V, m_ZExt(m_Xor(m_Value(X), m_ConstantInt(Mask)))))
    return (Column = unsignedValue(X, At)).has_value();
  auto Split = [&](Value *Term) {
    return Depth && splitAtFlip(Term, At, Row, Column, Mask, Depth - 1);
  };
  if (match(V, m_SExtLike(m_Value(X))))
    return Split(X);
  return (match(V, m_NSWAddLike(m_Value(X), m_Value(Y))) ||
          (V->getType()->isIntegerTy(64) &&
           match(V, m_Add(m_Value(X), m_Value(Y))))) &&
         Split(X) && Split(Y);
}

Addresses Indices::unflippedAddresses(Value *Pointer, uint64_t Size,
                                      const BasicBlock *At, unsigned &Flipped) {
  constexpr unsigned MaxDepth = 4;
  Attempt Try(*this);
  Addresses Result;
  Value *Plain;
  uint64_t Mask = 0;
  if (match(Pointer, m_IntToPtr(m_Xor(m_PtrToIntSameSize(DL, m_Value(Plain)),
                                      m_ConstantInt(Mask))))) {
    Result = addresses(Plain, At);
    if (Result.size() != 1 || Result[0].RowLoad)
      return {};
    Type *Int32 = Type::getInt32Ty(At->getContext());
    const Expr *Misfit = Fixed.operation(
        Instruction::And, Int32,
        {Fixed.operation(Instruction::PtrToInt, Int32, Result[0].Base),
         Fixed.liveIn(ConstantInt::get(Int32, (Mask + Size - 1) & INT32_MAX))});
    assume(Fixed.parameter(Misfit), 0, 0, At);
  } else if (auto *GEP = dyn_cast<GetElementPtrInst>(Pointer);
             GEP && GEP->getNumIndices() == 1 &&
             DL.getTypeAllocSize(GEP->getSourceElementType()) ==
                 TypeSize::getFixed(Size)) {
    Result = addresses(GEP->getPointerOperand(), At);
    Polynomial Row;
    std::optional<Polynomial> Column;
    if (Result.size() != 1 ||
        !splitAtFlip(GEP->getOperand(1), At, Row, Column, Mask, MaxDepth) ||
        !Column || !reversesCells(Mask, 1))
      return {};
    Mask *= Size;
    Row = Result[0].Offset + Row * Size;
    if (Row.content() % (Mask + Size))
      return {};
    Result[0].Offset = Row + *Column * Size;
  }
  if (Result.empty() || !reversesCells(Mask, Size) ||
      !Result[0].Offset.isValid() || Result[0].Offset.degree(varies) > 1)
    return {};
  Flipped = Mask;
  Try.keepIf(true);
  return Result;
}

static bool isInner(Var V) { return isCounter(V) && V.Index > 0; }

/// Whether several loops of \p S go over the same cells of \p Use.
static bool slides(const Statement &S, const Access &Use) {
  unsigned Along = 0;
  for (unsigned Depth = 1; Depth < S.depth(); ++Depth)
    Along += Use.Subscripts.back().involves(Var::counter(Depth));
  return Along > 1;
}

static void copyRows(Nest &N, const Array &A) {
  SmallVector<Access *, 4> Uses;
  const Statement *Window = nullptr;
  for (const Statement &S : N.Statements)
    for (Access *Use : S.accesses()) {
      if (Use->Target != &A)
        continue;
      if (!S.depth() || Use->Ty != (Uses.empty() ? Use : Uses[0])->Ty ||
          any_of(S.nodes(),
                 [&](const Expr *E) {
                   return E->Cell == Use && E->OnlyIf &&
                          E->OnlyIf->K != Expr::Member;
                 }) ||
          S.OnlyIf)
        return;
      Window = slides(S, *Use) ? &S : Window;
      Uses.push_back(Use);
    }
  if (!Window || A.IsWritten || A.K != Array::Memory ||
      N.Statements.size() == MaxStatements)
    return;

  // The copy has a loop for each subscript that differs within an iteration.
  Access From = *Uses[0];
  SmallVector<unsigned, 2> Copied;
  for (auto [D, Subscript] : enumerate(From.Subscripts))
    if (any_of(Uses, [D = D, &Subscript = Subscript](const Access *Use) {
          return Subscript.involves(isInner) ||
                 !Use->Subscripts[D].isObviouslyEqualTo(Subscript);
        }))
      Copied.push_back(D);
  Set Cells = Set::empty();
  for (const Access *Use : Uses) {
    Set Own = Use->Domain;
    for (auto [Level, D] : enumerate(Copied))
      Own &= equals(Var::counter(Level + 1).copy(1), Use->Subscripts[D]);
    Cells =
        (Cells |
         Own.projectOut([](Var V) { return isInner(V) && !V.Copy; }).toCopy(0))
            .coalesce();
  }
  if (Copied.size() > 2 || !Cells.constraints())
    return;

  Array *Plain = N.makeScalar(From.Ty, 1);
  Plain->Name = A.Name;
  Plain->Strides.append(Copied.size(), 1);
  auto Redirect = [&](Access &Use) {
    Access Own = Access::ofVariable(Plain, Use.Domain);
    for (unsigned D : Copied)
      Own.Subscripts.push_back(Use.Subscripts[D]);
    Use = Own;
  };
  for (Access *Use : Uses)
    Redirect(*Use);

  Statement Copy;
  Copy.Location = Window->Location;
  Copy.Domain = From.Domain = Cells;
  Copy.Loops = {Window->Loops[0]};
  for (unsigned D : Copied) {
    unsigned Depth = Copy.depth();
    From.Subscripts[D] = Var::counter(Depth);
    Copy.Loops.push_back(&N.Loops.emplace_back(
        NestLoop{unsigned(N.Loops.size()), Depth, Copy.Loops.back(), "",
                 Cells.projectOut(
                     [&](Var V) { return isCounter(V) && V.Index > Depth; })}));
  }
  Copy.Stored = N.makeRead(From);
  Redirect(From);
  Copy.Write = &N.Accesses.emplace_back(From);
  N.Statements.insert(
      find_if(N.Statements, [](const Statement &S) { return S.depth(); }),
      std::move(Copy));
  N.renumber();
}

void polly::spellOutFlips(Nest &N) {
  for (size_t Id = 0, End = N.Arrays.size(); Id < End; ++Id)
    if (N.Arrays[Id].Flipped)
      copyRows(N, N.Arrays[Id]);
  for (Access &Use : N.Accesses) {
    if (!Use.Target->Flipped)
      continue;
    int64_t Cells = Use.Target->Flipped / Use.Target->unit() + 1;
    Aff &Last = Use.Subscripts.back();
    Last = Last.floorDiv(Cells) * (2 * Cells) + (Cells - 1) - Last;
  }
}
