//===- Refusal.h - Why a nest is left as it was -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_REFUSAL_H
#define LLVM_ANALYSIS_POLLY_REFUSAL_H

#include "llvm/ADT/StringRef.h"
#include <variant>

namespace llvm {
class Instruction;

namespace polly {

/// The reason for which a step gave up. It is never an error, and becomes a
/// remark.
struct Refusal {
  enum Kind {
    IrregularLoop,
    EarlyExit,
    UnsupportedInstruction,
    UnsupportedType,
    UnknownCall,
    OrderedAccess,
    NonAffineBound,
    NonAffineAddress,
    UnknownOverlap,
    ConditionalRow,
    UnsafeInvariantLoad,
    TooComplex,
    OutOfBudget,
    InternalError,
    FoldedConstants,
    UnfusedSum,
    FusingCaller,
    VectorLibrary,
    UnknownTraps,
    Pragma,
    ReorderingHint,
    ShortChunks,
    NestWithin,
    ColdCode,
    ExcludedFunction,
    InFunclet,
    NoGain,
    FailedVerification,
    OptedOut,
    SwitchedOff,
    Bisected
  };
  Kind Reason;
  const Instruction *Culprit = nullptr;
  /// What the remark adds to the message.
  StringRef Detail = {};

  /// \p Why says what became of the best plan.
  static Refusal noGain(StringRef Why) { return {NoGain, nullptr, Why}; }

  /// For a failure of the current IslContext.
  static Refusal ofIsl();

  /// The name of the remark.
  StringRef name() const;
  StringRef message() const;
};

/// The result of a step, or its refusal.
template <typename T> class OrRefusal {
public:
  OrRefusal(T Result) : State(std::move(Result)) {}
  OrRefusal(Refusal R) : State(R) {}

  explicit operator bool() const { return State.index() == 0; }
  T &operator*() { return *std::get_if<T>(&State); }
  T *operator->() { return std::get_if<T>(&State); }
  Refusal refusal() const { return *std::get_if<Refusal>(&State); }

private:
  std::variant<T, Refusal> State;
};

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_REFUSAL_H
