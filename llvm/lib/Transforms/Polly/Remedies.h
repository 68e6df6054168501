//===- Remedies.h - Advice that has been tried ------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_REMEDIES_H
#define LLVM_LIB_TRANSFORMS_POLLY_REMEDIES_H

#include "Preparer.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm::polly {

/// Tries changes on copies of one function, which stays as it is.
class Remedies {
public:
  Remedies(Function &F, FunctionAnalysisManager &FAM, const Options &Opts,
           const Pipeline &Around)
      : F(F), FAM(FAM), Opts(Opts), Around(Around) {}
  Remedies(const Remedies &) = delete;
  Remedies &operator=(const Remedies &) = delete;
  ~Remedies() { discardCopy(); }

  /// A change to the source or the options after which the nest is optimized,
  /// or nothing.
  std::string find(Loop &Root, Refusal Why);

private:
  /// Gives \p Advice if \p Root is optimized after \p Change, which follows it.
  std::string offer(const Loop &Root, const std::string &Advice,
                    function_ref<void(Function &)> Change);
  void discardCopy();

  std::string declareConst(const Loop &Root, const CallInst &Culprit);
  std::string declareRestrict(const Loop &Root);
  std::string removePragmas(const Loop &Root);
  std::string raiseBudget(Loop &Root);

  Function &F;
  FunctionAnalysisManager &FAM;
  Options Opts;
  Pipeline Around;
  /// The last copy and the advice that it follows. The next nest often needs
  /// the same.
  Function *Copy = nullptr;
  std::string Followed;
  ValueToValueMapTy Copies;
};

} // namespace llvm::polly

#endif // LLVM_LIB_TRANSFORMS_POLLY_REMEDIES_H
