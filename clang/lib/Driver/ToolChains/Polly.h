//===- Polly.h - Options for the loop nest optimizer ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_POLLY_H
#define LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_POLLY_H

#include "llvm/Option/ArgList.h"

namespace clang::driver {

class Command;
class Driver;
class JobAction;
class ToolChain;

namespace tools {

/// Tells a compilation whether to run Polly. \p CmdArgs must already hold the
/// user's -mllvm options, which -fno-loop-optimize-aggressive may cancel.
void renderPollyOptions(const Driver &D, const JobAction &JA,
                        const llvm::opt::ArgList &Args,
                        llvm::opt::ArgStringList &CmdArgs);

/// Hands the request for Polly and its options on to a link that optimizes, if
/// that runs this toolchain's optimizer.
void forwardPollyOptions(const Driver &D, const llvm::opt::ArgList &Args,
                         Command &Link);

/// Links LLVM's OpenMP runtime for -polly-parallel, and returns whether it did.
bool addPollyRuntime(const ToolChain &TC, const llvm::opt::ArgList &Args,
                     llvm::opt::ArgStringList &CmdArgs, bool IsStatic);

} // namespace tools
} // namespace clang::driver

#endif // LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_POLLY_H
