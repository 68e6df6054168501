//===- Set.cpp - Conditions on variables ----------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memo.h"
#include "Support.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/set.h>

using namespace llvm;
using namespace llvm::polly;

Set Set::universe() {
  return recall([&] { return Set(isl_set_universe(makeEmptySpace())); });
}
Set Set::empty() {
  return recall([&] { return Set(isl_set_empty(makeEmptySpace())); });
}

/// The one disjunct of \p S, which is consumed.
static isl_basic_set *takeDisjunct(isl_set *S) {
  isl_basic_set_list *All = isl_set_get_basic_set_list(S);
  isl_basic_set *Result = isl_basic_set_list_get_at(All, 0);
  isl_basic_set_list_free(All);
  isl_set_free(S);
  return Result;
}

Set Set::operator&(const Set &O) const {
  auto Intersect = [&] {
    if (numDisjuncts() != 1 || O.numDisjuncts() != 1)
      return Set(isl_set_intersect(copy(), O.copy()));
    // For whole sets, isl would first normalize both and then look for a point.
    isl_basic_set *Own = isl_basic_set_align_params(takeDisjunct(copy()),
                                                    isl_set_get_space(O.get()));
    isl_basic_set *Other = isl_basic_set_align_params(
        takeDisjunct(O.copy()), isl_basic_set_get_space(Own));
    return Set(isl_set_from_basic_set(isl_basic_set_intersect(Own, Other)));
  };
  if (O.isObviouslyUniverse() || get() == O.get())
    return *this;
  return isObviouslyUniverse() ? O : recall(Intersect, *this, O);
}
Set Set::operator|(const Set &O) const {
  return recall([&] { return Set(isl_set_union(copy(), O.copy())); }, *this, O);
}
Set Set::operator-(const Set &O) const {
  return recall([&] { return Set(isl_set_subtract(copy(), O.copy())); }, *this,
                O);
}
Set Set::operator~() const {
  return recall([&] { return Set(isl_set_complement(copy())); }, *this);
}

bool Set::isEmpty() const {
  return recall(
      [&] {
        settleAccount();
        return isl_set_is_empty(get()) == isl_bool_true;
      },
      *this);
}
bool Set::isSubsetOf(const Set &O) const {
  return recall(
      [&] {
        settleAccount();
        return isl_set_is_subset(get(), O.get()) == isl_bool_true;
      },
      *this, O);
}
bool Set::isEqualTo(const Set &O) const {
  return recall(
      [&] {
        settleAccount();
        return isl_set_is_equal(get(), O.get()) == isl_bool_true;
      },
      *this, O);
}
bool Set::isObviouslyUniverse() const {
  return isl_set_plain_is_universe(get()) == isl_bool_true;
}

bool Set::involves(VarFilter Which) const {
  for (auto [I, V] : enumerate(variablesOf(*this)))
    if (Which(V) &&
        isl_set_involves_dims(get(), isl_dim_param, I, 1) != isl_bool_false)
      return true;
  return false;
}

unsigned Set::numDisjuncts() const {
  return std::max(isl_set_n_basic_set(get()), 0);
}

SmallVector<Set, 2> Set::disjuncts() const {
  if (numDisjuncts() == 1)
    return {*this};
  SmallVector<Set, 2> Result;
  isl_set_foreach_basic_set(
      get(),
      [](isl_basic_set *B, void *Out) {
        static_cast<decltype(Result) *>(Out)->emplace_back(
            isl_set_from_basic_set(B));
        return isl_stat_ok;
      },
      &Result);
  return Result;
}

std::optional<SmallVector<Linear, 8>> Set::constraints() const {
  using List = SmallVector<Linear, 8>;
  static constexpr auto Add = [](isl_constraint *C, void *Out) {
    bool IsEquality = isl_constraint_is_equality(C) == isl_bool_true;
    std::optional<Linear> L = toLinear(isl_constraint_get_aff(C));
    isl_constraint_free(C);
    if (!L)
      return isl_stat_error;
    static_cast<List *>(Out)->push_back(*L);
    if (IsEquality) {
      L->Constant *= -1;
      for (auto &Term : L->Coefficients)
        Term.second *= -1;
      static_cast<List *>(Out)->push_back(*L);
    }
    return isl_stat_ok;
  };
  auto AddAll = [](isl_basic_set *B, void *Out) {
    isl_stat Status = isl_basic_set_dim(B, isl_dim_div) == 0
                          ? isl_basic_set_foreach_constraint(B, Add, Out)
                          : isl_stat_error;
    isl_basic_set_free(B);
    return Status;
  };
  List Result;
  if (numDisjuncts() != 1 ||
      isl_set_foreach_basic_set(get(), AddAll, &Result) != isl_stat_ok)
    return std::nullopt;
  return Result;
}

Set Set::coalesce() const {
  return recall([&] { return Set(isl_set_coalesce(copy())); }, *this);
}

Set Set::gist(const Set &Context) const {
  return recall(
      [&] {
        return Set(
            isl_set_drop_unused_params(isl_set_gist(copy(), Context.copy())));
      },
      *this, Context);
}

Set Set::hull() const {
  return recall(
      [&] {
        return Set(isl_set_from_basic_set(
            isl_set_simple_hull(isl_set_remove_divs(copy()))));
      },
      *this);
}

/// The positions of the chosen variables in the space of \p S.
static SmallVector<int64_t, 8> positionsOf(const Set &S, VarFilter Which) {
  SmallVector<int64_t, 8> Result;
  for (auto [I, V] : enumerate(variablesOf(S)))
    if (Which(V))
      Result.push_back(I);
  return Result;
}

Set Set::projectOut(VarFilter Which) const {
  SmallVector<int64_t, 8> Chosen = positionsOf(*this, Which);
  auto Project = [&] {
    isl_set *Result = copy();
    for (int64_t I : reverse(Chosen))
      Result = isl_set_project_out(Result, isl_dim_param, I, 1);
    return Set(Result);
  };
  return recall(Project, *this, Chosen);
}

Set Set::toCopy(unsigned Copy, VarFilter Which) const {
  SmallVector<int64_t, 8> Chosen = positionsOf(*this, Which);
  auto Rename = [&] {
    SmallVector<Var, 16> Vars = variablesOf(*this);
    isl_set *Result = copy();
    for (int64_t I : Chosen)
      Result = isl_set_set_dim_id(Result, isl_dim_param, I,
                                  Vars[I].copy(Copy).makeId());
    return Set(Result);
  };
  return recall(Rename, *this, Chosen, int64_t(Copy));
}

Set Set::rename(Var From, Var To) const {
  return (projectOut([&](Var V) { return V == To; }) & equals(From, To))
      .projectOut([&](Var V) { return V == From; });
}

isl_set *Set::withDimensions(ArrayRef<Var> Dimensions) const {
  isl_set *Result = isl_set_from_params(copy());
  for (auto [I, V] : enumerate(Dimensions)) {
    isl_id *Id = V.makeId();
    int Position =
        Result && Id ? isl_set_find_dim_by_id(Result, isl_dim_param, Id) : -1;
    isl_id_free(Id);
    Result = Position < 0 ? isl_set_add_dims(Result, isl_dim_set, 1)
                          : isl_set_move_dims(Result, isl_dim_set, I,
                                              isl_dim_param, Position, 1);
  }
  return Result;
}

/// The one bound that \p S puts on \p X from that side, if it is as simple.
static std::optional<Linear> findOnlyBound(const Set &S, Var X, bool IsUpper) {
  std::optional<Linear> Bound;
  for (Linear C : S.constraints().value_or(SmallVector<Linear, 8>())) {
    int64_t Factor = IsUpper ? -C[X] : C[X];
    if (Factor <= 0)
      continue;
    if (Factor > 1 || Bound)
      return std::nullopt;
    C.Coefficients.erase(X);
    Bound.emplace().add(IsUpper ? 1 : -1, C);
  }
  return Bound;
}

/// The least or greatest x such that x = F for some values of the chosen
/// variables in S.
static Aff extreme(const Set &S, const Aff &F, VarFilter Over,
                   bool IsGreatest) {
  Var X{Var::Temporary, UINT16_MAX};
  Set Image = (S & equals(X, F))
                  .projectOut([&](Var V) { return V != X && Over(V); })
                  .coalesce();
  auto Optimize = [&] {
    if (std::optional<Linear> Bound = findOnlyBound(Image, X, IsGreatest)) {
      Set Where = Image.projectOut([&](Var V) { return V == X; });
      if (!Where.isEmpty())
        return Aff::adopt(
            isl_pw_aff_intersect_params(Aff(*Bound).copy(), Where.copy()));
    }
    return Aff::adopt(
        isl_pw_aff_coalesce((IsGreatest ? isl_set_dim_max : isl_set_dim_min)(
            Image.withDimensions(X), 0)));
  };
  return recall(Optimize, Image, int64_t(IsGreatest));
}

Aff Set::minimum(const Aff &F, VarFilter Over) const {
  return extreme(*this, F, Over, /*IsGreatest=*/false);
}

Aff Set::maximum(const Aff &F, VarFilter Over) const {
  return extreme(*this, F, Over, /*IsGreatest=*/true);
}

std::optional<int64_t> Set::constantMinimum(const Aff &F) const {
  return recall(
      [&] {
        Var X{Var::Temporary, UINT16_MAX};
        Set Graph = *this & equals(X, F);
        SmallVector<Var, 16> Vars = variablesOf(Graph);
        return toInteger(isl_set_dim_min_val(Graph.withDimensions(Vars),
                                             find(Vars, X) - Vars.begin()));
      },
      *this, F);
}

std::optional<int64_t> Set::constantMaximum(const Aff &F) const {
  std::optional<int64_t> Negated = constantMinimum(-F);
  return Negated ? std::optional(-*Negated) : std::nullopt;
}

bool Set::bounds(Var V) const {
  isl_set *Line = withDimensions(V);
  bool Result = isl_set_is_bounded(Line) == isl_bool_true;
  isl_set_free(Line);
  return Result;
}

std::optional<SmallVector<Aff, 4>> Set::solve(ArrayRef<Var> Unknowns) const {
  isl_set *Equalities =
      isl_set_from_basic_set(isl_set_affine_hull(withDimensions(Unknowns)));
  if (isl_set_is_singleton(Equalities) != isl_bool_true) {
    isl_set_free(Equalities);
    return std::nullopt;
  }
  isl_pw_multi_aff *Solution = isl_pw_multi_aff_from_set(Equalities);
  SmallVector<Aff, 4> Result;
  for (unsigned I = 0; I < Unknowns.size(); ++I) {
    auto Pieces = Aff::adopt(isl_pw_multi_aff_get_at(Solution, I)).pieces();
    if (Pieces.size() == 1)
      Result.push_back(Pieces[0].second);
  }
  isl_pw_multi_aff_free(Solution);
  if (Result.size() != Unknowns.size())
    return std::nullopt;
  return Result;
}
