//===- PassedRange.h - The values that callers pass -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_DEDUCTION_PASSEDRANGE_H
#define LLVM_LIB_TRANSFORMS_POLLY_DEDUCTION_PASSEDRANGE_H

#include "llvm/Transforms/IPO/Attributor.h"

namespace llvm::polly {

/// The range of an integer argument. LLVM's AAValueConstantRange, on which this
/// builds, gives up where a caller hands on an argument of its own, and records
/// ranges on loads and calls only.
class AAPassedRange
    : public StateWrapper<IntegerRangeState, AbstractAttribute, uint32_t> {
public:
  explicit AAPassedRange(const IRPosition &IRP)
      : StateWrapper(IRP, IRP.getAssociatedType()->getIntegerBitWidth()) {}
  static AAPassedRange &createForPosition(const IRPosition &IRP, Attributor &A);
  static bool requiresCallersForArgOrFunction() { return true; }

  /// Puts the result on the argument.
  void addAttribute() const;

  const std::string getName() const override { return "AAPassedRange"; }
  const std::string getAsStr(Attributor *) const override;
  const char *getIdAddr() const override { return &ID; }
  void trackStatistics() const override {}
  static const char ID;

private:
  ChangeStatus updateImpl(Attributor &A) override;
  ConstantRange getRangeAt(Attributor &A, const CallBase &Call) const;
};

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_DEDUCTION_PASSEDRANGE_H
