//===- FrontCost.cpp - The cycles of a front ------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Estimate.h"
#include "Prices.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Transforms/Polly/Plan/Fronts.h"

using namespace llvm;
using namespace llvm::polly;

/// In cycles: for a value to reach the next lane, to come back from memory, and
/// to begin a strip.
static constexpr double ShiftLatency = 4, MemoryLatency = 12, StripCycles = 150;
/// How much longer a step with masks takes, and how much the shortest operation
/// on vectors.
static constexpr double MaskedShare = 2, MaskedCycles = 18, LeastLatency = 1.5;
/// Without predicates: how much longer lanes with a lag take than their
/// operations, which need more registers than there are, and more blends.
static constexpr double PlainVectorSlack = 1.5;

static double vectorsOf(const Machine &M, const Type *Ty, unsigned Lanes) {
  return std::max(1.0, double(Lanes) * Ty->getScalarSizeInBits() *
                           std::max(M.VScale, 1u) / M.VectorBits);
}

/// What one step spends on moving the cells of \p W.
static Demand priceWindow(const Machine &M, const Front &F, const Window &W,
                          unsigned Lanes) {
  const Window::Tap &First = W.Taps[0];
  double Vectors = vectorsOf(M, First.Cell->Ty, Lanes);
  bool IsWritten = any_of(
      W.Taps, [](const Window::Tap &T) { return T.Cell == T.User->Write; });
  // Wide vectors without predicates take two instructions to shift.
  double Shift = Vectors * (M.VectorBits > 128 && !M.HasPredicates ? 1.2 : 0.6);
  Demand D;
  if (!W.IsTable) {
    D.Arithmetic = Shift + IsWritten;
    D.Loads = 1;
    D.Stores = IsWritten;
    return D;
  }
  double Pieces = (W.IsLoaded + IsWritten) * double(Lanes) / F.Chunk;
  D.Arithmetic = Pieces * (0.6 * Log2_32(F.Chunk) + 1);
  D.Loads = D.Stores = 2.5 * Pieces;
  if (!W.IsDense)
    D.Arithmetic = D.Loads = D.Stores = Pieces * (F.Chunk + 3);
  SmallVector<std::pair<int64_t, int64_t>, 4> Shifted;
  for (const Window::Tap &T : W.Taps)
    if (T.Rows && !is_contained(Shifted, std::pair(T.Rows, T.Offset))) {
      Shifted.emplace_back(T.Rows, T.Offset);
      D.Arithmetic += Shift;
      D.Loads += std::abs(T.Rows);
    }
  return D;
}

/// The longest way from what the step before has written to a write.
static double findLatency(const Survey &Info, const PlanNode &Tile) {
  const Front &F = *Tile.Stagger;
  SmallPtrSet<const Access *, 8> Carried;
  Info.forEachDependence(
      Tile.Statements, outside(F.Depth), [&](const Dependence &D) {
        if (D.isFlow() && (D.Level == F.columnDepth() ||
                           (D.Level == F.rowDepth() && F.Lag == 1)))
          Carried.insert(D.TargetAccess);
      });
  double Longest = 0;
  for (const Statement *S : Tile.Statements) {
    SmallDenseMap<const Expr *, double, 16> Ready;
    for (const Expr *E : Info[S].Nodes) {
      const Window::Tap *T = F.find(E->Cell).second;
      double Start = -1;
      if (Carried.contains(E->Cell))
        Start = T ? (T->Rows ? ShiftLatency : 0)
                : E->Cell->Target->isVariable() ||
                        Info.isAmong(E->Cell, Tile.Children[0].Held)
                    ? 0
                    : MemoryLatency;
      for (const Expr *Input : E->inputs())
        Start = std::max(Start, Ready[Input]);
      if (Start >= 0 && E->K == Expr::Operation)
        Start += std::max(latencyOf(Info.Target, E), LeastLatency);
      Longest = std::max(Longest, Ready[E] = Start);
    }
  }
  return Longest;
}

double polly::estimateFront(const Survey &Info, const PlanNode &Tile,
                            const Extent &Busiest) {
  const Machine &M = Info.Target;
  const Front &F = *Tile.Stagger;
  unsigned Lanes = Tile.Lanes.Size;
  unsigned Row = F.rowDepth(), Column = F.columnDepth();
  DepthMask Varying = bit(Row) | (F.Lag ? bit(Column) : 0);
  // In a steady step all lanes run all statements, as two triangles never do.
  Group Hot = Info.busiest(Tile.Statements);
  bool IsNeverSteady = any_of(Hot, [&](const Statement *S) {
    return S->Loops != Hot[0]->Loops && Info[S->Loops.back()].Coupled;
  });
  Demand D;
  double Registers = 0;
  for (const Window &W : F.Windows) {
    D.add(1, IsNeverSteady && W.IsTable
                 ? priceAccess(M, W.Taps[0].Cell->Ty, Lanes, Spacing::Apart,
                               /*IsWrite=*/false, /*IsMasked=*/true)
                 : priceWindow(M, F, W, Lanes));
    Registers += W.Width * vectorsOf(M, W.Taps[0].Cell->Ty, Lanes);
  }
  for (const Access *Held : Tile.Children[0].Held)
    Registers += vectorsOf(M, Held->Ty, Lanes);
  D.Loads += std::max(0.0, Registers + 4 - M.VectorRegisters);
  D.Stores += std::max(0.0, Registers + 4 - M.VectorRegisters) / 2;

  for (const Statement *S : Tile.Statements) {
    if (S->depth() <= F.Depth + 1 || Info[S].Pinned)
      continue;
    auto PricePlain = [&](const Access *A) {
      if (F.find(A).first || A->Target->isVariable() ||
          !(Info[A].Follows & bit(Column)))
        return;
      // A buffer is laid out to suit its vectors.
      if (A->Target->Scope <= F.Depth && (Info[A].Follows & Varying) &&
          (!Info[A].step(Row) || (F.Lag && !Info[A].step(Column))))
        D.add(1, priceAccess(M, A->Ty, Lanes, Spacing::Apart, A == S->Write,
                             /*IsMasked=*/true));
      else
        (A == S->Write ? D.Stores : D.Loads) +=
            Info[A].Follows & Varying ? vectorsOf(M, A->Ty, Lanes) : 1;
    };
    PricePlain(S->Write);
    bool IsMasked = Info[S].Conditional || Info[S].Holed;
    if (S->OnlyIf || IsMasked)
      D.Arithmetic += vectorsOf(M, S->Write->Ty, Lanes);
    for (const Expr *E : Info[S].Nodes) {
      unsigned Own = Info.follows(E) & Varying ? Lanes : 1;
      // Idle lanes are cleared and silenced, by each statement for itself.
      if (IsMasked && Own > 1 && !M.HasPredicates &&
          (E->Opcode == Instruction::FCmp ||
           (E->Cell && E->Ty->isFloatingPointTy())))
        D.Arithmetic += vectorsOf(M, (E->Cell ? E : E->Operands[0])->Ty, Own) *
                        (E->Cell ? 1 : 2);
      if ((!IsMasked && Tile.contains(Info[S].Repeats.lookup(E))) ||
          (!E->Cell && !(Info.follows(E) & bit(Column)) &&
           none_of(postOrder(E), [&](const Expr *Input) {
             return Input->Cell &&
                    Info.writes(Tile.Statements, Input->Cell->Target);
           })))
        continue;
      if (E->K == Expr::Operation)
        D.add(1, priceOperation(M, E, Own));
      else if (E->K == Expr::Lookup)
        D.add(1,
              priceAccess(M, E->Ty, Own, Spacing::Computed, false, E->OnlyIf));
      else if (E->Cell)
        PricePlain(E->Cell);
    }
  }

  double Throughput =
             D.cycles(M) * (F.Lag && !M.HasPredicates ? PlainVectorSlack : 1),
         Latency = findLatency(Info, Tile);
  double Steady =
      std::max(Throughput, Latency) + 0.3 * std::min(Throughput, Latency);
  double Masked = std::max(Steady, MaskedShare * Throughput) + MaskedCycles;
  // A strip ramps up and down, and the last one may not be full.
  double Ramp = F.Lag * (Lanes - 1.0), Columns = Busiest.Values[Column];
  double Steps = Columns + Ramp + F.Chunk / 2.0;
  double Full = std::max(0.0, 1 - 1 / std::ceil(Busiest.Whole[Row] / Lanes));
  double SteadySteps =
      IsNeverSteady ? 0 : Full * std::max(0.0, Columns - Ramp - 2 * F.Chunk);
  return Busiest.Runs *
         (StripCycles + SteadySteps * Steady + (Steps - SteadySteps) * Masked);
}
