//===- Emitter.cpp - Control flow and arithmetic --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::polly;

Emitter::Emitter(const Nest &N, const Ast &Program, const Options &Opts)
    : N(N), Program(Program), Opts(Opts), F(*N.Root->getHeader()->getParent()),
      DL(F.getDataLayout()), B(F.getContext()), Arrays(N.Arrays.size()),
      Buffers(Program.Buffers.size()) {}

BasicBlock *Emitter::newBlock(const Twine &Name) {
  BasicBlock *BB = BasicBlock::Create(F.getContext(), "polly." + Name, &F,
                                      N.Root->getHeader());
  if (!Outlined.empty())
    Outlined.push_back(BB);
  return BB;
}

void Emitter::beginOutlined() {
  Outlined.push_back(Locals = newBlock("start"));
  B.CreateBr(Outlined[0]);
  B.SetInsertPoint(Outlined[0]);
}

void Emitter::emitShared(StringRef Kind, function_ref<void()> Body) {
  size_t Start = Outlined.size();
  SaveAndRestore OwnLocals(Locals, newBlock(Kind));
  B.CreateBr(Locals);
  B.SetInsertPoint(Locals);
  Body();
  Kernels.push_back({to_vector<8>(drop_begin(Outlined, Start)), Kind});
  BasicBlock *After = newBlock("returned");
  B.CreateBr(After);
  B.SetInsertPoint(After);
}

AllocaInst *Emitter::newLocal(Type *Ty, const Twine &Name) {
  IRBuilder<> AtEntry(Locals, Locals->begin());
  AtEntry.SetCurrentDebugLocation(DebugLoc());
  AllocaInst *Result = AtEntry.CreateAlloca(Ty, nullptr, Name);
  // The backend for SVE cannot align them any further.
  if (Ty->isScalableTy())
    Result->setAlignment(std::min(Result->getAlign(), Align(16)));
  return Result;
}

Value *polly::hide(IRBuilder<> &B, Value *Scalar) {
  Type *Ty = Scalar->getType();
  CallInst *Call = B.CreateCall(
      InlineAsm::get(FunctionType::get(Ty, Ty, /*isVarArg=*/false), "", "=r,0",
                     /*hasSideEffects=*/false),
      Scalar);
  Call->setDoesNotAccessMemory();
  for (auto Kind :
       {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoSync})
    Call->addFnAttr(Kind);
  return Call;
}

Value *Emitter::hiddenOne() {
  if (!HiddenOne) {
    IRBuilder<> AtStart(Outlined[0], Outlined[0]->begin());
    HiddenOne = hide(AtStart, B.getInt32(1));
  }
  return HiddenOne;
}

void Emitter::placeBuffers(Value *Thread) {
  for (auto [Buf, S] : zip(Program.Buffers, Buffers)) {
    if (Buf.IsPerThread != (Thread != nullptr) ||
        Buf.Place == Buffer::Registers)
      continue;
    if (Buf.Place == Buffer::Heap) {
      S.Base = Thread ? B.CreatePtrAdd(S.OnHeap, B.CreateMul(Thread, S.Bytes))
                      : S.OnHeap;
    } else if (Buf.Extents.empty()) {
      S.Base = newLocal(Buf.Ty, Buf.Name);
    } else {
      AllocaInst *Local =
          newLocal(ArrayType::get(B.getInt8Ty(),
                                  cast<ConstantInt>(S.Bytes)->getZExtValue()),
                   Buf.Name);
      Local->setAlignment(Align(16));
      S.Base = Local;
    }
  }
}

Value *Emitter::emitProduct(ArrayRef<Formula> Factors) {
  // A nest in which three lengths overflow would never end.
  auto Limited = [&](Value *V) {
    return Factors.size() <= 3 ? V
                               : B.CreateBinaryIntrinsic(Intrinsic::umin, V,
                                                         B.getInt64(INT32_MAX));
  };
  Value *Product = nullptr;
  for (const Formula &Factor : Factors) {
    Value *Length = Limited(emitInteger(Factor));
    Product = Product ? B.CreateMul(Limited(Product), Length) : Length;
  }
  return Product;
}

BranchInst *Emitter::emitIf(Value *Condition, function_ref<void()> Then,
                            function_ref<void()> Else) {
  BasicBlock *Yes = newBlock("then"), *No = Else ? newBlock("else") : nullptr;
  BasicBlock *After = newBlock("join");
  BranchInst *Branch = B.CreateCondBr(Condition, Yes, No ? No : After);
  for (auto [BB, Body] : {std::pair(Yes, Then), std::pair(No, Else)})
    if (BB) {
      B.SetInsertPoint(BB);
      Body();
      B.CreateBr(After);
    }
  After->moveAfter(B.GetInsertBlock());
  B.SetInsertPoint(After);
  return Branch;
}

Value *Emitter::emitConditionally(Value *Condition,
                                  function_ref<Value *()> Then, Value *Usual) {
  BasicBlock *Skipped = B.GetInsertBlock(), *Taken;
  Value *Result;
  BranchInst *Test = emitIf(Condition, [&] {
    Result = Then();
    Taken = B.GetInsertBlock();
  });
  if (Usual)
    setBranchWeights(*Test, {1, 2000}, /*IsExpected=*/false);
  PHINode *Phi = B.CreatePHI(Result->getType(), 2);
  Phi->addIncoming(Result, Taken);
  Phi->addIncoming(Usual ? Usual : Constant::getNullValue(Result->getType()),
                   Skipped);
  return Phi;
}

static MDNode *makeLoopID(LLVMContext &Context, AstNode::Style Treatment,
                          MDNode *ParallelAccesses, bool StaysScalar) {
  SmallVector<Metadata *, 6> Options{nullptr};
  auto Add = [&](StringRef Key, Metadata *Argument = nullptr) {
    Metadata *Parts[] = {MDString::get(Context, Key), Argument};
    Options.push_back(MDNode::get(Context, ArrayRef(Parts, Argument ? 2 : 1)));
  };
  auto Count = [&](unsigned C) {
    return ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(Context), C));
  };
  Add(DoneKey);
  Add("llvm.loop.mustprogress");
  // No hint asks for vectors, as that would permit reordering sums.
  if (StaysScalar || Treatment == AstNode::LeaveAlone ||
      Treatment == AstNode::Unroll)
    Add("llvm.loop.isvectorized", Count(1));
  if (Treatment == AstNode::VectorizeOnly)
    Add("llvm.loop.interleave.count", Count(1));
  // Four wide vectors at a time would leave short loops to the remainder.
  if (Treatment == AstNode::InterleaveLittle)
    Add("llvm.loop.interleave.count", Count(2));
  if (Treatment == AstNode::Unroll)
    Add("llvm.loop.unroll.count", Count(4));
  else if (Treatment != AstNode::AsTheyLike)
    Add("llvm.loop.unroll.disable");
  if (ParallelAccesses)
    Add("llvm.loop.parallel_accesses", ParallelAccesses);
  MDNode *ID = MDNode::getDistinct(Context, Options);
  ID->replaceOperandWith(0, ID);
  return ID;
}

BranchInst *Emitter::emitLoop(Value *First, Value *Last,
                              function_ref<void(Value *)> Body,
                              AstNode::Style Treatment,
                              MDNode *ParallelAccesses, bool IsEntered) {
  BranchInst *Back;
  auto Emit = [&] {
    BasicBlock *Before = B.GetInsertBlock(), *Header = newBlock("loop");
    B.CreateBr(Header);
    B.SetInsertPoint(Header);
    PHINode *Counter = B.CreatePHI(B.getInt64Ty(), 2, "t");
    Counter->addIncoming(First, Before);
    Body(Counter);
    Counter->addIncoming(B.CreateNSWAdd(Counter, B.getInt64(1)),
                         B.GetInsertBlock());
    BasicBlock *Exit = newBlock("exit");
    Back = B.CreateCondBr(B.CreateICmpNE(Counter, Last), Header, Exit);
    Back->setMetadata(LLVMContext::MD_loop,
                      makeLoopID(F.getContext(), Treatment, ParallelAccesses,
                                 KeepsSumsScalar && !ParallelAccesses));
    B.SetInsertPoint(Exit);
  };
  if (IsEntered)
    Emit();
  else
    emitIf(B.CreateICmpSLE(First, Last), Emit);
  return Back;
}

void Emitter::emitRepeatedly(function_ref<Value *()> Body) {
  BasicBlock *Header = newBlock("repeat");
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  Value *Again = Body();
  BasicBlock *Exit = newBlock("exit");
  B.CreateCondBr(Again, Header, Exit)
      ->setMetadata(LLVMContext::MD_loop,
                    makeLoopID(F.getContext(), AstNode::LeaveAlone, nullptr,
                               /*StaysScalar=*/true));
  B.SetInsertPoint(Exit);
}

void Emitter::matchShapes(MutableArrayRef<Value *> Values) {
  for (Value *V : Values)
    if (auto *Vector = dyn_cast<VectorType>(V->getType()))
      for (Value *&Other : Values)
        if (!Other->getType()->isVectorTy())
          Other = B.CreateVectorSplat(Vector->getElementCount(), Other);
}

Value *Emitter::emitInteger(const Formula &Integer) {
  Value *V = emit(Integer);
  return B.CreateZExt(V, V->getType()->getWithNewBitWidth(64));
}

Value *Emitter::emitCondition(const Formula &Condition) {
  Value *V = emit(Condition);
  return V->getType()->isIntOrIntVectorTy(1) ? V : B.CreateIsNotNull(V);
}

Value *Emitter::emitFloorDivision(Value *Dividend, Value *Divisor) {
  // Below zero, floor(x / d) is ~(~x / d).
  Value *Sign = B.CreateAShr(Dividend, 63);
  return B.CreateXor(B.CreateUDiv(B.CreateXor(Dividend, Sign), Divisor), Sign);
}

Value *Emitter::emit(const Formula &Any) {
  if (Any.K == Formula::Constant)
    return B.getInt64(Any.Value);
  if (Any.K == Formula::Variable) {
    if (Any.V == Var::vscale())
      return B.CreateVScale(B.getInt64(1));
    auto It = Variables.find(Any.V);
    return It == Variables.end() ? ComputeParameter(Any.V) : It->second;
  }
  SmallVector<Value *, 3> X;
  for (const Formula &Operand : Any.Operands)
    X.push_back(Any.K == Formula::And || Any.K == Formula::Or ||
                        (Any.K == Formula::Select && X.empty())
                    ? emitCondition(Operand)
                    : emitInteger(Operand));
  matchShapes(X);
  switch (Any.K) {
  case Formula::Add:
    return B.CreateNSWAdd(X[0], X[1]);
  case Formula::Subtract:
    return B.CreateNSWSub(X[0], X[1]);
  case Formula::Multiply:
    return B.CreateNSWMul(X[0], X[1]);
  case Formula::FloorDivide:
    if (int64_t Divisor = Any.Operands[1].Value; isPowerOf2_64(Divisor))
      return B.CreateAShr(X[0], Log2_64(Divisor));
    return emitFloorDivision(X[0], X[1]);
  case Formula::Remainder:
    return B.CreateSRem(X[0], X[1]);
  case Formula::Min:
    return B.CreateBinaryIntrinsic(Intrinsic::smin, X[0], X[1]);
  case Formula::Max:
    return B.CreateBinaryIntrinsic(Intrinsic::smax, X[0], X[1]);
  case Formula::Select:
    return B.CreateSelect(X[0], X[1], X[2]);
  case Formula::And:
    return B.CreateAnd(X[0], X[1]);
  case Formula::Or:
    return B.CreateOr(X[0], X[1]);
  case Formula::Equal:
    return B.CreateICmpEQ(X[0], X[1]);
  default:
    return B.CreateICmpSLE(X[0], X[1]);
  }
}

Value *Emitter::emitLiveIn(const Expr &E) {
  if (E.Source->getType()->isVectorTy())
    return B.CreateExtractElement(E.Source, E.Part);
  return E.Source->getType()->isStructTy()
             ? B.CreateExtractValue(E.Source, E.Part)
             : E.Source;
}

// Wrap flags are dropped, since reordered sums and idle lanes may well wrap.
Value *Emitter::emitOperation(const Expr &E, SmallVector<Value *, 3> X) {
  auto *Like = cast_or_null<Instruction>(E.Source);
  IRBuilder<>::FastMathFlagGuard Restore(B);
  B.setFastMathFlags(isa_and_nonnull<FPMathOperator>(Like)
                         ? Like->getFastMathFlags()
                         : FastMathFlags());
  Type *Ty = E.Ty;
  for (Value *Operand : X)
    if (auto *Vector = dyn_cast<VectorType>(Operand->getType()))
      Ty = VectorType::get(E.Ty, Vector->getElementCount());

  if (E.Opcode == Instruction::GetElementPtr)
    return B.CreateGEP(Like ? cast<GEPOperator>(Like)->getSourceElementType()
                            : B.getInt8Ty(),
                       X[0], ArrayRef(X).drop_front());
  if (auto *Call = dyn_cast_or_null<CallInst>(Like)) {
    Intrinsic::ID ID = Call->getIntrinsicID();
    if (ID && Ty != Call->getType() && !Call->getType()->isStructTy()) {
      for (auto [I, Operand] : enumerate(X))
        if (Ty->isVectorTy() && !Operand->getType()->isVectorTy() &&
            !isVectorIntrinsicWithScalarOpAtArg(ID, I))
          Operand = B.CreateVectorSplat(cast<VectorType>(Ty)->getElementCount(),
                                        Operand);
      return B.CreateIntrinsic(Ty, ID, X);
    }
    CallInst *Copy = B.CreateCall(Call->getCalledFunction(), X);
    Copy->setCallingConv(Call->getCallingConv());
    Copy->setAttributes(Call->getAttributes());
    Copy->dropUBImplyingAttrsAndMetadata();
    if (Copy->getType()->isVoidTy())
      return Constant::getNullValue(Ty);
    if (Copy->getType()->isVectorTy())
      return B.CreateExtractElement(Copy, E.Part);
    return Copy->getType()->isStructTy() ? B.CreateExtractValue(Copy, E.Part)
                                         : Copy;
  }

  matchShapes(X);
  if (Instruction::isCast(E.Opcode))
    return B.CreateCast(Instruction::CastOps(E.Opcode), X[0], Ty);
  switch (E.Opcode) {
  case Instruction::Select:
    return B.CreateSelect(X[0], X[1], X[2]);
  case Instruction::FNeg:
    // LLVM folds no negated constant of a scalable type. It would move the
    // negation into a select between such and out again, without end.
    return B.CreateFNeg(Ty->isScalableTy() ? B.CreateArithmeticFence(X[0], Ty)
                                           : X[0]);
  case Instruction::Freeze:
    return B.CreateFreeze(X[0]);
  case Instruction::ICmp:
  case Instruction::FCmp:
    return B.CreateCmp(Like ? cast<CmpInst>(Like)->getPredicate()
                            : CmpInst::ICMP_EQ,
                       X[0], X[1]);
  case Instruction::Load:
    return B.CreateAlignedLoad(Ty, X[0], getLoadStoreAlignment(Like));
  case Instruction::Store:
    B.CreateAlignedStore(X[0], X[1], getLoadStoreAlignment(Like));
    return Constant::getNullValue(Ty);
  default:
    return B.CreateNAryOp(E.Opcode, X);
  }
}

Value *polly::emitErrnoAddress(IRBuilder<> &B) {
  Module &M = *B.GetInsertBlock()->getModule();
  StringRef Name = getErrnoLocator(M);
  if (Name.empty())
    return nullptr;
  CallInst *Call = B.CreateCall(M.getOrInsertFunction(Name, B.getPtrTy()));
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return Call;
}
