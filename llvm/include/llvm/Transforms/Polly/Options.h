//===- Options.h - What the user can adjust ---------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_OPTIONS_H
#define LLVM_TRANSFORMS_POLLY_OPTIONS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace llvm::polly {

struct Options {
  /// Transform even where the cost model sees no gain, and at every size.
  bool ProcessUnprofitable;
  /// If not zero, picks among the plans at random, and makes blocks tiny.
  unsigned PlanSeed;
  /// In isl operations, for each nest.
  uint64_t Budget;
  bool AllowHeap;
  /// Make the program count which way each nest went.
  bool ReportRuns;
  /// In bytes. Zero leaves the figure of the target CPU.
  uint64_t CacheSizes[3];

  static Options fromCommandLine();
};

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_OPTIONS_H
