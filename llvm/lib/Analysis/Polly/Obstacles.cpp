//===- Obstacles.cpp - What a variant of a nest can do without ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Obstacles.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::polly;
using namespace llvm::PatternMatch;

/// How many operations are looked through.
static constexpr unsigned Reach = 6;

std::optional<CountedLoop> CountedLoop::find(const Loop &L) {
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch();
  auto *Branch = dyn_cast<BranchInst>(Header->getTerminator());
  if (!Latch || Latch == Header || !L.getLoopPredecessor() ||
      getExiting(L) != Header || !Branch ||
      any_of(*Header, [](Instruction &I) { return I.mayHaveSideEffects(); }))
    return std::nullopt;
  auto *Test = dyn_cast<ICmpInst>(Branch->getCondition());
  for (PHINode &Phi : Header->phis()) {
    if (!Test || !Test->hasOneUse() || !is_contained(Test->operands(), &Phi) ||
        !Phi.getType()->isIntegerTy() ||
        Phi.getType()->getIntegerBitWidth() < 32 ||
        !match(Phi.getIncomingValueForBlock(Latch),
               m_Add(m_Specific(&Phi), m_One())))
      continue;
    ICmpInst::Predicate Stays = L.contains(Branch->getSuccessor(0))
                                    ? Test->getPredicate()
                                    : Test->getInversePredicate();
    if (Test->getOperand(0) != &Phi)
      Stays = ICmpInst::getSwappedPredicate(Stays);
    if (ICmpInst::isLT(Stays) || ICmpInst::isLE(Stays) ||
        Stays == ICmpInst::ICMP_NE)
      return CountedLoop{&Phi, Test, ICmpInst::isLE(Stays)};
  }
  return std::nullopt;
}

Use &CountedLoop::bound() const {
  return Test->getOperandUse(Test->getOperand(0) == Counter);
}

SmallVector<Division, 4> polly::findDivisions(PHINode &Counter, const Loop &L) {
  constexpr int64_t LeastConstant = 8;
  SmallVector<Division, 4> Result;
  SmallVector<Value *, 2> Names{&Counter};
  copy_if(Counter.users(), std::back_inserter(Names), IsaPred<FreezeInst>);
  for (Value *Name : Names)
    for (User *U : Name->users()) {
      auto *I = dyn_cast<BinaryOperator>(U);
      if (!I || !L.contains(I) || I->getOperand(0) != Name)
        continue;
      const APInt *C;
      Value *Divisor = I->isIntDivRem() ? I->getOperand(1) : nullptr;
      if (match(I, m_Shr(m_Value(), m_APInt(C))) && C->ult(31))
        Divisor = ConstantInt::get(I->getType(), 1 << C->getZExtValue());
      else if (match(I, m_And(m_Value(), m_LowBitMask(C))) && C->isIntN(30))
        Divisor = ConstantInt::get(I->getType(), *C + 1);
      if (Divisor && !(match(Divisor, m_APInt(C)) && C->slt(LeastConstant)))
        Result.push_back({I, Divisor,
                          is_contained({Instruction::SRem, Instruction::URem,
                                        Instruction::And},
                                       I->getOpcode())});
    }
  return Result;
}

bool polly::feedsAddress(const Value *V) {
  constexpr size_t MaxValues = 48;
  SmallSetVector<const Value *, 16> Reached;
  Reached.insert(V);
  for (unsigned Next = 0; Next < std::min(Reached.size(), MaxValues); ++Next)
    for (const User *U : Reached[Next]->users()) {
      if (isa<GetElementPtrInst>(U))
        return true;
      if (isa<BinaryOperator, CastInst, FreezeInst>(U) &&
          U->getType()->isIntegerTy() &&
          !(cast<Instruction>(U)->isShift() &&
            U->getOperand(1) == Reached[Next]))
        Reached.insert(U);
    }
  return false;
}

static bool isSettingWithin(const Value *V, const Loop &L, unsigned Steps) {
  const auto *I = dyn_cast<Instruction>(V);
  return !I || !L.contains(I) ||
         (Steps && !isa<PHINode, CallBase>(I) && !I->isVolatile() &&
          !I->isAtomic() && !I->getType()->isFloatingPointTy() &&
          all_of(I->operands(), [&](const Value *Operand) {
            return isSettingWithin(Operand, L, Steps - 1);
          }));
}

bool polly::isSetting(const Value *V, const Loop &L) {
  return isSettingWithin(V, L, Reach);
}

bool polly::isCollapsed(const Loop &L) {
  std::optional<CountedLoop> Counted = CountedLoop::find(L);
  bool HasRows = false, HasColumns = false;
  if (Counted)
    for (const Division &D : findDivisions(*Counted->Counter, L)) {
      if (!isSetting(D.Divisor, L) || !feedsAddress(D.Result))
        continue;
      // The quotient by a constant alone picks a word of a bit set.
      HasRows |= !D.IsRemainder;
      HasColumns |= D.IsRemainder || !isa<Constant>(D.Divisor) ||
                    any_of(D.Result->users(), [](const User *U) {
                      return match(U, m_Mul(m_Value(), m_Constant()));
                    });
    }
  return HasRows && HasColumns;
}

bool polly::hasTableOfTables(const Loop &Root) {
  auto RowOf = [&](const Value *Access) -> const Value * {
    const Value *Pointer =
        Access ? getLoadStorePointerOperand(Access) : nullptr;
    const Value *Start = Pointer ? getUnderlyingObject(Pointer) : nullptr;
    return isa_and_nonnull<LoadInst>(Start) && !isSetting(Start, Root)
               ? Start
               : nullptr;
  };
  return any_of(Root.blocks(), [&](const BasicBlock *BB) {
    return any_of(*BB, [&](const Instruction &I) { return RowOf(RowOf(&I)); });
  });
}

namespace {
/// A counter in a sum, and what it is multiplied by, if anything.
struct Term {
  unsigned Depth;
  Value *Factor;
};
} // namespace

static void collectTerms(Value *V, ArrayRef<const Loop *> Loops, Value *Factor,
                         SmallVectorImpl<Term> &Terms, unsigned Steps = Reach) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !Steps || !Loops[0]->contains(I) || !I->getType()->isIntegerTy())
    return;
  for (const Loop *L : Loops)
    if (isa<PHINode>(I) && I->getParent() == L->getHeader())
      return Terms.push_back({L->getLoopDepth(), Factor});
  // What is taken from a collapsed counter is the place in the window.
  if (I->isIntDivRem() && !isSetting(I, *Loops[0]))
    return Terms.push_back({UINT_MAX, Factor});
  bool IsSum = isa<CastInst>(I) || I->getOpcode() == Instruction::Add ||
               I->getOpcode() == Instruction::Sub ||
               I->getOpcode() == Instruction::Or;
  for (Use &Operand : I->operands()) {
    if (IsSum)
      collectTerms(Operand, Loops, Factor, Terms, Steps - 1);
    if (I->getOpcode() != Instruction::Mul || Factor)
      continue;
    if (Value *Other = I->getOperand(1 - Operand.getOperandNo());
        !isa<Constant>(Other) && isSetting(Other, *Loops[0]))
      collectTerms(Operand, Loops, Other, Terms, Steps - 1);
  }
}

/// Strips what does not tell two settings apart.
static const Value *sourceOf(const Value *V) {
  while (isa<CastInst>(V))
    V = cast<CastInst>(V)->getOperand(0);
  return isa<LoadInst>(V) ? cast<LoadInst>(V)->getPointerOperand() : V;
}

Scales polly::findScales(const Loop &Root) {
  SmallVector<const Loop *, 4> Loops = Root.getLoopsInPreorder();
  // The length of a loop is that of a row or a block, and seldom one.
  SmallPtrSet<const Value *, 8> Lengths, ExitTests;
  for (const BasicBlock *BB : Root.blocks())
    if (const auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
        Branch && any_of(Loops, [&](const Loop *L) {
          return L->contains(BB) && L->isLoopExiting(BB);
        }))
      if (const auto *Test = dyn_cast<Instruction>(Branch->getCondition())) {
        ExitTests.insert(Test);
        for (const Value *Side : Test->operands())
          Lengths.insert(sourceOf(Side));
      }

  Scales Result;
  for (BasicBlock *BB : Root.blocks())
    for (Instruction &I : *BB) {
      SmallVector<Term, 4> Terms;
      if (isa<ICmpInst, MinMaxIntrinsic>(I) && !ExitTests.contains(&I))
        for (Value *Side : I.operands())
          collectTerms(Side, Loops, nullptr, Terms);
      if (Terms.size() != 2 || Terms[0].Depth == Terms[1].Depth)
        continue;
      bool IsSecondOuter = Terms[1].Depth < Terms[0].Depth;
      for (auto [Factor, Into] :
           {std::pair(Terms[IsSecondOuter].Factor, &Result.Strides),
            {Terms[!IsSecondOuter].Factor, &Result.Dilations}})
        if (Factor && !Lengths.contains(sourceOf(Factor)))
          Into->insert(Factor);
    }
  return Result;
}

/// Whether \p V compares sums of counters and settings, as the check of a
/// subscript does.
static bool checksRange(Value *V, const Loop &L, unsigned Steps = Reach) {
  auto IsSum = [&](auto &Self, const Value *Term, unsigned Steps) -> bool {
    if (const auto *Phi = dyn_cast<PHINode>(Term); Phi && L.contains(Phi))
      return any_of(Phi->incoming_values(), [&](const Value *Next) {
        return match(Next, m_Add(m_Specific(Phi), m_Constant()));
      });
    return isSetting(Term, L) ||
           (Steps && isa<CastInst, OverflowingBinaryOperator>(Term) &&
            all_of(cast<User>(Term)->operands(),
                   [&](const Value *X) { return Self(Self, X, Steps - 1); }));
  };
  if (Value * X, *Y; Steps && match(V, m_LogicalOp(m_Value(X), m_Value(Y))))
    return checksRange(X, L, Steps - 1) && checksRange(Y, L, Steps - 1);
  const auto *Compare = dyn_cast<ICmpInst>(V);
  return Compare && Compare->isRelational() &&
         all_of(Compare->operands(),
                [&](const Value *Side) { return IsSum(IsSum, Side, Reach); });
}

bool polly::isDecidedAhead(const BasicBlock &Test, const Loop &L) {
  const Instruction *Branch = Test.getTerminator();
  return isa<BranchInst, SwitchInst>(Branch) && !Test.getUniqueSuccessor() &&
         (isSetting(Branch->getOperand(0), L) ||
          checksRange(Branch->getOperand(0), L));
}

std::optional<Switch> polly::findSwitch(BasicBlock *BB, const Loop &L,
                                        const DominatorTree &DT,
                                        BasicBlock *From) {
  SmallVector<const Loop *, 4> Loops = L.getLoopsInPreorder();
  auto Decides = [&](const BasicBlock *Test) {
    return isDecidedAhead(*Test, L) && none_of(Loops, [&](const Loop *Inner) {
             return (Test == Inner->getHeader() ||
                     Test == Inner->getLoopLatch()) &&
                    Inner->isLoopExiting(Test);
           });
  };
  if (From && Decides(From))
    return Switch{{From, BB}};
  for (BB = From ? From : BB; BB != L.getHeader();
       BB = DT[BB]->getIDom()->getBlock()) {
    // A block in which both ways of a test meet again depends on neither.
    if (!all_of(predecessors(BB), Decides) ||
        (!BB->getUniquePredecessor() && any_of(Loops, [&](const Loop *Inner) {
          return Inner->contains(BB) && Inner->getLoopLatch() &&
                 DT.dominates(BB, Inner->getLoopLatch());
        })))
      continue;
    Switch Edges;
    for (BasicBlock *Test : predecessors(BB))
      Edges.emplace_back(Test, BB);
    return Edges;
  }
  return std::nullopt;
}

static bool testsArgument(Value *V, unsigned Steps = Reach) {
  if (Value * X, *Y; Steps && match(V, m_LogicalOp(m_Value(X), m_Value(Y))))
    return testsArgument(X, Steps - 1) && testsArgument(Y, Steps - 1);
  const auto *Test = dyn_cast<ICmpInst>(V);
  return Test && Test->isRelational() &&
         Test->getOperand(0)->getType()->isIntegerTy() &&
         any_of(Test->operands(), IsaPred<Argument>);
}

bool polly::followsCheck(const BasicBlock &BB) {
  return !pred_empty(&BB) &&
         all_of(predecessors(&BB),
                [](const BasicBlock *From) {
                  return isa<BranchInst>(From->getTerminator()) &&
                         testsArgument(From->getTerminator()->getOperand(0));
                }) &&
         all_of(BB, [](const Instruction &I) {
           return !isa<StoreInst>(I) && (!isa<CallBase>(I) || I.use_empty());
         });
}
