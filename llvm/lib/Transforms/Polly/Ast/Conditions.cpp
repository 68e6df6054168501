//===- Conditions.cpp - Tests ahead of loops, and lists of what passes ----===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Polly/Plan/Cost.h"

using namespace llvm;
using namespace llvm::polly;

static AstNode note(unsigned BufferIndex, Formula Place, Formula Content) {
  AstNode Node;
  Node.K = AstNode::Note;
  Node.BufferIndex = BufferIndex;
  Node.Arguments = {std::move(Place), std::move(Content)};
  return Node;
}

static AstNode fetch(Var Into, unsigned BufferIndex, Formula Place) {
  AstNode Node;
  Node.K = AstNode::Fetch;
  Node.Bound = Into;
  Node.BufferIndex = BufferIndex;
  Node.Arguments = {std::move(Place)};
  return Node;
}

/// \p Test, with the reads of memory in place of the scalars that copy them.
static const Expr *onFirstValues(const Nest &N, const Expr *Test,
                                 std::deque<Expr> &Exprs) {
  DenseMap<const Expr *, const Expr *> Images;
  for (const Expr *E : postOrder(Test)) {
    Images[E] = E->K == Expr::Read ? findMemoryRead(N, E) : E;
    if (E->K != Expr::Operation)
      continue;
    Expr &Image = Exprs.emplace_back(*E);
    for (const Expr *&Operand : Image.Operands)
      Operand = Images[Operand];
    Images[E] = &Image;
  }
  return Images[Test];
}

/// Makes the next test. Gives a variable that is 1 if it passes, or fails if it
/// is for a \p Choice. Otherwise that is 0, as it is where there is no
/// instance.
Var Lowering::test(const State &Here, std::vector<AstNode> &Steps,
                   const PlanNode *Choice) {
  const Statement *For = &Info.N.Statements[Here.Instances.begin()->first];
  const Expr *Condition = testsLeft(*For, Here.Assumed)[Here.Settled];
  Type *Int64 = Type::getInt64Ty(Condition->Ty->getContext());
  Expr &Outcome = Out.Exprs.emplace_back(Expr::Operation, Int64);
  Outcome.Opcode = Instruction::ZExt;
  Outcome.Operands = {Choice && Choice->IsHint
                          ? onFirstValues(Info.N, Condition, Out.Exprs)
                          : Condition};
  if (Choice) {
    Expr &True = Out.Exprs.emplace_back(Expr::LiveIn, Condition->Ty);
    True.Source = ConstantInt::getTrue(Condition->Ty);
    Expr &Fails = Out.Exprs.emplace_back(Expr::Operation, Condition->Ty);
    Fails.Opcode = Instruction::Xor;
    Fails.Operands = {Outcome.Operands[0], &True};
    Outcome.Operands = {&Fails};
  }
  Cell Target;
  Target.BufferIndex = addBuffer("passes", Int64, {});
  Target.Ty = Int64;

  Set Instances = Set::empty();
  for (const Set &Own : make_second_range(Here.Instances))
    Instances |= Own.projectOut([&](Var V) {
      return isRowOrLane(V) ||
             (isCounter(V) && !(Info.follows(Condition) & bit(V.Index)));
    });
  // Even within a tile it is made once, on scalars.
  State Single = Here;
  Single.Tile = nullptr;
  Single.Partial = nullptr;
  if (Here.Tile)
    Single.Held.clear();
  Steps.push_back(note(Target.BufferIndex, 0, 0));
  AstNode &Once = Steps.emplace_back();
  Once.K = AstNode::Tile;
  Once.Children.push_back(assign({For, &Outcome, nullptr, nullptr, Target},
                                 Instances.coalesce(), Single));
  Steps.push_back(fetch(newTemporary(), Target.BufferIndex, 0));
  return Steps.back().Bound;
}

AstNode Lowering::lowerChoice(const PlanNode &Node, State Here) {
  State Tested = Here;
  for (const Statement *S : Node.Statements)
    if (S->tests() == testsLeft(*S, Node.Assumed))
      Tested.Instances.erase(S->Id);
  const Statement &For = Info.N.Statements[Tested.Instances.begin()->first];
  DepthMask Follows = Info.follows(Info[&For].Tests[0]);
  unsigned Failures =
      addBuffer("failures", Type::getInt64Ty(For.Stored->Ty->getContext()), {});

  auto CountFrom = [&](auto &Self, unsigned Depth, State At) -> AstNode {
    std::vector<AstNode> Steps{fetch(newTemporary(), Failures, 0)};
    Var SoFar = Steps[0].Bound;
    if (!(Follows >> Depth)) {
      Var Fails = test(At, Steps, &Node);
      Steps.push_back(note(Failures, 0, Formula(Formula::Add, {SoFar, Fails})));
      return block(std::move(Steps));
    }
    Depth += countr_zero(Follows >> Depth);
    Var Time = newTime(At);
    for (Set &Own : make_second_range(At.Instances))
      Own &= equals(Var::counter(Depth), Time);
    // Sparse data show within a row.
    Steps.push_back(when(
        Formula(Formula::Equal, {SoFar, 0}),
        scan(
            Time, At,
            [&](const State &Inner) { return Self(Self, Depth + 1, Inner); },
            [&](AstNode &Loop) {
              Loop.Treatment = Follows >> (Depth + 1) ? AstNode::LeaveAlone
                                                      : AstNode::VectorizeOnly;
            })));
    return block(std::move(Steps));
  };
  std::vector<AstNode> Steps{note(Failures, 0, 0),
                             CountFrom(CountFrom, 0, Tested),
                             fetch(newTemporary(), Failures, 0)};
  AstNode Choice;
  Choice.K = AstNode::If;
  Choice.Arguments = {Formula(Formula::Equal, {Steps.back().Bound, 0})};
  State Dense = Here;
  if (!Node.IsHint)
    Dense.Assumed = Node.Assumed;
  Choice.Children = {lower(Node.Children[0], Dense)};
  // LLVM would compile a copy of the original loops less well.
  Var NumFailed = Steps.back().Bound;
  Formula Suits = &Node == &Root ? Out.Checks.SuitsSparseData : 1;
  if (&Node == &Root && isOriginalOrder(Node.Children[1]) &&
      !Info.Opts.ProcessUnprofitable) {
    Out.Declined = NumFailed;
  } else {
    Choice.Children.push_back(when(Suits, lower(Node.Children[1], Here)));
    if (!Suits.isConstant(1)) {
      AstNode &Let = Steps.emplace_back();
      Let.K = AstNode::Let;
      Out.Declined = Let.Bound = newTemporary();
      Let.Arguments = {Formula(Formula::Select, {Suits, 0, NumFailed})};
    }
  }
  Steps.push_back(std::move(Choice));
  return block(std::move(Steps));
}

/// Gives the length of the list, which is made without a branch.
Var Lowering::makeList(unsigned Depth, State &Here,
                       std::vector<AstNode> &Steps) {
  Var Counter = Var::counter(Depth), Time = newTime(Here);
  State Each = Here;
  Set Values = Set::empty();
  for (Set &Own : make_second_range(Each.Instances)) {
    Values |= (Own & Here.Context & equals(Counter, subscript(0)))
                  .projectOut(isCounter);
    Own &= equals(Counter, Time);
  }
  Set Pairs = Values & Values.rename(subscript(0), subscript(1));
  std::optional<int64_t> Span =
      Pairs.constantMaximum(Aff(subscript(1)) - subscript(0));
  Failed |= !Span;
  Type *Int64 = Type::getInt64Ty(Info.N.Root->getHeader()->getContext());
  unsigned List = addBuffer("list", Int64, {Span.value_or(0) + 1}),
           Length = addBuffer("length", Int64, {});

  Steps.push_back(note(Length, 0, 0));
  Steps.push_back(scan(
      Time, Each,
      [&](const State &Inner) {
        std::vector<AstNode> Body;
        Var Passes = test(Inner, Body), SoFar = newTemporary();
        Body.push_back(fetch(SoFar, Length, 0));
        Body.push_back(note(List, SoFar, Time));
        Body.push_back(note(Length, 0, Formula(Formula::Add, {SoFar, Passes})));
        return block(std::move(Body));
      },
      [](AstNode &For) { For.Treatment = AstNode::Unroll; }));
  Steps.push_back(fetch(newTemporary(), Length, 0));
  Here.Passing = {Depth, List, Steps.back().Bound};
  return Steps.back().Bound;
}

/// The verifier has shown that the loop covers all values of the list.
void Lowering::followList(AstNode &For, const State::List &Passing) {
  Var Place = newTemporary();
  For.Children[0] =
      block({fetch(std::exchange(For.Bound, Place), Passing.BufferIndex, Place),
             std::move(For.Children[0])});
  For.Arguments = {0, Formula(Formula::Subtract, {Passing.Length, 1})};
  For.IsParallel = false;
  For.Treatment = AstNode::LeaveAlone;
}

const Expr *Lowering::remainingTests(const Statement *S, const State &Here) {
  if (!S->OnlyIf || (!Here.Settled && !Here.Assumed))
    return S->OnlyIf;
  const Expr *Result = nullptr;
  SmallVector<const Expr *, 2> Tests = testsLeft(*S, Here.Assumed);
  for (const Expr *Test : drop_begin(Tests, Here.Settled)) {
    Expr *Both = Result ? &Out.Exprs.emplace_back(*S->OnlyIf) : nullptr;
    if (Both)
      Both->Operands = {Result, Test, S->OnlyIf->Operands[2]};
    Result = Both ? Both : Test;
  }
  return Result;
}
