//===- Options.h - What the user can adjust ---------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_OPTIONS_H
#define LLVM_TRANSFORMS_POLLY_OPTIONS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace llvm::polly {

/// How threads divide the iterations of a loop, in the terms of OpenMP.
enum class Schedule { Automatic, Static, Dynamic, Guided, Runtime };

/// About a second of compile time.
constexpr unsigned DefaultBudget = 3000000;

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
  /// Whether loops may be cut into blocks for the caches.
  bool Tiling;
  /// Iterations in a block, from the outermost loop inwards; each is positive.
  /// The planner chooses for the loops beyond the end of the list.
  SmallVector<unsigned> TileSizes;
  /// Whether nests may run on several threads.
  bool Parallel;
  /// Zero leaves the number to the OpenMP runtime.
  unsigned NumThreads;
  Schedule Scheduling;
  /// The iterations that a thread takes at once. Zero leaves the choice to us.
  unsigned ChunkSize;

  // What the options of upstream Polly can switch off.

  /// In a plan.
  bool RegisterTiling = true, Vectorization = true, Packing = true,
       Fusion = true;
  /// Ahead of planning: mapScalarsToCells, privatizeArrays, and the freedom to
  /// reorder any reduction, or one that multiplies.
  bool ScalarMapping = true, Expansion = true, Reductions = true,
       MultiplicativeReductions = true;
  /// A nest that needs one of these is left alone without it.
  bool AliasChecks = true, LoadHoisting = true, Delinearization = true,
       NonAffineAccesses = true, NonAffineBranches = true, MemoryCalls = true,
       MixedElementTypes = true, UnsignedOperations = true, ErrorBlocks = true;
  /// What the name of a nest's header, or of the block before it, must contain.
  StringRef OnlyRegion = {};

  static Options fromCommandLine();
};

/// Whether -polly asks for all functions, not only for those that opt in.
bool isEnabledByOption();

/// Whether an option such as -polly-optimizer=none forbids all changes. That
/// holds for functions that opt in too, and for opt -passes=polly.
bool isSwitchedOff();

/// What -polly-only-func and -polly-ignore-func say of a function's name.
bool hasOnlyFunctions();
bool isOnlyFunction(StringRef Name);
bool isIgnoredFunction(StringRef Name);

/// Counts one more nest that is ready to be emitted, and tells whether it lies
/// within -polly-bisect-limit.
bool passesBisection();
bool isBisecting();

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_OPTIONS_H
