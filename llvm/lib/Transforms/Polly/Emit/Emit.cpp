//===- Emit.cpp - The only step that writes IR ----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"
#include "Fork.h"
#include "Scratch.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Roundings.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace llvm::polly;

/// Tells LLVM what the guard has established: that no two arrays overlap.
static void addAliasScopes(Emitter &E) {
  MDBuilder MD(E.B.getContext());
  MDNode *Domain = MD.createAnonymousAliasScopeDomain("polly");
  SmallVector<Emitter::Storage *, 8> Stores;
  SmallVector<Metadata *, 8> Scopes;
  for (Emitter::Storage &S : concat<Emitter::Storage>(E.Arrays, E.Buffers))
    if (!S.Strides.empty() || (S.Bytes && E.MaxThreads)) {
      Stores.push_back(&S);
      Scopes.push_back(MD.createAnonymousAliasScope(Domain));
    }
  for (auto [S, Scope] : zip(Stores, Scopes)) {
    SmallVector<Metadata *, 8> Others = Scopes;
    erase(Others, Scope);
    S->Scope = MDNode::get(E.B.getContext(), Scope);
    S->OtherScopes = MDNode::get(E.B.getContext(), Others);
  }
}

/// Makes the code after the nest take its values from whichever version ran.
static void mergeLiveOuts(Emitter &E, BasicBlock *Exiting, BasicBlock *Finished,
                          BasicBlock *Join) {
  IRBuilder<> &B = E.B;
  for (const LiveOut &Out : E.N.LiveOuts) {
    Type *Ty = Out.Definition->getType();
    Value *Fast = PoisonValue::get(Ty);
    for (auto [Part, Scalar] : enumerate(Out.Parts)) {
      auto It = E.Program.Results.find(Scalar);
      if (It == E.Program.Results.end())
        continue;
      Value *Own = B.CreateLoad(Scalar->Ty, E.Buffers[It->second].Base);
      Fast = Ty->isVectorTy()   ? B.CreateInsertElement(Fast, Own, Part)
             : Ty->isStructTy() ? B.CreateInsertValue(Fast, Own, Part)
                                : Own;
    }
    PHINode *Merged =
        PHINode::Create(Ty, 2, Out.Definition->getName(), Join->begin());
    // A check that fails in the original loops leaves them by another way.
    SSAUpdater Paths;
    Paths.Initialize(Ty, Out.Definition->getName());
    Paths.AddAvailableValue(Out.Definition->getParent(), Out.Definition);
    Paths.AddAvailableValue(Join, Merged);
    for (Use *U : to_vector(make_pointer_range(Out.Definition->uses())))
      if (!E.N.Root->contains(cast<Instruction>(U->getUser())))
        Paths.RewriteUseAfterInsertions(*U);
    Merged->addIncoming(Out.Definition, Exiting);
    Merged->addIncoming(Fast, Finished);
  }
}

/// Puts a new block on an edge, leaving the analyses as they are.
static BasicBlock *interpose(Emitter &E, BasicBlock *From, BasicBlock *To,
                             const Twine &Name) {
  BasicBlock *Middle = E.newBlock(Name);
  From->getTerminator()->replaceSuccessorWith(To, Middle);
  To->replacePhiUsesWith(From, Middle);
  BranchInst::Create(To, Middle)->setDebugLoc(E.B.getCurrentDebugLocation());
  return Middle;
}

/// Keeps LLVM from learning sizes from the first tests of the guard. It would
/// jump past the original loops' own tests, and then compile them worse for
/// lack of those.
static void hideThresholds(Emitter &E, BasicBlock *Original) {
  for (BasicBlock *BB : predecessors(Original)) {
    if (E.Variables.empty() || is_contained(E.Outlined, BB))
      continue;
    auto *Test = cast<BranchInst>(BB->getTerminator());
    IRBuilder<> At(Test);
    Test->setCondition(At.CreateBinaryIntrinsic(
        Intrinsic::expect, Test->getCondition(), At.getFalse()));
    // Only small problems notice how the code is laid out.
    setBranchWeights(*Test, {1, 15}, /*IsExpected=*/false);
  }
}

/// LLVM would join the test of what \p Fast returns with the first test of the
/// original loops, unless that goes predictably. They would then be entered on
/// two ways, and lose what their own test tells of their counters.
static void keepTestsApart(Function &Fast, const BasicBlock *Finished) {
  constexpr uint32_t Mostly = 127;
  auto *Test = dyn_cast<BranchInst>(
      cast<Instruction>(Fast.user_back())->getParent()->getTerminator());
  if (Test && Test->isConditional())
    setBranchWeights(*Test,
                     {Test->getSuccessor(0) == Finished ? Mostly : 1,
                      Test->getSuccessor(1) == Finished ? Mostly : 1},
                     /*IsExpected=*/false);
}

static void markDone(Loop &Root) {
  LLVMContext &Context = Root.getHeader()->getContext();
  MDNode *Done = MDNode::get(Context, MDString::get(Context, DoneKey));
  for (Loop *L : Root.getLoopsInPreorder())
    L->setLoopID(
        makePostTransformationMetadata(Context, L->getLoopID(), {}, Done));
}

bool polly::emitNest(const Nest &N, const Ast &Program,
                     FunctionAnalysisManager &FAM, const Options &Opts,
                     Placement Place) {
  Emitter E(N, Program, Opts);
  E.KeepsSumsScalar =
      FAM.getResult<TargetIRAnalysis>(E.F).enableOrderedReductions() &&
      any_of(N.Root->blocks(),
             [](BasicBlock *BB) { return any_of(*BB, isStrictMultiplyAdd); });
  IRBuilder<> &B = E.B;
  Loop &Root = *N.Root;
  DebugLoc Where = Root.getStartLoc();
  if (DISubprogram *Scope = E.F.getSubprogram(); Scope && !Where)
    Where = DILocation::get(B.getContext(), 0, 0, Scope);
  B.SetCurrentDebugLocation(Where);

  BasicBlock *Exiting = getExiting(Root);
  BasicBlock *Join = interpose(E, Exiting, getExit(Root), "merge");
  BasicBlock *Entering = Root.getLoopPredecessor();
  BasicBlock *Original = interpose(E, Entering, Root.getHeader(), "original");
  B.SetInsertPoint(E.newBlock("guard"));
  Entering->getTerminator()->replaceSuccessorWith(Original, B.GetInsertBlock());

  GlobalVariable *Counters =
      Opts.ReportRuns ? addRunCounters(E.F, Where) : nullptr;
  auto Count = [&](IRBuilder<> &At, Outcome Which) {
    At.CreateAtomicRMW(
        AtomicRMWInst::Add,
        At.CreateConstGEP1_32(At.getInt64Ty(), Counters, unsigned(Which)),
        At.getInt64(1), Align(8), AtomicOrdering::Monotonic);
  };
  BasicBlock *Finished = E.newBlock("finished");
  BranchInst::Create(Join, Finished)->setDebugLoc(Where);
  auto Fallback = [&](Outcome Why) {
    if (!Counters)
      return Original;
    IRBuilder<> At(E.newBlock("count"));
    Count(At, Why);
    At.CreateBr(Original);
    return At.GetInsertBlock();
  };
  Value *Ticket = emitGuard(E, Fallback);
  if (!Counters)
    hideThresholds(E, Original);
  // Counted first if it can be, since a signal handler may leave the nest.
  if (Counters && !Program.Declined)
    Count(B, Outcome::Fast);
  std::deque<Fork> Forks;
  addAliasScopes(E);
  E.placeBuffers();
  emitLoops(E, Forks);
  if (Ticket)
    emitRelease(B, Ticket);
  if (Program.Declined) {
    BasicBlock *Done = E.newBlock("done");
    B.CreateCondBr(B.CreateIsNull(E.Variables.at(*Program.Declined)), Done,
                   Fallback(Outcome::Small));
    B.SetInsertPoint(Done);
    if (Counters)
      Count(B, Outcome::Fast);
  }
  mergeLiveOuts(E, Exiting, Finished, Join);
  B.CreateBr(Finished);
  markDone(Root);
  extendLifetimes(N, FAM.getResult<DominatorTreeAnalysis>(E.F),
                  E.Outlined[0]->getSinglePredecessor()->getTerminator(),
                  {Original, Finished});

  if (Place == Placement::InLine)
    hoistLocals(*E.Outlined[0]);
  else {
    Function *Fast = outline(E.Outlined, "polly", Program.VectorBits);
    markUncaptured(*Fast, N);
    spareCaller(*Fast);
    keepTestsApart(*Fast, Finished);
  }
  for (Fork &Site : Forks)
    Site.launch();
  outlineKernels(E, Place);
  return Ticket || Counters || E.MaxThreads || Program.Checks.ForbidsTraps;
}
