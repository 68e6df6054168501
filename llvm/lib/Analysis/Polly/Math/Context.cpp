//===- Context.cpp - isl's context and its budget -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memo.h"
#include "Support.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Analysis/Polly/Math/Budget.h"
#include "llvm/Support/ErrorHandling.h"
#include <cmath>
#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/ctx.h>
#include <isl/id.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/val.h>

using namespace llvm;
using namespace llvm::polly;

static thread_local isl_ctx *Current = nullptr;
/// The budget when isl's count of operations was last reset.
static thread_local double Remaining = 0;
static thread_local double Granted = 0;
static thread_local Memo *Results = nullptr;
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

void polly::settleAccount() {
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

void polly::chargeBudget(uint64_t Operations) {
  Remaining = std::max(Remaining - double(Operations), 0.0);
  if (Remaining > 0 || IslContext::hasFailed())
    return;
  isl_ctx_abort(Current);
  Failure = isl_error_abort;
}

double polly::spentShareOfBudget() { return 1 - Remaining / Granted; }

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

IslContext::~IslContext() {
  delete std::exchange(Results, nullptr);
  isl_ctx_free(std::exchange(Current, nullptr));
}

Memo &Memo::current() { return *Results; }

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
  delete std::exchange(Results, new Memo);
  isl_ctx_resume(Current);
  Failure = isl_error_none;
  isl_ctx_reset_error(Current);
  isl_ctx_reset_operations(Current);
  Remaining = Granted = double(MaxOperations);
  grantRemainder();
}

std::string Var::name() const {
  if (*this == vscale())
    return "vscale";
  if (*this == work())
    return "work";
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
