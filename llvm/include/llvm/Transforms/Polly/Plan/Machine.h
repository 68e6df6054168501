//===- Machine.h - What plans know of the target CPU ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_PLAN_MACHINE_H
#define LLVM_TRANSFORMS_POLLY_PLAN_MACHINE_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/Transforms/Polly/Options.h"

namespace llvm {
class Function;
class TargetTransformInfo;
class Type;

namespace polly {

struct Expr;
struct Nest;

struct Machine {
  static constexpr unsigned LineBytes = 64, NumCaches = 3;

  /// In bytes. The last is the share that one core can count on.
  uint64_t Caches[NumCaches];
  /// Those that the original loops may have. They are larger where the CPU is
  /// not known.
  uint64_t AmpleCaches[NumCaches];
  /// In cycles.
  unsigned AddLatency, MultiplyAddLatency;
  /// Floating-point operations that can start in one cycle.
  unsigned ArithmeticPorts;
  /// Zero if the function must not use vectors.
  unsigned VectorBits = 0;
  unsigned VectorRegisters = 0;
  /// For scalable vectors: the vscale to expect, which VectorBits includes, and
  /// the greatest. Zero for fixed ones.
  unsigned VScale = 0, MaxVScale = 0;
  bool HasFusedMultiplyAdd = false;
  /// Whether masks have registers of their own, and cost next to nothing.
  bool HasPredicates = false;
  const TargetTransformInfo *TTI = nullptr;
  /// What that has said of an operation with so many lanes.
  mutable DenseMap<std::pair<const Expr *, unsigned>, double> Instructions{};

  /// Whether vectors of \p Element can be loaded and stored under a mask.
  bool hasMasks(Type *Element) const;

  /// Depends on the function's attributes only, never on the build machine.
  /// It has scalable vectors if they can do all that \p N does.
  static Machine get(const Function &F, const TargetTransformInfo &TTI,
                     const Options &Opts, const Nest *N = nullptr);
};

} // namespace polly
} // namespace llvm

#endif // LLVM_TRANSFORMS_POLLY_PLAN_MACHINE_H
