//===- Indices.h - Integers and addresses as polynomials --------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Addition, multiplication and truncation of N-bit integers agree with those
/// of unbounded integers modulo 2^N. So every such computation is a polynomial,
/// whether or not it wraps. Only an extension, a comparison or a division needs
/// the polynomial to lie in the range of the type. Wrap flags prove that, or
/// else it is recorded for a check at run time.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MODEL_INDICES_H
#define LLVM_LIB_ANALYSIS_POLLY_MODEL_INDICES_H

#include "ControlFlow.h"
#include "Invariants.h"

namespace llvm {
class GEPOperator;
class ICmpInst;
class PHINode;

namespace polly {

/// A base plus a number of bytes.
struct Address {
  /// The instances to which this applies.
  Set Where;
  const Expr *Base = nullptr;
  Polynomial Offset;
  /// If set, the real base is what this loads, from Base plus RowOffset.
  LoadInst *RowLoad = nullptr;
  Polynomial RowOffset;
};
/// Alternatives that cover all instances, or none if the pointer is unknown.
using Addresses = SmallVector<Address, 1>;

/// A phi that steps by a constant from a start that is no linear function, as a
/// pointer does along a row that data choose.
struct Walker {
  Value *Start;
  /// In bytes, for a pointer.
  int64_t Step;
  /// The iterations that are done where it is used.
  Polynomial Count;
  /// Whether an integer does not wrap.
  bool IsExact;
};

class Indices {
public:
  struct Condition {
    Set MayHold, MayFail;
    bool IsExact;
  };
  /// That a polynomial lies in [Min, Max] whenever a block runs.
  struct Range {
    Polynomial Values;
    int64_t Min, Max;
    const BasicBlock *In;
  };

  Indices(Nest &N, const ControlFlow &Flow, Invariants &Fixed);

  // Each query takes the block in which the value is used. One that fails
  // leaves no assumption behind.

  /// A polynomial that equals \p V modulo its width.
  std::optional<Polynomial> residue(Value *V, const BasicBlock *At);
  /// A polynomial that equals \p V read as unsigned.
  std::optional<Polynomial> unsignedValue(Value *V, const BasicBlock *At);
  std::optional<Polynomial> signedValue(Value *V, const BasicBlock *At);
  std::optional<Aff> signedAff(Value *V, const BasicBlock *At);
  Addresses addresses(Value *Pointer, const BasicBlock *At);
  /// Those from which \p Pointer to a cell of \p Size differs in the bits \p
  /// Flipped. See Flips.h.
  Addresses unflippedAddresses(Value *Pointer, uint64_t Size,
                               const BasicBlock *At, unsigned &Flipped);
  Condition condition(Value *V, const BasicBlock *At);

  void assume(const Polynomial &P, int64_t Min, int64_t Max,
              const BasicBlock *In);
  /// Assumes that the condition \p V is \p Outcome, if that can be checked.
  bool assumeOutcome(Value *V, bool Outcome, const BasicBlock *At);
  /// \p Dividend over \p Divisor, both in the parameters, assumed to be whole.
  Polynomial assumeQuotient(const Polynomial &Dividend,
                            const Polynomial &Divisor, const BasicBlock *In);

  std::optional<Aff> toAff(const Polynomial &P);
  /// Whether \p V changes from one instance to another.
  static bool varies(Var V) { return V.K != Var::Param; }

  Aff firstCounter(const Loop *L);
  std::string counterName(const Loop *L);
  bool isInduction(const PHINode *Phi);
  bool isWalker(const PHINode *Phi);
  std::optional<Walker> walker(Value *V, const BasicBlock *At);
  /// If a walker goes on in each iteration of the loop around from where it
  /// ended, as through a packed triangle: its first start, and all its steps.
  std::optional<Walker> wholeWalk(Value *V, const BasicBlock *At);
  /// Records the ranges on which the steps of the inductions of \p L rest.
  bool confirmInductions(const Loop *L);
  ArrayRef<Range> ranges() const { return Ranges; }

private:
  struct Integer {
    Polynomial Residue;
    /// Whether it is the signed value itself, unless that is poison.
    bool IsExact;
  };
  /// What is known of a value: one of the two, by its type.
  struct Meaning {
    std::optional<Integer> Number;
    Addresses Pointer;
  };
  struct Inductions {
    /// The phi that gives the counter its values, if any.
    PHINode *Primary = nullptr;
    Polynomial First;
    bool HasFirst = false;
    SmallDenseMap<const PHINode *, Meaning, 4> Values;
    /// Those that alternate between two constants.
    SmallPtrSet<const PHINode *, 2> Toggles;
  };
  class Attempt;

  // Indices.cpp
  Meaning meaning(Value *V, const BasicBlock *At);
  std::optional<Integer> evaluateInteger(Value *V);
  std::optional<Integer> evaluateRing(Instruction &I);
  std::optional<Integer> evaluateDivision(Instruction &I);
  std::optional<Integer> evaluateWrapAround(Instruction &I);
  std::optional<Integer> evaluateChoice(Instruction &I);
  Addresses evaluatePointer(Value *V);
  Addresses evaluateOffset(GEPOperator &GEP, const BasicBlock *At);
  std::optional<Polynomial> fromAff(const Aff &F);
  std::optional<Polynomial> select(const Set &Condition, const Polynomial &Then,
                                   const Polynomial &Else);
  /// The operands of a select or a merging phi, and where each is chosen.
  SmallVector<std::pair<Set, Value *>, 2> choices(Instruction &I);

  // Conditions.cpp
  std::optional<Aff> parity(Value *V, const BasicBlock *At);
  std::optional<Set> compare(ICmpInst &Compare);
  std::optional<Polynomial>
  subtractAddresses(const Address &A, const Address &B, const BasicBlock *At);
  Polynomial inSteps(const Expr *Bytes, int64_t Step, const BasicBlock *At);
  std::optional<Polynomial> subtractPointers(Value *Left, Value *Right,
                                             const BasicBlock *At);
  std::optional<Polynomial> subtractOperands(ICmpInst &Compare);
  std::optional<Polynomial> difference(ICmpInst &Compare);
  std::optional<Polynomial> countSteps(const Polynomial &Difference,
                                       ICmpInst &Compare);

  // Flips.cpp
  bool splitAtFlip(Value *V, const BasicBlock *At, Polynomial &Row,
                   std::optional<Polynomial> &Column, uint64_t &Mask,
                   unsigned Depth);

  // Grids.cpp
  Addresses placeInGrid(const Address &Entry);

  // Inductions.cpp
  const Inductions &inductions(const Loop *L);
  Meaning nextValue(PHINode &Phi);
  std::optional<Integer> findStep(PHINode &Phi, const Meaning &Start);
  Addresses findRotation(PHINode &Phi, const Polynomial &Count);
  Addresses findSwap(Value *Pointer);
  std::optional<Integer> findToggle(PHINode &Phi, const Polynomial &Count);
  std::optional<Polynomial> lastCounter(const Loop *L);
  Meaning leaveLoop(Meaning Inside, const Loop *L);

  Nest &N;
  const ControlFlow &Flow;
  Invariants &Fixed;
  const DataLayout &DL;
  std::vector<Aff> Piecewise;
  std::vector<Range> Ranges;
  MapVector<const Value *, Meaning> Meanings;
  MapVector<const Loop *, std::shared_ptr<Inductions>> Loops;
  /// While a next value is sought: the test of its loop, and what that gave.
  std::pair<const Value *, bool> Passed;
  unsigned NumPending = 0, Nesting = 0;
  /// Failures are not remembered, so this bounds the work.
  unsigned StepsLeft = 100000;
};

/// Undoes all that is learned and assumed during its life, unless it is kept.
class Indices::Attempt {
public:
  explicit Attempt(Indices &Ix)
      : Ix(Ix), Ranges(Ix.Ranges.size()), Meanings(Ix.Meanings.size()),
        Loops(Ix.Loops.size()), Uses(Ix.Fixed.numUses()) {}
  Attempt(const Attempt &) = delete;
  Attempt &operator=(const Attempt &) = delete;
  ~Attempt() {
    if (IsKept)
      return;
    while (Ix.Meanings.size() > Meanings)
      Ix.Meanings.pop_back();
    while (Ix.Loops.size() > Loops)
      Ix.Loops.pop_back();
    if (KeepsAssumptions)
      return;
    Ix.Ranges.resize(Ranges);
    Ix.Fixed.forgetUsesAfter(Uses);
  }
  void keepIf(bool Succeeded) { IsKept = Succeeded; }
  void keepAssumptions() { KeepsAssumptions = true; }

private:
  Indices &Ix;
  size_t Ranges, Meanings, Loops, Uses;
  bool IsKept = false, KeepsAssumptions = false;
};

} // namespace polly
} // namespace llvm

#endif // LLVM_LIB_ANALYSIS_POLLY_MODEL_INDICES_H
