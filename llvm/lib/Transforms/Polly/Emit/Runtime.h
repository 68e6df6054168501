//===- Runtime.h - OpenMP, and a thread's state -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// All references to the runtime are weak. A program that is linked without it
/// runs on one thread.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_EMIT_RUNTIME_H
#define LLVM_LIB_TRANSFORMS_POLLY_EMIT_RUNTIME_H

#include "Emitter.h"

namespace llvm::polly {

/// Has the int parameters of \p F passed as the C ABI asks.
void extendIntegers(Function &F);

/// Calls the function \p Name of the runtime, which takes a source location
/// ahead of \p Arguments.
Value *callRuntime(IRBuilder<> &B, StringRef Name, Type *Result,
                   ArrayRef<Value *> Arguments);

/// Calls a function of the C library, or of the runtime's own C interface.
Value *callWeakly(IRBuilder<> &B, StringRef Name, Type *Result,
                  ArrayRef<Value *> Arguments = {});

/// Moves \p Call into a parallel region of \p Team threads, where \p Adapt fits
/// it to each. They start from the caller's floating-point environment, and
/// leave it their exception flags and errno.
void runOnThreads(CallInst *Call, Value *Team,
                  function_ref<void(IRBuilder<> &)> Adapt);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_EMIT_RUNTIME_H
