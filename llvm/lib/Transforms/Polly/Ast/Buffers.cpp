//===- Buffers.cpp - The storage of a program -----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Polly/Plan/Fronts.h"

using namespace llvm;
using namespace llvm::polly;

/// Small enough for any thread, and with a heap even for the stack of a signal
/// handler. Under -Wframe-larger-than, half of the frame is left for spills.
static uint64_t getMaxStackBytes(const Function &F, const Options &Opts) {
  return std::min<uint64_t>(
      Opts.AllowHeap ? 1024 : 16 * 1024,
      F.getFnAttributeAsParsedInteger("warn-stack-size", UINT64_MAX) / 2);
}

unsigned Lowering::addBuffer(std::string Name, Type *Ty,
                             std::vector<Formula> Extents, bool IsRegisters) {
  const Function &F = *Info.N.Root->getHeader()->getParent();
  uint64_t MaxStackBytes = getMaxStackBytes(F, Info.Opts);
  double Bytes = F.getDataLayout().getTypeAllocSize(Ty);
  for (const Formula &Extent : Extents)
    Bytes *= Extent.K == Formula::Constant ? Extent.Value : MaxStackBytes + 1;
  bool IsOnStack = Extents.empty() || StackBytes + Bytes <= MaxStackBytes;
  if (IsOnStack && !Extents.empty())
    StackBytes += Bytes;
  Out.Buffers.push_back({std::move(Name), Ty,
                         IsRegisters ? Buffer::Registers
                         : IsOnStack ? Buffer::Stack
                                     : Buffer::Heap,
                         std::move(Extents), IsInFork});
  return Out.Buffers.size() - 1;
}

/// The values of the subscript \p X in \p Cells, twice over.
static Set pairsAlong(const Set &Cells, Var X) {
  Set Line =
      Cells.projectOut([&](Var V) { return V.K == Var::Temporary && V != X; })
          .coalesce();
  return Line & Line.toCopy(1, [&](Var V) { return V == X; });
}

/// Makes a buffer for the bounding box of \p Cells, the largest that it gets.
/// For \p Panels, the first subscript is their time, and a last one is added.
Lowering::Layout Lowering::addLayout(std::string Name, Type *Ty,
                                     const Set &Cells, unsigned Rank,
                                     const Set &Context,
                                     std::vector<AstNode> &Prologue,
                                     const Axis *Panels) {
  Layout Result;
  std::vector<Formula> Extents;
  for (unsigned Dimension = 0; Dimension < Rank; ++Dimension) {
    Var X = subscript(Dimension);
    Set Pairs = pairsAlong(Cells, X);
    Aff Length = Aff(X.copy(1)) - X + 1;
    std::optional<int64_t> Most = Pairs.constantMaximum(Length);
    if (Most == 1 && !Panels)
      continue;
    // A constant makes addresses cheaper, unless it wastes too much.
    bool FollowsStrip = !Panels && Pairs.involves([](Var V) {
      return V == Var::stripWidth();
    }) && Most == Out.StripWidth;
    Extents.push_back(
        Most && *Most <= 4096 && !FollowsStrip
            ? Formula(*Most)
            : Formula(Pairs.maximum(Length, isNotParam).orElse(1).gist(Known)));
    AstNode &Let = Prologue.emplace_back();
    Let.K = AstNode::Let;
    Let.Bound = newTemporary();
    Let.Arguments = {
        Formula(Pairs.minimum(X, [](Var V) { return V.K == Var::Temporary; })
                    .gist(Context))};
    Result.Kept.emplace_back(Dimension, Let.Bound);
  }
  if (Panels)
    Extents.emplace_back(Panels->width());
  if (Panels && Panels->SizePerScale) {
    Result.FirstStep = Extents.back();
    Extents[0] = Formula(
        Formula::Add,
        {Formula(Formula::FloorDivide, {Extents[0], Result.FirstStep}), 1});
  }
  Result.BufferIndex = addBuffer(std::move(Name), Ty, std::move(Extents));
  return Result;
}

/// The counter along which the accesses to \p Scalar within \p Node are
/// vectors.
static std::optional<unsigned>
vectorDepth(const Survey &Info, const PlanNode &Node, const Array *Scalar) {
  Group Users;
  copy_if(Node.Statements, std::back_inserter(Users),
          [&](const Statement *S) { return Info.touches({S}, Scalar); });
  const Statement *Lead = Info.busiest(Users)[0];
  std::optional<unsigned> Innermost, Lanes;
  Node.walk([&](const PlanNode &Inner) {
    if (!Inner.contains(Lead) || Inner.BorderWidth)
      return;
    if (Inner.K == PlanNode::Tile && Inner.Lanes.Size > 1)
      // A front with a lag copies pieces of its rows.
      Lanes = *Inner.Lanes[*Lead].Depth + (Inner.Stagger && Inner.Stagger->Lag);
    else if (Inner.K == PlanNode::Loop)
      Innermost = Inner.Scan[*Lead].Depth;
  });
  return Lanes ? Lanes : Innermost;
}

void Lowering::providePrivate(const Array *Scalar, const PlanNode &Node,
                              State &Here, std::vector<AstNode> &Before) {
  unsigned Rank = Scalar->Strides.size();
  Set Cells = Set::empty();
  for (const auto &[Id, Instances] : Here.Instances)
    for (const Access *A : Info[&Info.N.Statements[Id]].Accesses) {
      if (A->Target != Scalar)
        continue;
      Set Own = Instances & Here.Context;
      for (unsigned Dimension = 0; Dimension < Rank; ++Dimension)
        Own &= equals(subscript(Dimension), A->Subscripts[Dimension]);
      Cells = (Cells | Own.projectOut(isCounter)).coalesce();
      if (Scalar->isVariable())
        break;
    }
  if (Cells.isEmpty())
    return;

  auto IsSingle = [&](unsigned Dimension) {
    Var X = subscript(Dimension);
    return pairsAlong(Cells, X).isSubsetOf(equals(X, X.copy(1)));
  };
  Layout &L = Here.Scalars[Scalar->Id];
  if (Scalar->isVariable() && all_of(seq(Rank), IsSingle)) {
    L.BufferIndex = addBuffer(Scalar->Name, Scalar->Ty, {}, Here.Tile);
    L.Live = Cells.projectOut([](Var V) { return V.K == Var::Temporary; });
  } else {
    L = addLayout(Scalar->Name, Scalar->Ty, Cells.projectOut(isRowOrLane), Rank,
                  Here.Context, Before);
    std::optional<unsigned> Last =
        Here.Tile && Here.Tile->Lanes.Size > 1
            ? Here.Tile->Lanes[*Node.Statements[0]].Depth
            : vectorDepth(Info, Node, Scalar);
    std::vector<Formula> &Extents = Out.Buffers[L.BufferIndex].Extents;
    for (unsigned I = 0; I + 1 < L.Kept.size(); ++I)
      if (L.Kept[I].first == Last && *Last < Scalar->Scope) {
        std::swap(L.Kept[I], L.Kept[I + 1]);
        std::swap(Extents[I], Extents[I + 1]);
      }
  }
  if (!Rank)
    Out.Results[Scalar] = L.BufferIndex;
}

void Lowering::hold(const Access *Held, State &Here,
                    std::vector<AstNode> &Before, std::vector<AstNode> &After) {
  if (Held->Target->K == Array::Scalar)
    if (auto It = Here.Scalars.find(Held->Target->Id);
        It == Here.Scalars.end() || It->second.Kept.empty())
      return;
  auto IsInner = [&](Var V) {
    return isCounter(V) && !(Info[Held].Follows & bit(V.Index));
  };
  Set Used = Set::empty(), Written = Set::empty();
  const Statement *User = nullptr;
  for (const auto &[Id, Instances] : Here.Instances) {
    const Statement &S = Info.N.Statements[Id];
    for (const Access *A : Info[&S].Accesses) {
      if (!A->isObviouslySameCell(*Held))
        continue;
      Set Own = (Instances & A->Domain).projectOut(IsInner);
      Used = (Used | Own).coalesce();
      User = &S;
      if (A == S.Write)
        Written = (Written | Own).coalesce();
    }
  }
  if (!User)
    return;

  Layout L{addBuffer("held." + Held->Target->Name, Held->Ty, {}, Here.Tile),
           {},
           Used.projectOut(isCounter)};
  Expr &Read = Out.Exprs.emplace_back(Expr::Read, Held->Ty);
  Read.Cell = const_cast<Access *>(Held);
  AstNode Load = assign(
      {User, &Read, nullptr, nullptr, bufferCell(L, {}), &L.Live}, Used, Here);
  AstNode Store = assign({User, &Read, nullptr, Held, {}}, Written, Here);
  auto WriteOf = [](AstNode &Node) {
    return (Node.K == AstNode::If ? Node.Children[0] : Node).Write;
  };
  if (auto Write = WriteOf(Store))
    Write->Reads[&Read] = bufferCell(L, {});
  if (auto Write = WriteOf(Load))
    if (Here.Tile && !Here.Partial && Here.Tile->Rows.Size > 1) {
      // A short sum leaves too little time for the next tile alone.
      const Axis &Lanes = Here.Tile->Lanes;
      Write->LookAhead = {{Here.Tile->Rows.Time, 1}};
      if (Lanes.Size > 1)
        Write->LookAhead.push_back(
            {Lanes.Time, Lanes.SizePerScale ? 2 * Lanes.Size : 2, true});
    }
  Before.push_back(std::move(Load));
  After.push_back(std::move(Store));
  Here.Held.emplace_back(Held, L);
}
