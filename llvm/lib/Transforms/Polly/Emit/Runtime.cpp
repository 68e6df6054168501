//===- Runtime.cpp - The OpenMP runtime, and the state of a thread --------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Frontend/OpenMP/OMPIRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::polly;

/// The C names that we call.
static constexpr StringLiteral CFunctions[] = {
    "feclearexcept", "fegetenv",      "feraiseexcept",       "fesetenv",
    "fetestexcept",  "omp_get_level", "omp_get_max_threads", "sched_yield"};

/// FE_ALL_EXCEPT, or zero where we do not know it.
static unsigned allExceptionFlags(const Module &M) {
  Triple Target(M.getTargetTriple());
  return Target.isX86()                           ? 0x3d
         : Target.isAArch64() || Target.isRISCV() ? 0x1f
                                                  : 0;
}

bool polly::hasMatrixState(const Function &F) {
  return any_of(F.getAttributes().getFnAttrs(), [](Attribute A) {
    return A.isStringAttribute() && A.getKindAsString().starts_with("aarch64_");
  });
}

bool polly::canEmitThreads(const Function &F) {
  const Module &M = *F.getParent();
  // Programs that are built without OpenMP often define stubs of its functions.
  return allExceptionFlags(M) && !hasMatrixState(F) &&
         !getErrnoLocator(M).empty() && all_of(CFunctions, [&](StringRef Name) {
           const GlobalValue *Own = M.getNamedValue(Name);
           return !Own || (isa<Function>(Own) && Own->isDeclaration());
         });
}

bool polly::dependsOnThread(const Nest &N, const TargetLibraryInfo &TLI) {
  auto IsThreadLocal = [](const Expr &E) {
    auto *C = dyn_cast_or_null<Constant>(E.Source);
    return C && C->isThreadDependent();
  };
  auto MayAskForThread = [&](const Expr *E) {
    auto *Call = dyn_cast_or_null<CallInst>(E->Source);
    if (!Call || E->K != Expr::Operation)
      return false;
    if (Intrinsic::ID ID = Call->getIntrinsicID())
      return ID == Intrinsic::threadlocal_address ||
             ID == Intrinsic::thread_pointer;
    // The compiler's own library multiplies and divides complex numbers.
    StringRef Name = Call->getCalledFunction()->getName();
    LibFunc Known;
    return !Call->getCalledFunction()->isDeclaration() ||
           !((TLI.getLibFunc(*Call, Known) && TLI.has(Known)) ||
             Name.starts_with("__mul") || Name.starts_with("__div"));
  };
  // An address that the guard computes is the caller's on every thread, but a
  // constant is evaluated anew.
  return any_of(N.Statements,
                [&](const Statement &S) {
                  return any_of(S.nodes(), [&](const Expr *E) {
                    return E->IsOpaque || IsThreadLocal(*E) ||
                           MayAskForThread(E);
                  });
                }) ||
         any_of(N.Arrays, [&](const Array &A) {
           return A.Base && any_of(postOrder(A.Base), [&](const Expr *E) {
                    return IsThreadLocal(*E) &&
                           A.Base->Opcode != Instruction::Call;
                  });
         });
}

void polly::assumeApartFromErrno(Nest &N) {
  N.Assumed.SetsErrno = true;
  for (const Array &A : N.Arrays)
    if (A.K == Array::Memory && A.unit() <= 4 &&
        !is_contained(N.Assumed.NotErrno, &A))
      N.Assumed.NotErrno.push_back(&A);
}

static Module &moduleAt(IRBuilder<> &B) {
  return *B.GetInsertBlock()->getModule();
}

void polly::extendIntegers(Function &F) {
  Attribute::AttrKind Kind = TargetLibraryInfo::getExtAttrForI32Param(
      Triple(F.getParent()->getTargetTriple()), /*Signed=*/true);
  for (Argument &A : F.args())
    if (Kind != Attribute::None && A.getType()->isIntegerTy(32))
      A.addAttr(Kind);
}

static FunctionCallee declareWeakly(Module &M, StringRef Name,
                                    FunctionType *Ty) {
  if (!M.getFunction(Name)) {
    Function *F =
        Function::Create(Ty, GlobalValue::ExternalWeakLinkage, Name, M);
    F->setDoesNotThrow();
    extendIntegers(*F);
  }
  return M.getOrInsertFunction(Name, Ty);
}

Value *polly::callWeakly(IRBuilder<> &B, StringRef Name, Type *Result,
                         ArrayRef<Value *> Arguments) {
  SmallVector<Type *, 8> Types;
  for (Value *Argument : Arguments)
    Types.push_back(Argument->getType());
  return B.CreateCall(
      declareWeakly(moduleAt(B), Name, FunctionType::get(Result, Types, false)),
      Arguments);
}

Value *polly::callRuntime(IRBuilder<> &B, StringRef Name, Type *Result,
                          ArrayRef<Value *> Arguments) {
  OpenMPIRBuilder OpenMP(moduleAt(B));
  OpenMP.initialize();
  uint32_t Length;
  Constant *Where = OpenMP.getOrCreateDefaultSrcLocStr(Length);
  SmallVector<Value *, 8> All{OpenMP.getOrCreateIdent(Where, Length)};
  append_range(All, Arguments);
  return callWeakly(B, Name, Result, All);
}

/// Declares what a fork calls. Returns whether the program has it.
static Value *isRuntimeLinked(IRBuilder<> &B) {
  Module &M = moduleAt(B);
  Type *Int = B.getInt32Ty(), *Pointer = B.getPtrTy(), *Void = B.getVoidTy();
  auto Has = [&](StringRef Name, Type *Result, ArrayRef<Type *> Parameters,
                 bool IsVarArg = false) {
    return B.CreateIsNotNull(
        declareWeakly(M, Name, FunctionType::get(Result, Parameters, IsVarArg))
            .getCallee());
  };
  return B.CreateAnd(
      {Has("__kmpc_fork_call", Void, {Pointer, Int, Pointer}, true),
       Has("__kmpc_global_thread_num", Int, Pointer),
       Has("__kmpc_push_num_threads", Void, {Pointer, Int, Int}),
       Has("omp_get_level", Int, {}), Has("omp_get_max_threads", Int, {}),
       Has("fegetenv", Int, Pointer)});
}

// The runtime changes errno, though LLVM believes that it cannot.
static Value *exchangeErrno(IRBuilder<> &B, Value *New) {
  Value *Errno = emitErrnoAddress(B);
  Value *Old = B.CreateLoad(B.getInt32Ty(), Errno, /*isVolatile=*/true);
  B.CreateStore(New, Errno, /*isVolatile=*/true);
  return Old;
}

Value *polly::emitMaxThreads(Emitter &E, Value *IsLarge) {
  IRBuilder<> &B = E.B;
  Type *Int = B.getInt32Ty();
  Value *Offered =
      E.emitConditionally(B.CreateAnd(IsLarge, isRuntimeLinked(B)), [&] {
        Value *Errno = exchangeErrno(B, B.getInt32(0));
        Value *IsOutermost =
            B.CreateIsNull(callWeakly(B, "omp_get_level", Int));
        Value *Number = E.Opts.NumThreads
                            ? B.getInt32(E.Opts.NumThreads)
                            : callWeakly(B, "omp_get_max_threads", Int);
        exchangeErrno(B, Errno);
        return B.CreateSelect(IsOutermost, Number, B.getInt32(1));
      });
  return B.CreateBinaryIntrinsic(
      Intrinsic::smax, B.CreateSExt(Offered, B.getInt64Ty()), B.getInt64(1));
}

void polly::runOnThreads(CallInst *Call, Value *Team,
                         function_ref<void(IRBuilder<> &)> Adapt) {
  using InsertPoint = OpenMPIRBuilder::InsertPointTy;
  Function &F = *Call->getFunction();
  IRBuilder<> B(Call);
  Type *Int = B.getInt32Ty();
  DebugLoc Where = Call->getDebugLoc();
  Value *AllFlags = B.getInt32(allExceptionFlags(*F.getParent()));
  auto NewVariable = [](InsertPoint At, Type *Ty, const Twine &Name) {
    return IRBuilder<>(At.getBlock(), At.getPoint())
        .CreateAlloca(Ty, nullptr, Name);
  };
  // Larger than any fenv_t.
  Type *Environment = ArrayType::get(B.getInt64Ty(), 16);
  InsertPoint Entry(&F.getEntryBlock(), F.getEntryBlock().begin());
  Value *Callers = NewVariable(Entry, Environment, "environment");
  Value *Raised = NewVariable(Entry, Int, "raised");
  Value *Failure = NewVariable(Entry, Int, "failure");

  Value *Errno = exchangeErrno(B, B.getInt32(0));
  callWeakly(B, "fegetenv", Int, Callers);
  B.CreateStore(B.getInt32(0), Raised);
  B.CreateStore(B.getInt32(0), Failure);

  auto Body = [&](InsertPoint Locals, InsertPoint At) {
    Value *Own = NewVariable(Locals, Environment, "own");
    B.restoreIP(At);
    B.SetCurrentDebugLocation(Where);
    callWeakly(B, "fegetenv", Int, Own);
    callWeakly(B, "fesetenv", Int, Callers);
    callWeakly(B, "feclearexcept", Int, AllFlags);
    Adapt(B);
    Value *OwnErrno = exchangeErrno(B, B.getInt32(0));
    Call->moveBefore(*B.GetInsertBlock(), B.GetInsertPoint());
    // All calls that fail in a shared loop set the same value.
    B.CreateAtomicRMW(AtomicRMWInst::Or, Failure, exchangeErrno(B, OwnErrno),
                      Align(4), AtomicOrdering::Monotonic);
    B.CreateAtomicRMW(AtomicRMWInst::Or, Raised,
                      callWeakly(B, "fetestexcept", Int, AllFlags), Align(4),
                      AtomicOrdering::Monotonic);
    callWeakly(B, "fesetenv", Int, Own);
  };
  auto ShareAll = [](InsertPoint, InsertPoint At, Value &, Value &Inner,
                     Value *&Replacement) {
    Replacement = &Inner;
    return At;
  };
  BasicBlock *Before = Call->getParent();
  BasicBlock *After = Before->splitBasicBlock(Call, "polly.joined");
  Before->getTerminator()->eraseFromParent();
  OpenMPIRBuilder OpenMP(*F.getParent());
  OpenMP.Config.setIsTargetDevice(false);
  OpenMP.initialize();
  // Given a location, it would put the path and the source into the program.
  B.restoreIP(OpenMP.createParallel(
      {InsertPoint(Before, Before->end()), DebugLoc()}, Entry, Body, ShareAll,
      [](InsertPoint) {}, /*IfCondition=*/nullptr, Team,
      omp::OMP_PROC_BIND_default, /*IsCancellable=*/false));
  B.SetCurrentDebugLocation(Where);

  Value *Known = callWeakly(B, "fetestexcept", Int, AllFlags);
  callWeakly(B, "feraiseexcept", Int,
             B.CreateAnd(B.CreateLoad(Int, Raised), B.CreateNot(Known)));
  Value *Set = B.CreateLoad(Int, Failure);
  exchangeErrno(B, B.CreateSelect(B.CreateIsNull(Set), Errno, Set));
  B.CreateBr(After);
  OpenMP.finalize(&F);
  Call->getFunction()->setSection(F.getSection());
}
