//===- Extrema.cpp - Minima and maxima of reals ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Extrema.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::polly;

namespace {
/// A statement that replaces a variable by a value that beats it.
struct Update {
  Statement *S;
  const Expr *Running, *Candidate;
  bool IsMaximum;
};
} // namespace

static std::optional<Update> asUpdate(Statement &S) {
  const Expr &E = *S.Stored;
  auto IsRunning = [&](const Expr *X) {
    return X->Cell && !X->OnlyIf && X->Cell->isObviouslySameCell(*S.Write);
  };
  if (E.K != Expr::Operation || E.Operands.size() < 2)
    return std::nullopt;
  Update Result{&S, E.Operands.back(), E.Operands.end()[-2], false};
  bool IsSwapped = !IsRunning(Result.Running);
  if (IsSwapped)
    std::swap(Result.Running, Result.Candidate);
  if (!IsRunning(Result.Running) ||
      is_contained(postOrder({Result.Candidate, S.OnlyIf}), Result.Running))
    return std::nullopt;

  if (const auto *Call = dyn_cast_or_null<IntrinsicInst>(E.Source)) {
    Result.IsMaximum = Call->getIntrinsicID() == Intrinsic::maxnum;
    if (Result.IsMaximum || Call->getIntrinsicID() == Intrinsic::minnum)
      return Result;
  }
  const Expr *Test = E.Operands[0];
  if (E.Opcode != Instruction::Select || Test->Opcode != Instruction::FCmp)
    return std::nullopt;
  // That under which the candidate wins, with the candidate on the left.
  CmpInst::Predicate Wins = cast<FCmpInst>(Test->Source)->getPredicate();
  if (IsSwapped)
    Wins = CmpInst::getInversePredicate(Wins);
  if (Test->Operands[0] == Result.Running)
    Wins = CmpInst::getSwappedPredicate(Wins);
  Result.IsMaximum = Wins == CmpInst::FCMP_OGT;
  if (is_contained(Test->Operands, Result.Running) &&
      is_contained(Test->Operands, Result.Candidate) &&
      (Result.IsMaximum || Wins == CmpInst::FCMP_OLT))
    return Result;
  return std::nullopt;
}

static bool isNeverNegativeZero(const Expr *E, const DataLayout &DL) {
  return E->Source && E->Source->getType() == E->Ty &&
         computeKnownFPClass(E->Source, DL, fcNegZero).isKnownNeverNegZero();
}

/// Whether zeros of both signs may compete in \p U, after a start from \p
/// Start.
static bool mayMixZeros(const Update &U, const APFloat &Start,
                        const Module &M) {
  // But for x86, backends make fmin of a select with a constant, and that takes
  // -0 to be less than +0.
  bool LetsZerosWin = Start.isNegative() == U.IsMaximum &&
                      !(Start.isZero() && Triple(M.getTargetTriple()).isX86());
  // Of two zeros, fmax and fmin may give either.
  bool MayTie = Start.isZero() && U.S->Stored->Opcode == Instruction::Call;
  return (LetsZerosWin || MayTie) &&
         (Start.isNegZero() ||
          !isNeverNegativeZero(U.Candidate, M.getDataLayout()));
}

/// The operation of \p U, on other operands.
static Expr *repeat(Nest &N, const Update &U, const Expr *Running,
                    const Expr *Candidate) {
  auto CopyOf = [&](const Expr *Old) {
    Expr *New = &N.Exprs.emplace_back(*Old);
    for (const Expr *&Operand : New->Operands)
      Operand = Operand == U.Running     ? Running
                : Operand == U.Candidate ? Candidate
                                         : Operand;
    return New;
  };
  Expr *Result = CopyOf(U.S->Stored);
  if (Result->Opcode == Instruction::Select)
    Result->Operands[0] = CopyOf(Result->Operands[0]);
  return Result;
}

void polly::markExtrema(Nest &N) {
  const Module &M = *N.Root->getHeader()->getModule();
  for (const Array &Variable : N.Arrays) {
    if (!Variable.isVariable() || !Variable.Ty->isFloatingPointTy())
      continue;
    SmallVector<Update, 2> Updates;
    SmallVector<const Expr *, 1> Starts;
    for (Statement &S : N.Statements) {
      if (S.Write->Target != &Variable)
        continue;
      if (std::optional<Update> U = asUpdate(S))
        Updates.push_back(*U);
      else
        Starts.push_back(S.Stored);
    }
    const auto *Start = Starts.size() == 1 && Starts[0]->K == Expr::LiveIn
                            ? dyn_cast<ConstantFP>(Starts[0]->Source)
                            : nullptr;
    if (!Start || Start->isNaN() || any_of(Updates, [&](const Update &U) {
          // Where its index is kept too, the order matters in any case.
          bool IsWatched = any_of(N.Statements, [&](const Statement &Other) {
            return Other.Write->Target != &Variable &&
                   Other.touches(Variable) &&
                   Other.commonDepth(*U.S) == U.S->depth();
          });
          return IsWatched || U.IsMaximum != Updates[0].IsMaximum ||
                 mayMixZeros(U, Start->getValue(), M);
        }))
      continue;
    for (const Update &U : Updates) {
      Expr *Free =
          repeat(N, U, U.Running, repeat(N, U, Starts[0], U.Candidate));
      Free->Extremum = U.IsMaximum ? Expr::Greatest : Expr::Least;
      U.S->Stored = Free;
    }
  }
}
