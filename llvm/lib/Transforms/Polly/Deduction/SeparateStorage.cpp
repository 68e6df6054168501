//===- SeparateStorage.cpp - Arguments that share no memory ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SeparateStorage.h"
#include "Origins.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Polly/Deduction.h"

#define DEBUG_TYPE "polly"

using namespace llvm;
using namespace llvm::polly;

ALWAYS_ENABLED_STATISTIC(NumSeparatePairs,
                         "Pairs of pointers deduced to be separate");

/// Tells our assumption from those that the user wrote.
static constexpr StringLiteral DeducedKey = "polly.deduced";

const char AASeparateStorage::ID = 0;

static auto pointerArguments(Function &F) {
  return make_filter_range(
      F.args(), [](Argument &Arg) { return Arg.getType()->isPointerTy(); });
}

namespace {

/// Compares the pointers that one function passes on.
class CallerView {
public:
  CallerView(AAResults &AA, const AASeparateStorage *Arguments)
      : AA(AA), Arguments(Arguments) {}

  /// Whether the values that \p X and \p Y have at one time are separate.
  bool areSeparate(const Value *X, const Value *Y) {
    SmallVector<std::pair<const Value *, const Value *>, 4> Work{{X, Y}};
    SmallDenseSet<std::pair<const Value *, const Value *>> Seen;
    while (!Work.empty()) {
      std::tie(X, Y) = Work.pop_back_val();
      X = getUnderlyingObject(X, /*MaxLookup=*/0);
      Y = getUnderlyingObject(Y, /*MaxLookup=*/0);
      if (!Seen.insert({X, Y}).second)
        continue;
      // The phis of a block change together, as when two buffers are swapped.
      const auto *P = dyn_cast<PHINode>(X), *Q = dyn_cast<PHINode>(Y);
      if (P && Q && P->getParent() == Q->getParent())
        for (const BasicBlock *From : P->blocks())
          Work.emplace_back(P->getIncomingValueForBlock(From),
                            Q->getIncomingValueForBlock(From));
      else if (!areAlwaysSeparate(*X, *Y))
        return false;
    }
    return true;
  }

private:
  bool areAlwaysSeparate(const Value &X, const Value &Y) {
    SmallVector<Origin, 4> Others = findOrigins(Y);
    return all_of(findOrigins(X), [&](Origin One) {
      return all_of(Others, [&](Origin Other) {
        return excludes(One, Other) || excludes(Other, One) ||
               AA.isNoAlias(One.Object, Other.Object);
      });
    });
  }

  bool excludes(Origin X, Origin Y) const {
    if (X.IsFresh)
      return X.Object != Y.Object && (Y.IsFresh || isa<Argument>(Y.Object) ||
                                      isIdentifiedObject(Y.Object));
    return Arguments && isa<Argument>(X.Object) &&
           isa<Argument, GlobalVariable>(Y.Object) &&
           Arguments->isAssumedSeparate(*cast<Argument>(X.Object), *Y.Object);
  }

  AAResults &AA;
  /// What is assumed of the function's own arguments, or null.
  const AASeparateStorage *Arguments;
};

} // namespace

AASeparateStorage &AASeparateStorage::createForPosition(const IRPosition &IRP,
                                                        Attributor &A) {
  return *new (A.Allocator) AASeparateStorage(IRP);
}

bool AASeparateStorage::isAssumedSeparate(const Argument &Arg,
                                          const Value &Other) const {
  const Sharing &Shared = Exceptions[Arg.getArgNo()];
  return isValidState() && &Arg != &Other && !Shared.With.contains(&Other) &&
         !(Shared.WithAnyGlobal && isa<GlobalVariable>(Other));
}

size_t AASeparateStorage::numExceptions() const {
  size_t Count = 0;
  for (const Sharing &Shared : Exceptions)
    Count += Shared.With.size() + Shared.WithAnyGlobal;
  return Count;
}

const std::string AASeparateStorage::getAsStr(Attributor *) const {
  return isValidState()
             ? "separate, " + std::to_string(numExceptions()) + " exceptions"
             : "may-share";
}

void AASeparateStorage::addGlobals(Sharing &To, const Value &Pointer,
                                   const AASeparateStorage *Caller) {
  for (auto [Object, IsFresh] : findOrigins(Pointer)) {
    const auto *Arg = dyn_cast<Argument>(Object);
    if (isa<GlobalVariable>(Object)) {
      To.With.insert(Object);
    } else if (IsFresh || isIdentifiedFunctionLocal(Object)) {
      continue;
    } else if (Arg && Caller && Caller->isValidState()) {
      // A copy, since a recursive call may pass an argument to itself.
      Sharing From = Caller->Exceptions[Arg->getArgNo()];
      To.WithAnyGlobal |= From.WithAnyGlobal;
      for (const Value *Shared : From.With)
        if (isa<GlobalVariable>(Shared))
          To.With.insert(Shared);
    } else {
      To.WithAnyGlobal = true;
    }
  }
}

bool AASeparateStorage::addExceptions(Attributor &A, const CallBase &Call) {
  Function &F = *getAssociatedFunction();
  const Function &Parent = *Call.getFunction();
  AAResults *AA =
      A.getInfoCache().getAnalysisResultForFunction<AAManager>(Parent);
  if (!AA || Call.getCalledFunction() != &F)
    return false;
  const auto *Caller = A.getAAFor<AASeparateStorage>(
      *this, IRPosition::function(Parent), DepClassTy::OPTIONAL);
  CallerView View(*AA, Caller);

  for (Argument &X : pointerArguments(F)) {
    const Value *Passed = Call.getArgOperand(X.getArgNo());
    addGlobals(Exceptions[X.getArgNo()], *Passed, Caller);
    for (Argument &Y : pointerArguments(F))
      if (X.getArgNo() < Y.getArgNo() && isAssumedSeparate(X, Y) &&
          !View.areSeparate(Passed, Call.getArgOperand(Y.getArgNo()))) {
        Exceptions[X.getArgNo()].With.insert(&Y);
        Exceptions[Y.getArgNo()].With.insert(&X);
      }
  }
  return true;
}

ChangeStatus AASeparateStorage::updateImpl(Attributor &A) {
  size_t Before = numExceptions();
  auto Visit = [&](AbstractCallSite Site) {
    return Site.isDirectCall() && addExceptions(A, *Site.getInstruction());
  };
  bool UsedAssumedInformation = false;
  if (!A.checkForAllCallSites(Visit, *this, /*RequireAllCallSites=*/true,
                              UsedAssumedInformation))
    return indicatePessimisticFixpoint();
  return numExceptions() == Before ? ChangeStatus::UNCHANGED
                                   : ChangeStatus::CHANGED;
}

static SmallSetVector<Value *, 4> findUsedGlobals(Function &F) {
  SmallSetVector<Value *, 4> Globals;
  for (Instruction &I : instructions(F))
    for (Value *Operand : I.operands())
      if (auto *G = dyn_cast<GlobalVariable>(getUnderlyingObject(Operand));
          G && !G->isConstant())
        Globals.insert(G);
  return Globals;
}

void AASeparateStorage::addAssumption() const {
  Function &F = *getAssociatedFunction();
  SmallSetVector<Value *, 4> Earlier = findUsedGlobals(F);
  SmallVector<OperandBundleDef> Pairs;
  for (Argument &Arg : pointerArguments(F)) {
    for (Value *Other : Earlier)
      if (isAssumedSeparate(Arg, *Other))
        Pairs.emplace_back("separate_storage",
                           std::vector<Value *>{Other, &Arg});
    Earlier.insert(&Arg);
  }
  if (Pairs.empty())
    return;

  NumSeparatePairs += Pairs.size();
  // Alias analysis asks whether an assumption holds at the first instruction.
  IRBuilder<> B(&F.getEntryBlock().front());
  B.CreateAssumption(B.getTrue(), Pairs)
      ->setMetadata(DeducedKey, MDNode::get(F.getContext(), {}));
}

void polly::forgetSeparateStorage(Function &F) {
  for (Instruction &I : make_early_inc_range(F.getEntryBlock()))
    if (isa<AssumeInst>(I) && I.hasMetadata(DeducedKey))
      I.eraseFromParent();
}
