//===- Containers.h - Vectors and allocated arrays --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A *temporary* is an array that an iteration allocates and that no other
/// sees: a vector or a variable-length array that is declared in a loop, or a
/// block from malloc. The languages let a compiler do without the allocation.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_CONTAINERS_H
#define LLVM_ANALYSIS_POLLY_CONTAINERS_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Instruction;
class LoadInst;
class Loop;
class TargetLibraryInfo;
class Value;

namespace polly {

/// Whether \p I allocates or frees memory, and does nothing else.
bool managesMemory(const Instruction &I, const TargetLibraryInfo &TLI);

struct Temporaries {
  SmallVector<Instruction *, 2> Allocations;
  /// What else manages their memory.
  SmallVector<Instruction *, 2> Releases;
};

/// Those of \p Root. None unless they are all that keeps it from being a nest.
Temporaries findTemporaries(const Loop &Root, const TargetLibraryInfo &TLI);

/// The key in the metadata of a variable that stands for a temporary in a
/// variant. Its lifetime starts where that was allocated, and it has no memory.
inline constexpr char TemporaryKey[] = "polly.temporary";
bool standsForTemporary(const Value *V);

/// Whether \p Load is of the pointer to the elements of a std::vector, going by
/// its type. The pointer to their end then follows it in memory.
bool loadsStartOfVector(const LoadInst &Load);

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_CONTAINERS_H
