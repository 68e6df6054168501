//===- Collapse.cpp - Rows and columns out of one loop --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// OpenMP's `collapse`, and code such as im2col, run
///   for (c = first; c < end; c++) body(c / n, c % n);
/// Where `first` and `end` are multiples of `n`, that is
///   for (i = first / n; i < end / n; i++) for (j = 0; j < n; j++) body(i, j);
///
//===----------------------------------------------------------------------===//

#include "Variant.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Nest.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::polly;
using namespace llvm::PatternMatch;

/// Whether \p Address is a variable that only OpenMP's runtime gets to see.
static bool isOpenMPBound(const Value *Address, const Loop &Root) {
  return isa<AllocaInst>(Address) &&
         all_of(Address->users(), [&](const User *U) {
           const auto *I = cast<Instruction>(U);
           const auto *Call = dyn_cast<CallInst>(I);
           return isa<LoadInst>(I) || I->isLifetimeStartOrEnd() ||
                  (!Root.contains(I) &&
                   (Call ? Call->getCalledOperand()->getName().starts_with(
                               "__kmpc_")
                         : isa<StoreInst>(I) && I->getOperand(0) != Address));
         });
}

static bool mayHoist(const LoadInst &Load, const Loop &Root, AAResults &AA) {
  const Value *Address = Load.getPointerOperand();
  if (!Load.isSimple() ||
      !((Load.getParent() == Root.getHeader() &&
         isGuaranteedToTransferExecutionToSuccessor(Root.getHeader()->begin(),
                                                    Load.getIterator())) ||
        isDereferenceableAndAlignedPointer(
            Address, Load.getType(), Load.getAlign(), Load.getDataLayout())))
    return false;
  // Scopes speak of one iteration only.
  AAMDNodes Tags;
  Tags.TBAA = Load.getAAMetadata().TBAA;
  MemoryLocation Cell = MemoryLocation::get(&Load);
  Cell.AATags = Tags;
  return isOpenMPBound(Address, Root) ||
         none_of(Root.blocks(), [&](BasicBlock *BB) {
           return any_of(*BB, [&](Instruction &I) {
             return I.mayWriteToMemory() &&
                    isModSet(AA.getModRefInfo(&I, Cell));
           });
         });
}

static bool hoist(Value *V, Loop &Root, AAResults &AA) {
  if (Root.isLoopInvariant(V))
    return true;
  auto *I = cast<Instruction>(V);
  auto *Load = dyn_cast<LoadInst>(I);
  if (isa<PHINode>(I) ||
      !all_of(I->operands(),
              [&](Value *Operand) { return hoist(Operand, Root, AA); }) ||
      !(Load ? mayHoist(*Load, Root, AA)
             : !I->mayReadFromMemory() && isSafeToSpeculativelyExecute(I)))
    return false;
  I->moveBefore(Root.getLoopPredecessor()->getTerminator());
  I->dropUBImplyingAttrsAndMetadata();
  I->updateLocationAfterHoist();
  return true;
}

bool polly::hoistSizes(const Loop &L, Loop &Root, AAResults &AA) {
  CountedLoop Counted = *CountedLoop::find(L);
  // Those of rows and columns too, which may be split in turn.
  for (BasicBlock *BB : L.blocks())
    for (Instruction *I : to_vector(make_pointer_range(*BB)))
      if (I->isIntDivRem())
        hoist(I->getOperand(1), Root, AA);
  return hoist(Counted.bound(), Root, AA) &&
         hoist(
             Counted.Counter->getIncomingValueForBlock(L.getLoopPredecessor()),
             Root, AA) &&
         all_of(findDivisions(*Counted.Counter, L), [&](const Division &D) {
           return Root.isLoopInvariant(D.Divisor);
         });
}

static unsigned countFactors(Value *V, unsigned Depth = 4) {
  Value *X, *Y;
  if (Depth && match(V, m_ZExtOrSExt(m_Value(X))))
    return countFactors(X, Depth - 1);
  return Depth && match(V, m_Mul(m_Value(X), m_Value(Y)))
             ? countFactors(X, Depth - 1) + countFactors(Y, Depth - 1)
             : 1;
}

/// The length of a row: the divisor of which the others seem to be multiples.
static Value *chooseWidth(ArrayRef<Division> Divisions) {
  auto Rank = [](const Division &D) {
    auto *C = dyn_cast<ConstantInt>(D.Divisor);
    return std::pair(countFactors(D.Divisor), C ? C->getLimitedValue() : 0);
  };
  return min_element(Divisions,
                     [&](auto &A, auto &B) { return Rank(A) < Rank(B); })
      ->Divisor;
}

/// \p V if that is positive, and in any case safe to divide by.
static Value *positive(IRBuilder<> &B, Value *V) {
  return isa<ConstantInt>(V)
             ? V
             : B.CreateBinaryIntrinsic(Intrinsic::smax, B.CreateFreeze(V),
                                       ConstantInt::get(V->getType(), 1));
}

/// The value of the counter after the last iteration.
static Value *endOf(IRBuilder<> &B, const CountedLoop &Counted) {
  Value *Bound = Counted.bound();
  return B.CreateAdd(isa<ConstantInt>(Bound) ? Bound : B.CreateFreeze(Bound),
                     ConstantInt::get(Bound->getType(), Counted.IsInclusive));
}

/// Makes a loop of \p Header and \p Latch, in which \p Inner lies. Each
/// variable of
/// \p Inner goes on in the next iteration from where it left off.
static Loop *surround(Loop &Inner, BasicBlock *Header, BasicBlock *Latch,
                      LoopInfo &LI) {
  Loop *Outer = LI.AllocateLoop();
  if (Loop *Parent = Inner.getParentLoop())
    Parent->replaceChildLoopWith(&Inner, Outer);
  else
    LI.changeTopLevelLoop(&Inner, Outer);
  Outer->addChildLoop(&Inner);
  for (BasicBlock *BB : {Header, Latch}) {
    LI.removeBlock(BB);
    Outer->addBasicBlockToLoop(BB, LI);
  }
  for (BasicBlock *BB : Inner.blocks())
    Outer->addBlockEntry(BB);

  for (PHINode &Phi : Inner.getHeader()->phis()) {
    PHINode *Own = PHINode::Create(Phi.getType(), 2, Phi.getName(),
                                   Header->getFirstNonPHIIt());
    for (BasicBlock *From : predecessors(Header))
      Own->addIncoming(
          From == Latch ? &Phi : Phi.getIncomingValueForBlock(Header), From);
    Phi.setIncomingValueForBlock(Header, Own);
  }
  return Outer;
}

BranchInst *polly::cutAtRows(Loop &L, LoopInfo &LI, DominatorTree &DT) {
  CountedLoop Counted = *CountedLoop::find(L);
  BasicBlock *Exit = getExit(L),
             *Top = interpose(L.getLoopPredecessor(), L.getHeader()),
             *Bottom = interpose(L.getHeader(), Exit);
  auto *Again =
      BranchInst::Create(Top, Exit, ConstantInt::getFalse(Top->getContext()));
  ReplaceInstWithInst(Bottom->getTerminator(), Again);
  surround(L, Top, Bottom, LI);
  DT.recalculate(*Top->getParent());

  IRBuilder<> B(Top->getTerminator());
  Value *Width = positive(B, chooseWidth(findDivisions(*Counted.Counter, L))),
        *First = B.CreateFreeze(Counted.Counter->getIncomingValueForBlock(Top)),
        *End = endOf(B, Counted), *Column = B.CreateURem(First, Width);
  Value *Next = B.CreateSelect(B.CreateIsNull(Column),
                               B.CreateSub(End, B.CreateURem(End, Width)),
                               B.CreateAdd(First, B.CreateSub(Width, Column)));
  Value *IsCut =
      B.CreateAnd({B.CreateIsNotNeg(First), B.CreateICmpSLT(First, Next),
                   B.CreateICmpSLT(Next, End)});
  Counted.bound().set(
      B.CreateSub(B.CreateSelect(IsCut, Next, End),
                  ConstantInt::get(End->getType(), Counted.IsInclusive)));
  Again->setCondition(IsCut);
  return Again;
}

void polly::settleTurns(BranchInst &Again, bool AreWanted) {
  LLVMContext &Context = Again.getContext();
  if (AreWanted)
    return Again.setMetadata(LLVMContext::MD_loop, makeDoneLoopID(Context));
  Again.getCondition()->replaceAllUsesWith(ConstantInt::getFalse(Context));
  BasicBlock *Top = Again.getSuccessor(0);
  ConstantFoldTerminator(Again.getParent());
  SimplifyInstructionsInBlock(Top);
}

/// Splits \p L, which goes on to run through the columns. Returns the loop over
/// the rows, or null if \p L has no such form.
static Loop *splitIntoRows(Variant &Copy, Loop &L) {
  std::optional<CountedLoop> Counted = CountedLoop::find(L);
  if (!Counted)
    return nullptr;
  PHINode *Column = Counted->Counter;
  BasicBlock *Header = L.getHeader(), *Exit = getExit(L);
  Value *First = Column->getIncomingValueForBlock(L.getLoopPredecessor());
  SmallVector<Division, 4> Divisions = findDivisions(*Column, L);
  auto IsFixed = [&](Value *V) { return Copy.Root->isLoopInvariant(V); };
  erase_if(Divisions, [&](const Division &D) { return !IsFixed(D.Divisor); });
  // What follows the loop takes the variables from the new header.
  auto IsAfter = [&](Use &U) {
    return !L.contains(cast<Instruction>(U.getUser()));
  };
  if (all_of(Divisions, [](const Division &D) { return D.IsRemainder; }) ||
      !IsFixed(First) || !IsFixed(Counted->bound()) ||
      L.getExitingBlock() != Header || any_of(*Header, [&](Instruction &I) {
        return !isa<PHINode>(I) && any_of(I.uses(), IsAfter);
      }))
    return nullptr;

  IRBuilder<> B(Copy.entry());
  Value *Given = chooseWidth(Divisions), *Width = positive(B, Given);
  auto InRows = [&](Value *Count) {
    Count = isa<ConstantInt>(Count) ? Count : B.CreateFreeze(Count);
    Copy.require(B.CreateAnd(B.CreateIsNotNeg(Count),
                             B.CreateIsNull(B.CreateURem(Count, Width))));
    return B.CreateUDiv(Count, Width);
  };
  Copy.require(B.CreateICmpEQ(Given, Width));
  Value *FirstRow = InRows(First), *EndRow = InRows(endOf(B, *Counted));
  Copy.require(B.CreateICmpULE(FirstRow, EndRow));
  SmallVector<Value *, 4> Heights;
  for (const Division &D : Divisions) {
    Heights.push_back(D.Divisor == Given ? nullptr
                                         : positive(B, InRows(D.Divisor)));
    Copy.require(B.CreateIsNotNull(D.Divisor));
  }

  BasicBlock *After = interpose(Header, Exit),
             *Top = interpose(L.getLoopPredecessor(), Header),
             *Bottom = interpose(Header, After);
  Bottom->getTerminator()->replaceSuccessorWith(After, Top);
  if (Loop *Parent = L.getParentLoop())
    Parent->addBasicBlockToLoop(After, Copy.LI);
  Copy.adopt(After);
  Loop *Rows = surround(L, Top, Bottom, Copy.LI);
  Copy.Root = Copy.Root == &L ? Rows : Copy.Root;
  auto *Row = cast<PHINode>(Column->getIncomingValueForBlock(Top));
  Constant *One = ConstantInt::get(Row->getType(), 1);
  B.SetInsertPoint(Top->getTerminator());
  ReplaceInstWithInst(
      Top->getTerminator(),
      BranchInst::Create(Header, After, B.CreateICmpSLT(Row, EndRow)));
  B.SetInsertPoint(After->getTerminator());
  Value *Reached = B.CreateNSWMul(Row, Given);
  for (PHINode &Phi : Header->phis())
    Phi.replaceUsesWithIf(
        &Phi == Column ? Reached : Phi.getIncomingValueForBlock(Top),
        [&](Use &U) {
          return !Rows->contains(cast<Instruction>(U.getUser()));
        });
  B.SetInsertPoint(Bottom->getTerminator());
  Row->setIncomingValueForBlock(Rows->getLoopPredecessor(), FirstRow);
  Row->setIncomingValueForBlock(Bottom, B.CreateNSWAdd(Row, One));
  constexpr unsigned DivisionCycles = 7;
  Rows->setLoopID(makePostTransformationMetadata(B.getContext(), L.getLoopID(),
                                                 {StringRef(ScalarKey)}, {}));
  noteSaving(L, isa<Constant>(Given) ? 1 : DivisionCycles);

  SmallVector<Use *, 8> OfCounter(make_pointer_range(Column->uses()));
  B.SetInsertPoint(Header, Header->getFirstInsertionPt());
  Value *Counter = B.CreateNSWAdd(B.CreateNSWMul(Row, Given), Column);
  for (Use *U : OfCounter)
    U->set(Counter);
  auto *Branch = cast<BranchInst>(Header->getTerminator());
  Branch->setCondition(B.CreateICmpSLT(Column, Given));
  if (Branch->getSuccessor(0) == Bottom)
    Branch->swapSuccessors();
  B.SetInsertPoint(L.getLoopLatch()->getTerminator());
  Column->setIncomingValueForBlock(Top, Constant::getNullValue(Row->getType()));
  Column->setIncomingValueForBlock(L.getLoopLatch(),
                                   B.CreateNSWAdd(Column, One));

  for (auto [D, Height] : zip(Divisions, Heights)) {
    B.SetInsertPoint(D.Result);
    D.Result->replaceAllUsesWith(
        !Height ? (D.IsRemainder ? Column : Row)
        : D.IsRemainder
            ? B.CreateNSWAdd(B.CreateNSWMul(B.CreateURem(Row, Height), Given),
                             Column)
            : B.CreateUDiv(Row, Height));
    D.Result->eraseFromParent();
  }
  // OpenMP spells a remainder so, and divides that in turn.
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (match(&I, m_Sub(m_Specific(Counter),
                          m_c_Mul(m_Specific(Row), m_Specific(Given)))))
        I.replaceAllUsesWith(Column);
  Copy.DT.recalculate(*Header->getParent());
  return Rows;
}

void polly::undoCollapses(Variant &Copy) {
  SmallVector<Loop *, 4> Work = Copy.Root->getLoopsInPreorder();
  erase_if(Work, [](Loop *L) { return !isCollapsed(*L); });
  for (unsigned Splits = 0; !Work.empty() && Splits < MaxDepth;)
    if (Loop *Columns = Work.pop_back_val(),
        *Rows = splitIntoRows(Copy, *Columns);
        Rows) {
      ++Splits;
      Work.append({Rows, Columns});
    }
}
