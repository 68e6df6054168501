//===- Window.cpp - The part of a loop that a prelude runs ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Window.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/Polly/Preludes.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace llvm::polly;

namespace {
/// Restates what is said of the parameters for the last complete run of the
/// loop.
class EarlierRun {
public:
  EarlierRun(Nest &N, Invariants &Fixed);

  /// Holds if there has been one.
  const Set &exists() const { return Exists; }
  /// Null if the value is not known.
  const Expr *of(const Expr *E);
  Polynomial of(Polynomial P) { return renamed(std::move(P)); }
  Set of(Set S) { return renamed(std::move(S)); }
  RangeAssumption of(RangeAssumption R);
  bool hasFailed() const { return HasFailed; }

private:
  Var of(Var Parameter);
  template <typename T> T renamed(T Thing);

  Nest &N;
  Invariants &Fixed;
  unsigned NumOwn;
  DenseMap<const Value *, Value *> Recorded;
  Set Exists = Set::empty();
  bool HasFailed = false;
};
} // namespace

EarlierRun::EarlierRun(Nest &N, Invariants &Fixed)
    : N(N), Fixed(Fixed), NumOwn(N.Parameters.size()) {
  for (Instruction &I : *N.Root->getLoopPredecessor()) {
    if (!I.hasMetadata(EarlierKey))
      continue;
    if (auto *Mark = dyn_cast<ConstantInt>(I.getOperand(0)))
      Exists = equals(Fixed.parameter(Fixed.liveIn(I.getOperand(1))),
                      Mark->getSExtValue());
    else
      Recorded[I.getOperand(0)] = I.getOperand(1);
  }
}

const Expr *EarlierRun::of(const Expr *E) {
  if (E->K == Expr::LiveIn) {
    if (N.Root->getParentLoop()->isLoopInvariant(E->Source))
      return E;
    Value *Then = Recorded.lookup(E->Source);
    return Then ? Fixed.liveIn(Then) : nullptr;
  }
  auto Operands =
      map_to_vector(E->Operands, [&](const Expr *X) { return of(X); });
  if (E->K != Expr::Operation || is_contained(Operands, nullptr))
    return nullptr;
  return Fixed.operation(E->Opcode, E->Ty, Operands,
                         cast_or_null<Instruction>(E->Source));
}

Var EarlierRun::of(Var V) {
  Parameter Now = N.Parameters[V.Index];
  if (!Now.Integer)
    return Fixed.quotient(of(Now.Dividend), of(Now.Divisor));
  const Expr *Then = of(Now.Integer);
  HasFailed |= !Then;
  return Then ? Fixed.parameter(Then) : V;
}

template <typename T> T EarlierRun::renamed(T Thing) {
  for (unsigned Index = 0; Index < NumOwn; ++Index) {
    Var Now = Var::param(Index);
    if (!Thing.involves([&](Var V) { return V == Now; }))
      continue;
    if constexpr (Var Then = of(Now); std::is_same_v<T, Polynomial>)
      Thing = Thing.substitute(Now, Then);
    else if (Then != Now)
      Thing = Thing.rename(Now, Then);
  }
  return Thing;
}

RangeAssumption EarlierRun::of(RangeAssumption R) {
  for (auto &[Stride, Bounds] : R.Values) {
    Stride = of(Stride);
    Bounds = {renamed(Bounds.Min), renamed(Bounds.Max)};
  }
  R.Applies = of(R.Applies);
  return R;
}

/// Adds the scalars from which \p Results are computed.
static void addInputs(const Nest &N, SmallPtrSetImpl<const Array *> &Results) {
  auto IsNeeded = [&](const Statement &S) {
    return Results.contains(S.Write->Target);
  };
  for (unsigned Before = 0; Before != Results.size();) {
    Before = Results.size();
    for (const Statement &S : make_filter_range(N.Statements, IsNeeded))
      for (const Access *A : S.accesses())
        if (A->Target->K == Array::Scalar)
          Results.insert(A->Target);
  }
}

/// Whether \p S takes nothing from an earlier iteration, cannot trap, and is
/// certain to read all that it may.
static bool mayRunAhead(const Statement &S) {
  return !S.OnlyIf && S.depth() && all_of(S.nodes(), [](const Expr *E) {
    return !E->OnlyIf && !E->MayTrap && !E->SetsErrno && E->K != Expr::Lookup &&
           !(E->Cell && E->Cell->Target->K == Array::Scalar &&
             !E->Cell->Target->Scope);
  });
}

/// The cells of \p Uses, with a temporary for each subscript.
static Set cellsOf(ArrayRef<const Access *> Uses, const Set &Within) {
  Set Result = Set::empty();
  for (const Access *Use : Uses) {
    Access Any = *Use;
    Any.Width = 1;
    for (auto [Dimension, Subscript] : enumerate(Any.Subscripts))
      Subscript = Var{Var::Temporary, uint16_t(Dimension)};
    Result |=
        (Use->Domain & Within & Use->overlap(Any, 0)).projectOut(isCounter);
  }
  return Result.coalesce();
}

/// Assumes that the loop has read before what \p Sums read in \p Window. The
/// \p First iteration is certain to run, which shows that the arrays are still
/// there.
static bool assumeReadBefore(Nest &N, Invariants &Fixed,
                             ArrayRef<Statement> Sums, const Set &Window,
                             const Set &First) {
  MapVector<const Array *, SmallVector<const Access *, 4>> Reads;
  for (const Statement &S : Sums)
    for (const Access *A : S.accesses())
      if (A != S.Write && A->Target->K != Array::Scalar)
        Reads[A->Target].push_back(A);

  EarlierRun Earlier(N, Fixed);
  Set Unsafe = ~Earlier.exists();
  for (const auto &[A, Uses] : Reads) {
    if (Earlier.of(A->Base) != A->Base)
      return false;
    for (const Polynomial &Stride : A->Strides)
      if (!(Earlier.of(Stride) == Stride))
        return false;
    Set Needed = cellsOf(Uses, Window), Certain = cellsOf(Uses, First),
        Seen = Earlier.of(cellsOf(Uses, Set::universe()));
    Unsafe |= (Needed - Certain - Seen).projectOut(isNotParam) |
              (Needed.projectOut(isNotParam) - Certain.projectOut(isNotParam));
  }
  // No guard has checked that the model was true of that run.
  Unsafe |= ~Earlier.of(N.Assumed.Context);
  std::vector<RangeAssumption> &Ranges = N.Assumed.Ranges;
  for (size_t Index = 0, End = Ranges.size(); Index < End; ++Index)
    Ranges.push_back(Earlier.of(Ranges[Index]));
  Ranges.push_back({{{1, {1, 1}}}, 0, 0, Unsafe.coalesce()});
  Fixed.markUsedParameters();
  return !Earlier.hasFailed();
}

/// Whether \p Other may store, before its turn, what \p Sum reads in \p Window.
static bool feeds(const Statement &Other, const Statement &Sum,
                  const Set &Window) {
  Var Now = Var::counter(0);
  Set Before = (Other.Domain & Window).toCopy(1) & Window &
               (Aff(Now.copy(1)) < Aff(Now) + (Other.Id < Sum.Id));
  return any_of(Sum.accesses(), [&](const Access *Read) {
    return Read->Target == Other.Write->Target &&
           !(Before & Read->Domain & Read->overlap(*Other.Write, 1)).isEmpty();
  });
}

std::optional<Refusal> polly::narrowToPrelude(Nest &N, Indices &Ix,
                                              Invariants &Fixed,
                                              const Memory &Mem) {
  // Whatever the guard would load, an event may come before the loop does.
  Assumptions &Assumed = N.Assumed;
  if (!Assumed.Loads.empty() || !Assumed.Lookups.empty() ||
      !Assumed.Grids.empty() ||
      any_of(N.Arrays, [](const Array &A) { return A.K == Array::Rows; }))
    return Refusal{Refusal::UnsafeInvariantLoad};

  SmallPtrSet<const Array *, 8> Results;
  const Access *Result = nullptr;
  for (const Site &S : Mem.sites())
    if (S.Inst->hasMetadata(PreludeKey)) {
      Results.insert(S.Cell.Target);
      Result = S.Part ? Result : &S.Cell;
    }
  std::optional<Linear> Slot =
      Result ? Result->Subscripts[0].linear() : std::nullopt;
  Var Counter = Var::counter(0);
  if (!Slot || Result->Subscripts.size() > 1 || (*Slot)[Counter] < 1)
    return Refusal{Refusal::TooComplex};
  Set First = equals(Aff(*Slot), 0),
      Window = (Aff(*Slot) >= 0) &
               (Aff(*Slot) < (*Slot)[Counter] * int64_t(PreludeLength));

  addInputs(N, Results);
  std::vector<Statement> Sums = N.Statements;
  erase_if(Sums, [&](const Statement &S) {
    return !Results.contains(S.Write->Target);
  });
  for (const Statement &Other : N.Statements) {
    if (Other.Write->Target->K == Array::Scalar ||
        Results.contains(Other.Write->Target))
      continue;
    if (any_of(Sums,
               [&](const Statement &S) { return feeds(Other, S, Window); }))
      return Refusal{Refusal::UnknownOverlap};
    Other.Write->Domain &= Window;
    N.Bystanders.push_back(Other.Write);
  }
  if (!all_of(Sums, mayRunAhead) ||
      !assumeReadBefore(N, Fixed, Sums, Window, First))
    return Refusal{Refusal::UnsafeInvariantLoad};

  N.Statements = std::move(Sums);
  N.renumber();
  SmallPtrSet<const Array *, 8> Read;
  Set Started =
      (First & (Aff(Counter) >= Ix.firstCounter(N.Root))).projectOut(isCounter);
  Assumed.Context = (Assumed.Context & Started).coalesce();
  auto Narrow = [&](Set &Domain) {
    Domain = (Domain & Window & Started).coalesce();
  };
  for (Statement &S : N.Statements) {
    Narrow(S.Domain);
    for (Access *A : S.accesses()) {
      Narrow(A->Domain);
      Read.insert(A->Target);
    }
  }
  for (NestLoop &L : N.Loops)
    Narrow(L.Iterations);
  erase_if(Assumed.Disjoint, [&](auto Pair) {
    return !Read.contains(Pair.first) && !Read.contains(Pair.second);
  });
  Assumed.RunsAhead = true;
  return std::nullopt;
}
