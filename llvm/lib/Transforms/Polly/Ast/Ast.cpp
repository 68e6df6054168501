//===- Ast.cpp - A plan as a program --------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Ast/Ast.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace llvm::polly;

bool Ast::usesHeap() const {
  return any_of(Buffers,
                [](const Buffer &B) { return B.Place == Buffer::Heap; });
}

/// The operators that stand between the operands of \p E, if C has any.
static SmallVector<StringRef, 2> symbolsOf(const Expr &E) {
  if (auto *Call = dyn_cast_or_null<CallInst>(E.Source);
      Call && Call->getIntrinsicID() == Intrinsic::fmuladd)
    return {"*", "+"};
  if (E.Opcode == Instruction::Select)
    return {"?", ":"};
  auto *Compare = dyn_cast_or_null<CmpInst>(E.Source);
  StringRef Name = Compare ? CmpInst::getPredicateName(Compare->getPredicate())
                           : Instruction::getOpcodeName(E.Opcode);
  // A prefix tells only the type.
  static constexpr std::pair<StringLiteral, StringLiteral> Symbols[] = {
      {"add", "+"},  {"sub", "-"},   {"mul", "*"}, {"div", "/"}, {"rem", "%"},
      {"shl", "<<"}, {"shr", ">>"},  {"and", "&"}, {"xor", "^"}, {"or", "|"},
      {"eq", "=="},  {"icmp", "=="}, {"ne", "!="}, {"lt", "<"},  {"le", "<="},
      {"gt", ">"},   {"ge", ">="}};
  for (auto [Ending, Symbol] : Symbols)
    if (E.Operands.size() == 2 && Name.ends_with(Ending))
      return {Symbol};
  return {};
}

static StringRef nameOf(const CallInst &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  return Name.consume_front("llvm.") ? Name.split('.').first : Name;
}

namespace {

struct Printer {
  const Ast &Program;
  raw_ostream &OS;
  const Nest *Source;

  void print(const Cell &C) {
    OS << (C.Memory ? C.Memory->Name : Program.Buffers[C.BufferIndex].Name);
    for (const Formula &Subscript : C.Subscripts)
      OS << '[' << Subscript << ']';
  }

  /// Whether \p E has at most \p Left nodes when it is unfolded.
  static bool isShort(const Expr *E, const Assignment &A, int &Left) {
    --Left;
    return Left >= 0 && (A.Reads.contains(E) || E->K == Expr::Hoisted ||
                         all_of(E->Operands, [&](const Expr *Operand) {
                           return isShort(Operand, A, Left);
                         }));
  }

  void printInvariant(const Expr &E) {
    if (auto *Real = dyn_cast<ConstantFP>(E.Source)) {
      OS << format("%g", Real->getValue().convertToDouble());
    } else if (auto *Whole = dyn_cast<ConstantInt>(E.Source)) {
      Whole->getValue().print(OS, /*isSigned=*/Whole->getBitWidth() > 1);
    } else {
      std::string Name = getSourceName(E, *Source->Root);
      OS << (Name.empty() ? "invariant" : Name);
    }
  }

  void print(const Expr *E, const Assignment &A, bool IsOperand = false) {
    if (auto It = A.Reads.find(E); It != A.Reads.end())
      return print(It->second);
    if (E->K == Expr::LiveIn || E->K == Expr::Hoisted)
      return printInvariant(*E);
    if (Instruction::isCast(E->Opcode))
      return print(E->Operands[0], A, IsOperand);
    auto *Call = dyn_cast_or_null<CallInst>(E->Source);
    SmallVector<StringRef, 2> Symbols = symbolsOf(*E);
    auto Index = A.Formulas.find(E);
    if (Symbols.empty() && Index == A.Formulas.end()) {
      OS << (E->K == Expr::Lookup ? "load"
             : Call               ? nameOf(*Call)
                                  : Instruction::getOpcodeName(E->Opcode))
         << '(';
      interleaveComma(E->Operands, OS, [&](const Expr *X) { print(X, A); });
      OS << ')';
      return;
    }
    OS << (IsOperand ? "(" : "");
    if (Index != A.Formulas.end())
      OS << Index->second;
    for (auto [I, Operand] : enumerate(E->Operands)) {
      if (I)
        OS << ' ' << Symbols[I - 1] << ' ';
      print(Operand, A, /*IsOperand=*/true);
    }
    OS << (IsOperand ? ")" : "");
  }

  void print(const Assignment &A) {
    if (!A.Mask.isConstant(1))
      OS << "where (" << A.Mask << ") ";
    if (int Left = 60; Source && isShort(A.Stored, A, Left) &&
                       (!A.OnlyIf || isShort(A.OnlyIf, A, Left))) {
      if (A.OnlyIf) {
        OS << "if (";
        print(A.OnlyIf, A);
        OS << ") ";
      }
      print(A.Target);
      OS << " = ";
      print(A.Stored, A);
      OS << ";\n";
      return;
    }
    print(A.Target);
    OS << (A.Reads.contains(A.Stored) ? " = " : " = f(");
    SmallVector<const Expr *, 8> Leaves(make_first_range(A.Reads));
    ListSeparator Comma;
    for (const Expr *E : postOrder({A.OnlyIf, A.Stored}, Leaves))
      if (auto It = A.Reads.find(E); It != A.Reads.end()) {
        OS << Comma;
        print(It->second);
      }
    OS << (A.Reads.contains(A.Stored) ? ";\n" : ");\n");
  }

  void printBody(const AstNode &Body, unsigned Indent) {
    bool HasBraces =
        Body.K == AstNode::Block || (Source && Body.K == AstNode::If);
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
      if (Node.Rows == 1 && Node.Lanes.isScalar()) {
        OS << "once";
        return printBody(Node.Children[0], Indent);
      }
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

void Ast::print(raw_ostream &OS, const Nest *Source) const {
  for (const Buffer &B : Buffers) {
    if (B.Extents.empty())
      continue;
    OS << "  " << *B.Ty << ' ' << B.Name;
    for (const Formula &Extent : B.Extents)
      OS << '[' << Extent << ']';
    OS << (B.Place == Buffer::Heap ? "; // on the heap\n" : ";\n");
  }
  Printer{*this, OS, Source}.print(Body, 2);
}

void AstNode::walk(function_ref<void(const AstNode &)> Visit) const {
  Visit(*this);
  for (const AstNode &Child : Children)
    Child.walk(Visit);
}

void AstNode::substitute(const std::map<Var, Formula> &Values) {
  auto InAll = [&](auto &&Formulas) {
    for (Formula &F : Formulas)
      F = F.substitute(Values);
  };
  InAll(Arguments);
  if (Write) {
    // A copy of the node has the same assignment.
    if (Write.use_count() > 1)
      Write = std::make_shared<Assignment>(*Write);
    Write->Mask = Write->Mask.substitute(Values);
    InAll(Write->Target.Subscripts);
    InAll(make_second_range(Write->Formulas));
    for (Cell &C : make_second_range(Write->Reads))
      InAll(C.Subscripts);
  }
  for (AstNode &Child : Children)
    Child.substitute(Values);
}
