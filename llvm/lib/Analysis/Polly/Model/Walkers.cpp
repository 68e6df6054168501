//===- Walkers.cpp - Inductions whose start is not known ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Indices.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::polly;

/// All of a walker but its count.
static std::optional<Walker> findWalker(const PHINode &Phi, const Loop &L) {
  Value *Start = Phi.getIncomingValueForBlock(L.getLoopPredecessor()),
        *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
  int64_t Step = 0;
  bool IsExact = true;
  if (Phi.getType()->isPointerTy()) {
    APInt Bytes(Phi.getDataLayout().getIndexTypeSizeInBits(Phi.getType()), 0);
    if (Next->stripAndAccumulateConstantOffsets(Phi.getDataLayout(), Bytes,
                                                true) == &Phi)
      Step = Bytes.getSExtValue();
  } else if (const APInt * C;
             match(Next, m_Add(m_Specific(&Phi), m_APInt(C))) &&
             C->getBitWidth() >= 32) {
    Step = C->getSExtValue();
    IsExact =
        C->getBitWidth() == 64 || match(Next, m_NSWAdd(m_Value(), m_Value()));
  }
  if (!Step || !isInt<16>(Step))
    return std::nullopt;
  return Walker{Start, Step, {}, IsExact};
}

bool Indices::isWalker(const PHINode *Phi) {
  const Loop *L = Flow.loopOf(Phi->getParent());
  return L && L->getHeader() == Phi->getParent() && !isInduction(Phi) &&
         findWalker(*Phi, *L);
}

std::optional<Walker> Indices::walker(Value *V, const BasicBlock *At) {
  auto *Phi = dyn_cast<PHINode>(V);
  if (!Phi || !isWalker(Phi))
    return std::nullopt;
  const Loop *L = Flow.loopOf(Phi->getParent());
  Walker Result = *findWalker(*Phi, *L);
  Attempt Try(*this);
  std::optional<Polynomial> Counter =
      L->contains(At) ? Polynomial(Flow.counter(L)) : lastCounter(L);
  if (!Counter ||
      !(L->contains(At) || L == N.Root || L->getParentLoop()->contains(At)))
    return std::nullopt;
  Result.Count = *Counter - inductions(L).First;
  Try.keepIf(toAff(Result.Count).has_value());
  return toAff(Result.Count) ? std::optional(Result) : std::nullopt;
}

std::optional<Walker> Indices::wholeWalk(Value *V, const BasicBlock *At) {
  auto *Phi = cast<PHINode>(V);
  const Loop *L = Flow.loopOf(Phi->getParent()), *Outer = Flow.parentOf(L);
  auto *Running = dyn_cast<PHINode>(findWalker(*Phi, *L)->Start);
  if (!Outer || !Running || Running->getParent() != Outer->getHeader() ||
      Running->getIncomingValueForBlock(Outer->getLoopLatch()) != Phi ||
      getExiting(*L) != L->getHeader() ||
      getExiting(*Outer) != Outer->getHeader() || !L->contains(At) ||
      At == L->getHeader())
    return std::nullopt;
  Attempt Try(*this);
  std::optional<Walker> Row = walker(Phi, Outer->getLoopLatch());
  std::optional<Polynomial> End = Row ? lastCounter(Outer) : std::nullopt;
  if (!End)
    return std::nullopt;
  // The lengths of the rows are an arithmetic series.
  const Polynomial &First = inductions(Outer).First;
  Var Counter = Flow.counter(Outer);
  Polynomial Twice = (Row->Count.substitute(Counter, First) +
                      Row->Count.substitute(Counter, *End - 1)) *
                     (*End - First);
  if (!Twice.isValid() || Twice.involves(varies))
    return std::nullopt;
  Try.keepIf(true);
  Row->Start = Running->getIncomingValueForBlock(Outer->getLoopPredecessor());
  Row->Count = Fixed.quotient(Twice, 2);
  return Row;
}
