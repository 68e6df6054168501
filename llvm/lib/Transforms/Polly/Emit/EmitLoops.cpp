//===- EmitLoops.cpp - Emits the control flow of a program ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fork.h"
#include "TileLoopEmitter.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Transforms/Polly/Ast/Kernel.h"
#include "llvm/Transforms/Polly/Ast/Size.h"
#include "llvm/Transforms/Polly/Emit/Merge.h"
#include "llvm/Transforms/Polly/Plan/Transformations.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

class LoopEmitter {
public:
  LoopEmitter(Emitter &E, std::deque<Fork> &Forks)
      : E(E), B(E.B), Forks(Forks) {}

  /// Emits all that one thread does.
  void emitThread(const AstNode &Node);

private:
  void emit(const AstNode &Node);
  void emitFor(const AstNode &Node);
  void emitKernel(const Kernel &K);

  Emitter &E;
  IRBuilder<> &B;
  std::deque<Fork> &Forks;
  Lockstep Shape;
  /// False within a tile or a kernel.
  bool MayCall = true;
  Fork *Team = nullptr;
  Value *OuterStage = nullptr;
};

} // namespace

void LoopEmitter::emitThread(const AstNode &Node) {
  SaveAndRestore Flag(E.SawNegative, E.newLocal(B.getInt32Ty(), "negative"));
  SaveAndRestore<CallInst *> Call(E.SquareRoot, nullptr);
  B.CreateStore(B.getInt32(0), E.SawNegative);
  emit(Node);
  if (E.SquareRoot)
    E.emitIf(B.CreateIsNotNull(B.CreateLoad(B.getInt32Ty(), E.SawNegative)),
             [&] {
               B.CreateCall(E.SquareRoot->getCalledFunction(),
                            ConstantFP::get(E.SquareRoot->getType(), -1.0))
                   ->setCallingConv(E.SquareRoot->getCallingConv());
             });
}

static bool testsItsCounter(const AstNode &Loop) {
  bool Result = false;
  Loop.walk([&](const AstNode &Node) {
    Result |= Node.K == AstNode::If && Node.Arguments[0].involves(Loop.Bound);
  });
  return Result;
}

void LoopEmitter::emitFor(const AstNode &Node) {
  if (Node.Form)
    return emitTileLoop(E, Node, Shape,
                        [&](const AstNode &Part, const Lockstep &Own) {
                          SaveAndRestore InLoop(Shape, Own);
                          emit(Part);
                        });

  // Only the vectorizer needs it, and it would tell equal kernels apart.
  MDNode *Group = Node.IsParallel && !E.AccessGroup &&
                          Node.Treatment != AstNode::LeaveAlone &&
                          Node.Treatment != AstNode::Unroll
                      ? MDNode::getDistinct(B.getContext(), {})
                      : nullptr;
  SaveAndRestore InLoop(E.AccessGroup, Group ? Group : E.AccessGroup);
  Value *First = E.emitInteger(Node.Arguments[0]);
  Value *Last = E.emitInteger(Node.Arguments[1]);

  // LLVM would step every address through every outer loop, which takes it long
  // and ends on the stack.
  bool IsHidden = Node.Treatment == AstNode::LeaveAlone && holdsLoop(Node) &&
                  E.DL.isLegalInteger(64) && Node.Bound.K == Var::Time &&
                  Node.Bound.Index < NumBlockTimes;
  auto EmitIteration = [&](Value *Time) {
    E.Variables[Node.Bound] = IsHidden ? hide(B, Time) : Time;
    SaveAndRestore InStage(
        OuterStage, Node.Role == AstNode::OuterStage ? Time : OuterStage);
    if (Node.Role == AstNode::Stage)
      Team->emitStage(OuterStage, Time, Node.Threads.Lag);
    if (Node.Role == AstNode::Shared && Node.Threads.NumStageLoops)
      Team->emitIteration(B.CreateSub(Time, First),
                          [&] { emit(Node.Children[0]); });
    else
      emit(Node.Children[0]);
  };
  auto EmitStretch = [&](Value *From, Value *To) {
    BranchInst *Back =
        E.emitLoop(From, To, EmitIteration, Node.Treatment, Group,
                   Node.IsEntered && Node.Role != AstNode::Shared);
    // LLVM can then join a test for the last iteration with the exit.
    if (!holdsLoop(Node) && testsItsCounter(Node))
      cast<ICmpInst>(Back->getCondition())->setPredicate(ICmpInst::ICMP_SLT);
    if (Node.IsRare || Node.Treatment == AstNode::Unroll)
      setBranchWeights(*Back, {Node.IsRare ? 4u : 255u, 1},
                       /*IsExpected=*/false);
  };
  if (Node.Role == AstNode::Shared)
    Team->emitShare(Node.Threads, First, Last, EmitStretch);
  else
    EmitStretch(First, Last);
}

void LoopEmitter::emitKernel(const Kernel &K) {
  SaveAndRestore Inside(MayCall, false);
  SaveAndRestore OuterArrays(E.Arrays), OuterBuffers(E.Buffers);
  for (const auto &[Name, Value] : K.Arguments)
    E.Variables[Name] = E.emitInteger(Value);
  SmallVector<Emitter::Storage *, 4> Used;
  for (const Cell &Origin : K.Origins) {
    Emitter::Storage &S = Origin.Memory ? E.Arrays[Origin.Memory->Id]
                                        : E.Buffers[Origin.BufferIndex];
    for (auto [Start, Stride] : zip(Origin.Subscripts, S.Strides))
      if (!Start.isConstant(0))
        S.Base =
            B.CreatePtrAdd(S.Base, B.CreateMul(E.emitInteger(Start), Stride));
    if (S.Scope)
      Used.push_back(&S);
  }
  // The other arrays of the nest would tell equal kernels apart.
  for (Emitter::Storage *S : Used) {
    S->OtherScopes = nullptr;
    for (const Emitter::Storage *Other : Used)
      if (Other != S)
        S->OtherScopes = MDNode::concatenate(S->OtherScopes, Other->Scope);
  }

  E.emitShared("tile", [&] { emit(K.Body); });
}

void LoopEmitter::emit(const AstNode &Node) {
  auto Argument = [&](unsigned I) { return E.emitInteger(Node.Arguments[I]); };
  auto Slot = [&] {
    return B.CreateGEP(B.getInt64Ty(), E.Buffers[Node.BufferIndex].Base,
                       Argument(0));
  };

  if (MayCall && suitsKernel(Node, E.Program.Buffers))
    return emitKernel(Kernel(Node));

  switch (Node.K) {
  case AstNode::Block:
    for (const AstNode &Child : Node.Children)
      emit(Child);
    return;
  case AstNode::If: {
    auto EmitSecond = [&] { emit(Node.Children[1]); };
    BranchInst *Test = E.emitIf(
        E.emitCondition(Node.Arguments[0]), [&] { emit(Node.Children[0]); },
        Node.Children.size() > 1 ? function_ref<void()>(EmitSecond) : nullptr);
    if (Node.IsRare)
      setBranchWeights(*Test, {1, 15}, /*IsExpected=*/false);
    return;
  }
  case AstNode::For:
    return emitFor(Node);
  case AstNode::Let:
    E.Variables[Node.Bound] = Argument(0);
    return;
  case AstNode::Fetch:
    E.Variables[Node.Bound] = B.CreateLoad(B.getInt64Ty(), Slot());
    return;
  case AstNode::Note: {
    Value *Address = Slot();
    B.CreateStore(Argument(1), Address);
    return;
  }
  case AstNode::Tile: {
    SaveAndRestore Inside(MayCall, false);
    SaveAndRestore InTile(Shape, Lockstep{Node.Rows, Node.Vectors, Node.Lanes});
    return emit(Node.Children[0]);
  }
  case AstNode::Fork:
    Forks.emplace_back(E, Node, [&](Fork &Site) {
      SaveAndRestore InFork(Team, &Site);
      emitThread(Node.Children[0]);
    });
    return;
  case AstNode::Barrier:
    return Team->emitBarrier();
  case AstNode::Assign:
    return emitAssignment(E, *Node.Write, Shape);
  }
}

/// Gives each long sum of parameters in a subscript a value that LLVM cannot
/// see through. Its strength reduction would try all ways to group the terms.
static void nameOffsets(Emitter &E, AstNode &Body) {
  constexpr unsigned LeastTerms = 3;
  SmallVector<Linear, 4> Named;
  auto Shorten = [&](Cell &C) {
    for (Formula &Subscript : C.Subscripts) {
      Linear Offset, Rest = Subscript.linear().value_or(Linear());
      for (auto [V, Coefficient] : Rest.Coefficients)
        if (V.K == Var::Param && V.Index < E.N.Parameters.size())
          Offset.Coefficients[V] = Coefficient;
      if (Offset.Coefficients.size() < LeastTerms)
        continue;
      Var Name = Var::param(find(Named, Offset) - Named.begin()).copy(1);
      if (Name.Index == Named.size()) {
        Named.push_back(Offset);
        E.Variables[Name] = hide(E.B, E.emitInteger(Formula(Offset)));
      }
      Rest.add(-1, Offset);
      Subscript = Formula(Formula::Add, {Formula(Rest), Name});
    }
  };
  auto Visit = [&](auto &Self, AstNode &Node) -> void {
    // Such a loop knows its assignments by their address.
    if (Node.Form)
      return;
    for (AstNode &Child : Node.Children)
      Self(Self, Child);
    if (!Node.Write)
      return;
    Node.Write = std::make_shared<Assignment>(*Node.Write);
    forEachCell(*Node.Write, Shorten);
  };
  if (E.DL.isLegalInteger(64))
    Visit(Visit, Body);
}

void polly::emitLoops(Emitter &E, std::deque<Fork> &Forks) {
  AstNode Body = E.Program.Body;
  nameOffsets(E, Body);
  LoopEmitter(E, Forks).emitThread(Body);
}

void polly::outlineKernels(Emitter &E, Placement Place) {
  for (const auto &[Blocks, Kind] : E.Kernels) {
    if (Place == Placement::InLine) {
      hoistLocals(*Blocks[0]);
      continue;
    }
    Function *Own = outline(Blocks, Kind, E.Program.VectorBits);
    Own->addFnAttr(KernelKey, Kind);
    // The vectors of its nest would tell equal kernels apart.
    if (Kind != "tile")
      Own->addFnAttr("min-legal-vector-width", "0");
  }
}
