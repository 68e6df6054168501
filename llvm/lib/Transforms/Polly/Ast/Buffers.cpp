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

using namespace llvm;
using namespace llvm::polly;

/// Small enough for any thread, and for a recursive function.
static constexpr uint64_t MaxStackBytes = 16 * 1024;

static Var subscript(unsigned Dimension) {
  return {Var::Temporary, uint16_t(Dimension)};
}

unsigned Lowering::addBuffer(std::string Name, Type *Ty,
                             std::vector<Formula> Extents, bool IsRegisters) {
  double Bytes = Info.N.Root->getHeader()->getDataLayout().getTypeAllocSize(Ty);
  for (const Formula &Extent : Extents)
    Bytes *= Extent.K == Formula::Constant ? Extent.Value : MaxStackBytes + 1;
  bool IsOnStack = Extents.empty() || StackBytes + Bytes <= MaxStackBytes;
  if (IsOnStack && !Extents.empty())
    StackBytes += Bytes;
  Out.Buffers.push_back({std::move(Name), Ty,
                         IsRegisters ? Buffer::Registers
                         : IsOnStack ? Buffer::Stack
                                     : Buffer::Heap,
                         std::move(Extents)});
  return Out.Buffers.size() - 1;
}

/// The values of one subscript in \p Cells, twice over.
static Set pairsAlong(const Set &Cells, unsigned Dimension) {
  Var X = subscript(Dimension);
  Set Line =
      Cells.projectOut([&](Var V) { return V.K == Var::Temporary && V != X; })
          .coalesce();
  return Line & Line.toCopy(1, [&](Var V) { return V == X; });
}

/// Makes a buffer for the bounding box of \p Cells, the largest that it gets.
Lowering::Layout Lowering::addLayout(std::string Name, Type *Ty,
                                     const Set &Cells, unsigned Rank,
                                     const Set &Context,
                                     std::vector<AstNode> &Prologue,
                                     unsigned Innermost) {
  Layout Result;
  std::vector<Formula> Extents;
  for (unsigned Dimension = 0; Dimension < Rank; ++Dimension) {
    Var X = subscript(Dimension);
    Set Pairs = pairsAlong(Cells, Dimension);
    Aff Length = Aff(X.copy(1)) - X + 1;
    std::optional<int64_t> Most = Pairs.constantMaximum(Length);
    if (Most == 1 && Innermost == 1)
      continue;
    // A constant makes addresses cheaper, unless it wastes too much.
    Extents.push_back(Most && *Most <= 4096
                          ? Formula(*Most)
                          : Formula(Pairs.maximum(Length, isNotParam)
                                        .orElse(1)
                                        .gist(Info.N.Assumed.Context)));
    AstNode &Let = Prologue.emplace_back();
    Let.K = AstNode::Let;
    Let.Bound = newTemporary();
    Let.Arguments = {
        Formula(Pairs.minimum(X, [](Var V) { return V.K == Var::Temporary; })
                    .gist(Context))};
    Result.Kept.emplace_back(Dimension, Let.Bound);
  }
  if (Innermost > 1)
    Extents.push_back(Innermost);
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
      Lanes = Inner.Lanes[*Lead].Depth;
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
    return pairsAlong(Cells, Dimension).isSubsetOf(equals(X, X.copy(1)));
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
    if (Here.Tile && !Here.Partial && Here.Tile->Rows.Size > 1)
      Write->LookAhead = {Here.Tile->Rows.Time, 1};
  Before.push_back(std::move(Load));
  After.push_back(std::move(Store));
  Here.Held.emplace_back(Held, L);
}

/// Brings the current panel up to date, and redirects its user's reads.
AstNode Lowering::lowerPack(const PlanNode &Tile, const Pack &P, State &Here) {
  std::vector<AstNode> Steps;
  Frame Scope = P.NumLoopsInside ? Frames.end()[-int(P.NumLoopsInside)]
                                 : Frame{&Here, &Steps};
  const Statement &User = *P.User;
  const Axis &Along = P.AlongLanes ? Tile.Lanes : Tile.Rows;
  Aff Progress = P.progress();

  // { Copy[counters of the operand] }, for the panel, over the whole scope.
  Set Copies =
      (Scope.Entry->Instances.at(User.Id) & Along.block(User))
          .projectOut([&](Var V) {
            return isCounter(V) && !(Info.follows(P.Operand) & bit(V.Index));
          });
  Set Cells = Copies & Scope.Entry->Context & equals(subscript(0), Along.Time);
  for (auto [I, Depth] : enumerate(P.Depths))
    Cells &= equals(subscript(I + 1), Var::counter(Depth));
  Cells = Cells.projectOut([&](Var V) {
    return isCounter(V) || (V == Along.Time && P.NumLoopsInside);
  });
  std::string Name = "packed" + std::to_string(Out.Buffers.size());
  Layout L = addLayout(Name, P.Operand->Ty, Cells, P.Depths.size() + 1,
                       Scope.Entry->Context, *Scope.Prologue, Along.Size);
  if (Failed |= L.Kept.size() != P.Depths.size() + 1; Failed)
    return {};

  // For each panel, the least progress that is not yet copied.
  Formula NumPanels = Out.Buffers[L.BufferIndex].Extents[0];
  AstNode Note;
  Note.K = AstNode::Note;
  Note.BufferIndex =
      addBuffer(Name + ".next", Type::getInt64Ty(P.Operand->Ty->getContext()),
                {NumPanels});
  AstNode &Reset = Scope.Prologue->emplace_back();
  Reset.K = AstNode::For;
  Reset.Treatment = AstNode::LeaveAlone;
  Reset.Bound = newTemporary();
  Reset.Arguments = {0, Formula(Formula::Subtract, {NumPanels, 1})};
  Note.Arguments = {Reset.Bound, -int64_t(MaxCounter)};
  Reset.Children.push_back(Note);

  Var From = newTemporary(), To = newTemporary();
  Formula Panel(Formula::Subtract, {Along.Time, L.Kept[0].second});
  Set Reads = Here.Instances.at(User.Id) & Here.Context;
  std::vector<AstNode> Update(2);
  Update[0].K = AstNode::Fetch;
  Update[0].Bound = From;
  Update[0].BufferIndex = Note.BufferIndex;
  Update[0].Arguments = {Panel};
  Update[1].K = AstNode::Let;
  Update[1].Bound = To;
  Set Any = Reads.projectOut(isCounter);
  Update[1].Arguments = {Formula(Reads.maximum(Progress, isCounter).gist(Any))};

  State Copying = Here;
  Copying.Packed.clear();
  Copying.Instances = {
      {User.Id, Copies & (Progress >= From) & (Progress <= To)}};
  auto CopyFrom = [&](auto &Self, unsigned Level, State At,
                      std::vector<Formula> Subscripts) -> AstNode {
    if (Level == P.Depths.size()) {
      Cell Target = bufferCell(L, Subscripts);
      Target.Subscripts.push_back(P.AlongLanes ? Var::lane() : Var::row());
      Target.IsPadded = true;
      return assign({&User, P.Operand, nullptr, nullptr, Target},
                    At.Instances.at(User.Id), At);
    }
    Var Time = newTime(At);
    At.IsInLongLoop = true;
    At.Instances.at(User.Id) &= equals(Var::counter(P.Depths[Level]), Time);
    Subscripts.push_back(Time);
    return scan(
        Time, At,
        [&](const State &Inner) {
          return Self(Self, Level + 1, Inner, Subscripts);
        },
        [](AstNode &For) { For.Treatment = AstNode::LeaveAlone; });
  };
  AstNode Copy = lockstep(Tile, !P.AlongLanes, P.AlongLanes, Copying,
                          [&](const State &Inner) {
                            return CopyFrom(CopyFrom, 0, Inner, {Along.Time});
                          });
  Note.Arguments = {Panel, Formula(Formula::Add, {To, 1})};
  Update.push_back(when(Formula(Formula::LessOrEqual, {From, To}),
                        block({std::move(Copy), Note})));
  Update.back().IsRare = true;
  Steps.push_back(
      when(Formula(Any.gist(Here.Context)), block(std::move(Update))));
  Here.Packed.emplace_back(&P, L);
  return block(std::move(Steps));
}
