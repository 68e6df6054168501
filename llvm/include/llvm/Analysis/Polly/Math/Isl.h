//===- Isl.h - Integer sets and affine functions ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Value types over isl. Every unknown is a named isl parameter, so a set is
/// simply a condition on variables and any two objects can be combined. A
/// relation is a condition on two copies of the same variables.
///
/// An isl error, a spent budget included, makes later results invalid, and
/// those are never empty, equal or subsets. Whoever owns the
/// IslContext asks it for failure before trusting any result.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_MATH_ISL_H
#define LLVM_ANALYSIS_POLLY_MATH_ISL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

struct isl_ctx;
struct isl_id;
struct isl_pw_aff;
struct isl_set;
struct isl_val;

namespace llvm {
class raw_ostream;

namespace polly {

/// Owns the isl context that the objects of this thread live in, and its
/// budget. It must outlive them.
class IslContext {
public:
  explicit IslContext(uint64_t MaxOperations);
  IslContext(const IslContext &) = delete;
  IslContext &operator=(const IslContext &) = delete;
  ~IslContext();

  static isl_ctx *get();
  static bool hasFailed();
  /// Whether the failure is a spent budget, or a set beyond the limits on size.
  /// Any other is a misuse of isl, and fails an assertion.
  static bool hasRunOut();
  /// Forgets a failure and grants a new budget. Objects that were valid stay
  /// so.
  static void restart(uint64_t MaxOperations);
};

/// An integer unknown.
struct Var {
  enum Kind : uint8_t {
    Param,     ///< Fixed while the nest runs.
    Counter,   ///< Of the source loop at depth Index.
    Piecewise, ///< Stands for a piecewise function inside a polynomial.
    Pending,   ///< A phi whose step is being found.
    Time,      ///< Counter of a loop of the plan.
    Row,       ///< Position within a register tile.
    Lane,
    Temporary
  };
  Kind K = Param;
  uint16_t Index = 0;
  uint8_t Copy = 0; ///< Tells the ends of a relation apart.

  static Var param(unsigned I) { return {Param, uint16_t(I)}; }
  static Var counter(unsigned Depth) { return {Counter, uint16_t(Depth)}; }
  /// The factor by which scalable vectors exceed their least length.
  static Var vscale() { return {Param, UINT16_MAX}; }
  /// The iterations in a strip, as many as their work arrays leave room for.
  static Var stripWidth() { return {Param, UINT16_MAX - 1}; }
  /// Roughly the instances of the busiest statement.
  static Var work() { return {Param, UINT16_MAX - 2}; }
  static Var row() { return {Row}; }
  static Var lane() { return {Lane}; }
  static Var fromId(isl_id *Id);
  isl_id *makeId() const;
  Var copy(unsigned C) const { return {K, Index, uint8_t(C)}; }
  std::string name() const;

  auto key() const { return std::tie(K, Index, Copy); }
  bool operator==(Var O) const { return key() == O.key(); }
  bool operator!=(Var O) const { return key() != O.key(); }
  bool operator<(Var O) const { return key() < O.key(); }
};

using VarFilter = function_ref<bool(Var)>;
inline bool isCounter(Var V) { return V.K == Var::Counter; }
inline bool isNotParam(Var V) { return V.K != Var::Param; }
inline bool isRowOrLane(Var V) { return V.K == Var::Row || V.K == Var::Lane; }

/// A sum of multiples of variables and a constant.
struct Linear {
  std::map<Var, int64_t> Coefficients; ///< None is zero.
  int64_t Constant = 0;

  int64_t operator[](Var V) const {
    auto It = Coefficients.find(V);
    return It == Coefficients.end() ? 0 : It->second;
  }
  void add(int64_t Factor, const Linear &Term) {
    Constant += Factor * Term.Constant;
    for (auto [V, Coefficient] : Term.Coefficients)
      if (!(Coefficients[V] += Factor * Coefficient))
        Coefficients.erase(V);
  }
  bool operator==(const Linear &O) const {
    return Coefficients == O.Coefficients && Constant == O.Constant;
  }
};

/// Shares ownership of a reference-counted isl object.
template <typename T> class IslHandle {
public:
  IslHandle() = default;
  explicit IslHandle(T *Owned) : Object(Owned) {}
  IslHandle(const IslHandle &O) : Object(O.copy()) {}
  IslHandle(IslHandle &&O) : Object(std::exchange(O.Object, nullptr)) {}
  IslHandle &operator=(IslHandle O) {
    std::swap(Object, O.Object);
    return *this;
  }
  ~IslHandle();

  T *get() const { return Object; } ///< For an __isl_keep argument.
  T *copy() const;                  ///< For an __isl_take argument.

private:
  T *Object = nullptr;
};

template <> IslHandle<isl_set>::~IslHandle();
template <> isl_set *IslHandle<isl_set>::copy() const;
template <> IslHandle<isl_pw_aff>::~IslHandle();
template <> isl_pw_aff *IslHandle<isl_pw_aff>::copy() const;

class Aff;

/// The values of the variables that satisfy a Presburger formula.
class Set : public IslHandle<isl_set> {
public:
  using IslHandle::IslHandle;
  static Set universe();
  static Set empty();

  Set operator&(const Set &O) const;
  Set operator|(const Set &O) const;
  Set operator-(const Set &O) const;
  Set operator~() const;
  Set &operator&=(const Set &O) { return *this = *this & O; }
  Set &operator|=(const Set &O) { return *this = *this | O; }

  /// These hold only when proved.
  bool isEmpty() const;
  bool isSubsetOf(const Set &O) const;
  bool isEqualTo(const Set &O) const;
  bool isObviouslyUniverse() const;

  bool involves(VarFilter Which) const;
  unsigned numDisjuncts() const;
  SmallVector<Set, 2> disjuncts() const;
  /// The expressions that a convex set without divisions keeps at or above
  /// zero. An equality gives two.
  std::optional<SmallVector<Linear, 8>> constraints() const;

  Set coalesce() const;
  /// A simpler set that agrees with this one within \p Context.
  Set gist(const Set &Context) const;
  /// A convex superset without divisions.
  Set hull() const;
  /// Quantifies the chosen variables existentially.
  Set projectOut(VarFilter Which) const;
  /// Renames the chosen variables to their copy \p Copy.
  Set toCopy(unsigned Copy, VarFilter Which = isCounter) const;
  /// The set must not involve \p To.
  Set rename(Var From, Var To) const;

  /// The extremes of \p F over the chosen variables, as a function of the
  /// others. They must be finite, and are undefined where the set is empty.
  Aff minimum(const Aff &F, VarFilter Over) const;
  Aff maximum(const Aff &F, VarFilter Over) const;
  /// The extremes of \p F over all variables, if finite.
  std::optional<int64_t> constantMinimum(const Aff &F) const;
  std::optional<int64_t> constantMaximum(const Aff &F) const;
  /// Whether the other variables bound \p V on both sides.
  bool bounds(Var V) const;
  /// Expresses \p Unknowns in the other variables through the equalities of
  /// the set. Each result is also defined outside of it.
  std::optional<SmallVector<Aff, 4>> solve(ArrayRef<Var> Unknowns) const;

  /// The isl set whose dimensions are \p Dimensions, for the caller to own.
  isl_set *withDimensions(ArrayRef<Var> Dimensions) const;
};

/// A piecewise quasi-affine function of the variables.
class Aff : public IslHandle<isl_pw_aff> {
public:
  Aff() = default;
  static Aff adopt(isl_pw_aff *Owned);
  Aff(int64_t Constant);
  Aff(Var V);
  explicit Aff(const Linear &L);
  static Aff select(const Set &Condition, const Aff &Then, const Aff &Else);
  static Aff min(const Aff &A, const Aff &B);
  static Aff max(const Aff &A, const Aff &B);

  Aff operator*(int64_t Factor) const;
  Aff operator-() const { return *this * -1; }
  Aff floorDiv(int64_t Divisor) const;
  Aff mod(int64_t Divisor) const;

  Set domain() const;
  /// This function where it is defined, and \p Default elsewhere.
  Aff orElse(const Aff &Default) const;
  /// A simpler function that agrees with this one within \p Context.
  Aff gist(const Set &Context) const;
  Aff toCopy(unsigned Copy, VarFilter Which = isCounter) const;
  Aff rename(Var From, Var To) const;

  bool involves(VarFilter Which) const;
  bool involves(Var V) const {
    return involves([V](Var O) { return O == V; });
  }
  bool isObviouslyEqualTo(const Aff &O) const;
  unsigned numPieces() const;
  /// The most in any piece.
  unsigned numDivisions() const;
  /// Each piece, extended to all values, with the set on which it applies.
  SmallVector<std::pair<Set, Aff>, 2> pieces() const;
  /// The one expression that gives all values, if it has no division.
  std::optional<Linear> linear() const;
  /// A bound on the absolute value, given one on every variable.
  double magnitude(double OfVariables) const;

private:
  struct Adopted {};
  Aff(Adopted, isl_pw_aff *Owned) : IslHandle(Owned) {}
};

Aff operator+(const Aff &A, const Aff &B);
Aff operator-(const Aff &A, const Aff &B);
Set operator<(const Aff &A, const Aff &B);
Set operator<=(const Aff &A, const Aff &B);
inline Set operator>(const Aff &A, const Aff &B) { return B < A; }
inline Set operator>=(const Aff &A, const Aff &B) { return B <= A; }
Set equals(const Aff &A, const Aff &B);

/// Consumes \p V. Gives only integers that are safe to add and negate.
std::optional<int64_t> toInteger(isl_val *V);

raw_ostream &operator<<(raw_ostream &OS, const Set &S);
raw_ostream &operator<<(raw_ostream &OS, const Aff &A);

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_MATH_ISL_H
