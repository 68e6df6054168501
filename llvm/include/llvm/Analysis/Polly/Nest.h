//===- Nest.h - The model of a loop nest ------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a loop nest does, in a small vocabulary:
///
/// - A *parameter* is an integer that is fixed while the nest runs.
/// - Each loop has a *counter* that rises by one per iteration. Where the
///   source has a variable that steps by one, the counter is that variable, or
///   its negation.
/// - A *statement* writes the value of one expression to one cell. It has an
///   *instance* for each value of the counters in its *domain*. Instances run
///   in the order of their counters, and then of their statements.
/// - An *array* is a set of cells that no other array touches. A value that
///   the IR keeps in a register is a *scalar*: an array with one cell for each
///   iteration of the loops around its definition.
/// - An *assumption* is what must be checked at run time for all this to hold.
///
/// For example,
/// \code
///   for (i = 0; i < n; i++) {
///     s = 0;                      // S0: v0[i0] = 0
///     for (j = 0; j < i; j++)
///       s += A[i * n + j];        // S1: v0[i0] = v0[i0] + A[i0, i1]
///     y[i] = s;                   // S2: y[i0] = v0[i0]
///   }
/// \endcode
/// assumes that y and A do not overlap.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_ANALYSIS_POLLY_NEST_H
#define LLVM_ANALYSIS_POLLY_NEST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Analysis/Polly/Math/Polynomial.h"
#include "llvm/Analysis/Polly/Refusal.h"
#include "llvm/IR/DebugLoc.h"
#include "llvm/Support/Alignment.h"
#include <array>
#include <deque>
#include <memory>
#include <vector>

namespace llvm {
class AAResults;
class AllocaInst;
class DominatorTree;
class Loop;
class LoopInfo;

class TargetLibraryInfo;
class Type;
class Value;

namespace polly {

/// Parameters are checked at run time to lie within this distance of zero, and
/// so are counters. That leaves 64-bit arithmetic on them room.
constexpr double MaxParameter = 0x1p32, MaxCounter = 0x1p40;
constexpr unsigned MaxDepth = 10, MaxStatements = 64;

struct Access;

/// A node in the graph that computes the value of a statement.
struct Expr {
  enum Kind {
    LiveIn,  ///< Source, a constant or a value defined ahead of the nest.
    Hoisted, ///< A load from Operands[0] that the nest is assumed to preserve.
    Index,   ///< Function, as a 64-bit integer.
    Member,  ///< Whether the instance lies in Condition.
    Read,    ///< The content of Cell.
    /// A load from Operands[0], plus the bytes of an Index if one follows. The
    /// nest cannot write there.
    Lookup,
    Operation, ///< Opcode applied to Operands, in the manner of Source if any.
  };
  Kind K;
  Type *Ty;
  Value *Source = nullptr;
  unsigned Opcode = 0;
  /// The element that this is of a result with several.
  unsigned Part = 0;
  SmallVector<const Expr *, 3> Operands;
  /// If set, a load or an operation that may trap runs only where this holds.
  const Expr *OnlyIf = nullptr;
  bool MayTrap = false, SetsErrno = false;
  /// A load or store that is not modelled but repeated, once for each
  /// instance. It keeps its order by counting as one that sets errno.
  bool IsOpaque = false;
  /// It gives the lesser or greater of its last two operands. Those are reals,
  /// never NaN and never zeros of opposite signs, so their order is free.
  enum { NoExtremum, Least, Greatest } Extremum = NoExtremum;
  Aff Function;
  Set Condition;
  Access *Cell = nullptr;

  Expr(Kind K, Type *Ty) : K(K), Ty(Ty) {}
  /// The nodes that must be evaluated first.
  SmallVector<const Expr *, 4> inputs() const;
  /// Whether both compute the same from the same cells.
  bool isObviouslySame(const Expr &O) const;
};

/// Whether \p E takes a square root, be it through the C library.
bool isSquareRoot(const Expr &E);
/// Whether \p E may raise a floating-point exception that the program could
/// care about.
bool mayRaise(const Expr &E);

/// The nodes that \p Roots depend on, each once, inputs first. The search does
/// not go beneath \p Leaves.
SmallVector<const Expr *, 16> postOrder(ArrayRef<const Expr *> Roots,
                                        ArrayRef<const Expr *> Leaves = {});

struct Array {
  enum Kind {
    Memory, ///< The address is Base plus each subscript times its stride.
    Rows,   ///< Likewise, but the first subscript selects a pointer in a table.
    Scalar  ///< Has no storage until a plan gives it some.
  };
  Kind K;
  unsigned Id;
  std::string Name;
  /// The start of the memory, or of the table.
  const Expr *Base = nullptr;
  /// In bytes, one for each subscript. The last is a constant, the *unit*.
  SmallVector<Polynomial, 3> Strides;
  /// For a scalar: its type, and the number of loops that it is private to.
  /// Their counters are its first subscripts. Only a privatized array has more.
  Type *Ty = nullptr;
  unsigned Scope = 0;
  bool IsWritten = false;
  /// The low bits that are flipped in each address, as where bytes are packed
  /// into words from the top. The base and the rows start at such words.
  unsigned Flipped = 0;

  bool isVariable() const { return K == Scalar && Scope == Strides.size(); }
  int64_t unit() const { return Strides.back().coefficient({}); }
};

/// The cell that each instance of a statement reads or writes.
struct Access {
  const Array *Target = nullptr;
  SmallVector<Aff, 3> Subscripts;
  Type *Ty = nullptr;
  /// The number of units that it covers.
  unsigned Width = 1;
  Align Alignment;
  /// The instances that may perform it.
  Set Domain;
  /// For an array of rows, the read of the row's pointer.
  const Expr *Row = nullptr;

  static Access ofVariable(const Array *Scalar, const Set &Domain);
  bool isObviouslySameCell(const Access &O) const;
  /// Whether Row is right only where this access is made, so that it cannot
  /// serve other accesses to the cell.
  bool hasConditionalRow() const;
  /// Where this touches what \p O does. The counters of \p O are taken from
  /// copy \p Copy if they are among \p Which. Domains play no part.
  Set overlap(const Access &O, unsigned Copy,
              VarFilter Which = isCounter) const;
};

/// Bounds on a function over a domain, in the parameters.
struct Interval {
  Aff Min, Max;
};

struct NestLoop {
  unsigned Id, Depth;
  const NestLoop *Parent;
  /// The name of the source variable, if it is known.
  std::string Name;
  /// The values of the counters for which the body runs.
  Set Iterations;
  /// Null for one that the IR does not have.
  const Loop *Source = nullptr;
  /// Whether its range slides along in the program.
  bool IsBand = false;

  /// From the least value of its counter to the greatest, wherever it runs.
  Aff span() const;
};

struct Statement {
  /// The position in the text.
  unsigned Id = 0;
  /// Outermost first.
  SmallVector<const NestLoop *, 4> Loops;
  Set Domain;
  Access *Write = nullptr;
  const Expr *Stored = nullptr;
  /// If set, depends on data, and only where it holds is there a write.
  const Expr *OnlyIf = nullptr;
  DebugLoc Location;

  unsigned depth() const { return Loops.size(); }
  unsigned commonDepth(const Statement &O) const;
  SmallVector<const Expr *, 16> nodes(ArrayRef<const Expr *> Leaves = {}) const;
  /// The conditions of which OnlyIf consists, the outermost first. Each is
  /// looked at only where those before it hold.
  SmallVector<const Expr *, 2> tests() const;
  bool setsErrno() const;
  bool touches(const Array &A) const;
  /// The write, then the reads.
  SmallVector<Access *, 8> accesses() const;
};

/// The integer that an expression gives, or else a quotient of polynomials in
/// earlier parameters. That is rounded down, and assumes a positive divisor.
struct Parameter {
  const Expr *Integer = nullptr;
  Polynomial Dividend, Divisor;
  /// Whether the model relies on it.
  bool IsUsed = false;
};

/// The sum of some strides, each times a number in an interval.
using Span = SmallVector<std::pair<Polynomial, Interval>, 3>;

/// That a computation does not wrap: all of Values lie in [Min, Max].
struct RangeAssumption {
  Span Values;
  int64_t Min, Max;
  /// The parameters for which the computation is performed at all.
  Set Applies;
};

/// Stands for the number of an entry in a set of those that the guard goes
/// through. It reads no others, as they may not be there.
inline Var entryNumber() { return {Var::Temporary}; }

/// Values in memory that the guard goes through: the one at Offset in each of
/// some records.
struct Column {
  const Expr *Base;
  int64_t Stride, Offset;
  Set Records;
  /// The parameters for which the nest reads any.
  Set Applies;
};

/// That all rows of a table are as long as the first. The pointer to the end of
/// a row lies EndOffset after that to its start.
struct EqualRows {
  Column Starts;
  int64_t EndOffset;
  const Expr *Bytes;
  /// The arrays whose stores could reach the table.
  SmallVector<const Array *, 1> Clobbers;
  /// If set, the table is this std::vector, and an entry is there only if it
  /// lies within that.
  const Expr *Vector = nullptr;
};

/// That the pointers in a table of tables, `Table[r][c]`, are `Origin + r *
/// Steps[0] + c * Steps[1]`. The guard finds those three, which are
/// placeholders.
struct Grid {
  /// The least and the greatest `r`, and the same of `c`.
  using Box = std::array<std::pair<Polynomial, Polynomial>, 2>;
  const Expr *Table, *Origin, *Steps[2];
  /// For each level: the bytes between entries, and where in one the pointer
  /// is.
  int64_t Strides[2], Offsets[2];
  /// The entries that the nest reads.
  SmallVector<Box, 2> Entries;
};

/// Memory that is known by its bounds alone: Base, plus one of Offsets, plus a
/// multiple of an entry of each list.
struct Footprint {
  struct IndexList {
    Polynomial Factor;
    Column Entries;
    Type *Ty;
    bool IsSigned;
  };
  const Expr *Base = nullptr;
  Span Offsets;
  std::vector<IndexList> Lists;
  Set Applies;
  /// What it must not overlap.
  SmallVector<const Array *, 2> Arrays;
  SmallVector<const Expr *, 2> Loads;
};

/// That a load gives the same value all through the nest.
struct HoistedLoad {
  const Expr *Load;
  Align Alignment;
  /// Where the load is safe ahead of the nest, provided that Ranges hold and
  /// that what the nest writes before it overlaps no earlier load.
  Set Safe;
  std::vector<RangeAssumption> Ranges;
  std::vector<Footprint> EarlierWrites;
  /// The arrays whose stores could reach it.
  SmallVector<const Array *, 2> Clobbers;
  /// If set, the load must also lie within the elements of this std::vector.
  const Expr *Vector = nullptr;
};

struct Assumptions {
  /// What the parameters satisfy.
  Set Context;
  /// The strides that the context takes to be one.
  SmallVector<Var, 2> UnitStrides;
  std::vector<RangeAssumption> Ranges;
  std::vector<HoistedLoad> Loads;
  /// Each may be checked once those before it hold.
  std::vector<EqualRows> Lengths;
  std::vector<Grid> Grids;
  /// The arrays on whose content it depends which rows of others are there. The
  /// guard checks that a row leaves them alone before it goes on to the next.
  SmallVector<const Array *, 1> Tested;
  /// What is reached through computed addresses, or by helpers.
  std::vector<Footprint> Lookups;
  /// The pairs of arrays that nothing is known to keep apart. Besides, distinct
  /// subscripts of a written array must give distinct addresses.
  std::vector<std::pair<const Array *, const Array *>> Disjoint;
  /// Whether the nest may set errno. Then no hoisted load may read it, and none
  /// of these arrays may hold it.
  bool SetsErrno = false;
  SmallVector<const Array *, 2> NotErrno;
  /// Whether the nest computes what the program may never come to, so that
  /// floating-point traps must be off.
  bool RunsAhead = false;
};

/// A value that is used after the nest, and the scalars that hold its parts.
struct LiveOut {
  Instruction *Definition;
  SmallVector<const Array *, 1> Parts;
};

/// Owns the model, whose parts point to each other.
struct Nest {
  Loop *Root = nullptr;
  std::vector<Parameter> Parameters;
  std::deque<NestLoop> Loops;
  std::deque<Array> Arrays;
  /// In the order of the text.
  std::vector<Statement> Statements;
  /// Accesses that other code makes, and that the guard must count as the
  /// nest's.
  SmallVector<const Access *, 2> Bystanders;
  std::vector<LiveOut> LiveOuts;
  Assumptions Assumed;
  /// Whether calls may set errno to different values, so that order matters.
  bool OrdersErrno = false;
  /// Variables whose lifetime begins or ends inside the nest.
  SmallVector<AllocaInst *, 2> Locals;
  std::deque<Expr> Exprs;
  std::deque<Access> Accesses;

  Expr *makeExpr(Expr::Kind K, Type *Ty) { return &Exprs.emplace_back(K, Ty); }
  Expr *makeRead(Access Cell);
  Array *makeArray(Array::Kind K, std::string Name);
  Array *makeScalar(Type *Ty, unsigned Scope);
  /// Restores the Ids after statements have been added or removed.
  void renumber();
  /// Those of the statements, and the bystanders.
  SmallVector<const Access *, 8> accessesTo(const Array &A) const;
  /// The values of one subscript of \p A, as entryNumber.
  Set subscriptValues(const Array &A, unsigned Dimension) const;
  /// Bounds on each subscript of \p A. Undefined where it is not accessed.
  SmallVector<Interval, 3> subscriptBounds(const Array &A) const;
  void print(raw_ostream &OS) const;
};

/// What the source of \p Root calls a value, or nothing if that is unknown.
std::string getSourceName(const Value &V, const Loop &Root);
std::string getSourceName(const Expr &Invariant, const Loop &Root);

/// The analyses of the function around a nest.
struct FunctionFacts {
  LoopInfo &LI;
  DominatorTree &DT;

  AAResults &AA;
  const TargetLibraryInfo &TLI;
};

/// Models \p Root and all that it contains. Needs an IslContext.
OrRefusal<std::unique_ptr<Nest>> buildNest(Loop &Root,
                                           const FunctionFacts &Facts);

raw_ostream &operator<<(raw_ostream &OS, const Access &A);
raw_ostream &operator<<(raw_ostream &OS, const Expr &E);

} // namespace polly
} // namespace llvm

#endif // LLVM_ANALYSIS_POLLY_NEST_H
