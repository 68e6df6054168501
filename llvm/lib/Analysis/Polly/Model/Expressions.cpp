//===- Expressions.cpp - The value that a statement writes ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Statements.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::polly;
using namespace llvm::PatternMatch;

/// Records the failure, and gives a value with which building can end quietly.
const Expr *StatementBuilder::refuse(Refusal::Kind Reason, const Instruction *I,
                                     Type *Ty) {
  if (!Failure)
    Failure = Refusal{Reason, I};
  return constant(Constant::getNullValue(scalarType(Ty)));
}

Expr *StatementBuilder::operation(unsigned Opcode, Type *Ty,
                                  ArrayRef<const Expr *> Operands) {
  Expr *E = N.makeExpr(Expr::Operation, Ty);
  E->Opcode = Opcode;
  E->Operands.assign(Operands.begin(), Operands.end());
  return E;
}

const Expr *StatementBuilder::member(const Set &Condition, const Place &P) {
  if (P.Domain.isSubsetOf(Condition))
    return nullptr;
  Expr *E = N.makeExpr(Expr::Member, Type::getInt1Ty(P.BB->getContext()));
  E->Condition = Condition.gist(P.Domain);
  return E;
}

const Expr *StatementBuilder::choose(const Expr *If, const Expr *Then,
                                     const Expr *Else) {
  if (!If || !Else || Then == Else)
    return Then;
  return operation(Instruction::Select, Then->Ty, {If, Then, Else});
}

// A select, unlike an and, hides poison in the operand that does not matter.
const Expr *StatementBuilder::both(const Expr *A, const Expr *B) {
  if (!A || !B)
    return A ? A : B;
  return choose(A, B, constant(ConstantInt::getFalse(A->Ty)));
}

const Expr *StatementBuilder::switchPredicate(SwitchInst &Switch,
                                              BasicBlock *To, Place &P) {
  bool IsDefault = To == Switch.getDefaultDest();
  LLVMContext &Context = Switch.getContext();
  const Expr *Selector = value(Switch.getCondition(), 0, P),
             *Listed = constant(ConstantInt::getBool(Context, !IsDefault)),
             *Result = constant(ConstantInt::getBool(Context, IsDefault));
  for (const auto &Case : Switch.cases())
    if ((Case.getCaseSuccessor() == To) != IsDefault)
      Result = choose(operation(Instruction::ICmp, Result->Ty,
                                {Selector, constant(Case.getCaseValue())}),
                      Listed, Result);
  return Result;
}

const Expr *StatementBuilder::edgePredicate(BasicBlock *From, BasicBlock *To,
                                            Place &P) {
  const Reach &Edge = *Flow.reach(From, To);
  if (!Edge.DependsOnData)
    return member(Edge.Domain, P);
  if (Loop *L = Flow.loopOf(From); !L->contains(To))
    return edgePredicate(L->getLoopPredecessor(), L->getHeader(), P);
  if (!Flow.branchesOnData(From))
    return both(blockPredicate(From, P), member(Edge.Domain, P));
  if (auto *Switch = dyn_cast<SwitchInst>(From->getTerminator()))
    return both(blockPredicate(From, P), switchPredicate(*Switch, To, P));
  auto *Branch = cast<BranchInst>(From->getTerminator());
  const Expr *Test = value(Branch->getCondition(), 0, P);
  if (Branch->getSuccessor(0) != To)
    Test = operation(Instruction::Xor, Test->Ty,
                     {Test, constant(ConstantInt::getTrue(Test->Ty))});
  return both(blockPredicate(From, P), Test);
}

const Expr *StatementBuilder::blockPredicate(BasicBlock *BB, Place &P) {
  if (P.IsTested && Facts.DT.dominates(BB, P.BB))
    return nullptr;
  if (auto It = P.Predicates.find(BB); It != P.Predicates.end())
    return It->second;

  auto Compute = [&]() -> const Expr * {
    if (!Flow.reach(BB)->DependsOnData)
      return member(Flow.reach(BB)->Domain, P);
    if (Flow.isHeader(BB))
      return edgePredicate(Flow.loopOf(BB)->getLoopPredecessor(), BB, P);
    if (BasicBlock *Dominator = Flow.equivalentDominator(BB))
      return blockPredicate(Dominator, P);
    const Expr *True = constant(ConstantInt::getTrue(BB->getContext()));
    const Expr *Any = nullptr;
    for (BasicBlock *Predecessor : predecessors(BB)) {
      const Expr *Edge = edgePredicate(Predecessor, BB, P);
      if (!Edge)
        return nullptr;
      Any = Any ? choose(Any, True, Edge) : Edge;
    }
    return Any;
  };
  const Expr *Result = Compute();
  return P.Predicates[BB] = Result;
}

const Expr *StatementBuilder::read(Access Cell, const Expr *OnlyIf, Place &P) {
  Cell.Domain &= P.Domain;
  Expr *E = N.makeRead(std::move(Cell));
  E->OnlyIf = OnlyIf;
  return E;
}

const Expr *StatementBuilder::readSites(ArrayRef<const Site *> Sites,
                                        Place &P) {
  const Expr *Result = nullptr;
  for (const Site *S : Sites) {
    if ((S->Cell.Domain & P.Domain).isEmpty())
      continue;
    Access Cell = S->Cell;
    if (S->Location.RowLoad)
      Cell.Row = value(S->Location.RowLoad, 0, P);
    const Expr *Chosen = member(S->Location.Where, P);
    const Expr *OnlyIf = both(blockPredicate(S->Inst->getParent(), P), Chosen);
    Result = choose(Chosen, read(std::move(Cell), OnlyIf, P), Result);
  }
  return Result ? Result : constant(Constant::getNullValue(Sites[0]->Cell.Ty));
}

/// Adds \p Scale times the signed value of \p V to an address: to \p Counted if
/// that is a counter, and else to \p Pointer.
void StatementBuilder::addToAddress(Value *V, int64_t Scale,
                                    const BasicBlock *At, const Expr *&Pointer,
                                    Polynomial &Counted, Place &P,
                                    unsigned Depth) {
  auto *I = dyn_cast<Instruction>(V);
  Loop *L = I ? Flow.loopOf(I->getParent()) : nullptr;
  Type *Int64 = Type::getInt64Ty(V->getContext());
  auto Add = [&](Value *Term, int64_t Factor = 1) {
    addToAddress(Term, Scale * Factor, At, Pointer, Counted, P, Depth - 1);
  };
  if (L && L->contains(At) && Depth && isInt<32>(Scale)) {
    Value *X, *Y;
    const APInt *C;
    if (match(V, m_SExtLike(m_Value(X))) && !X->getType()->isIntegerTy(1))
      return Add(X);
    bool IsExact = V->getType() == Int64 ||
                   (isa<OverflowingBinaryOperator>(I) && I->hasNoSignedWrap());
    if (match(V, m_DisjointOr(m_Value(X), m_Value(Y))) ||
        (IsExact && match(V, m_Add(m_Value(X), m_Value(Y))))) {
      Add(X);
      return Add(Y);
    }
    if (IsExact && match(V, m_Shl(m_Value(X), m_APInt(C))) && C->ult(16))
      return Add(X, int64_t(1) << C->getZExtValue());
    if (std::optional<Walker> Walk = Ix.walker(V, At);
        Walk && Walk->IsExact &&
        Ix.toAff(Counted + Walk->Count * Walk->Step * Scale)) {
      Counted = Counted + Walk->Count * Walk->Step * Scale;
      return Add(Walk->Start);
    }
    if (isa<PHINode>(V) && L->getHeader() == I->getParent() &&
        Ix.isInduction(cast<PHINode>(V)))
      if (std::optional<Polynomial> Own = Ix.signedValue(V, At);
          Own && Ix.toAff(Counted + *Own * Scale)) {
        Counted = Counted + *Own * Scale;
        return;
      }
  }
  const Expr *Term = value(V, 0, P);
  if (Term->Ty != Int64)
    Term = operation(Instruction::SExt, Int64, Term);
  if (Scale != 1)
    Term = operation(Instruction::Mul, Int64,
                     {Term, constant(ConstantInt::getSigned(Int64, Scale))});
  Pointer = operation(Instruction::GetElementPtr, Pointer->Ty, {Pointer, Term});
}

/// Keeps what the counters add to the address apart from what the data do, so
/// that a row which data choose is still seen to be a row.
const Expr *StatementBuilder::lookUp(LoadInst *Load, unsigned Part, Place &P) {
  constexpr unsigned MaxDepth = 4;
  const DataLayout &DL = Load->getDataLayout();
  BasicBlock *At = Load->getParent();
  Expr *E = N.makeExpr(Expr::Lookup, getPartType(Load->getType()));
  E->Source = Load;
  E->Part = Part;
  E->OnlyIf = blockPredicate(At, P);

  Value *Start = Load->getPointerOperand();
  MapVector<Value *, APInt> Terms;
  APInt Constant(64, 0);
  while (auto *GEP = dyn_cast<GetElementPtrInst>(Start)) {
    Loop *L = Flow.loopOf(GEP->getParent());
    if (DL.getPointerSizeInBits() != 64 || !L || !L->contains(At) ||
        GEP->getSourceElementType()->isScalableTy())
      break;
    GEP->collectOffset(DL, 64, Terms, Constant);
    Start = GEP->getPointerOperand();
  }
  Polynomial Counted = Part * DL.getTypeStoreSize(E->Ty).getFixedValue();
  if (std::optional<Walker> Walk = Ix.walker(Start, At);
      Walk && Ix.toAff(Walk->Count * Walk->Step)) {
    Counted = Counted + Walk->Count * Walk->Step;
    Start = Walk->Start;
  }
  const Expr *Pointer = value(Start, 0, P);
  for (const auto &[Index, Scale] : Terms)
    addToAddress(Index, Scale.getSExtValue(), At, Pointer, Counted, P,
                 MaxDepth);
  if (!Constant.isZero())
    Pointer = operation(
        Instruction::GetElementPtr, Pointer->Ty,
        {Pointer, constant(ConstantInt::get(At->getContext(), Constant))});
  E->Operands = {Pointer};
  if (!Counted.isZero()) {
    Expr *Offset = N.makeExpr(Expr::Index, Type::getInt64Ty(At->getContext()));
    Offset->Function = Ix.toAff(Counted).value_or(Aff());
    E->Operands.push_back(Offset);
  }
  return E;
}

const Expr *StatementBuilder::load(LoadInst *Load, unsigned Part, Place &P) {
  if (Mem.isHoisted(Load))
    return Fixed.find(Load);
  SmallVector<const Site *, 1> Sites = Mem.sites(Load, /*IsWrite=*/false, Part);
  if (Sites.empty())
    return lookUp(Load, Part, P);

  Loop *L = Flow.loopOf(Load->getParent());
  if (any_of(Sites, [&](const Site *S) {
        return isClobbered(S->Cell, Flow.position(Load), L, P);
      }))
    return readSaved(Load, Part, nullptr, P);
  return readSites(Sites, P);
}

/// Reads \p I from where it was saved, rather than compute it again.
const Expr *StatementBuilder::readSaved(Instruction *I, unsigned Part,
                                        Loop *Leaving, Place &P) {
  // The program may have saved it already.
  for (User *U : I->users()) {
    auto *Store = dyn_cast<StoreInst>(U);
    if (Leaving || !Store || Store->getValueOperand() != I ||
        Store->getParent() != I->getParent() ||
        Flow.position(Store) + Part >= P.At)
      continue;
    SmallVector<const Site *, 1> Sites = Mem.sites(Store, true, Part);
    if (Sites.size() == 1 &&
        !isClobbered(Sites[0]->Cell, Flow.position(Store) + Part,
                     Flow.loopOf(I->getParent()), P))
      return readSites(Sites, P);
  }
  const Reach &Defined =
      Leaving ? Flow.entry(Leaving) : *Flow.reach(I->getParent());
  return read(Access::ofVariable(spill(I, Part, Leaving), Defined.Domain),
              nullptr, P);
}

const Expr *StatementBuilder::merge(PHINode *Phi, unsigned Part, Place &P) {
  const Expr *Result = nullptr;
  for (Use &Incoming : Phi->incoming_values()) {
    BasicBlock *From = Phi->getIncomingBlock(Incoming);
    if ((Flow.reach(From, Phi->getParent())->Domain & P.Domain).isEmpty())
      continue;
    const Expr *Next = value(Incoming, Part, P);
    Result =
        Result && Result != Next
            ? choose(edgePredicate(From, Phi->getParent(), P), Next, Result)
            : Next;
  }
  return Result ? Result
                : constant(Constant::getNullValue(getPartType(Phi->getType())));
}

const Expr *StatementBuilder::polynomial(const Polynomial &Sum, Type *Ty) {
  Type *Int64 = Type::getInt64Ty(Ty->getContext());
  auto Narrow = [&](const Expr *E) {
    return Ty == Int64 ? E : operation(Instruction::Trunc, Ty, E);
  };
  const Expr *Result = nullptr;
  for (const auto &[M, Coefficient] : Sum.terms()) {
    const Expr *Term = nullptr;
    if (Coefficient != 1 || M.empty())
      Term = Narrow(constant(ConstantInt::getSigned(Int64, Coefficient)));
    for (Var Factor : M) {
      Expr *Index = N.makeExpr(Expr::Index, Int64);
      Index->Function = Ix.toAff(Factor).value_or(Aff());
      Term = Term ? operation(Instruction::Mul, Ty, {Term, Narrow(Index)})
                  : Narrow(Index);
    }
    Result = Result ? operation(Instruction::Add, Ty, {Result, Term}) : Term;
  }
  return Result ? Result : constant(Constant::getNullValue(Ty));
}

/// Computes \p V from the counters, if that is possible.
const Expr *StatementBuilder::induction(Value *V, const BasicBlock *At,
                                        Place &P) {
  if (V->getType()->isIntegerTy()) {
    std::optional<Polynomial> Sum = Ix.residue(V, At);
    return Sum ? polynomial(*Sum, V->getType()) : nullptr;
  }
  const Expr *Result = nullptr;
  for (const Address &A : Ix.addresses(V, At)) {
    const Expr *Pointer =
        operation(Instruction::GetElementPtr, V->getType(),
                  {A.RowLoad ? value(A.RowLoad, 0, P) : A.Base,
                   polynomial(A.Offset, Type::getInt64Ty(V->getContext()))});
    if (!(A.Where & P.Domain).isEmpty())
      Result = choose(member(A.Where, P), Pointer, Result);
  }
  return Result;
}

const Expr *StatementBuilder::fillValue(MemSetInst *Fill, Type *Ty, Place &P) {
  unsigned Bits = Ty->getPrimitiveSizeInBits();
  Type *Wide = Type::getIntNTy(Ty->getContext(), Bits);
  const Expr *Result = value(Fill->getValue(), 0, P);
  if (Bits > 8)
    Result = operation(
        Instruction::Mul, Wide,
        {operation(Instruction::ZExt, Wide, Result),
         constant(ConstantInt::get(Wide, APInt::getSplat(Bits, APInt(8, 1))))});
  return Ty == Wide ? Result : operation(Instruction::BitCast, Ty, Result);
}

/// Whether repeating \p I in a deeper loop would cost more than a load.
static bool isExpensive(const Instruction *I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(I))
    return !isa<MinMaxIntrinsic>(I) &&
           !is_contained({Intrinsic::fmuladd, Intrinsic::fabs, Intrinsic::abs},
                         Call->getIntrinsicID());
  return isa<CallInst>(I) || I->isIntDivRem() ||
         I->getOpcode() == Instruction::FDiv ||
         I->getOpcode() == Instruction::FRem;
}

const Expr *StatementBuilder::compute(Instruction *I, unsigned Part, Place &P) {
  Loop *L = Flow.loopOf(I->getParent());
  Loop *Left = Flow.outermostWithout(L, P.L);
  auto *Phi = dyn_cast<PHINode>(I);
  auto IsInduction = [&](Value *V) {
    auto *Candidate = dyn_cast<PHINode>(V);
    return Candidate && Candidate->getParent() == L->getHeader() &&
           Ix.isInduction(Candidate);
  };
  if (IsInduction(I) || (Left && any_of(I->users(), IsInduction)))
    if (const Expr *E = induction(I, Left ? getExit(*Left) : I->getParent(), P))
      return E;

  if (Phi && Ix.isWalker(Phi))
    if (std::optional<Walker> Walk =
            Ix.walker(Phi, Left ? getExit(*Left) : I->getParent())) {
      bool IsPointer = I->getType()->isPointerTy();
      return operation(IsPointer ? Instruction::GetElementPtr
                                 : Instruction::Add,
                       I->getType(),
                       {value(Walk->Start, 0, P),
                        polynomial(Walk->Count * Walk->Step,
                                   IsPointer ? Type::getInt64Ty(I->getContext())
                                             : I->getType())});
    }

  if (std::optional<Holder> H = holder(I, Part, P.L)) {
    Access Cell = Access::ofVariable(H->Scalar,
                                     Left ? Flow.entry(Left).Domain
                                          : Flow.reach(I->getParent())->Domain);
    // A copy lets the loop's own recurrence run ahead of those within it.
    bool IsForInnerLoop = !Left && P.L != L;
    if (!IsForInnerLoop && !isClobbered(Cell, H->At, H->L, P))
      return read(std::move(Cell), nullptr, P);
    return readSaved(I, Part, Left, P);
  }
  if (Left)
    return readSaved(I, Part, Left, P);
  if (Phi && Flow.isHeader(Phi->getParent()))
    return refuse(Refusal::TooComplex, I, I->getType());

  auto *Call = dyn_cast<CallInst>(I);
  CallEffect Effect = effectOf(I);
  bool SetsErrno = setsErrno(Effect);
  if (P.Defines != I) {
    const Expr *Invariant = Fixed.find(I);
    bool IsFree = Invariant && none_of(postOrder(Invariant), [](const Expr *E) {
                    return E->K == Expr::Hoisted;
                  });
    if (IsFree)
      return Invariant;
    // Calls that all set errno to one value may be repeated and reordered,
    // though LLVM would not merge them again.
    if ((P.L != L && isExpensive(I)) ||
        (SetsErrno && Call && !isLibrarySquareRoot(*Call) && !I->hasOneUse()) ||
        (SetsErrno && (N.OrdersErrno || P.BB != I->getParent() ||
                       Flow.reach(P.BB)->DependsOnData)))
      return readSaved(I, Part, nullptr, P);
  }

  if (Phi)
    return merge(Phi, Part, P);
  if (auto *Load = dyn_cast<LoadInst>(I); Load && !Mem.isOpaque(I))
    return load(Load, Part, P);

  auto IndexOperand = [&](unsigned Operand) {
    return cast<ConstantInt>(I->getOperand(Operand))->getZExtValue();
  };
  switch (I->getOpcode()) {
  case Instruction::ExtractElement:
    return value(I->getOperand(0), IndexOperand(1), P);
  case Instruction::ExtractValue:
    return value(I->getOperand(0), cast<ExtractValueInst>(I)->getIndices()[0],
                 P);
  case Instruction::InsertElement:
  case Instruction::InsertValue: {
    unsigned Inserted = isa<InsertValueInst>(I)
                            ? cast<InsertValueInst>(I)->getIndices()[0]
                            : IndexOperand(2);
    return Inserted == Part ? value(I->getOperand(1), 0, P)
                            : value(I->getOperand(0), Part, P);
  }
  case Instruction::ShuffleVector: {
    int Chosen = std::max(cast<ShuffleVectorInst>(I)->getMaskValue(Part), 0);
    return value(I->getOperand(Chosen / 2), Chosen % 2, P);
  }
  default:
    break;
  }

  SmallVector<const Expr *, 3> Operands;
  for (Value *Operand : Call ? Call->args() : I->operands())
    Operands.push_back(
        value(Operand, getNumParts(Operand->getType()) > 1 ? Part : 0, P));
  Expr *E = operation(I->getOpcode(), scalarType(I->getType()), Operands);
  E->Source = I;
  E->Part = Part;
  E->SetsErrno = SetsErrno;
  E->IsOpaque = Effect == CallEffect::Opaque;
  E->MayTrap = E->IsOpaque || !isSafeToSpeculativelyExecute(I);
  if (E->MayTrap)
    E->OnlyIf = blockPredicate(I->getParent(), P);
  return E;
}

const Expr *StatementBuilder::value(Value *V, unsigned Part, Place &P) {
  if (Failure)
    return refuse(Failure->Reason, nullptr, V->getType());
  if (const Expr *Known = P.Values.lookup({V, Part}))
    return Known;
  const Expr *Result;
  auto *I = dyn_cast<Instruction>(V);
  if (I && N.Root->contains(I)) {
    Result = compute(I, Part, P);
  } else if (getNumParts(V->getType()) == 1) {
    Result = Fixed.liveIn(V);
  } else {
    Expr *Element = N.makeExpr(Expr::LiveIn, getPartType(V->getType()));
    Element->Source = V;
    Element->Part = Part;
    Result = Element;
  }
  return P.Values[{V, Part}] = Result;
}
