//===- Statements.cpp - From instructions to statements -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Statements.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

Type *StatementBuilder::scalarType(Type *Ty) {
  return Ty->isVoidTy() ? Type::getInt8Ty(Ty->getContext()) : getPartType(Ty);
}

Array *StatementBuilder::makeScalar(Type *Ty, const Loop *Scope) {
  return N.makeScalar(scalarType(Ty), Flow.depth(Scope));
}

/// Looks through phis that choose nothing.
static Value *stripCopies(Value *V) {
  while (isa<PHINode>(V) && cast<PHINode>(V)->getNumIncomingValues() == 1)
    V = cast<PHINode>(V)->getIncomingValue(0);
  return V;
}

/// Finds the variable that holds \p V for code in \p UsedIn.
std::optional<StatementBuilder::Holder>
StatementBuilder::holder(Value *V, unsigned Part, const Loop *UsedIn) {
  auto *I = dyn_cast<Instruction>(V);
  Loop *Defined = I ? Flow.loopOf(I->getParent()) : nullptr;
  if (!Defined)
    return std::nullopt;
  Loop *Left = Flow.outermostWithout(Defined, UsedIn);
  const Array *Own = Variables.lookup({V, Part});
  if (!Left)
    return Own ? std::optional(Holder{Own, Flow.position(I), Defined})
               : std::nullopt;

  // After a loop, a variable holds its phi or its next value, depending on
  // whether the last iteration reaches the latch.
  const Array *Scalar = nullptr;
  if (getExiting(*Left) == Left->getLoopLatch()) {
    for (PHINode &Phi : Left->getHeader()->phis())
      if (stripCopies(Phi.getIncomingValueForBlock(Left->getLoopLatch())) == V)
        Scalar = Variables.lookup({&Phi, Part});
  } else if (getExiting(*Left) == I->getParent() &&
             Left->getHeader() == I->getParent()) {
    Scalar = Own;
  }
  if (!Scalar)
    return std::nullopt;
  return Holder{Scalar, Flow.end(Left), Flow.parentOf(Left)};
}

StatementBuilder::Position
StatementBuilder::entryPosition(const Loop *L, unsigned Slot) const {
  return Flow.position(&L->getHeader()->front()) - ControlFlow::Gap / 4 + Slot;
}

StatementBuilder::Position
StatementBuilder::latchPosition(const Loop *L, unsigned Slot) const {
  return Flow.end(L) - ControlFlow::Gap / 4 + Slot;
}

void StatementBuilder::assignVariables(Loop *L) {
  Loop *Outer = Flow.parentOf(L);
  SmallPtrSet<const Array *, 4> Taken;
  unsigned Slot = 0;
  for (PHINode &Phi : L->getHeader()->phis()) {
    if (Ix.isInduction(&Phi) || Ix.isWalker(&Phi))
      continue;
    Value *Start =
        stripCopies(Phi.getIncomingValueForBlock(L->getLoopPredecessor()));
    for (unsigned Part = 0; Part < getNumParts(Phi.getType()); ++Part, ++Slot) {
      // Sharing is always right, since an overwritten value is saved first.
      std::optional<Holder> Earlier = holder(Start, Part, Outer);
      const Array *Scalar =
          Earlier && Earlier->L == Outer && !Taken.contains(Earlier->Scalar)
              ? Earlier->Scalar
              : makeScalar(Phi.getType(), Outer);
      Taken.insert(Scalar);
      Variables[{&Phi, Part}] = Scalar;
      Writes.push_back({entryPosition(L, Slot),
                        Access::ofVariable(Scalar, Flow.entry(L).Domain)});
      Writes.push_back(
          {latchPosition(L, Slot),
           Access::ofVariable(Scalar, Flow.reach(L->getLoopLatch())->Domain)});
    }
  }
}

/// Whether what \p Read gives at \p At in \p L may be overwritten before \p P.
bool StatementBuilder::isClobbered(const Access &Read, Position At, Loop *L,
                                   const Place &P) {
  // In a deeper loop, writes after the place come before its next instance.
  Loop *Deeper = Flow.outermostWithout(P.L, L);
  Position Until = Deeper ? Flow.end(Deeper) : P.At;
  unsigned Shared = Flow.depth(L);
  auto IsOwn = [&](Var V) { return isCounter(V) && V.Index >= Shared; };
  return any_of(Writes, [&](const PendingWrite &W) {
    return W.Cell.Target == Read.Target && W.At > At && W.At < Until &&
           !(Read.Domain & P.Domain & W.Cell.Domain.toCopy(1, IsOwn) &
             Read.overlap(W.Cell, 1, IsOwn))
                .isEmpty();
  });
}

/// The instances of \p Within in which \p Scalar may not hold \p V already.
Set StatementBuilder::changedInstances(Value *V, unsigned Part,
                                       const Array *Scalar, const Place &P,
                                       const Set &Within) {
  V = stripCopies(V);
  if (std::optional<Holder> H = holder(V, Part, P.L))
    return H->Scalar == Scalar &&
                   !isClobbered(Access::ofVariable(Scalar, Within), H->At, H->L,
                                P)
               ? Set::empty()
               : Within;
  auto *Phi = dyn_cast<PHINode>(V);
  if (!Phi || !P.L || Flow.loopOf(Phi->getParent()) != P.L ||
      Flow.isHeader(Phi->getParent()))
    return Within;
  Set Result = Set::empty();
  for (Use &Incoming : Phi->incoming_values()) {
    Set Edge =
        Within &
        Flow.reach(Phi->getIncomingBlock(Incoming), Phi->getParent())->Domain;
    // One level covers a conditional update, and keeps the work linear.
    auto *Inner = dyn_cast<PHINode>(stripCopies(Incoming));
    Result |= Inner && !Flow.isHeader(Inner->getParent())
                  ? Edge
                  : changedInstances(Incoming, Part, Scalar, P, Edge);
  }
  Result = Result.coalesce();
  return Result.numDisjuncts() > Within.numDisjuncts() + 1 ? Within : Result;
}

void StatementBuilder::guard(Place &P, const Expr *Predicate) {
  P.Result.OnlyIf = Predicate;
  P.IsTested = true;
}

void StatementBuilder::finish(Place &P, Access Cell, const Expr *Stored,
                              const Instruction *For) {
  Statement &S = P.Result;
  const NestLoop *Innermost = Mem.elementLoop(For);
  for (const NestLoop *L = Innermost ? Innermost : Flow.model(P.L); L;
       L = L->Parent)
    S.Loops.insert(S.Loops.begin(), L);
  Cell.Domain = S.Domain = P.Domain;
  S.Write = &N.Accesses.emplace_back(std::move(Cell));
  S.Stored = Stored;
  S.Location = For->getDebugLoc();
  Built.emplace(P.At, std::move(S));
  if (Built.size() > 2 * MaxStatements && !Failure)
    Failure = Refusal{Refusal::TooComplex};
}

void StatementBuilder::addVariableWrites(Loop *L) {
  BasicBlock *Header = L->getHeader(), *Entering = L->getLoopPredecessor(),
             *Latch = L->getLoopLatch();
  unsigned Slot = 0;
  for (PHINode &Phi : Header->phis())
    for (unsigned Part = 0; Variables.contains({&Phi, Part}); ++Part, ++Slot)
      for (BasicBlock *From : {Entering, Latch}) {
        const Array *Scalar = Variables.at({&Phi, Part});
        Value *Incoming = Phi.getIncomingValueForBlock(From);
        Place P = From == Latch
                      ? Place(latchPosition(L, Slot), L, From,
                              Flow.reach(Latch)->Domain)
                      : Place(entryPosition(L, Slot), Flow.parentOf(L), From,
                              Flow.entry(L).Domain);
        P.Domain = changedInstances(Incoming, Part, Scalar, P, P.Domain);
        if (P.Domain.isEmpty())
          continue;
        guard(P, From == Latch ? blockPredicate(Latch, P)
                               : edgePredicate(Entering, Header, P));
        auto *Computed = dyn_cast<Instruction>(Incoming);
        finish(P, Access::ofVariable(Scalar, P.Domain),
               value(Incoming, Part, P),
               Computed ? Computed : From->getTerminator());
      }
}

void StatementBuilder::addStore(const Site &S) {
  if (S.Cell.Domain.isEmpty())
    return;
  BasicBlock *BB = S.Inst->getParent();
  Place P(Flow.position(S.Inst) + S.Part, Flow.loopOf(BB), BB, S.Cell.Domain);
  guard(P, blockPredicate(BB, P));
  const Expr *Stored;
  if (auto *Store = dyn_cast<StoreInst>(S.Inst))
    Stored = value(Store->getValueOperand(), S.Part, P);
  else if (auto *Fill = dyn_cast<MemSetInst>(S.Inst))
    Stored = fillValue(Fill, S.Cell.Ty, P);
  else
    Stored = readSites(Mem.sites(S.Inst, /*IsWrite=*/false), P);
  // The element loop is not among those that isClobbered looks around.
  if (isa<MemSetInst>(S.Inst))
    for (const Expr *E : postOrder({P.Result.OnlyIf, Stored}))
      if (E->K == Expr::Read && E->Cell->Target == S.Cell.Target)
        refuse(Refusal::UnsupportedInstruction, S.Inst, E->Ty);
  if (isa<MemTransferInst>(S.Inst))
    for (const Expr *E : postOrder(P.Result.OnlyIf))
      if (E->K == Expr::Read && E->Cell->Target == S.Cell.Target)
        refuse(Refusal::UnsupportedInstruction, S.Inst, E->Ty);

  Access Cell = S.Cell;
  if (S.Location.RowLoad)
    Cell.Row = value(S.Location.RowLoad, 0, P);
  finish(P, std::move(Cell), Stored, S.Inst);
}

/// Passes \p I into a scalar of its own: where it stands, or else in the last
/// iteration of \p Leaving.
const Array *StatementBuilder::spill(Instruction *I, unsigned Part,
                                     Loop *Leaving) {
  if (const Array *Known = Spills.lookup({{I, Part}, Leaving}))
    return Known;
  BasicBlock *BB = Leaving ? getExiting(*Leaving) : I->getParent();
  Loop *L = Flow.loopOf(BB);
  const Array *Scalar =
      makeScalar(I->getType(), Leaving ? Flow.parentOf(L) : L);
  Spills[{{I, Part}, Leaving}] = Scalar;
  // Only the body overwrites a variable, so the last test needs no copy of it.
  bool IsForBody = isa<PHINode>(I) && Flow.isHeader(BB) && getExiting(*L) == BB;
  Place P(Flow.position(Leaving ? BB->getTerminator() : I), L, BB,
          Leaving ? Flow.lastIteration(L)
                  : Flow.reach(IsForBody ? L->getLoopLatch() : BB)->Domain);
  P.Defines = Leaving ? nullptr : I;
  guard(P, blockPredicate(BB, P));
  finish(P, Access::ofVariable(Scalar, P.Domain), value(I, Part, P), I);
  return Scalar;
}

void StatementBuilder::addLiveOuts() {
  // What only reports a failed check is left to the original loops.
  SmallPtrSet<BasicBlock *, 1> Start{N.Root->getHeader()};
  BasicBlock *Exiting = getExiting(*N.Root), *Exit = getExit(*N.Root);
  auto IsAfterNest = [&](const Use &U) {
    BasicBlock *BB = cast<Instruction>(U.getUser())->getParent();
    if (N.Root->contains(BB) || Flow.checks().empty())
      return !N.Root->contains(BB);
    if (auto *Phi = dyn_cast<PHINode>(U.getUser())) {
      if (N.Root->contains(Phi->getIncomingBlock(U)))
        return Phi->getIncomingBlock(U) == Exiting;
      BB = Phi->getIncomingBlock(U);
    }
    return Facts.DT.dominates(U.get(), Exiting->getTerminator()) &&
           isPotentiallyReachable(Exit, BB, &Start);
  };
  for (BasicBlock *BB : Flow.blocks())
    for (Instruction &I : *BB) {
      if (none_of(I.uses(), IsAfterNest))
        continue;
      LiveOut Out{&I, {}};
      for (unsigned Part = 0; Part < getNumParts(I.getType()); ++Part) {
        Place P(Flow.end(N.Root) + 1, nullptr, Exiting, N.Assumed.Context);
        guard(P, nullptr);
        Out.Parts.push_back(makeScalar(I.getType(), nullptr));
        finish(P, Access::ofVariable(Out.Parts.back(), P.Domain),
               value(&I, Part, P), Exiting->getTerminator());
      }
      N.LiveOuts.push_back(Out);
    }
}

CallEffect StatementBuilder::effectOf(const Instruction *I) const {
  if (isa<CallInst>(I) && !isa<IntrinsicInst>(I))
    return summarizeCall(*cast<CallInst>(I), Facts.TLI).Effect;
  return Mem.isOpaque(I) ? CallEffect::Opaque : CallEffect::None;
}

/// What has an effect must run even where nothing takes its result.
void StatementBuilder::addUnusedEffects() {
  for (BasicBlock *BB : Flow.blocks())
    for (Instruction &I : *BB) {
      if (!setsErrno(effectOf(&I)))
        continue;
      Set Missing = Flow.reach(BB)->Domain;
      for (const auto &[At, S] : Built)
        if (any_of(S.nodes(), [&](auto *E) { return E->Source == &I; }))
          Missing = Missing - S.Domain;
      if (!Missing.isEmpty())
        spill(&I, 0, nullptr);
    }
}

void StatementBuilder::removeDeadStatements() {
  SmallPtrSet<const Array *, 16> Needed;
  for (const LiveOut &Out : N.LiveOuts)
    Needed.insert(Out.Parts.begin(), Out.Parts.end());
  for (const auto &[At, S] : Built)
    if (S.Write->Target->K != Array::Scalar || S.setsErrno())
      Needed.insert(S.Write->Target);
  for (unsigned Before = 0; Before != Needed.size();) {
    Before = Needed.size();
    for (const auto &[At, S] : Built)
      if (Needed.contains(S.Write->Target))
        for (const Access *A : S.accesses())
          Needed.insert(A->Target);
  }
  for (auto It = Built.begin(); It != Built.end();) {
    const Statement &S = It->second;
    bool IsDead = !Needed.contains(S.Write->Target) || S.Domain.isEmpty();
    It = IsDead ? Built.erase(It) : std::next(It);
  }
}

std::optional<Refusal> StatementBuilder::run() {
  CallEffect Effects = CallEffect::None;
  for (BasicBlock *BB : Flow.blocks()) {
    if (Flow.isHeader(BB))
      assignVariables(Flow.loopOf(BB));
    for (Instruction &I : *BB)
      Effects = combine(Effects, effectOf(&I));
  }
  N.OrdersErrno = Effects >= CallEffect::AnyError;
  for (const Site &S : Mem.sites())
    if (S.IsWrite)
      Writes.push_back({Flow.position(S.Inst) + S.Part, S.Cell});

  for (BasicBlock *BB : Flow.blocks())
    if (Flow.isHeader(BB))
      addVariableWrites(Flow.loopOf(BB));
  for (const Site &S : Mem.sites())
    if (S.IsWrite)
      addStore(S);
  addLiveOuts();
  addUnusedEffects();
  if (Failure)
    return Failure;

  removeDeadStatements();
  if (Built.size() > MaxStatements)
    return Refusal{Refusal::TooComplex};

  for (auto &[At, S] : Built) {
    S.Id = N.Statements.size();
    N.Statements.push_back(std::move(S));
  }
  return std::nullopt;
}
