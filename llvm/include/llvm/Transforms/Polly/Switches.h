//===- Switches.h - What the user has switched off --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_SWITCHES_H
#define LLVM_TRANSFORMS_POLLY_SWITCHES_H

#include "llvm/Analysis/Polly/Dependences.h"
#include "llvm/Transforms/Polly/Options.h"

namespace llvm::polly {

/// Whether the model \p N relies on something that \p Opts rule out.
bool needsSwitchedOff(const Nest &N, const Options &Opts);

/// The dependences of \p N, with those of the reductions that \p Opts keep in
/// order as binding as any other.
Dependences computeDependences(const Nest &N, const Options &Opts);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_SWITCHES_H
