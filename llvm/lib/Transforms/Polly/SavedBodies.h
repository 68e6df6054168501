//===- SavedBodies.h - Helpers, as a linker should see them -----*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Under full LTO, the compiler unrolls and vectorizes a helper's loop before
/// the linker sees the nest that calls it. So the helper's draft travels along,
/// as bitcode in its metadata. That changes no pass's view of the function, and
/// a link without Polly drops it.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_SAVEDBODIES_H
#define LLVM_LIB_TRANSFORMS_POLLY_SAVEDBODIES_H

namespace llvm {

class Function;

namespace polly {

/// Does nothing if the body refers to anything but declared functions, since
/// other passes may change what it does not seem to use.
void saveBody(Function &F);

/// Gives the empty \p F its saved body, if that can still stand for the body
/// that \p Current holds. Returns whether it has.
bool loadBody(Function &F, const Function &Current);

} // namespace polly
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_POLLY_SAVEDBODIES_H
