//===- Ast.cpp - A plan as a program --------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Ast/Ast.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace llvm::polly;

bool Ast::usesHeap() const {
  return any_of(Buffers,
                [](const Buffer &B) { return B.Place == Buffer::Heap; });
}

namespace {

struct Printer {
  const Ast &Program;
  raw_ostream &OS;

  void print(const Cell &C) {
    OS << (C.Memory ? C.Memory->Name : Program.Buffers[C.BufferIndex].Name);
    for (const Formula &Subscript : C.Subscripts)
      OS << '[' << Subscript << ']';
  }

  void print(const Assignment &A) {
    if (!A.Mask.isConstant(1))
      OS << "where (" << A.Mask << ") ";
    print(A.Target);
    OS << (A.Reads.contains(A.Stored) ? " = " : " = f(");
    SmallVector<const Expr *, 8> Leaves(make_first_range(A.Reads));
    ListSeparator Comma;
    for (const Expr *E : postOrder({A.Guard, A.Stored}, Leaves))
      if (auto It = A.Reads.find(E); It != A.Reads.end()) {
        OS << Comma;
        print(It->second);
      }
    OS << (A.Reads.contains(A.Stored) ? ";\n" : ");\n");
  }

  void printBody(const AstNode &Body, unsigned Indent) {
    bool HasBraces = Body.K == AstNode::Block;
    OS << (HasBraces ? " {\n" : "\n");
    print(Body, Indent + 2);
    if (HasBraces)
      OS.indent(Indent) << "}\n";
  }

  void print(const AstNode &Node, unsigned Indent) {
    if (Node.K == AstNode::Block) {
      for (const AstNode &Child : Node.Children)
        print(Child, Indent);
      return;
    }
    OS.indent(Indent);
    std::string Bound = Node.Bound.name();
    switch (Node.K) {
    case AstNode::If:
      OS << "if (" << Node.Arguments[0] << ')';
      printBody(Node.Children[0], Indent);
      if (Node.Children.size() > 1) {
        OS.indent(Indent) << "else";
        printBody(Node.Children[1], Indent);
      }
      return;
    case AstNode::For:
      OS << (Node.Role == AstNode::Serial   ? ""
             : Node.Role == AstNode::Shared ? "shared "
                                            : "staged ")
         << "for (" << Bound << " = " << Node.Arguments[0] << "; " << Bound
         << " <= " << Node.Arguments[1] << "; " << Bound << "++)";
      return printBody(Node.Children[0], Indent);
    case AstNode::Let:
      OS << Bound << " = " << Node.Arguments[0] << ";\n";
      return;
    case AstNode::Fetch:
      OS << Bound << " = " << Program.Buffers[Node.BufferIndex].Name << '['
         << Node.Arguments[0] << "];\n";
      return;
    case AstNode::Note:
      OS << Program.Buffers[Node.BufferIndex].Name << '[' << Node.Arguments[0]
         << "] = " << Node.Arguments[1] << ";\n";
      return;
    case AstNode::Tile:
      OS << "lockstep (row < " << Node.Rows << ", lane < "
         << Node.Lanes * Node.Vectors << ')';
      return printBody(Node.Children[0], Indent);
    case AstNode::Fork:
      OS << "on threads";
      return printBody(Node.Children[0], Indent);
    case AstNode::Barrier:
      OS << "barrier;\n";
      return;
    default:
      return print(*Node.Write);
    }
  }
};

} // namespace

void Ast::print(raw_ostream &OS) const {
  for (const Buffer &B : Buffers) {
    if (B.Extents.empty())
      continue;
    OS << "  " << *B.Ty << ' ' << B.Name;
    for (const Formula &Extent : B.Extents)
      OS << '[' << Extent << ']';
    OS << (B.Place == Buffer::Heap ? "; // on the heap\n" : ";\n");
  }
  Printer{*this, OS}.print(Body, 2);
}
