//===- Scratch.h - Memory for the buffers of a nest -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A loop that only computes may run in a signal handler, in an allocator, or
/// in a program without a C library. So scratch memory comes from two functions
/// that each object file brings along, and that take no lock and call nothing.
///
/// They share a table of *slots*, each with an owner and some memory. The first
/// slot has an arena in .bss, and the others map theirs when first used. An
/// owner is the address of a variable in its frame. One who finds that very
/// address in a slot may take it, since a longjmp or a fork has ended the
/// earlier frame.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_EMIT_SCRATCH_H
#define LLVM_LIB_TRANSFORMS_POLLY_EMIT_SCRATCH_H

#include "llvm/IR/IRBuilder.h"

namespace llvm {
namespace polly {

/// What a nest gets at no cost, and the most that it takes for each thread.
constexpr uint64_t ArenaBytes = 16 << 20, MaxScratchBytes = 64 << 20;

/// Gives \p Bytes, a multiple of a cache line, or else null. \p Ticket is a
/// pointer variable on the caller's stack.
Value *emitClaim(IRBuilder<> &B, Value *Bytes, Value *Ticket);
void emitRelease(IRBuilder<> &B, Value *Ticket);

} // namespace polly
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_POLLY_EMIT_SCRATCH_H
