//===- Outline.cpp - A function of its own for the new code ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfileSummary.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

using namespace llvm;
using namespace llvm::polly;

void polly::hoistLocals(BasicBlock &Start) {
  BasicBlock &Entry = Start.getParent()->getEntryBlock();
  for (Instruction &I : make_early_inc_range(Start))
    if (isa<AllocaInst>(I))
      I.moveBefore(Entry, Entry.begin());
}

/// On x86 LLVM would join the loads of jammed rows into gathers, which take
/// longer than the loads. Those that the plan asks for stay.
static void avoidGathers(Function &Fast) {
  if (!Triple(Fast.getParent()->getTargetTriple()).isX86() ||
      any_of(instructions(Fast), [](const Instruction &I) {
        const auto *Call = dyn_cast<IntrinsicInst>(&I);
        return Call && Call->getIntrinsicID() == Intrinsic::masked_gather;
      }))
    return;
  StringRef Features =
      Fast.getFnAttribute("target-features").getValueAsString();
  // A kernel may have inherited it. Each spelling costs LLVM a subtarget, and
  // tells equal kernels apart.
  constexpr StringLiteral NoGathers = ",+prefer-no-gather";
  if (Features.contains("+avx2") && !Features.ends_with(NoGathers))
    Fast.addFnAttr("target-features", (Features + NoGathers).str());
}

Function *polly::outline(ArrayRef<BasicBlock *> Blocks, StringRef Suffix,
                         unsigned VectorBits) {
  BasicBlock *Start = Blocks[0];
  CodeExtractor Extractor(Blocks, /*DT=*/nullptr, /*AggregateArgs=*/false,
                          nullptr, nullptr, nullptr,
                          /*AllowVarArgs=*/false, /*AllowAlloca=*/true, nullptr,
                          Suffix.str());
  Function &Parent = *Start->getParent();
  // The cache takes a walk through the function, and serves only to move the
  // program's own variables.
  std::unique_ptr<Function> Empty(
      Function::Create(Parent.getFunctionType(), GlobalValue::ExternalLinkage));
  Function *Fast =
      Extractor.extractCodeRegion(CodeExtractorAnalysisCache(*Empty));
  assert(Fast && "the new code has one entry, and nothing that cannot move");
  hoistLocals(*Start);
  // A profile knows nothing of it, and LLVM would optimize it for size.
  if (std::unique_ptr<ProfileSummary> Profile{ProfileSummary::getFromMD(
          Fast->getParent()->getProfileSummary(/*IsCS=*/false))})
    Fast->setEntryCount(Profile->getMaxCount());
  // Such code may have to run from RAM, or before the rest is loaded.
  Fast->setSection(Parent.getSection());
  Fast->addFnAttr(Attribute::NoInline);
  Fast->removeFnAttr(Attribute::NoFree);
  AttributeFuncs::updateMinLegalVectorWidthAttr(*Fast, VectorBits);

  avoidGathers(*Fast);

  // These would bring calls that the program may be unable to link, or events
  // of a function that it does not have.
  for (auto Kind : {Attribute::AlwaysInline, Attribute::StackProtect,
                    Attribute::StackProtectStrong})
    Fast->removeFnAttr(Kind);
  for (StringRef Key :
       {"no-builtin-memcpy", "no-builtin-memmove", "no-builtin-memset"})
    Fast->addFnAttr(Key);
  for (StringRef Key : {"instrument-function-entry-inlined",
                        "instrument-function-exit-inlined"})
    if (Fast->getFnAttribute(Key).getValueAsString().starts_with("__cyg"))
      Fast->removeFnAttr(Key);
  return Fast;
}

void polly::spareCaller(Function &Fast) {
  Triple Target(Fast.getParent()->getTargetTriple());
  // What runs ahead of the prologue keeps only the usual registers.
  if (Fast.hasFnAttribute("split-stack") ||
      Fast.hasFnAttribute("fentry-call") || Target.isOSWindows() ||
      !(Target.getArch() == Triple::x86_64 || Target.isAArch64()))
    return;
  Fast.setCallingConv(CallingConv::PreserveMost);
  cast<CallInst>(Fast.user_back())->setCallingConv(CallingConv::PreserveMost);
}

// LLVM cannot tell, as the guard compares addresses. A variable that escaped
// would keep a later recursive call from becoming a loop.
void polly::markUncaptured(Function &Fast, const Nest &N) {
  auto MayKeep = [](const Expr *E) {
    return E->Opcode == Instruction::PtrToInt ||
           (E->Opcode == Instruction::Call &&
            any_of(E->Operands, [](auto *X) { return X->Ty->isPointerTy(); }));
  };
  if (any_of(N.Statements, [&](const Statement &S) {
        return S.Stored->Ty->isPointerTy() || any_of(S.nodes(), MayKeep);
      }))
    return;
  for (Argument &A : Fast.args())
    if (A.getType()->isPointerTy())
      A.addAttr(Attribute::NoCapture);
}

void polly::extendLifetimes(const Nest &N, const DominatorTree &DT,
                            Instruction *Before, ArrayRef<BasicBlock *> After) {
  const Loop &Root = *N.Root;
  for (AllocaInst *Local :
       SmallSetVector<AllocaInst *, 2>(N.Locals.begin(), N.Locals.end())) {
    SmallVector<IntrinsicInst *, 2> Starts, Ends;
    for (User *U : Local->users())
      if (auto *Marker = dyn_cast<IntrinsicInst>(U);
          Marker && Marker->isLifetimeStartOrEnd())
        (Marker->getIntrinsicID() == Intrinsic::lifetime_start ? Starts : Ends)
            .push_back(Marker);
    // Where one scope does not account for the markers, it must live all along.
    if (Starts.size() != 1 || !Root.contains(Starts[0])) {
      for (IntrinsicInst *Marker : concat<IntrinsicInst *>(Starts, Ends))
        Marker->eraseFromParent();
      continue;
    }
    IRBuilder<>(Before).CreateLifetimeStart(Local);
    // A loop that is left from within the scope ends that afterwards.
    const BasicBlock *Exiting = getExiting(Root);
    auto Precedes = [&](const IntrinsicInst *Marker) {
      return Root.contains(Marker) &&
             DT.dominates(Marker->getParent(), Exiting);
    };
    if (!Precedes(Starts[0]) || any_of(Ends, Precedes))
      for (BasicBlock *BB : After)
        IRBuilder<>(BB->getTerminator()).CreateLifetimeEnd(Local);
  }
}
