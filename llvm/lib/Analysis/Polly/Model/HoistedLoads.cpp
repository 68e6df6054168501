//===- HoistedLoads.cpp - When a load is safe ahead of its nest -----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The guard may load a size or a pointer if it is dereferenceable, if the
/// program has accessed it already, or if the program is certain to load it.
/// The model shows the last only up to the first *hazard*: a store that may
/// overwrite a hoisted load, or a check that may throw. So the guard first
/// rules out those hazards that come before the load, using only what the
/// program has loaded by then.
///
//===----------------------------------------------------------------------===//

#include "Assumptions.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Containers.h"
#include "llvm/Analysis/Polly/Events.h"
#include "llvm/Analysis/Polly/Fortran.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

/// The first iteration of each loop around both.
Set AssumptionCollector::firstIterations(const Instruction *A,
                                         const Instruction *B) {
  Set Result = Set::universe();
  for (const Loop *L = Flow.loopOf(A->getParent()); L; L = Flow.parentOf(L))
    if (L->contains(B))
      Result &= equals(Flow.counter(L), Ix.firstCounter(L));
  return Result;
}

ArrayRef<const Array *>
AssumptionCollector::clobbersOf(const Expr *Load) const {
  for (const HoistedLoad &H : N.Assumed.Loads)
    if (H.Load == Load)
      return H.Clobbers;
  return {};
}

/// Whether \p V is computed from one of the chosen hoisted loads.
bool AssumptionCollector::restsOn(Var V,
                                  function_ref<bool(const Expr *)> Load) const {
  auto Rests = [&](Var Other) { return restsOn(Other, Load); };
  if (V.K == Var::Piecewise)
    return Ix.toAff(V).value_or(Aff()).involves(Rests);
  if (V.K != Var::Param)
    return false;
  const Parameter &P = N.Parameters[V.Index];
  if (!P.Integer)
    return P.Dividend.involves(Rests) || P.Divisor.involves(Rests);
  SmallVector<const Expr *, 4> Work{P.Integer};
  while (!Work.empty())
    for (const Expr *E : postOrder(Work.pop_back_val())) {
      if (E->K != Expr::Hoisted)
        continue;
      if (Load(E))
        return true;
      Work.push_back(E->Operands[0]);
    }
  return false;
}

/// Whether \p V needs \p Load, or one that is later in the text.
bool AssumptionCollector::isLoadedAfter(Var V, const LoadInst *Load) const {
  return restsOn(V, [&](const Expr *E) {
    return !Loads.contains(E) ||
           Flow.position(Loads.find(E)->second[0]) >= Flow.position(Load);
  });
}

/// Of the instances \p Domain of \p Of, those that may run before \p Load does
/// in the first iteration of the loops that they share.
Set AssumptionCollector::instancesBefore(const Set &Domain,
                                         const Instruction *Of,
                                         const LoadInst *Load) {
  return (Domain & firstIterations(Of, Load))
      .projectOut([&](Var V) { return isLoadedAfter(V, Load); })
      .coalesce();
}

/// Whether the row of \p Write is chosen in a loop that ends before \p Load.
static bool changesRowBefore(const Site &Write, const LoadInst *Load,
                             const ControlFlow &Flow) {
  return !Flow.loopOf(Write.Location.RowLoad->getParent())->contains(Load) &&
         Write.Cell.Subscripts[0].involves([&](Var V) {
           const Loop *Shared = Flow.loopOf(Load->getParent());
           while (!Shared->contains(Write.Inst))
             Shared = Flow.parentOf(Shared);
           return isCounter(V) && V.Index >= Flow.depth(Shared);
         });
}

bool AssumptionCollector::addEarlierWrite(HoistedLoad &H, const Site &Write) {
  LoadInst *First = Loads[H.Load][0], *Row = Write.Location.RowLoad;
  Footprint Bytes;
  for (const auto &[Other, Instructions] : Loads)
    if (Flow.position(Instructions[0]) < Flow.position(First) &&
        any_of(Instructions,
               [&](LoadInst *I) { return Fixed.mayClobber(Write.Inst, I); }))
      Bytes.Loads.push_back(Other);
  Set Domain = instancesBefore(Write.Cell.Domain, Write.Inst, First);
  if (Bytes.Loads.empty() || Domain.isEmpty())
    return true;

  Bytes.Base =
      Row ? Fixed.findInitially(Row, Row->getParent()) : Write.Location.Base;
  std::optional<Span> Offsets = spanOf(Write.Location.Offset, Domain);
  if (!Bytes.Base || !Offsets ||
      (Row && changesRowBefore(Write, First, Flow)) ||
      // A swapped buffer may be first loaded later on.
      (Bytes.Base->K == Expr::Hoisted &&
       Flow.position(Loads[Bytes.Base][0]) >= Flow.position(First)))
    return false;
  int64_t Size = First->getDataLayout().getTypeStoreSize(Write.Cell.Ty);
  Bytes.Offsets = *Offsets;
  Bytes.Offsets.push_back(
      {1, {-int64_t(Write.Flipped), Size - 1 + Write.Flipped}});
  Bytes.Applies = Domain.projectOut(isCounter);
  H.EarlierWrites.push_back(std::move(Bytes));
  return true;
}

/// Adds all that the model assumes of what runs before \p H.
bool AssumptionCollector::addEarlierRanges(HoistedLoad &H) {
  LoadInst *First = Loads[H.Load][0];
  auto IsLater = [&](Var V) { return isLoadedAfter(V, First); };
  H.Safe &= N.Assumed.Context.projectOut(IsLater);
  return all_of(Ix.ranges(), [&](const Indices::Range &R) {
    if (R.Values.involves(IsLater))
      return true;
    if (!R.In)
      return addRange(R, Set::universe(), H.Ranges);
    const Instruction *Start = &R.In->front();
    return Flow.position(Start) > Flow.position(First) ||
           addRange(R, instancesBefore(Flow.reach(R.In)->Domain, Start, First),
                    H.Ranges);
  });
}

/// Whether \p Certain may rest on the length of a row other than the first,
/// through a value that an earlier loop has summed.
bool AssumptionCollector::restsOnOtherRows(const Set &Certain,
                                           const LoadInst *Load) {
  return any_of(Fixed.usedLengths(), [&](const Invariants::RowLength &L) {
    const Loop *Left = Flow.outermostWithout(Flow.loopOf(L.End->getParent()),
                                             Flow.loopOf(Load->getParent()));
    if (!Left || Flow.position(L.End) > Flow.position(Load))
      return false;
    auto IsLeft = [&](Var V) {
      return isNotParam(V) && !(V < Flow.counter(Left));
    };
    return any_of(
               Mem.sites(L.End, /*IsWrite=*/false),
               [&](auto *S) { return S->Location.Offset.involves(IsLeft); }) &&
           Certain.involves([&](Var V) { return isLoadedAfter(V, L.End); });
  });
}

/// Whether a loop ahead of \p Load may fail a check on the length of a row
/// other than the first. The guard has not seen those yet.
bool AssumptionCollector::followsOtherRows(const LoadInst *Load) const {
  return !Flow.checks().empty() &&
         any_of(Fixed.usedLengths(), [&](const Invariants::RowLength &L) {
           return Flow.position(L.End) < Flow.position(Load) &&
                  !Flow.loopOf(L.End->getParent())->contains(Load);
         });
}

/// Whether on every way to \p Root the program has accessed what \p Load reads,
/// and nothing can have freed it since.
static bool wasAccessed(const LoadInst &Load, const Loop &Root) {
  const DataLayout &DL = Load.getDataLayout();
  auto PlaceOf = [&](const Value *Pointer) {
    int64_t Offset = 0;
    const Value *Base = GetPointerBaseWithConstantOffset(Pointer, Offset, DL);
    return std::pair(Base, Offset);
  };
  auto Place = PlaceOf(Load.getPointerOperand());
  if (!Root.isLoopInvariant(Place.first))
    return false;
  auto Covers = [&](Instruction &I) {
    const Value *Pointer = getLoadStorePointerOperand(&I);
    return Pointer && !I.isVolatile() && PlaceOf(Pointer) == Place &&
           getLoadStoreAlignment(&I) >= Load.getAlign() &&
           TypeSize::isKnownGE(DL.getTypeStoreSize(getLoadStoreType(&I)),
                               DL.getTypeStoreSize(Load.getType()));
  };

  bool Lasts = accessesDummyArgument(Load);
  // Without a limit, the time for a function would grow with its square.
  unsigned StepsLeft = 5000;
  SmallSetVector<BasicBlock *, 16> Ways;
  Ways.insert(Root.getLoopPredecessor());
  for (unsigned Next = 0; Next < Ways.size(); ++Next) {
    BasicBlock *BB = Ways[Next];
    bool IsCovered = false;
    for (Instruction &I : reverse(*BB)) {
      if (I.isDebugOrPseudoInst())
        continue;
      if ((IsCovered = Covers(I)))
        break;
      if (!--StepsLeft || &I == Place.first || (!Lasts && mayFree(I)))
        return false;
    }
    if (IsCovered)
      continue;
    if (pred_empty(BB))
      return false;
    Ways.insert(pred_begin(BB), pred_end(BB));
  }
  return true;
}

/// LLVM takes a reference to be valid throughout its function, but an event may
/// have freed what it refers to.
static bool isDereferenceable(const LoadInst &Load, const Loop &Root) {
  const Value *Pointer = Load.getPointerOperand();
  return (!findOptionMDForLoop(&Root, ResumedKey) ||
          isa<AllocaInst, GlobalVariable>(getUnderlyingObject(Pointer))) &&
         isDereferenceableAndAlignedPointer(
             Pointer, Load.getType(), Load.getAlign(), Load.getDataLayout());
}

/// The std::vector into whose elements \p Address points, if the guard may look
/// at that once it has the address.
const Expr *AssumptionCollector::findVector(const Expr *Address) {
  while (Address->Opcode == Instruction::GetElementPtr)
    Address = Address->Operands[0];
  auto *Start = dyn_cast_or_null<LoadInst>(Address->Source);
  if (!Start || !loadsStartOfVector(*Start))
    return nullptr;
  if (Address->K == Expr::Hoisted)
    return Address->Operands[0];
  return wasAccessed(*Start, *N.Root) ? Fixed.liveIn(Start->getPointerOperand())
                                      : nullptr;
}

bool AssumptionCollector::proveSafe(HoistedLoad &H,
                                    ArrayRef<const Site *> Clobbers) {
  LoadInst *First = Loads[H.Load][0];
  H.Alignment = First->getAlign();
  H.Safe = Set::universe();
  if (none_of(postOrder(H.Load->Operands),
              [](const Expr *E) { return E->K == Expr::Hoisted; }) &&
      (isDereferenceable(*First, *N.Root) || wasAccessed(*First, *N.Root)))
    return true;

  H.Safe = Set::empty();
  if (!addOccasion(H, First, Clobbers))
    return false;
  // The branches of a setting may each have their own instruction.
  for (LoadInst *Other : drop_begin(Loads[H.Load])) {
    HoistedLoad Wider = H;
    if ((Flow.reach(Other->getParent())->Domain & H.Safe).isEmpty() &&
        addOccasion(Wider, Other, Clobbers)) {
      H = std::move(Wider);
      H.Alignment = std::min(H.Alignment, Other->getAlign());
    }
  }
  return true;
}

/// Widens where \p H is safe to where the program is certain to come to \p
/// First, one of its instructions.
bool AssumptionCollector::addOccasion(HoistedLoad &H, LoadInst *First,
                                      ArrayRef<const Site *> Clobbers) {
  BasicBlock *BB = First->getParent();
  Set Certain = Flow.certain(BB, /*AfterItsBranch=*/false);
  if (!Fixed.find(First->getPointerOperand()) || !Fixed.usedLengths().empty())
    Certain &= firstIterations(First, First);
  // Any store may change the outcome of a test that was made ahead.
  if (!N.Assumed.Tested.empty()) {
    Certain &= firstIterations(First, First);
    if (any_of(Fixed.writers(), [&](const Instruction *Writer) {
          return Flow.position(Writer) < Flow.position(First);
        }))
      return false;
  }
  if (restsOnOtherRows(Certain, First) ||
      (followsOtherRows(First) &&
       !(H.Vector = findVector(H.Load->Operands[0]))))
    return false;
  // A hazard that is later in the text is none in the first iteration.
  auto ComesFirst = [&](const Instruction *Hazard) {
    if (!Facts.DT.dominates(First, Hazard))
      Certain &= firstIterations(First, Hazard);
    return Flow.position(Hazard) < Flow.position(First);
  };
  bool HasEarlier = count_if(Flow.checks(), ComesFirst),
       IsMain = First == Loads[H.Load][0];
  for (const Site *Write : Clobbers)
    if (ComesFirst(Write->Inst)) {
      HasEarlier = true;
      if (!IsMain || !addEarlierWrite(H, *Write))
        return false;
    }
  Set Safe = Certain.projectOut(isCounter);
  H.Safe = IsMain ? Safe : (H.Safe | Safe).coalesce();
  if (HasEarlier)
    return IsMain && addEarlierRanges(H) && !H.Safe.isEmpty();
  return !Safe.isEmpty() &&
         all_of(Ix.ranges().take_front(Flow.numRangesAhead(BB)),
                [&](const Indices::Range &R) {
                  Set Runs = R.In ? Flow.certain(R.In, true) : Set::universe();
                  return addRange(R, IsMain ? Runs : Runs & Safe, H.Ranges);
                });
}

/// Whether the guard must have \p Load in order to check \p H.
bool AssumptionCollector::needs(const HoistedLoad &H, const Expr *Load) const {
  auto InVar = [&](Var V) {
    return restsOn(V, [&](const Expr *E) { return E == Load; });
  };
  auto InExpr = [&](const Expr *E) { return is_contained(postOrder(E), Load); };
  auto InSpan = [&](const Span &Terms) {
    return any_of(Terms, [&](const auto &Term) {
      return Term.first.involves(InVar) || Term.second.Min.involves(InVar) ||
             Term.second.Max.involves(InVar);
    });
  };
  auto InRange = [&](const RangeAssumption &R) {
    return InSpan(R.Values) || R.Applies.involves(InVar);
  };
  auto InWrite = [&](const Footprint &Write) {
    return InExpr(Write.Base) || InSpan(Write.Offsets) ||
           Write.Applies.involves(InVar);
  };
  return InExpr(H.Load->Operands[0]) || H.Safe.involves(InVar) ||
         any_of(H.Ranges, InRange) || any_of(H.EarlierWrites, InWrite);
}

/// A load that no order of the checks can reach, if there is one.
const HoistedLoad *AssumptionCollector::findCircularLoad() const {
  SmallVector<const HoistedLoad *, 8> Left(make_pointer_range(N.Assumed.Loads));
  while (!Left.empty()) {
    auto *Ready = find_if(Left, [&](const HoistedLoad *H) {
      return none_of(Left, [&](auto *Other) { return needs(*H, Other->Load); });
    });
    if (Ready == Left.end())
      return Left[0];
    Left.erase(Ready);
  }
  return nullptr;
}

/// Lists the hoisted loads, and finds the stores that may reach any of them.
SmallVector<const Site *, 4> AssumptionCollector::findClobbers() {
  Loads = Fixed.usedLoads();
  N.Assumed.Loads.clear();
  SmallSetVector<const Site *, 4> Result;
  for (auto &[Load, Instructions] : Loads) {
    sort(Instructions, [&](LoadInst *A, LoadInst *B) {
      return Flow.position(A) < Flow.position(B);
    });
    HoistedLoad &H = N.Assumed.Loads.emplace_back();
    H.Load = Load;
    for (const Site &S : Mem.sites())
      if (S.IsWrite && S.Cell.Target->K != Array::Scalar &&
          any_of(Instructions,
                 [&](LoadInst *I) { return Fixed.mayClobber(S.Inst, I); })) {
        Result.insert(&S);
        if (!is_contained(H.Clobbers, S.Cell.Target))
          H.Clobbers.push_back(S.Cell.Target);
      }
  }
  return Result.takeVector();
}

std::optional<Refusal> AssumptionCollector::addHoistedLoads() {
  SmallPtrSet<const Array *, 2> Tables;
  for (const Site *Write : findClobbers()) {
    LoadInst *Row = Write->Location.RowLoad;
    if (!Row)
      continue;
    // The guard can check the rows of one table as it goes through them.
    Tables.insert(Write->Cell.Target);
    if (Tables.size() > 1)
      return Refusal{Refusal::UnsafeInvariantLoad, Loads.front().second[0]};
    // To see where an earlier store goes, it needs the row.
    if (any_of(make_second_range(Loads), [&](auto &Instructions) {
          return Flow.position(Instructions[0]) > Flow.position(Write->Inst);
        }))
      if (const Expr *FirstRow = Fixed.findInitially(Row, Row->getParent()))
        Fixed.use(FirstRow);
  }

  SmallVector<const Site *, 4> Clobbers = findClobbers();
  for (HoistedLoad &H : N.Assumed.Loads) {
    LoadInst *First = Loads[H.Load][0];
    if (any_of(Fixed.writers(),
               [&](Instruction *Writer) {
                 return Mem.isOpaque(Writer) &&
                        any_of(Loads[H.Load], [&](LoadInst *I) {
                          return Fixed.mayClobber(Writer, I);
                        });
               }) ||
        !proveSafe(H, Clobbers))
      return Refusal{Refusal::UnsafeInvariantLoad, First};
  }
  if (const HoistedLoad *H = findCircularLoad())
    return Refusal{Refusal::UnsafeInvariantLoad, Loads[H->Load][0]};
  return std::nullopt;
}
