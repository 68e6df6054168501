//===- Fortran.h - What flang says of its variables -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Flang states Fortran's rules in TBAA tags. Each procedure has a tree of its
/// own, with a leaf for each variable that is neither a pointer nor a target.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_FORTRAN_H
#define LLVM_ANALYSIS_POLLY_FORTRAN_H

#include <string>

namespace llvm {
class Instruction;
class Loop;
class Value;

namespace polly {

/// Whether flang has written an access in \p L.
bool isFortran(const Loop &L);

/// Whether \p Load reads a part of the descriptor of an array.
bool readsDescriptor(const Instruction &Load);

/// Whether two accesses are to variables that share no element which either
/// defines, for as long as their function runs. Their ranges of bytes may still
/// interleave, as those of two blocks of a matrix do.
bool areDistinctVariables(const Instruction &A, const Instruction &B);

/// Whether \p Access is to a dummy argument of its function, or to the
/// descriptor of one. Nothing may deallocate those before the function returns.
bool accessesDummyArgument(const Instruction &Access);

/// The name of the variable or procedure that \p V is, points to or was loaded
/// from, if flang's tags or symbols tell it. Flang names no local value.
std::string getFortranName(const Value &V);

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_FORTRAN_H
