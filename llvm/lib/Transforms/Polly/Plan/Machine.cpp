//===- Machine.cpp - What plans know of the target CPU --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Polly/Plan/Machine.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Polly/Nest.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/RISCVTargetParser.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::polly;

namespace {
struct CpuRow {
  StringLiteral NamePrefix;
  unsigned CacheKiB[Machine::NumCaches];
  unsigned AddLatency, MultiplyAddLatency, ArithmeticPorts;
};
} // namespace

// LLVM gives the same cache sizes for every x86 CPU, hence this table. Ports
// count whole vectors of the widest kind, which some CPUs take in halves. The
// first row that matches counts, and the last is safe for any CPU: its small
// caches bound the blocks, and its quick additions promise the least gain.
static constexpr CpuRow Cpus[] = {{"znver1", {32, 512, 4096}, 3, 5, 1},
                                  {"znver2", {32, 512, 8192}, 3, 5, 2},
                                  {"znver3", {32, 512, 16384}, 3, 4, 2},
                                  {"znver4", {32, 1024, 16384}, 3, 4, 1},
                                  {"znver", {48, 1024, 16384}, 2, 4, 2},
                                  {"haswell", {32, 256, 8192}, 3, 5, 2},
                                  {"broadwell", {32, 256, 8192}, 3, 5, 2},
                                  {"skylake-avx512", {32, 1024, 8192}, 4, 4, 2},
                                  {"cascadelake", {32, 1024, 8192}, 4, 4, 2},
                                  {"cooperlake", {32, 1024, 8192}, 4, 4, 2},
                                  {"icelake-client", {48, 512, 6144}, 4, 4, 2},
                                  {"rocketlake", {48, 512, 8192}, 4, 4, 2},
                                  {"icelake-server", {48, 1280, 8192}, 4, 4, 2},
                                  {"tigerlake", {48, 1280, 8192}, 4, 4, 2},
                                  {"alderlake", {48, 1280, 12288}, 2, 4, 2},
                                  {"raptorlake", {48, 2048, 16384}, 2, 4, 2},
                                  {"meteorlake", {48, 2048, 12288}, 2, 4, 2},
                                  {"arrowlake", {48, 2048, 16384}, 2, 4, 2},
                                  {"lunarlake", {48, 2048, 8192}, 2, 4, 2},
                                  {"sapphirerapids", {48, 2048, 8192}, 2, 4, 2},
                                  {"emeraldrapids", {48, 2048, 16384}, 2, 4, 2},
                                  {"graniterapids", {48, 2048, 16384}, 2, 4, 2},
                                  {"x86-64-v4", {32, 1024, 8192}, 2, 4, 2},
                                  {"x86-64-v3", {32, 512, 8192}, 2, 4, 2},
                                  {"neoverse-n", {64, 1024, 8192}, 2, 4, 2},
                                  {"neoverse-v1", {64, 1024, 8192}, 2, 4, 2},
                                  {"neoverse-v", {64, 1024, 8192}, 2, 4, 4},
                                  {"apple-a14", {128, 4096, 8192}, 3, 4, 4},
                                  {"apple-a15", {128, 4096, 8192}, 3, 4, 4},
                                  {"apple-a16", {128, 4096, 8192}, 3, 4, 4},
                                  {"apple-a17", {128, 4096, 8192}, 3, 4, 4},
                                  {"apple-m", {128, 4096, 8192}, 3, 4, 4},
                                  {"", {32, 256, 8192}, 2, 4, 2}};

/// The back end cannot take a scalable vector apart, so each operation must
/// have an instruction.
static bool suitsScalableVectors(const Nest &N,
                                 const TargetTransformInfo &TTI) {
  auto IsLegal = [&](Type *Ty) {
    return Ty->isIntegerTy(1) ||
           (!Ty->is16bitFPTy() && TTI.isElementTypeLegalForScalableVector(Ty));
  };
  auto Suits = [&](const Expr *E) {
    if (!IsLegal(E->Ty) || E->Opcode == Instruction::FRem ||
        (E->Cell && E->Ty->isIntegerTy(1)))
      return false;
    // Other calls are made for each lane.
    auto *Call = dyn_cast_or_null<IntrinsicInst>(E->Source);
    return E->K != Expr::Operation || !Call ||
           is_contained({Intrinsic::abs, Intrinsic::smin, Intrinsic::smax,
                         Intrinsic::umin, Intrinsic::umax, Intrinsic::sadd_sat,
                         Intrinsic::uadd_sat, Intrinsic::ssub_sat,
                         Intrinsic::usub_sat, Intrinsic::ctpop, Intrinsic::fabs,
                         Intrinsic::copysign, Intrinsic::minnum,
                         Intrinsic::maxnum, Intrinsic::sqrt, Intrinsic::fma,
                         Intrinsic::fmuladd},
                        Call->getIntrinsicID());
  };
  return IsLegal(Type::getInt64Ty(N.Root->getHeader()->getContext())) &&
         all_of(N.Statements,
                [&](const Statement &S) { return all_of(S.nodes(), Suits); });
}

static void useScalableVectors(Machine &M, const Function &F,
                               const TargetTransformInfo &TTI) {
  constexpr unsigned LeastBits = 128, GreatestVScale = 1024;
  TypeSize Bits =
      TTI.getRegisterBitWidth(TargetTransformInfo::RGK_ScalableVector);
  Attribute Range = F.getFnAttribute(Attribute::VScaleRange);
  unsigned Least = Range.isValid() ? Range.getVScaleRangeMin() : 1;
  unsigned Greatest = Range.isValid()
                          ? Range.getVScaleRangeMax().value_or(GreatestVScale)
                          : GreatestVScale;
  if (Bits.getKnownMinValue() < LeastBits || Least == Greatest ||
      Greatest > GreatestVScale)
    return;
  M.VScale = std::clamp(TTI.getVScaleForTuning().value_or(1), Least, Greatest);
  M.MaxVScale = Greatest;
  M.VectorBits = Bits.getKnownMinValue() * M.VScale;
  M.HasPredicates = true;
}

bool Machine::hasMasks(Type *Element) const {
  return VScale ||
         TTI->isLegalMaskedLoad(FixedVectorType::get(Element, 4), Align(8));
}

Machine Machine::get(const Function &F, const TargetTransformInfo &TTI,
                     const Options &Opts, const Nest *N) {
  StringRef Name =
      F.getFnAttribute(F.hasFnAttribute("tune-cpu") ? "tune-cpu" : "target-cpu")
          .getValueAsString();
  const CpuRow &Row = *find_if(
      Cpus, [&](const CpuRow &R) { return Name.starts_with(R.NamePrefix); });
  Machine M{
      {}, {}, Row.AddLatency, Row.MultiplyAddLatency, Row.ArithmeticPorts};
  constexpr unsigned AmpleKiB[] = {48, 1024, 16384};
  bool IsKnown =
      !Row.NamePrefix.empty() && !Row.NamePrefix.starts_with("x86-64");
  for (auto [Level, Given] : enumerate(Opts.CacheSizes)) {
    M.Caches[Level] = Given ? Given : Row.CacheKiB[Level] * 1024;
    M.AmpleCaches[Level] =
        Given || IsKnown ? M.Caches[Level] : AmpleKiB[Level] * 1024;
  }

  Triple Target(F.getParent()->getTargetTriple());
  M.VectorRegisters =
      TTI.getNumberOfRegisters(TTI.getRegisterClassForType(/*Vector=*/true));
  // On these, vectors do not round as scalars do.
  bool VectorsDiffer = TTI.isFPVectorizationPotentiallyUnsafe() ||
                       Target.getArch() == Triple::x86;
  unsigned Bits =
      TTI.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector)
          .getFixedValue();
  if (M.VectorRegisters && Bits >= 128 && !VectorsDiffer &&
      !F.hasFnAttribute(Attribute::NoImplicitFloat))
    M.VectorBits = Bits;
  M.HasFusedMultiplyAdd =
      !Target.isX86() ||
      F.getFnAttribute("target-features").getValueAsString().contains("+fma");
  M.TTI = &TTI;
  // AVX2 has masks for floats, but only in vectors, and none for bytes.
  M.HasPredicates = M.hasMasks(Type::getInt8Ty(F.getContext()));
  // There a vector takes a group of registers.
  if (Target.isRISCV())
    M.VectorRegisters /= std::max<unsigned>(
        1, TTI.getRegisterBitWidth(TargetTransformInfo::RGK_ScalableVector)
                   .getKnownMinValue() /
               RISCV::RVVBitsPerBlock);
  if (N && M.VectorBits && TTI.supportsScalableVectors() &&
      suitsScalableVectors(*N, TTI))
    useScalableVectors(M, F, TTI);
  return M;
}
