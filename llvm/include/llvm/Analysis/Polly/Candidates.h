//===- Candidates.h - The IR that can be modelled ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The list of what a nest may contain. These checks are cheap and do not use
/// isl.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_CANDIDATES_H
#define LLVM_ANALYSIS_POLLY_CANDIDATES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Analysis/Polly/Refusal.h"
#include <optional>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class Loop;
class MDNode;
class Module;
class TargetLibraryInfo;
class Type;

namespace polly {

/// Whether \p I only informs the optimizer, so that new code can omit it.
bool isHint(const Instruction &I);

/// How many scalars a value of type \p Ty is modelled as: one, or two for the
/// pairs in which calling conventions pass complex numbers. Zero if
/// unsupported.
unsigned getNumParts(const Type *Ty);
Type *getPartType(Type *Ty);

/// The function that gives the address of errno, or nothing if it is unknown.
StringRef getErrnoLocator(const Module &M);

/// Whether the loops of \p F may be reordered, and made larger.
bool isEligible(const Function &F);

/// The loop metadata on the terminator of \p BB, if it is well formed.
MDNode *getLoopID(const BasicBlock &BB);

/// The key in the metadata of a loop that Polly has made, or keeps as a
/// fallback.
inline constexpr char DoneKey[] = "polly.done";
bool isDone(const Loop &L);
/// The key in that of a loop which stands for one that LLVM cannot vectorize.
/// Its value is the number of cycles that each iteration of that one takes
/// more.
inline constexpr char ScalarKey[] = "polly.scalar";

/// The key in that of a loop of one iteration, which stands around several
/// nests so that they may be fused.
inline constexpr char SequenceKey[] = "polly.sequence";

/// Whether \p L is a loop around another.
bool isNest(const Loop &L);

/// The one block that leaves \p L, and the one that it goes to. Where there are
/// several, the checks that end in an exception or an abort do not count.
BasicBlock *getExiting(const Loop &L);
BasicBlock *getExit(const Loop &L);

/// Whether some loop of \p Root is deeper than those around \p I. Only then is
/// there much to gain around an instruction that is not modelled.
bool isOutsideDeepestLoops(const Instruction &I, const Loop &Root);

/// Why no nest may hold \p I, if that is so.
std::optional<Refusal::Kind> checkInstruction(const Instruction &I,
                                              const TargetLibraryInfo &TLI);
/// Finds an instruction in \p BB that no nest may hold.
std::optional<Refusal> checkBlock(const BasicBlock &BB,
                                  const TargetLibraryInfo &TLI);

/// Those that do not end in an exception or an abort, or else the only one.
SmallVector<std::pair<BasicBlock *, BasicBlock *>, 2> getExits(const Loop &L);

/// Finds what keeps \p Root from being modelled, going by its form alone.
std::optional<Refusal> checkForm(const Loop &Root,
                                 const TargetLibraryInfo &TLI);

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_CANDIDATES_H
