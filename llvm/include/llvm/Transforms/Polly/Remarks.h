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

namespace llvm {
class OptimizationRemarkEmitter;

namespace polly {

/// Says what was done and when it runs, and shows the new loops on request.
void remarkOptimized(OptimizationRemarkEmitter &ORE, const Nest &N,
                     const Plan &Chosen, const Ast &Program);
/// Whether remarks on refused nests are shown or recorded.
bool wantsRefusals(LLVMContext &Context);

/// \p FindRemedy is called only if the remark is shown.
void remarkRefused(OptimizationRemarkEmitter &ORE, const Loop &Root,
                   Refusal Why,
                   function_ref<std::string()> FindRemedy = nullptr);
/// Inlining copies nests, and a copy that fares as an earlier one did gets no
/// remark. This starts afresh, for another module.
void forgetRemarks();

/// Whether \p Inner is written within \p Outer, rather than inlined into it.
bool isSameSourceNest(const Loop &Inner, const Loop &Outer);

/// A change to the source or the options after which the nest is optimized, or
/// nothing. It is made in the IR or in \p Opts, tested by \p IsOptimized, and
/// taken back.
std::string findRemedy(Loop &Root, Refusal Why, Options &Opts,
                       function_ref<bool()> IsOptimized);

} // namespace polly
} // namespace llvm

#endif // LLVM_TRANSFORMS_POLLY_REMARKS_H
