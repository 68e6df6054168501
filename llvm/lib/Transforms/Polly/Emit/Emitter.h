//===- Emitter.h - What the parts of emission share -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_EMIT_EMITTER_H
#define LLVM_LIB_TRANSFORMS_POLLY_EMIT_EMITTER_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Polly/Emit/Emit.h"

namespace llvm::polly {

/// Why a run of the nest went the way it did.
enum class Outcome { Fast, Small, Range, Shape, Overlap, Memory };
constexpr unsigned NumOutcomes = 6;

/// Appends code for one nest to the builder's block.
class Emitter {
public:
  Emitter(const Nest &N, const Ast &Program, const Options &Opts);

  const Nest &N;
  const Ast &Program;

  const Options &Opts;
  Function &F;
  const DataLayout &DL;
  IRBuilder<> B;

  /// The parameters, and the variables of the loops around.
  std::map<Var, Value *> Variables;
  DenseMap<const Expr *, Value *> HoistedValues;
  struct Storage {
    Value *Base = nullptr;
    SmallVector<Value *, 3> Strides;
    /// For a buffer: its size, and on the heap where that of thread 0 begins.
    Value *Bytes = nullptr, *OnHeap = nullptr;
    /// For registers: by row, then by vector.
    SmallVector<AllocaInst *, 4> Elements;
    MDNode *Scope = nullptr, *OtherScopes = nullptr;
  };
  /// By Id, and by index.
  std::vector<Storage> Arrays, Buffers;
  /// The parallel loop around, if any.
  MDNode *AccessGroup = nullptr;
  /// Whether some square root was out of its domain, and a call to repeat then.
  AllocaInst *SawNegative = nullptr;
  CallInst *SquareRoot = nullptr;

  /// Whether LLVM must not vectorize a loop that carries a sum. It would take
  /// the multiply-adds apart.
  bool KeepsSumsScalar = false;
  /// Whether any operation of the nest may raise a floating-point exception,
  /// once somebody has asked.
  std::optional<bool> MayRaise;
  /// The most threads that the nest may use.
  Value *MaxThreads = nullptr;

  /// The blocks that are to become a function, once the first of them exists.
  SmallVector<BasicBlock *, 64> Outlined;
  /// Some of them, which know nothing of the nest and are to become a kernel.
  struct Shared {
    SmallVector<BasicBlock *, 8> Blocks;
    StringRef Kind;
  };
  std::vector<Shared> Kernels;
  void emitShared(StringRef Kind, function_ref<void()> Body);
  /// Where local variables go.
  BasicBlock *Locals = nullptr;
  /// Goes on in that first block.
  void beginOutlined();

  BasicBlock *newBlock(const Twine &Name);
  /// For a scalable vector, it may be less aligned than its type.
  AllocaInst *newLocal(Type *Ty, const Twine &Name);
  /// A 32-bit one that LLVM cannot see through.
  Value *hiddenOne();
  /// Gives addresses to the buffers of one thread, or else to the common ones.
  void placeBuffers(Value *Thread = nullptr);
  /// Of the lengths of loops. It is good only for a comparison with a
  /// threshold.
  Value *emitProduct(ArrayRef<Formula> Factors);
  /// Returns the branch.
  BranchInst *emitIf(Value *Condition, function_ref<void()> Then,
                     function_ref<void()> Else = nullptr);
  /// Where \p Condition fails, gives zero, or else \p Usual, which is then
  /// expected.
  Value *emitConditionally(Value *Condition, function_ref<Value *()> Then,
                           Value *Usual = nullptr);
  /// Runs \p Body from \p First to \p Last. Returns the branch back.
  BranchInst *emitLoop(Value *First, Value *Last,
                       function_ref<void(Value *)> Body,
                       AstNode::Style Treatment = AstNode::LeaveAlone,
                       MDNode *ParallelAccesses = nullptr,
                       bool IsEntered = false);

  /// Runs \p Body once, and again as long as it gives true.
  void emitRepeatedly(function_ref<Value *()> Body);

  /// A vector if any variable is bound to one.
  Value *emitInteger(const Formula &Integer);
  Value *emitCondition(const Formula &Condition);
  /// \p Divisor is positive.
  Value *emitFloorDivision(Value *Dividend, Value *Divisor);
  /// Splats the scalars among \p Values if there is a vector.
  void matchShapes(MutableArrayRef<Value *> Values);
  /// Applies the operation of \p E, to scalars or to vectors.
  Value *emitOperation(const Expr &E, SmallVector<Value *, 3> Operands);
  Value *emitLiveIn(const Expr &E);

  /// Called for a parameter that has no value yet.
  std::function<Value *(Var)> ComputeParameter;

private:
  Value *emit(const Formula &Any);

  Value *HiddenOne = nullptr;
};

/// A copy of \p Scalar, which fits a register, that LLVM cannot see through.
Value *hide(IRBuilder<> &B, Value *Scalar);

/// Null on a target where that is not known.
Value *emitErrnoAddress(IRBuilder<> &B);

struct LoopMode;

/// The rows and vectors that code runs for in lockstep.
struct Lockstep {
  unsigned Rows = 1, Vectors = 1;
  ElementCount Lanes = ElementCount::getFixed(1);
  /// Set within a loop that has a form.
  LoopMode *Mode = nullptr;
};

void emitAssignment(Emitter &E, const Assignment &A, const Lockstep &Shape);

/// Checks all assumptions and provides the heap buffers. Goes on in the current
/// block if they hold. Returns the ticket for their memory, if any.
Value *emitGuard(Emitter &E, function_ref<BasicBlock *(Outcome)> Fallback);

/// The number of threads to be had, or one unless the nest \p IsLarge.
Value *emitMaxThreads(Emitter &E, Value *IsLarge);

/// Moves \p Blocks, of which the first holds their variables, to a function.
Function *outline(ArrayRef<BasicBlock *> Blocks, StringRef Suffix,
                  unsigned VectorBits);

/// Gives each kernel a function, where \p Place allows. That around it must be
/// complete.
void outlineKernels(Emitter &E, Placement Place);

/// Moves the variables of the new code to where \p Start's function has its
/// own.
void hoistLocals(BasicBlock &Start);

/// Has \p Fast save registers itself, so that its caller need not where the
/// original loops run.
void spareCaller(Function &Fast);

/// Says of \p Fast, the new code of \p N, which pointers it does not keep.
void markUncaptured(Function &Fast, const Nest &N);

/// Has the variables that live only within the nest also live from \p Before to
/// each of \p After.
void extendLifetimes(const Nest &N, const DominatorTree &DT,
                     Instruction *Before, ArrayRef<BasicBlock *> After);

/// Adds counters, by outcome, that the program prints when it ends.
GlobalVariable *addRunCounters(Function &F, const DebugLoc &Where);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_EMIT_EMITTER_H
