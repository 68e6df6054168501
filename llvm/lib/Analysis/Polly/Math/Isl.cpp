//===- Isl.cpp - Integer sets and affine functions ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Math/Isl.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"
#include <cmath>
#include <cstdlib>
#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/ctx.h>
#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

using namespace llvm;
using namespace llvm::polly;

static thread_local isl_ctx *Current = nullptr;
/// The budget when isl's count of operations was last reset.
static thread_local double Remaining = 0;
static thread_local isl_error Failure = isl_error_none;

/// isl counts a pivot as one operation, however large its tableau, and tableaux
/// grow within one call. So a call of N operations is charged N + N^2 / Knee.
static constexpr double Knee = 4096;

static void grantRemainder() {
  double Affordable = (std::sqrt(1 + 4 * Remaining / Knee) - 1) * Knee / 2;
  // To isl, zero means no limit.
  isl_ctx_set_max_operations(Current, std::max(Affordable, 1.0));
}

/// isl does not tell its count, but it refuses to allocate beyond a limit.
static bool hasCounted(unsigned long Operations) {
  isl_ctx_set_max_operations(Current, Operations);
  isl_val_free(isl_val_zero(Current));
  bool WasRefused = isl_ctx_last_error(Current) != isl_error_none;
  isl_ctx_reset_error(Current);
  return WasRefused;
}

/// Keeps the cause of a failure, since isl overwrites it with the errors that
/// follow from it, within one call too.
static void noteFailure() {
  isl_error Last = isl_ctx_last_error(Current);
  if (Failure != isl_error_none || Last == isl_error_none)
    return;
  [[maybe_unused]] const char *Message = isl_ctx_last_error_msg(Current);
  // If the limit was the cause, isl still refuses to allocate.
  isl_val_free(isl_val_zero(Current));
  Failure = isl_ctx_last_error(Current);
#ifndef NDEBUG
  if (Failure != isl_error_quota && Failure != isl_error_abort)
    report_fatal_error(Twine("isl was misused: ") + Message);
#endif
}

/// Charges for the calls so far. It precedes each call that can take long: the
/// tests below, and all that consume a copy.
static void settleAccount() {
  constexpr unsigned long Grain = 256;
  unsigned long Limit = isl_ctx_get_max_operations(Current);
  if (IslContext::hasFailed() || Limit <= Grain)
    return;
  if (hasCounted(Grain)) {
    unsigned long Low = Grain, High = Limit;
    while (High - Low > Grain / 8) {
      unsigned long Middle = std::min(2 * Low, (Low + High) / 2);
      (hasCounted(Middle) ? Low : High) = Middle;
    }
    Remaining = std::max(Remaining - High - double(High) * High / Knee, 0.0);
    isl_ctx_reset_operations(Current);
  }
  grantRemainder();
}

/// Gives up on a set so large that even a few operations on it take seconds.
static void limitSize(isl_set *S) {
  auto Check = [](isl_basic_set *B, void *) {
    constexpr int MaxConstraints = 128, MaxDivisions = 16;
    if (isl_basic_set_n_constraint(B) > MaxConstraints ||
        isl_basic_set_dim(B, isl_dim_div) > MaxDivisions) {
      isl_ctx_abort(Current);
      isl_ctx_set_error(Current, isl_error_abort);
    }
    isl_basic_set_free(B);
    return isl_stat_ok;
  };
  isl_set_foreach_basic_set(S, Check, nullptr);
}

IslContext::IslContext(uint64_t MaxOperations) {
  assert(!Current && "isl contexts do not nest");
  Current = isl_ctx_alloc();
  isl_options_set_on_error(Current, ISL_ON_ERROR_CONTINUE);
  restart(MaxOperations);
}

IslContext::~IslContext() { isl_ctx_free(std::exchange(Current, nullptr)); }

isl_ctx *IslContext::get() { return Current; }

bool IslContext::hasFailed() {
  noteFailure();
  return Failure != isl_error_none;
}

bool IslContext::hasRunOut() {
  return hasFailed() &&
         (Failure == isl_error_quota || Failure == isl_error_abort);
}

void IslContext::restart(uint64_t MaxOperations) {
  isl_ctx_resume(Current);
  Failure = isl_error_none;
  isl_ctx_reset_error(Current);
  isl_ctx_reset_operations(Current);
  Remaining = double(MaxOperations);
  grantRemainder();
}

std::string Var::name() const {
  if (*this == vscale())
    return "vscale";
  if (*this == stripWidth())
    return "strip";
  static const char *const Prefixes[] = {"p", "i",   "f",    "phi",
                                         "t", "row", "lane", "x"};
  return Prefixes[K] + (isRowOrLane(*this) ? "" : std::to_string(Index)) +
         std::string(Copy, '\'');
}

isl_id *Var::makeId() const {
  uintptr_t Code = uintptr_t(Index) << 16 | Copy << 8 | K;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): never dereferenced.
  return isl_id_alloc(Current, name().c_str(), reinterpret_cast<void *>(Code));
}

Var Var::fromId(isl_id *Id) {
  auto Code = reinterpret_cast<uintptr_t>(isl_id_get_user(Id));
  isl_id_free(Id);
  return {Kind(Code & 0xff), uint16_t(Code >> 16), uint8_t(Code >> 8)};
}

template <> IslHandle<isl_set>::~IslHandle() { isl_set_free(Object); }
template <> isl_set *IslHandle<isl_set>::copy() const {
  settleAccount();
  limitSize(Object);
  return isl_set_copy(Object);
}
template <> IslHandle<isl_pw_aff>::~IslHandle() { isl_pw_aff_free(Object); }
template <> isl_pw_aff *IslHandle<isl_pw_aff>::copy() const {
  settleAccount();
  return isl_pw_aff_copy(Object);
}

static isl_space *makeEmptySpace() {
  return isl_space_params_alloc(Current, 0);
}

static isl_val *makeVal(int64_t V) {
  uint64_t Magnitude = V < 0 ? -uint64_t(V) : V;
  isl_val *Result = isl_val_int_from_chunks(Current, 1, 8, &Magnitude);
  return V < 0 ? isl_val_neg(Result) : Result;
}

std::optional<int64_t> polly::toInteger(isl_val *V) {
  std::optional<int64_t> Result;
  uint64_t Magnitude = 0;
  if (isl_val_is_int(V) == isl_bool_true &&
      isl_val_n_abs_num_chunks(V, 8) <= 1 &&
      isl_val_get_abs_num_chunks(V, 8, &Magnitude) == isl_stat_ok &&
      Magnitude >> 61 == 0)
    Result = isl_val_sgn(V) * int64_t(Magnitude);
  isl_val_free(V);
  return Result;
}

/// Consumes \p Space.
static SmallVector<Var, 16> variablesOf(isl_space *Space) {
  SmallVector<Var, 16> Result;
  for (int I = 0, E = isl_space_dim(Space, isl_dim_param); I < E; ++I)
    Result.push_back(
        Var::fromId(isl_space_get_dim_id(Space, isl_dim_param, I)));
  isl_space_free(Space);
  return Result;
}

static SmallVector<Var, 16> variablesOf(const Set &S) {
  return variablesOf(isl_set_get_space(S.get()));
}

static SmallVector<Var, 16> variablesOf(const Aff &A) {
  return variablesOf(isl_pw_aff_get_space(A.get()));
}

/// Consumes \p A.
static std::optional<Linear> toLinear(isl_aff *A) {
  Linear Result;
  std::optional<int64_t> Constant = toInteger(isl_aff_get_constant_val(A));
  bool Valid = Constant && isl_aff_involves_locals(A) == isl_bool_false;
  for (auto [I, V] : enumerate(variablesOf(isl_aff_get_space(A)))) {
    std::optional<int64_t> C =
        toInteger(isl_aff_get_coefficient_val(A, isl_dim_param, I));
    Valid &= C.has_value();
    if (C.value_or(0))
      Result.Coefficients[V] = *C;
  }
  isl_aff_free(A);
  Result.Constant = Constant.value_or(0);
  return Valid ? std::optional(Result) : std::nullopt;
}

//===----------------------------------------------------------------------===//
// Set
//===----------------------------------------------------------------------===//

Set Set::universe() { return Set(isl_set_universe(makeEmptySpace())); }
Set Set::empty() { return Set(isl_set_empty(makeEmptySpace())); }

Set Set::operator&(const Set &O) const {
  return Set(isl_set_intersect(copy(), O.copy()));
}
Set Set::operator|(const Set &O) const {
  return Set(isl_set_union(copy(), O.copy()));
}
Set Set::operator-(const Set &O) const {
  return Set(isl_set_subtract(copy(), O.copy()));
}
Set Set::operator~() const { return Set(isl_set_complement(copy())); }

bool Set::isEmpty() const {
  settleAccount();
  return isl_set_is_empty(get()) == isl_bool_true;
}
bool Set::isSubsetOf(const Set &O) const {
  settleAccount();
  return isl_set_is_subset(get(), O.get()) == isl_bool_true;
}
bool Set::isEqualTo(const Set &O) const {
  settleAccount();
  return isl_set_is_equal(get(), O.get()) == isl_bool_true;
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

Set Set::coalesce() const { return Set(isl_set_coalesce(copy())); }

Set Set::gist(const Set &Context) const {
  return Set(isl_set_drop_unused_params(isl_set_gist(copy(), Context.copy())));
}

Set Set::hull() const {
  return Set(
      isl_set_from_basic_set(isl_set_simple_hull(isl_set_remove_divs(copy()))));
}

Set Set::projectOut(VarFilter Which) const {
  SmallVector<Var, 16> Vars = variablesOf(*this);
  isl_set *Result = copy();
  for (unsigned I = Vars.size(); I--;)
    if (Which(Vars[I]))
      Result = isl_set_project_out(Result, isl_dim_param, I, 1);
  return Set(Result);
}

Set Set::toCopy(unsigned Copy, VarFilter Which) const {
  isl_set *Result = copy();
  for (auto [I, V] : enumerate(variablesOf(*this)))
    if (Which(V))
      Result =
          isl_set_set_dim_id(Result, isl_dim_param, I, V.copy(Copy).makeId());
  return Set(Result);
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

/// { [x] : x = F for some values of the chosen variables in S }
static isl_set *image(const Set &S, const Aff &F, VarFilter Over) {
  Var X{Var::Temporary, UINT16_MAX};
  return (S & equals(X, F))
      .projectOut([&](Var V) { return V != X && Over(V); })
      .coalesce()
      .withDimensions(X);
}

Aff Set::minimum(const Aff &F, VarFilter Over) const {
  return Aff::adopt(
      isl_pw_aff_coalesce(isl_set_dim_min(image(*this, F, Over), 0)));
}

Aff Set::maximum(const Aff &F, VarFilter Over) const {
  return Aff::adopt(
      isl_pw_aff_coalesce(isl_set_dim_max(image(*this, F, Over), 0)));
}

std::optional<int64_t> Set::constantMinimum(const Aff &F) const {
  Var X{Var::Temporary, UINT16_MAX};
  Set Graph = *this & equals(X, F);
  SmallVector<Var, 16> Vars = variablesOf(Graph);
  return toInteger(isl_set_dim_min_val(Graph.withDimensions(Vars),
                                       find(Vars, X) - Vars.begin()));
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

//===----------------------------------------------------------------------===//
// Aff
//===----------------------------------------------------------------------===//

Aff Aff::adopt(isl_pw_aff *Owned) { return Aff(Adopted(), Owned); }

Aff::Aff(int64_t Constant)
    : IslHandle(isl_pw_aff_val_on_domain(isl_set_universe(makeEmptySpace()),
                                         makeVal(Constant))) {}

Aff::Aff(Var V)
    : IslHandle(isl_pw_aff_param_on_domain_id(
          isl_set_universe(makeEmptySpace()), V.makeId())) {}

Aff::Aff(const Linear &L) : Aff(L.Constant) {
  for (auto [V, Coefficient] : L.Coefficients)
    *this = *this + Aff(V) * Coefficient;
}

Aff Aff::select(const Set &Condition, const Aff &Then, const Aff &Else) {
  return adopt(isl_pw_aff_coalesce(isl_pw_aff_union_add(
      isl_pw_aff_intersect_params(Then.copy(), Condition.copy()),
      isl_pw_aff_intersect_params(Else.copy(), (~Condition).copy()))));
}

Aff Aff::min(const Aff &A, const Aff &B) { return select(A <= B, A, B); }
Aff Aff::max(const Aff &A, const Aff &B) { return select(A >= B, A, B); }

Aff Aff::operator*(int64_t Factor) const {
  return adopt(isl_pw_aff_scale_val(copy(), makeVal(Factor)));
}

Aff Aff::floorDiv(int64_t Divisor) const {
  return adopt(
      isl_pw_aff_floor(isl_pw_aff_scale_down_val(copy(), makeVal(Divisor))));
}

Aff Aff::mod(int64_t Divisor) const {
  return adopt(isl_pw_aff_mod_val(copy(), makeVal(Divisor)));
}

Set Aff::domain() const { return Set(isl_pw_aff_params(copy())); }

Aff Aff::orElse(const Aff &Default) const {
  return select(domain(), *this, Default);
}

Aff Aff::gist(const Set &Context) const {
  return adopt(
      isl_pw_aff_coalesce(isl_pw_aff_gist_params(copy(), Context.copy())));
}

Aff Aff::toCopy(unsigned Copy, VarFilter Which) const {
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
  std::optional<Linear> Difference = (*this - O).linear();
  return Difference && Difference->Coefficients.empty() &&
         !Difference->Constant;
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
  return Aff::adopt(isl_pw_aff_add(A.copy(), B.copy()));
}
Aff polly::operator-(const Aff &A, const Aff &B) {
  return Aff::adopt(isl_pw_aff_sub(A.copy(), B.copy()));
}
Set polly::operator<(const Aff &A, const Aff &B) {
  return Set(isl_pw_aff_lt_set(A.copy(), B.copy()));
}
Set polly::operator<=(const Aff &A, const Aff &B) {
  return Set(isl_pw_aff_le_set(A.copy(), B.copy()));
}
Set polly::equals(const Aff &A, const Aff &B) {
  return Set(isl_pw_aff_eq_set(A.copy(), B.copy()));
}

/// Prints and frees isl's \p Text, less the list of variables and the braces.
static raw_ostream &printBody(raw_ostream &OS, char *Text) {
  OS << StringRef(Text).split('{').second.rsplit('}').first.trim(" :");
  std::free(Text);
  return OS;
}

/// A space with \p Vars in order, so that output does not depend on history.
static isl_space *makeSortedSpace(SmallVector<Var, 16> Vars) {
  llvm::sort(Vars);
  isl_space *Space = makeEmptySpace();
  for (Var V : Vars)
    Space = isl_space_add_param_id(Space, V.makeId());
  return Space;
}

raw_ostream &polly::operator<<(raw_ostream &OS, const Set &S) {
  if (S.isObviouslyUniverse())
    return OS << "true";
  Set Sorted(isl_set_align_params(S.copy(), makeSortedSpace(variablesOf(S))));
  return printBody(OS, isl_set_to_str(Sorted.get()));
}

raw_ostream &polly::operator<<(raw_ostream &OS, const Aff &A) {
  Aff Sorted = Aff::adopt(
      isl_pw_aff_align_params(A.copy(), makeSortedSpace(variablesOf(A))));
  std::string Text;
  raw_string_ostream Buffer(Text);
  printBody(Buffer, isl_pw_aff_to_str(Sorted.get()));
  StringRef Body = Text;
  if (Body.starts_with("[(") && Body.ends_with(")]"))
    return OS << Body.drop_front(2).drop_back(2);
  return OS << "{ " << Body << " }";
}
