//===- Hints.cpp - What pragmas say of a loop -----------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Hints.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::polly;

/// Whether \p Property of a loop, with its value, leaves Polly free.
static bool isHarmless(StringRef Property, const MDNode &Option) {
  const auto *Given =
      Option.getNumOperands() > 1
          ? mdconst::dyn_extract_or_null<ConstantInt>(Option.getOperand(1))
          : nullptr;
  if (is_contained({"vectorize.enable", "distribute.enable"}, Property))
    return !Given || !Given->isZero();
  if (is_contained({"vectorize.width", "interleave.count", "unroll.count",
                    "unroll_and_jam.count"},
                   Property))
    return Given && !Given->isOne();
  return Property.starts_with("unswitch.") ||
         is_contained({"mustprogress", "peeled.count", "align",
                       "parallel_accesses", "vectorize.scalable.enable",
                       "vectorize.predicate.enable", "unroll.enable",
                       "unroll.full", "unroll_and_jam.enable"},
                      Property);
}

/// A pragma for a later transformation lies within a followup of the earlier.
static bool prohibits(const MDNode &Option, unsigned Followups) {
  constexpr unsigned MaxFollowups = 8;
  const auto *Name = Option.getNumOperands()
                         ? dyn_cast_or_null<MDString>(Option.getOperand(0))
                         : nullptr;
  StringRef Property = Name ? Name->getString() : "";
  auto AnyWithin = [&](unsigned Depth) {
    return any_of(drop_begin(Option.operands()), [&](const MDOperand &Inner) {
      return isa_and_nonnull<MDNode>(Inner) &&
             prohibits(*cast<MDNode>(Inner), Depth);
    });
  };
  if (Followups > MaxFollowups)
    return true;
  if (Option.getNumOperands() && Option.getOperand(0) == &Option)
    return AnyWithin(Followups + 1);
  if (!Property.consume_front("llvm.loop."))
    return false;
  if (Property.contains(".followup"))
    return AnyWithin(Followups);
  // Clang disables unrolling for -fno-unroll-loops too, and a pragma gets a
  // stamp besides. A followup says of itself that it has been vectorized.
  return !isHarmless(Property, Option) && Property != "unroll.disable" &&
         !(Followups > 1 && Property == "isvectorized");
}

bool polly::hasProhibition(const Loop &L) {
  const MDNode *ID = L.getLoopID();
  return ID && prohibits(*ID, 0);
}

bool polly::hasPragma(const Loop &L) {
  MDNode *ID = L.getLoopID();
  return ID && any_of(drop_begin(ID->operands()), [](const MDOperand &Op) {
           const auto *Option = dyn_cast_or_null<MDTuple>(Op);
           const auto *Name =
               Option && Option->getNumOperands()
                   ? dyn_cast_or_null<MDString>(Option->getOperand(0))
                   : nullptr;
           return Name && Name->getString().starts_with("llvm.loop.") &&
                  !is_contained(
                      {"llvm.loop.mustprogress", "llvm.loop.unroll.disable"},
                      Name->getString());
         });
}

bool polly::permitsReordering(const Loop &L) {
  // Such pragmas come after that for distribution.
  return any_of(ArrayRef<StringRef>{"llvm.loop.vectorize.enable",
                                    "llvm.loop.vectorize.width",
                                    "llvm.loop.parallel_accesses",
                                    "llvm.loop.distribute.followup_all"},
                [&](StringRef Name) { return findOptionMDForLoop(&L, Name); });
}

bool polly::takesShortChunks(const Loop &L) {
  constexpr uint64_t LeastChunk = 8, StaticChunks = 33, DynamicChunks = 35,
                     WithoutModifiers = 0xff;
  const Loop *Chunks = L.getParentLoop();
  const BasicBlock *Start = Chunks ? Chunks->getLoopPredecessor() : nullptr;
  return Start && any_of(*Start, [&](const Instruction &I) {
           const auto *Call = dyn_cast<CallInst>(&I);
           StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
           if (!(Name.starts_with("__kmpc_dispatch_init") ||
                 Name.starts_with("__kmpc_for_static_init")) ||
               Call->arg_size() < 4)
             return false;
           const auto *Schedule = dyn_cast<ConstantInt>(Call->getArgOperand(2));
           const auto *Chunk =
               dyn_cast<ConstantInt>(Call->getArgOperand(Call->arg_size() - 1));
           return Schedule && Chunk && Chunk->getLimitedValue() < LeastChunk &&
                  is_contained({StaticChunks, DynamicChunks},
                               Schedule->getLimitedValue() & WithoutModifiers);
         });
}
