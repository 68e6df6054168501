//===- Assumptions.h - What the guard has to check --------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_ASSUMPTIONS_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_ASSUMPTIONS_H

#include "Memory.h"

namespace llvm::polly {

/// Gathers what the steps of modelling have assumed, in a form that can be
/// checked ahead of the nest.
class AssumptionCollector {
public:
  AssumptionCollector(Nest &N, const FunctionFacts &Facts,
                      const ControlFlow &Flow, Indices &Ix, Invariants &Fixed,
                      const Memory &Mem)
      : N(N), Facts(Facts), Flow(Flow), Ix(Ix), Fixed(Fixed), Mem(Mem) {}

  std::optional<Refusal> run();

private:
  // Assumptions.cpp
  std::optional<Span> spanOf(const Polynomial &Values, const Set &Domain);
  bool addRange(const Indices::Range &R, const Set &Domain,
                std::vector<RangeAssumption> &Out);
  std::optional<Column> columnOf(const LoadInst *Load, const Set &Domain);
  std::optional<Refusal> addEqualRows();
  std::optional<Refusal> addTestedArrays();
  void addDisjointArrays();
  std::optional<Refusal> checkErrnoReaders() const;
  bool needsAddressOfTemporary() const;

  // Grids.cpp
  bool addEntries(Grid &Rows);
  std::optional<Refusal> addGrids();

  // HoistedLoads.cpp
  Set firstIterations(const Instruction *A, const Instruction *B);
  ArrayRef<const Array *> clobbersOf(const Expr *Load) const;
  bool restsOn(Var V, function_ref<bool(const Expr *)> Load) const;
  bool isLoadedAfter(Var V, const LoadInst *Load) const;
  Set instancesBefore(const Set &Domain, const Instruction *Of,
                      const LoadInst *Load);
  bool addEarlierWrite(HoistedLoad &H, const Site &Write);
  bool addEarlierRanges(HoistedLoad &H);
  bool restsOnOtherRows(const Set &Certain, const LoadInst *Load);
  const Expr *findVector(const Expr *Address);
  bool followsOtherRows(const LoadInst *Load) const;
  bool needs(const HoistedLoad &H, const Expr *Load) const;
  const HoistedLoad *findCircularLoad() const;
  bool addOccasion(HoistedLoad &H, LoadInst *First,
                   ArrayRef<const Site *> Clobbers);
  bool proveSafe(HoistedLoad &H, ArrayRef<const Site *> Clobbers);
  SmallVector<const Site *, 4> findClobbers();
  std::optional<Refusal> addHoistedLoads();

  // Lookups.cpp
  std::optional<Polynomial> boundIndex(Value *V, const BasicBlock *At,
                                       SmallVectorImpl<Value *> &Data);
  std::pair<Value *, Polynomial> boundWalker(Value *V, const Walker &Walk,
                                             const BasicBlock *At,
                                             SmallVectorImpl<Value *> &Data);
  bool boundData(Value *V, const Polynomial &Factor, Footprint &Out);
  std::optional<Footprint> boundAccess(Instruction *Access);
  std::optional<Refusal> addLookup(Instruction *Access);
  std::optional<Refusal> addHelper(CallInst *Call);
  std::optional<Refusal> addLookups();

  Nest &N;
  const FunctionFacts &Facts;
  const ControlFlow &Flow;
  Indices &Ix;
  Invariants &Fixed;
  const Memory &Mem;
  /// The arrays that statements access.
  SmallPtrSet<const Array *, 8> Used;
  /// The steps of each walker that is bounded as a whole.
  DenseMap<const Value *, Polynomial> Steps;
  /// For each hoisted load, its instructions in the order of the text.
  MapVector<const Expr *, SmallVector<LoadInst *, 2>> Loads;
};

} // namespace llvm::polly

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_ASSUMPTIONS_H
