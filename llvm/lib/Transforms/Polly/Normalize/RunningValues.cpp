//===- RunningValues.cpp - A best score for each row ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Polly/Normalize.h"

using namespace llvm;
using namespace llvm::polly;

namespace {
/// A statement that folds a value into a variable, or notes one there when
/// another statement finds a better one.
struct Update {
  Statement *S;
  /// What the part of a row starts with.
  Constant *Start;
  /// The read of the variable, and what stands against it.
  const Expr *Running, *Term = nullptr;
  /// For a note, the two sides of its comparison.
  const Expr *Candidate = nullptr, *Best = nullptr;
  /// For a sum, the operation that merges parts.
  unsigned Opcode = 0;
  const Array *Part = nullptr;
};
} // namespace

static bool reads(const Expr *E, const Array *Variable) {
  return E->Cell && E->Cell->Target == Variable && !E->OnlyIf;
}

/// If \p S selects a term or the value that it replaces, gives the predicate
/// under which the term wins, with its rival \p IsBest on the right.
static std::optional<CmpInst::Predicate>
matchSelect(Update &U, function_ref<bool(const Expr *)> IsBest) {
  const Expr &E = *U.S->Stored;
  if (E.Opcode != Instruction::Select)
    return std::nullopt;
  const Expr *Test = E.Operands[0];
  auto *Compare = dyn_cast_or_null<CmpInst>(Test->Source);
  bool KeepsIfTrue = reads(E.Operands[1], U.S->Write->Target);
  U.Running = E.Operands[KeepsIfTrue ? 1 : 2];
  U.Term = E.Operands[KeepsIfTrue ? 2 : 1];
  if (!Compare || Test->K != Expr::Operation ||
      !reads(U.Running, U.S->Write->Target))
    return std::nullopt;
  bool IsSwapped = IsBest(Test->Operands[0]);
  U.Best = Test->Operands[!IsSwapped];
  U.Candidate = Test->Operands[IsSwapped];
  if (!IsBest(U.Best))
    return std::nullopt;
  CmpInst::Predicate Wins =
      KeepsIfTrue ? Compare->getInversePredicate() : Compare->getPredicate();
  return IsSwapped ? CmpInst::getSwappedPredicate(Wins) : Wins;
}

/// Recognizes the update of a best value. Gives the predicate under which a
/// term replaces it.
static std::optional<CmpInst::Predicate> matchBest(Update &U) {
  const Expr &E = *U.S->Stored;
  auto IsRunning = [&](const Expr *X) { return reads(X, U.S->Write->Target); };
  auto *Call = dyn_cast_or_null<MinMaxIntrinsic>(E.Source);
  std::optional<CmpInst::Predicate> Wins;
  if ((Call || E.Extremum) && any_of(E.Operands, IsRunning)) {
    U.Running = *find_if(E.Operands, IsRunning);
    U.Term = E.Operands.end()[U.Running == E.Operands.back() ? -2 : -1];
    Wins = Call                           ? Call->getPredicate()
           : E.Extremum == Expr::Greatest ? CmpInst::FCMP_OGT
                                          : CmpInst::FCMP_OLT;
  } else if (!(Wins = matchSelect(U, IsRunning)) || U.Term != U.Candidate ||
             U.Best != U.Running ||
             (Wins != CmpInst::FCMP_OGT && Wins != CmpInst::FCMP_OLT)) {
    return std::nullopt;
  }
  // Its flags might make an infinity poison.
  if (!Call && any_of(postOrder(&E, U.Term), [&](const Expr *X) {
        auto *Real = dyn_cast_or_null<FPMathOperator>(X->Source);
        return X != U.Term && X->K == Expr::Operation && Real &&
               Real->hasNoInfs();
      }))
    return std::nullopt;
  U.Start = Call ? MinMaxIntrinsic::getSaturationPoint(
                       getInverseMinMaxIntrinsic(Call->getIntrinsicID()), E.Ty)
                 : ConstantFP::getInfinity(E.Ty, Wins == CmpInst::FCMP_OGT);
  return Wins;
}

static bool matchSum(Update &U) {
  const Expr &E = *U.S->Stored;
  U.Running = getReducedRead(*U.S);
  if (!U.Running || E.Extremum)
    return false;
  if (auto *Call = dyn_cast<MinMaxIntrinsic>(E.Source)) {
    U.Opcode = Instruction::Call;
    U.Start = MinMaxIntrinsic::getSaturationPoint(
        getInverseMinMaxIntrinsic(Call->getIntrinsicID()), E.Ty);
    return true;
  }
  U.Opcode = E.Ty->isFloatingPointTy()      ? Instruction::FAdd
             : E.Opcode == Instruction::Sub ? Instruction::Add
                                            : E.Opcode;
  U.Start = ConstantExpr::getBinOpIdentity(U.Opcode, E.Ty);
  return true;
}

/// Whether \p X in \p S and \p Y in \p T have one value.
static bool haveSameValue(const Nest &N, const Statement &S, const Expr *X,
                          const Statement &T, const Expr *Y) {
  if (X->Source && X->K == Expr::Operation)
    return X->Source == Y->Source && X->Part == Y->Part;
  auto [First, Last] = std::minmax(S.Id, T.Id);
  return X->isObviouslySame(*Y) &&
         none_of(postOrder(X), [&, First = First, Last = Last](const Expr *E) {
           return E->Cell && any_of(seq(First, Last), [&](unsigned Id) {
                    return N.Statements[Id].Write->Target == E->Cell->Target;
                  });
         });
}

/// The update \p Lead, and all that is noted with it. Fails if anything else in
/// the loop looks at their variables.
static SmallVector<Update, 4> findUpdates(Nest &N, Statement &Lead) {
  const Array *Variable = Lead.Write->Target;
  SmallVector<Update, 4> Result{{&Lead, nullptr, nullptr}};
  std::optional<CmpInst::Predicate> Wins = matchBest(Result[0]);
  if (!Wins && !matchSum(Result[0]))
    return {};
  Result[0].Best = Result[0].Candidate = nullptr;
  // The variables, and copies of the best value from before its update.
  SmallVector<const Array *, 4> Watched{Variable}, Copies;
  SmallPtrSet<const Expr *, 8> Known{Result[0].Running};
  for (Statement &S : N.Statements) {
    if (&S == &Lead || S.Loops != Lead.Loops || S.OnlyIf || !Wins ||
        !S.Write->Target->isVariable() || !Lead.Domain.isSubsetOf(S.Domain))
      continue;
    const Array *Own = S.Write->Target;
    if (S.Id < Lead.Id && reads(S.Stored, Variable) &&
        Own->Scope == S.depth()) {
      Copies.push_back(Own);
      Known.insert(S.Stored);
      continue;
    }
    Update Note{&S, Constant::getNullValue(Own->Ty), nullptr};
    auto When = matchSelect(Note, [&](const Expr *E) {
      return (S.Id < Lead.Id && reads(E, Variable)) ||
             any_of(Copies, [&](const Array *Copy) { return reads(E, Copy); });
    });
    if (When && S.Domain.isSubsetOf(Lead.Domain) &&
        Own->Scope + 2 <= S.depth() &&
        (When == Wins || (CmpInst::isIntPredicate(*Wins) &&
                          When == CmpInst::getNonStrictPredicate(*Wins))) &&
        haveSameValue(N, S, Note.Candidate, Lead, Result[0].Term)) {
      Result.push_back(Note);
      Watched.push_back(Own);
      Known.insert(Note.Running);
      Known.insert(Note.Best);
    }
  }
  append_range(Watched, Copies);
  auto IsWatched = [&](const Expr *E) {
    return E->Cell && is_contained(Watched, E->Cell->Target);
  };
  SmallPtrSet<const Array *, 4> Written;
  for (const Statement &S : N.Statements) {
    if (!is_contained(S.Loops, Lead.Loops.back()))
      continue;
    if ((is_contained(Watched, S.Write->Target) &&
         !Written.insert(S.Write->Target).second) ||
        any_of(S.nodes(), [&](const Expr *E) {
          return IsWatched(E) && (!Known.contains(E) ||
                                  !is_contained(Watched, S.Write->Target));
        }))
      return {};
  }
  // Nor may anything after the loop see a copy.
  for (const Statement &S : N.Statements)
    if (S.Loops != Lead.Loops &&
        any_of(Copies, [&](const Array *Copy) { return S.touches(*Copy); }))
      return {};
  if (any_of(Result, [&](const Update &U) {
        return any_of(postOrder({U.Term, U.Candidate}), IsWatched);
      }))
    return {};
  return Result;
}

/// The statement that takes the part of \p U into its variable.
static Statement merge(Nest &N, const Update &U, const Update &Lead,
                       Statement Around) {
  auto Read = [&](const Array *Variable) {
    return N.makeRead(Access::ofVariable(Variable, Around.Domain));
  };
  const Array *Variable = U.S->Write->Target;
  Around.Write =
      &N.Accesses.emplace_back(Access::ofVariable(Variable, Around.Domain));
  Expr *Merged = &N.Exprs.emplace_back(*U.S->Stored);
  Around.Stored = Merged;
  const Expr *Running = Read(Variable), *Part = Read(U.Part);
  if (U.Opcode) {
    if (std::exchange(Merged->Opcode, U.Opcode) != U.Opcode)
      Merged->Source = nullptr;
    Merged->Operands = {Running, Part};
    return Around;
  }
  auto Replace = [](Expr *E, const Expr *Old, const Expr *New) {
    std::replace(E->Operands.begin(), E->Operands.end(), Old, New);
  };
  Replace(Merged, U.Running, Running);
  Replace(Merged, U.Term, Part);
  if (Merged->Opcode != Instruction::Select)
    return Around;
  Expr *Test = &N.Exprs.emplace_back(*U.S->Stored->Operands[0]);
  Merged->Operands[0] = Test;
  Replace(Test, U.Best ? U.Best : U.Running,
          U.Best ? Read(Lead.S->Write->Target) : Running);
  Replace(Test, U.Best ? U.Candidate : U.Term, U.Best ? Read(Lead.Part) : Part);
  return Around;
}

static void splitByRow(Nest &N, MutableArrayRef<Update> Updates) {
  const Statement Lead = *Updates[0].S;
  unsigned Scope = Lead.depth() - 1;
  Statement Around = Lead;
  Around.Loops.pop_back();
  Around.Domain =
      Lead.Domain.projectOut([&](Var V) { return V == Var::counter(Scope); })
          .coalesce();
  std::vector<Statement> Starts, Merges;
  for (Update &U : Updates) {
    U.Part = N.makeScalar(U.Start->getType(), Scope);
    Expr *Start = N.makeExpr(Expr::LiveIn, U.Start->getType());
    Start->Source = U.Start;
    Starts.push_back(Around);
    Starts.back().Stored = Start;
    Starts.back().Write =
        &N.Accesses.emplace_back(Access::ofVariable(U.Part, Around.Domain));
  }
  // The notes must see the best value from before its merge.
  for (const Update &U : reverse(Updates))
    Merges.push_back(merge(N, U, Updates[0], Around));

  SmallDenseMap<const Array *, const Array *, 4> Parts;
  for (const Update &U : Updates)
    Parts[U.S->Write->Target] = U.Part;
  unsigned First = N.Statements.size(), Last = 0;
  for (const Statement &S : N.Statements) {
    if (!is_contained(S.Loops, Lead.Loops.back()))
      continue;
    First = std::min(First, S.Id);
    Last = S.Id;
    for (Access *A : S.accesses())
      if (const Array *Part = Parts.lookup(A->Target))
        *A = Access::ofVariable(Part, A->Domain);
  }
  N.Statements.insert(N.Statements.begin() + Last + 1, Merges.begin(),
                      Merges.end());
  N.Statements.insert(N.Statements.begin() + First, Starts.begin(),
                      Starts.end());
  N.renumber();
}

/// A sum of reals must keep its order. With its terms in scalars of their own,
/// it can be formed after the rows that compute them.
static void setTermsAside(Nest &N, unsigned Id) {
  const Statement Sum = N.Statements[Id];
  const Array *Variable = Sum.Write->Target;
  auto Uses = [&](const Expr *Operand) {
    return any_of(postOrder(Operand), [&](const Expr *E) {
      return E->Cell && E->Cell->Target == Variable;
    });
  };
  auto *Call = dyn_cast_or_null<IntrinsicInst>(Sum.Stored->Source);
  if ((Sum.Stored->Opcode != Instruction::FAdd &&
       Sum.Stored->Opcode != Instruction::FSub &&
       !(Call && Call->getIntrinsicID() == Intrinsic::fmuladd)) ||
      N.Statements.size() + 2 > MaxStatements ||
      count_if(Sum.Stored->Operands, Uses) != 1 ||
      none_of(Sum.Stored->Operands,
              [&](const Expr *E) { return reads(E, Variable); }) ||
      count_if(N.Statements, [&](const Statement &S) {
        return is_contained(S.Loops, Sum.Loops.back()) && S.touches(*Variable);
      }) > 1)
    return;
  // A product must stay next to a sum with which it may be fused.
  if (!Call && cast<FPMathOperator>(Sum.Stored->Source)->hasAllowContract())
    return;
  Expr *Update = &N.Exprs.emplace_back(*Sum.Stored);

  N.Statements[Id].Stored = Update;
  for (const Expr *Term : Sum.Stored->Operands) {
    if (Uses(Term) || Term->K == Expr::LiveIn ||
        !is_contained(Update->Operands, Term))
      continue;
    Access Aside =
        Access::ofVariable(N.makeScalar(Term->Ty, Sum.depth()), Sum.Domain);
    std::replace(Update->Operands.begin(), Update->Operands.end(), Term,
                 static_cast<const Expr *>(N.makeRead(Aside)));
    Statement Note = Sum;
    Note.Write = &N.Accesses.emplace_back(Aside);
    Note.Stored = Term;
    N.Statements.insert(N.Statements.begin() + Id, Note);
  }
  N.renumber();
}

bool polly::splitRunningValues(Nest &N, const Dependences &Deps) {
  SmallVector<const NestLoop *, 2> Loops = findRecurrences(Deps);
  size_t Before = N.Statements.size();
  for (unsigned Id = 0; Id < N.Statements.size(); ++Id) {
    Statement &S = N.Statements[Id];
    const Array &Variable = *S.Write->Target;
    if (!Variable.isVariable() || Variable.Scope + 2 > S.depth() || S.OnlyIf ||
        !is_contained(Loops, S.Loops.back()))
      continue;
    SmallVector<Update, 4> Updates = findUpdates(N, S);
    size_t Size = N.Statements.size();
    if (Updates.empty())
      setTermsAside(N, Id);
    else if (Size + 2 * Updates.size() <= MaxStatements)
      splitByRow(N, Updates);
    // Its terms have gone ahead of it.
    Id += Updates.empty() ? N.Statements.size() - Size : 0;
  }
  return N.Statements.size() != Before;
}
