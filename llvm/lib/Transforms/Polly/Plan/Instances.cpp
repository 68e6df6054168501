//===- Instances.cpp - What one instance demands of a core ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Computation.h"
#include "llvm/Analysis/Polly/Math/Budget.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Polly/Plan/Sums.h"

using namespace llvm;
using namespace llvm::polly;

bool Computation::isInRegister(const Access *A,
                               const Surroundings &Around) const {
  return (A->Target->isVariable() &&
          !is_contained(Around.Expanded, A->Target)) ||
         Info.isAmong(A, Around.Held);
}

/// Whether LLVM fails to pass \p A from one store to the next load in a
/// register.
bool Computation::isStoredByEach(const Access *A, const Widening &W,
                                 const Surroundings &Around) const {
  return Around.Tile && W.Lanes > 1 && !isInRegister(A, Around) &&
         !Around.isCached(A) &&
         (Around.Masked || !Info[A].isContiguous(Log2_32(W.LaneBit)));
}

SmallVector<const Expr *, 2>
Computation::packed(const Statement *S, const Surroundings &Around) const {
  SmallVector<const Expr *, 2> Result;
  if (Around.Tile)
    for (const Pack &P : Around.Tile->Packs)
      if (P.User == S)
        Result.push_back(P.Operand);
  return Result;
}

Widening Computation::widening(const Statement *S,
                               const Surroundings &Around) const {
  Widening W;
  if (const PlanNode *Tile = Around.Tile) {
    if ((W.Rows = Tile->Rows.Size) > 1)
      W.RowBit = bit(*Tile->Rows[*S].Depth);
    if (Tile->Lanes.Size > 1) {
      W.LaneBit = bit(*Tile->Lanes[*S].Depth);
      W.Lanes = Tile->LanesPerVector;
      W.Vectors = Around.Masked ? Around.Vectors : Tile->Lanes.Size / W.Lanes;
    }
  }
  return W;
}

Demand Computation::access(const Access *A, bool IsWrite, bool IsTested,
                           const Widening &W,
                           const Surroundings &Around) const {
  // LLVM shuffles accesses that are reversed, or up to this many cells apart.
  constexpr int64_t MaxInterleaving = 4;
  if (isInRegister(A, Around))
    return {};
  const AccessDigest &Digest = Info[A];
  bool IsClamped =
      Digest.Clamped && !Around.IsInterior && (!Around.Tile || Around.Masked);
  bool HasLanes = Digest.Follows & W.LaneBit;
  std::optional<int64_t> Step = HasLanes ? Digest.step(Log2_32(W.LaneBit)) : 0;
  Spacing Lie = Spacing::Apart;
  // A buffer is laid out to suit its vectors.
  if ((W.LaneBit & outside(A->Target->Scope)) || Around.isCached(A))
    Lie = Spacing::Adjacent;
  else if ((IsClamped && (Digest.Clamped & W.LaneBit)) || (A->Row && !Step))
    Lie = Spacing::Computed;
  else if (Digest.HasStride && !IsOriginal)
    Lie = Spacing::Apart;
  else if (Step == Digest.Bytes)
    Lie = Spacing::Adjacent;
  else if (Step && std::abs(*Step) <= MaxInterleaving * Digest.Bytes &&
           (!Around.Tile || Around.Tile->Lanes.Size == 1 ||
            (!M.VScale &&
             (*Step == -Digest.Bytes || (*Step > 0 && M.hasMasks(A->Ty) &&
                                         (!IsWrite || M.HasPredicates))))))
    Lie = hasShuffles(M, A->Ty, W.Lanes, std::abs(*Step) / Digest.Bytes)
              ? Spacing::Interleaved
              : Spacing::Apart;
  if (Lie == Spacing::Apart && W.Seen &&
      W.Seen->Reaches == Preview::Fate::Never)
    Lie = Spacing::Interleaved;
  double Transposed = Lie == Spacing::Apart && W.Transposing &&
                              Digest.isContiguous(*W.Transposing)
                          ? W.Transposed
                          : 0;
  if (W.gathers() && Lie >= Spacing::Apart)
    Lie = Spacing::Gathered;
  bool IsMasked =
      !Around.isCached(A) && (IsTested || (Digest.Follows & Around.Masked));
  Demand D;
  D.add(1 - Transposed,
        priceAccess(M, A->Ty, HasLanes ? W.Lanes : 1, Lie, IsWrite, IsMasked));
  if (Transposed)
    D.add(Transposed, priceAccess(M, A->Ty, W.Lanes, Spacing::Interleaved,
                                  IsWrite, IsMasked));
  D.Arithmetic += IsClamped ? 2 : 0;
  if (!HasLanes && (Digest.Follows & Around.Masked) && !Around.isCached(A))
    D.Others += rates::IdleRow;
  D.Pointers = Lie == Spacing::Apart && HasLanes && Transposed < 0.5 &&
                       (Digest.NeedPointers & W.LaneBit)
                   ? W.Lanes * rates::LanePointer
                   : 0;
  return D;
}

Demand Computation::lookup(const Expr *E, const Widening &W,
                           bool IsMasked) const {
  unsigned Lanes = Info.follows(E) & W.LaneBit ? W.Lanes : 1;
  bool IsAdjacent = Lanes > 1 && Info.looksAlongRow(E, Log2_32(W.LaneBit));
  return priceAccess(M, E->Ty, Lanes,
                     IsAdjacent    ? Spacing::Adjacent
                     : W.gathers() ? Spacing::Gathered
                                   : Spacing::Computed,
                     false, IsMasked);
}

void Computation::noteJumps(const Statement *S, const Access *A,
                            const Widening &W, const PlanNode *Innermost,
                            const Surroundings &Around) {
  // A buffer is laid out to suit its vectors.
  if (!Innermost || !Innermost->Scan[*S].Depth ||
      (W.LaneBit & outside(A->Target->Scope)) || Around.isCached(A))
    return;
  unsigned Depth = *Innermost->Scan[*S].Depth;
  // A tile that stores whole vectors to one row after another prefetches those,
  // and one line a step of the rows that its lanes read.
  bool Transposes = Around.Tile && Around.Tile->Lanes.Size > 1 && W.Rows == 1 &&
                    Info[S->Write].isContiguous(Log2_32(W.LaneBit)) &&
                    !Info[S->Write].step(Depth) &&
                    !Info.carries({S}, Around.Fixed, Depth) &&
                    any_of(Info[S].Accesses, [&](const Access *Read) {
                      return !Info[Read].step(Log2_32(W.LaneBit));
                    });
  std::optional<int64_t> Step = Info[A].step(Depth);
  if (Step && std::abs(*Step) <= Machine::LineBytes) {
    if (!*Step)
      return;
    // A prefetcher follows only so many rows at once.
    double PerLine = double(Machine::LineBytes) / std::abs(*Step);
    double MaxStreams = Transposes ? std::clamp(PerLine, 8.0, 16.0) : 8;
    double Streams = Info[A].Follows & W.RowBit ? W.Rows : 1;
    if (W.LaneBit && !Info[A].step(Log2_32(W.LaneBit)))
      Streams *= W.Lanes * W.Vectors;
    // Each plane that an unrolled loop goes through has as many.
    for (unsigned Inner = Depth + 1; Streams > 1 && Inner < S->depth(); ++Inner)
      if (Info.isTiny(S->Loops[Inner]) && !Info[A].step(Inner))
        Streams *= Around.All[S->Id].Values[Inner];
    // Nor does it get going within the short rows of a block.
    double Lines = Around.All[S->Id].Values[Depth] / PerLine;
    if (Streams > MaxStreams)
      Noted.Surprise[A] = std::min(1.0, Streams / rates::ManyStreams);
    else if (!Around.Tile && Around.Blocked & bit(Depth))
      Noted.Surprise[A] = overflow(rates::FirstLines, Lines);
    return;
  }
  double Bytes = Info[A].Bytes;
  if (W.LaneBit && Info[A].isContiguous(Log2_32(W.LaneBit)))
    Bytes *= W.Lanes * W.Vectors;
  if (Transposes && A == S->Write)
    return;
  const Extent &Own = Around.All[S->Id];
  double Stride = 0;
  for (auto [Subscript, Pitch] :
       zip(Info[A].Subscripts, findPitches(Info, *S, A, Own)))
    Stride += std::abs(Subscript[Var::counter(Depth)]) * Pitch;
  // A few rows are as many streams, and a short stride is soon found out.
  Noted.Surprise[A] = overflow(Own.Values[Depth], rates::FewRows) * Stride /
                      (Stride + rates::NearBytes) /
                      std::sqrt(std::max(1.0, Bytes / Machine::LineBytes));
}

/// The cycles to fill \p C and to write it back.
double Computation::cachingCycles(const Cache &C,
                                  const Surroundings &Around) const {
  // The accesses of a cache differ, as the parts of a complex number do, or
  // cover much the same cells.
  double Cells = 0, Runs = 0;
  bool IsContiguous = true, Transposes = !M.VScale;
  for (const auto &[S, A] : C.Uses) {
    const Extent &Own = Around.All[S->Id];
    unsigned Lane = *C.Lanes[*S].Depth;
    double Count = std::max<int64_t>(std::abs(C.Slopes.back()), 1);
    for (unsigned Depth = 0; Depth < S->depth(); ++Depth)
      if (Depth != Lane && (Info[A].Follows & bit(Depth)))
        Count *=
            Own.Values[Depth] *
            std::max<int64_t>(
                std::abs(Info[A].Subscripts.back()[Var::counter(Depth)]), 1);
    // Counters that share a subscript may also fill each other's gaps.
    double Box = std::max<int64_t>(std::abs(C.Slopes.back()), 1);
    for (const Linear &Subscript : Info[A].Subscripts) {
      double Length = 1;
      for (auto [V, Factor] : Subscript.Coefficients)
        if (isCounter(V) && V.Index != Lane)
          Length += std::abs(Factor) * Own.Values[V.Index] - std::abs(Factor);
      Box *= Length;
      if (&Subscript == &Info[A].Subscripts.back())
        Transposes &= Length >= 4 && !C.Slopes.back();
    }
    Cells = std::max(Cells, std::min(Count, Box));
    Runs = std::max(Runs, Own.Runs);
    IsContiguous &= Info[A].isContiguous(Lane);
  }
  Demand D;
  for (bool IsWrite : {false, true})
    if (!IsWrite || C.isWritten())
      for (bool IsInCache : {false, true})
        D.add(1, priceAccess(M, C.Uses[0].Cell->Ty, C.LanesPerVector,
                             IsInCache || IsContiguous ? Spacing::Adjacent
                             : Transposes              ? Spacing::Interleaved
                                                       : Spacing::Apart,
                             IsWrite != IsInCache, false));
  // One that is large is written out, read, and perhaps read again.
  double Bytes = Cells * C.Lanes.Size * Info[C.Uses[0].Cell].Bytes;
  double Misses = rates::Stream2 * overflow(Bytes, M.AmpleCaches[1]) +
                  rates::Stream3 * overflow(Bytes, M.AmpleCaches[2] / 2.0);
  return Runs * (Cells * C.Lanes.Size / C.LanesPerVector * rates::CachingSlack *
                     D.cycles(M) +
                 (2 + C.isWritten()) * Misses * Bytes / Machine::LineBytes);
}

/// Whether \p S sums the absolute differences of a row of bytes whose length
/// suits the instruction for that, as a search for motion does.
static bool sumsByteDifferences(const Survey &Info, const Statement &S) {
  const LoopDigest &Row = Info[S.Loops.back()];
  auto IsByte = [&](const Expr *E) {
    return E->Opcode == Instruction::ZExt && E->Operands[0]->Cell &&
           E->Operands[0]->Ty->isIntegerTy(8) &&
           Info[E->Operands[0]->Cell].isContiguous(S.depth() - 1);
  };
  return Row.IsConstant && *Row.MaxTrips % 8 == 0 &&
         S.Stored->Opcode == Instruction::Add &&
         any_of(S.Stored->Operands, [&](const Expr *Term) {
           const auto *Call = dyn_cast_or_null<IntrinsicInst>(Term->Source);
           return Call && Call->getIntrinsicID() == Intrinsic::abs &&
                  Term->Operands[0]->Opcode == Instruction::Sub &&
                  all_of(Term->Operands[0]->Operands, IsByte);
         });
}

/// The lanes of the type of \p E that cost as much as \p Lanes of the integers
/// that LLVM has been seen to make do with. Zero if \p E is then needless.
static unsigned narrowLanes(const Expr *E, unsigned Lanes,
                            const Preview::Fate &Seen) {
  if (!E->Ty->isIntegerTy() || !Seen.WidestBits)
    return Lanes;
  unsigned Bits = E->Ty->getIntegerBitWidth();
  if (isa_and_nonnull<TruncInst, ZExtInst, SExtInst>(E->Source) &&
      std::min(Bits, E->Operands[0]->Ty->getScalarSizeInBits()) >=
          Seen.WidestBits)
    return 0;
  return Bits > Seen.WidestBits ? std::max(Lanes * Seen.WidestBits / Bits, 2u)
                                : Lanes;
}

/// The demands of one instance, or of one for each row and lane.
Demand Computation::statement(const Statement *S, const Widening &W,
                              const PlanNode *Innermost,
                              const Surroundings &Around) {
  chargeBudget(Info[S].Nodes.size());
  if (Around.All[S->Id].IsIdle)
    return {};
  // What follows none of the counters that are still open leaves the loop.
  DepthMask Open = ~Around.Fixed;
  if (Widening Tile = widening(S, Around); Around.Tile)
    Open &= ~(Tile.RowBit | Tile.LaneBit);
  // The copies of an unrolled loop share what does not follow its counter.
  DepthMask Unrolled =
      Innermost ? Open & ~bit(Innermost->Scan[*S].Depth.value_or(0)) : 0;
  auto Count = [&](DepthMask Follows) {
    double Result = (Follows & W.RowBit ? W.Rows : 1) *
                    (Follows & W.LaneBit ? W.Vectors : 1);
    for (Follows &= Unrolled & outside(S->depth()); Follows;
         Follows &= Follows - 1)
      Result *= Around.All[S->Id].Values[countr_zero(Follows)];
    return Result;
  };
  // What follows only the counters of unrolled loops is a constant in each
  // copy.
  auto IsKnown = [&](DepthMask Follows) {
    return !Around.Tile && Follows && !(Follows & ~Unrolled);
  };
  auto IsFolded = [&](const Expr *E) {
    const Expr *Decisive =
        E->Opcode == Instruction::Select ? E->Operands[0] : E;
    return IsKnown(Info.follows(Decisive)) &&
           all_of(postOrder(Decisive), [](const Expr *Part) {
             return is_contained({Expr::Index, Expr::Member, Expr::Operation},
                                 Part->K) ||
                    isa_and_nonnull<Constant>(Part->Source);
           });
  };
  ArrayRef<const Expr *> Tests =
      ArrayRef(Info[S].Tests)
          .drop_front(std::min<size_t>(Around.Settled, Info[S].Tests.size()));
  bool IsTested = !Tests.empty(), HasLanes = W.Lanes > 1;
  // LLVM takes a condition that its loop does not change out of the original.
  const Expr *ReadsIf = Info[S].ReadsIf;
  bool IsUnswitched = IsOriginal && ReadsIf && !(Info.follows(ReadsIf) & Open);
  const Extent &Left = Around.All[S->Id];
  // Each row, and each copy in an unrolled loop, may need a register.
  auto CountPointers = [&](const Access *A) {
    return Innermost && !isInRegister(A, Around) && !Around.isCached(A)
               ? Count(Info[A].NeedPointers)
               : 0;
  };
  // Scalars branch around what vectors mask.
  const Expr *Branch = HasLanes       ? nullptr
                       : IsTested     ? S->OnlyIf
                       : IsUnswitched ? nullptr
                                      : ReadsIf;
  SmallVector<const Expr *, 16> Tested =
      postOrder(IsTested ? Tests : ArrayRef(ReadsIf));
  if (const Expr *If = IsTested ? S->OnlyIf : ReadsIf;
      HasLanes && If && (Info.follows(If) & W.LaneBit))
    Noted.SkipNothing |= uint64_t(1) << S->Id;
  double Alternatives = Branch && IsTested ? Info[S].Alternatives : 1;
  double Taken =
      Branch && (IsTested || IsOriginal) && Alternatives == 1 ? Frequency : 1;

  SmallVector<const Expr *, 2> Packed = packed(S, Around);
  SmallVector<const Expr *, 4> Roots(Tests);
  Roots.append({S->Stored, S->Write->Row});
  SmallDenseMap<const Expr *, DepthMask, 64> Varies;
  // A tile makes the tests of a complex product once for the whole sum.
  bool HoldsSum = Around.Tile && Around.Tile->Lanes.Size > 1 &&
                  isInRegister(S->Write, Around);
  SmallPtrSet<const Expr *, 8> Spared;
  if (HoldsSum)
    Spared = findSparedNodes(*S);
  Demand D;
  if (IsOriginal && Innermost && sumsByteDifferences(Info, *S)) {
    double Cells = std::min<double>(*Info[S->Loops.back()].MaxTrips, 16);
    D.Loads = D.Arithmetic = 2 * W.Lanes * Count(~0u) / Cells;
    return D;
  }
  if (std::optional<NarrowSum> Sum =
          HoldsSum ? findNarrowSum(Info, *S, *Around.Tile) : std::nullopt) {
    double Share = 1.0 / Sum->Dot.terms();
    D.Arithmetic =
        Share * (W.Rows + 1) * W.Vectors * (Sum->Dot.Accumulates ? 1 : 1.5);
    D.Loads = Share * (W.Rows + W.Vectors);
    return D;
  }
  for (const Expr *E : S->OnlyIf || !Packed.empty() ? postOrder(Roots, Packed)
                                                    : Info[S].Nodes) {
    DepthMask Follows = Info.follows(E);
    bool IsInTest = is_contained(Tested, E);
    bool IsMasked = (E->OnlyIf && !IsUnswitched &&
                     !(Around.IsInterior && E->OnlyIf->K == Expr::Member)) ||
                    (IsTested && HasLanes && !IsInTest);
    // What the loop writes is read anew, and so is what a tile reads under a
    // mask.
    DepthMask Own = Follows;
    if (E->Cell && Innermost &&
        (Info.writes(Innermost->Statements, E->Cell->Target) ||
         (Around.Tile && (IsMasked || (Around.Masked & Follows)) &&
          !isInRegister(E->Cell, Around))))
      Own |= Open;
    // Nor does LLVM move a call that may set errno.
    if (IsOriginal && E->SetsErrno)
      Own |= Open;
    for (const Expr *Input : E->inputs())
      Own |= Varies.lookup(Input);
    // Each row finds what the one before has written.
    Varies[E] =
        Own | (E->Cell && E->Cell->Target == S->Write->Target ? W.RowBit : 0);
    if ((Innermost && !(Own & Open)) || IsFolded(E) || Spared.contains(E) ||
        (!Spared.empty() && selectsRareCall(E)))
      continue;
    // LLVM computes once what statements in one block have in common.
    if (const Statement *Earlier = Info[S].Repeats.lookup(E);
        Earlier && Innermost && Innermost->contains(Earlier) && !IsTested &&
        !IsMasked && (IsOriginal || !Around.Tile))
      continue;
    // Under a test, the rows of a tile share nothing.
    double Times =
        Count(IsTested && Around.Tile ? ~0u : Own) * (IsInTest ? 1 : Taken);
    unsigned Lanes = Follows & W.LaneBit ? W.Lanes : 1;
    if (is_contained(Packed, E)) {
      D.Loads += Times;
    } else if (E->K == Expr::Read) {
      bool IsShared = !IsTested && (Info[E->Cell].ReadByNext & W.RowBit);
      // A cell that the copies of an unrolled loop share stays in a register.
      if (Own != Follows && !Around.Masked)
        Times /= Count(Unrolled & ~Follows);
      D.add(IsShared ? Times / W.Rows : Times,
            access(E->Cell, false, IsMasked, W, Around));
      if (!IsShared && !Info.isAmong(E->Cell, S->Write))
        D.Pointers += CountPointers(E->Cell);
      if (Around.Tile && HasLanes && (Follows & W.RowBit) && !IsShared &&
          !isInRegister(E->Cell, Around) && !Around.isCached(E->Cell))
        D.Arithmetic += rates::UnpackedRow * Times;
      noteJumps(S, E->Cell, W, Innermost, Around);
    } else if (E->K == Expr::Lookup) {
      D.add(Times, lookup(E, W, IsMasked || Around.Masked));
      // The program's order is taken to suit the addresses that its data give.
      if (Around.Tile || Around.Blocked ||
          (Innermost && Innermost->Scan[*S].Depth != S->depth() - 1))
        D.Stalls +=
            Times *
            (Lanes > 1 && Info.looksAlongRow(E, Log2_32(W.LaneBit)) ? 1
                                                                    : Lanes) *
            rates::StrayLookupCycles *
            overflow(scatteredBytes(Info, *S, E, Left), M.AmpleCaches[1]);
    } else if (E->K == Expr::Operation) {
      // The branch has its own price, which covers its comparison.
      if (IsOriginal && Branch &&
          (E == Branch || (E->Opcode == Instruction::Select && !E->Source)))
        continue;
      if (W.Seen && Lanes > 1 && !(Lanes = narrowLanes(E, Lanes, *W.Seen)))
        continue;
      D.add(Times * (IsOriginal && !HasLanes && !ReadsIf
                         ? Info[S].Shares.lookup(E)
                         : 1),
            priceOperation(M, E, Lanes, Packed));
    } else if (E->K == Expr::Member && !Around.IsInterior) {
      // Vectors compare 64-bit positions, for each case. A full tile has none.
      bool IsWide = Lanes > 1 && (!Around.Tile || Around.Masked);
      D.Arithmetic +=
          2 * Times *
          (IsWide ? E->Condition.numDisjuncts() * Lanes * 64.0 / M.VectorBits
                  : 1);
    }
  }

  // Rows that share a cell pass its value on in a register.
  double Stores = Count(Info[S->Write].Follows | W.LaneBit |
                        (IsTested || isStoredByEach(S->Write, W, Around)
                             ? W.RowBit | Unrolled
                             : 0));
  D.Pointers += CountPointers(S->Write);
  D.add(Stores * Taken,
        access(S->Write, true, IsTested && HasLanes, W, Around));
  noteJumps(S, S->Write, W, Innermost, Around);
  if (W.Rows > 1 && !(Info[S->Write].Follows & W.RowBit) &&
      isStoredByEach(S->Write, W, Around))
    D.Stalls += Stores * rates::SharedCellCycles;
  // A masked load waits for a store that only its idle lanes overlap.
  if ((Around.Masked & Info[S->Write].Follows & W.LaneBit) &&
      !isInRegister(S->Write, Around) && !Around.isCached(S->Write) &&
      Left.count(W.LaneBit) < W.Lanes &&
      any_of(drop_begin(Info[S].Accesses),
             [&](const Access *A) { return A->Target == S->Write->Target; }))
    D.Stalls += Stores * rates::ShortRowCycles;
  // A tile skips a store if no lane has anything to write.
  if (IsTested && HasLanes && Around.Tile && Around.Tile->Lanes.Size > 1 &&
      !Around.isCached(S->Write))
    D.add(Stores, priceBranch(std::pow(1 - Frequency, W.Lanes),
                              Left.count(Info.follows(S->OnlyIf)) / W.Lanes));
  if (Branch)
    D.add(Count(W.RowBit | Varies.lookup(Branch) | Info.follows(Branch)),
          priceBranch(Info.follows(Branch) & Open ? Frequency : 1,
                      Left.count(Info.follows(Branch))));
  // Idle lanes are blended out, unless packs have silenced them.
  if (Around.Masked && Packed.size() < 2)
    D.Arithmetic += Stores * (M.HasPredicates ? 0.5 : 1);
  // A condition on the counters stays in the loop, unless a tile is full.
  // The program has that of a band in its bounds.
  if (Innermost && !Around.IsInterior && (Info[S].Conditional & Open) &&
      !IsKnown(Info[S].Conditional) && !(IsOriginal && S->Loops.back()->IsBand))
    D.Arithmetic += Around.Tile ? 1 : Count(Unrolled) * (HasLanes ? 9 : 3);
  // At an edge, each step makes its masks anew from 32-bit positions.
  if (Around.Masked && HasLanes && (Info[S].Conditional & Open)) {
    double Vectors = W.Vectors * std::max(W.Lanes * 32.0 / M.VectorBits, 1.0);
    for (const Linear &C : Info[S].Conditions)
      D.Arithmetic +=
          (C[Var::counter(Log2_32(W.LaneBit))] ? Vectors : 0.5) *
          std::max<double>(2 * W.Rows, M.HasPredicates ? 0 : rates::StepMask);
  }
  // No NaN silences a comparison, so that needs a mask for each operand.
  if (Around.Masked && HasLanes && !M.HasPredicates)
    for (const Expr *E : Info[S].Nodes)
      if (E->Opcode == Instruction::FCmp && mayRaise(*E))
        D.Arithmetic += W.Rows * W.Vectors *
                        (Info[S].Conditional & Open ? rates::SilencedComparison
                                                    : E->Operands.size());
  Demand Result;
  // LLVM pairs up the scalars of partners.
  Result.add((IsUnswitched && !Around.IsUnswitched ? Frequency : 1) *
                 (IsOriginal && !HasLanes && Info[S].Partner
                      ? rates::PairedShare
                      : 1) /
                 Alternatives,
             D);
  return Result;
}
