//===- Hints.h - What pragmas say of a loop ---------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A pragma that asks for unrolling or for vectors says that a loop is hot, and
/// a plan serves that wish. One that disables something keeps Polly off.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_HINTS_H
#define LLVM_ANALYSIS_POLLY_HINTS_H

namespace llvm {

class Loop;

namespace polly {

/// Whether a pragma on \p L disables a transformation, or is one that we do
/// not know.
bool hasProhibition(const Loop &L);

/// Whether any pragma speaks of \p L.
bool hasPragma(const Loop &L);

/// Whether a pragma lets LLVM's vectorizer reorder the iterations of \p L, even
/// if one needs what another computes.
bool permitsReordering(const Loop &L);

/// Whether \p L runs through the chunks of an OpenMP schedule, and these are
/// too short to fill a tile.
bool takesShortChunks(const Loop &L);

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_HINTS_H
