//===- BuildNest.cpp - From a loop to its model ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the steps of modelling, and gathers what they have assumed.
///
//===----------------------------------------------------------------------===//

#include "Statements.h"
#include "Unflatten.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include <set>

using namespace llvm;
using namespace llvm::polly;

static constexpr unsigned MaxParameters = 40;

namespace {

class AssumptionCollector {
public:
  AssumptionCollector(Nest &N, const FunctionFacts &Facts,
                      const ControlFlow &Flow, Indices &Ix, Invariants &Fixed,
                      const Memory &Mem)
      : N(N), Facts(Facts), Flow(Flow), Ix(Ix), Fixed(Fixed), Mem(Mem) {}

  std::optional<Refusal> run();

private:
  bool addRange(const Indices::Range &R, const Set &Domain,
                std::vector<RangeAssumption> &Out);
  std::optional<Refusal> addHoistedLoads();
  void addDisjointArrays();
  std::optional<Refusal> checkErrnoReaders() const;

  Nest &N;
  const FunctionFacts &Facts;
  const ControlFlow &Flow;
  Indices &Ix;
  Invariants &Fixed;
  const Memory &Mem;
};

} // namespace

/// Fails if the assumption cannot be checked, or can never hold.
bool AssumptionCollector::addRange(const Indices::Range &R, const Set &Domain,
                                   std::vector<RangeAssumption> &Out) {
  if (Domain.isEmpty())
    return true;
  RangeAssumption Result{{}, R.Min, R.Max, {}};
  Set Runs = Domain.projectOut(isCounter);
  auto AddTerm = [&](const Polynomial &Stride, const Aff &F) {
    Result.Values.push_back({Stride,
                             {Domain.minimum(F, isCounter).gist(Runs),
                              Domain.maximum(F, isCounter).gist(Runs)}});
  };

  bool IsLinear = R.Values.degree([](Var) { return true; }) <= 1;
  if (std::optional<Aff> F = IsLinear ? Ix.toAff(R.Values) : std::nullopt) {
    if (R.Max == INT64_MAX && Domain.isSubsetOf(*F >= R.Min))
      return true;
    AddTerm(1, *F);
    if (R.Max != INT64_MAX && (Runs & (Result.Values[0].second.Min >= R.Min) &
                               (Result.Values[0].second.Max <= R.Max))
                                  .isEmpty())
      return false;
  } else {
    auto [Factors, Rest] = R.Values.collect(Indices::varies);
    std::map<Polynomial, Polynomial> ByStride;
    for (const auto &[V, Stride] : Factors)
      ByStride[Stride] = ByStride[Stride] + V;
    for (const auto &[Stride, Sum] : ByStride) {
      std::optional<Aff> F = Ix.toAff(Sum);
      if (!F)
        return false;
      AddTerm(Stride, *F);
    }
    Result.Values.push_back({Rest, {1, 1}});
  }
  Result.Applies = Runs.coalesce();
  Out.push_back(std::move(Result));
  return true;
}

std::optional<Refusal> AssumptionCollector::addHoistedLoads() {
  auto Loads = Fixed.usedLoads();
  SmallVector<const Site *, 4> Clobbers;
  for (const auto &[Load, Instructions] : Loads) {
    HoistedLoad &H = N.Assumed.Loads.emplace_back();
    H.Load = Load;
    for (const Site &S : Mem.sites())
      if (S.IsWrite && any_of(Instructions, [&](LoadInst *I) {
            return Fixed.mayClobber(S.Inst, I);
          })) {

        Clobbers.push_back(&S);
        if (!is_contained(H.Clobbers, S.Cell.Target))
          H.Clobbers.push_back(S.Cell.Target);
      }
  }

  for (HoistedLoad &H : N.Assumed.Loads) {
    LoadInst *First = *min_element(Loads[H.Load], [&](auto *A, auto *B) {
      return Flow.position(A) < Flow.position(B);
    });
    H.Alignment = First->getAlign();
    H.Safe = Set::universe();
    if (none_of(postOrder(H.Load->Operands),
                [](const Expr *E) { return E->K == Expr::Hoisted; }) &&
        isDereferenceableAndAlignedPointer(First->getPointerOperand(),
                                           First->getType(), First->getAlign(),
                                           First->getModule()->getDataLayout()))
      continue;

    // Otherwise the program must be certain to perform the same load. The model
    // shows that only as long as nothing on which it rests can have changed.
    BasicBlock *BB = First->getParent();
    Set Certain = Flow.certain(BB, /*AfterItsBranch=*/false);
    for (const Site *S : Clobbers) {
      if (Facts.DT.dominates(First, S->Inst))
        continue;
      if (Flow.position(S->Inst) < Flow.position(First))
        return Refusal{Refusal::UnsafeInvariantLoad, First};
      // A later store is no danger to a load in the first iteration.
      for (const Loop *L = Flow.loopOf(BB); L; L = Flow.parentOf(L))
        if (L->contains(S->Inst))
          Certain &= equals(Flow.counter(L), Ix.firstCounter(L));
    }
    H.Safe = Certain.projectOut(isCounter);
    if (H.Safe.isEmpty())
      return Refusal{Refusal::UnsafeInvariantLoad, First};
    for (const Indices::Range &R :
         Ix.ranges().take_front(Flow.numRangesAhead(BB)))
      if (!addRange(R, R.In ? Flow.certain(R.In, true) : Set::universe(),
                    H.Ranges))
        return Refusal{Refusal::UnsafeInvariantLoad, First};
  }
  return std::nullopt;
}

static bool mayBeErrno(const Instruction &Access, const Type *Ty) {
  return !Ty->isFloatingPointTy() || !Access.hasMetadata(LLVMContext::MD_tbaa);
}

std::optional<Refusal> AssumptionCollector::checkErrnoReaders() const {
  for (const Statement &S : N.Statements)
    for (const Expr *E : S.nodes())
      if (auto *Load = dyn_cast_or_null<LoadInst>(E->Source);
          E->K == Expr::Lookup && mayBeErrno(*Load, E->Ty) &&
          isModSet(Facts.AA.getModRefInfoMask(MemoryLocation::get(Load))))
        return Refusal{Refusal::NonAffineAddress, Load};
  if ((!N.Assumed.NotErrno.empty() || !N.Assumed.Loads.empty()) &&
      getErrnoLocator(*N.Root->getHeader()->getModule()).empty())
    return Refusal{Refusal::UnknownCall};
  return std::nullopt;
}

void AssumptionCollector::addDisjointArrays() {
  SmallPtrSet<const Array *, 8> Used;
  bool &SetsErrno = N.Assumed.SetsErrno;
  for (const Statement &S : N.Statements) {
    SetsErrno |= S.setsErrno();
    for (const Access *A : S.accesses())
      Used.insert(A->Target);
  }
  for (const Site &A : Mem.sites()) {
    const Array *First = A.Cell.Target;
    if (!Used.contains(First))
      continue;
    if (SetsErrno && !is_contained(N.Assumed.NotErrno, First) &&
        mayBeErrno(*A.Inst, A.Cell.Ty))
      N.Assumed.NotErrno.push_back(First);
    for (const Site &B : Mem.sites()) {
      std::pair Pair(First, B.Cell.Target);
      if (First->Id < Pair.second->Id && Used.contains(Pair.second) &&
          (A.IsWrite || B.IsWrite) && !is_contained(N.Assumed.Disjoint, Pair) &&
          Fixed.mayAlias(A.Pointer, A.Inst, B.Pointer, B.Inst))
        N.Assumed.Disjoint.push_back(Pair);
    }
  }
}

std::optional<Refusal> AssumptionCollector::run() {
  std::set<std::tuple<Polynomial, int64_t, int64_t, ControlFlow::Position>>
      Seen;
  for (const Indices::Range &R : Ix.ranges()) {
    const Instruction *Where = R.In ? R.In->getTerminator() : nullptr;
    if (Seen.insert({R.Values, R.Min, R.Max, Flow.position(Where)}).second &&
        !addRange(R, R.In ? Flow.reach(R.In)->Domain : N.Assumed.Context,
                  N.Assumed.Ranges))
      return Refusal{Refusal::NonAffineAddress, Where};
  }
  addDisjointArrays();
  for (BasicBlock *BB : Flow.blocks())
    for (Instruction &I : *BB)
      if (I.isLifetimeStartOrEnd())
        N.Locals.push_back(cast<AllocaInst>(I.getOperand(1)));
  std::optional<Refusal> Failure = addHoistedLoads();
  if (N.Assumed.SetsErrno && !Failure)
    Failure = checkErrnoReaders();
  Fixed.markUsedParameters();
  return Failure;
}

OrRefusal<std::unique_ptr<Nest>> polly::buildNest(Loop &Root,
                                                  const FunctionFacts &Facts) {
  if (std::optional<Refusal> R = checkForm(Root, Facts.TLI))
    return *R;
  auto N = std::make_unique<Nest>();
  N->Root = &Root;
  ControlFlow Flow(*N, Facts);
  Invariants Fixed(*N, Facts);
  Indices Ix(*N, Flow, Fixed);
  Memory Mem(*N, Flow, Ix, Fixed);

  std::optional<Refusal> R = Flow.orderBlocks();
  if (!R)
    R = Flow.findDomains(Ix);
  if (!R)
    R = Mem.findArrays();
  if (!R && !IslContext::hasFailed())
    R = StatementBuilder(*N, Facts, Flow, Ix, Fixed, Mem).run();
  if (!R)
    unflattenLoops(*N, Ix);
  if (!R)
    R = AssumptionCollector(*N, Facts, Flow, Ix, Fixed, Mem).run();
  if (!R && N->Parameters.size() > MaxParameters)
    R = Refusal{Refusal::TooComplex};
  if (IslContext::hasFailed())
    R = Refusal{Refusal::OutOfBudget};
  if (R)
    return *R;
  return N;
}
