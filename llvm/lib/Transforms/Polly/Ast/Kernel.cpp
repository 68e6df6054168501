//===- Kernel.cpp - A tile apart from its nest ----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Ast/Kernel.h"
#include "llvm/Transforms/Polly/Ast/Size.h"
#include "llvm/Transforms/Polly/Ast/TileLoops.h"
#include <set>

using namespace llvm;
using namespace llvm::polly;

/// No other variables are such copies.
enum { ArgumentCopy = 2, DistanceCopy };

void polly::forEachCell(Assignment &A, function_ref<void(Cell &)> Visit) {
  Visit(A.Target);
  SmallVector<const Expr *, 16> Order =
      postOrder({A.OnlyIf, A.Stored, A.Target.Row});
  SmallVector<const Expr *, 8> Reads(make_first_range(A.Reads));
  DenseMap<const Expr *, size_t> Places;
  for (auto [Place, E] : enumerate(Order))
    Places[E] = Place;
  sort(Reads, [&](const Expr *X, const Expr *Y) {
    return Places.lookup(X) < Places.lookup(Y);
  });
  for (const Expr *Read : Reads)
    Visit(A.Reads[Read]);
}

namespace {

class KernelBuilder {
public:
  explicit KernelBuilder(Kernel &Out) : Out(Out) {}
  void run();

private:
  bool isOuter(const Formula &F) const {
    return !F.involves([&](Var V) { return Inner.count(V); });
  }
  Linear takeOuterTerms(Linear &Sum) const;
  Formula pass(Formula Outer);
  Formula liftConjunction(const Formula &All);
  Formula lift(const Formula &F);
  void countFromZero(AstNode &Node);
  void rebase(Cell &C);
  void lift(AstNode &Node);

  Kernel &Out;
  /// The variables that the kernel has values for.
  std::set<Var> Inner{Var::row(), Var::lane(), Var::vscale()};
};

} // namespace

Linear KernelBuilder::takeOuterTerms(Linear &Sum) const {
  Linear Outer;
  for (auto [V, Coefficient] : Sum.Coefficients)
    if (!Inner.count(V))
      Outer.Coefficients[V] = Coefficient;
  Sum.add(-1, Outer);
  return Outer;
}

/// Makes an argument of \p Outer, unless it is a constant.
Formula KernelBuilder::pass(Formula Outer) {
  if (std::optional<Linear> Sum = Outer.linear())
    Outer = Formula(*Sum);
  if (!Outer.involves([](Var) { return true; }))
    return Outer;
  for (const auto &[Name, Value] : Out.Arguments)
    if (Value == Outer)
      return Name;
  Var Name =
      Var{Var::Temporary, uint16_t(Out.Arguments.size())}.copy(ArgumentCopy);
  Out.Arguments.emplace_back(Name, std::move(Outer));
  return Name;
}

/// What \p F says to be at most zero.
static std::optional<Linear> asInequality(const Formula &F) {
  return F.K == Formula::LessOrEqual
             ? Formula(Formula::Subtract, F.Operands).linear()
             : std::nullopt;
}

/// Leaves one limit for each sum of inner variables, in a fixed order.
Formula KernelBuilder::liftConjunction(const Formula &All) {
  std::map<decltype(Linear::Coefficients), Formula> Limits;
  SmallVector<const Formula *, 8> Left{&All}, Others;
  while (!Left.empty()) {
    const Formula *Part = Left.pop_back_val();
    std::optional<Linear> Sum = asInequality(*Part);
    if (Part->K == Formula::And) {
      append_range(Left, make_pointer_range(Part->Operands));
    } else if (!Sum || isOuter(*Part)) {
      Others.push_back(Part);
    } else {
      Linear Limit{{}, -Sum->Constant};
      Limit.add(-1, takeOuterTerms(*Sum));
      auto [It, IsNew] = Limits.try_emplace(Sum->Coefficients, Limit);
      if (!IsNew)
        It->second = Formula(Formula::Min, {It->second, Formula(Limit)});
    }
  }
  Formula Result = 1;
  for (const auto &[Terms, Limit] : Limits)
    Result = Formula(Formula::And,
                     {Result, Formula(Formula::LessOrEqual,
                                      {Formula(Linear{Terms}), pass(Limit)})});
  for (const Formula *Part : Others)
    Result = Formula(Formula::And, {Result, lift(*Part)});
  return Result;
}

/// Leaves to the caller all of \p F that it can compute.
Formula KernelBuilder::lift(const Formula &F) {
  if (isOuter(F))
    return pass(F);
  if (std::optional<Linear> Sum = F.linear()) {
    // The constant stays, as it shows which cells are neighbours.
    Formula Offset = pass(Formula(takeOuterTerms(*Sum)));
    return Formula(Formula::Add, {Formula(*Sum), Offset});
  }
  if (F.K == Formula::And || asInequality(F))
    return liftConjunction(F);
  Formula Result = F;
  for (Formula &Operand : Result.Operands)
    Operand = lift(Operand);
  return Result;
}

void KernelBuilder::countFromZero(AstNode &Node) {
  if (Node.K == AstNode::For && isOuter(Node.Arguments[0])) {
    Formula First = Node.Arguments[0];
    if (!First.linear())
      First = pass(First);
    Node.Children[0].substitute(
        {{Node.Bound, Formula(Formula::Add, {Node.Bound, First})}});
    Node.Arguments = {0,
                      Formula(Formula::Subtract, {Node.Arguments[1], First})};
  }
  for (AstNode &Child : Node.Children)
    countFromZero(Child);

  // A loop that the caller knows to be skipped is one without iterations.
  if (Node.K != AstNode::If || Node.Children.size() != 1 ||
      !isOuter(Node.Arguments[0]))
    return;
  if (AstNode &Loop = Node.Children[0];
      Loop.K == AstNode::For && Loop.Arguments[0].isConstant(0) &&
      isOuter(Loop.Arguments[1]) && Loop.Arguments[1].K != Formula::Constant) {
    Loop.Arguments[1] =
        Formula(Formula::Select, {Node.Arguments[0], Loop.Arguments[1], -1});
    Loop.IsEntered = false;
    Node = AstNode(std::move(Loop));
  }
}

void KernelBuilder::rebase(Cell &C) {
  auto Origin = find_if(Out.Origins, [&](const Cell &Known) {
    return Known.Memory == C.Memory && Known.BufferIndex == C.BufferIndex;
  });
  if (Origin == Out.Origins.end()) {
    Origin = Out.Origins.insert(Origin, C);
    for (Formula &Start : Origin->Subscripts) {
      // The rows of an array of rows have no common base.
      if (std::optional<Linear> Sum = Start.linear(); Sum && !C.Row)
        Start =
            Formula(Linear{takeOuterTerms(*Sum).Coefficients, Sum->Constant});
      else if (C.Row || !isOuter(Start))
        Start = 0;
    }
  }
  for (auto [Subscript, Start] : zip(C.Subscripts, Origin->Subscripts))
    Subscript = Subscript == Start
                    ? Formula(0)
                    : lift(Formula(Formula::Subtract, {Subscript, Start}));
}

void KernelBuilder::lift(AstNode &Node) {
  for (Formula &Argument : Node.Arguments)
    Argument = lift(Argument);
  for (AstNode &Child : Node.Children)
    lift(Child);
  if (!Node.Write)
    return;
  Node.Write = std::make_shared<Assignment>(*Node.Write);
  Assignment &A = *Node.Write;
  // To fetch for a later tile, the kernel counts tiles from the present one.
  for (Assignment::Prefetch &Ahead : A.LookAhead)
    if (Var Time = Ahead.Time; !Inner.count(Time)) {
      Inner.insert(Ahead.Time = Time.copy(DistanceCopy));
      Out.Arguments.emplace_back(Ahead.Time, 0);
      Node.substitute({{Time, Formula(Formula::Add, {Time, Ahead.Time})}});
    }
  A.Mask = lift(A.Mask);
  forEachCell(A, [&](Cell &C) { rebase(C); });
  for (const Expr *E : postOrder({A.OnlyIf, A.Stored, A.Target.Row}))
    if (auto It = A.Formulas.find(E); It != A.Formulas.end())
      It->second = lift(It->second);
}

void KernelBuilder::run() {
  Out.Body.walk([&](const AstNode &Node) {
    if (is_contained({AstNode::For, AstNode::Let, AstNode::Fetch}, Node.K))
      Inner.insert(Node.Bound);
  });
  countFromZero(Out.Body);
  lift(Out.Body);
}

Kernel::Kernel(AstNode Tile) : Body(std::move(Tile)) {
  KernelBuilder(*this).run();
}

/// Whether \p Node chooses between the full and the masked form of a copy.
static bool choosesCopy(const AstNode &Node) {
  if (Node.K != AstNode::If || Node.Children.size() != 2 ||
      Node.Children[1].K != AstNode::Tile)
    return false;
  unsigned Writes = 0;
  Node.walk([&](const AstNode &Inner) { Writes += bool(Inner.Write); });
  return Writes == 2;
}

/// Whether \p Loop does the same wherever its counter begins, and has no use
/// for what LLVM would know of it in the nest.
static bool isSelfReliant(const AstNode &Loop) {
  return (Loop.Treatment == AstNode::LeaveAlone ||
          Loop.Treatment == AstNode::Unroll) &&
         (!Loop.Form ||
          std::holds_alternative<OptimisticLoop>(Loop.Form->How) ||
          std::holds_alternative<TransposingLoop>(Loop.Form->How));
}

bool polly::suitsKernel(const AstNode &Tile, ArrayRef<Buffer> Buffers) {
  // Full tiles that compute are equal more often than their edges.
  if (Tile.K != AstNode::Tile && !choosesCopy(Tile))
    return false;
  // A variable of the caller would have to live in memory.
  auto IsPassed = [&](unsigned Index) {
    return !Buffers[Index].Extents.empty() ||
           Buffers[Index].Place == Buffer::Registers;
  };
  // Tiles on packs and caches run for long, and other nests have their layout.
  bool UsesCopy = false, Suits = holdsLoop(Tile);
  auto Inspect = [&](const Cell &C) {
    UsesCopy |= C.IsPadded;
    Suits &= C.Memory || IsPassed(C.BufferIndex);
  };
  Tile.walk([&](const AstNode &Node) {
    if (Node.K == AstNode::For)
      Suits &= isSelfReliant(Node);
    if (Node.K == AstNode::Fetch || Node.K == AstNode::Note)
      Suits &= IsPassed(Node.BufferIndex);
    if (const Assignment *A = Node.Write.get()) {
      Inspect(A->Target);
      for_each(make_second_range(A->Reads), Inspect);
      Suits &= none_of(postOrder({A->OnlyIf, A->Stored}),
                       [](const Expr *E) { return E->SetsErrno; });
    }
  });
  return Suits && UsesCopy;
}
