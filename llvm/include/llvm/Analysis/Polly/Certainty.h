//===- Certainty.h - Accesses that no data can prevent ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_CERTAINTY_H
#define LLVM_ANALYSIS_POLLY_CERTAINTY_H

#include "llvm/Analysis/Polly/Nest.h"

namespace llvm::polly {

/// Instances of \p S in which the program performs \p A whatever the data are.
/// A write also counts if the other side of a branch writes the same cell.
Set certainInstances(const Nest &N, const Statement &S, const Access &A);

} // namespace llvm::polly

#endif // LLVM_ANALYSIS_POLLY_CERTAINTY_H
