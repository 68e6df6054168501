//===- SavedBodies.h - Drafts that travel to the linker ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Where a nest and its inner loop are in different files, the compiler has
/// reshaped both before the linker sees them together. So their drafts travel
/// along, as bitcode in the functions' metadata. That changes no pass's view of
/// a function, and a link without Polly drops it.
///
/// Passes change functions and variables to suit the uses that they see, and
/// they do not see those of a saved body. So it may refer only to constants and
/// to what its file declares. The compiler keeps all calls of that, with their
/// arguments, and so what the linker deduces of them holds for either body.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_SAVEDBODIES_H
#define LLVM_LIB_TRANSFORMS_POLLY_SAVEDBODIES_H

#include "llvm/IR/PassManager.h"

namespace llvm {

class TargetLibraryInfo;

namespace polly {

/// Does nothing if the body refers to more than it may.
void saveBody(Function &F);
void dropSavedBody(Function &F);

/// Gives the empty \p F its saved body, if that can still stand for the body
/// that \p Current holds. Returns whether it has.
bool loadBody(Function &F, const Function &Current,
              const TargetLibraryInfo &TLI);

/// The passes that a saved body has missed, and that full LTO does not repeat.
FunctionPassManager buildCatchUp(unsigned OptLevel);

} // namespace polly
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_POLLY_SAVEDBODIES_H
