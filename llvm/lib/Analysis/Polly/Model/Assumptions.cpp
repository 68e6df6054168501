//===- Assumptions.cpp - What the guard has to check ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Assumptions.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Containers.h"
#include "llvm/Analysis/Polly/Fortran.h"
#include "llvm/Analysis/Polly/Obstacles.h"
#include "llvm/IR/Module.h"
#include <set>

using namespace llvm;
using namespace llvm::polly;

static Interval boundsOf(const Aff &F, const Set &Domain) {
  Set Runs = Domain.projectOut(isCounter);
  return {Domain.minimum(F, isCounter).gist(Runs),
          Domain.maximum(F, isCounter).gist(Runs)};
}

static bool isLinear(const Polynomial &P) {
  return P.degree([](Var) { return true; }) <= 1;
}

std::optional<Span> AssumptionCollector::spanOf(const Polynomial &Values,
                                                const Set &Domain) {
  if (!Values.isValid())
    return std::nullopt;
  if (std::optional<Aff> F = isLinear(Values) ? Ix.toAff(Values) : std::nullopt)
    return Span{{1, boundsOf(*F, Domain)}};
  auto [Factors, Rest] = Values.collect(Indices::varies);
  std::map<Polynomial, Polynomial> ByStride;
  for (const auto &[V, Stride] : Factors)
    ByStride[Stride] = ByStride[Stride] + V;
  Span Result;
  for (const auto &[Stride, Sum] : ByStride) {
    std::optional<Aff> F = Ix.toAff(Sum);
    if (!F)
      return std::nullopt;
    Result.push_back({Stride, boundsOf(*F, Domain)});
  }
  Result.push_back({Rest, {1, 1}});
  return Result;
}

/// Fails if the assumption cannot be checked, or can never hold.
bool AssumptionCollector::addRange(const Indices::Range &R, const Set &Domain,
                                   std::vector<RangeAssumption> &Out) {
  std::optional<Aff> F = isLinear(R.Values) ? Ix.toAff(R.Values) : std::nullopt;
  if (Domain.isEmpty() ||
      (F && R.Max == INT64_MAX && Domain.isSubsetOf(*F >= R.Min)))
    return true;
  std::optional<Span> Values = spanOf(R.Values, Domain);
  Set Runs = Domain.projectOut(isCounter).coalesce();
  if (!Values || (F && R.Max != INT64_MAX &&
                  (Runs & (Values->front().second.Min >= R.Min) &
                   (Values->front().second.Max <= R.Max))
                      .isEmpty()))
    return false;
  Out.push_back({*Values, R.Min, R.Max, Runs});
  return true;
}

/// What \p Load reads in the instances \p Domain.
std::optional<Column> AssumptionCollector::columnOf(const LoadInst *Load,
                                                    const Set &Domain) {
  SmallVector<const Site *, 1> Sites = Mem.sites(Load, /*IsWrite=*/false);
  if (Sites.size() != 1 || Sites[0]->Location.RowLoad || Sites[0]->Flipped ||
      Sites[0]->Cell.Target->IsWritten || Domain.isEmpty())
    return std::nullopt;
  const Address &Where = Sites[0]->Location;
  int64_t Offset = Where.Offset.coefficient({});
  Polynomial Moving = Where.Offset - Offset;
  int64_t Stride = std::max<int64_t>(Moving.content(), 1);
  std::optional<Aff> Record = Ix.toAff(*Moving.divideExactly(Stride));
  if (!Record)
    return std::nullopt;
  return Column{Where.Base, Stride, Offset,
                (Domain & equals(entryNumber(), *Record))
                    .projectOut(isCounter)
                    .coalesce(),
                Domain.projectOut(isCounter).coalesce()};
}

/// The guard may look at the rows that the program is certain to, given that
/// the lengths earlier in the text are as assumed. These must be all of them.
/// Where a check may cut the nest short, only a vector tells which are there.
std::optional<Refusal> AssumptionCollector::addEqualRows() {
  SmallVector<Invariants::RowLength, 2> Lengths = Fixed.usedLengths();
  auto Later = [&](const Invariants::RowLength &L) {
    return Flow.position(L.Begin) < Flow.position(L.End) ? L.End : L.Begin;
  };
  sort(Lengths, [&](const auto &A, const auto &B) {
    return std::pair(Flow.position(Later(A)), Flow.position(A.Begin)) <
           std::pair(Flow.position(Later(B)), Flow.position(B.Begin));
  });
  for (const Invariants::RowLength &L : Lengths) {
    BasicBlock *BB = Later(L)->getParent();
    const Set &All = Flow.reach(BB)->Domain;
    std::optional<Column> Needed = columnOf(L.Begin, All);
    const Expr *Vector =
        Needed && !Flow.checks().empty() ? findVector(Needed->Base) : nullptr;
    Set Certain = Vector ? All : Flow.certain(BB, /*AfterItsBranch=*/false);
    bool MayChange = !Vector && Certain.involves([&](Var V) {
      return restsOn(
          V, [&](const Expr *Load) { return !clobbersOf(Load).empty(); });
    });
    Certain &= N.Assumed.Context;
    std::optional<Column> Starts = columnOf(L.Begin, Certain),
                          Ends = columnOf(L.End, Certain);
    // Neither a store nor a failed check may cut the nest short.
    if (!Starts || !Ends || !Needed || (!Vector && !Flow.checks().empty()) ||
        Flow.loopOf(L.Begin->getParent()) != Flow.loopOf(L.End->getParent()) ||
        MayChange || !Needed->Records.isSubsetOf(Starts->Records))
      return Refusal{Refusal::NonAffineBound, L.End};
    EqualRows Rows{*Starts, Ends->Offset - Starts->Offset, L.Bytes, {}, Vector};
    for (const Expr *E : postOrder(L.Bytes))
      for (const Array *A : clobbersOf(E))
        if (!is_contained(Rows.Clobbers, A))
          Rows.Clobbers.push_back(A);
    N.Assumed.Lengths.push_back(std::move(Rows));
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
        return Refusal{Refusal::UnknownOverlap, Load};
  if ((!N.Assumed.NotErrno.empty() || !N.Assumed.Loads.empty()) &&
      getErrnoLocator(*N.Root->getHeader()->getModule()).empty())
    return Refusal{Refusal::UnknownCall};
  return std::nullopt;
}

std::optional<Refusal> AssumptionCollector::addTestedArrays() {
  for (BasicBlock *BB : Flow.blocks())
    for (Instruction &I : *BB) {
      if (!I.hasMetadata(TestedKey))
        continue;
      // The guard goes through grids and lengths before it knows that the test
      // still passes, and through tables before it looks at scattered stores.
      bool ScansEarly =
          !N.Assumed.Grids.empty() || !Fixed.usedLengths().empty();
      if (any_of(Fixed.writers(), [&](Instruction *Writer) {
            return (ScansEarly || Mem.isOpaque(Writer)) &&
                   Fixed.mayClobber(Writer, cast<LoadInst>(&I));
          }))
        return Refusal{Refusal::ConditionalRow, &I};
      if (Mem.isHoisted(&I))
        continue;
      SmallVector<const Site *, 1> Sites = Mem.sites(&I, /*IsWrite=*/false);
      // The guard can check the rows of one table as it goes through them.
      if (Sites.size() != 1 || Sites[0]->Cell.Target->IsWritten ||
          count_if(N.Arrays, [](const Array &A) {
            return A.K == Array::Rows && A.IsWritten;
          }) > 1)
        return Refusal{Refusal::ConditionalRow, &I};
      N.Bystanders.push_back(&N.Accesses.emplace_back(Sites[0]->Cell));
      if (Used.insert(Sites[0]->Cell.Target).second)
        N.Assumed.Tested.push_back(Sites[0]->Cell.Target);
    }
  return std::nullopt;
}

void AssumptionCollector::addDisjointArrays() {
  bool &SetsErrno = N.Assumed.SetsErrno;
  for (const Statement &S : N.Statements) {
    SetsErrno |= any_of(S.nodes(), [](const Expr *E) {
      return E->SetsErrno && E->Opcode == Instruction::Call;
    });
    for (const Access *A : S.accesses())
      if (A->Target->K != Array::Scalar)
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
          !areDistinctVariables(*A.Inst, *B.Inst) &&
          Fixed.mayOverlap(A.Pointer, B.Pointer))
        N.Assumed.Disjoint.push_back(Pair);
    }
  }
}

bool AssumptionCollector::needsAddressOfTemporary() const {
  for (const PHINode &Result : getExit(*N.Root)->phis())
    if (standsForTemporary(
            Result.getIncomingValueForBlock(getExiting(*N.Root))))
      return true;
  SmallVector<const Expr *, 32> Roots;
  for (const Statement &S : N.Statements)
    append_range(Roots, S.nodes());
  for (const Parameter &P : N.Parameters)
    if (P.IsUsed)
      Roots.push_back(P.Integer);
  for (const HoistedLoad &H : N.Assumed.Loads)
    Roots.push_back(H.Load->Operands[0]);
  for (const Array &A : N.Arrays)
    Roots.push_back(A.Base);
  for (const Footprint &Reached : N.Assumed.Lookups)
    Roots.push_back(Reached.Base);
  return any_of(postOrder(Roots),
                [](const Expr *E) { return standsForTemporary(E->Source); });
}

std::optional<Refusal> AssumptionCollector::run() {
  if (std::optional<Refusal> R = addTestedArrays())
    return R;
  addDisjointArrays();
  if (std::optional<Refusal> R = addLookups())
    return R;
  std::set<std::tuple<Polynomial, int64_t, int64_t, ControlFlow::Position>>
      Seen;
  for (const Indices::Range &R : Ix.ranges()) {
    const Instruction *Where = R.In ? R.In->getTerminator() : nullptr;
    if (Seen.insert({R.Values, R.Min, R.Max, Flow.position(Where)}).second &&
        !addRange(R, R.In ? Flow.reach(R.In)->Domain : N.Assumed.Context,
                  N.Assumed.Ranges))
      return Refusal{is_contained(Flow.checks(), Where)
                         ? Refusal::EarlyExit
                         : Refusal::NonAffineAddress,
                     Where};
  }
  for (BasicBlock *BB : Flow.blocks())
    for (Instruction &I : *BB)
      if (I.isLifetimeStartOrEnd() && !standsForTemporary(I.getOperand(1)))
        N.Locals.push_back(cast<AllocaInst>(I.getOperand(1)));
  std::optional<Refusal> Failure = addHoistedLoads();
  if (!Failure)
    Failure = addEqualRows();
  if (N.Assumed.SetsErrno && !Failure)
    Failure = checkErrnoReaders();
  Fixed.markUsedParameters();
  if (!Failure)
    Failure = addGrids();
  if (!Failure && needsAddressOfTemporary())
    return Refusal{Refusal::NonAffineAddress};
  return Failure;
}
