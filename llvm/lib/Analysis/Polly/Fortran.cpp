//===- Fortran.cpp - What flang says of its variables ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/Polly/Fortran.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

struct Tag {
  /// Such as "dummy arg data" or "descriptor member".
  StringRef Kind;
  /// Mangled, and empty if the tag is not a leaf.
  StringRef Variable;
  /// Mangled, and followed by the number of a scope if flang has inlined it.
  StringRef Procedure;
};

} // namespace

static StringRef getLabel(const MDNode &Type) {
  const auto *Label =
      Type.getNumOperands() ? dyn_cast<MDString>(Type.getOperand(0)) : nullptr;
  return Label ? Label->getString() : "";
}

static const MDNode *getParent(const MDNode &Type) {
  return Type.getNumOperands() > 1 ? dyn_cast<MDNode>(Type.getOperand(1))
                                   : nullptr;
}

static std::optional<Tag> getTag(const Instruction &Access) {
  const MDNode *Node = Access.getMetadata(LLVMContext::MD_tbaa);
  const MDNode *Type = Node ? getParent(*Node) : nullptr, *Root = Type;
  if (!Type)
    return std::nullopt;
  while (const MDNode *Parent = getParent(*Root))
    Root = Parent;
  StringRef Procedure = getLabel(*Root);
  if (!Procedure.consume_front("Flang function root "))
    return std::nullopt;
  auto [Kind, Variable] = getLabel(*Type).split('/');
  return Tag{Kind, Variable, Procedure};
}

/// The tags of an inlined procedure hold within one call only, and a loop may
/// make many, each with other arguments.
static std::optional<Tag> getOwnTag(const Instruction &Access) {
  std::optional<Tag> Found = getTag(Access);
  if (!Found)
    return std::nullopt;
  // A suffix marks a clone, or a parallel region within one call.
  StringRef Symbol = Access.getFunction()->getName().split('.').first;
  StringRef Name = Found->Procedure;
  // The symbol of an external procedure is not mangled.
  if (Name == Symbol ||
      (Name.consume_front("_QP") && Symbol.consume_front(Name) &&
       (Symbol.empty() || Symbol == "_")))
    return Found;
  return std::nullopt;
}

bool polly::isFortran(const Loop &L) {
  return any_of(L.blocks(), [](const BasicBlock *BB) {
    return any_of(*BB,
                  [](const Instruction &I) { return getTag(I).has_value(); });
  });
}

bool polly::readsDescriptor(const Instruction &Load) {
  std::optional<Tag> Found = getTag(Load);
  return Found && Found->Kind == "descriptor member";
}

bool polly::areDistinctVariables(const Instruction &A, const Instruction &B) {
  std::optional<Tag> First = getOwnTag(A), Second = getOwnTag(B);
  return First && Second && !First->Variable.empty() &&
         !Second->Variable.empty() && First->Variable != Second->Variable;
}

bool polly::accessesDummyArgument(const Instruction &Access) {
  std::optional<Tag> Found = getOwnTag(Access);
  return Found &&
         (Found->Kind == "dummy arg data" ||
          Found->Kind == "descriptor member") &&
         isa<Argument>(getLoadStorePointerOperand(&Access)
                           ->stripInBoundsConstantOffsets());
}

/// In a mangled name, capitals introduce the scopes and then the entity.
static StringRef getEntity(StringRef Mangled) {
  if (!Mangled.starts_with("_Q"))
    return "";
  Mangled = Mangled.split('.').first;
  return Mangled.substr(Mangled.find_last_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") + 1);
}

/// The variable that is accessed through \p Pointer.
static StringRef getPointee(const Value &Pointer, unsigned Depth = 8) {
  for (const User *U : Pointer.users()) {
    StringRef Name;
    if (getLoadStorePointerOperand(U) == &Pointer) {
      if (std::optional<Tag> Found = getTag(*cast<Instruction>(U)))
        Name = getEntity(Found->Variable);
    } else if (Depth && isa<GEPOperator>(U)) {
      Name = getPointee(*U, Depth - 1);
    }
    if (!Name.empty())
      return Name;
  }
  return "";
}

std::string polly::getFortranName(const Value &V) {
  if (isa<GlobalValue>(V))
    return getEntity(V.getName()).str();
  if (isa<Constant>(V))
    return "";
  if (V.getType()->isPointerTy())
    return getPointee(V).str();
  const auto *Load = dyn_cast<LoadInst>(&V);
  std::optional<Tag> Found = Load ? getTag(*Load) : std::nullopt;
  return Found ? getEntity(Found->Variable).str() : "";
}
