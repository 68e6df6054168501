//===- Memory.h - The arrays that a nest accesses ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_MEMORY_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_MEMORY_H

#include "Indices.h"

namespace llvm {
class MemIntrinsic;

namespace polly {

/// One way in which an instruction accesses memory.
struct Site {
  Instruction *Inst;
  Value *Pointer;
  bool IsWrite;
  /// The element of a pair.
  unsigned Part;
  Address Location;
  Access Cell;
  /// The bits in which the address differs from the location.
  unsigned Flipped = 0;
};

/// Groups the accesses of a nest into arrays, and gives them subscripts.
class Memory {
public:
  Memory(Nest &N, const ControlFlow &Flow, Indices &Ix, Invariants &Fixed);

  std::optional<Refusal> findArrays();

  ArrayRef<Site> sites() const { return Sites; }
  /// Several if the pointer alternates, and none if it is not affine.
  SmallVector<const Site *, 1> sites(const Instruction *I, bool IsWrite,
                                     unsigned Part = 0) const;
  /// The loop over the elements of a block copy or fill.
  const NestLoop *elementLoop(const Instruction *I) const {
    return ElementLoops.lookup(I);
  }
  /// Whether \p Load is a size or a pointer that is loaded ahead of the nest.
  bool isHoisted(const Instruction *Load) const {
    return HoistedLoads.contains(Load);
  }

  /// Whether \p I is a store through a computed address, or a load through one
  /// that such a store may reach.
  bool isOpaque(const Instruction *I) const { return Opaque.contains(I); }

private:
  void addSites(Instruction &I, Value *Pointer, bool IsWrite, Type *Ty,
                Align Alignment, const Addresses &Locations, const Set &Domain);
  std::optional<Refusal> addBlockOperation(MemIntrinsic &I);
  bool movesUp(const Addresses &To, const Addresses &From,
               const BasicBlock *BB);
  std::optional<Refusal> findOpaqueAccesses(ArrayRef<Instruction *> Unplaced);
  Set rowsRead(const BasicBlock *BB, const Array &Table) const;
  std::optional<Refusal> checkRowTables() const;
  bool isElementStride(Var Parameter) const;
  void assumeUnitStrides();
  std::string nameOf(const Address &Location) const;
  std::optional<Refusal> formTemporary(ArrayRef<Site *> Members);
  std::optional<Refusal> formArray(ArrayRef<Site *> Members);
  void borrow(SmallVectorImpl<Polynomial> &Subscripts,
              ArrayRef<Polynomial> Strides, const Set &Domain);

  Nest &N;
  const ControlFlow &Flow;
  Indices &Ix;
  Invariants &Fixed;
  const DataLayout &DL;
  std::vector<Site> Sites;
  DenseMap<const Instruction *, const NestLoop *> ElementLoops;
  SmallPtrSet<const Instruction *, 8> HoistedLoads, Opaque;
};

} // namespace polly
} // namespace llvm

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_MEMORY_H
