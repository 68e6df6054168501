//===- Origins.cpp - The objects that a pointer may lead to ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Origins.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::polly;

/// The blocks of callees that one search may read. This also ends a recursion.
static constexpr unsigned MaxBlocks = 64;

static SmallVector<Origin, 4> search(const Value &Pointer, unsigned &Blocks);

/// If \p Call returns nothing but fresh memory and its own operands, gives
/// those operands.
static std::optional<SmallVector<const Value *, 2>>
findReturnedOperands(const CallBase &Call, unsigned &Blocks) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->hasExactDefinition() ||
      Callee->hasFnAttribute(Attribute::Naked) || Callee->isPresplitCoroutine())
    return std::nullopt;
  SmallVector<const Value *, 2> Operands;
  for (const BasicBlock &BB : *Callee) {
    if (++Blocks > MaxBlocks)
      return std::nullopt;
    const auto *Return = dyn_cast<ReturnInst>(BB.getTerminator());
    if (!Return)
      continue;
    for (auto [Object, IsFresh] : search(*Return->getReturnValue(), Blocks))
      if (const auto *Arg = dyn_cast<Argument>(Object))
        Operands.push_back(Call.getArgOperand(Arg->getArgNo()));
      else if (!IsFresh && !(isa<ConstantPointerNull>(Object) &&
                             !NullPointerIsDefined(Callee)))
        return std::nullopt;
  }
  return Operands;
}

static SmallVector<Origin, 4> search(const Value &Pointer, unsigned &Blocks) {
  SmallVector<Origin, 4> Origins;
  SmallSetVector<const Value *, 4> Work;
  Work.insert(&Pointer);
  for (unsigned Next = 0; Next < Work.size(); ++Next) {
    SmallVector<const Value *, 4> Objects;
    getUnderlyingObjects(Work[Next], Objects, nullptr, /*MaxLookup=*/0);
    for (const Value *Object : Objects) {
      bool IsFresh = isNoAliasCall(Object);
      if (const auto *Call = dyn_cast<CallBase>(Object); Call && !IsFresh)
        if (auto Operands = findReturnedOperands(*Call, Blocks)) {
          Work.insert(Operands->begin(), Operands->end());
          IsFresh = true;
        }
      Origins.push_back({Object, IsFresh});
    }
  }
  return Origins;
}

SmallVector<Origin, 4> polly::findOrigins(const Value &Pointer) {
  unsigned Blocks = 0;
  return search(Pointer, Blocks);
}
