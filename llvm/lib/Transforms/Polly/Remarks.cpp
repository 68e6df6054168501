//===- Remarks.cpp - What the user is told --------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Remarks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#define DEBUG_TYPE "polly"

using namespace llvm;
using namespace llvm::polly;

bool Reporter::isNew(const DebugLoc &Where, StringRef What) {
  // Who bisects counts the remarks.
  return !Where || isBisecting() ||
         Said.insert({Where->getScope(), Where.getLine(), Where.getCol(), What})
             .second;
}

static std::string describeSteps(const Plan &Chosen) {
  SmallVector<StringRef, 4> Steps;
  Chosen.Root.walk([&](const PlanNode &Node) {
    if (!Node.Summary.empty() && !is_contained(Steps, Node.Summary))
      Steps.push_back(Node.Summary);
  });
  return join(Steps, ", ");
}

/// What a run report calls the shape.
static void describeShapes(const Nest &N,
                           SmallVectorImpl<std::string> &Conditions) {
  SmallVector<std::string, 4> Written;
  bool HasUnknownStride = false;
  for (const Array &A : N.Arrays) {
    if (A.K == Array::Scalar)
      continue;
    HasUnknownStride |=
        any_of(A.Strides, [](const Polynomial &P) { return !P.constant(); });
    if (A.IsWritten && A.Strides.size() > 1)
      Written.push_back("'" + A.Name + "'");
  }
  if (!Written.empty())
    Conditions.push_back("the rows of " + join(Written, " and of ") +
                         " lie apart");
  if (HasUnknownStride)
    Conditions.push_back("no stride is negative");
}

static std::string describeConditions(const Nest &N, const Plan &Chosen,
                                      const Ast &Program) {
  SmallVector<std::string, 4> Conditions;
  for (const Array &A : N.Arrays) {
    SmallVector<std::string, 4> Others;
    for (auto [X, Y] : N.Assumed.Disjoint) {
      if (!X->IsWritten)
        std::swap(X, Y);
      if (X == &A)
        Others.push_back("'" + Y->Name + "'");
    }
    if (!Others.empty())
      Conditions.push_back("'" + A.Name + "' does not overlap " +
                           join(Others, " or "));
  }
  for (auto [L, Least] : Chosen.AtLeast.Extents)
    if (std::string Text =
            formatv("{0} takes {1} or more values", describe(*L), Least);
        !is_contained(Conditions, Text))
      Conditions.push_back(Text);
  for (Var Stride : N.Assumed.UnitStrides) {
    const Expr *Given = N.Parameters[Stride.Index].Integer;
    std::string Name = Given ? getSourceName(*Given, *N.Root) : "";
    Conditions.push_back((Name.empty() ? "a stride" : "'" + Name + "'") +
                         " is 1");
  }
  if (Chosen.AtLeast.Work)
    Conditions.push_back(
        formatv("the nest has {0} or more iterations", Chosen.AtLeast.Work));
  if (Chosen.AtLeast.Bytes)
    Conditions.push_back(formatv("the arrays span {0} KiB or more",
                                 Chosen.AtLeast.Bytes / 1024));
  if (!Chosen.AtLeast.Unaligned.empty())
    Conditions.push_back("rows are not a multiple of 4 KiB apart");
  if (N.Assumed.RunsAhead)
    Conditions.push_back("the loop has read these cells on an earlier run, and "
                         "has met no call or exit of late");
  if (!N.Assumed.Grids.empty())
    Conditions.push_back(
        "the rows of each table of tables lie at constant steps");
  if (!N.Assumed.Tested.empty())
    Conditions.push_back("the test of '" + N.Assumed.Tested[0]->Name +
                         "' always passes");
  if (Program.usesHeap())
    Conditions.push_back("scratch memory is to be had");
  if (Program.Checks.ForbidsTraps)
    Conditions.push_back("floating-point traps are off");
  for (const Footprint &Lookup : N.Assumed.Lookups) {
    std::string Table = getSourceName(*Lookup.Base, *N.Root);
    for (const Array *A : Lookup.Arrays)
      Conditions.push_back("'" + A->Name + "' does not overlap " +
                           (Table.empty() ? "a table" : "'" + Table + "'"));
  }
  for (const EqualRows &Rows : N.Assumed.Lengths) {
    std::string Table = getSourceName(*Rows.Starts.Base, *N.Root);
    if (std::string Text = "all rows" +
                           (Table.empty() ? "" : " of '" + Table + "'") +
                           " have one length";
        !is_contained(Conditions, Text))
      Conditions.push_back(Text);
  }
  Conditions.push_back("indices stay in range");
  describeShapes(N, Conditions);
  return join(Conditions, ", ");
}

/// Puts the source's names in the place of p0, p1, ...
static std::string nameParameters(StringRef Text, const Nest &N) {
  Regex Numbered("(^|[^[:alnum:]_.])(p([0-9]+))([^[:alnum:]_[]|$)");
  std::string Result;
  SmallVector<StringRef, 5> Parts;
  while (Numbered.match(Text, &Parts)) {
    unsigned Index;
    std::string Name;
    if (!Parts[3].getAsInteger(10, Index) && Index < N.Parameters.size()) {
      const Parameter &P = N.Parameters[Index];
      if (P.Integer)
        Name = getSourceName(*P.Integer, *N.Root);
    }
    Result += Text.take_front(Parts[2].begin() - Text.begin());
    Result += Name.empty() ? Parts[2].str() : Name;
    Text = Text.drop_front(Parts[2].end() - Text.begin());
  }
  return Result + Text.str();
}

/// What in a bound or an address is no linear function: a value that is loaded
/// or called for anew, or a division by a variable.
static const Instruction *findOffender(const Instruction *Culprit,
                                       const Loop &Root) {
  const auto *Branch = dyn_cast<BranchInst>(Culprit);
  const Value *Start = Branch && Branch->isConditional()
                           ? Branch->getCondition()
                           : getLoadStorePointerOperand(Culprit);
  auto Varies = [&](auto &Self, const Value *V, unsigned Depth) -> bool {
    const auto *I = dyn_cast<Instruction>(V);
    return I && Root.contains(I) && Depth &&
           (isa<PHINode>(I) || any_of(I->operands(), [&](const Value *Operand) {
              return Self(Self, Operand, Depth - 1);
            }));
  };
  SmallSetVector<const Value *, 16> Work;
  Work.insert(Start);
  for (unsigned Next = 0; Next < Work.size(); ++Next) {
    const auto *I = dyn_cast_or_null<Instruction>(Work[Next]);
    if (!I || isa<PHINode>(I) || !Varies(Varies, I, /*Depth=*/8))
      continue;
    if ((isa<LoadInst>(I) && !I->getType()->isPointerTy()) ||
        isa<FPToSIInst, FPToUIInst, FCmpInst>(I) ||
        (I->isIntDivRem() && !isa<Constant>(I->getOperand(1))))
      return I;
    Work.insert(I->value_op_begin(), I->value_op_end());
  }
  return Branch ? dyn_cast_or_null<Instruction>(Start) : nullptr;
}

/// The IR does not say, so this goes by where such headers are kept.
static bool isInSystemHeader(const DILocation &Where) {
  std::string Path = Where.getFilename().str();
  if (!sys::path::is_absolute(Path))
    Path = (Where.getDirectory() + "/" + Path).str();
  return any_of(
      ArrayRef<StringRef>{"/usr/include/", "/usr/local/include/",
                          "/include/c++/", "/lib/clang/"},
      [&](StringRef Folder) { return StringRef(Path).contains(Folder); });
}

/// \p Where, or if that is in a system header, the nearest line of the user's
/// that leads to it. \p F is the function around it.
static DebugLoc leaveSystemHeaders(const DebugLoc &Where, const Function &F) {
  auto UsersLine = [](const DILocation *Place) {
    while (Place && isInSystemHeader(*Place))
      Place = Place->getInlinedAt();
    return Place;
  };
  if (!Where || UsersLine(Where))
    return UsersLine(Where);
  SmallSetVector<const Function *, 8> Work;
  Work.insert(&F);
  for (unsigned Next = 0; Next < Work.size(); ++Next)
    for (const User *U : Work[Next]->users())
      if (const auto *Call = dyn_cast<CallBase>(U)) {
        if (const DILocation *Found = UsersLine(Call->getDebugLoc()))
          return Found;
        Work.insert(Call->getFunction());
      }
  return Where;
}

/// For the tools that match a profile to the nests.
static void addRange(DiagnosticInfoOptimizationBase &Remark, const Loop &Root) {
  DebugLoc Start = Root.getStartLoc(), End = Root.getLocRange().getEnd();
  // A loop that is made with goto has no end of its own.
  if (Start && End == Start)
    for (const BasicBlock *BB : Root.blocks())
      if (const DebugLoc &Own = BB->getTerminator()->getDebugLoc();
          Own && Own.getInlinedAt() == Start.getInlinedAt() &&
          Own.getLine() > End.getLine())
        End = Own;
  Remark << ore::setExtraArgs() << "; the nest starts at "
         << ore::NV("Nest", Start) << " and ends at "
         << ore::NV("NestEnd", End);
}

/// The place of the culprit, where it is inlined from a library: of the call.
static DebugLoc locate(const Loop &Root, Refusal Why) {
  DebugLoc Start = Root.getStartLoc();
  bool IsInOperands = Why.Culprit && is_contained({Refusal::NonAffineBound,
                                                   Refusal::NonAffineAddress,
                                                   Refusal::EarlyExit},
                                                  Why.Reason);
  for (const Instruction *I :
       {IsInOperands ? findOffender(Why.Culprit, Root) : nullptr,
        Why.Culprit}) {
    const DILocation *Where = I ? I->getDebugLoc().get() : nullptr;
    while (Where && Start && Where->getFile() != Start->getFile() &&
           Where->getInlinedAt())
      Where = Where->getInlinedAt();
    if (Where && Where->getLine())
      return Where;
  }
  return Start;
}

void Reporter::optimized(OptimizationRemarkEmitter &ORE, const Nest &N,
                         const Plan &Chosen, const Ast &Program) {
  if (!ORE.allowExtraAnalysis(DEBUG_TYPE) ||
      !isNew(N.Root->getStartLoc(), "Optimized"))
    return;
  DebugLoc Where = leaveSystemHeaders(N.Root->getStartLoc(),
                                      *N.Root->getHeader()->getParent());
  OptimizationRemark Done(DEBUG_TYPE, "Optimized", Where, N.Root->getHeader());
  Done << ore::NV("Transformations", describeSteps(Chosen)) << "; runs when "
       << ore::NV("Conditions", describeConditions(N, Chosen, Program));
  if (Chosen.AtLeast.ThreadWork)
    Done << "; takes threads from "
         << ore::NV("ThreadWork", Chosen.AtLeast.ThreadWork) << " iterations";
  addRange(Done, *N.Root);
  ORE.emit(Done);

  std::string Loops;
  raw_string_ostream OS(Loops);
  Program.print(OS, &N);
  auto Rounded = [](double Cycles) { return formatv("{0:e1}", Cycles).str(); };
  ORE.emit(
      OptimizationRemarkAnalysis(DEBUG_TYPE, "NewLoops", Where,
                                 N.Root->getHeader())
      << "expected to run "
      << ore::NV("Gain",
                 formatv("{0:F1}", Chosen.OriginalCost / Chosen.Cost).str())
      << " times as fast (" << ore::NV("Cycles", Rounded(Chosen.Cost))
      << " cycles instead of "
      << ore::NV("OriginalCycles", Rounded(Chosen.OriginalCost))
      << ", if loops of unknown length take "
      << ore::NV("Length", uint64_t(Chosen.Length)) << " iterations), as:\n"
      << ore::NV("Loops", nameParameters(Loops, N)));
}

bool polly::wantsRefusals(LLVMContext &Context) {
  return Context.getLLVMRemarkStreamer() ||
         Context.getDiagHandlerPtr()->isMissedOptRemarkEnabled(DEBUG_TYPE);
}

void Reporter::refused(OptimizationRemarkEmitter &ORE, const Loop &Root,
                       Refusal Why, function_ref<std::string()> FindRemedy) {
  if (!wantsRefusals(Root.getHeader()->getContext()))
    return;
  Refused.insert_or_assign(&Root, Why);
  const Function &F = *Root.getHeader()->getParent();
  // A variant of it has been optimized.
  if (DebugLoc Start = Root.getStartLoc();
      Start &&
      Said.count(
          {Start->getScope(), Start.getLine(), Start.getCol(), "Optimized"}) &&
      Why.Reason != Refusal::NoGain)
    return;
  auto Outer = Refused.find(Root.getParentLoop());
  if ((Outer != Refused.end() && Outer->second.Reason == Why.Reason &&
       Outer->second.Culprit == Why.Culprit && !isBisecting()) ||
      !isNew(leaveSystemHeaders(Root.getStartLoc(), F), "Missed"))
    return;
  OptimizationRemarkMissed Remark(DEBUG_TYPE, Why.name(),
                                  leaveSystemHeaders(locate(Root, Why), F),
                                  Root.getHeader());
  Remark << "loop nest left as it was: " << ore::NV("Reason", Why.message());
  if (!Why.Detail.empty())
    Remark << ": " << ore::NV("Detail", Why.Detail);
  if (std::string Remedy = FindRemedy ? FindRemedy() : ""; !Remedy.empty())
    Remark << "; " << ore::NV("Remedy", Remedy);
  addRange(Remark, Root);
  ORE.emit(Remark);
}
