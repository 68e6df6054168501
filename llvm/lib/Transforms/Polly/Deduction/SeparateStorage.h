//===- SeparateStorage.h - Arguments that share no memory -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM's AANoAlias claims that an argument is the only way to its memory, and
/// so fails for a global, for a pointer that was ever stored, and for all
/// arguments as soon as one is unknown. An overlap guard needs less: that two
/// given pointers lead to different objects.
///
/// The state starts from the claim that all pointer arguments of a function are
/// separate from each other and from all globals. Each call can only add
/// exceptions, of which there are finitely many, so the iteration ends. What is
/// left holds by induction over the depth of the call stack.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_DEDUCTION_SEPARATESTORAGE_H
#define LLVM_LIB_TRANSFORMS_POLLY_DEDUCTION_SEPARATESTORAGE_H

#include "llvm/Transforms/IPO/Attributor.h"

namespace llvm::polly {

/// Two pointers are separate if, during a call of the function, no byte that is
/// written through one is accessed through the other.
class AASeparateStorage : public StateWrapper<BooleanState, AbstractAttribute> {
public:
  explicit AASeparateStorage(const IRPosition &IRP)
      : StateWrapper(IRP), Exceptions(IRP.getAssociatedFunction()->arg_size()) {
  }
  static AASeparateStorage &createForPosition(const IRPosition &IRP,
                                              Attributor &A);
  static bool requiresCallersForArgOrFunction() { return true; }

  /// \p Other is an argument of the same function, or a global variable.
  bool isAssumedSeparate(const Argument &Arg, const Value &Other) const;

  /// States the result at the entry of the function, where alias analysis finds
  /// it.
  void addAssumption() const;

  const std::string getName() const override { return "AASeparateStorage"; }
  const std::string getAsStr(Attributor *) const override;
  const char *getIdAddr() const override { return &ID; }
  void trackStatistics() const override {}
  static const char ID;

private:
  /// The exceptions for one argument.
  struct Sharing {
    /// Arguments and global variables.
    SmallPtrSet<const Value *, 4> With;
    bool WithAnyGlobal = false;
  };

  ChangeStatus updateImpl(Attributor &A) override;
  bool addExceptions(Attributor &A, const CallBase &Call);
  void addGlobals(Sharing &To, const Value &Pointer,
                  const AASeparateStorage *Caller);
  size_t numExceptions() const;

  /// By argument number.
  std::vector<Sharing> Exceptions;
};

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_DEDUCTION_SEPARATESTORAGE_H
