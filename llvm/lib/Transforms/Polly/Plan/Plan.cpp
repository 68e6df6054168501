//===- Plan.cpp - A new order for the instances of a nest -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Plan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace llvm::polly;

Axis Axis::along(const Group &G, unsigned Depth) {
  Axis Result;
  for (const Statement *S : G)
    Result.Coordinates[S->Id] = {Linear{{{Var::counter(Depth), 1}}}, Depth};
  return Result;
}

Axis Axis::inBlocks(unsigned BlockSize, unsigned TimeIndex) const {
  return {Coordinates, BlockSize, Var{Var::Time, uint16_t(TimeIndex)}};
}

Set Axis::block(const Statement &S) const {
  Aff Offset = Aff((*this)[S].Position) - Aff(origin());
  return (Offset >= 0) & (Offset < Aff(width()));
}

void Axis::requireForAll(Linear &Bound, const Statement &S) const {
  Var Counter = Var::counter(*(*this)[S].Depth);
  int64_t C = Bound[Counter];
  if (!C)
    return;
  Bound.add(-C, (*this)[S].Position);
  Bound.add(C, origin());
  // The last position is then the hardest.
  if (C < 0) {
    Bound.add(C, width());
    Bound.Constant -= C;
  }
}

const Cache::Use *Cache::find(const Access *Cell) const {
  const Use *It = find_if(Uses, [&](const Use &U) { return U.Cell == Cell; });
  return It == Uses.end() ? nullptr : It;
}

SmallVector<Aff, 4> Cache::placeOf(const Use &U) const {
  Aff Position(Lanes[*U.By].Position);
  SmallVector<Aff, 4> Place;
  for (auto [Subscript, Slope] : zip(U.Cell->Subscripts, Slopes))
    Place.push_back(Subscript - Position * Slope);
  Place.push_back(Position - Aff(Lanes.origin()));
  return Place;
}

static PlanNode makeParent(PlanNode::Kind K, std::vector<PlanNode> Children) {
  PlanNode Node;
  Node.K = K;
  for (const PlanNode &Child : Children)
    for (const Statement *S : Child.Statements)
      if (!Node.contains(S))
        Node.Statements.push_back(S);
  sort(Node.Statements, [](auto *A, auto *B) { return A->Id < B->Id; });
  Node.Children = std::move(Children);
  return Node;
}

static PlanNode makeParent(PlanNode::Kind K, PlanNode Child) {
  std::vector<PlanNode> Children;
  Children.push_back(std::move(Child));
  return makeParent(K, std::move(Children));
}

PlanNode PlanNode::leaf(const Statement *S) {
  PlanNode Node;
  Node.K = Leaf;
  Node.Statements = {S};
  return Node;
}

PlanNode PlanNode::sequence(std::vector<PlanNode> Children) {
  return Children.size() == 1 ? std::move(Children[0])
                              : makeParent(Sequence, std::move(Children));
}

PlanNode PlanNode::choice(const Expr *Assumed, PlanNode IfAllPass,
                          PlanNode Otherwise) {
  PlanNode Node =
      makeParent(Choice, {std::move(IfAllPass), std::move(Otherwise)});
  Node.Assumed = Assumed;
  return Node;
}

PlanNode PlanNode::loop(Axis Scan, PlanNode Body) {
  PlanNode Node = makeParent(Loop, std::move(Body));
  Node.Scan = std::move(Scan);
  return Node;
}

PlanNode PlanNode::tile(Axis Rows, Axis Lanes, unsigned LanesPerVector,
                        PlanNode Body) {
  PlanNode Node = makeParent(Tile, std::move(Body));
  Node.Rows = std::move(Rows);
  Node.Lanes = std::move(Lanes);
  Node.LanesPerVector = LanesPerVector;
  return Node;
}

bool PlanNode::scansCounter(unsigned Depth) const {
  return K == Loop && Scan.Size == 1 &&
         all_of(Statements, [&](const Statement *S) {
           return Scan[*S].Position == Linear{{{Var::counter(Depth), 1}}};
         });
}

void PlanNode::walk(function_ref<void(const PlanNode &)> Visit) const {
  Visit(*this);
  for (const PlanNode &Child : Children)
    Child.walk(Visit);
}

static void printPositions(raw_ostream &OS, const Axis &A, const Group &G) {
  Polynomial First(A[*G[0]].Position);
  if (all_of(G, [&](auto *S) { return Polynomial(A[*S].Position) == First; })) {
    OS << First;
    return;
  }
  ListSeparator Semicolon("; ");
  for (const Statement *S : G)
    OS << Semicolon << 'S' << S->Id << ": " << Polynomial(A[*S].Position);
}

void PlanNode::print(raw_ostream &OS, unsigned Indent) const {
  for (const auto &[Id, Filter] : Filters)
    OS.indent(Indent) << "only S" << Id << " with " << Filter << '\n';
  if (NumTests)
    OS.indent(Indent) << "test " << NumTests << " of the conditions\n";
  if (Listed)
    OS.indent(Indent) << "list the " << Var::counter(*Listed).name()
                      << " that pass\n";
  for (const Array *Scalar : Private)
    OS.indent(Indent) << "private " << Scalar->Name << '\n';
  for (const Cache &C : Caches)
    OS.indent(Indent) << "cache " << C.array().Name
                      << (C.isWritten() ? " and write it back\n" : "\n");
  for (const Access *Cell : Held)
    OS.indent(Indent) << "hold " << *Cell << '\n';
  OS.indent(Indent);
  switch (K) {
  case Leaf:
    OS << 'S' << Statements[0]->Id;
    break;
  case Choice:
    OS << "choice, by whether all pass" << (IsHint ? " at first" : "");
    break;
  case Sequence:
    OS << "sequence";
    break;
  case Loop:
    printPositions(OS << "for ", Scan, Statements);
    if (Scan.Size > 1)
      OS << " in blocks " << Scan.Time.name() << " of "
         << Polynomial(Scan.width());
    if (Threads)
      OS << (Threads->NumStageLoops ? ", pipelined" : ", shared");
    break;
  case Tile:
    OS << "tile " << Rows.Size << " x " << Polynomial(Lanes.width());
    if (Rows.Size > 1)
      printPositions(OS << ", rows ", Rows, Statements);
    if (Lanes.Size > 1)
      printPositions(OS << ", lanes ", Lanes, Statements);
  }
  OS << '\n';
  for (const Pack &P : Packs)
    OS.indent(Indent + 2) << "pack " << *P.Operand << " along "
                          << (P.AlongLanes ? "lanes" : "rows") << " for "
                          << P.NumLoopsInside << " loops"
                          << (P.IsShared ? ", shared\n" : "\n");
  for (const PlanNode &Child : Children)
    Child.print(OS, Indent + 2);
}

SmallVector<const Expr *, 2> polly::testsLeft(const Statement &S,
                                              const Expr *Assumed) {
  SmallVector<const Expr *, 2> Tests = S.tests();
  if (Assumed && !Tests.empty() && Tests[0]->isObviouslySame(*Assumed))
    Tests.erase(Tests.begin());
  return Tests;
}

const Expr *polly::findMemoryRead(const Nest &N, const Expr *Read) {
  const Expr *Result = Read;
  if (Read->Cell->Target->K == Array::Scalar) {
    const Statement *Copy = find_singleton<const Statement>(
        N.Statements, [&](const Statement &S, bool) {
          return S.Write->Target == Read->Cell->Target ? &S : nullptr;
        });
    if (!Copy || Copy->OnlyIf || Copy->Stored->K != Expr::Read ||
        !Copy->Write->isObviouslySameCell(*Read->Cell) ||
        Copy->depth() != Read->Cell->Target->Scope ||
        !Read->Cell->Domain.isSubsetOf(Copy->Domain))
      return nullptr;
    Result = Copy->Stored;
  }
  return Result->Cell->Target->K == Array::Memory && !Result->OnlyIf ? Result
                                                                     : nullptr;
}

bool polly::mayTestFirstValues(const Nest &N, const Expr *Test) {
  return all_of(postOrder(Test), [&](const Expr *E) {
    return E->K == Expr::Read ? findMemoryRead(N, E) != nullptr
                              : E->K == Expr::LiveIn || E->K == Expr::Hoisted ||
                                    is_contained<unsigned>(
                                        {Instruction::FCmp, Instruction::ICmp,
                                         Instruction::And, Instruction::Or,
                                         Instruction::Xor, Instruction::Select},
                                        E->Opcode);
  });
}

unsigned polly::chooseChunk(unsigned Lanes, std::optional<int64_t> Length) {
  constexpr int64_t Least = 4, Most = 16;
  int64_t Chunk = std::min<int64_t>({Lanes, Most, Length.value_or(Most)});
  return Chunk < Least ? 0 : bit_floor<uint64_t>(Chunk);
}

std::string polly::describe(const NestLoop &L) {
  return L.Name.empty() ? "loop " + std::to_string(L.Id + 1)
                        : "'" + L.Name + "'";
}
