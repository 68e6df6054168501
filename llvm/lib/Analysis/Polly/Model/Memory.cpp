//===- Memory.cpp - The arrays that a nest accesses -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory.h"
#include "Shapes.h"
#include "Slices.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Containers.h"
#include "llvm/Analysis/Polly/Roundings.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include <numeric>
#include <set>

using namespace llvm;
using namespace llvm::polly;

static constexpr unsigned MaxSites = 300, MaxArrays = 32;

Memory::Memory(Nest &N, const ControlFlow &Flow, Indices &Ix, Invariants &Fixed)
    : N(N), Flow(Flow), Ix(Ix), Fixed(Fixed),
      DL(N.Root->getHeader()->getModule()->getDataLayout()) {}

SmallVector<const Site *, 1> Memory::sites(const Instruction *I, bool IsWrite,
                                           unsigned Part) const {
  SmallVector<const Site *, 1> Result;
  for (const Site &S : Sites)
    if (S.Inst == I && S.IsWrite == IsWrite && S.Part == Part)
      Result.push_back(&S);
  return Result;
}

void Memory::addSites(Instruction &I, Value *Pointer, bool IsWrite, Type *Ty,
                      Align Alignment, const Addresses &Locations,
                      const Set &Domain) {
  for (unsigned Part = 0; Part < getNumParts(Ty); ++Part)
    for (const Address &Location : Locations) {
      Site S{&I, Pointer, IsWrite, Part, Location, {}};
      S.Cell.Ty = getPartType(Ty);
      int64_t Skipped = Part * DL.getTypeStoreSize(S.Cell.Ty);
      S.Location.Offset = S.Location.Offset + Skipped;
      S.Cell.Alignment = commonAlignment(Alignment, Skipped);
      S.Cell.Domain = Domain & Location.Where;
      Sites.push_back(std::move(S));
    }
}

/// Whether a move within one array must begin with its last element. The guard
/// checks that it always goes the way that it seems to.
bool Memory::movesUp(const Addresses &To, const Addresses &From,
                     const BasicBlock *BB) {
  int Direction = 0;
  for (const Address &A : To)
    for (const Address &B : From) {
      Polynomial Distance = A.Offset - B.Offset;
      if (A.Base != B.Base || !A.RowLoad != !B.RowLoad || Distance.isZero() ||
          (A.Where & B.Where).isEmpty())
        continue;
      if (!Direction)
        Direction = Distance.leadingTerm().second > 0 ? 1 : -1;
      Ix.assume(Distance * Direction, 0, INT64_MAX, BB);
    }
  return Direction > 0;
}

std::optional<Refusal> Memory::addBlockOperation(MemIntrinsic &I) {
  BasicBlock *BB = I.getParent();
  auto *Copy = dyn_cast<MemTransferInst>(&I);
  Addresses To = Ix.addresses(I.getRawDest(), BB), From;
  if (Copy)
    From = Ix.addresses(Copy->getRawSource(), BB);
  std::optional<Polynomial> Bytes = Ix.unsignedValue(I.getLength(), BB);
  auto SharesBase = [](ArrayRef<Address> List, const Address &A) {
    return any_of(List, [&](const Address &O) {
      return O.Base == A.Base && !O.RowLoad == !A.RowLoad;
    });
  };
  if (To.empty() || (Copy && From.empty()) || !Bytes)
    return Refusal{Refusal::NonAffineAddress, &I};

  // Work on the elements that other statements use, or else on wide integers.
  // The x87 unit of a 32-bit CPU would change a signalling NaN.
  // A length in the parameters, as that of a vector, is assumed to be whole.
  bool IsMeasured = Bytes->content() == 1 && !Bytes->constant() &&
                    !Bytes->involves(Indices::varies);
  int64_t Size = std::gcd(Bytes->content(), 8);
  Type *Ty = Type::getIntNTy(I.getContext(), 8 * Size);
  for (const Site &S : Sites)
    if ((SharesBase(To, S.Location) || SharesBase(From, S.Location)) &&
        !S.Cell.Ty->isPointerTy() &&
        (S.Cell.Ty->isIntegerTy() || DL.getPointerSizeInBits() == 64) &&
        !isa<MemIntrinsic>(S.Inst) &&
        (IsMeasured || Size % DL.getTypeStoreSize(S.Cell.Ty) == 0)) {
      Ty = S.Cell.Ty;
      Size = DL.getTypeStoreSize(Ty);
      break;
    }
  Polynomial Elements = IsMeasured && Size > 1
                            ? Ix.assumeQuotient(*Bytes, Size, BB)
                            : *Bytes->divideExactly(Size);
  std::optional<Aff> Count = Ix.toAff(Elements);
  if (!Count)
    return Refusal{Refusal::NonAffineBound, &I};
  if (Count->magnitude(MaxParameter) > MaxCounter)
    Ix.assume(Elements, 0, int64_t(MaxCounter), BB);
  int64_t Sign = isa<MemMoveInst>(I) && movesUp(To, From, BB) ? -1 : 1;

  Loop *Around = Flow.loopOf(BB);
  Var Element = Var::counter(Flow.depth(Around));
  Aff Index = Aff(Element) * Sign;
  Set Domain = Flow.reach(BB)->Domain & (Index >= 0) & (Index < *Count);
  ElementLoops[&I] = &N.Loops.emplace_back(NestLoop{
      unsigned(N.Loops.size()), Element.Index, Flow.model(Around), "", Domain});
  for (Address &A : concat<Address>(To, From))
    A.Offset = A.Offset + Polynomial(Element) * (Sign * Size);
  addSites(I, I.getRawDest(), true, Ty,
           commonAlignment(I.getDestAlign().valueOrOne(), Size), To, Domain);
  if (Copy)
    addSites(I, Copy->getRawSource(), false, Ty,
             commonAlignment(Copy->getSourceAlign().valueOrOne(), Size), From,
             Domain);
  return std::nullopt;
}

/// Turns [i + 1, -1 - j] back into [i, n - 1 - j].
void Memory::borrow(SmallVectorImpl<Polynomial> &Subscripts,
                    ArrayRef<Polynomial> Strides, const Set &Domain) {
  // A subscript that starts less far below zero reaches into a halo.
  constexpr int64_t WidestHalo = 64;
  bool HasNegatedCounter = any_of(N.Root->getLoopsInPreorder(), [&](Loop *L) {
    std::optional<Linear> First = Ix.firstCounter(L).linear();
    return !First || First->Constant < 0 ||
           any_of(
               make_second_range(First->Coefficients),
               [](int64_t Factor) { return Factor < 0; });
  });
  for (unsigned D = Strides.size() - 1; D > 0; --D) {
    if (!HasNegatedCounter &&
        all_of(Subscripts[D].terms(), [](auto &T) { return T.second > 0; }))
      continue;
    Polynomial Rest = Strides[D - 1];
    Polynomial Length = takeMultiples(Rest, Strides[D]);
    std::optional<Aff> Before = Ix.toAff(Subscripts[D]);
    if (!Before || !Rest.isZero())
      continue;
    if (!Domain.isSubsetOf(*Before < 0)) {
      if (Domain.isSubsetOf(*Before >= -WidestHalo))
        continue;
      std::optional<Aff> After = Ix.toAff(Subscripts[D] + Length);
      if (!After || !Domain.isSubsetOf(*After >= 0))
        continue;
    }
    Subscripts[D] = Subscripts[D] + Length;
    Subscripts[D - 1] = Subscripts[D - 1] - 1;
  }
}

static bool involves(const Polynomial &P, Var V) {
  return P.involves([&](Var Other) { return Other == V; });
}

/// Whether \p Parameter is the distance between the elements of vectors, as in
/// x[i * incx], and nothing else. A product packs its operands whatever that
/// is.
bool Memory::isElementStride(Var Parameter) const {
  auto IsOwn = [&](Var V) { return V == Parameter; };
  // Packed pixels leave no other choice.
  for (const Site &S : Sites)
    for (const auto &[Counter, Step] :
         S.Location.Offset.collect(Indices::varies).first)
      if (S.Flipped &&
          Step == Polynomial(Parameter) *
                      DL.getTypeStoreSize(S.Cell.Ty).getFixedValue() &&
          !S.Cell.Domain.involves(IsOwn))
        return true;
  unsigned Deepest = 0;
  for (const Site &S : Sites)
    Deepest = std::max(Deepest, Flow.depth(Flow.loopOf(S.Inst->getParent())));
  bool IsStreamed = false;
  for (const Site &S : Sites) {
    auto [Steps, Start] = S.Location.Offset.collect(Indices::varies);
    unsigned Scaled = count_if(make_second_range(Steps), [&](auto &Step) {
      return involves(Step, Parameter);
    });
    if (S.Cell.Domain.involves(IsOwn) || (Scaled && Scaled != Steps.size()))
      return false;
    if (!Scaled)
      continue;
    std::set<Var> Followed;
    for (const Site &Other : Sites)
      if (Other.Inst->getParent() == S.Inst->getParent())
        for (const auto &Step :
             Other.Location.Offset.collect(Indices::varies).first)
          Followed.insert(Step.first);
    IsStreamed |= Flow.depth(Flow.loopOf(S.Inst->getParent())) == Deepest &&
                  (Deepest < 3 || Followed.size() == Steps.size());
  }
  return IsStreamed;
}

/// Such a stride is one as a rule, for which LLVM too has a version.
void Memory::assumeUnitStrides() {
  for (unsigned Index = 0; Index < N.Parameters.size(); ++Index) {
    Var Parameter = Var::param(Index);
    Set IsOne = N.Assumed.Context & equals(Parameter, 1);
    const Expr *Given = N.Parameters[Index].Integer;
    if (!isElementStride(Parameter) || IsOne.isEmpty() ||
        (Given && Given->Source && becomesReal(*Given->Source, *N.Root)))
      continue;
    N.Assumed.Context = IsOne;
    N.Assumed.UnitStrides.push_back(Parameter);
    for (Site &S : Sites)
      S.Location.Offset = S.Location.Offset.substitute(Parameter, 1);
  }
}

/// The rows go by the source's name, which leaves "A.table" for the pointers.
std::string Memory::nameOf(const Address &Location) const {
  const Expr *Named = Location.Base;
  for (const Grid &Rows : N.Assumed.Grids)
    Named = Named == Rows.Origin ? Rows.Table : Named;
  std::string Name = getSourceName(*Named, *N.Root);
  if (Name.empty())
    Name = "array" + std::to_string(N.Arrays.size());
  if (!Location.RowLoad && any_of(Sites, [&](const Site &S) {
        return S.Location.RowLoad && S.Location.Base == Location.Base;
      }))
    Name += ".table";
  if (Location.RowLoad && any_of(N.Assumed.Grids, [&](const Grid &Rows) {
        return Rows.Table == Location.Base;
      }))
    Name += ".planes";
  // Such are two blocks of one matrix.
  std::string Distinct = Name;
  for (unsigned Number = 2;
       any_of(N.Arrays, [&](const Array &A) { return A.Name == Distinct; });
       ++Number)
    Distinct = Name + " (" + std::to_string(Number) + ")";
  return Distinct;
}

/// It is a scalar with one more subscript, and so has no storage yet.
std::optional<Refusal> Memory::formTemporary(ArrayRef<Site *> Members) {
  const Site &First = *Members[0];
  auto Start = find_if(First.Location.Base->Source->users(), [](User *U) {
    return cast<Instruction>(U)->isLifetimeStartOrEnd();
  });
  const Loop *Scope = Flow.loopOf(cast<Instruction>(*Start)->getParent());
  Array *A = N.makeScalar(First.Cell.Ty, Flow.depth(Scope));
  A->Name = nameOf(First.Location);
  A->Strides.push_back(1);
  for (Site *S : Members) {
    std::optional<Polynomial> Element =
        S->Location.Offset.divideExactly(DL.getTypeStoreSize(A->Ty));
    std::optional<Aff> F = Element ? Ix.toAff(*Element) : std::nullopt;
    if (!F || !Scope || !Scope->contains(S->Inst) || S->Cell.Ty != A->Ty ||
        S->Flipped || S->Location.RowLoad)
      return Refusal{Refusal::NonAffineAddress, S->Inst};
    for (unsigned Depth : seq(A->Scope))
      S->Cell.Subscripts.push_back(Var::counter(Depth));
    S->Cell.Subscripts.push_back(*F);
    S->Cell.Target = A;
    S->Cell.Alignment = DL.getABITypeAlign(A->Ty);
  }
  return std::nullopt;
}

std::optional<Refusal> Memory::formArray(ArrayRef<Site *> Members) {
  const Address &First = Members[0]->Location;
  if (standsForTemporary(First.Base->Source))
    return formTemporary(Members);
  Array *A =
      N.makeArray(First.RowLoad ? Array::Rows : Array::Memory, nameOf(First));
  A->Base = First.Base;

  SmallVector<Polynomial, 8> Offsets;
  int64_t Granule = 0, RowStride = 0;
  for (Site *S : Members) {
    Offsets.push_back(S->Location.Offset);
    Granule = std::gcd(Granule, int64_t(DL.getTypeStoreSize(S->Cell.Ty)));
    RowStride = std::gcd(RowStride, S->Location.RowOffset.content());
    A->IsWritten |= S->IsWrite;
  }
  std::optional<Shape> Found = recoverShape(Offsets, Granule);
  if (!Found || (First.RowLoad && !RowStride))
    return Refusal{Refusal::NonAffineAddress, Members[0]->Inst};
  if (First.RowLoad)
    A->Strides.push_back(RowStride);
  append_range(A->Strides, Found->Strides);
  if ((A->Flipped = Members[0]->Flipped) &&
      (any_of(Members,
              [&](const Site *S) {
                return int64_t(DL.getTypeStoreSize(S->Cell.Ty)) != A->unit();
              }) ||
       any_of(drop_end(Found->Strides), [&](const Polynomial &Stride) {
         return Stride.content() % (A->Flipped + A->unit());
       })))
    return Refusal{Refusal::NonAffineAddress, Members[0]->Inst};

  for (auto [S, Subscripts] : zip(Members, Found->Subscripts)) {
    borrow(Subscripts, Found->Strides, S->Cell.Domain);
    if (First.RowLoad)
      Subscripts.insert(Subscripts.begin(),
                        *S->Location.RowOffset.divideExactly(RowStride));
    for (const Polynomial &Subscript : Subscripts) {
      std::optional<Aff> F = Ix.toAff(Subscript);
      if (!F || (A->Flipped && F->numDivisions()))
        return Refusal{Refusal::NonAffineAddress, S->Inst};
      S->Cell.Subscripts.push_back(F->numPieces() > 1 &&
                                           !S->Cell.Domain.isEmpty()
                                       ? F->gist(S->Cell.Domain)
                                       : *F);
    }
    S->Cell.Target = A;
    S->Cell.Width = DL.getTypeStoreSize(S->Cell.Ty) / A->unit();
  }
  return std::nullopt;
}

std::optional<Refusal>
Memory::findOpaqueAccesses(ArrayRef<Instruction *> Unplaced) {
  for (Instruction *Store : Unplaced)
    for (Instruction *I : Unplaced) {
      if (!isa<StoreInst>(Store) ||
          !(isa<LoadInst>(I)
                ? Fixed.mayOverlap(getLoadStorePointerOperand(Store),
                                   getLoadStorePointerOperand(I))
                : I == Store))
        continue;
      if (getNumParts(getLoadStoreType(I)) > 1 ||
          !isOutsideDeepestLoops(*I, *N.Root))
        return Refusal{Refusal::NonAffineAddress, Store};
      Opaque.insert(I);
    }
  return std::nullopt;
}

/// The entries of \p Table that \p BB loads if it runs, for each instance.
Set Memory::rowsRead(const BasicBlock *BB, const Array &Table) const {
  Set Result = Set::empty();
  for (const Site &S : Sites)
    if (S.Cell.Target == &Table && S.Inst->getParent() == BB)
      if (std::optional<Aff> Offset = Ix.toAff(S.Location.Offset))
        Result |= S.Cell.Domain & equals(entryNumber(), *Offset);
  return Result;
}

/// The guard reads each entry of a table that may be used. So one that is
/// loaded only for some data must also be loaded in any case, or on both sides
/// of a branch.
std::optional<Refusal> Memory::checkRowTables() const {
  SmallPtrSet<const Site *, 8> Seen;
  for (const Site &S : Sites)
    for (const Site *Load : sites(S.Location.RowLoad, /*IsWrite=*/false)) {
      const Array &Table = *Load->Cell.Target;
      if (Table.IsWritten)
        return Refusal{Refusal::NonAffineAddress, S.Inst};
      if (!Flow.reach(Load->Inst->getParent())->DependsOnData ||
          !Seen.insert(Load).second)
        continue;
      Set Certain = Set::empty();
      for (const BasicBlock *BB : Flow.blocks()) {
        if (Flow.reach(BB)->DependsOnData)
          continue;
        Set Own = rowsRead(BB, Table), OnAllSides = Set::universe();
        for (const BasicBlock *Next : successors(BB))
          OnAllSides &= Next->getSinglePredecessor() ? rowsRead(Next, Table)
                                                     : Set::empty();
        Certain =
            (Certain | (Own | OnAllSides).projectOut(isCounter)).coalesce();
      }
      std::optional<Aff> Offset = Ix.toAff(Load->Location.Offset);
      if (!Offset || !(Load->Cell.Domain & equals(entryNumber(), *Offset))
                          .isSubsetOf(Certain))
        return Refusal{Refusal::ConditionalRow, S.Inst};
    }
  return std::nullopt;
}

std::optional<Refusal> Memory::findArrays() {
  SmallVector<Instruction *, 4> Unplaced;
  SmallVector<MemIntrinsic *, 2> BlockOperations;
  for (BasicBlock *BB : Flow.blocks())
    for (Instruction &I : *BB) {
      if (auto *Block = dyn_cast<MemIntrinsic>(&I))
        BlockOperations.push_back(Block);
      Value *Pointer = getLoadStorePointerOperand(&I);
      if (!Pointer)
        continue;
      Addresses Locations = Ix.addresses(Pointer, BB);
      unsigned Flipped = 0;
      if (Locations.empty() && getLoadStoreType(&I)->isIntegerTy())
        Locations = Ix.unflippedAddresses(
            Pointer, DL.getTypeStoreSize(getLoadStoreType(&I)), BB, Flipped);
      if (Locations.empty())
        Unplaced.push_back(&I);
      addSites(I, Pointer, isa<StoreInst>(I), getLoadStoreType(&I),
               getLoadStoreAlignment(&I), Locations, Flow.reach(BB)->Domain);
      if (Flipped)
        Sites.back().Flipped = Flipped;
    }
  if (std::optional<Refusal> R = findOpaqueAccesses(Unplaced))
    return R;
  for (MemIntrinsic *Block : BlockOperations)
    if (std::optional<Refusal> R = addBlockOperation(*Block))
      return R;

  for (const auto &[Load, Instructions] : Fixed.usedLoads())
    for (LoadInst *I : Instructions)
      if (Fixed.find(I) == Load)
        HoistedLoads.insert(I);
  erase_if(Sites, [&](const Site &S) { return isHoisted(S.Inst); });
  assumeUnitStrides();

  MapVector<std::pair<const Expr *, unsigned>, SmallVector<Site *, 8>> Groups;
  for (Site &S : Sites)
    Groups[{S.Location.Base, 2 * S.Flipped + (S.Location.RowLoad != nullptr)}]
        .push_back(&S);
  if (Sites.size() > MaxSites)
    return Refusal{Refusal::TooComplex};
  SmallVector<SmallVector<Site *, 8>, 8> Slices;
  for (const auto &[Key, Members] : Groups)
    if (standsForTemporary(Key.first->Source))
      Slices.push_back(Members);
    else
      append_range(Slices, findSlices(Members));
  if (Slices.size() > MaxArrays)
    return Refusal{Refusal::TooComplex};
  for (ArrayRef<Site *> Members : Slices)
    if (std::optional<Refusal> R = formArray(Members))
      return R;
  return checkRowTables();
}
