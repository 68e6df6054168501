//===- Aliasing.h - What may overlap in any pair of iterations --*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_ALIASING_H
#define LLVM_ANALYSIS_POLLY_ALIASING_H

namespace llvm {
class AAResults;
class Instruction;
class LoadInst;
class Value;

namespace polly {

/// Where the store or block operation \p Writer writes.
const Value *destinationOf(const Instruction &Writer);

/// Whether \p I may deallocate memory, or let another thread do so.
bool mayFree(const Instruction &I);

/// Whether accesses through two pointers could overlap. Their types do not
/// tell: a store may reuse memory that was read or written as another type.
bool mayOverlap(const Value *A, const Value *B, AAResults &AA);

/// Whether \p Load could read what \p Writer has stored. If not, it may move
/// ahead of that, but not behind it.
bool mayFeed(const Instruction &Writer, const LoadInst &Load, AAResults &AA);

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_ALIASING_H
