//===- Certainty.cpp - Accesses that no data can prevent ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Certainty.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether one of \p Conditions holds for every outcome of their comparisons.
static bool coverAllCases(ArrayRef<const Expr *> Conditions) {
  constexpr unsigned MaxComparisons = 6;
  // A truth table has one bit for each outcome.
  constexpr uint64_t Columns[MaxComparisons] = {
      0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
      0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
  SmallVector<const void *, MaxComparisons> Comparisons;
  DenseMap<const Expr *, uint64_t> Tables;
  auto TableOf = [&](auto &Self, const Expr *E) -> uint64_t {
    if (auto It = Tables.find(E); It != Tables.end())
      return It->second;
    if (auto *Known = dyn_cast_or_null<ConstantInt>(E->Source))
      return -Known->getZExtValue();
    auto Operand = [&](unsigned I) { return Self(Self, E->Operands[I]); };
    uint64_t Table;
    if (E->Opcode == Instruction::Select) {
      Table = Operand(0) & Operand(1);
      Table |= ~Operand(0) & Operand(2);
    } else if (Instruction::isBitwiseLogicOp(E->Opcode)) {
      uint64_t X = Operand(0), Y = Operand(1);
      Table = E->Opcode == Instruction::And  ? X & Y
              : E->Opcode == Instruction::Or ? X | Y
                                             : X ^ Y;
    } else {
      const void *Key = E;
      if (E->Opcode == Instruction::ICmp || E->Opcode == Instruction::FCmp)
        Key = E->Source ? E->Source : Key;
      if (!is_contained(Comparisons, Key))
        Comparisons.push_back(Key);
      Table = Columns[(find(Comparisons, Key) - Comparisons.begin()) %
                      MaxComparisons];
    }
    return Tables[E] = Table;
  };
  uint64_t Any = 0;
  for (const Expr *OnlyIf : Conditions)
    Any |= TableOf(TableOf, OnlyIf);
  return Comparisons.size() <= MaxComparisons && Any == UINT64_MAX;
}

static bool isAlwaysWritten(const Nest &N, const Statement &S) {
  SmallVector<const Expr *, 4> Conditions;
  for (const Statement &Other : N.Statements) {
    if (Other.Loops != S.Loops || !Other.Write->isObviouslySameCell(*S.Write) ||
        !S.Domain.isSubsetOf(Other.Domain))
      continue;
    if (!Other.OnlyIf)
      return true;
    Conditions.push_back(Other.OnlyIf);
  }
  return coverAllCases(Conditions);
}

Set polly::certainInstances(const Nest &N, const Statement &S,
                            const Access &A) {
  if (&A == S.Write)
    return !S.OnlyIf || isAlwaysWritten(N, S) ? A.Domain : Set::empty();
  for (const Expr *E : S.OnlyIf ? postOrder(S.tests()[0]) : S.nodes())
    if (E->Cell == &A && (!E->OnlyIf || E->OnlyIf->K == Expr::Member))
      return E->OnlyIf ? A.Domain & E->OnlyIf->Condition : A.Domain;
  return Set::empty();
}
