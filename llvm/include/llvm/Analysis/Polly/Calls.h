//===- Calls.h - What a call in a nest does ---------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_CALLS_H
#define LLVM_ANALYSIS_POLLY_CALLS_H

#include "llvm/ADT/SetVector.h"

namespace llvm {
class CallBase;
class Function;
class GlobalVariable;
class TargetLibraryInfo;

namespace polly {

/// What a call changes.
enum class CallEffect {
  None,
  DomainError, ///< May set errno, only ever to EDOM.
  RangeError,  ///< May set errno, only ever to ERANGE.
  AnyError,    ///< May set errno to either.
  Opaque,      ///< Is an access that is not modelled, and so keeps its order.
  Unknown
};

inline bool setsErrno(CallEffect E) {
  return E != CallEffect::None && E != CallEffect::Unknown;
}
/// The effect of making both calls.
CallEffect combine(CallEffect A, CallEffect B);

struct CallSummary {
  CallEffect Effect = CallEffect::None;
  /// What it reads besides constants and its own variables.
  SmallSetVector<GlobalVariable *, 2> Globals;
  bool ReadsOtherMemory = false;
};

/// Goes by attributes, by what is known of the math library, and by the bodies
/// of the callee and of what that calls.
CallSummary summarizeCall(const CallBase &Call, const TargetLibraryInfo &TLI);

/// Whether \p Call is to a function of the C library that takes the square
/// root.
bool isLibrarySquareRoot(const CallBase &Call);

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_CALLS_H
