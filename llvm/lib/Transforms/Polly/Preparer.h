//===- Preparer.h - From a loop to a program for it -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_PREPARER_H
#define LLVM_LIB_TRANSFORMS_POLLY_PREPARER_H

#include "llvm/Analysis/Polly/Roundings.h"
#include "llvm/Transforms/Polly/Ast/Ast.h"
#include "llvm/Transforms/Polly/Options.h"
#include "llvm/Transforms/Polly/Passes.h"
#include "llvm/Transforms/Polly/Preview.h"

namespace llvm {

class ScalarEvolution;
class TargetTransformInfo;

namespace polly {

/// A nest that is ready to be emitted.
struct Prepared {
  std::unique_ptr<Nest> Model;
  Plan Chosen;
  std::unique_ptr<Ast> Program;
};

/// Takes the nests of one function through all steps short of emission. It
/// needs an IslContext, which must outlive what it prepares.
class Preparer {
public:
  Preparer(Function &F, FunctionAnalysisManager &FAM, const Options &Wanted,
           const Pipeline &Around);

  /// Visits the outermost nests in the order of execution, and those within any
  /// that \p Visit refuses, unless the reason covers them too.
  void forEachNest(function_ref<std::optional<Refusal>(Loop &)> Visit);
  /// The reasons that take no model.
  std::optional<Refusal> screen(const Loop &Root);
  OrRefusal<std::unique_ptr<Nest>> model(Loop &Root);
  OrRefusal<Prepared> prepare(Loop &Root);
  /// Keeps scalar the multiply-adds that LLVM would leave so in the function as
  /// it is. Behind a guard it might vectorize their sum, and round otherwise.
  void keepSumsFused();

  Options Opts;

private:
  std::optional<Refusal> checkWishes(const Loop &Root) const;
  /// Of the whole function, which is exact but costly.
  const Preview &preview();
  Instruction *findUnfusedSum();
  std::optional<Refusal> foresee(Survey &Info);

  Function &F;
  FunctionAnalysisManager &FAM;
  Pipeline Around;
  bool IsExcluded;
  std::optional<Preview> Foreseen;
  /// Null if the function has none.
  std::optional<Instruction *> UnfusedSum;
  std::optional<LaterRoundings> Later;
  FunctionFacts Facts;
  const TargetTransformInfo &TTI;

  /// The nests whose budget ran out.
  SmallVector<const Loop *, 2> Exhausted;
};

} // namespace polly
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_POLLY_PREPARER_H
