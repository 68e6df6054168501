//===- Survey.cpp - Digests of a nest for the search ----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Survey.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"

#include "Weights.h"
#include "llvm/Analysis/Polly/Candidates.h"
#include "llvm/Analysis/Polly/Certainty.h"
#include "llvm/Analysis/Polly/Math/Budget.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::polly;

bool AccessDigest::differsByParameter(const AccessDigest &O) const {
  for (auto [Mine, Theirs] : zip(Subscripts, O.Subscripts)) {
    if (Mine.Coefficients == Theirs.Coefficients)
      continue;
    Linear Gap = Mine;
    Gap.add(-1, Theirs);
    if (none_of(make_first_range(Gap.Coefficients), isCounter))
      return true;
  }
  return false;
}

template <typename T> static DepthMask countersIn(const T &Object) {
  DepthMask Result = 0;
  // The filter sees every variable, so ask about each on its own.
  SmallVector<Var, 8> Counters;
  Object.involves([&](Var V) {
    if (isCounter(V))
      Counters.push_back(V);
    return false;
  });
  for (Var Counter : Counters)
    if (Object.involves([&](Var V) { return V == Counter; }))
      Result |= bit(Counter.Index);
  return Result;
}

/// Adds the constraints of a convex set that has some breadth.
static void addInterior(const Set &S, SmallVectorImpl<Linear> &Interior) {
  auto Constraints = S.constraints();
  if (!Constraints)
    return;
  auto IsOpposite = [](const Linear &A, const Linear &B) {
    return (Polynomial(A) + Polynomial(B)).isZero();
  };
  for (const Linear &A : *Constraints)
    if (any_of(*Constraints, [&](auto &B) { return IsOpposite(A, B); }))
      return;
  for (const Linear &C : *Constraints)
    if (Polynomial(C).involves(isCounter))
      Interior.push_back(C);
}

/// Where \p Condition cuts nothing off the short loops of \p S, but for points
/// that it always leaves out, such as the middle of a neighbourhood. Only one
/// that is not convex needs this form.
static Set withoutHoles(const Survey &Info, const Statement &S,
                        const Set &Condition, const Set &Known) {
  auto IsShort = [&](Var V) {
    return isCounter(V) && V.Index < S.depth() && Info.isTiny(S.Loops[V.Index]);
  };
  if (Condition.numDisjuncts() == 1 || !Condition.involves(IsShort))
    return Condition;
  Set Used = (Condition & Known).projectOut([&](Var V) { return !IsShort(V); });
  Set All = Known.projectOut(IsShort);
  return (All - ((Known & Used) - Condition).projectOut(IsShort))
      .coalesce()
      .gist(All);
}

static bool sumsInMemory(const Nest &N, const Statement &S,
                         ArrayRef<const Expr *> Nodes) {
  const Expr *Sum = getReducedRead(S);
  const Array *Target = S.Write->Target;
  // One that was a variable in the source has a phi there.
  auto LoadsSum = [&](const Expr *E) {
    auto *I = dyn_cast_or_null<Instruction>(E->Source);
    unsigned Index = find(E->Operands, Sum) - E->Operands.begin();
    return I && Index < E->Operands.size() &&
           isa<LoadInst>(I->getOperand(Index));
  };
  return Sum && any_of(Nodes, LoadsSum) &&
         (any_of(N.Assumed.Disjoint,
                 [&](auto &Pair) {
                   return Pair.first == Target || Pair.second == Target;
                 }) ||
          any_of(Nodes, [&](const Expr *E) {
            return E != Sum && E->Cell && E->Cell->Target == Target;
          }));
}

/// Whether \p A has a fixed last subscript, and the one before steps by so many
/// elements as a parameter says that bounds no loop.
static bool hasElementStride(const Nest &N, const Array &A) {
  if (A.K != Array::Memory || A.Strides.size() < 2)
    return false;
  const Polynomial &Stride = A.Strides.end()[-2];
  const auto &[Factors, Bytes] = Stride.leadingTerm();
  auto IsOwn = [&, &Factors = Factors](Var V) { return V == Factors[0]; };
  return Stride.terms().size() == 1 && Factors.size() == 1 &&
         Bytes == A.unit() &&
         none_of(
             N.Loops,
             [&](const NestLoop &L) { return L.Iterations.involves(IsOwn); }) &&
         all_of(N.Accesses, [&](const Access &Use) {
           return Use.Target != &A ||
                  Use.Subscripts.back().isObviouslyEqualTo(0);
         });
}

static void findShares(const Statement &S, StatementDigest &Digest) {
  for (const Expr *Root : {S.Stored, S.OnlyIf, S.Write->Row})
    Digest.Shares[Root] = 1;
  for (const Expr *E : reverse(Digest.Nodes)) {
    double Own = Digest.Shares[E];
    // The branches of the program have become selects without a source.
    bool IsBranch = E->Opcode == Instruction::Select && !E->Source &&
                    !E->Ty->isIntegerTy(1);
    for (auto [Index, Input] : enumerate(E->inputs())) {
      double &Share = Digest.Shares[Input];
      Share = std::max(Share, IsBranch && Index > 0 ? Own / 2 : Own);
    }
  }
}

static SmallVector<double, 3> findHalo(const Survey &Info, const Statement *S,
                                       const Access *A) {
  SmallVector<double, 3> Halo;
  for (auto [At, Own] : enumerate(Info[A].Subscripts)) {
    int64_t Least = Own.Constant, Most = Least, Count = 0;
    for (const Access *Other : Info[S].Accesses)
      if (Other->Target == A->Target &&
          Info[Other].Subscripts[At].Coefficients == Own.Coefficients) {
        Least = std::min(Least, Info[Other].Subscripts[At].Constant);
        Most = std::max(Most, Info[Other].Subscripts[At].Constant);
        ++Count;
      }
    Halo.push_back(
        Own.Coefficients.empty() ? 0 : std::min(Most - Least, Count - 1));
  }
  return Halo;
}

static void findSteps(AccessDigest &D, const Array &Target) {
  D.Jumps = D.Divided;
  DepthMask Unknown = Target.K == Array::Memory ? 0 : ~0u;
  for (auto [Subscript, Stride] : zip(D.Subscripts, Target.Strides))
    for (auto [V, Factor] : Subscript.Coefficients) {
      if (!isCounter(V))
        continue;
      if (&Subscript == &D.Subscripts.back())
        D.Steps[V.Index] = Factor * D.Unit;
      else
        D.Jumps |= bit(V.Index);
      Unknown |= Stride.constant() ? 0 : bit(V.Index);
    }
  D.NeedPointers = D.Follows & D.Jumps & Unknown;
}

static SmallVector<AccessDigest::Side, 3>
findSides(const AccessDigest &D, const Array &Target, ArrayRef<double> Halo) {
  SmallVector<AccessDigest::Side, 3> Sides;
  DepthMask PickRows = 0;
  for (auto [Subscript, Stride, Beyond] :
       zip(D.Subscripts, Target.Strides, Halo)) {
    AccessDigest::Side &Own = Sides.emplace_back();
    Own.Halo = Beyond;
    if (Target.K == Array::Memory && Stride.constant())
      Own.Pitch = std::abs(*Stride.constant());
    for (auto [V, Factor] : Subscript.Coefficients)
      if (isCounter(V))
        Own.Terms.push_back(
            {V.Index, double(std::abs(Factor)), bool(PickRows & bit(V.Index))});
    if (Subscript.Coefficients.size() == 1 && Own.Terms.size() == 1)
      PickRows |= bit(Own.Terms[0].Depth);
  }
  return Sides;
}

static DepthMask findReadByNext(const Survey &Info, const Statement *S,
                                const Access *A) {
  DepthMask Result = 0;
  for (unsigned Depth = 0; Depth < S->depth(); ++Depth) {
    if (!(Info[A].Follows & bit(Depth)) || A->Target == S->Write->Target)
      continue;
    AccessDigest Before = Info[A];
    for (Linear &Subscript : Before.Subscripts)
      Subscript.Constant -= Subscript[Var::counter(Depth)];
    if (any_of(Info[S].Accesses, [&](const Access *Other) {
          return Other->Target == A->Target && Info[Other].isSameCell(Before);
        }))
      Result |= bit(Depth);
  }
  return Result;
}

void Survey::digest(const Statement &S) {
  const DataLayout &DL = N.Root->getHeader()->getModule()->getDataLayout();
  StatementDigest &Result = Statements.emplace_back();
  Result.Nodes = S.nodes();
  Result.Accesses = S.accesses();
  Result.Tests = S.tests();
  findShares(S, Result);
  for (const Expr *E : postOrder(S.Stored))
    if (E->OnlyIf && E->OnlyIf->K != Expr::Member &&
        E->Opcode != Instruction::Call)
      Result.ReadsIf = E->OnlyIf;
  Result.SumsInMemory = sumsInMemory(N, S, Result.Nodes);
  for (const Access *A : Result.Accesses) {
    AccessDigest D;
    D.Bytes = DL.getTypeStoreSize(A->Ty);
    D.Unit = A->Target->K == Array::Scalar ? D.Bytes : A->Target->unit();
    for (const Aff &Subscript : A->Subscripts) {
      DepthMask Counters = countersIn(Subscript);
      D.Follows |= Counters;
      // Away from the borders, a subscript rises with the most counters. One
      // that has been mirrored twice does too, but far from where it began.
      std::optional<Linear> Main;
      Set Where;
      auto Rises = [](const Linear &L) {
        return std::pair(count_if(L.Coefficients,
                                  [](auto &Term) {
                                    return isCounter(Term.first) &&
                                           Term.second > 0;
                                  }),
                         -count_if(L.Coefficients, [](auto &Term) {
                           return !isCounter(Term.first);
                         }));
      };
      for (const auto &[Piece, F] : Subscript.pieces())
        if (auto L = F.linear(); L && (!Main || Rises(*L) > Rises(*Main))) {
          Main = L;
          Where = Piece;
        }
      if (!Main) {
        D.Divided |= Counters;
        Main.emplace();
        // One that only alternates, as between two time levels, covers no
        // ground.
        if (!S.Domain.isSubsetOf((Subscript >= 0) & (Subscript <= 2)))
          for (unsigned Depth = 0; Depth < MaxDepth; ++Depth)
            if (Counters & bit(Depth))
              Main->Coefficients[Var::counter(Depth)] = 1;
      } else if (Subscript.numPieces() > 1) {
        D.Clamped |= Counters;
        addInterior(Where.gist(S.Domain), Result.Interior);
      }
      D.Subscripts.push_back(*Main);
    }
    D.HasStride = hasElementStride(N, *A->Target);
    if (D.HasStride)
      D.Subscripts.pop_back();
    findSteps(D, *A->Target);
    Accesses[A] = D;
  }
  for (const Access *A : Result.Accesses) {
    Accesses[A].Sides =
        findSides(Accesses[A], *A->Target, findHalo(*this, &S, A));
    Accesses[A].ReadByNext = findReadByNext(*this, &S, A);
  }

  // What finds a row is computed once for all its lanes.
  SmallVector<const Expr *, 2> Rows;
  for (const Expr *E : Result.Nodes)
    if (E->K == Expr::Lookup && E->Operands.size() > 1)
      Rows.push_back(E->Operands[0]);
  SmallVector<const Expr *, 16> InRows = postOrder(Rows);
  for (const Expr *E : Result.Nodes) {
    DepthMask Mask = E->K == Expr::Read     ? Accesses[E->Cell].Follows
                     : E->K == Expr::Index  ? countersIn(E->Function)
                     : E->K == Expr::Member ? countersIn(E->Condition)
                                            : 0;
    for (const Expr *Input : E->inputs())
      Mask |= Follows[Input];
    Follows[E] = Mask;
    if (E->K == Expr::Read && E->OnlyIf && E->OnlyIf->K == Expr::Member)
      addInterior(withoutHoles(*this, S, E->OnlyIf->Condition, S.Domain),
                  Result.Interior);
    if (E->K != Expr::Index && Mask && !E->Ty->isPointerTy() &&
        !is_contained(InRows, E))
      Result.WidestBits =
          std::max(Result.WidestBits, E->Ty->getScalarSizeInBits());
  }
  // The back end rounds types up so. That also keeps the number of lanes in a
  // vector a power of two, on which the emitter relies.
  Result.WidestBits = bit_ceil(
      std::max<unsigned>(Result.WidestBits, 8 * Accesses[S.Write].Bytes));

  if (S.depth() && !S.Loops.back()->Iterations.isSubsetOf(S.Domain)) {
    Set Condition = S.Domain.gist(S.Loops.back()->Iterations);
    Result.Conditional = countersIn(Condition);
    addInterior(withoutHoles(*this, S, Condition, S.Loops.back()->Iterations),
                Result.Conditions);
    for (unsigned Depth = S.depth(); Depth-- && !Result.Pinned;) {
      Var Counter = Var::counter(Depth);
      Set Other = S.Domain.toCopy(1, [&](Var V) { return V == Counter; });
      if ((S.Domain & Other & (Counter < Aff(Counter.copy(1)))).isEmpty())
        Result.Pinned = bit(Depth);
    }
    if (Result.Conditions.empty() && !Result.Pinned)
      Result.Holed = Result.Conditional;
  }

  for (const Access *A : Result.Accesses)
    for (const Linear &Subscript : Accesses[A].Subscripts)
      for (unsigned Depth = 0; Depth < S.depth(); ++Depth)
        if (Subscript[Var::counter(Depth)] &&
            !(Accesses[S.Write].Follows & bit(Depth)) &&
            any_of(Subscript.Coefficients,
                   [&](auto &Term) {
                     return isCounter(Term.first) && Term.first.Index < Depth &&
                            (Accesses[S.Write].Follows & bit(Term.first.Index));
                   }) &&
            !Loops[S.Loops[Depth]->Id].Coupled)
          Loops[S.Loops[Depth]->Id].IsWindow = true;
}

void Survey::relate(const Statement &Earlier, const Statement &S) {
  StatementDigest &Own = Statements[S.Id];
  if (Earlier.Loops != S.Loops || S.Loops.empty())
    return;
  for (const Expr *E : Own.Nodes)
    if (any_of(Statements[Earlier.Id].Nodes, [&](const Expr *Other) {
          return E->Cell ? Other->Cell && isAmong(E->Cell, Other->Cell)
                         : E->Source && E->Source == Other->Source &&
                               E->Part == Other->Part;
        }))
      Own.Repeats.try_emplace(E, &Earlier);

  AccessDigest Next = Accesses[Earlier.Write];
  if (S.Write->Target != Earlier.Write->Target || Next.Subscripts.empty() ||
      none_of(Next.Subscripts.back().Coefficients, [](auto &Term) {
        return isCounter(Term.first) && std::abs(Term.second) == 2;
      }))
    return;
  ++Next.Subscripts.back().Constant;
  if (Next.isSameCell(Accesses[S.Write]) && !Own.Partner &&
      !Statements[Earlier.Id].Partner) {
    Own.Partner = &Earlier;
    Statements[Earlier.Id].Partner = &S;
  }
}

void Survey::digest(const NestLoop &L) {
  LoopDigest &Result = Loops.emplace_back();
  Result.IsWindow = L.IsBand;
  if (L.Source) {
    Result.HiddenCycles = getIntLoopAttribute(L.Source, ScalarKey);
    Result.CountedTrips = findCountedTrips(*L.Source);
  }
  Var Now = Var::counter(L.Depth);
  auto IsNow = [&](Var V) { return V == Now; };
  Set Pairs = L.Iterations & L.Iterations.toCopy(1, IsNow);
  if (auto Distance = Pairs.constantMaximum(Aff(Now.copy(1)) - Now))
    Result.MaxTrips = *Distance + 1;
  auto Constraints = L.Iterations.hull().constraints();
  if (!Constraints)
    return;
  Result.IsConstant =
      Result.MaxTrips &&
      (L.Iterations.projectOut(isCounter) -
       (Pairs & equals(Aff(Now.copy(1)) - Now, *Result.MaxTrips - 1))
           .projectOut(isCounter))
          .isEmpty();
  for (unsigned Outer = 0; Outer < L.Depth; ++Outer) {
    // How each bound moves with the outer counter. Bounds that move together,
    // or that a fixed one cuts off, make a band and no triangle.
    SmallVector<int64_t, 2> Lower, Upper;
    for (const Linear &C : *Constraints)
      if (C[Now])
        (C[Now] > 0 ? Lower : Upper).push_back(C[Var::counter(Outer)]);
    if (none_of(Lower,
                [&](int64_t Slope) { return is_contained(Upper, -Slope); }))
      Result.Coupled |= bit(Outer);
    else if (any_of(Lower, [&](int64_t Slope) {
               return Slope && is_contained(Upper, -Slope);
             }))
      Result.Shifted |= bit(Outer);
    Result.IsWindow |= Result.Shifted;
  }
}

/// Whether \p S has something that stops LLVM's vectorizer, and that the new
/// code is free of.
static bool hindersVectors(const Survey &Info, const Statement &S,
                           unsigned Depth) {
  const StatementDigest &Digest = Info[&S];
  constexpr unsigned ManyChecks = 8;
  const Array *Written = S.Write->Target;
  return (Written->K != Array::Scalar && Digest.Accesses.size() > ManyChecks) ||
         any_of(Digest.Nodes,
                [&](const Expr *E) {
                  // A fixed cell of the array that the loop writes is loaded
                  // anew.
                  if (E->Cell && E->Cell->Target == Written &&
                      Written->K != Array::Scalar &&
                      !(Info[E->Cell].Follows & bit(Depth)) &&
                      (Info[S.Write].Follows & bit(Depth)))
                    return true;
                  return E->Extremum || (E->SetsErrno && isSquareRoot(*E));
                }) ||
         any_of(Info.N.Assumed.Loads, [&](const HoistedLoad &H) {
           return is_contained(H.Clobbers, Written);
         });
}

static bool standsForScalarLoop(const NestLoop &L) {
  return L.Source && findOptionMDForLoop(L.Source, ScalarKey);
}

/// One if some statement writes the cell of \p S in any case.
static unsigned countAlternatives(const Nest &N, const Statement &S) {
  unsigned Count = 0;
  for (const Statement &Other : N.Statements) {
    if (Other.Loops != S.Loops || !Other.Write->isObviouslySameCell(*S.Write))
      continue;
    if (!Other.OnlyIf)
      return 1;
    ++Count;
  }
  return Count;
}

Survey::Survey(const Nest &N, const Dependences &Deps, const Machine &Target,
               const Options &Opts)
    : N(N), Deps(Deps), Target(Target), Opts(Opts) {
  for (const NestLoop &L : N.Loops)
    digest(L);
  for (const Statement &S : N.Statements) {
    digest(S);
    if (S.OnlyIf && !certainInstances(N, S, *S.Write).isEmpty())
      Statements[S.Id].Alternatives = countAlternatives(N, S);
    for (const Statement &Earlier : ArrayRef(N.Statements).take_front(S.Id))
      relate(Earlier, S);
    auto Long = find_if(reverse(S.Loops), [&](auto *L) { return !isTiny(L); });
    // The addresses of unrolled loops are often too much for LLVM.
    if (Long != S.Loops.rend() &&
        (Long != S.Loops.rbegin() || standsForScalarLoop(**Long) ||
         hindersVectors(*this, S, (*Long)->Depth)))
      Loops[(*Long)->Id].Fate.emplace().Lanes = 1;
  }
  CountedFrequency = findCountedFrequency(*this);
  for (const NestLoop *Along : findRecurrences(Deps))
    for (const Statement &S : N.Statements) {
      const StatementDigest &Own = Statements[S.Id];
      const Expr *Branch = Own.Alternatives > 1 ? Own.Tests[0]
                           : S.OnlyIf           ? nullptr
                                                : Own.ReadsIf;
      DepthMask Both = bit(Along->Depth) | bit(Along->Depth - 1);
      BranchesEvenly |= Branch && is_contained(S.Loops, Along) &&
                        (follows(Branch) & Both) == Both;
    }
}

uint64_t polly::maskOf(const Group &G) {
  uint64_t Result = 0;
  for (const Statement *S : G)
    Result |= uint64_t(1) << S->Id;
  return Result;
}

void Survey::forEachDependence(
    const Group &G, DepthMask Fixed,
    function_ref<void(const Dependence &)> Visit) const {
  chargeBudget(Deps.size() / 16);
  uint64_t Members = maskOf(G);
  for (const Dependence &D : Deps) {
    bool IsLive = (Members >> D.Source->Id & Members >> D.Target->Id & 1);
    for (unsigned Depth = 0; IsLive && Depth < D.Signs.size(); ++Depth)
      IsLive = !(Fixed & bit(Depth)) || (D.Signs[Depth] & Dependence::Zero);
    if (IsLive)
      Visit(D);
  }
}

bool Survey::carries(const Group &G, DepthMask Fixed, unsigned Depth) const {
  bool Result = false;
  forEachDependence(G, Fixed, [&](const Dependence &D) {
    Result |= Depth < D.Signs.size() && D.Signs[Depth] != Dependence::Zero;
  });
  return Result;
}

const Expr *Survey::chiefTest() const {
  const Statement *Lead = busiest(Group(make_pointer_range(N.Statements)))[0];
  return Lead->OnlyIf ? Lead->tests()[0] : nullptr;
}

const Survey &Survey::whereAllPass() const {
  if (Dense)
    return *Dense;
  Dense = std::make_shared<Survey>(*this);
  Survey &Result = *Dense;
  Result.AllPass = true;
  Result.CountedFrequency.reset();
  for (auto [S, Own] : zip(N.Statements, Result.Statements)) {
    if (!S.OnlyIf)
      continue;
    Own.Tests = testsLeft(S, chiefTest());
    SmallVector<const Expr *, 4> Roots(Own.Tests.begin(), Own.Tests.end());
    Roots.append({S.Stored, S.Write->Row});
    Own.Nodes = postOrder(Roots);
    erase_if(Own.Accesses, [&, &S = S, &Own = Own](const Access *A) {
      return A != S.Write &&
             none_of(Own.Nodes, [&](auto *E) { return E->Cell == A; });
    });
  }
  return Result;
}

bool Survey::hasOnlyChains() const {
  auto Sums = [&](const NestLoop &L, const Dependence &D) {
    const Statement &S = *D.Target;
    return D.Source == &S && D.isFlow() && !D.IsReorderable && !S.OnlyIf &&
           S.Loops.back() == &L && D.Level == L.Depth &&
           !((*this)[S.Write].Follows & bit(L.Depth)) &&
           S.Stored->K == Expr::Operation && S.Write->Ty->isFloatingPointTy() &&
           S.Stored->Opcode != Instruction::Select &&
           isa_and_nonnull<FPMathOperator>(S.Stored->Source) &&
           cast<Instruction>(S.Stored->Source)->getFastMathFlags().none();
  };
  return all_of(N.Loops, [&](const NestLoop &L) {
    return L.Source && !Loops[L.Id].MaxTrips &&
           (!L.Source->isInnermost() ||
            any_of(Deps, [&](const Dependence &D) { return Sums(L, D); }));
  });
}

void Survey::learn(const Preview &Foreseen) {
  Dense.reset();
  for (const NestLoop &L : N.Loops)
    if (L.Source && !standsForScalarLoop(L))
      Loops[L.Id].Fate = Foreseen[L.Source];
}

bool Survey::looksAlongRow(const Expr *Lookup, unsigned Depth) const {
  if (Lookup->Operands.size() < 2 ||
      (follows(Lookup->Operands[0]) & bit(Depth)))
    return false;
  std::optional<Linear> Offset = Lookup->Operands[1]->Function.linear();
  return Offset && 8 * (*Offset)[Var::counter(Depth)] ==
                       Lookup->Ty->getScalarSizeInBits();
}

bool Survey::dependsOnData(const Group &G) const {
  return any_of(G, [&](const Statement *S) {
    return !(*this)[S].Tests.empty() || (*this)[S].ReadsIf;
  });
}

bool Survey::isTestedWithin(const Statement *S, DepthMask Fixed) const {
  return any_of((*this)[S].Tests,
                [&](const Expr *Test) { return follows(Test) & ~Fixed; });
}

bool Survey::writes(const Group &G, const Array *A) const {
  return any_of(G, [&](const Statement *S) { return S->Write->Target == A; });
}

bool Survey::touches(const Group &G, const Array *A) const {
  return any_of(G, [&](const Statement *S) {
    return any_of((*this)[S].Accesses,
                  [&](const Access *Use) { return Use->Target == A; });
  });
}

bool Survey::isUnrolled(const PlanNode &Node) const {
  if (Node.K == PlanNode::Tile)
    return false;
  if (Node.K == PlanNode::Loop) {
    const Statement &S = *Node.Statements[0];
    if (Node.Scan.Size > 1 ||
        Node.Scan[S].Depth.value_or(MaxDepth) >= S.depth() ||
        !isTiny(S.Loops[*Node.Scan[S].Depth]))
      return false;
  }
  return all_of(Node.Children, [&](auto &Child) { return isUnrolled(Child); });
}

bool Survey::isSideOfTriangle(const Statement &S, unsigned Depth) const {
  return (*this)[S.Loops[Depth]].Coupled ||
         any_of(S.Loops, [&](const NestLoop *Other) {
           return (*this)[Other].Coupled & bit(Depth);
         });
}

bool Survey::isAmong(const Access *A, ArrayRef<const Access *> Held) const {
  return any_of(Held, [&](const Access *H) {
    return H->Target == A->Target && (*this)[H].isSameCell((*this)[A]);
  });
}

Group Survey::busiest(const Group &G) const {
  auto Weight = [&](const Statement *S) {
    unsigned Result = 0;
    for (const NestLoop *L : S->Loops)
      Result += (*this)[S].Pinned & bit(L->Depth) ? 0 : isTiny(L) ? 1 : 4;
    return Result;
  };
  Group Result;
  for (const Statement *S : G) {
    if (!Result.empty() && Weight(S) > Weight(Result[0]))
      Result.clear();
    if (Result.empty() || Weight(S) == Weight(Result[0]))
      Result.push_back(S);
  }
  return Result;
}
