//===- Refusal.cpp - Why a nest is left as it was -------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Refusal.h"
#include "llvm/Analysis/Polly/Math/Isl.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;
using namespace llvm::polly;

static std::pair<StringRef, StringRef> describe(Refusal::Kind Reason) {
  switch (Reason) {
  case Refusal::IrregularLoop:
    return {"IrregularLoop", "a loop has more than one way in or out"};
  case Refusal::EarlyExit:
    return {"EarlyExit", "this test may leave a loop early"};
  case Refusal::UnknownOverlap:
    return {"UnknownOverlap",
            "what this accesses cannot be bounded, and may overlap an array of "
            "the nest"};
  case Refusal::ConditionalRow:
    return {"ConditionalRow",
            "the pointer to this row is loaded only if some data say so"};
  case Refusal::UnsupportedInstruction:
    return {"UnsupportedInstruction", "this operation cannot be reordered"};
  case Refusal::UnsupportedType:
    return {"UnsupportedType", "this value has a type that is not supported"};
  case Refusal::UnknownCall:
    return {"UnknownCall", "this call may access memory or not return"};
  case Refusal::OrderedAccess:
    return {"OrderedAccess", "this access is volatile or atomic"};
  case Refusal::NonAffineBound:
    return {"NonAffineBound",
            "the number of iterations of this loop is not a linear function "
            "of outer counters and of values that the nest leaves unchanged"};
  case Refusal::NonAffineAddress:
    return {"NonAffineAddress",
            "this address is not a linear function of the loop counters"};
  case Refusal::UnsafeInvariantLoad:
    return {"UnsafeInvariantLoad",
            "this size or pointer cannot be loaded safely ahead of the nest"};
  case Refusal::TooComplex:
    return {"TooComplex", "the nest exceeds a limit on its size"};
  case Refusal::OutOfBudget:
    return {"OutOfBudget", "the compile-time budget ran out"};
  case Refusal::InternalError:
    return {"InternalError", "isl reported an error, which is a bug in Polly"};
  case Refusal::FoldedConstants:
    return {"FoldedConstants",
            "LLVM may compute this from constants, which rounds differently"};
  case Refusal::UnfusedSum:
    return {"UnfusedSum", "LLVM vectorizes this sum and then rounds its "
                          "products, as it might not if the function changed"};
  case Refusal::FusingCaller:
    return {"FusingCaller", "this rounds differently if LLVM inlines it into a "
                            "caller that has fused multiply-adds"};
  case Refusal::VectorLibrary:
    return {"VectorLibrary",
            "this call has a vector form that may round differently, and the "
            "order of the loops decides which runs"};
  case Refusal::UnknownTraps:
    return {"UnknownTraps", "this conditional operation might trap, and on "
                            "this target the guard cannot tell"};
  case Refusal::Pragma:
    return {"Pragma", "a loop pragma disables a transformation"};
  case Refusal::ReorderingHint:
    return {"ReorderingHint", "a pragma lets LLVM reorder this recurrence, "
                              "which decides how it rounds"};
  case Refusal::ShortChunks:
    return {"ShortChunks",
            "OpenMP hands out too few iterations of this loop at a time"};
  case Refusal::NestWithin:
    return {"NestWithin", "only a nest within it could be optimized"};
  case Refusal::ColdCode:
    return {"ColdCode", "a profile or a hint says that it seldom runs"};
  case Refusal::ExcludedFunction:
    return {"ExcludedFunction",
            "the function is cold, optimized for size, instrumented, "
            "strict about floating point, a coroutine or an interrupt handler, "
            "or takes the address of a label, "
            "or the target is not supported"};
  case Refusal::InFunclet:
    return {"InFunclet", "it lies in a handler for Windows exceptions"};
  case Refusal::NoGain:
    return {"NoGain", "no plan was found that beats the original"};
  case Refusal::FailedVerification:
    return {"FailedVerification", "the plan did not pass the final check"};
  case Refusal::OptedOut:
    return {"OptedOut", "the function opts out, through \"polly.disable\" or "
                        "-polly-ignore-func"};
  case Refusal::SwitchedOff:
    return {"SwitchedOff", "an option switches off what the nest needs"};
  case Refusal::Bisected:
    return {"Bisected", "it lies beyond -polly-bisect-limit"};
  }
  llvm_unreachable("unknown reason");
}

Refusal Refusal::ofIsl() {
  return {IslContext::hasRunOut() ? OutOfBudget : InternalError};
}

StringRef Refusal::name() const { return describe(Reason).first; }
StringRef Refusal::message() const { return describe(Reason).second; }
