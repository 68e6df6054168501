//===- Packs.cpp - Lowers the copies of packed operands -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/IR/DerivedTypes.h"

using namespace llvm;
using namespace llvm::polly;

static const Axis &panelsOf(const PlanNode &Tile, const Pack &P) {
  return P.AlongLanes ? Tile.Lanes : Tile.Rows;
}

/// Performs \p Copies, which lie in the current panel.
AstNode Lowering::copyPanel(const PlanNode &Tile, const Pack &P,
                            const Layout &L, const Set &Copies, State Here) {
  unsigned Id = P.User->Id;
  Here.Packed.clear();
  Here.Instances = {{Id, Copies}};
  auto CopyFrom = [&](auto &Self, unsigned Level, State At,
                      std::vector<Formula> Subscripts) -> AstNode {
    if (Level == P.Depths.size()) {
      Cell Target = bufferCell(L, Subscripts);
      Target.Subscripts.push_back(P.AlongLanes ? Var::lane() : Var::row());
      Target.IsPadded = true;
      return assign({P.User, P.Operand, nullptr, nullptr, Target},
                    At.Instances.at(Id), At);
    }
    Var Time = newTime(At);
    At.IsInLongLoop = true;
    At.Instances.at(Id) &= equals(Var::counter(P.Depths[Level]), Time);
    Subscripts.push_back(Time);
    return scan(
        Time, At,
        [&](const State &Inner) {
          return Self(Self, Level + 1, Inner, Subscripts);
        },
        [](AstNode &For) { For.Treatment = AstNode::LeaveAlone; });
  };
  return lockstep(Tile, Packing, !P.AlongLanes, P.AlongLanes, Here,
                  [&](const State &Inner) {
                    return CopyFrom(CopyFrom, 0, Inner,
                                    {panelsOf(Tile, P).Time});
                  });
}

/// Brings the current panel as far as the current tile reads.
AstNode Lowering::copyOnDemand(const PlanNode &Tile, const Pack &P,
                               const Layout &L, const Set &Copies,
                               const State &Here,
                               std::vector<AstNode> &Prologue) {
  // For each panel, the least progress that is not yet copied.
  Buffer Packed = Out.Buffers[L.BufferIndex];
  AstNode Note;
  Note.K = AstNode::Note;
  Note.BufferIndex =
      addBuffer(Packed.Name + ".next",
                Type::getInt64Ty(Packed.Ty->getContext()), {Packed.Extents[0]});
  AstNode &Reset = Prologue.emplace_back();
  Reset.K = AstNode::For;
  Reset.Treatment = AstNode::LeaveAlone;
  Reset.Bound = newTemporary();
  Reset.Arguments = {0, Formula(Formula::Subtract, {Packed.Extents[0], 1})};
  Note.Arguments = {Reset.Bound, -int64_t(MaxCounter)};
  Reset.Children.push_back(Note);

  Var From = newTemporary(), To = newTemporary();
  Aff Progress = P.progress();
  std::vector<Formula> Subscripts(L.Kept.size(), panelsOf(Tile, P).Time);
  Formula Panel = bufferCell(L, Subscripts).Subscripts[0];
  Set Reads = Here.Instances.at(P.User->Id) & Here.Context;
  Set Any = Reads.projectOut(isCounter);
  std::vector<AstNode> Update(2);
  Update[0].K = AstNode::Fetch;
  Update[0].Bound = From;
  Update[0].BufferIndex = Note.BufferIndex;
  Update[0].Arguments = {Panel};
  Update[1].K = AstNode::Let;
  Update[1].Bound = To;
  Update[1].Arguments = {Formula(Reads.maximum(Progress, isCounter).gist(Any))};

  // What is known of the two ends spares the copy most of its tests.
  State Due = Here;
  Due.Context &= (Reads & equals(Progress, To)).projectOut(isCounter).hull() &
                 (Aff(From) <= To);
  AstNode Copy = copyPanel(Tile, P, L,
                           Copies & (Progress >= From) & (Progress <= To), Due);
  Note.Arguments = {Panel, Formula(Formula::Add, {To, 1})};
  Update.push_back(when(Formula(Formula::LessOrEqual, {From, To}),
                        block({std::move(Copy), Note})));
  Update.back().IsRare = true;
  return when(Formula(Any.gist(Here.Context)), block(std::move(Update)));
}

/// Has the threads copy all panels between them, ahead of their loop.
void Lowering::copyTogether(const PlanNode &Tile, const Pack &P,
                            const Layout &L, const Set &Copies,
                            const Frame &Scope) {
  const Axis &Panels = panelsOf(Tile, P);
  Out.Buffers[L.BufferIndex].IsPerThread = false;
  State All = *Scope.Entry;
  All.Instances = {{P.User->Id, Copies}};
  Scope.Prologue->push_back(scan(
      Panels.Time, All,
      [&](const State &Inner) { return copyPanel(Tile, P, L, Copies, Inner); },
      [&](AstNode &For) {
        if (Panels.SizePerScale)
          stepByWidth(For, Panels);
        For.Treatment = AstNode::LeaveAlone;
        For.Role = AstNode::Shared;
      }));
  Scope.Prologue->emplace_back().K = AstNode::Barrier;
}

/// Whether both packs would copy the same values at the same times, as those of
/// the two halves of a complex product do.
static bool areTwins(const PlanNode &Tile, const Pack &P, const Pack &Q) {
  auto Form = [](const Pack &X) {
    return std::tie(X.AlongLanes, X.Depths, X.NumLoopsInside, X.Descends,
                    X.IsShared);
  };
  const Expr &A = *P.Operand, &B = *Q.Operand;
  // A read gives zero where it is not made, so its condition counts too.
  auto IsPlainRead = [](const Expr &E) {
    return E.K == Expr::Read && !E.OnlyIf;
  };
  return Form(P) == Form(Q) &&
         panelsOf(Tile, P)[*P.User].Position ==
             panelsOf(Tile, Q)[*Q.User].Position &&
         (IsPlainRead(A) && IsPlainRead(B)
              ? A.Cell->isObviouslySameCell(*B.Cell)
              : A.isObviouslySame(B));
}

/// Provides the current panel, and redirects its user's reads.
AstNode Lowering::lowerPack(const PlanNode &Tile, const Pack &P, State &Here) {
  std::vector<AstNode> Steps;
  Frame Scope = P.NumLoopsInside ? Frames.end()[-int(P.NumLoopsInside)]
                                 : Frame{&Here, &Steps};
  const Axis &Panels = panelsOf(Tile, P);
  for (const auto &[Earlier, Its] : Here.Packed) {
    auto RunTogether = [&, Other = Earlier->User](const State &At) {
      return At.Instances.at(Other->Id).isEqualTo(At.Instances.at(P.User->Id));
    };
    if (areTwins(Tile, *Earlier, P) && RunTogether(Here) &&
        RunTogether(*Scope.Entry)) {
      Here.Packed.emplace_back(&P, Its);
      return {};
    }
  }

  // { Copy[counters of the operand] }, for the panel, over the whole scope.
  Set Copies =
      (Scope.Entry->Instances.at(P.User->Id) & Panels.block(*P.User))
          .projectOut([&](Var V) {
            return isCounter(V) && !(Info.follows(P.Operand) & bit(V.Index));
          });
  Set Cells = Copies & Scope.Entry->Context & equals(subscript(0), Panels.Time);
  for (auto [I, Depth] : enumerate(P.Depths))
    Cells &= equals(subscript(I + 1), Var::counter(Depth));
  Cells = Cells.projectOut([&](Var V) {
    return isCounter(V) || (V == Panels.Time && P.NumLoopsInside);
  });
  Layout L = addLayout("packed" + std::to_string(Out.Buffers.size()),
                       P.Operand->Ty, Cells, P.Depths.size() + 1,
                       Scope.Entry->Context, *Scope.Prologue, &Panels);
  if (Failed |= L.Kept.size() != P.Depths.size() + 1; Failed)
    return {};

  if (P.IsShared) {
    copyTogether(Tile, P, L, Copies, Scope);
  } else {
    AstNode Update = copyOnDemand(Tile, P, L, Copies, Here, *Scope.Prologue);
    Steps.push_back(std::move(Update));
  }
  L.Live = Copies;
  Here.Packed.emplace_back(&P, L);
  return block(std::move(Steps));
}
