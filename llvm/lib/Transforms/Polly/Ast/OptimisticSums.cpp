//===- OptimisticSums.cpp - Sums that run without their rare calls --------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LoopForms.h"

using namespace llvm;
using namespace llvm::polly;

static bool hasOnlyWritesAndControl(const AstNode &Node) {
  return Node.K != AstNode::Note && Node.K != AstNode::Tile &&
         all_of(Node.Children, hasOnlyWritesAndControl);
}

/// Whether a value that is wrong in the first run could make \p A fault. Such
/// are the telltales, and all in the registers \p Written.
static bool mayFaultOnGuess(const Assignment &A, const OptimisticLoop &Form,
                            ArrayRef<unsigned> Written) {
  SmallVector<const Expr *, 16> Nodes = postOrder({A.OnlyIf, A.Stored});
  SmallPtrSet<const Expr *, 16> Guessed, Skipped;
  for (const Expr *Choice : Form.Telltales)
    Skipped.insert(Choice->Operands[1]);
  for (const Expr *E : Nodes) {
    bool UsesGuess = any_of(E->inputs(), [&](const Expr *Input) {
      return Guessed.contains(Input);
    });
    if (UsesGuess && !Skipped.contains(E) &&
        (E->MayTrap || E->K == Expr::Lookup || E->K == Expr::Read))
      return true;
    auto It = A.Reads.find(E);
    if (UsesGuess || Form.Telltales.contains(E) ||
        (It != A.Reads.end() && !It->second.Memory &&
         is_contained(Written, It->second.BufferIndex)))
      Guessed.insert(E);
  }
  // The test guards all that the statement does.
  return Guessed.contains(A.OnlyIf);
}

void polly::makeOptimistic(const Ast &Program, AstNode &Loop) {
  OptimisticLoop Form;
  bool IsRepeatable = hasOnlyWritesAndControl(Loop);
  SmallVector<std::pair<unsigned, const Expr *>, 4> Telltales;
  // Registers that a write may take a NaN out of.
  SmallVector<unsigned, 2> Forgetful;
  SmallVector<unsigned, 4> Written;
  forEachWrite(Loop, [&](const Assignment &A) {
    SmallVector<const Expr *, 8> Leaves(make_first_range(A.Reads));
    IsRepeatable &= isRegisters(Program, A.Target);
    unsigned Own = A.Target.BufferIndex;
    Form.Registers.insert(Own);
    Written.push_back(Own);
    SmallVector<const Expr *, 16> Nodes =
        postOrder({A.OnlyIf, A.Stored}, Leaves);
    // A read has inputs too: its condition, and the pointer to its row.
    for (const Expr *E : postOrder({A.OnlyIf, A.Stored})) {
      IsRepeatable &= !E->SetsErrno && !E->IsOpaque;
      if (auto It = A.Reads.find(E);
          It != A.Reads.end() && isRegisters(Program, It->second))
        Form.Registers.insert(It->second.BufferIndex);
    }
    auto Found = findTelltales(A.Stored, [&](const Expr *E) {
      auto It = A.Reads.find(E);
      return It != A.Reads.end() && isIn(It->second, Own);
    });
    if (!Found)
      return Forgetful.push_back(Own);
    // The test must come out as it would.
    for (const Expr *Choice : *Found)
      if (is_contained(Nodes, Choice) && !is_contained(Leaves, Choice) &&
          !is_contained(postOrder(A.OnlyIf), Choice))
        Telltales.emplace_back(Own, Choice);
  });
  for (auto [Sum, Choice] : Telltales)
    if (!is_contained(Forgetful, Sum)) {
      Form.Sums.insert(Sum);
      Form.Telltales.insert(Choice);
    }
  // A sum that was NaN before tells nothing of what others made of its terms.
  forEachWrite(Loop, [&](const Assignment &A) {
    if (!Form.Sums.contains(A.Target.BufferIndex))
      for (const Expr *E : postOrder({A.OnlyIf, A.Stored}))
        Form.Telltales.erase(E);
  });
  forEachWrite(Loop, [&](const Assignment &A) {
    IsRepeatable = IsRepeatable && !mayFaultOnGuess(A, Form, Written);
  });
  if (!IsRepeatable || Form.Telltales.empty())
    return;
  // Else idle lanes would turn NaN.
  forEachWrite(Loop, [](Assignment &A) { A.KeepsIdleLanes = true; });
  Loop.Form = std::make_shared<TileLoop>(TileLoop{std::move(Form)});
}
