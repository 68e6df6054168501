//===- Stencils.cpp - Neighbours that stay in registers -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LoopForms.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

/// The width of the widest value, if \p Node is plain arithmetic on whole
/// vectors.
static std::optional<unsigned> findWidestBits(const Ast &Program,
                                              const AstNode &Node, Var Step) {
  const Assignment *A = Node.Write.get();
  if (!A || A->OnlyIf || !A->Mask.isConstant(1) || !A->Formulas.empty() ||
      !isContiguous(A->Target, Step))
    return std::nullopt;
  unsigned Bits = 0;
  for (const Expr *E : postOrder(A->Stored)) {
    if (E->OnlyIf || E->MayTrap || E->SetsErrno || E->K == Expr::Lookup ||
        (E->Opcode == Instruction::Call && !isa<IntrinsicInst>(E->Source)))
      return std::nullopt;
    Bits = std::max(Bits, E->Ty->getScalarSizeInBits());
  }
  for (const Cell &C : make_second_range(A->Reads))
    if (!isContiguous(C, Step) &&
        (any_of(C.Subscripts,
                [&](const Formula &F) { return F.involves(Step); }) ||
         (!C.Memory &&
          Program.Buffers[C.BufferIndex].Place == Buffer::Registers)))
      return std::nullopt;
  return Bits;
}

namespace {
/// What the taps of a stream have in common.
struct Stream {
  const Array *Of;
  Type *Ty;
  /// Without the constant of the last, unless they are not linear.
  std::vector<Formula> Subscripts;
};
} // namespace

/// Sums up the linear terms of \p F, so that equal cells look alike.
static Formula normalize(const Formula &F) {
  std::optional<Linear> L = F.linear();
  return L ? Formula(*L) : F;
}

/// Whether \p Read sees nothing that the current run of a parallel loop writes.
static bool readsOldValues(const Survey &Info, ArrayRef<AstNode> Writes,
                           unsigned Rows, const Expr *Read) {
  return all_of(Info.Deps, [&](const Dependence &D) {
    if (D.TargetAccess != Read->Cell)
      return true;
    const AstNode *Own = find_if(Writes, [&](const AstNode &Node) {
      return Node.Write->Stored == D.Source->Stored;
    });
    if (Own == Writes.end())
      return true;
    // The rows and the loop go over counters that the write follows evenly.
    const AccessDigest &Written = Info[D.SourceAccess];
    return D.Level < D.Signs.size() &&
           D.Level <
               unsigned(countr_zero(Written.Follows & ~Written.Divided)) &&
           (Rows == 1 || any_of(
                             Own->Write->Target.Subscripts,
                             [](const Formula &F) {
                               return F.slope(Var::row()).value_or(0);
                             }));
  });
}

static void makeStencil(const Survey &Info, Ast &Program, AstNode &Loop,
                        unsigned Rows) {
  unsigned VectorBits = Info.Target.VectorBits;
  ArrayRef<AstNode> Writes = writesOf(Loop);
  unsigned WidestBits = 8;
  for (const AstNode &Node : Writes) {
    std::optional<unsigned> Bits = findWidestBits(Program, Node, Loop.Bound);
    if (!Bits || !isPowerOf2_32(*Bits) || *Bits > 64)
      return;
    WidestBits = std::max(WidestBits, *Bits);
  }
  StencilLoop Form{{}, VectorBits / WidestBits};
  SmallVector<Stream, 8> Streams;
  auto AddTap = [&](const Cell &C, StencilLoop::Tap Tap) {
    Stream Own{C.Memory, C.Ty, {}};
    for (const Formula &F : C.Subscripts)
      Own.Subscripts.push_back(
          normalize(F.substitute({{Var::row(), Tap.Row}})));
    if (std::optional<Linear> Last = Own.Subscripts.back().linear()) {
      Tap.Offset = std::exchange(Last->Constant, 0);
      Own.Subscripts.back() = Formula(*Last);
    }
    for (auto [Other, Taps] : zip(Streams, Form.Streams))
      if (Other.Of == Own.Of && Other.Ty == Own.Ty &&
          Other.Subscripts == Own.Subscripts &&
          2 * std::abs(Tap.Offset - Taps[0].Offset) < Form.Lanes)
        return Taps.push_back(Tap);
    Streams.push_back(std::move(Own));
    Form.Streams.push_back({Tap});
  };
  bool AreStatements = all_of(Writes, [&](const AstNode &Node) {
    return any_of(Info.N.Statements, [&](const Statement &S) {
      return S.Stored == Node.Write->Stored;
    });
  });
  for (unsigned Row : seq(Rows))
    for (auto [Index, Node] : enumerate(Writes))
      for (const Expr *E : postOrder(Node.Write->Stored))
        if (auto It = Node.Write->Reads.find(E);
            It != Node.Write->Reads.end() &&
            isContiguous(It->second, Loop.Bound) &&
            // Else the subscript counts smaller units than lanes.
            It->second.Subscripts.back().slope(Loop.Bound) == 1 &&
            (none_of(Writes,
                     [&](const AstNode &Any) {
                       return Any.Write->Target.Memory == It->second.Memory;
                     }) ||
             (AreStatements && readsOldValues(Info, Writes, Rows, E))))
          AddTap(It->second, {unsigned(Index), E, Row, 0});

  bool HasNeighbours = false;
  for (auto &Taps : Form.Streams) {
    sort(Taps, [](auto &X, auto &Y) {
      return std::tie(X.Offset, X.Row, X.Write) <
             std::tie(Y.Offset, Y.Row, Y.Write);
    });
    for (StencilLoop::Tap &Tap : reverse(Taps))
      Tap.Offset -= Taps[0].Offset;
    HasNeighbours |= Taps.back().Offset > 0;
  }
  if (!HasNeighbours)
    return;
  Loop.Treatment = AstNode::LeaveAlone;
  Loop.Form = std::make_shared<TileLoop>(TileLoop{std::move(Form)});
  Program.VectorBits = VectorBits;
}

void polly::refineStencils(const Survey &Info, Ast &Program) {
  // A vector as long as a line of the cache nearly always straddles two, so its
  // load costs more than a shift. Shorter ones are better loaded.
  const Machine &M = Info.Target;
  if (M.VectorBits < 8 * Machine::LineBytes || M.VScale || !M.HasPredicates ||
      !Info.Opts.Vectorization)
    return;
  auto Visit = [&](auto &Self, AstNode &Node, unsigned Rows) -> void {
    if (Node.K == AstNode::Tile && Node.Lanes.isVector())
      return;
    if (Node.K == AstNode::For && Node.IsParallel &&
        Node.Role == AstNode::Serial &&
        Node.Treatment ==
            (Rows > 1 ? AstNode::VectorizeOnly : AstNode::InterleaveLittle))
      makeStencil(Info, Program, Node, Rows);
    for (AstNode &Child : Node.Children)
      Self(Self, Child, Node.K == AstNode::Tile ? Node.Rows : Rows);
  };
  Visit(Visit, Program.Body, 1);
}
