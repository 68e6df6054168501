//===- Rates.h - The constants of the cost model ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// They are fitted to the times of random nests, before and after, so each also
/// stands for what tends to come with it. See polly/docs/targets.md.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_POLLY_PLAN_RATES_H
#define LLVM_LIB_TRANSFORMS_POLLY_PLAN_RATES_H

namespace llvm::polly::rates {

/// The core, in operations a cycle. Machine has the ports for arithmetic.
inline constexpr double Width = 4.6, LoadPorts = 2, StorePorts = 1.3,
                        ShufflePorts = 2;

/// The share of an arithmetic port that one operation takes, where a
/// multiply-add takes all.
inline constexpr double RealOperation = 0.78, VectorIntegerOperation = 0.51,
                        IntegerOperation = 1;

/// What counts of each instruction beyond the first that LLVM's tables give an
/// operation, and the most of those for a lane.
inline constexpr double FurtherInstruction = 0.82, MostPerLane = 7.3;

/// In operations: what a vector as long as a line adds to its load and to its
/// store.
inline constexpr double LineLoad = 0.69, LineStore = 1.5;

/// The share of a port that the load of an integer takes.
inline constexpr double IntegerLoad = 0.75;

/// In arithmetic operations: what a tile pays for each load from a row that it
/// has not packed.
inline constexpr double UnpackedRow = 0.15;

/// In cycles for each row of a tile that updates the same cell in memory.
inline constexpr double SharedCellCycles = 5;

/// In operations: to keep a row at an edge from loading its scalar.
inline constexpr double IdleRow = 3.2;

/// The lines at the start of a row that no prefetcher foresees.
inline constexpr double FirstLines = 5.2;

/// In operations for a lane that lies apart: to move it into and out of a
/// vector, to make its address, to do so under a mask, and to branch on that
/// mask.
inline constexpr double InsertLane = 0.89, ExtractLane = 0.88, LaneAddress = 1,
                        LaneMask = 1.1, LaneBranch = 1.2;

/// In operations for a vector: to shuffle it out of its neighbours, and to mask
/// it with a predicate or with a vector.
inline constexpr double Interleaving = 2, PredicateAccess = 0.68,
                        MaskAccess = 0.83;

/// In operations, where masks are vectors: to make one for a step of a loop,
/// and to keep the idle lanes of such a step out of a comparison.
inline constexpr double StepMask = 5, SilencedComparison = 4;

/// The registers that are free for addresses, those that a lane of its own row
/// takes, and the operations for each one more.
inline constexpr double SpareRegisters = 11, LanePointer = 1.6,
                        SpilledPointer = 0.7;

/// In operations for an iteration: of a loop that LLVM may unroll, and of one
/// in a tile.
inline constexpr double LoopStep = 1, TileStep = 2.5;

/// In cycles of a unit that is not pipelined: for a lane, and for a whole
/// vector or scalar.
inline constexpr double GatherLaneCycles = 0.82, ScatterLaneCycles = 0.93,
                        PredicateStoreCycles = 3.4, MaskStoreCycles = 2.1,
                        BranchCycles = 0.57, DivisionCycles = 3,
                        SquareRootCycles = 4.3, IntegerDivisionCycles = 7,
                        LibraryCallCycles = 30, LeastIterationCycles = 0.5;

/// In cycles for each lane of a narrow vector that a mask has no instruction
/// for. The code jumps to each and back, unless all are active.
inline constexpr double MaskedLaneCycles = 1;

/// How many times as long a division or root of doubles takes.
inline constexpr double WideDivision = 1.6;

/// The cycles that a misprediction loses, and the outcomes that a predictor can
/// learn.
inline constexpr double MispredictionCycles = 21, LearnedOutcomes = 27000;

/// In cycles of latency: of fmin and fmax where they take several instructions,
/// and of a division by a constant.
inline constexpr double ExtremumLatency = 7.3, QuotientLatency = 5.3;

/// In cycles from a store to its load: of a scalar, of a vector, of one under a
/// mask, and of one that only idle lanes overlap.
inline constexpr double RealForwardingCycles = 6.4,
                        IntegerForwardingCycles = 1.5, ForwardingCycles = 11,
                        MaskedForwardingCycles = 18, ShortRowCycles = 4.2;

/// The share of a chain's latency that is left if LLVM may reorder it.
inline constexpr double FreeSumShare = 0.57;

/// In operations: how far the core runs ahead, and how much LLVM unrolls.
inline constexpr double Window = 230, MostUnrolled = 300;

/// In cycles to start an innermost loop. Vectors add to it, as does each test
/// for overlap, and each halving of the lanes of a sum.
inline constexpr double LoopCycles = 2.5, VectorLoopCycles = 1.1,
                        CheckCycles = 0.55, ReductionCycles = 0.7;

/// In cycles: to start a loop around others, and for an iteration and a block
/// of it.
inline constexpr double OuterEntryCycles = 2.3, OuterCycles = 0.98,
                        BlockCycles = 2.2;

/// In cycles: to start a tile, and a piece at an edge, with the mask of each
/// row and of each vector of 64-bit positions.
inline constexpr double TileCycles = 7.4, EdgeCycles = 4.9, EdgeRowCycles = 1.3,
                        EdgeVectorCycles = 1.9;

/// In cycles: to start a loop of a border, to start a panel, and to see whether
/// it is there.
inline constexpr double BorderCycles = 2.8, PanelCycles = 29,
                        PanelCheckCycles = 3;

/// In cycles for a test that is made ahead: by a choice, and on top of its own
/// for a list.
inline constexpr double LookCycles = 1.4, ListCycles = 0.78;

/// How many times their operations' cycles these take: packing, caching,
/// vectors that LLVM makes of new loops, scalar and vector borders, a vector
/// that the diagonal cuts, and the two parts of a complex number.
inline constexpr double PackingSlack = 1.4, CachingSlack = 0.88,
                        NewVectorSlack = 1.1, ScalarBorder = 0.61,
                        VectorBorder = 0.48, TriangleBorder = 1.9,
                        PairedShare = 0.65;

/// The share of a border that lies on the diagonal.
inline constexpr double DiagonalShare = 0.31;

/// How many times as long the loops take that run what full tiles leave over.
inline constexpr double RemainderSlack = 1.25;

/// What is held before half of the accesses miss: in times the size of each
/// cache, and in pages for the two tables of those.
inline constexpr double Fill1 = 0.86, Fill2 = 0.99, Fill3 = 0.86, Fill4 = 95,
                        Fill5 = 3600;

/// In cycles for a line that misses each cache, and in times as many if it is
/// written.
inline constexpr double Stream1 = 1, Stream2 = 1.7, Stream3 = 6.9,
                        WrittenStream = 1.5;

/// In cycles more if no prefetcher foresaw it, and likewise for a page.
inline constexpr double Jump1 = 0.38, Jump2 = 1.8, Jump3 = 13, Jump4 = 0.55,
                        Jump5 = 4.8;

/// A prefetcher misses half of the lines at a stride of so many bytes, down so
/// many rows, and along so many rows at once. It misses all along so many of
/// one array.
inline constexpr double NearBytes = 460, FewRows = 14, CrowdedStreams = 56,
                        ManyStreams = 41;

/// The share of the lines of a table that it misses.
inline constexpr double LookupSurprise = 0.75;

/// In cycles, for a lookup in a large table that is out of the program's order.
inline constexpr double StrayLookupCycles = 8;

/// The power in which computation and traffic add up. The greater it is, the
/// better they overlap.
inline constexpr double Overlap = 1.7;

/// In cycles of the guard: in any case, for each subscript of an array, for
/// each pair that may overlap, for scratch memory, and for a table of rows.
inline constexpr double GuardCycles = 9.8, SubscriptCycles = 1.5,
                        OverlapCycles = 1.4, ScratchCycles = 53,
                        TableCycles = 600;

/// The gain that a plan must promise: for long loops, for the shortest that the
/// guard admits, for data that seldom pass a test, and for long windows.
inline constexpr double Margin = 1.45, SmallMargin = 1.7, SparseMargin = 0.95,
                        WindowMargin = 1.15;

/// And for a band so wide that all its tiles run under masks.
inline constexpr double EdgeMargin = 2.5;

} // namespace llvm::polly::rates

#endif // LLVM_LIB_TRANSFORMS_POLLY_PLAN_RATES_H
