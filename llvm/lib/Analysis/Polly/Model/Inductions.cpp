//===- Inductions.cpp - Phis that follow a loop's counter -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Indices.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::polly;

/// What \p Phi is in the next iteration. SimplifyCFG turns a step that follows
/// a `break` into a select on the loop's own test, whose outcome is known
/// there.
Indices::Meaning Indices::nextValue(PHINode &Phi) {
  const Loop *L = Flow.loopOf(Phi.getParent());
  BasicBlock *Latch = L->getLoopLatch();
  Value *Next = Phi.getIncomingValueForBlock(Latch);
  auto *Branch = cast<BranchInst>(getExiting(*L)->getTerminator());
  if (!isa<Instruction>(Branch->getCondition()) ||
      none_of(Branch->getCondition()->users(), IsaPred<SelectInst>))
    return meaning(Next, Latch);
  SaveAndRestore Stays(
      Passed, {Branch->getCondition(), L->contains(Branch->getSuccessor(0))});
  Attempt Try(*this);
  Try.keepAssumptions();
  return meaning(Next, Latch);
}

/// Evaluates one iteration with an unknown in place of the phi.
std::optional<Indices::Integer> Indices::findStep(PHINode &Phi,
                                                  const Meaning &Start) {
  Attempt Discarded(*this);
  SaveAndRestore Deeper(NumPending, NumPending + 1);
  Var Unknown{Var::Pending, uint16_t(NumPending)};
  Meaning Before;
  if (Start.Number)
    Before.Number = Integer{Unknown, Start.Number->IsExact};
  else
    Before.Pointer = {
        Address{Set::universe(), Start.Pointer[0].Base, Unknown, nullptr, {}}};
  Meanings.insert({&Phi, Before});

  Meaning After = nextValue(Phi);
  std::optional<Integer> Step = After.Number;
  if (After.Pointer.size() == 1 && !After.Pointer[0].RowLoad &&
      After.Pointer[0].Base == Before.Pointer[0].Base)
    Step = Integer{After.Pointer[0].Offset, true};
  if (!Step)
    return std::nullopt;
  // A pointer may end where it did before, as at the end of one row.
  bool Repeats = Start.Number
                     ? Step->Residue == Start.Number->Residue
                     : Start.Pointer.size() == 1 && !Start.Pointer[0].RowLoad &&
                           Step->Residue == Start.Pointer[0].Offset;
  Step->Residue = Repeats ? Polynomial() : Step->Residue - Unknown;
  return Step->Residue.involves(varies) ? std::nullopt : Step;
}

/// Recognizes buffers that change places after each of \p Count iterations.
Addresses Indices::findRotation(PHINode &Phi, const Polynomial &Count) {
  const Loop *L = Flow.loopOf(Phi.getParent());
  SmallVector<PHINode *, MaxSwappedBuffers> Cycle;
  PHINode *Next = &Phi;
  do {
    Cycle.push_back(Next);
    Next = dyn_cast<PHINode>(Next->getIncomingValueForBlock(L->getLoopLatch()));
    if (!Next || Next->getParent() != Phi.getParent() ||
        Cycle.size() > MaxSwappedBuffers)
      return {};
  } while (Next != &Phi);

  std::optional<Aff> Iterations = toAff(Count);
  if (!Iterations)
    return {};
  Addresses Result;
  BasicBlock *Entering = L->getLoopPredecessor();
  for (auto [Turn, Member] : enumerate(Cycle)) {
    Addresses Start =
        addresses(Member->getIncomingValueForBlock(Entering), Entering);
    if (Start.size() != 1)
      return {};
    Start[0].Where = equals(Iterations->mod(Cycle.size()), int64_t(Turn));
    Result.push_back(Start[0]);
  }
  return Result;
}

Addresses Indices::findSwap(Value *Pointer) {
  SmallVector<const Expr *, MaxSwappedBuffers> Turns = Fixed.findTurns(Pointer);
  // The first value of the counter is not settled while its step is sought.
  if (Turns.empty() || !inductions(N.Root).HasFirst)
    return {};
  std::optional<Aff> Iterations =
      toAff(Polynomial(Flow.counter(N.Root)) - inductions(N.Root).First);
  if (!Iterations)
    return {};
  Addresses Result;
  for (auto [Turn, Base] : enumerate(Turns)) {
    Fixed.use(Base);
    Result.push_back({equals(Iterations->mod(Turns.size()), int64_t(Turn)),
                      Base,
                      {},
                      nullptr,
                      {}});
  }
  return Result;
}

/// Recognizes an integer that changes between two constants after each of
/// \p Count iterations, as the number of the current buffer does.
std::optional<Indices::Integer> Indices::findToggle(PHINode &Phi,
                                                    const Polynomial &Count) {
  const Loop *L = Flow.loopOf(Phi.getParent());
  auto StartOf = [&](PHINode &Of) {
    return Of.getIncomingValueForBlock(L->getLoopPredecessor());
  };
  Value *Next = Phi.getIncomingValueForBlock(L->getLoopLatch());
  auto *Partner = dyn_cast<PHINode>(Next);
  const APInt *First, *C;
  APInt Second;
  if (!match(StartOf(Phi), m_APInt(First)))
    return std::nullopt;
  if (match(Next, m_Xor(m_Specific(&Phi), m_APInt(C))))
    Second = *First ^ *C;
  else if (match(Next, m_Sub(m_APInt(C), m_Specific(&Phi))))
    Second = *C - *First;
  else if (Partner && Partner->getParent() == Phi.getParent() &&
           Partner->getIncomingValueForBlock(L->getLoopLatch()) == &Phi &&
           match(StartOf(*Partner), m_APInt(C)))
    Second = *C;
  else
    return std::nullopt;

  std::optional<Aff> Iterations = toAff(Count);
  if (!Iterations || !First->isSignedIntN(8) || !Second.isSignedIntN(8))
    return std::nullopt;
  std::optional<Polynomial> P = fromAff(
      Iterations->mod(2) * (Second.getSExtValue() - First->getSExtValue()) +
      First->getSExtValue());
  return P ? std::optional(Integer{*P, true}) : std::nullopt;
}

/// Whether \p Phi is within a few operations of \p V.
static bool feeds(const PHINode *Phi, const Value *V, unsigned Distance = 4) {
  const auto *I = dyn_cast<Instruction>(V);
  return V == Phi || (I && Distance && !isa<PHINode>(I) &&
                      any_of(I->operands(), [&](const Value *Operand) {
                        return feeds(Phi, Operand, Distance - 1);
                      }));
}

const Indices::Inductions &Indices::inductions(const Loop *L) {
  if (auto *Known = Loops.find(L); Known != Loops.end())
    return *Known->second;
  // While its steps are being found, the loop has no inductions.
  auto Result = std::make_shared<Inductions>();
  Loops.insert({L, Result});

  struct Found {
    PHINode *Phi;
    Meaning Start;
    Integer Step;
  };
  SmallVector<Found, 4> Steps;
  BasicBlock *Entering = L->getLoopPredecessor();
  for (PHINode &Phi : L->getHeader()->phis()) {
    Attempt Try(*this);
    Meaning Start = meaning(Phi.getIncomingValueForBlock(Entering), Entering);
    if (!Start.Number && Start.Pointer.empty())
      continue;
    if (std::optional<Integer> Step = findStep(Phi, Start)) {
      Steps.push_back({&Phi, Start, *Step});
      Try.keepIf(true);
    }
  }

  // The best counter is the variable that the exit tests, unless that only
  // counts the remaining trips, as in Fortran.
  auto IsTested = [&](const Found &F) {
    return feeds(F.Phi, getExiting(*L)->getTerminator());
  };
  auto CountsTrips = [&](const Found &F) {
    return F.Step.Residue == -1 && IsTested(F) &&
           all_of(F.Phi->users(), [&](const User *U) {
             return isa<ICmpInst>(U) ||
                    (U->hasOneUse() && U->user_back() == F.Phi);
           });
  };
  bool HasTripCounter = any_of(Steps, CountsTrips);
  for (const Found &F : Steps) {
    int64_t Step = F.Step.Residue.constant().value_or(0);

    if (!F.Start.Number || std::abs(Step) != 1 ||
        F.Start.Number->Residue.degree([](Var) { return true; }) > 1 ||
        (HasTripCounter ? CountsTrips(F) : !IsTested(F)) ||
        !toAff(F.Start.Number->Residue))
      continue;
    Result->Primary = F.Phi;
    Result->First = F.Start.Number->Residue * Step;
    break;
  }

  Result->HasFirst = true;
  Polynomial Count = Polynomial(Flow.counter(L)) - Result->First;
  for (Found &F : Steps) {
    Polynomial Advance = F.Step.Residue * Count;
    if (std::optional<Integer> &Number = F.Start.Number)
      Number =
          Integer{Number->Residue + Advance, Number->IsExact && F.Step.IsExact};
    for (Address &A : F.Start.Pointer)
      A.Offset = A.Offset + Advance;
    if (Advance.isValid())
      Result->Values[F.Phi] = F.Start;
  }
  for (PHINode &Phi : L->getHeader()->phis()) {
    if (Result->Values.contains(&Phi))
      continue;
    if (Phi.getType()->isPointerTy()) {
      Addresses Turns = findRotation(Phi, Count);
      if (Turns.empty())
        Turns = findSwap(&Phi);
      if (!Turns.empty())
        Result->Values[&Phi].Pointer = Turns;
    } else if (std::optional<Integer> Toggle = findToggle(Phi, Count)) {
      Result->Values[&Phi].Number = Toggle;
      Result->Toggles.insert(&Phi);
    }
  }
  return *Result;
}

bool Indices::confirmInductions(const Loop *L) {
  return all_of(L->getHeader()->phis(), [&](PHINode &Phi) {
    if (!isInduction(&Phi) || inductions(L).Toggles.contains(&Phi))
      return true;
    Meaning Next = nextValue(Phi);
    return Next.Number || !Next.Pointer.empty();
  });
}

bool Indices::isInduction(const PHINode *Phi) {
  return inductions(Flow.loopOf(Phi->getParent())).Values.contains(Phi);
}

Aff Indices::firstCounter(const Loop *L) {
  return toAff(inductions(L).First).value_or(Aff());
}

std::string Indices::counterName(const Loop *L) {
  PHINode *Primary = inductions(L).Primary;
  return Primary ? getSourceName(*Primary, *L) : "";
}

/// The counter of the iteration that leaves \p L, if one comparison decides.
std::optional<Polynomial> Indices::lastCounter(const Loop *L) {
  BasicBlock *Exiting = getExiting(*L);
  auto *Branch = cast<BranchInst>(Exiting->getTerminator());
  auto *Compare = dyn_cast<ICmpInst>(Branch->getCondition());
  if (!Compare || Flow.loopOf(Compare->getParent()) != L)
    return std::nullopt;
  std::optional<Polynomial> Left = difference(*Compare);
  ICmpInst::Predicate Stays = L->contains(Branch->getSuccessor(0))
                                  ? Compare->getPredicate()
                                  : Compare->getInversePredicate();
  if (!Left || Stays == ICmpInst::ICMP_EQ)
    return std::nullopt;
  if (Compare->isUnsigned() && Compare->getOperand(0)->getType()->isIntegerTy())
    for (Value *Side : Compare->operands())
      if (std::optional<Polynomial> P = signedValue(Side, Exiting))
        assume(*P, 0, INT64_MAX, Exiting);

  // Bring the test to the form: stay while Left > 0, where Left falls.
  Var Counter = Flow.counter(L);
  if (Stays == ICmpInst::ICMP_NE
          ? Left->coefficient({Counter}) > 0
          : ICmpInst::isLT(Stays) || ICmpInst::isLE(Stays))
    Left = *Left * -1;
  if (ICmpInst::isLE(Stays) || ICmpInst::isGE(Stays))
    Left = *Left + 1;
  int64_t Fall = -Left->coefficient({Counter});
  Polynomial Distance = *Left + Polynomial(Counter) * Fall;
  if (Fall <= 0 || Distance.involves([&](Var V) {
        return V == Counter ||
               (V.K == Var::Piecewise && Piecewise[V.Index].involves(Counter));
      }))
    return std::nullopt;

  std::optional<Polynomial> Last = Distance.divideExactly(Fall);
  if (!Last && Stays != ICmpInst::ICMP_NE)
    if (std::optional<Aff> F = toAff(Distance + (Fall - 1)))
      Last = fromAff(F->floorDiv(Fall));
  if (Last)
    assume(*Last - inductions(L).First, 0, INT64_MAX, L->getHeader());
  return Last;
}

Indices::Meaning Indices::leaveLoop(Meaning Inside, const Loop *L) {
  Var Counter = Flow.counter(L);
  auto IsCounter = [&](Var V) { return V == Counter; };
  std::optional<Polynomial> Last;
  bool Failed = false;
  auto NeedLast = [&] {
    if (!Last && !Failed)
      Failed = !(Last = lastCounter(L));
    return !Failed;
  };
  auto Leave = [&](Polynomial &P) {
    Failed |= P.involves([&](Var V) {
      return V.K == Var::Piecewise && Piecewise[V.Index].involves(Counter);
    });
    if (P.involves(IsCounter) && NeedLast())
      P = P.substitute(Counter, *Last);
  };

  if (Inside.Number)
    Leave(Inside.Number->Residue);
  for (Address &A : Inside.Pointer) {
    Leave(A.Offset);
    Failed |= A.RowLoad && L->contains(A.RowLoad);
    if (!A.Where.involves(IsCounter) || !NeedLast())
      continue;
    if (std::optional<Aff> F = toAff(*Last))
      A.Where = (A.Where & equals(Counter, *F)).projectOut(IsCounter);
    else
      Failed = true;
  }
  return Failed ? Meaning() : Inside;
}
