//===- Switches.cpp - What the user has switched off ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Switches.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

static bool checksOverlap(const Nest &N) {
  const Assumptions &A = N.Assumed;
  auto IsChecked = [](const Footprint &F) {
    return !F.Arrays.empty() || !F.Loads.empty();
  };
  return !A.Disjoint.empty() || !A.NotErrno.empty() ||
         (A.SetsErrno && !A.Loads.empty()) || any_of(A.Lookups, IsChecked) ||
         any_of(A.Lengths, [](auto &Rows) { return !Rows.Clobbers.empty(); }) ||
         any_of(A.Loads,
                [&](const HoistedLoad &H) {
                  return !H.Clobbers.empty() ||
                         any_of(H.EarlierWrites, IsChecked);
                }) ||
         any_of(N.Arrays, [](const Array &X) {
           return X.K == Array::Rows && X.IsWritten;
         });
}

static bool hasVariableStride(const Array &A) {
  return A.K != Array::Scalar && any_of(A.Strides, [](const Polynomial &P) {
           return P.involves([](Var) { return true; });
         });
}

static bool mixesElementTypes(const Nest &N) {
  SmallDenseMap<const Array *, Type *> Types;
  for (const Statement &S : N.Statements)
    for (const Access *A : S.accesses())
      if (Types.try_emplace(A->Target, A->Ty).first->second != A->Ty)
        return true;
  return false;
}

static bool anyNode(const Nest &N, function_ref<bool(const Expr *)> Test) {
  return any_of(N.Statements,
                [&](const Statement &S) { return any_of(S.nodes(), Test); });
}

static bool hasComputedAddress(const Expr *E) {
  return E->K == Expr::Lookup || E->IsOpaque;
}

/// Calls of the math library do not count, though they may set errno.
static bool isMemoryCall(const Expr *E) {
  const auto *Call = dyn_cast_or_null<CallBase>(E->Source);
  return E->K == Expr::Operation && Call && !isa<IntrinsicInst>(Call) &&
         !Call->onlyWritesMemory();
}

static bool branchesOnData(const Nest &N) {
  return any_of(N.Statements, [](const Statement &S) { return S.OnlyIf; }) ||
         anyNode(N, [](const Expr *E) { return E->OnlyIf; });
}

/// InstCombine makes signed operations unsigned where the two agree, and those
/// do not count.
static bool isUnsigned(const Instruction &I) {
  const auto *Compare = dyn_cast<ICmpInst>(&I);
  if (!(Compare && Compare->isUnsigned()) &&
      !(isa<ZExtInst>(I) && !I.hasNonNeg()) &&
      I.getOpcode() != Instruction::UDiv && I.getOpcode() != Instruction::URem)
    return false;
  return !all_of(I.operands(), [&](const Value *V) {
    return isKnownNonNegative(V, I.getDataLayout());
  });
}

static bool hasErrorBlock(const Loop &Root) {
  SmallVector<BasicBlock *, 4> Exits;
  Root.getUniqueExitBlocks(Exits);
  return Exits.size() > 1;
}

static bool startsAt(const Loop &Root, StringRef Name) {
  const BasicBlock *Before = Root.getLoopPredecessor();
  return Root.getHeader()->getName().contains(Name) ||
         (Before && Before->getName().contains(Name));
}

bool polly::needsSwitchedOff(const Nest &N, const Options &Opts) {
  auto HasUnsigned = [](const BasicBlock *BB) {
    return any_of(*BB, isUnsigned);
  };
  return (!Opts.AliasChecks && checksOverlap(N)) ||
         (!Opts.LoadHoisting && !N.Assumed.Loads.empty()) ||
         (!Opts.Delinearization && any_of(N.Arrays, hasVariableStride)) ||
         (!Opts.NonAffineAccesses && anyNode(N, hasComputedAddress)) ||
         (!Opts.NonAffineBranches && branchesOnData(N)) ||
         (!Opts.MemoryCalls && anyNode(N, isMemoryCall)) ||
         (!Opts.MixedElementTypes && mixesElementTypes(N)) ||
         (!Opts.UnsignedOperations && any_of(N.Root->blocks(), HasUnsigned)) ||
         (!Opts.ErrorBlocks && hasErrorBlock(*N.Root)) ||
         !startsAt(*N.Root, Opts.OnlyRegion);
}

Dependences polly::computeDependences(const Nest &N, const Options &Opts) {
  Dependences Deps = computeDependences(N);
  for (Dependence &D : Deps) {
    const Expr &Update = *D.Source->Stored;
    bool Multiplies = Update.Opcode == Instruction::Mul;
    if (!Opts.Reductions || (Multiplies && !Opts.MultiplicativeReductions))
      D.IsReorderable = false;
  }
  return Deps;
}
