//===- Drafts.h - Working copies of functions -------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A nest is seen best after inlining, but before LLVM has unswitched and
/// unrolled it, and no point of the pipeline is both. So Polly runs ahead of
/// the inliner on a *draft*: a copy of a function's body, with those calls
/// inlined that LLVM would inline too, and those of small helpers
/// whose loop completes a nest. The draft takes the place of the body,
/// which waits untouched and comes back unless a plan is accepted.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_DRAFTS_H
#define LLVM_LIB_TRANSFORMS_POLLY_DRAFTS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/Polly/Screen.h"
#include "llvm/Transforms/Polly/Passes.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm {

class ProfileSummaryInfo;
struct InlineParams;

namespace polly {

/// The passes for every draft, and those that follow for one with loops.
FunctionPassManager buildCleanUp();
FunctionPassManager buildLoopCleanUp();

/// Copies the blocks of \p From into the empty function \p To, which has the
/// same type. Debug information stays that of \p From.
void copyBody(const Function &From, Function &To, ValueToValueMapTy &Copies);

/// While this lives, LLVM's passes emit no remarks, as they work on copies.
class SilenceRemarks {
public:
  explicit SilenceRemarks(LLVMContext &Context);
  SilenceRemarks(const SilenceRemarks &) = delete;
  SilenceRemarks &operator=(const SilenceRemarks &) = delete;
  ~SilenceRemarks();

private:
  LLVMContext &Context;
  std::optional<uint64_t> Threshold;
};

class Drafts {
public:
  Drafts(Module &M, FunctionAnalysisManager &FAM, ProfileSummaryInfo &PSI,
         const Screen &Outlooks, const Pipeline &Around);
  Drafts(const Drafts &) = delete;
  Drafts &operator=(const Drafts &) = delete;
  /// Gives each function its own body back, unless its draft is kept.
  ~Drafts();

  /// Opens a draft of each function that has a candidate nest, or gets one by
  /// inlining. Returns those whose nests prove unfit on this closer look.
  SmallVector<Function *> openCandidates();
  /// The candidates that the program would still need.
  SmallVector<Function *> listCandidates() const;
  /// Saves both halves of the nests that only the linker will see whole.
  void saveForLinker();
  /// Does nothing if \p F has one already, or must not be copied.
  void open(Function &F, unsigned Depth = 0);
  void keep(Function &F) { Open.find(&F)->second.IsKept = true; }

private:
  struct Draft {
    /// Holds the function's own body and attributes meanwhile.
    Function *Original;
    SmallSetVector<Function *, 4> Inlined;
    bool IsReady = false, IsKept = false;
    /// Whether it may hold helpers that LLVM would not inline, and does.
    bool MayInsist = true, HasInsisted = false;
    /// Whether it began as a saved body, which LLVM's inliner will never see.
    bool IsLoaded = false;
  };

  /// In instructions, for a helper that is inlined only for the sake of a nest.
  static constexpr unsigned MaxHelperSize = 200;

  enum class Inlining { No, AsLLVMWould, ForNest };

  bool mayInlineHolder(CallBase &Call);
  void noteHolder(Function &F);
  bool bringsNest(CallBase &Call);
  bool mayManageTemporary(CallBase &Call, unsigned Depth);
  bool confirmCandidate(Function &F);
  bool completesNest(CallBase &Call);
  bool isCheaper(CallBase &Call, const InlineParams &Params,
                 bool MindsFrequency = true);
  Inlining decide(CallBase &Call, unsigned Depth);
  void inlineCalls(Function &F, unsigned Depth);
  void write(Function &F, unsigned Depth);
  bool mayRoundOtherwise(Function &F);
  bool isHelperForOthers(const Function &F) const;
  bool awaitsHelper(Function &F);
  SmallPtrSet<const Function *, 16> findNeeded() const;
  void finish(Function &F);
  void restore(Function &F, Function &Original);

  Module &M;
  FunctionAnalysisManager &FAM;
  ProfileSummaryInfo &PSI;
  /// Brought up to date as drafts show more.
  Screen Outlooks;
  Pipeline Around;
  FunctionPassManager CleanUp = buildCleanUp(),
                      LoopCleanUp = buildLoopCleanUp();
  MapVector<Function *, Draft> Open;
  /// Functions with a candidate nest, or that might get one by inlining.
  SmallPtrSet<const Function *, 16> Holders;
  /// Those of them where such a nest computes reals.
  SmallPtrSet<const Function *, 16> RealHolders;
  /// Local functions with one call, before any was copied.
  SmallPtrSet<const Function *, 16> CalledOnce;
  /// Whatever follows these in the module is new.
  const Function *LastFunction;
  GlobalVariable *LastVariable;
};

} // namespace polly
} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_POLLY_DRAFTS_H
