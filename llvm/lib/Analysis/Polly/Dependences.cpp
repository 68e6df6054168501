//===- Dependences.cpp - Which instances must keep their order ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Dependences.h"
#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

/// The operation of \p E, and the operands through which it accumulates.
static std::pair<RecurKind, ArrayRef<const Expr *>> asReduction(const Expr &E) {
  if (E.Extremum)
    return {E.Extremum == Expr::Greatest ? RecurKind::FMax : RecurKind::FMin,
            ArrayRef(E.Operands).take_back(2)};
  auto *I = dyn_cast_or_null<Instruction>(E.Source);
  if (E.K != Expr::Operation || !I ||
      (isa<FPMathOperator>(I) && !I->hasAllowReassoc()))
    return {RecurKind::None, {}};
  ArrayRef<const Expr *> All = E.Operands;
  if (auto *Call = dyn_cast<IntrinsicInst>(I))
    switch (Call->getIntrinsicID()) {
    case Intrinsic::smin:
      return {RecurKind::SMin, All};
    case Intrinsic::smax:
      return {RecurKind::SMax, All};
    case Intrinsic::umin:
      return {RecurKind::UMin, All};
    case Intrinsic::umax:
      return {RecurKind::UMax, All};
    case Intrinsic::fmuladd:
      return {RecurKind::FAdd, All.take_back()};
    default:
      return {RecurKind::None, {}};
    }
  switch (E.Opcode) {
  case Instruction::Add:
    return {RecurKind::Add, All};
  case Instruction::Sub:
    return {RecurKind::Add, All.take_front()};
  case Instruction::FAdd:
    return {RecurKind::FAdd, All};
  case Instruction::FSub:
    return {RecurKind::FAdd, All.take_front()};
  case Instruction::Mul:
    return {RecurKind::Mul, All};
  case Instruction::And:
    return {RecurKind::And, All};
  case Instruction::Or:
    return {RecurKind::Or, All};
  case Instruction::Xor:
    return {RecurKind::Xor, All};
  default:
    return {RecurKind::None, {}};
  }
}

const Expr *polly::getReducedRead(const Statement &S) {
  RecurKind Kind = asReduction(*S.Stored).first;
  if (Kind == RecurKind::None)
    return nullptr;
  SmallVector<const Expr *, 16> Nodes = S.nodes();
  auto HasOneUse = [&](const Expr *E) {
    unsigned Uses = (E == S.Stored) + (E == S.OnlyIf);
    for (const Expr *User : Nodes)
      // The comparison of an extremum is part of it.
      if (!S.Stored->Extremum || User->Opcode != Instruction::FCmp ||
          User != S.Stored->Operands[0])
        Uses += count(User->inputs(), E);
    return Uses == 1;
  };
  SmallVector<const Expr *, 4> Work{S.Stored};
  while (!Work.empty()) {
    const Expr *E = Work.pop_back_val();
    if (!HasOneUse(E))
      continue;
    if (E->K == Expr::Read && !E->OnlyIf &&
        E->Cell->isObviouslySameCell(*S.Write))
      return E;
    if (auto [Inner, Operands] = asReduction(*E); Inner == Kind)
      append_range(Work, Operands);
  }
  return nullptr;
}

/// Splits \p Conflicts by the loop that orders them.
static void addByLevel(Dependence D, Set Conflicts, Dependences &Out) {
  unsigned Common = D.Source->commonDepth(*D.Target);
  auto Distance = [](unsigned Depth) {
    return Aff(Var::counter(Depth).copy(1)) - Var::counter(Depth);
  };
  for (D.Level = 0; D.Level <= Common && !Conflicts.isEmpty(); ++D.Level) {
    if (D.Level == Common && D.Source->Id >= D.Target->Id)
      return;
    D.Pairs =
        D.Level < Common ? Conflicts & (Distance(D.Level) > 0) : Conflicts;
    if (D.Level < Common)
      Conflicts &= equals(Distance(D.Level), 0);
    if (D.Pairs.isEmpty())
      continue;
    D.Signs.assign(Common, Dependence::Zero);
    for (unsigned Depth = D.Level; Depth < Common; ++Depth) {
      auto If = [&](const Set &Possible, uint8_t Sign) {
        return (D.Pairs & Possible).isEmpty() ? 0 : Sign;
      };
      Aff Step = Distance(Depth);
      D.Signs[Depth] = Depth == D.Level
                           ? Dependence::Positive
                           : If(Step < 0, Dependence::Negative) |
                                 If(equals(Step, 0), Dependence::Zero) |
                                 If(Step > 0, Dependence::Positive);
    }
    Out.push_back(D);
  }
}

Dependences polly::computeDependences(const Nest &N) {
  struct Summary {
    SmallVector<Access *, 8> Accesses;
    const Access *Reduced;
    RecurKind Kind;
  };
  SmallVector<Summary, 8> Summaries;
  for (const Statement &S : N.Statements) {
    const Expr *Reduced = getReducedRead(S);
    Summaries.push_back({S.accesses(), Reduced ? Reduced->Cell : nullptr,
                         asReduction(*S.Stored).first});
  }

  Dependences Result;
  for (auto [S, From] : zip(N.Statements, Summaries))
    for (auto [T, To] : zip(N.Statements, Summaries)) {
      if (IslContext::hasFailed())
        return {};
      if (N.OrdersErrno && S.setsErrno() && T.setsErrno())
        addByLevel({&S, &T, nullptr, nullptr, 0, {}, {}},
                   S.Domain & T.Domain.toCopy(1), Result);
      bool Commute = From.Reduced && To.Reduced && From.Kind == To.Kind &&
                     S.Write->Ty == T.Write->Ty && S.Write->Width == 1;
      for (const Access *A : From.Accesses)
        for (const Access *B : To.Accesses) {
          if (A->Target != B->Target || (A != S.Write && B != T.Write))
            continue;
          Dependence D{&S, &T, A, B, 0, {}, {}};
          D.IsReorderable = Commute && (A == S.Write || A == From.Reduced) &&
                            (B == T.Write || B == To.Reduced);
          addByLevel(D, A->Domain & B->Domain.toCopy(1) & A->overlap(*B, 1),
                     Result);
        }
    }
  return Result;
}

raw_ostream &polly::operator<<(raw_ostream &OS, const Dependence &D) {
  static const char *const Signs[] = {"",  "-",   "0",   "<=0",
                                      "+", "!=0", ">=0", "*"};
  OS << (!D.SourceAccess                     ? "errno"
         : D.isFlow()                        ? "flow"
         : D.SourceAccess != D.Source->Write ? "anti"
                                             : "output")
     << " S" << D.Source->Id << " -> S" << D.Target->Id << " (";
  interleaveComma(D.Signs, OS, [&](uint8_t Sign) { OS << Signs[Sign]; });
  OS << ')';
  if (D.SourceAccess)
    OS << " from " << *D.SourceAccess << " to " << *D.TargetAccess;
  return OS << (D.IsReorderable ? ", reorderable" : "");
}

SmallVector<const NestLoop *, 2>
polly::findRecurrences(const Dependences &Deps) {
  SmallVector<const NestLoop *, 2> AlongRow, Result;
  for (bool IsAcross : {false, true})
    for (const Dependence &D : Deps) {
      const Statement &S = *D.Target;
      if (!D.isFlow() || D.IsReorderable || S.depth() < 2 ||
          D.Level + IsAcross != S.depth() - 1 ||
          none_of(D.TargetAccess->Subscripts, [&](const Aff &F) {
            return F.involves(Var::counter(S.depth() - 1)) ||
                   (!IsAcross && F.involves(Var::counter(S.depth() - 2)) &&
                    D.TargetAccess->Target->isVariable());
          }))
        continue;
      if (!IsAcross || is_contained(AlongRow, S.Loops.back()))
        (IsAcross ? Result : AlongRow).push_back(S.Loops.back());
    }
  return Result;
}
