//===- Fork.h - Code that a team of threads runs ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The code of a fork is emitted in line, as a function of the thread's number,
/// and then outlined. A team of one just calls it, and never enters the OpenMP
/// runtime.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_EMIT_FORK_H
#define LLVM_LIB_TRANSFORMS_POLLY_EMIT_FORK_H

#include "Emitter.h"
#include <deque>

namespace llvm::polly {

class Fork {
public:
  /// Emits \p Node, whose inside \p Body emits.
  Fork(Emitter &E, const AstNode &Node, function_ref<void(Fork &)> Body);

  /// Calls \p Run for each stretch of iterations that this thread takes.
  void emitShare(const Sharing &How, Value *First, Value *Last,
                 function_ref<void(Value *, Value *)> Run);
  void emitBarrier();

  /// For a pipeline: brackets each iteration, and begins each stage.
  void emitIteration(Value *Number, function_ref<void()> Body);
  void emitStage(Value *Outer, Value *Inner, unsigned Lag);

  /// Outlines the code and hands it to the runtime. The function around must be
  /// complete.
  void launch();

private:
  void ifInTeam(function_ref<void()> Then);
  Value *progressSlot(Value *Number);
  void awaitProgress(Value *Beyond);
  void publishProgress(Value *Reached);

  Emitter &E;
  IRBuilder<> &B;
  SmallVector<BasicBlock *, 32> Blocks;
  /// The most threads, and stand-ins for the numbers of one: within the team,
  /// and within the runtime.
  Value *Team, *Thread, *GlobalThread;
  /// A ring with the stage that each running iteration has reached.
  Value *Progress = nullptr;
  /// Counted from zero.
  Value *Iteration = nullptr;
};

/// Emits the body of the program, and lists the forks in it.
void emitLoops(Emitter &E, std::deque<Fork> &Forks);

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_EMIT_FORK_H
