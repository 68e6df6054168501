//===- Variant.cpp - A copy of a nest -------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Variant.h"
#include "llvm/Analysis/DomTreeUpdater.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Containers.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::polly;

Variant::Variant(Loop &Nest, LoopInfo &LI, DominatorTree &DT) : LI(LI), DT(DT) {
  formLCSSARecursively(Nest, DT, &LI, nullptr);
  Entry = SplitEdge(Nest.getLoopPredecessor(), Nest.getHeader(), &DT, &LI);
  Fallback = SplitBlock(Entry, Entry->getTerminator(), &DT, &LI);
  SmallVector<BasicBlock *, 16> New;
  Root =
      cloneLoopWithPreheader(Fallback, Entry, &Nest, Copies, "", &LI, &DT, New);
  remapInstructionsInBlocks(New, Copies);
  Start = New[0];

  SmallVector<Loop::Edge, 2> Exits;
  Nest.getExitEdges(Exits);
  for (auto [From, To] : Exits)
    for (PHINode &Phi : To->phis())
      Phi.addIncoming(copyOf(Phi.getIncomingValueForBlock(From)), copyOf(From));

  IRBuilder<> B(Entry->getTerminator());
  Conditions = B.getTrue();
  Undecided = B.CreateIntrinsic(
      Intrinsic::allow_runtime_check, {},
      MetadataAsValue::get(B.getContext(),
                           MDString::get(B.getContext(), "polly")));
  ReplaceInstWithInst(Entry->getTerminator(),
                      BranchInst::Create(Start, Fallback, Undecided));
  DT.recalculate(*Entry->getParent());
}

AllocaInst *Variant::newLocal(Type *Ty) const {
  BasicBlock &First = Entry->getParent()->getEntryBlock();
  return IRBuilder<>(&First, First.begin()).CreateAlloca(Ty);
}

AllocaInst *Variant::newTemporary(Type *Ty) {
  AllocaInst *StandIn = newLocal(Ty);
  StandIns.emplace_back(StandIn);
  StandIn->setMetadata(TemporaryKey, MDNode::get(Ty->getContext(), {}));
  return StandIn;
}

void Variant::require(Value *Condition) {
  if (bool Moved;
      Root->makeLoopInvariant(Condition, Moved, Entry->getTerminator())) {
    IRBuilder<> B(Entry->getTerminator());
    Conditions = B.CreateAnd(B.CreateFreeze(Condition), Conditions);
    return;
  }
  auto *Test = cast<Instruction>(Condition);
  DomTreeUpdater Updater(DT, DomTreeUpdater::UpdateStrategy::Eager);
  Instruction *End = SplitBlockAndInsertIfElse(
      Test, Test->getNextNode(), /*Unreachable=*/true, nullptr, &Updater, &LI);
  IRBuilder<>(End).CreateIntrinsic(Intrinsic::trap, {}, {});
  adopt(End->getParent());
}

void Variant::handOver(Loop &Nest) {
  BasicBlock *Top = Root->getHeader(),
             *Exit =
                 *find_if(successors(Nest.getHeader()),
                          [&](BasicBlock *BB) { return !Nest.contains(BB); }),
             *Resume = SplitEdge(Fallback, Nest.getHeader(), &DT, &LI);
  Exit->removePredecessor(Top, /*KeepOneInputPHIs=*/true);
  Top->getTerminator()->replaceSuccessorWith(Exit, Resume);
  for (PHINode &Phi : Nest.getHeader()->phis()) {
    PHINode *From = PHINode::Create(Phi.getType(), 2, "", Resume->begin());
    From->addIncoming(Phi.getIncomingValueForBlock(Resume), Fallback);
    From->addIncoming(copyOf(&Phi), Top);
    Phi.setIncomingValueForBlock(Resume, From);
  }
  Handover = Resume;
  DT.recalculate(*Top->getParent());
}

void Variant::simplify() {
  Header = Root->getHeader();
  Preheader = Root->getLoopPredecessor();
  adopt(Start);
  Blocks.insert(Root->block_begin(), Root->block_end());
  for (BasicBlock *BB : Root->blocks())
    if (auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
        Branch && isa<ConstantInt>(Branch->getOperand(0))) {
      bool IsFirst = cast<ConstantInt>(Branch->getCondition())->isOne();
      Branch->getSuccessor(IsFirst)->removePredecessor(
          BB, /*KeepOneInputPHIs=*/true);
      auto *Jump = BranchInst::Create(Branch->getSuccessor(!IsFirst));
      Jump->copyMetadata(*Branch, LLVMContext::MD_loop);
      ReplaceInstWithInst(Branch, Jump);
    }
  // What is cut off must not count among the ways into a block.
  df_iterator_default_set<BasicBlock *> Reached;
  for (auto It = df_ext_begin(Start, Reached);
       It != df_ext_end(Start, Reached);)
    Blocks.contains(*It) ? ++It : It.skipChildren();
  SmallVector<BasicBlock *, 4> Cut;
  copy_if(Blocks, std::back_inserter(Cut),
          [&](BasicBlock *BB) { return !Reached.contains(BB); });
  detachDeadBlocks(Cut, nullptr, /*KeepOneInputPHIs=*/true);
  // Reals stay as they are, for checkRoundings to see what the nest would
  // compute at run time and the copy would fold.
  SmallVector<WeakTrackingVH, 16> Unused;
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB) {
      if (BB == Start)
        break;
      if (I.getType()->isIntOrPtrTy())
        if (Value *Simpler = simplifyInstruction(&I, BB->getDataLayout());
            Simpler && Simpler != &I)
          I.replaceAllUsesWith(Simpler);
      Unused.emplace_back(&I);
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

bool Variant::settle() {
  // The guard has come between the two.
  bool IsEmitted = Preheader->getSingleSuccessor() != Header;
  auto *Choice = cast<BranchInst>(Entry->getTerminator());
  if (IsEmitted) {
    BasicBlock *Refused = *find_if(predecessors(Header), [&](BasicBlock *BB) {
      return !Blocks.contains(BB);
    });
    Header->removePredecessor(Refused, /*KeepOneInputPHIs=*/true);
    Refused->getTerminator()->replaceSuccessorWith(Header, Fallback);
    Choice->setCondition(Conditions);
    // The new code goes on where the copy's loops end.
    for (BasicBlock *BB : depth_first(Start))
      Blocks.remove(BB);
  } else {
    ReplaceInstWithInst(Choice, BranchInst::Create(Fallback));
  }
  DeleteDeadBlocks(Blocks.getArrayRef());
  for (Value *StandIn : StandIns) {
    if (!StandIn)
      continue;
    StandIn->replaceAllUsesWith(PoisonValue::get(StandIn->getType()));
    cast<AllocaInst>(StandIn)->eraseFromParent();
  }
  if (Handover && !IsEmitted)
    FoldSingleEntryPHINodes(Handover);
  Undecided->eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(Conditions);
  return IsEmitted;
}

void polly::noteSaving(Loop &L, unsigned Cycles) {
  if (L.isInnermost())
    addStringMetadataToLoop(&L, ScalarKey,
                            getIntLoopAttribute(&L, ScalarKey) + Cycles);
}

BasicBlock *polly::interpose(BasicBlock *From, BasicBlock *To) {
  BasicBlock *Middle =
      BasicBlock::Create(From->getContext(), "", From->getParent(), To);
  From->getTerminator()->replaceSuccessorWith(To, Middle);
  To->replacePhiUsesWith(From, Middle);
  BranchInst::Create(To, Middle)
      ->setDebugLoc(From->getTerminator()->getDebugLoc());
  return Middle;
}

MDNode *polly::makeDoneLoopID(LLVMContext &Context) {
  return makePostTransformationMetadata(
      Context, nullptr, {},
      MDNode::get(Context, MDString::get(Context, DoneKey)));
}
