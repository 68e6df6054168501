//===- Weights.cpp - What branch weights say of a nest --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Weights.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/ProfDataUtils.h"
#include <cmath>

using namespace llvm;
using namespace llvm::polly;

std::optional<double> polly::findCountedTrips(const Loop &L) {
  const BasicBlock *Exiting = getExiting(L);
  uint64_t Stays, Leaves;
  if (!Exiting || !Exiting->getParent()->hasProfileData() ||
      !extractBranchWeights(*Exiting->getTerminator(), Stays, Leaves))
    return std::nullopt;
  if (!L.contains(Exiting->getTerminator()->getSuccessor(0)))
    std::swap(Stays, Leaves);
  if (!Stays || !Leaves)
    return std::nullopt;
  return std::ceil(double(Stays) / Leaves) + L.isLoopLatch(Exiting);
}

static std::optional<double> frequencyOf(const Expr *Test) {
  if (Test->Opcode == Instruction::Xor && !Test->Source)
    if (auto *With = dyn_cast_or_null<ConstantInt>(Test->Operands[1]->Source);
        With && With->isOne())
      if (std::optional<double> Opposite = frequencyOf(Test->Operands[0]))
        return 1 - *Opposite;
  uint64_t Holds, Fails;
  if (isa_and_nonnull<Instruction>(Test->Source))
    for (const User *U : Test->Source->users())
      if (isa<BranchInst, SelectInst>(U) && U->getOperand(0) == Test->Source &&
          extractBranchWeights(*cast<Instruction>(U), Holds, Fails) &&
          Holds + Fails)
        return double(Holds) / (Holds + Fails);
  return std::nullopt;
}

std::optional<double> polly::findCountedFrequency(const Survey &Info) {
  // Weights are never zero, and a hint stands for one failure in 2001.
  constexpr double Always = 0.999;
  Group All(make_pointer_range(Info.N.Statements)), Busiest = Info.busiest(All);
  std::optional<double> Chief;
  for (const Statement *S : concat<const Statement *>(Busiest, All))
    for (const Expr *Test : concat<const Expr *const>(
             Info[S].Tests,
             ArrayRef(&Info[S].ReadsIf, bool(Info[S].ReadsIf)))) {
      std::optional<double> Own = frequencyOf(Test);
      if (!Own)
        return std::nullopt;
      Chief = Chief.value_or(*Own > Always ? 1 : std::max(*Own, 1 - Always));
    }
  return Chief;
}
