//===- Prices.cpp - What operations and accesses cost ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// TargetTransformInfo says how many instructions a vector operation takes, and
/// whether there are masks. The other figures are in Rates.h.
///
//===----------------------------------------------------------------------===//

#include "Prices.h"
#include "Estimate.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

/// In cycles.
struct Timing {
  double Throughput, Latency;
};

} // namespace

void Demand::add(double Count, const Demand &Each) {
  for (auto Kind :
       {&Demand::Arithmetic, &Demand::Shuffles, &Demand::Loads, &Demand::Stores,
        &Demand::Others, &Demand::Slow, &Demand::Stalls, &Demand::Pointers})
    this->*Kind += Count * Each.*Kind;
}

double Demand::operations() const {
  return Arithmetic + Shuffles + Loads + Stores + Others;
}

double Demand::cycles(const Machine &M) const {
  double Reloads =
      rates::SpilledPointer * std::max(0.0, Pointers - rates::SpareRegisters);
  // The busiest unit sets the pace, and others that are nearly as busy get in
  // its way.
  double Sum = 0;
  for (double Cycles :
       {Arithmetic / M.ArithmeticPorts, Shuffles / rates::ShufflePorts,
        Loads / rates::LoadPorts, Stores / rates::StorePorts, Slow,
        (operations() + Reloads) / rates::Width}) {
    double Fourth = Cycles * Cycles * Cycles * Cycles;
    Sum += Fourth * Fourth;
  }
  return std::sqrt(std::sqrt(std::sqrt(Sum))) + Stalls;
}

bool polly::isLibraryCall(const Expr *E) {
  if (E->Opcode == Instruction::FRem)
    return true;
  if (E->Opcode != Instruction::Call || isSquareRoot(*E))
    return false;
  return is_contained({Intrinsic::not_intrinsic, Intrinsic::exp,
                       Intrinsic::exp2, Intrinsic::log, Intrinsic::log2,
                       Intrinsic::log10, Intrinsic::pow, Intrinsic::sin,
                       Intrinsic::cos},
                      cast<CallInst>(E->Source)->getIntrinsicID());
}

static bool isMultiplyAdd(const Expr *E) {
  auto *Call = dyn_cast_or_null<IntrinsicInst>(E->Source);
  return Call && Call->getIntrinsicID() == Intrinsic::fmuladd;
}

/// Whether \p E picks one of two reals that it compares, which one instruction
/// does.
static bool picksExtremum(const Expr *E) {
  return E->Opcode == Instruction::Select &&
         E->Operands[0]->Opcode == Instruction::FCmp &&
         std::is_permutation(E->Operands.begin() + 1, E->Operands.end(),
                             E->Operands[0]->Operands.begin());
}

static std::optional<Timing> slowTiming(const Expr *E) {
  if (isLibraryCall(E))
    return Timing{rates::LibraryCallCycles, 40};
  if (Instruction::isIntDivRem(E->Opcode) &&
      !isa_and_nonnull<Constant>(E->Operands[1]->Source))
    return Timing{rates::IntegerDivisionCycles, 14};
  double Wide = E->Ty->isDoubleTy() ? rates::WideDivision : 1;
  if (isSquareRoot(*E))
    return Timing{Wide * rates::SquareRootCycles, 18};
  if (E->Opcode == Instruction::FDiv)
    return Timing{Wide * rates::DivisionCycles, 13};
  return std::nullopt;
}

static double registersOf(const Machine &M, const Type *Ty, unsigned Lanes) {
  return Lanes == 1 ? 1
                    : std::max(1.0, double(Lanes) * Ty->getScalarSizeInBits() /
                                        M.VectorBits);
}

/// What LLVM says that \p E takes, in simple instructions.
static double countInstructions(const Machine &M, const Expr *E,
                                unsigned Lanes) {
  constexpr auto Kind = TargetTransformInfo::TCK_RecipThroughput;
  auto Widen = [&](const Expr *X) -> Type * {
    return Lanes == 1 ? X->Ty : FixedVectorType::get(X->Ty, Lanes);
  };
  const auto *Like = dyn_cast_or_null<Instruction>(E->Source);
  InstructionCost Cost = registersOf(M, E->Ty, Lanes);
  if (picksExtremum(E) || E->Opcode == Instruction::Freeze ||
      (Lanes == 1 && E->Ty->isPointerTy()))
    return 0;
  if (M.VScale || E->Ty->isIntegerTy(1) ||
      (Lanes == 1 && E->Opcode == Instruction::Mul))
    return E->Operands.empty() ? 1 : registersOf(M, E->Operands[0]->Ty, Lanes);
  auto [Known, IsNew] = M.Instructions.try_emplace({E, Lanes});
  if (!IsNew)
    return Known->second;
  if (const auto *Call = dyn_cast_or_null<IntrinsicInst>(Like))
    Cost = M.TTI->getIntrinsicInstrCost(
        {Call->getIntrinsicID(), Widen(E), map_to_vector(E->Operands, Widen),
         isa<FPMathOperator>(Call) ? Call->getFastMathFlags()
                                   : FastMathFlags()},
        Kind);
  else if (Instruction::isCast(E->Opcode))
    Cost = M.TTI->getCastInstrCost(E->Opcode, Widen(E), Widen(E->Operands[0]),
                                   TargetTransformInfo::CastContextHint::None,
                                   Kind);
  else if (E->Opcode == Instruction::Select)
    Cost = M.TTI->getCmpSelInstrCost(E->Opcode, Widen(E), Widen(E->Operands[0]),
                                     CmpInst::BAD_ICMP_PREDICATE, Kind);
  else if (Instruction::isBinaryOp(E->Opcode) && E->Ty->isIntegerTy())
    Cost = M.TTI->getArithmeticInstrCost(
        E->Opcode, Widen(E), Kind, {},
        isa_and_nonnull<Constant>(E->Operands[1]->Source)
            ? TargetTransformInfo::getOperandInfo(E->Operands[1]->Source)
            : TargetTransformInfo::OperandValueInfo());
  // Its tables are for the slowest CPU that has the instructions.
  return Known->second = std::min<double>(Cost.getValue().value_or(INT32_MAX),
                                          rates::MostPerLane * Lanes);
}

/// Whether \p E multiplies what LLVM knows to be of 16 bits or fewer.
static bool isNarrowProduct(const Expr *E, ArrayRef<const Expr *> Packed) {
  return E->Opcode == Instruction::Mul &&
         all_of(E->Operands, [&](const Expr *X) {
           return !is_contained(Packed, X) &&
                  is_contained({Instruction::SExt, Instruction::ZExt},
                               X->Opcode) &&
                  X->Operands[0]->Ty->getScalarSizeInBits() <= 16;
         });
}

Demand polly::priceOperation(const Machine &M, const Expr *E, unsigned Lanes,
                             ArrayRef<const Expr *> Packed) {
  // A call under a test is there for a special case, and costs only its test.
  constexpr double TestOfAllLanes = 6, PerLane = 3;
  Demand D;
  double Registers = registersOf(M, E->Ty, Lanes);
  if (std::optional<Timing> Slow = slowTiming(E)) {
    if (isLibraryCall(E) && E->OnlyIf)
      D.Arithmetic = Lanes > 1 ? TestOfAllLanes : 1;
    else if (isLibraryCall(E) || E->Ty->isIntegerTy())
      D.Slow = Lanes * (Slow->Throughput + (Lanes > 1 ? PerLane : 0));
    else
      D.Slow = Registers * Slow->Throughput;
    return D;
  }
  if (isMultiplyAdd(E)) {
    D.Arithmetic =
        Registers * (M.HasFusedMultiplyAdd ? 1 : 2 * rates::RealOperation);
    return D;
  }
  double Count =
      isNarrowProduct(E, Packed) ? Registers : countInstructions(M, E, Lanes);
  if (Count > Registers)
    Count = Registers + rates::FurtherInstruction * (Count - Registers);
  bool IsReal = E->Ty->isFloatingPointTy() || E->Opcode == Instruction::FCmp;
  // A scalar is extended as it is loaded.
  if (!IsReal && Lanes == 1 && Instruction::isCast(E->Opcode))
    return D;
  double Share = IsReal      ? rates::RealOperation
                 : Lanes > 1 ? rates::VectorIntegerOperation
                             : rates::IntegerOperation;
  D.Arithmetic = Count * Share;
  D.Others = Count * std::max(0.0, 1 - Share);
  return D;
}

bool polly::hasShuffles(const Machine &M, Type *Ty, unsigned Lanes,
                        unsigned Fields) {
  // Any target can take every other element, and has shuffles for words.
  if (Fields < 3 || M.VScale || !Ty->isIntegerTy() ||
      Ty->getIntegerBitWidth() >= 32)
    return true;
  return M.TTI->getInterleavedMemoryOpCost(
             Instruction::Store, FixedVectorType::get(Ty, Lanes * Fields),
             Fields, to_vector(seq(Fields)), Align(1),
             /*AddressSpace=*/0) < Lanes * Fields;
}

Demand polly::priceAccess(const Machine &M, Type *Ty, unsigned Lanes,
                          Spacing Lie, bool IsWrite, bool IsMasked) {
  Demand D;
  double &Port = IsWrite ? D.Stores : D.Loads;
  bool IsWhole = Lanes == 1 ||
                 (Lie <= Spacing::Interleaved &&
                  (!IsMasked || (Lie == Spacing::Adjacent && M.hasMasks(Ty))));
  if (!IsWhole && Lie == Spacing::Gathered) {
    D.Slow =
        Lanes * (IsWrite ? rates::ScatterLaneCycles : rates::GatherLaneCycles);
    return D;
  }
  if (!IsWhole) {
    Port = Lanes;
    D.Shuffles = Lanes * (IsWrite ? rates::ExtractLane : rates::InsertLane);
    if (Lie == Spacing::Computed || (IsMasked && Lie != Spacing::Adjacent))
      D.Shuffles += Lanes * (IsMasked ? rates::LaneMask : rates::LaneAddress);
    if (IsMasked && !M.HasPredicates && (IsWrite || Lie == Spacing::Adjacent))
      D.Others = Lanes * rates::LaneBranch;
    if (IsMasked && !M.HasPredicates && Lie == Spacing::Adjacent)
      D.Slow = Lanes * rates::MaskedLaneCycles;
    return D;
  }
  // The wider a vector, the more often it straddles two lines.
  double Lines = Lanes * Ty->getScalarSizeInBits() / (8.0 * Machine::LineBytes);
  Port = 1 + (Lanes > 1 ? Lines : 0) *
                 (IsWrite ? rates::LineStore : rates::LineLoad);
  if (Lanes == 1 && !IsWrite && !Ty->isFloatingPointTy())
    Port = rates::IntegerLoad;
  if (Lanes > 1 && Lie == Spacing::Interleaved)
    D.Shuffles = rates::Interleaving;
  if (IsMasked && Lanes > 1)
    D.Arithmetic = M.HasPredicates ? rates::PredicateAccess : rates::MaskAccess;
  if (IsMasked && IsWrite && Lanes > 1)
    D.Slow =
        M.HasPredicates ? rates::PredicateStoreCycles : rates::MaskStoreCycles;
  return D;
}

Demand polly::priceBranch(double Frequency, double Outcomes) {
  Demand D;
  D.Others = 1;
  D.Slow = rates::BranchCycles;
  // A predictor learns a short sequence by heart, if the data come again.
  double Rarer = std::min(Frequency, 1 - Frequency);
  D.Stalls = rates::MispredictionCycles * Rarer *
             overflow(Outcomes * std::sqrt(2 * Rarer), rates::LearnedOutcomes);
  return D;
}

double polly::latencyOf(const Machine &M, const Expr *E) {
  if (E->K != Expr::Operation || (isLibraryCall(E) && E->OnlyIf))
    return 0;
  if (std::optional<Timing> Slow = slowTiming(E))
    return Slow->Latency;
  if (E->Opcode == Instruction::Mul)
    return 3;
  if (Instruction::isIntDivRem(E->Opcode))
    return rates::QuotientLatency;
  // Most CPUs take several steps to pass over a NaN.
  if (E->Opcode == Instruction::Call && !isMultiplyAdd(E) &&
      E->Ty->isFloatingPointTy() && countInstructions(M, E, 1) > 2)
    return rates::ExtremumLatency;
  if (E->Opcode == Instruction::Select || !E->Ty->isFloatingPointTy())
    return 1;
  return isMultiplyAdd(E) && M.HasFusedMultiplyAdd ? M.MultiplyAddLatency
                                                   : M.AddLatency;
}
