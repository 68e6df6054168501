//===- Emit.cpp - The only step that writes IR ----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"
#include "Fork.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfileSummary.h"
#include "llvm/Transforms/Polly/Deduction.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace llvm::polly;

bool polly::isDone(const Loop &L) { return findOptionMDForLoop(&L, DoneKey); }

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

static void emitFastPath(Emitter &E, Value *Heap, std::deque<Fork> &Forks) {
  IRBuilder<> &B = E.B;

  addAliasScopes(E);
  E.placeBuffers();
  emitLoops(E, Forks);

  if (Heap)
    B.CreateCall(getOrInsertLibFunc(E.F.getParent(), E.TLI, LibFunc_free,
                                    B.getVoidTy(), B.getPtrTy()),
                 Heap);
}

/// Makes the code after the nest take its values from whichever version ran.
static void mergeLiveOuts(Emitter &E, BasicBlock *Exiting, BasicBlock *Join) {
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
    Merged->addIncoming(Fast, B.GetInsertBlock());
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
  }
}

static void markDone(Loop &Root) {
  LLVMContext &Context = Root.getHeader()->getContext();
  MDNode *Done = MDNode::get(Context, MDString::get(Context, DoneKey));
  for (Loop *L : Root.getLoopsInPreorder())
    L->setLoopID(
        makePostTransformationMetadata(Context, L->getLoopID(), {}, Done));
}

Function *polly::outline(ArrayRef<BasicBlock *> Blocks, StringRef Suffix,
                         unsigned VectorBits) {
  BasicBlock *Start = Blocks[0];
  CodeExtractor Extractor(Blocks, /*DT=*/nullptr, /*AggregateArgs=*/false,
                          nullptr, nullptr, nullptr,
                          /*AllowVarArgs=*/false, /*AllowAlloca=*/true, nullptr,
                          Suffix.str());
  Function &Parent = *Start->getParent();
  Function *Fast =
      Extractor.extractCodeRegion(CodeExtractorAnalysisCache(Parent));
  assert(Fast && "the new code has one entry, and nothing that cannot move");
  BasicBlock &Entry = Fast->getEntryBlock();
  for (Instruction &I : make_early_inc_range(*Start))
    if (isa<AllocaInst>(I))
      I.moveBefore(Entry, Entry.begin());
  // A profile knows nothing of it, and LLVM would optimize it for size.
  if (std::unique_ptr<ProfileSummary> Profile{ProfileSummary::getFromMD(
          Fast->getParent()->getProfileSummary(/*IsCS=*/false))})
    Fast->setEntryCount(Profile->getMaxCount());
  // Such code may have to run from RAM, or before the rest is loaded.
  Fast->setSection(Parent.getSection());
  Fast->removeFnAttr(Attribute::AlwaysInline);
  Fast->addFnAttr(Attribute::NoInline);
  Fast->addFnAttr(HeldAttribute);
  AttributeFuncs::updateMinLegalVectorWidthAttr(*Fast, VectorBits);
  return Fast;
}

void polly::emitNest(const Nest &N, const Ast &Program,
                     const TargetLibraryInfo &TLI, const Options &Opts) {
  Emitter E(N, Program, TLI, Opts);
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
  Value *Heap = emitGuard(E, [&](Outcome Why) {
    if (!Counters)
      return Original;
    IRBuilder<> At(E.newBlock("count"));
    Count(At, Why);
    At.CreateBr(Original);
    return At.GetInsertBlock();
  });
  if (Counters)
    Count(B, Outcome::Fast);
  else
    hideThresholds(E, Original);
  std::deque<Fork> Forks;
  emitFastPath(E, Heap, Forks);
  mergeLiveOuts(E, Exiting, Join);
  B.CreateBr(Join);

  markDone(Root);
  // Its new callee may allocate, start threads and set errno.
  if (Heap || Counters || E.MaxThreads) {
    E.F.setMemoryEffects(MemoryEffects::unknown());
    E.F.removeFnAttr(Attribute::NoFree);
  }
  if (E.MaxThreads)
    E.F.removeFnAttr(Attribute::NoSync);

  // The new code uses these variables outside their old lifetimes.
  for (AllocaInst *Local : N.Locals)
    for (User *U : make_early_inc_range(Local->users()))
      if (cast<Instruction>(U)->isLifetimeStartOrEnd())
        cast<Instruction>(U)->eraseFromParent();
  // The registers and the stack that the new code needs then cost nothing where
  // the original loops run.
  outline(E.Outlined, "polly", Program.VectorBits);
  for (Fork &Site : Forks)
    Site.launch();
}
