//===- Formula.cpp - Integer expressions, ready to emit -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Ast/Formula.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <cmath>
#include <isl/aff.h>
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/set.h>
#include <isl/val.h>

using namespace llvm;
using namespace llvm::polly;

Formula::Formula(Kind Operation, std::vector<Formula> Inputs)
    : K(Operation), Operands(std::move(Inputs)) {
  std::optional<unsigned> Kept;
  if (((K == Add || K == Subtract) && Operands[1].isConstant(0)) ||
      ((K == Multiply || K == FloorDivide || K == And) &&
       Operands[1].isConstant(1)))
    Kept = 0;
  else if ((K == Add && Operands[0].isConstant(0)) ||
           ((K == Multiply || K == And || K == Select) &&
            Operands[0].isConstant(1)))
    Kept = 1;
  if (Kept)
    *this = Formula(std::move(Operands[*Kept]));
  else if (K == FloorDivide && Operands[0].K == Constant &&
           Operands[1].K == Constant)
    *this = divideFloorSigned(Operands[0].Value, Operands[1].Value);
}

Formula::Formula(const Linear &L) {
  auto Append = [&](int64_t Coefficient, const Formula &Factor) {
    bool Subtracts = Coefficient < 0 && !isConstant(0);
    Formula Term(Multiply, {Subtracts ? -Coefficient : Coefficient, Factor});
    *this = Formula(Subtracts ? Subtract : Add, {*this, Term});
  };
  for (bool Positive : {true, false})
    for (auto [Factor, Coefficient] : L.Coefficients)
      if (Coefficient && (Coefficient > 0) == Positive)
        Append(Coefficient, Factor);
  Append(L.Constant, 1);
}

/// Consumes \p E.
static Formula convert(isl_ast_expr *E) {
  auto Operand = [&](int I) { return convert(isl_ast_expr_op_get_arg(E, I)); };
  auto Fold = [&](Formula::Kind K) {
    Formula Result = Operand(0);
    for (int I = 1; I < isl_ast_expr_op_get_n_arg(E); ++I)
      Result = Formula(K, {Result, Operand(I)});
    return Result;
  };
  auto Compare = [&](int Low, int High, int64_t Gap) {
    return Formula(Formula::LessOrEqual,
                   {Formula(Formula::Add, {Operand(Low), Gap}), Operand(High)});
  };
  auto Convert = [&]() -> Formula {
    if (!E)
      return 0;
    if (isl_ast_expr_get_type(E) == isl_ast_expr_id)
      return Var::fromId(isl_ast_expr_id_get_id(E));
    if (isl_ast_expr_get_type(E) == isl_ast_expr_int)
      // One that does not fit fails the check of magnitudes.
      return toInteger(isl_ast_expr_int_get_val(E)).value_or(INT64_MAX);
    switch (isl_ast_expr_op_get_type(E)) {
    case isl_ast_expr_op_and:
    case isl_ast_expr_op_and_then:
      return Fold(Formula::And);
    case isl_ast_expr_op_or:
    case isl_ast_expr_op_or_else:
      return Fold(Formula::Or);
    case isl_ast_expr_op_max:
      return Fold(Formula::Max);
    case isl_ast_expr_op_min:
      return Fold(Formula::Min);
    case isl_ast_expr_op_minus:
      return Formula(Formula::Subtract, {0, Operand(0)});
    case isl_ast_expr_op_add:
      return Fold(Formula::Add);
    case isl_ast_expr_op_sub:
      return Fold(Formula::Subtract);
    case isl_ast_expr_op_mul:
      return Fold(Formula::Multiply);
    case isl_ast_expr_op_div:
    case isl_ast_expr_op_fdiv_q:
    case isl_ast_expr_op_pdiv_q:
      return Fold(Formula::FloorDivide);
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
      return Fold(Formula::Remainder);
    case isl_ast_expr_op_cond:
    case isl_ast_expr_op_select:
      return Formula(Formula::Select, {Operand(0), Operand(1), Operand(2)});
    case isl_ast_expr_op_eq:
      return Fold(Formula::Equal);
    case isl_ast_expr_op_le:
      return Compare(0, 1, 0);
    case isl_ast_expr_op_lt:
      return Compare(0, 1, 1);
    case isl_ast_expr_op_ge:
      return Compare(1, 0, 0);
    case isl_ast_expr_op_gt:
      return Compare(1, 0, 1);
    default:
      llvm_unreachable("not an operation of an affine expression");
    }
  };
  Formula Result = Convert();
  isl_ast_expr_free(E);
  return Result;
}

Formula::Formula(const Aff &F) {
  if (std::optional<Linear> L = F.linear()) {
    *this = Formula(*L);
  } else if (F.numPieces()) {
    isl_ast_build *Build = isl_ast_build_from_context(
        isl_set_universe(isl_pw_aff_get_domain_space(F.get())));
    *this = convert(isl_ast_build_expr_from_pw_aff(Build, F.copy()));
    isl_ast_build_free(Build);
  }
}

Formula::Formula(const Set &Condition) {
  if (Condition.isObviouslyUniverse()) {
    Value = 1;
    return;
  }
  isl_ast_build *Build = isl_ast_build_from_context(
      isl_set_universe(isl_set_get_space(Condition.get())));
  *this = convert(isl_ast_build_expr_from_set(Build, Condition.copy()));
  isl_ast_build_free(Build);
}

bool Formula::involves(VarFilter Which) const {
  return K == Variable ? Which(V) : any_of(Operands, [&](const Formula &F) {
    return F.involves(Which);
  });
}

std::optional<int64_t> Formula::slope(Var Along) const {
  if (!involves(Along))
    return 0;
  if (K == Variable)
    return 1;
  if (K != Add && K != Subtract && K != Multiply)
    return std::nullopt;
  std::optional<int64_t> A = Operands[0].slope(Along),
                         B = Operands[1].slope(Along);
  if (!A || !B)
    return std::nullopt;
  if (K != Multiply)
    return K == Add ? *A + *B : *A - *B;
  if (Operands[0].K == Constant)
    return Operands[0].Value * *B;
  if (Operands[1].K == Constant)
    return Operands[1].Value * *A;
  return std::nullopt;
}

std::optional<Linear> Formula::linear() const {
  if (K == Constant)
    return Linear{{}, Value};
  if (K == Variable)
    return Linear{{{V, 1}}};
  if (K != Add && K != Subtract && K != Multiply)
    return std::nullopt;
  std::optional<Linear> A = Operands[0].linear(), B = Operands[1].linear();
  if (!A || !B || (K == Multiply && !A->Coefficients.empty()))
    return std::nullopt;
  int64_t Factor = K == Add        ? 1
                   : K == Subtract ? -1
                                   : std::exchange(A->Constant, 0);
  A->add(Factor, *B);
  return A;
}

Formula Formula::substitute(const std::map<Var, Formula> &Values) const {
  if (auto It = Values.find(V); K == Variable && It != Values.end())
    return It->second;
  if (Operands.empty())
    return *this;
  Formula Result;
  Result.K = K;
  Result.Operands.reserve(Operands.size());
  for (const Formula &Operand : Operands)
    Result.Operands.push_back(Operand.substitute(Values));
  return Result;
}

double Formula::magnitude(double OfVariables) const {
  constexpr double OfScale = 1024;
  double Result = K != Variable ? std::fabs(double(Value))
                  : V == Var::vscale() || V == Var::stripWidth() ? OfScale
                                                                 : OfVariables;
  for (auto [I, Operand] : enumerate(Operands)) {
    double Own = Operand.magnitude(OfVariables);
    Result = K == Add || K == Subtract ? Result + Own
             : K == Multiply && I ? std::max(Result, 1.0) * std::max(Own, 1.0)
                                  : std::max(Result, Own);
  }
  return Result;
}

static void print(raw_ostream &OS, const Formula &F, unsigned Binding) {
  struct Syntax {
    const char *Symbol;
    /// Zero for a function.
    unsigned Precedence;
  };
  static constexpr Syntax Table[] = {
      {"", 0},      {"", 0},   {"+", 4},   {"-", 4},   {"*", 5},
      {"floor", 0}, {"%", 5},  {"min", 0}, {"max", 0}, {"select", 0},
      {"&&", 2},    {"||", 1}, {"==", 3},  {"<=", 3}};
  auto [Symbol, Precedence] = Table[F.K];
  if (F.K == Formula::Constant) {
    OS << F.Value;
  } else if (F.K == Formula::Variable) {
    OS << F.V.name();
  } else if (!Precedence) {
    OS << Symbol << '(';
    interleave(
        F.Operands, OS,
        [&](auto &Operand) {
          print(OS, Operand, F.K == Formula::FloorDivide ? 5 : 0);
        },
        F.K == Formula::FloorDivide ? " / " : ", ");
    OS << ')';
  } else {
    OS << (Precedence < Binding ? "(" : "");
    print(OS, F.Operands[0], Precedence);
    print(OS << ' ' << Symbol << ' ', F.Operands[1], Precedence + 1);
    OS << (Precedence < Binding ? ")" : "");
  }
}

raw_ostream &polly::operator<<(raw_ostream &OS, const Formula &F) {
  print(OS, F, 0);
  return OS;
}
