//===- Packing.cpp - Operands in the order of their use -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Transformations.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Type.h"
#include "llvm/Transforms/Polly/Plan/Sums.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether \p Operand may be computed early.
static bool isPure(const Region &At, const Expr *Operand, bool IsInPlace) {
  return all_of(postOrder(Operand), [&](const Expr *E) {
    if ((E->OnlyIf && E->OnlyIf->K != Expr::Member &&
         E->Opcode != Instruction::Call) ||
        E->SetsErrno)
      return false;
    if (E->K != Expr::Read || !At.Info.writes(At.G, E->Cell->Target))
      return true;
    return IsInPlace && E->Cell->Target->K != Array::Scalar;
  });
}

std::string polly::packOperands(const Region &At, const Group &Hot,
                                PlanNode &Tile, DepthMask Between,
                                PackedAxes Which, bool IsInPlace) {
  const Survey &Info = At.Info;

  SmallVector<std::string, 2> Names;
  bool HasRows = Tile.Rows.Size > 1;
  for (const Statement *S : Hot) {
    if (!Info.Opts.Packing || Info.isTestedWithin(S, outside(At.Depth)) ||
        !Tile.contains(S) || !Info.Opts.AllowHeap)
      continue;
    DepthMask LaneBit = bit(*Tile.Lanes[*S].Depth);
    DepthMask RowBit = HasRows ? bit(*Tile.Rows[*S].Depth) : 0;
    DepthMask Inner = outside(S->depth()) & ~outside(At.Depth) &
                      ~(LaneBit | RowBit | Between);

    // Take the largest subexpressions, so that their arithmetic is shared too.
    SmallPtrSet<const Expr *, 16> Wanted{S->Stored};
    // Dot products take their factors as they are.
    if (std::optional<NarrowSum> Sum = findNarrowSum(Info, *S);
        Sum && HasRows && Which == PackedAxes::Both)
      Wanted = {Sum->Factors[0].Narrow, Sum->Factors[1].Narrow};
    for (const Expr *E : reverse(Info[S].Nodes)) {
      if (!Wanted.contains(E))
        continue;
      DepthMask Follows = Info.follows(E), Axes = Follows & (LaneBit | RowBit);
      bool AlongLanes = Axes == LaneBit;
      bool IsReused = HasRows || (Inner & ~Follows);
      if (!(AlongLanes
                ? Which != PackedAxes::Rows
                : Which != PackedAxes::Lanes && HasRows && Axes == RowBit) ||
          !(Follows & Inner) || !IsReused || E->Ty->isPointerTy() ||
          E->Ty->getScalarSizeInBits() < 8 ||
          !isPowerOf2_32(E->Ty->getScalarSizeInBits()) ||
          none_of(postOrder(E),
                  [](auto *N) {
                    return N->K == Expr::Read || N->K == Expr::Lookup;
                  }) ||
          !isPure(At, E, IsInPlace)) {
        for (const Expr *Input : E->inputs())
          if (!selectsRareCall(E) || Input == E->Operands[2])
            Wanted.insert(Input);
        continue;
      }

      // See blockForCaches for the loops around the tile.
      Pack P{S, E, AlongLanes, {}, HasRows ? 2u : 0u};
      if (AlongLanes && HasRows)
        P.NumLoopsInside =
            3 +
            popcount(Between & ~(Follows & Between
                                     ? outside(Log2_32(Follows & Between) + 1)
                                     : 0));
      for (unsigned Depth = 0; Depth < S->depth(); ++Depth)
        if (Follows & Inner & bit(Depth))
          P.Depths.push_back(Depth);
      Tile.Packs.push_back(P);
      for (const Expr *Read : postOrder(E))
        if (Read->K == Expr::Read && !Read->Ty->isPointerTy())
          if (std::string Name = "'" + Read->Cell->Target->Name + "'";
              !is_contained(Names, Name))
            Names.push_back(Name);
      if (any_of(postOrder(E), [](auto *N) { return N->K == Expr::Lookup; }) &&
          !is_contained(Names, "lookups"))
        Names.emplace_back("lookups");
    }
  }
  sort(Names);
  return Names.empty() ? "" : "packed " + join(Names, " and ") + ", ";
}
