//===- Grids.cpp - Tables of tables as flat arrays ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The rows of a `T ***` are as a rule cut from one block, or were allocated
/// one after the other. They then lie at constant steps, and `u[i][j][k]` is a
/// cell of a flat array with two strides that the guard measures.
///
//===----------------------------------------------------------------------===//

#include "Assumptions.h"
#include "llvm/Analysis/Polly/Obstacles.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"

using namespace llvm;
using namespace llvm::polly;

/// The numbers of the entries that lead to \p Entry, if it is in \p Rows.
static std::optional<std::array<Polynomial, 2>>
numbersIn(const Grid &Rows, const Address &Entry) {
  std::optional<Polynomial>
      R = (Entry.RowOffset - Rows.Offsets[0]).divideExactly(Rows.Strides[0]),
      C = (Entry.Offset - Rows.Offsets[1]).divideExactly(Rows.Strides[1]);
  if (Entry.Base != Rows.Table || !Entry.RowLoad || !R || !C)
    return std::nullopt;
  return {{*R, *C}};
}

/// The pointer that is loaded from \p Entry.
Addresses Indices::placeInGrid(const Address &Entry) {
  if (!findOptionMDForLoop(N.Root, GridKey) || DL.getPointerSizeInBits() != 64)
    return {};
  std::vector<Grid> &Grids = N.Assumed.Grids;
  auto Rows =
      find_if(Grids, [&](const Grid &G) { return numbersIn(G, Entry); });
  if (Rows == Grids.end()) {
    auto Placeholder = [&](Type *Ty) {
      Expr *E = N.makeExpr(Expr::LiveIn, Ty);
      E->Source = PoisonValue::get(Ty);
      return E;
    };
    Rows = Grids.emplace(Grids.end());
    Rows->Table = Entry.Base;
    Rows->Origin = Placeholder(Entry.Base->Ty);
    for (unsigned Level : {0, 1}) {
      const Polynomial &Bytes = Level ? Entry.Offset : Entry.RowOffset;
      int64_t Start = Bytes.coefficient({}), Stride = (Bytes - Start).content();
      Rows->Strides[Level] = Stride ? Stride : DL.getPointerSize();
      Rows->Offsets[Level] = Start % Rows->Strides[Level];
      Rows->Steps[Level] =
          Placeholder(Type::getInt64Ty(Entry.Base->Ty->getContext()));
    }
  }
  std::optional<std::array<Polynomial, 2>> Numbers = numbersIn(*Rows, Entry);
  if (!Numbers)
    return {};
  Polynomial Offset;
  for (auto [Number, Step] : zip(*Numbers, Rows->Steps))
    Offset = Offset + Number * Fixed.parameter(Step);
  return {Address{Entry.Where, Rows->Origin, Offset, nullptr, {}}};
}

static Var entryAt(unsigned Level) { return {Var::Temporary, uint16_t(Level)}; }

/// Adds the box around \p Entries to \p Rows and to \p Covered, if it lies
/// within \p All.
static bool addBox(Grid &Rows, const Set &Entries, const Set &All,
                   const Set &Context, Set &Covered) {
  Grid::Box Bounds;
  Set Box = Context, Applies = Entries.projectOut(isNotParam);
  for (unsigned Level : {0, 1}) {
    Var X = entryAt(Level);
    std::optional<Linear>
        Least = Entries.minimum(X, isNotParam).gist(Applies).linear(),
        Most = Entries.maximum(X, isNotParam).gist(Applies).linear();
    if (!Least || !Most)
      return false;
    Bounds[Level] = {Polynomial(*Least), Polynomial(*Most)};
    Box &= (X >= Aff(*Least)) & (X <= Aff(*Most));
  }
  if (!Box.isSubsetOf(All))
    return false;
  Rows.Entries.push_back(Bounds);
  Covered |= Box;
  return true;
}

/// The guard reads the entries ahead of the nest. So the program must be
/// certain to, and must leave them as they are.
bool AssumptionCollector::addEntries(Grid &Rows) {
  SmallVector<Set, 4> Parts;
  Set All = Set::empty(), Covered = Set::empty();
  for (const Site &S : Mem.sites()) {
    auto *Load = dyn_cast<LoadInst>(S.Inst);
    if (!Load || !Load->getType()->isPointerTy() || !S.Location.RowLoad ||
        none_of(Ix.addresses(Load, Load->getParent()),
                [&](const Address &A) { return A.Base == Rows.Origin; }))
      continue;
    if (Flow.reach(Load->getParent())->DependsOnData ||
        any_of(Fixed.writers(), [&](Instruction *Writer) {
          return Fixed.mayClobber(Writer, Load) ||
                 Fixed.mayClobber(Writer, S.Location.RowLoad);
        }))
      return false;
    Set Own = S.Cell.Domain;
    std::array<Polynomial, 2> Numbers = *numbersIn(Rows, S.Location);
    for (unsigned Level : {0, 1}) {
      std::optional<Aff> Number = Ix.toAff(Numbers[Level]);
      if (!Number)
        return false;
      Own &= equals(entryAt(Level), *Number);
    }
    Parts.push_back(Own.projectOut(isCounter).coalesce());
    All = (All | Parts.back()).coalesce();
  }
  // A stencil leaves out the corners.
  const Set &Context = N.Assumed.Context;
  return addBox(Rows, All, All, Context, Covered) ||
         (!Parts.empty() && all_of(Parts, [&](const Set &Part) {
           return Part.isSubsetOf(Covered) ||
                  addBox(Rows, Part, All, Context, Covered);
         }));
}

std::optional<Refusal> AssumptionCollector::addGrids() {
  Assumptions &Assumed = N.Assumed;
  if (Assumed.Grids.empty())
    return std::nullopt;
  SmallPtrSet<const Expr *, 8> Placeholders;
  for (const Grid &Rows : Assumed.Grids) {
    Placeholders.insert(Rows.Origin);
    Placeholders.insert(std::begin(Rows.Steps), std::end(Rows.Steps));
  }
  // They are known only late in the guard, and only there.
  auto IsLate = [&](const Expr *E) { return Placeholders.contains(E); };
  auto IsStep = [&](Var V) {
    return V.K == Var::Param && IsLate(N.Parameters[V.Index].Integer);
  };
  bool IsMisused = Assumed.Context.involves(IsStep);
  for (Parameter &P : N.Parameters) {
    P.IsUsed &= !IsLate(P.Integer);
    IsMisused |=
        P.IsUsed && (any_of(postOrder(P.Integer), IsLate) ||
                     P.Dividend.involves(IsStep) || P.Divisor.involves(IsStep));
  }
  for (const RangeAssumption &R : Assumed.Ranges)
    for (const auto &[Stride, Bounds] : R.Values)
      IsMisused |= Stride.involves(IsStep) || Bounds.Min.involves(IsStep) ||
                   Bounds.Max.involves(IsStep);
  for (const Statement &S : N.Statements)
    IsMisused |= S.Domain.involves(IsStep) || any_of(S.nodes(), IsLate);

  // Neither a store nor a failed check may cut the nest short.
  if (IsMisused || !Flow.checks().empty() ||
      any_of(Assumed.Loads,
             [](const HoistedLoad &H) { return !H.Clobbers.empty(); }) ||
      any_of(Assumed.Lengths,
             [](const EqualRows &Rows) { return !Rows.Clobbers.empty(); }) ||
      !all_of(Assumed.Grids, [&](Grid &Rows) { return addEntries(Rows); }))
    return Refusal{Refusal::NonAffineAddress};
  return std::nullopt;
}
