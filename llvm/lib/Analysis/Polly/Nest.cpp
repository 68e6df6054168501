//===- Nest.cpp - The model of a loop nest --------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Nest.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/Polly/Calls.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace llvm::polly;

SmallVector<const Expr *, 4> Expr::inputs() const {
  SmallVector<const Expr *, 4> Result;
  if (K == Hoisted)
    return Result;
  if (OnlyIf)
    Result.push_back(OnlyIf);
  append_range(Result, Operands);
  if (K == Read && Cell->Row)
    Result.push_back(Cell->Row);
  return Result;
}

bool Expr::isObviouslySame(const Expr &O) const {
  SmallVector<const Expr *, 16> Mine = postOrder(this), Theirs = postOrder(&O);
  auto PlacesOfInputs = [](ArrayRef<const Expr *> All, const Expr *E) {
    return map_to_vector(E->inputs(), [&](const Expr *Input) {
      return find(All, Input) - All.begin();
    });
  };
  return Mine.size() == Theirs.size() &&
         all_of(zip(Mine, Theirs), [&](auto Pair) {
           auto [X, Y] = Pair;
           return X->K == Y->K && X->Ty == Y->Ty && X->Source == Y->Source &&
                  X->Opcode == Y->Opcode && X->Part == Y->Part &&
                  PlacesOfInputs(Mine, X) == PlacesOfInputs(Theirs, Y) &&
                  (X->K != Read || X->Cell->isObviouslySameCell(*Y->Cell)) &&
                  (X->K != Index ||
                   X->Function.isObviouslyEqualTo(Y->Function)) &&
                  (X->K != Member || X->Condition.isEqualTo(Y->Condition));
         });
}

bool polly::mayRaise(const Expr &E) {
  const auto *Like = dyn_cast_or_null<Instruction>(E.Source);
  if (E.K != Expr::Operation || !Like || E.MayTrap ||
      (isa<FPMathOperator>(Like) && Like->hasNoNaNs()) ||
      isa<SelectInst, FreezeInst, BitCastInst, UnaryOperator>(Like))
    return false;
  if (const auto *Call = dyn_cast<IntrinsicInst>(Like))
    if (is_contained(
            {Intrinsic::fabs, Intrinsic::copysign, Intrinsic::is_fpclass},
            Call->getIntrinsicID()))
      return false;
  return any_of(E.Operands, [](const Expr *Operand) {
    return Operand->Ty->isFloatingPointTy();
  });
}

bool polly::isSquareRoot(const Expr &E) {
  const auto *Call = dyn_cast_or_null<CallInst>(E.Source);
  return E.K == Expr::Operation && Call &&
         (Call->getIntrinsicID() == Intrinsic::sqrt ||
          isLibrarySquareRoot(*Call));
}

SmallVector<const Expr *, 16> polly::postOrder(ArrayRef<const Expr *> Roots,
                                               ArrayRef<const Expr *> Leaves) {
  SmallVector<const Expr *, 16> Order;
  SmallPtrSet<const Expr *, 32> Seen;
  auto Visit = [&](auto &Self, const Expr *E) -> void {
    if (!E || !Seen.insert(E).second)
      return;
    if (!is_contained(Leaves, E))
      for (const Expr *Input : E->inputs())
        Self(Self, Input);
    Order.push_back(E);
  };
  for (const Expr *Root : Roots)
    Visit(Visit, Root);
  return Order;
}

Access Access::ofVariable(const Array *Scalar, const Set &Domain) {
  Access Cell;
  Cell.Target = Scalar;
  Cell.Ty = Scalar->Ty;
  Cell.Domain = Domain;
  for (unsigned Depth = 0; Depth < Scalar->Scope; ++Depth)
    Cell.Subscripts.push_back(Var::counter(Depth));
  return Cell;
}

bool Access::isObviouslySameCell(const Access &O) const {
  return Target == O.Target && Ty == O.Ty &&
         all_of(zip(Subscripts, O.Subscripts), [](auto Pair) {
           return std::get<0>(Pair).isObviouslyEqualTo(std::get<1>(Pair));
         });
}

bool Access::hasConditionalRow() const {
  return any_of(postOrder(Row), [](const Expr *E) {
    return E->OnlyIf || E->K == Expr::Member;
  });
}

Set Access::overlap(const Access &O, unsigned Copy, VarFilter Which) const {
  if (Target != O.Target)
    return Set::empty();
  Set Result = Set::universe();
  for (unsigned D = 0, E = Subscripts.size(); D != E; ++D) {
    Aff Mine = Subscripts[D], Theirs = O.Subscripts[D].toCopy(Copy, Which);
    if (D + 1 == E && (Width > 1 || O.Width > 1))
      Result &= (Mine < Theirs + O.Width) & (Theirs < Mine + Width);
    else
      Result &= equals(Mine, Theirs);
  }
  return Result;
}

Aff NestLoop::span() const {
  Var Counter = Var::counter(Depth);
  return Iterations.maximum(Counter, isCounter) -
         Iterations.minimum(Counter, isCounter);
}

unsigned Statement::commonDepth(const Statement &O) const {
  return std::mismatch(Loops.begin(), Loops.end(), O.Loops.begin(),
                       O.Loops.end())
             .first -
         Loops.begin();
}

SmallVector<const Expr *, 16>
Statement::nodes(ArrayRef<const Expr *> Leaves) const {
  return postOrder({OnlyIf, Stored, Write->Row}, Leaves);
}

SmallVector<const Expr *, 2> Statement::tests() const {
  auto IsConjunction = [](const Expr *E) {
    auto *Else = E->Opcode == Instruction::Select
                     ? dyn_cast_or_null<ConstantInt>(E->Operands[2]->Source)
                     : nullptr;
    return Else && Else->isZero();
  };
  SmallVector<const Expr *, 2> Result;
  const Expr *Rest = OnlyIf;
  for (; Rest && IsConjunction(Rest); Rest = Rest->Operands[0])
    Result.insert(Result.begin(), Rest->Operands[1]);
  if (Rest)
    Result.insert(Result.begin(), Rest);
  return Result;
}

bool Statement::setsErrno() const {
  return any_of(nodes(), [](const Expr *E) { return E->SetsErrno; });
}

bool Statement::touches(const Array &A) const {
  return any_of(accesses(),
                [&](const Access *Use) { return Use->Target == &A; });
}

SmallVector<Access *, 8> Statement::accesses() const {
  SmallVector<Access *, 8> Result{Write};
  for (const Expr *E : nodes())
    if (E->K == Expr::Read)
      Result.push_back(E->Cell);
  return Result;
}

Array *Nest::makeArray(Array::Kind K, std::string Name) {
  Array &A = Arrays.emplace_back();
  A.K = K;
  A.Id = Arrays.size() - 1;
  A.Name = std::move(Name);
  return &A;
}

Array *Nest::makeScalar(Type *Ty, unsigned Scope) {
  Array *A = makeArray(Array::Scalar, "v" + std::to_string(Arrays.size()));
  A->Ty = Ty;
  A->Scope = Scope;
  A->Strides.assign(Scope, 1);
  A->IsWritten = true;
  return A;
}

Expr *Nest::makeRead(Access Cell) {
  Expr *E = makeExpr(Expr::Read, Cell.Ty);
  E->Cell = &Accesses.emplace_back(std::move(Cell));
  return E;
}

void Nest::renumber() {
  for (auto [Id, S] : enumerate(Statements))
    S.Id = Id;
}

SmallVector<const Access *, 8> Nest::accessesTo(const Array &A) const {
  SmallVector<const Access *, 8> Result;
  for (const Statement &S : Statements)
    append_range(Result, S.accesses());
  append_range(Result, Bystanders);
  erase_if(Result, [&](const Access *Use) { return Use->Target != &A; });
  return Result;
}

Set Nest::subscriptValues(const Array &A, unsigned Dimension) const {
  Var X = entryNumber();
  Set Values = Set::empty();
  for (const Access *Use : accessesTo(A)) {
    Aff First = Use->Subscripts[Dimension];
    Set Covered = Dimension + 1 == A.Strides.size() && Use->Width > 1
                      ? (X >= First) & (X < First + Use->Width)
                      : equals(X, First);
    Values =
        (Values | (Use->Domain & Covered).projectOut(isCounter)).coalesce();
  }
  return Values;
}

SmallVector<Interval, 3> Nest::subscriptBounds(const Array &A) const {
  Var X = entryNumber();
  SmallVector<Interval, 3> Result;
  for (unsigned D = 0, E = A.Strides.size(); D != E; ++D) {
    Set Values = subscriptValues(A, D);
    Result.push_back({Values.minimum(X, isNotParam).gist(Assumed.Context),
                      Values.maximum(X, isNotParam).gist(Assumed.Context)});
  }
  return Result;
}

raw_ostream &polly::operator<<(raw_ostream &OS, const Access &A) {
  OS << A.Target->Name << '[';
  ListSeparator Comma;
  for (const Aff &Subscript : A.Subscripts)
    OS << Comma << Subscript;
  return OS << ']';
}

/// Stops at a depth, since a graph can unfold into a far larger tree.
static void printExpr(raw_ostream &OS, const Expr &E, unsigned Levels) {
  switch (E.K) {
  case Expr::LiveIn:
    return E.Source->printAsOperand(OS, /*PrintType=*/false);
  case Expr::Index:
    OS << E.Function;
    return;
  case Expr::Member:
    OS << '(' << E.Condition << ')';
    return;
  case Expr::Read:
    OS << *E.Cell;
    return;
  case Expr::Hoisted:
  case Expr::Lookup:
    OS << "load";
    break;
  case Expr::Operation:
    if (auto *Call = dyn_cast_or_null<CallInst>(E.Source))
      OS << Call->getCalledOperand()->getName();
    else
      OS << Instruction::getOpcodeName(E.Opcode);
  }
  OS << '(';
  ListSeparator Comma;
  if (!Levels)
    OS << "...";
  else
    for (const Expr *Operand : E.Operands)
      printExpr(OS << Comma, *Operand, Levels - 1);
  OS << ')';
}

raw_ostream &polly::operator<<(raw_ostream &OS, const Expr &E) {
  printExpr(OS, E, /*Levels=*/8);
  return OS;
}

void Nest::print(raw_ostream &OS) const {
  for (auto [I, P] : enumerate(Parameters)) {
    OS << "  parameter " << Var::param(I).name() << " = ";
    if (P.Integer)
      OS << *P.Integer << '\n';
    else if (P.Divisor == 1)
      OS << P.Dividend << '\n';
    else
      OS << '(' << P.Dividend << ") / (" << P.Divisor << ")\n";
  }
  for (const Array &A : Arrays) {
    if (A.K == Array::Scalar)
      continue;
    OS << (A.K == Array::Rows ? "  rows " : "  array ") << A.Name
       << ", strides ";
    interleaveComma(A.Strides, OS);
    OS << '\n';
  }
  for (const Statement &S : Statements) {
    OS << "  S" << S.Id << ": " << *S.Write << " = " << *S.Stored;
    if (S.OnlyIf)
      OS << " if " << *S.OnlyIf;
    OS << "\n      for " << S.Domain.gist(Assumed.Context) << '\n';
  }
  OS << "  assume " << Assumed.Context << '\n';
  for (const RangeAssumption &R : Assumed.Ranges) {
    OS << "  assume " << R.Min << " <= ";
    ListSeparator Plus(" + ");
    for (const auto &[Stride, Bounds] : R.Values)
      OS << Plus << '(' << Stride << ") * [" << Bounds.Min << ", " << Bounds.Max
         << ']';
    OS << " <= " << R.Max << '\n';
  }
  for (const HoistedLoad &L : Assumed.Loads)
    OS << "  assume invariant " << *L.Load << '\n';
  for (const EqualRows &Rows : Assumed.Lengths)
    OS << "  assume equal rows of " << *Rows.Starts.Base << " for "
       << Rows.Starts.Records << '\n';
  for (const Footprint &Lookup : Assumed.Lookups)
    for (const Array *A : Lookup.Arrays)
      OS << "  assume disjoint " << A->Name << ", lookups in " << *Lookup.Base
         << '\n';
  for (auto [A, B] : Assumed.Disjoint)
    OS << "  assume disjoint " << A->Name << ", " << B->Name << '\n';
}
