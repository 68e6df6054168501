//===- Support.cpp - To and from isl's spaces, values and text ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdlib>
#include <isl/aff.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

using namespace llvm;
using namespace llvm::polly;

isl_space *polly::makeEmptySpace() {
  return isl_space_params_alloc(IslContext::get(), 0);
}

isl_val *polly::makeVal(int64_t V) {
  uint64_t Magnitude = V < 0 ? -uint64_t(V) : V;
  isl_val *Result =
      isl_val_int_from_chunks(IslContext::get(), 1, 8, &Magnitude);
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

SmallVector<Var, 16> polly::variablesOf(isl_space *Space) {
  SmallVector<Var, 16> Result;
  for (int I = 0, E = isl_space_dim(Space, isl_dim_param); I < E; ++I)
    Result.push_back(
        Var::fromId(isl_space_get_dim_id(Space, isl_dim_param, I)));
  isl_space_free(Space);
  return Result;
}

SmallVector<Var, 16> polly::variablesOf(const Set &S) {
  return variablesOf(isl_set_get_space(S.get()));
}

SmallVector<Var, 16> polly::variablesOf(const Aff &A) {
  return variablesOf(isl_pw_aff_get_space(A.get()));
}

std::optional<Linear> polly::toLinear(isl_aff *A) {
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
