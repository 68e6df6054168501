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
/// whether there are masks. The other figures are those of recent out-of-order
/// cores.
///
//===----------------------------------------------------------------------===//

#include "Prices.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::polly;

namespace {

/// In cycles.
struct Timing {
  double Throughput, Latency;
};
constexpr Timing LibraryCall{30, 40}, IntegerDivision{7, 14},
    SquareRoot[] = {{6, 18}, {9, 18}}, Division[] = {{3.5, 13}, {5, 13}};
constexpr double MispredictionCycles = 16, VectorMaskStoreCycles = 8;

/// In operations a cycle.
constexpr double LoadPorts = 2, Width = 4.5;
/// Of an arithmetic port. More units take additions, and more still integers.
constexpr double RealShare = 0.8, IntegerShare = 0.6;

} // namespace

void Demand::add(double Count, const Demand &Each) {
  Arithmetic += Count * Each.Arithmetic;
  Loads += Count * Each.Loads;
  Stores += Count * Each.Stores;
  Slow += Count * Each.Slow;
  Stalls += Count * Each.Stalls;
}

double Demand::cycles(const Machine &M) const {
  // Of two tiles that keep the arithmetic busy, that with fewer loads is safer.
  constexpr double PerAccess = 0.03;
  return std::max({Arithmetic / M.ArithmeticPorts, Loads / LoadPorts, Stores,
                   Slow, (Arithmetic + Loads + Stores + 1) / Width}) +
         PerAccess * (Loads + Stores) + Stalls;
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

static std::optional<Timing> slowTiming(const Expr *E) {
  if (isLibraryCall(E))
    return LibraryCall;
  if (Instruction::isIntDivRem(E->Opcode) &&
      !isa_and_nonnull<Constant>(E->Operands[1]->Source))
    return IntegerDivision;
  if (isSquareRoot(*E))
    return SquareRoot[E->Ty->isDoubleTy()];
  if (E->Opcode == Instruction::FDiv)
    return Division[E->Ty->isDoubleTy()];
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
  if (M.VScale || E->Ty->isIntegerTy(1))
    return E->Operands.empty() ? 1 : registersOf(M, E->Operands[0]->Ty, Lanes);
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
  constexpr double MostPerLane = 4;
  return std::min<double>(Cost.getValue().value_or(INT32_MAX),
                          MostPerLane * Lanes);
}

Demand polly::priceOperation(const Machine &M, const Expr *E, unsigned Lanes) {
  // A guarded call is there for a special case, and costs only its test.
  constexpr double TestOfAllLanes = 6, PerLane = 3;
  Demand D;
  double Registers = registersOf(M, E->Ty, Lanes);
  if (std::optional<Timing> Slow = slowTiming(E)) {
    if (isLibraryCall(E) && E->Guard)
      D.Arithmetic = Lanes > 1 ? TestOfAllLanes : 1;
    else if (isLibraryCall(E) || E->Ty->isIntegerTy())
      D.Slow = Lanes * (Slow->Throughput + (Lanes > 1 ? PerLane : 0));
    else
      D.Slow = Registers * Slow->Throughput;
  } else if (isMultiplyAdd(E)) {
    D.Arithmetic = Registers * (M.HasFusedMultiplyAdd ? 1 : 1.5);
  } else {
    D.Arithmetic = countInstructions(M, E, Lanes) *
                   (E->Ty->isFloatingPointTy() ? RealShare : IntegerShare);
  }
  return D;
}

Demand polly::priceAccess(const Machine &M, Type *Ty, unsigned Lanes,
                          Spacing Lie, bool IsWrite, bool IsMasked) {
  // In operations for each lane: to move it into or out of a vector, to make
  // its address in one, and to test its bit of a mask and branch.
  constexpr double Move = 1, Address = 1.5, Test = 3, Shuffles = 2;
  Demand D;
  double &Port = IsWrite ? D.Stores : D.Loads;
  bool IsWhole = Lanes == 1 ||
                 (Lie <= Spacing::Interleaved &&
                  (!IsMasked || (Lie == Spacing::Adjacent && M.hasMasks(Ty))));
  if (!IsWhole) {
    Port = Lanes;
    D.Arithmetic =
        Lanes * (Move + (IsMasked || Lie == Spacing::Computed ? Address : 0) +
                 (IsMasked && !M.HasPredicates ? Test : 0));
    return D;
  }
  Port = 1;
  if (Lanes > 1 && Lie == Spacing::Interleaved)
    D.Arithmetic = Shuffles;
  if (IsMasked)
    D.Arithmetic += M.HasPredicates && Lanes > 1 ? 0.5 : 1;
  if (IsMasked && IsWrite && Lanes > 1)
    D.Slow = M.HasPredicates ? 2 : VectorMaskStoreCycles;
  return D;
}

Demand polly::priceBranch(double Frequency) {
  Demand D;
  D.Arithmetic = IntegerShare;
  D.Stalls = MispredictionCycles * std::min(Frequency, 1 - Frequency);
  return D;
}

double polly::latencyOf(const Machine &M, const Expr *E) {
  if (E->K != Expr::Operation || (isLibraryCall(E) && E->Guard))
    return 0;
  if (std::optional<Timing> Slow = slowTiming(E))
    return Slow->Latency;
  if (E->Opcode == Instruction::Mul)
    return 3;
  if (E->Opcode == Instruction::Select || !E->Ty->isFloatingPointTy())
    return 1;
  return isMultiplyAdd(E) && M.HasFusedMultiplyAdd ? M.MultiplyAddLatency
                                                   : M.AddLatency;
}
