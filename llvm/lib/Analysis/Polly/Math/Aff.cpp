//===- Aff.cpp - Piecewise quasi-affine functions -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memo.h"
#include "Support.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>
#include <isl/aff.h>
#include <isl/local_space.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

using namespace llvm;
using namespace llvm::polly;

namespace {
/// A linear function with its variables in isl's order. Nearly all functions
/// are linear, and isl would spend far longer on aligning two than on their
/// sum.
struct Row {
  SmallVector<std::pair<Var, int64_t>, 8> Terms;
  int64_t Constant = 0;

  static std::optional<Row> of(const Aff &F);
  /// \p A + \p Sign * \p B, if both are linear.
  static std::optional<Row> sum(const Aff &A, int Sign, const Aff &B);
  isl_aff *build() const;
  Aff toAff() const;
};
} // namespace

std::optional<Row> Row::of(const Aff &F) {
  if (isl_pw_aff_isa_aff(F.get()) != isl_bool_true)
    return std::nullopt;
  std::optional<Linear> L = F.linear();
  if (!L)
    return std::nullopt;
  Row Result{{}, L->Constant};
  for (Var V : variablesOf(F))
    Result.Terms.emplace_back(V, (*L)[V]);
  return Result;
}

std::optional<Row> Row::sum(const Aff &A, int Sign, const Aff &B) {
  std::optional<Row> First = of(A), Result = First ? of(B) : std::nullopt;
  if (!Result)
    return std::nullopt;
  Result->Constant = First->Constant + Sign * Result->Constant;
  for (int64_t &Coefficient : make_second_range(Result->Terms))
    Coefficient *= Sign;
  for (const auto &Term : First->Terms) {
    auto *Same = find_if(Result->Terms, [&](const auto &Other) {
      return Other.first == Term.first;
    });
    if (Same == Result->Terms.end())
      Result->Terms.push_back(Term);
    else
      Same->second += Term.second;
  }
  return Result;
}

isl_aff *Row::build() const {
  isl_space *Space = isl_space_params_alloc(IslContext::get(), Terms.size());
  for (auto [I, Term] : enumerate(Terms))
    Space = isl_space_set_dim_id(Space, isl_dim_param, I, Term.first.makeId());
  isl_aff *Result = isl_aff_zero_on_domain(isl_local_space_from_space(Space));
  for (auto [I, Term] : enumerate(Terms))
    Result =
        isInt<32>(Term.second)
            ? isl_aff_set_coefficient_si(Result, isl_dim_param, I, Term.second)
            : isl_aff_set_coefficient_val(Result, isl_dim_param, I,
                                          makeVal(Term.second));
  return isInt<32>(Constant)
             ? isl_aff_set_constant_si(Result, Constant)
             : isl_aff_set_constant_val(Result, makeVal(Constant));
}

Aff Row::toAff() const {
  SmallVector<int64_t, 16> Numbers{Constant};
  for (auto [V, Coefficient] : Terms)
    Numbers.append({V.K, V.Index, V.Copy, Coefficient});
  return recall([&] { return Aff::adopt(isl_pw_aff_from_aff(build())); },
                Numbers);
}

Aff::Aff(int64_t Constant) : Aff(Row{{}, Constant}.toAff()) {}

Aff::Aff(Var V) : Aff(Row{{{V, 1}}}.toAff()) {}

Aff::Aff(const Linear &L)
    : Aff(Row{{L.Coefficients.rbegin(), L.Coefficients.rend()}, L.Constant}
              .toAff()) {}

Aff Aff::adopt(isl_pw_aff *Owned) { return Aff(Adopted(), Owned); }

Aff Aff::select(const Set &Condition, const Aff &Then, const Aff &Else) {
  return recall(
      [&] {
        return adopt(isl_pw_aff_coalesce(isl_pw_aff_union_add(
            isl_pw_aff_intersect_params(Then.copy(), Condition.copy()),
            isl_pw_aff_intersect_params(Else.copy(), (~Condition).copy()))));
      },
      Condition, Then, Else);
}

Aff Aff::min(const Aff &A, const Aff &B) { return select(A <= B, A, B); }
Aff Aff::max(const Aff &A, const Aff &B) { return select(A >= B, A, B); }

Aff Aff::operator*(int64_t Factor) const {
  return recall(
      [&] { return adopt(isl_pw_aff_scale_val(copy(), makeVal(Factor))); },
      *this, Factor);
}

Aff Aff::floorDiv(int64_t Divisor) const {
  return recall(
      [&] {
        return adopt(isl_pw_aff_floor(
            isl_pw_aff_scale_down_val(copy(), makeVal(Divisor))));
      },
      *this, Divisor);
}

Aff Aff::mod(int64_t Divisor) const {
  return recall(
      [&] { return adopt(isl_pw_aff_mod_val(copy(), makeVal(Divisor))); },
      *this, Divisor);
}

Set Aff::domain() const {
  return recall([&] { return Set(isl_pw_aff_params(copy())); }, *this);
}

Aff Aff::orElse(const Aff &Default) const {
  return select(domain(), *this, Default);
}

Aff Aff::gist(const Set &Context) const {
  return recall(
      [&] {
        return adopt(isl_pw_aff_coalesce(
            isl_pw_aff_gist_params(copy(), Context.copy())));
      },
      *this, Context);
}

Aff Aff::toCopy(unsigned Copy, VarFilter Which) const {
  if (std::optional<Row> Own = Row::of(*this)) {
    for (Var &V : make_first_range(Own->Terms))
      V = Which(V) ? V.copy(Copy) : V;
    return Own->toAff();
  }
  isl_pw_aff *Result = copy();
  for (auto [I, V] : enumerate(variablesOf(*this)))
    if (Which(V))
      Result = isl_pw_aff_set_dim_id(Result, isl_dim_param, I,
                                     V.copy(Copy).makeId());
  return adopt(Result);
}

Aff Aff::rename(Var From, Var To) const {
  if (!involves(From))
    return *this;
  return equals(From, To).minimum(*this, [&](Var V) { return V == From; });
}

bool Aff::involves(VarFilter Which) const {
  for (auto [I, V] : enumerate(variablesOf(*this)))
    if (Which(V) &&
        isl_pw_aff_involves_dims(get(), isl_dim_param, I, 1) != isl_bool_false)
      return true;
  return false;
}

bool Aff::isObviouslyEqualTo(const Aff &O) const {
  return recall(
      [&] {
        std::optional<Linear> Difference = (*this - O).linear();
        return Difference && Difference->Coefficients.empty() &&
               !Difference->Constant;
      },
      *this, O);
}

unsigned Aff::numPieces() const {
  return std::max(isl_pw_aff_n_piece(get()), 0);
}

SmallVector<std::pair<Set, Aff>, 2> Aff::pieces() const {
  SmallVector<std::pair<Set, Aff>, 2> Result;
  isl_pw_aff_foreach_piece(
      get(),
      [](isl_set *Where, isl_aff *Piece, void *Out) {
        static_cast<decltype(Result) *>(Out)->emplace_back(
            Set(Where), adopt(isl_pw_aff_from_aff(Piece)));
        return isl_stat_ok;
      },
      &Result);
  return Result;
}

/// Calls \p Visit with each piece of \p A, which it must consume.
static void forEachPiece(const Aff &A, function_ref<void(isl_aff *)> Visit) {
  isl_pw_aff_foreach_piece(
      A.get(),
      [](isl_set *Where, isl_aff *Piece, void *Callback) {
        isl_set_free(Where);
        (*static_cast<decltype(Visit) *>(Callback))(Piece);
        return isl_stat_ok;
      },
      &Visit);
}

unsigned Aff::numDivisions() const {
  int Result = 0;
  forEachPiece(*this, [&](isl_aff *Piece) {
    Result = std::max(Result, isl_aff_dim(Piece, isl_dim_div));
    isl_aff_free(Piece);
  });
  return Result;
}

std::optional<Linear> Aff::linear() const {
  std::optional<Linear> Result;
  if (numPieces() == 1)
    forEachPiece(*this, [&](isl_aff *Piece) { Result = toLinear(Piece); });
  return Result;
}

/// Consumes \p A.
static double magnitudeOf(isl_aff *A, double OfVariables) {
  auto Absolute = [](isl_val *V) {
    double Result = std::fabs(isl_val_get_d(V));
    isl_val_free(V);
    return Result;
  };
  double Sum = Absolute(isl_aff_get_constant_val(A));
  for (int I = 0, E = isl_aff_dim(A, isl_dim_param); I < E; ++I)
    Sum += Absolute(isl_aff_get_coefficient_val(A, isl_dim_param, I)) *
           OfVariables;
  for (int I = 0, E = isl_aff_dim(A, isl_dim_div); I < E; ++I)
    if (double C = Absolute(isl_aff_get_coefficient_val(A, isl_dim_div, I)))
      Sum += C * (magnitudeOf(isl_aff_get_div(A, I), OfVariables) + 1);
  isl_aff_free(A);
  return Sum;
}

double Aff::magnitude(double OfVariables) const {
  double Result = 0;
  forEachPiece(*this, [&](isl_aff *Piece) {
    Result = std::max(Result, magnitudeOf(Piece, OfVariables));
  });
  return Result;
}

Aff polly::operator+(const Aff &A, const Aff &B) {
  return recall(
      [&] {
        std::optional<Row> Sum = Row::sum(A, 1, B);
        return Sum ? Sum->toAff()
                   : Aff::adopt(isl_pw_aff_add(A.copy(), B.copy()));
      },
      A, B);
}

Aff polly::operator-(const Aff &A, const Aff &B) {
  return recall(
      [&] {
        std::optional<Row> Sum = Row::sum(A, -1, B);
        return Sum ? Sum->toAff()
                   : Aff::adopt(isl_pw_aff_sub(A.copy(), B.copy()));
      },
      A, B);
}

/// { A + Margin <= B }, if both are linear.
static std::optional<Set> precedes(const Aff &A, const Aff &B, int Margin) {
  std::optional<Row> Gap = Row::sum(B, -1, A);
  if (!Gap)
    return std::nullopt;
  Gap->Constant += 1 - Margin;
  return Set(
      isl_set_from_basic_set(isl_aff_neg_basic_set(isl_aff_neg(Gap->build()))));
}

Set polly::operator<(const Aff &A, const Aff &B) {
  return recall(
      [&] {
        std::optional<Set> Half = precedes(A, B, 1);
        return Half ? std::move(*Half)
                    : Set(isl_pw_aff_lt_set(A.copy(), B.copy()));
      },
      A, B);
}

Set polly::operator<=(const Aff &A, const Aff &B) {
  return recall(
      [&] {
        std::optional<Set> Half = precedes(A, B, 0);
        return Half ? std::move(*Half)
                    : Set(isl_pw_aff_le_set(A.copy(), B.copy()));
      },
      A, B);
}

Set polly::equals(const Aff &A, const Aff &B) {
  return recall(
      [&] {
        std::optional<Row> Gap = Row::sum(A, -1, B);
        return Set(
            Gap ? isl_set_from_basic_set(isl_aff_zero_basic_set(Gap->build()))
                : isl_pw_aff_eq_set(A.copy(), B.copy()));
      },
      A, B);
}
