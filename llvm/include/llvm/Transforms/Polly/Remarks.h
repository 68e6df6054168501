//===- Remarks.h - What the user is told ------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_POLLY_REMARKS_H
#define LLVM_TRANSFORMS_POLLY_REMARKS_H

#include "llvm/Transforms/Polly/Ast/Ast.h"
#include "llvm/Transforms/Polly/Options.h"
#include <set>

namespace llvm {
class OptimizationRemarkEmitter;

namespace polly {

/// Whether remarks on refused nests are shown or recorded.
bool wantsRefusals(LLVMContext &Context);

/// Emits the remarks of one run of a pass. Inlining copies nests, and a copy
/// that fares as an earlier one did gets none. Nor does a nest that is refused
/// for the same cause as one around it.
class Reporter {
public:
  /// Says what was done and when it runs, and shows the new loops on request.
  void optimized(OptimizationRemarkEmitter &ORE, const Nest &N,
                 const Plan &Chosen, const Ast &Program);
  /// \p FindRemedy is called only if the remark is shown.
  void refused(OptimizationRemarkEmitter &ORE, const Loop &Root, Refusal Why,
               function_ref<std::string()> FindRemedy);

private:
  /// Notes that \p What is said of \p Where, and tells whether that is new.
  bool isNew(const DebugLoc &Where, StringRef What);

  std::set<std::tuple<const DIScope *, unsigned, unsigned, StringRef>> Said;
  DenseMap<const Loop *, Refusal> Refused;
};

} // namespace polly
} // namespace llvm

#endif // LLVM_TRANSFORMS_POLLY_REMARKS_H
