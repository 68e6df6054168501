//===- ComplexSums.cpp - Sums that show whether a rare call was due -------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Polly/Plan/Sums.h"

using namespace llvm;
using namespace llvm::polly;

bool polly::selectsRareCall(const Expr *E) {
  return E->Opcode == Instruction::Select &&
         E->Operands[1]->Opcode == Instruction::Call &&
         E->Operands[1]->OnlyIf &&
         none_of(postOrder(E->Operands[1]),
                 [](const Expr *Input) { return Input->SetsErrno; });
}

/// Whether \p Test holds only where \p X is NaN.
static bool impliesNaN(const Expr *Test, const Expr *X) {
  if (Test->Opcode == Instruction::FCmp)
    return cast<FCmpInst>(Test->Source)->getPredicate() == CmpInst::FCMP_UNO &&
           Test->Operands[0] == X &&
           isa_and_nonnull<ConstantFP>(Test->Operands[1]->Source) &&
           !cast<ConstantFP>(Test->Operands[1]->Source)->isNaN();
  auto *Else = Test->Opcode == Instruction::Select
                   ? dyn_cast_or_null<ConstantInt>(Test->Operands[2]->Source)
                   : nullptr;
  return (Test->Opcode == Instruction::And || (Else && Else->isZero())) &&
         (impliesNaN(Test->Operands[0], X) || impliesNaN(Test->Operands[1], X));
}

/// Whether \p E is NaN if any operand is.
static bool passesNaN(const Expr *E) {
  auto *Like = dyn_cast_or_null<Instruction>(E->Source);
  if (E->K != Expr::Operation || !Like ||
      (isa<FPMathOperator>(Like) && Like->hasNoNaNs()))
    return false;
  if (auto *Call = dyn_cast<IntrinsicInst>(Like))
    return is_contained({Intrinsic::fmuladd, Intrinsic::fma},
                        Call->getIntrinsicID());
  return is_contained<unsigned>({Instruction::FAdd, Instruction::FSub,
                                 Instruction::FMul, Instruction::FDiv,
                                 Instruction::FNeg, Instruction::FPExt,
                                 Instruction::FPTrunc},
                                E->Opcode);
}

static bool isTelltale(const Expr *E) {
  return selectsRareCall(E) && impliesNaN(E->Operands[0], E->Operands[2]);
}

/// The nodes whose NaN reaches \p Root, perhaps only while no rare call is
/// made.
static SmallSetVector<const Expr *, 16> findSourcesOfNaN(const Expr *Root,
                                                         bool SkipsCalls) {
  SmallSetVector<const Expr *, 16> Reached;
  Reached.insert(Root);
  for (unsigned Next = 0; Next < Reached.size(); ++Next)
    if (const Expr *E = Reached[Next]; passesNaN(E))
      Reached.set_union(E->Operands);
    else if (SkipsCalls && isTelltale(E))
      Reached.insert(E->Operands[2]);
  return Reached;
}

std::optional<SmallVector<const Expr *, 2>>
polly::findTelltales(const Expr *Stored,
                     function_ref<bool(const Expr *)> IsOwn) {
  if (!Stored->Ty->isFloatingPointTy() ||
      none_of(findSourcesOfNaN(Stored, false), IsOwn))
    return std::nullopt;
  SmallVector<const Expr *, 2> Result;
  copy_if(findSourcesOfNaN(Stored, true), std::back_inserter(Result),
          isTelltale);
  return Result;
}

SmallPtrSet<const Expr *, 8> polly::findSparedNodes(const Statement &S) {
  auto Telltales = findTelltales(S.Stored, [&](const Expr *E) {
    return E->Cell && E->Cell->isObviouslySameCell(*S.Write);
  });
  if (!Telltales || Telltales->empty())
    return {};
  SmallVector<const Expr *, 4> Roots{S.OnlyIf, S.Stored, S.Write->Row};
  for (const Expr *Choice : *Telltales)
    Roots.push_back(Choice->Operands[2]);
  SmallVector<const Expr *, 16> All = S.nodes();
  SmallPtrSet<const Expr *, 8> Result(All.begin(), All.end());
  for (const Expr *E : postOrder(Roots, *Telltales))
    if (!is_contained(*Telltales, E))
      Result.erase(E);
  return Result;
}
