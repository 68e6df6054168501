//===- Computation.cpp - The cost of a plan's arithmetic ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The figures are those of recent out-of-order cores. They need only rank
/// plans that differ by tens of percent.
///
//===----------------------------------------------------------------------===//

#include "Estimate.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

/// The demands of some code on the core.
struct Demand {
  double Arithmetic = 0, Loads = 0, Stores = 0, SlowCycles = 0;

  double cycles(const Machine &M) const {
    return std::max({Arithmetic / M.ArithmeticPorts, Loads / 2, Stores,
                     SlowCycles, (Arithmetic + Loads + Stores + 1) / 4.5}) +
           0.03 * (Loads + Stores);
  }
};

/// How one instance is widened: by a tile, or by LLVM's vectorizer.
struct Widening {
  DepthMask RowBit = 0, LaneBit = 0;
  unsigned Rows = 1, Vectors = 1, Lanes = 1;
};

/// What the enclosing nodes have settled.
struct Surroundings {
  Extents All;
  DepthMask Fixed, Blocked = 0;
  const PlanNode *Tile = nullptr;
  SmallVector<const Access *, 2> Held;
  SmallVector<const Array *, 2> Expanded;
  /// The runs of each loop around, for the first busiest statement of a tile.
  SmallVector<Extents, 4> Outer;
  bool IsInterior = false, IsIndependent = false;
};

class Estimator {
public:
  Estimator(const Survey &Info, JumpingAccesses &Jumping)
      : Info(Info), M(Info.Target), Jumping(Jumping) {}
  double cycles(const PlanNode &Node, Surroundings Around);

private:
  bool isInRegister(const Access *A, const Surroundings &Around) const;
  SmallVector<const Expr *, 2> packed(const Statement *S,
                                      const Surroundings &Around) const;
  Widening widening(const Statement *S, const Surroundings &Around) const;
  void addOperation(const Expr *E, double Count, unsigned Lanes,
                    Demand &D) const;
  void addAccess(const Access *A, bool IsWrite, double Count, const Widening &W,
                 const Surroundings &Around, Demand &D) const;
  bool isReadByNextRow(const Statement *S, const Access *A,
                       DepthMask RowBit) const;
  void addStatement(const Statement *S, const Widening &W, double Times,
                    const PlanNode *Innermost, const Surroundings &Around,
                    Demand &D);
  double latency(const Statement *S, const Access *From) const;
  double innermostCycles(const PlanNode &Loop, const Surroundings &Around);
  double packingCycles(const PlanNode &Tile, const Surroundings &Around) const;

  const Survey &Info;
  const Machine &M;
  JumpingAccesses &Jumping;
};

} // namespace

/// Whether \p E is a call that no vector instruction can replace.
static bool isLibraryCall(const Expr *E) {
  if (E->Opcode == Instruction::FRem)
    return true;
  if (E->Opcode != Instruction::Call || isSquareRoot(*E))
    return false;
  Intrinsic::ID ID = cast<CallInst>(E->Source)->getIntrinsicID();
  return is_contained({Intrinsic::not_intrinsic, Intrinsic::exp,
                       Intrinsic::exp2, Intrinsic::log, Intrinsic::log2,
                       Intrinsic::log10, Intrinsic::pow, Intrinsic::sin,
                       Intrinsic::cos},
                      ID);
}

static bool isMultiplyAdd(const Expr *E) {
  auto *Call = dyn_cast_or_null<IntrinsicInst>(E->Source);
  return Call && Call->getIntrinsicID() == Intrinsic::fmuladd;
}

static bool isIntegerDivision(const Expr *E) {
  return Instruction::isIntDivRem(E->Opcode) &&
         !isa_and_nonnull<Constant>(E->Operands[1]->Source);
}

bool Estimator::isInRegister(const Access *A,
                             const Surroundings &Around) const {
  return (A->Target->isVariable() &&
          !is_contained(Around.Expanded, A->Target)) ||
         Info.isAmong(A, Around.Held);
}

SmallVector<const Expr *, 2>
Estimator::packed(const Statement *S, const Surroundings &Around) const {
  SmallVector<const Expr *, 2> Result;
  if (Around.Tile)
    for (const Pack &P : Around.Tile->Packs)
      if (P.User == S)
        Result.push_back(P.Operand);
  return Result;
}

Widening Estimator::widening(const Statement *S,
                             const Surroundings &Around) const {
  Widening W;
  if (const PlanNode *Tile = Around.Tile) {
    if ((W.Rows = Tile->Rows.Size) > 1)
      W.RowBit = bit(*Tile->Rows[*S].Depth);
    if (Tile->Lanes.Size > 1) {
      W.LaneBit = bit(*Tile->Lanes[*S].Depth);
      W.Lanes = Tile->LanesPerVector;
      W.Vectors = Tile->Lanes.Size / W.Lanes;
    }
  }
  return W;
}

void Estimator::addOperation(const Expr *E, double Count, unsigned Lanes,
                             Demand &D) const {
  double Registers =
      Lanes == 1 ? 1
                 : std::max(1.0, double(Lanes) * E->Ty->getScalarSizeInBits() /
                                     M.VectorBits);
  if (isLibraryCall(E))
    D.SlowCycles += E->Guard ? Count * (Lanes > 1 ? 8 : 1)
                             : Count * Lanes * (Lanes > 1 ? 34 : 30);
  else if (isIntegerDivision(E))
    D.SlowCycles += Count * Lanes * (Lanes > 1 ? 9 : 7);
  else if (isSquareRoot(*E))
    D.SlowCycles += Count * Registers * (E->Ty->isDoubleTy() ? 9 : 6);
  else if (E->Opcode == Instruction::FDiv)
    D.SlowCycles += Count * Registers * (E->Ty->isDoubleTy() ? 5 : 3.5);
  else if (isMultiplyAdd(E))
    D.Arithmetic += Count * Registers * (M.HasFusedMultiplyAdd ? 1 : 1.5);
  else
    D.Arithmetic +=
        Count * Registers * (E->Ty->isFloatingPointTy() ? 0.8 : 0.6);
}

void Estimator::addAccess(const Access *A, bool IsWrite, double Count,
                          const Widening &W, const Surroundings &Around,
                          Demand &D) const {
  if (isInRegister(A, Around))
    return;
  const AccessDigest &Digest = Info[A];
  double &Port = IsWrite ? D.Stores : D.Loads;
  Port += Count;
  bool IsClamped = Digest.Clamped && !Around.IsInterior && !Around.Tile;
  if (IsClamped)
    D.Arithmetic += 2 * Count;
  if (!(Digest.Follows & W.LaneBit))
    return;
  // A buffer is laid out to suit its vectors.
  if (W.LaneBit & outside(A->Target->Scope))
    return;
  std::optional<int64_t> Step = Digest.step(Log2_32(W.LaneBit));
  if (Step == Digest.Bytes && !(IsClamped && (Digest.Clamped & W.LaneBit)))
    return;
  if (!Around.Tile && Step && !IsClamped &&
      std::abs(*Step) <= 4 * Digest.Bytes) {
    // LLVM shuffles reversed and interleaved accesses.
    D.Arithmetic += 2 * Count;
    return;
  }
  Port += Count * (W.Lanes - 1);
  D.Arithmetic += Count * W.Lanes * (IsWrite ? 1.2 : 1);
}

/// Whether each row finds in \p A what the next row reads through another
/// access.
bool Estimator::isReadByNextRow(const Statement *S, const Access *A,
                                DepthMask RowBit) const {
  if (!(Info[A].Follows & RowBit) || A->Target == S->Write->Target)
    return false;
  AccessDigest Before = Info[A];
  for (Linear &Subscript : Before.Subscripts)
    Subscript.Constant -= Subscript[Var::counter(Log2_32(RowBit))];
  return any_of(Info[S].Accesses, [&](const Access *Other) {
    return Other->Target == A->Target && Info[Other].isSameCell(Before);
  });
}

void Estimator::addStatement(const Statement *S, const Widening &W,
                             double Times, const PlanNode *Innermost,
                             const Surroundings &Around, Demand &D) {
  // What follows none of the counters that are still open leaves the loop.
  DepthMask Open = ~Around.Fixed;
  if (Widening Tile = widening(S, Around); Around.Tile)
    Open &= ~(Tile.RowBit | Tile.LaneBit);
  SmallVector<const Expr *, 2> Packed = packed(S, Around);
  SmallPtrSet<const Expr *, 16> Changing;
  auto Count = [&](DepthMask Follows) {
    return Times * (Follows & W.RowBit ? W.Rows : 1) *
           (Follows & W.LaneBit ? W.Vectors : 1);
  };
  // A tile that stores whole vectors to one row after another prefetches those,
  // and one line a step of the rows that its lanes read.
  bool Transposes =
      Around.Tile && Around.Tile->Lanes.Size > 1 && W.Rows == 1 && Innermost &&
      Info[S->Write].isContiguous(Log2_32(W.LaneBit)) &&
      !Info[S->Write].step(Innermost->Scan[*S].Depth.value_or(0)) &&
      !Info.carries({S}, Around.Fixed, Innermost->Scan[*S].Depth.value_or(0)) &&
      any_of(Info[S].Accesses, [&](const Access *A) {
        return !Info[A].step(Log2_32(W.LaneBit));
      });
  auto NoteJumps = [&](const Access *A) {
    std::optional<unsigned> Depth =
        Innermost ? Innermost->Scan[*S].Depth : std::nullopt;
    std::optional<int64_t> Step = Depth ? Info[A].step(*Depth) : 0;
    if (Step && std::abs(*Step) <= Machine::LineBytes) {
      if (!*Step)
        return;
      // A prefetcher follows only so many rows at once.
      double PerLine = double(Machine::LineBytes) / std::abs(*Step);
      double MaxStreams = Transposes ? std::clamp(PerLine, 8.0, 16.0) : 8;
      double Streams = Info[A].Follows & W.RowBit ? W.Rows : 1;
      if (W.LaneBit && !Info[A].step(Log2_32(W.LaneBit)))
        Streams *= W.Lanes * W.Vectors;
      // Nor does it get going within the short rows of a block.
      double Lines = Around.All[S->Id].Values[*Depth] / PerLine;
      if (Streams > MaxStreams)
        Jumping[A] = 1024 / (Streams * Streams);
      else if (!Around.Tile && Around.Blocked & bit(*Depth) && Lines <= 8)
        Jumping[A] = Lines;
      return;
    }
    double Bytes = Info[A].Bytes;
    if (W.LaneBit && Info[A].isContiguous(Log2_32(W.LaneBit)))
      Bytes *= W.Lanes * W.Vectors;
    if (!Transposes || A != S->Write)
      Jumping[A] = std::max(1.0, Bytes / Machine::LineBytes);
  };

  for (const Expr *E : Packed.empty() ? Info[S].Nodes : S->nodes(Packed)) {
    DepthMask Follows = Info.follows(E);
    if (Innermost && !(Follows & Open) &&
        !(E->K == Expr::Read &&
          Info.writes(Innermost->Statements, E->Cell->Target)) &&
        none_of(E->inputs(), [&](auto *I) { return Changing.contains(I); }))
      continue;
    Changing.insert(E);
    unsigned Lanes = Follows & W.LaneBit ? W.Lanes : 1;
    if (is_contained(Packed, E)) {
      D.Loads += Count(Follows);
    } else if (E->K == Expr::Read) {
      bool IsShared = isReadByNextRow(S, E->Cell, W.RowBit);
      addAccess(E->Cell, false, Count(IsShared ? Follows & ~W.RowBit : Follows),
                W, Around, D);
      // Each row needs a pointer, a page, and a choice of address at the edges.
      if (W.Lanes > 1 && (Follows & W.RowBit) && !IsShared &&
          !isInRegister(E->Cell, Around))
        D.Arithmetic += 0.08 * Count(Follows);
      NoteJumps(E->Cell);
      if (E->Guard && !Around.IsInterior)
        D.Arithmetic += Count(Follows) * (M.HasMaskedAccess ? 1 : 3 * Lanes);
    } else if (E->K == Expr::Lookup) {
      D.Loads += Count(Follows) * Lanes;
      D.Arithmetic += Count(Follows) * (Lanes - 1) * 2;
    } else if (E->K == Expr::Operation) {
      addOperation(E, Count(Follows), Lanes, D);
    } else if (E->K == Expr::Member && !Around.IsInterior) {
      D.Arithmetic += 2 * Count(Follows);
    }
  }
  // Rows that share a cell pass its value on in a register.
  double Stores = Count(Info[S->Write].Follows | W.LaneBit);
  addAccess(S->Write, true, Stores, W, Around, D);
  NoteJumps(S->Write);
  if (S->Guard && W.Lanes > 1 && !isInRegister(S->Write, Around))
    // A tile skips the store if no lane has anything to write.
    D.SlowCycles +=
        Stores * (M.HasMaskedAccess ? 16 : 2 * W.Lanes) / (Around.Tile ? 4 : 1);
  if (S->Guard && W.Lanes == 1)
    D.SlowCycles += 1.5 * Count(W.RowBit);
  // A condition on the counters stays in the loop, unless a tile is full.
  if (Innermost && !Around.IsInterior && (Info[S].Conditional & Open))
    D.Arithmetic += Around.Tile ? 1 : 3 * Times * (W.Lanes > 1 ? 3 : 1);
}

/// The cycles from \p From being read to the result of \p S.
double Estimator::latency(const Statement *S, const Access *From) const {
  SmallDenseMap<const Expr *, double, 16> Ready;
  for (const Expr *E : Info[S].Nodes) {
    double Start = E->Cell == From ? 0 : -1;
    for (const Expr *Input : E->inputs())
      Start = std::max(Start, Ready[Input]);
    double Own = E->K != Expr::Operation            ? 0
                 : isLibraryCall(E)                 ? (E->Guard ? 0 : 40)
                 : isSquareRoot(*E)                 ? 18
                 : isIntegerDivision(E)             ? 14
                 : E->Opcode == Instruction::FDiv   ? 13
                 : E->Opcode == Instruction::Mul    ? 3
                 : E->Opcode == Instruction::Select ? 1
                 : !E->Ty->isFloatingPointTy()      ? 1
                 : isMultiplyAdd(E) && M.HasFusedMultiplyAdd
                     ? M.MultiplyAddLatency
                     : M.AddLatency;
    Ready[E] = Start < 0 ? Start : Start + Own;
  }
  return std::max(Ready[S->Stored], 0.0);
}

double Estimator::innermostCycles(const PlanNode &Loop,
                                  const Surroundings &Around) {
  const Statement &Lead = *Info.busiest(Loop.Statements)[0];
  Extent Inside = Around.All[Lead.Id];
  double Trips = Inside.enter(Loop.Scan, Lead);
  unsigned Depth = Loop.Scan[Lead].Depth.value_or(0);

  // Find the recurrences, and whether LLVM may vectorize in spite of them.
  Widening Tile = widening(&Lead, Around);
  double Latency = 0;
  bool IsVectorizable = M.VectorBits && Tile.Lanes == 1;
  auto IsCarried = [&](const Dependence &D) {
    return Depth < D.Signs.size() && D.Signs[Depth] != Dependence::Zero;
  };
  // The many pointers of jammed rows defeat LLVM's own checks for overlap.
  if (Around.Tile)
    Info.forEachDependence(Loop.Statements, Around.Fixed,
                           [&](const Dependence &D) {
                             IsVectorizable &= !IsCarried(D) || D.IsReorderable;
                           });
  if (!Around.IsIndependent)
    Info.forEachDependence(
        Loop.Statements, Around.Fixed | Tile.RowBit | Tile.LaneBit,
        [&](const Dependence &D) {
          if (!IsCarried(D) ||
              (D.SourceAccess &&
               Info[D.SourceAccess].differsByParameter(Info[D.TargetAccess]) &&
               (Info[D.SourceAccess].Follows == Info[D.TargetAccess].Follows)))
            return;
          bool IsForward = D.Source->Id < D.Target->Id ||
                           (D.Source == D.Target && D.SourceAccess &&
                            D.SourceAccess != D.Source->Write &&
                            (Info[D.SourceAccess].Follows & bit(Depth)));
          bool IsReduction =
              D.IsReorderable && (Around.Tile || !Info[D.Source].SumsInMemory);
          IsVectorizable &=
              IsReduction || (IsForward && D.SourceAccess &&
                              (Info[D.SourceAccess].Follows & bit(Depth)));
          // A write that moves past a fixed read feeds it only once.
          if (D.isFlow() && (Info[D.SourceAccess].Follows & bit(Depth)) ==
                                (Info[D.TargetAccess].Follows & bit(Depth)))
            Latency = std::max(Latency, latency(D.Target, D.TargetAccess));
        });

  unsigned WidestBits = 8;
  for (const Statement *S : Loop.Statements) {
    WidestBits = std::max(WidestBits, Info[S].WidestBits);
    IsVectorizable &= none_of(Info[S].Nodes, [](const Expr *E) {
      return E->K == Expr::Operation && (isLibraryCall(E) || E->SetsErrno) &&
             !isSquareRoot(*E);
    });
  }
  double Unrolled = 1;
  auto PerIteration = [&](unsigned Lanes) {
    Demand D;
    for (const Statement *S : Loop.Statements) {
      Widening W = widening(S, Around);
      double Times = 1;
      for (unsigned Inner = 0; Inner < S->depth(); ++Inner)
        if (Inner != Depth &&
            !((Around.Fixed | W.RowBit | W.LaneBit) & bit(Inner)))
          Times *= Around.All[S->Id].Values[Inner];
      Unrolled = std::max(Unrolled, Times);
      if (Lanes > 1) {
        W.LaneBit = bit(Depth);
        W.Lanes = Lanes;
      }
      addStatement(S, W, Times, &Loop, Around, D);
    }
    return D.cycles(M);
  };

  // The core overlaps the end of a short chain with the start of the next.
  double Throughput = PerIteration(1);
  Latency *= Unrolled * Trips / (Trips + 12 / Throughput);
  double Scalar = std::max(Throughput, Latency) + 0.05 * Throughput;
  double Cycles = 3 + Trips * Scalar;
  if (unsigned Lanes = M.VectorBits / WidestBits; IsVectorizable && Lanes > 1) {
    double Left = std::min(Trips, 1.0 * Lanes);
    Cycles = std::min(Cycles,
                      10 + Left * Scalar +
                          (Trips - Left) / Lanes * 1.05 * PerIteration(Lanes));
  }
  return Around.All[Lead.Id].Runs * Cycles;
}

double Estimator::packingCycles(const PlanNode &Tile,
                                const Surroundings &Around) const {
  double Cycles = 0;
  for (const Pack &P : Tile.Packs) {
    const Extent &Scope =
        (P.NumLoopsInside ? Around.Outer.end()[-int(P.NumLoopsInside)]
                          : Around.All)[P.User->Id];
    const Axis &Along = P.AlongLanes ? Tile.Lanes : Tile.Rows;
    Widening W;
    W.LaneBit = P.AlongLanes ? bit(*Along[*P.User].Depth) : 0;
    W.Lanes = P.AlongLanes ? Tile.LanesPerVector : 1;
    Demand D;
    D.Stores = 1;
    for (const Expr *E : postOrder(P.Operand))
      if (E->K == Expr::Read)
        addAccess(E->Cell, false, 1, W, Around, D);
      else if (E->K == Expr::Operation)
        addOperation(E, 1, W.Lanes, D);
    double Panels =
        std::ceil(Scope.Values[*Along[*P.User].Depth] / Along.Size - 1e-6);
    double Slices = 1;
    for (unsigned Depth : P.Depths)
      Slices *= Scope.Values[Depth];
    Cycles += Scope.Runs * Panels *
                  (20 + Slices * Along.Size / W.Lanes * 1.3 * D.cycles(M)) +
              3 * Around.All[P.User->Id].Runs;
  }
  return Cycles;
}

double Estimator::cycles(const PlanNode &Node, Surroundings Around) {
  const Statement *Lead = Info.busiest(Node.Statements)[0];
  if (Node.BorderWidth) {
    // A border is some iterations wide, and runs at the speed of scalar code.
    double Cycles = 0;
    for (const Statement *S : Node.Statements) {
      double Instances = Around.All[S->Id].Runs, Longest = 1;
      for (unsigned Depth = 0; Depth < S->depth(); ++Depth) {
        Instances *= Around.All[S->Id].Values[Depth];
        Longest = std::max(Longest, Around.All[S->Id].Values[Depth]);
      }
      // Its loops are short, so they are slow to start and end mispredicted.
      if (Node.Filters.count(S->Id) && *Node.BorderWidth > 0)
        Cycles += 14 * Instances / Longest;
      if (Node.Filters.count(S->Id))
        Instances *= std::min(1.0, *Node.BorderWidth / Longest);
      Demand D;
      for (const Expr *E : Info[S].Nodes)
        if (E->K == Expr::Operation)
          addOperation(E, 1, 1, D);
      Cycles += Instances * (1 + Info[S].Nodes.size() / 3.0 + 2 * D.SlowCycles);
    }
    // Lockstep serves all tiles but those on the diagonal.
    bool IsInLockstep = any_of(
        Node.Children, [](auto &Child) { return Child.K == PlanNode::Tile; });
    return Cycles / (IsInLockstep ? 2 : 1) + 6 * Around.All[Lead->Id].Runs;
  }
  for (const Statement *S : Node.Statements)
    Around.All[S->Id].Runs *= Node.Share;
  append_range(Around.Held, Node.Held);
  append_range(Around.Expanded, Node.Expanded);
  Around.IsInterior |= Node.IsInterior;
  Around.IsIndependent |= Node.IsIndependent;

  double Runs = Around.All[Lead->Id].Runs, Cycles = 0;
  for (const Access *Cell : Node.Held) {
    Surroundings Unheld;
    Unheld.Tile = Around.Tile;
    Unheld.Expanded = Around.Expanded;
    Widening W = widening(Lead, Around);
    Demand D;
    for (bool IsWrite : {false, true})
      addAccess(Cell, IsWrite, W.Rows * W.Vectors, W, Unheld, D);
    Cycles += Around.Tile ? Runs * D.cycles(M) * 1.5 : 0;
  }

  switch (Node.K) {
  case PlanNode::Leaf: {
    Demand D;
    addStatement(Lead, widening(Lead, Around), 1, nullptr, Around, D);
    return Runs * D.cycles(M);
  }
  case PlanNode::Tile:
    Around.Tile = &Node;
    Cycles += (Info.isUnrolled(Node.Children[0]) ? 0 : 10 * Runs) +
              packingCycles(Node, Around);
    if (Node.Lanes.Size > 1) {
      // The last tile of a row works under masks.
      double Filled = Around.All[Lead->Id].Values[*Node.Lanes[*Lead].Depth];
      Cycles += Runs * std::min(1.0, 2 * (1 - Filled / Node.Lanes.Size)) *
                Node.Rows.Size * Node.Lanes.Size * 4;
    }
    break;
  case PlanNode::Loop:
    if (Node.Scan.Size == 1 && Info.isUnrolled(Node.Children[0]))
      return Cycles + innermostCycles(Node, Around);
    Around.Outer.push_back(Around.All);
    for (const Statement *S : Node.Statements)
      Around.All[S->Id].enter(Node.Scan, *S);
    if (Node.Scan[*Lead].Depth)
      (Node.Scan.Size == 1 ? Around.Fixed : Around.Blocked) |=
          bit(*Node.Scan[*Lead].Depth);
    Cycles += 2 * Runs + 1.5 * Around.All[Lead->Id].Runs;
    break;
  case PlanNode::Sequence:
    break;
  }
  for (const PlanNode &Child : Node.Children)
    Cycles += cycles(Child, Around);
  return Cycles;
}

double polly::estimateComputation(const Survey &Info, const PlanNode &Node,
                                  unsigned Depth, const Extents &All,
                                  JumpingAccesses &Jumping) {
  Surroundings Around;
  Around.All = All;
  Around.Fixed = outside(Depth);
  return Estimator(Info, Jumping).cycles(Node, Around);
}
