//===- Sums.h - Sums of complex and of narrow products ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_PLAN_SUMS_H
#define LLVM_TRANSFORMS_POLLY_PLAN_SUMS_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/Transforms/Polly/Plan/Survey.h"

namespace llvm::polly {

/// Whether \p E selects a call that is there for a special case, such as the
/// product of complex infinities. Its last operand is the usual value.
bool selectsRareCall(const Expr *E);

/// If \p Stored stays NaN once the read for which \p IsOwn holds is, gives the
/// selects in it that leave a NaN there whenever their call would be needed.
std::optional<SmallVector<const Expr *, 2>>
findTelltales(const Expr *Stored, function_ref<bool(const Expr *)> IsOwn);

/// The nodes of \p S that a tile can do without while it holds the sum.
SmallPtrSet<const Expr *, 8> findSparedNodes(const Statement &S);

/// An instruction that adds several products to each 32-bit lane.
struct DotInstruction {
  Intrinsic::ID ID;
  /// The width of a factor.
  unsigned Bits;
  /// How it reads each factor.
  bool IsSigned[2];
  /// Whether it takes the sum as its first operand.
  bool Accumulates;

  unsigned terms() const { return 32 / Bits; }
};

/// sum = sum + (x + p) * (y + q) in 32 bits, where x and y are extended from 8
/// or 16, and p and q are the same for all terms.
struct NarrowSum {
  struct Factor {
    const Expr *Narrow, *Offset = nullptr;
    bool IsSigned, SubtractsOffset = false;
  };
  const Expr *Running;
  /// In the order in which the instruction takes them.
  Factor Factors[2];
  bool Subtracts;
  /// That of the innermost loop over its terms.
  unsigned Depth;
  DotInstruction Dot;
};

/// Nothing unless \p S is one, and the machine has an
/// instruction for it.
std::optional<NarrowSum> findNarrowSum(const Survey &Info, const Statement &S);

/// The same, if \p Tile packs one factor along each of its axes.
std::optional<NarrowSum> findNarrowSum(const Survey &Info, const Statement &S,
                                       const PlanNode &Tile);

} // namespace llvm::polly

#endif // LLVM_TRANSFORMS_POLLY_PLAN_SUMS_H
