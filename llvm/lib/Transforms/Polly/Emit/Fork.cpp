//===- Fork.cpp - Code that a team of threads runs ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fork.h"
#include "Runtime.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::polly;

/// Iterations of a pipeline finish in order, so a ring with one slot more than
/// there are threads serves them all. Each slot has a cache line.
static constexpr unsigned NumSlots = 64;

/// Given a stride as an argument, LLVM would vectorize only for the case that
/// it is one byte. The guard has checked that these products do not overflow.
static void recomputeStrides(Emitter &E) {
  for (auto [A, S] : zip(E.N.Arrays, E.Arrays))
    for (auto [Bytes, Stride] : zip(A.Strides, S.Strides)) {
      Stride = E.B.getInt64(0);
      for (const auto &[Factors, Coefficient] : Bytes.terms()) {
        Value *Term = E.B.getInt64(Coefficient);
        for (Var Factor : Factors)
          Term = E.B.CreateMul(Term, E.Variables.at(Factor));
        Stride = E.B.CreateAdd(Stride, Term);
      }
    }
}

Fork::Fork(Emitter &E, const AstNode &Node, function_ref<void(Fork &)> Body)
    : E(E), B(E.B) {
  auto AtMost = [&](Value *Limit) {
    Team = B.CreateBinaryIntrinsic(Intrinsic::smin, Team, Limit);
  };
  Team = E.MaxThreads;
  AtMost(E.emitInteger(Node.Arguments[0]));
  if (uint64_t Share = Node.Threads.WorkPerThread)
    AtMost(B.CreateUDiv(E.emitProduct(ArrayRef(Node.Arguments).drop_front()),
                        B.getInt64(Share)));
  if (Node.Threads.NumStageLoops) {
    AtMost(B.getInt64(NumSlots - 1));
    Progress = E.newLocal(
        ArrayType::get(B.getInt64Ty(), NumSlots * Machine::LineBytes / 8),
        "progress");
    // The first iteration finds a finished one before it.
    ifInTeam([&] {
      E.emitLoop(B.getInt64(-1), B.getInt64(NumSlots - 2), [&](Value *Number) {
        B.CreateStore(B.CreateSelect(B.CreateIsNeg(Number),
                                     B.getInt64(INT64_MAX),
                                     B.getInt64(INT64_MIN)),
                      progressSlot(Number));
      });
    });
  }
  Thread = B.Insert(new FreezeInst(B.getInt32(0)), "thread");
  GlobalThread = B.Insert(new FreezeInst(B.getInt32(0)), "global.thread");

  size_t Start = E.Outlined.size();
  SaveAndRestore OwnLocals(E.Locals, E.newBlock("fork"));
  B.CreateBr(E.Locals);
  B.SetInsertPoint(E.Locals);
  E.placeBuffers(B.CreateZExt(Thread, B.getInt64Ty()));
  SaveAndRestore OwnArrays(E.Arrays);
  recomputeStrides(E);
  Body(*this);
  Blocks.assign(E.Outlined.begin() + Start, E.Outlined.end());
  BasicBlock *After = E.newBlock("forked");
  B.CreateBr(After);
  B.SetInsertPoint(After);
}

void Fork::ifInTeam(function_ref<void()> Then) {
  E.emitIf(B.CreateICmpSGT(Team, B.getInt64(1)), Then);
}

/// The schedule for the runtime, and the iterations to take at once.
static std::pair<omp::OMPScheduleType, Value *>
chooseSchedule(Emitter &E, const Sharing &How, Value *Iterations, Value *Team) {
  using Type = omp::OMPScheduleType;
  IRBuilder<> &B = E.B;
  if (How.NumStageLoops)
    return {Type::UnorderedStaticChunked, B.getInt64(1)};

  // Enough chunks for a triangle to come out even.
  constexpr uint64_t ChunksPerThread = 24;
  Value *Chunk =
      E.Opts.ChunkSize
          ? B.getInt64(E.Opts.ChunkSize)
          : B.CreateAdd(
                B.CreateUDiv(Iterations,
                             B.CreateMul(Team, B.getInt64(ChunksPerThread))),
                B.getInt64(1));
  Schedule Kind = E.Opts.Scheduling != Schedule::Automatic ? E.Opts.Scheduling
                  : How.IsEven                             ? Schedule::Static
                                                           : Schedule::Dynamic;
  return {Kind == Schedule::Dynamic   ? Type::UnorderedDynamicChunked
          : Kind == Schedule::Guided  ? Type::UnorderedGuidedChunked
          : Kind == Schedule::Runtime ? Type::UnorderedRuntime
          : E.Opts.ChunkSize          ? Type::UnorderedStaticChunked
                                      : Type::UnorderedStatic,
          Chunk};
}

void Fork::emitShare(const Sharing &How, Value *First, Value *Last,
                     function_ref<void(Value *, Value *)> Run) {
  Type *Int64 = B.getInt64Ty();
  Value *From = E.newLocal(Int64, "from"), *To = E.newLocal(Int64, "to");
  Value *Step = E.newLocal(Int64, "step");
  Value *IsLast = E.newLocal(B.getInt32Ty(), "is.last");
  auto TakeNext = [&] {
    return B.CreateIsNotNull(
        callRuntime(B, "__kmpc_dispatch_next_8", B.getInt32Ty(),
                    {GlobalThread, IsLast, From, To, Step}));
  };
  E.emitIf(B.CreateICmpSLE(First, Last), [&] {
    // Alone, a thread takes all at once.
    Value *InTeam = B.CreateICmpSGT(Team, B.getInt64(1));
    B.CreateStore(First, From);
    B.CreateStore(Last, To);
    Value *HasShare = E.emitConditionally(InTeam, [&] {
      auto [Kind, Chunk] =
          chooseSchedule(E, How, B.CreateSub(Last, First), Team);
      callRuntime(B, "__kmpc_dispatch_init_8", B.getVoidTy(),
                  {GlobalThread, B.getInt32(unsigned(Kind)), First, Last,
                   B.getInt64(1), Chunk});
      return TakeNext();
    });
    E.emitIf(B.CreateOr(HasShare, B.CreateNot(InTeam)), [&] {
      E.emitRepeatedly([&] {
        Value *Begin = B.CreateLoad(Int64, From);
        Run(Begin, B.CreateLoad(Int64, To));
        return E.emitConditionally(InTeam, TakeNext);
      });
    });
  });
}

void Fork::emitBarrier() {
  ifInTeam(
      [&] { callRuntime(B, "__kmpc_barrier", B.getVoidTy(), GlobalThread); });
}

Value *Fork::progressSlot(Value *Number) {
  return B.CreatePtrAdd(Progress, B.CreateMul(B.CreateAnd(Number, NumSlots - 1),
                                              B.getInt64(Machine::LineBytes)));
}

/// Waits until the iteration before has begun a later stage than \p Beyond.
void Fork::awaitProgress(Value *Beyond) {
  Value *Slot = progressSlot(B.CreateSub(Iteration, B.getInt64(1)));
  E.emitRepeatedly([&] {
    LoadInst *Reached = B.CreateAlignedLoad(B.getInt64Ty(), Slot, Align(8));
    Reached->setAtomic(AtomicOrdering::Acquire);
    Value *IsEarly = B.CreateICmpSLE(Reached, Beyond);
    // The other thread may be waiting for this very core.
    E.emitIf(IsEarly, [&] { callWeakly(B, "sched_yield", B.getInt32Ty()); });
    return IsEarly;
  });
}

void Fork::publishProgress(Value *Reached) {
  B.CreateAlignedStore(Reached, progressSlot(Iteration), Align(8))
      ->setAtomic(AtomicOrdering::Release);
}

void Fork::emitIteration(Value *Number, function_ref<void()> Body) {
  Iteration = Number;
  Body();
  ifInTeam([&] {
    awaitProgress(B.getInt64(INT64_MAX - 1));
    B.CreateAlignedStore(B.getInt64(INT64_MIN),
                         progressSlot(B.CreateSub(Number, B.getInt64(1))),
                         Align(8))
        ->setAtomic(AtomicOrdering::Monotonic);
    publishProgress(B.getInt64(INT64_MAX));
  });
}

void Fork::emitStage(Value *Outer, Value *Inner, unsigned Lag) {
  // Times have 45 bits. Stages that the clamp merges just wait for longer.
  constexpr int64_t InnerLimit = 1 << 16;
  auto Number = [&](Value *Time) {
    if (!Outer)
      return Time;
    Time = B.CreateBinaryIntrinsic(Intrinsic::smin, Time,
                                   B.getInt64(InnerLimit - 1));
    Time =
        B.CreateBinaryIntrinsic(Intrinsic::smax, Time, B.getInt64(-InnerLimit));
    return B.CreateAdd(B.CreateMul(Outer, B.getInt64(2 * InnerLimit)), Time);
  };
  // Publishing after the wait lets each iteration vouch for all before it.
  ifInTeam([&] {
    awaitProgress(Number(B.CreateAdd(Inner, B.getInt64(Lag))));
    publishProgress(Number(Inner));
  });
}

void Fork::launch() {
  auto *Alone = cast<CallInst>(
      outline(Blocks, "share", E.Program.VectorBits)->user_back());
  IRBuilder<> At(Alone);
  Instruction *Then, *Else;
  SplitBlockAndInsertIfThenElse(At.CreateICmpSGT(Team, At.getInt64(1)), Alone,
                                &Then, &Else);
  Alone->moveBefore(Else);
  auto *Each = cast<CallInst>(Alone->clone());
  Each->insertBefore(Then);
  runOnThreads(Each, Team, [&](IRBuilder<> &Inside) {
    Type *Int = Inside.getInt32Ty();
    Each->replaceUsesOfWith(
        Thread, callRuntime(Inside, "__kmpc_bound_thread_num", Int, {}));
    Each->replaceUsesOfWith(
        GlobalThread, callRuntime(Inside, "__kmpc_global_thread_num", Int, {}));
  });
}
