//===- Names.cpp - What the source calls a value --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Goes by debug information, and without that by the names in the IR, which
/// the driver keeps when remarks are asked for. Flang has its own way.
///
//===----------------------------------------------------------------------===//

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Fortran.h"
#include "llvm/Analysis/Polly/Nest.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

struct Named {
  std::string Text;
  const DIType *Type = nullptr;
};

} // namespace

/// Such names belong to the standard library.
static bool isReserved(StringRef Name) { return Name.starts_with("_"); }

/// Of the variables that hold \p V, prefers one in the function of the nest.
static const DIVariable *findVariable(const Value &V, const Loop &Root) {
  if (const auto *Global = dyn_cast<GlobalVariable>(&V)) {
    SmallVector<DIGlobalVariableExpression *, 1> Variables;
    Global->getDebugInfo(Variables);
    return Variables.empty() ? nullptr : Variables[0]->getVariable();
  }
  if (isa<Constant>(V))
    return nullptr;
  SmallVector<DbgVariableIntrinsic *, 1> Intrinsics;
  SmallVector<DbgVariableRecord *, 4> Records;
  findDbgUsers(Intrinsics, const_cast<Value *>(&V), &Records);
  DebugLoc Start = Root.getStartLoc();
  auto Rank = [&](const DbgVariableRecord *Record) {
    const DILocalVariable *Variable = Record->getVariable();
    // Inner loops may start from the value of a counter.
    return std::tuple(isa<PHINode>(V) &&
                          Record->getParent() != Root.getHeader(),
                      !Start || Variable->getScope()->getSubprogram() !=
                                    Start->getScope()->getSubprogram(),
                      Variable->getLine(), Variable->getName());
  };
  // The `this` of an inlined method has a better name in its caller.
  erase_if(Records, [](const DbgVariableRecord *Record) {
    return Record->getExpression()->isComplex() ||
           (Record->getVariable()->isArtificial() &&
            Record->getDebugLoc().getInlinedAt()) ||
           isReserved(Record->getVariable()->getName());
  });
  auto *Best =
      min_element(Records, [&](auto *A, auto *B) { return Rank(A) < Rank(B); });
  return Best == Records.end() ? nullptr : (*Best)->getVariable();
}

/// Clang names arguments, variables and fields as the source does, and LLVM
/// adds suffixes. Other instructions are named for what they do.
static std::string nameInIR(const Value &V) {
  if (isa<GlobalValue>(V))
    return demangle(V.getName());
  if (const auto *A = dyn_cast<Argument>(&V); A && !A->hasName())
    return "argument" + std::to_string(A->getArgNo() + 1);
  StringRef Name = V.getName().split('.').first;
  // A second variable of one name gets a number, higher than people choose.
  constexpr unsigned HighestChosen = 4;
  StringRef Stem = Name.rtrim("0123456789");
  if (unsigned Number; isa<PHINode>(V) &&
                       !Name.drop_front(Stem.size()).getAsInteger(10, Number) &&
                       Number > HighestChosen)
    Name = Stem;
  return isa<Argument, AllocaInst, PHINode>(V) && !isReserved(Name) ? Name.str()
                                                                    : "";
}

static Named nameOf(const Value &V, const Loop &Root) {
  if (const DIVariable *Variable = findVariable(V, Root))
    return {Variable->getName().str(), Variable->getType()};
  std::string InFortran = isFortran(Root) ? getFortranName(V) : "";
  return {InFortran.empty() ? nameInIR(V) : InFortran};
}

static Named member(const Named &Object, StringRef Field,
                    const DIType *Type = nullptr) {
  if (Field.empty() || isReserved(Field))
    return {Object.Text, Type};
  bool IsImplicit = Object.Text.empty() || Object.Text == "this";
  return {IsImplicit ? Field.str() : Object.Text + "." + Field.str(), Type};
}

/// The field that lies \p Offset bytes into what \p Object is or points to.
static Named fieldAt(Named Object, uint64_t Offset) {
  const DIType *Type = Object.Type;
  while (const auto *Derived = dyn_cast_or_null<DIDerivedType>(Type))
    Type = Derived->getBaseType();
  const auto *Record = dyn_cast_or_null<DICompositeType>(Type);
  if (!Record || isReserved(Record->getName()))
    return {Object.Text};
  for (const DINode *Element : Record->getElements()) {
    const auto *Field = dyn_cast<DIDerivedType>(Element);
    if (!Field || Field->isStaticMember() ||
        8 * Offset - Field->getOffsetInBits() >= Field->getSizeInBits())
      continue;
    Named Inner = member(Object, Field->getName(), Field->getBaseType());
    // A field no wider than a pointer is what was loaded.
    return Field->getSizeInBits() <= 64
               ? Inner
               : fieldAt(Inner, Offset - Field->getOffsetInBits() / 8);
  }
  return {Object.Text};
}

static Named nameOf(const Expr &E, const Loop &Root);

/// Names what is loaded from \p Address.
static Named nameAt(const Expr *Address, const Loop &Root) {
  const DataLayout &DL = Root.getHeader()->getDataLayout();
  uint64_t Offset = 0;
  SmallVector<StringRef, 2> Fields;
  const Value *Pointer = Address->Source;
  while (const auto *GEP = dyn_cast_or_null<GEPOperator>(Pointer)) {
    APInt Own(DL.getIndexTypeSizeInBits(GEP->getType()), 0);
    if (GEP->accumulateConstantOffset(DL, Own)) {
      Offset += Own.getSExtValue();
      Fields.push_back(GEP->getName().split('.').first.rtrim("0123456789"));
    }
    Pointer = GEP->getPointerOperand();
    if (Address->K == Expr::Operation)
      Address = Address->Operands[0];
  }
  Named Object = Address->K == Expr::LiveIn ? nameOf(*Pointer, Root)
                                            : nameOf(*Address, Root);
  if (Object.Type)
    return fieldAt(Object, Offset);
  for (StringRef Field : reverse(Fields))
    if (!is_contained({"arrayidx", "add", "gep"}, Field))
      Object = member(Object, Field);
  return Object;
}

static Named nameOf(const Expr &E, const Loop &Root) {
  Named Own = E.Source ? nameOf(*E.Source, Root) : Named();
  if (!Own.Text.empty())
    return Own;
  if (E.K == Expr::Hoisted)
    return nameAt(E.Operands[0], Root);
  // A load ahead of the nest is named in the same way.
  if (auto *Load = dyn_cast_or_null<LoadInst>(E.Source)) {
    Expr Address(Expr::LiveIn, Load->getPointerOperandType());
    Address.Source = Load->getPointerOperand();
    return nameAt(&Address, Root);
  }
  return {};
}

std::string polly::getSourceName(const Value &V, const Loop &Root) {
  return nameOf(V, Root).Text;
}

std::string polly::getSourceName(const Expr &Invariant, const Loop &Root) {
  return nameOf(Invariant, Root).Text;
}
