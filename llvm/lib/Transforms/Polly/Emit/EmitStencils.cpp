//===- EmitStencils.cpp - Neighbours that stay in registers ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AssignmentEmitter.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::polly;

void polly::emitStencilLoop(Emitter &E, const AstNode &Loop,
                            const StencilLoop &Form, const Lockstep &Outer) {
  IRBuilder<> &B = E.B;
  unsigned Lanes = Form.Lanes;
  LoopMode Mode;
  Lockstep Shape{Outer.Rows, 1, ElementCount::getFixed(Lanes), &Mode};
  // This gives it assignments of its own.
  AstNode Wide = Loop;
  Wide.substitute(
      {{Loop.Bound, Formula(Formula::Add, {Loop.Bound, Var::lane()})}});
  ArrayRef<AstNode> Writes = writesOf(Wide);
  auto Load = [&](const StencilLoop::Tap &Tap) {
    return AssignmentEmitter(E, *Writes[Tap.Write].Write, Shape)
        .readAt(Tap.Read, Tap.Row);
  };

  SmallVector<AllocaInst *, 16> Previous;
  auto EmitStep = [&] {
    std::vector<decltype(Mode.Given)> Given(Writes.size());
    for (auto [Taps, Last] : zip(Form.Streams, Previous)) {
      Value *Next = Load(Taps.back()),
            *Old = B.CreateLoad(Next->getType(), Last);
      B.CreateStore(Next, Last);
      for (const StencilLoop::Tap &Tap : Taps)
        Given[Tap.Write][{Tap.Read, Tap.Row}] = B.CreateShuffleVector(
            Old, Next,
            createSequentialMask(Lanes + Tap.Offset - Taps.back().Offset, Lanes,
                                 0));
    }
    for (auto [Node, Own] : zip(Writes, Given)) {
      Mode.Given = std::move(Own);
      emitAssignment(E, *Node.Write, Shape);
    }
    Mode.Given.clear();
  };

  Value *First = E.emitInteger(Loop.Arguments[0]);
  Value *Length = B.CreateSub(E.emitInteger(Loop.Arguments[1]),
                              B.CreateSub(First, B.getInt64(1)));
  Value *Steps = B.CreateBinaryIntrinsic(Intrinsic::smax, B.getInt64(0),
                                         B.CreateAShr(Length, Log2_32(Lanes)));
  auto MoveTo = [&](Value *Step) {
    return E.Variables[Loop.Bound] =
               B.CreateNSWAdd(First, B.CreateNSWMul(Step, B.getInt64(Lanes)));
  };
  E.emitIf(B.CreateIsNotNull(Steps), [&] {
    MoveTo(B.getInt64(0));
    for (const auto &Taps : Form.Streams) {
      // Only the last lanes of the vector before the first are looked at.
      unsigned Span = Taps.back().Offset;
      Value *Start = Load(Taps[0]);
      B.CreateStore(
          B.CreateShuffleVector(PoisonValue::get(Start->getType()), Start,
                                createSequentialMask(Span, Lanes, 0)),
          Previous.emplace_back(E.newLocal(Start->getType(), "previous")));
    }
    BranchInst *Back = E.emitLoop(
        B.getInt64(0), B.CreateSub(Steps, B.getInt64(1)),
        [&](Value *Step) {
          MoveTo(Step);
          EmitStep();
        },
        Outer.Rows > 1 ? AstNode::LeaveAlone : AstNode::Unroll, nullptr,
        /*IsEntered=*/true);
    setBranchWeights(*Back, {63, 1}, /*IsExpected=*/false);
  });

  // The rest is one step under a mask.
  Formula Rest(Formula::Subtract, {Loop.Arguments[1], Loop.Bound});
  MoveTo(Steps);
  E.emitIf(B.CreateIsNotNeg(E.emitInteger(Rest)), [&] {
    for (const AstNode &Node : Writes) {
      Node.Write->Mask = Formula(Formula::LessOrEqual, {Var::lane(), Rest});
      emitAssignment(E, *Node.Write, Shape);
    }
  });
}
