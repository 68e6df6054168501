//===- PassedRange.cpp - The values that callers pass ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PassedRange.h"

using namespace llvm;
using namespace llvm::polly;

const char AAPassedRange::ID = 0;

AAPassedRange &AAPassedRange::createForPosition(const IRPosition &IRP,
                                                Attributor &A) {
  return *new (A.Allocator) AAPassedRange(IRP);
}

const std::string AAPassedRange::getAsStr(Attributor *) const {
  std::string Text;
  raw_string_ostream(Text) << getAssumed();
  return Text;
}

ConstantRange AAPassedRange::getRangeAt(Attributor &A,
                                        const CallBase &Call) const {
  unsigned Number = getCalleeArgNo();
  ConstantRange Range = ConstantRange::getFull(getBitWidth());
  if (const auto *Local = A.getAAFor<AAValueConstantRange>(
          *this, IRPosition::callsite_argument(Call, Number),
          DepClassTy::OPTIONAL))
    Range = Local->getAssumed();
  if (const auto *HandedOn = dyn_cast<Argument>(Call.getArgOperand(Number)))
    if (const auto *Outer = A.getAAFor<AAPassedRange>(
            *this, IRPosition::argument(*HandedOn), DepClassTy::OPTIONAL))
      Range = Range.intersectWith(Outer->getAssumed());
  return Range;
}

ChangeStatus AAPassedRange::updateImpl(Attributor &A) {
  ConstantRange Before = getAssumed();
  auto Visit = [&](AbstractCallSite Site) {
    if (!Site.isDirectCall() || !Site.getInstruction()->getCalledFunction())
      return false;
    unionAssumed(getRangeAt(A, *Site.getInstruction()));
    return true;
  };
  bool UsedAssumedInformation = false;
  if (!A.checkForAllCallSites(Visit, *this, /*RequireAllCallSites=*/true,
                              UsedAssumedInformation))
    return indicatePessimisticFixpoint();
  return getAssumed() == Before ? ChangeStatus::UNCHANGED
                                : ChangeStatus::CHANGED;
}

void AAPassedRange::addAttribute() const {
  Argument &Arg = *getAssociatedArgument();
  // Outside the range lies poison, which must not take the place of undef.
  if (!Arg.hasAttribute(Attribute::NoUndef))
    return;
  ConstantRange Range = getAssumed();
  if (std::optional<ConstantRange> Declared = Arg.getRange())
    Range = Range.intersectWith(*Declared);
  if (!Range.isFullSet() && !Range.isEmptySet())
    Arg.addAttr(Attribute::get(Arg.getContext(), Attribute::Range, Range));
}
